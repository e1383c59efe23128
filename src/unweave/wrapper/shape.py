"""The shape of a page: which markup it uses, and at which slots its text stands."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt
from typing import NamedTuple
from zlib import crc32

from unweave.core.html import Document, Element, Node, Text
from unweave.core.text import UNSEEN_TAGS, collapse, text_of
from unweave.features.labels import LONGEST_LABEL
from unweave.features.markup import is_generated

# Steps that a slot takes below the nearest class or id. Deeper markup is often free text, which says nothing of the
# template. A page without classes has only its long paths to show.
_STEPS_BELOW_ANCHOR = 2
_STEPS_BELOW_BODY = 12
# Every table has these, so they are not counted as steps.
_FREE_STEPS = frozenset({"tbody", "tr"})
# Writers use these as they please, so below a class or an id they make no slot of their own.
_PROSE_TAGS = frozenset({"p", "font", "span", "b", "i", "u", "em", "strong"})
# A slot with more texts than this on one page holds data.
_MOST_WORDS = 60
_FRAME = ":is(header, footer, nav, #header, #footer, .header, .footer):not(main *, article *)"

_DIGITS = re.compile(r"\d+")
# Safe in a selector without escaping.
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,60}")


class Content(NamedTuple):
    """The text at one slot. `weight` grows more slowly than its length, so that one long text does not rule."""

    checksum: int
    weight: float


@dataclass(frozen=True)
class Shape:
    """`marks` are the page's classes, ids and bare paths. `contents` has a CSS selector for each slot with text.

    `titles` are the slots of its `h1` elements, `counts` say how many elements each slot with text has, and `words`
    are the texts of the slots that hold only a few short ones, as labels and states are. `imprint` is a checksum
    of what names the site, or 0.
    """

    marks: frozenset[str]
    contents: dict[str, Content]
    titles: frozenset[str]
    counts: dict[str, int]
    words: dict[str, frozenset[str]]
    imprint: int

    @property
    def length(self) -> int:
        """How many characters the page shows."""
        return round(sum(content.weight**2 for content in self.contents.values()))

    @cached_property
    def checksums(self) -> frozenset[int]:
        return frozenset(content.checksum for content in self.contents.values())


def shape_of(document: Document) -> Shape:
    marks: set[str] = set()
    titles: set[str] = set()
    texts: defaultdict[str, list[str]] = defaultdict(list)
    opened: list[str] = []
    body = document.tree.select_one("body")
    pending: list[tuple[Node, str, int]] = [(body, "body", _STEPS_BELOW_BODY)] if body else []
    while pending:
        parent, slot, steps_left = pending.pop()
        for node in parent:
            if type(node) is Text:
                if not (text := node.data).isspace():
                    texts[slot].append(text)
            elif type(node) is Element and (tag := node.tag) not in UNSEEN_TAGS:
                anchor, own_marks = _describe(tag, node.attr("class"), node.attr("id"))
                marks.update(own_marks)
                if anchor:
                    opened.append(anchor)
                    pending.append((node, anchor, _STEPS_BELOW_ANCHOR))
                elif steps_left and tag.isalnum() and (tag not in _PROSE_TAGS or slot.partition(" ")[0] == "body"):
                    marks.add(below := f"{slot} > {tag}")
                    opened.append(below)
                    pending.append((node, below, steps_left if tag in _FREE_STEPS else steps_left - 1))
                else:
                    pending.append((node, slot, 0))
                if tag == "h1":
                    titles.add(pending[-1][1])
    contents = {slot: _content(pieces) for slot, pieces in texts.items()}
    counts = {slot: count for slot, count in Counter(opened).items() if slot in contents}
    words = {slot: found for slot, pieces in texts.items() if (found := _words(pieces))}
    return Shape(frozenset(marks), contents, frozenset(titles), counts, words, _imprint(document))


def anchor_of(element: Element) -> str:
    """A selector for `element` by its own class or id, or "" if it has none to rely on."""
    return _describe(element.tag, element.attr("class"), element.attr("id"))[0]


@lru_cache(maxsize=4096)
def _describe(tag: str, classes: str | None, identifier: str | None) -> tuple[str, tuple[str, ...]]:
    """A selector for an element if it has a name of its own, and its marks."""
    names = [f".{name}" for name in (classes or "").split()] + ([f"#{identifier}"] if identifier else [])
    # A generated name may change with each build, or from page to page.
    names = [name for name in names if not is_generated(name[1:])]
    plain = [name for name in names if _PLAIN_NAME.fullmatch(name, 1) and tag.isalnum()]
    # An id with a digit is likely to be one record's.
    anchor = next((tag + name for name in plain if name[0] == "." or not _DIGITS.search(name)), "")
    return anchor, tuple(tag + _DIGITS.sub("0", name) for name in names)


def _imprint(document: Document) -> int:
    parts = document.tree.select(_FRAME)
    return crc32(_DIGITS.sub("0", " ".join(map(text_of, parts[:1] + parts[-1:]))).encode(errors="replace"))


def _words(pieces: list[str]) -> frozenset[str]:
    distinct = set(pieces)
    if len(distinct) > _MOST_WORDS:
        return frozenset()
    return frozenset(_DIGITS.sub("0", text) for piece in distinct if len(text := piece.strip()) <= LONGEST_LABEL)


def _content(pieces: list[str]) -> Content:
    text = collapse(" ".join(pieces))
    return Content(crc32(text.encode(errors="replace")), sqrt(len(text)))
