"""A page as a list of tokens. They come from the parsed tree, which stands in for the paper's JTidy (section 9)."""

import re
from html import escape

from unweave.core.html import Document, Element, Node, Text
from unweave.core.links import LINK_ATTRIBUTES
from unweave.core.page import Page
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.roadrunner.grammar import String, Tag, Token

# The values of these attributes belong to the record, not to the template.
_DATA_ATTRIBUTES = LINK_ATTRIBUTES | {"action", "alt", "content", "datetime", "srcset", "title", "value"}
_CUSTOM_DATA_OR_HANDLER = re.compile(r"data-[\w-]+|on[a-z]+")


def tokenize(page: Document | str | bytes) -> list[Token]:
    """The tags and strings of a page. Comments, scripts, styles and mere white space are left out."""
    document = page if isinstance(page, Document) else Document(Page(page))
    tokens: list[Token] = []
    text = ""
    depth = 0
    pending: list[Node | Tag] = [*reversed(document.tree.children)]
    while pending:
        node = pending.pop()
        if type(node) is Text:
            text += node.data
        elif type(node) is Tag or (type(node) is Element and node.tag not in UNSEEN_TAGS):
            if text := collapse(text):
                tokens.append(String(text))
                text = ""
            if isinstance(node, Tag):
                tokens.append(node)
                depth -= 1
            else:
                tag, values = _opening(node, depth)
                tokens += (tag, *values)
                pending += (tag.partner(), *reversed(node.children))
                depth += 1
    return tokens


def _opening(element: Element, depth: int) -> tuple[Tag, list[String]]:
    """An element's opening tag, and the values of its attributes that carry data."""
    identity, values = [], []
    for name in sorted(element.attrs):
        value = collapse(element.attr(name) or "")
        if name in _DATA_ATTRIBUTES or _CUSTOM_DATA_OR_HANDLER.fullmatch(name):
            values.append(String(value, name))
        else:
            identity.append(f'{name}="{escape(value)}"')
    return Tag(element.tag, " ".join(identity + [value.attribute for value in values]), depth), values
