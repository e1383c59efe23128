"""From the source of a page to the values that a reader sees."""

import re
from html import unescape

from unweave.core.html import Document
from unweave.core.links import absolute
from unweave.core.page import Page
from unweave.core.text import collapse, text_of_nodes

# Outside a table a parser drops these tags, which would glue the words of cells together.
_CELL_TAG = re.compile(r"(?=</?t[dhr]\b)", re.IGNORECASE)
# In an attribute only these are entities, so that `?a=1&copy=2` stays as it is.
_TERMINATED_ENTITY = re.compile(r"&#?\w+;")


def source_of(document: Document, is_html: bool) -> str:
    """The page as the text that delimiters are sought in.

    Line ends are alike whichever system wrote them. HTML loses its indentation and blank lines, which mean nothing.
    """
    if is_html:
        return "\n".join(filter(None, map(str.strip, document.source_text.splitlines())))
    return document.source_text.replace("\r\n", "\n")


def clean(raw: str, is_html: bool) -> str:
    """A stretch of source as a value. In plain text, `<` and `&` mean themselves."""
    if is_html and "<" in raw:
        return text_of_nodes(Document(Page("<body>" + _CELL_TAG.sub(" ", raw))).tree.children)
    return collapse(unescape(raw) if is_html else raw)


def clean_link(raw: str, document: Document) -> str:
    """The source of a link attribute as an address, absolute where the page's own is known."""
    return absolute(_TERMINATED_ENTITY.sub(lambda entity: unescape(entity[0]), raw), document.base_url)
