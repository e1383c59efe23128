"""Downloads that broke off. The parser closes whatever is open, so only the source shows that a page is not whole."""

import re
from collections.abc import Sequence
from typing import Any

from unweave.core.errors import Problem
from unweave.core.html import Document, Node, Text
from unweave.core.method import Ending
from unweave.core.page import Page
from unweave.core.text import collapse

# Servers and browsers append a comment or a script, which this many characters mostly reach past.
_TAIL_LENGTH = 300
_QUOTED_LENGTH = 40
# A few of the samples may have broken off themselves.
_LEAST_WHOLE = 0.8
_START_OF_PAGE = re.compile(r"<(?:html|body|!doctype)", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</(?:html|body)", re.IGNORECASE)
_LAST_END_TAG = re.compile(r"(?:</[\w-]+\s*|--)>$")
_PADDING = " \t\r\n\0\x1a"
_PROBE = "unweave-end"


def common_ending(documents: Sequence[Document]) -> Ending:
    least = _LEAST_WHOLE * len(documents)
    if sum(map(_closes_page, documents)) >= least:
        return "page"
    return "element" if sum(_is_whole(document, "element") for document in documents) >= least else "any"


def cut_short(document: Document, ending: Ending, is_recognised: bool) -> Problem | None:
    """A problem if `document` breaks off. One that no template recognises may be any text, and must begin as a page."""
    if _is_whole(document, ending) or not (is_recognised or _START_OF_PAGE.search(document.source_text)):
        return None
    last = collapse(document.source_text[-_TAIL_LENGTH:])[-_QUOTED_LENGTH:]
    return Problem("damaged", None, f"Expected a whole page, as in the samples, but it breaks off at {last!r}.")


def without_last_value(data: Any, document: Document) -> Any:
    """The `data` of a page that broke off, without the values that reach its end and may have lost theirs."""
    last = _last_text(document.tree)
    return _without(data, last) if last else data


def _closes_page(document: Document) -> bool:
    tail = document.page.content[-_TAIL_LENGTH:]
    # Decoding is slow, and these tags are the same bytes in nearly every encoding.
    if _END_OF_PAGE.search(tail if isinstance(tail, str) else tail.decode("latin-1")):
        return True
    source = document.source_text.rstrip(_PADDING)
    return bool(_END_OF_PAGE.search(source if source.endswith(">") else source[-_TAIL_LENGTH:]))


def _is_whole(document: Document, ending: Ending) -> bool:
    if ending == "any" or _closes_page(document):
        return True
    source = document.source_text.rstrip(_PADDING)
    if not _LAST_END_TAG.search(source[-_TAIL_LENGTH:]):
        return False
    # A minifier drops the end tags of the body and the page, which are optional, and leaves nothing else open.
    return ending == "element" or Document(Page(f"{source}<{_PROBE}>")).tree.select_one(f"body > {_PROBE}") is not None


def _last_text(root: Node) -> str:
    pending = [root]
    while pending:
        node = pending.pop()
        if type(node) is not Text:
            pending += node.children
        elif text := collapse(node.data):
            return text
    return ""


def _without(value: Any, last: str) -> Any:
    if isinstance(value, dict):
        return {name: _without(inner, last) for name, inner in value.items()}
    if isinstance(value, list) and value:
        final = _without(value[-1], last)
        is_left = any(final.values()) if isinstance(final, dict) else final is not None
        return [*value[:-1], final] if is_left else value[:-1]
    if isinstance(value, str) and (collapse(value).endswith(last) or last.endswith(value)):
        return None
    return value
