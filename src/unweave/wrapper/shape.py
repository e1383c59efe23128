"""The shape of a page: which markup it uses, and at which slots its text stands."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt
from typing import NamedTuple
from zlib import crc32

from unweave.core.html import Document, Element, Node, Text
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.features.markup import is_generated

# Steps that a slot takes below the nearest class or id. Deeper markup is often free text, which says nothing of the
# template. A page without classes has only its long paths to show.
_STEPS_BELOW_ANCHOR = 2
_STEPS_BELOW_BODY = 12
# Every table has these, so they are not counted as steps.
_FREE_STEPS = frozenset({"tbody", "tr"})
# Writers use these as they please, so below a class or an id they make no slot of their own.
_PROSE_TAGS = frozenset({"p", "font", "span", "b", "i", "u", "em", "strong"})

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

    `titles` are the slots of its `h1` elements.
    """

    marks: frozenset[str]
    contents: dict[str, Content]
    titles: frozenset[str]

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
                    pending.append((node, anchor, _STEPS_BELOW_ANCHOR))
                elif steps_left and tag.isalnum() and (tag not in _PROSE_TAGS or slot.partition(" ")[0] == "body"):
                    marks.add(below := f"{slot} > {tag}")
                    pending.append((node, below, steps_left - (tag not in _FREE_STEPS)))
                else:
                    pending.append((node, slot, 0))
                if tag == "h1":
                    titles.add(pending[-1][1])
    contents = {slot: _content(pieces) for slot, pieces in texts.items()}
    return Shape(frozenset(marks), contents, frozenset(titles))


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


def _content(pieces: list[str]) -> Content:
    text = collapse(" ".join(pieces))
    return Content(crc32(text.encode(errors="replace")), sqrt(len(text)))
