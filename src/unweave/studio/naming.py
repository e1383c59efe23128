"""A name to suggest for the field of a clicked value."""

import re
from itertools import islice

from unweave.core.html import Element
from unweave.core.text import text_of

# A name is suggested from the element or from one of this many around it.
_NAMING_LEVELS = 3
_NAMES_OF_KINDS = {"link": "url", "picture": "image"}
# A longer caption is a sentence, and no name.
_CAPTION_WORDS = 3
_WORD = re.compile(r"[^\W_]+")
_PLAIN_WORDS = re.compile(r"[a-z]{3,}(?:[-_]+[a-z]+)*", re.IGNORECASE)


def name_for(element: Element, kind: str) -> str:
    around = [node for node in islice((element, *element.ancestors), _NAMING_LEVELS) if type(node) is Element]
    hints = (
        word for node in around for name in ("itemprop", "class", "id") for word in (node.attr(name) or "").split()
    )
    hint = _NAMES_OF_KINDS.get(kind) or _caption(element) or next(filter(_PLAIN_WORDS.fullmatch, hints), kind)
    return "_".join(_WORD.findall(hint)).lower()


def _caption(element: Element) -> str:
    """The few words before a definition or a table cell, or above its column."""
    cell = element.closest("dd, td")
    before = [node for node in cell.previous_siblings if type(node) is Element] if cell else []
    table = element.closest("table")
    above = table.select_one(f"tr:first-child > th:nth-child({len(before) + 1})") if table else None
    label = before[0] if before and before[0].tag in ("dt", "th") else above
    caption = text_of(label) if label else ""
    return caption if 0 < len(_WORD.findall(caption)) <= _CAPTION_WORDS else ""
