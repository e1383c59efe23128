"""What stands around a value in its page: its ancestors, and the words and icons beside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from unweave.auto.parameters import HALF, LONGEST_NEIGHBOUR, NEIGHBOUR_LEVELS
from unweave.auto.slots import Location
from unweave.core.html import Element, Node, Text
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.features.counting import commonest, mean
from unweave.features.markup import HEADINGS, marks_of, without_numbers
from unweave.features.memory import remembered, seen_text
from unweave.features.texts import has_letters_or_digits

_DECLARING = ("itemprop", "property")
_TEST_IDS = ("data-testid", "data-test-id", "data-test", "data-qa", "data-cy")
_TOOLTIPS = ("title", "aria-label", "alt", "data-label", "data-title", "data-th")


@dataclass(frozen=True, slots=True)
class Ancestor:
    """A value's own element, or one around it. `marks` are its classes, its id and its test id."""

    tag: str
    marks: tuple[str, ...]
    declared: str
    """Its `itemprop` or `property`."""
    item_type: str
    role: str
    length: int
    is_hidden: bool


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The surroundings of a slot or a list. Words and icons count only if most records have the same."""

    path: tuple[Ancestor, ...] = ()
    """From the element itself up to the body."""
    in_record: int = 0
    """How many elements of `path` are the record or inside it."""
    position: float = 0
    """How many elements of the page start before it."""
    page_size: float = 1
    before: str = ""
    after: str = ""
    heading: str = ""
    tooltip: str = ""
    icon: str = ""
    caption: str = ""
    """The element's own text, such as the "Buy" of a link."""
    width: int = 0
    is_loose: bool = False


def surroundings_of(locations: Sequence[Location], records: Sequence[Any], anchors: Sequence[Any]) -> Surroundings:
    """Of a few `locations` of one slot, each with its record and the element that stands for that in the page."""
    elements = [location.element for location in locations]
    ways = [_way_up(*three) for three in zip(elements, records, anchors, strict=True)]
    inside, outside = ways[0]
    in_page = [way[0][0] if record == anchor else anchor for way, record, anchor in zip(ways, records, anchors)]  # noqa: B905
    orders = [(_element_order([*element.ancestors][-1]), element) for element in in_page if element.parent]
    last = ways[-1][0] + ways[-1][1]
    width = elements[0].attr("width") or ""
    return Surroundings(
        path=tuple(_described(element, last) for element in (*inside, *outside)),
        in_record=len(inside),
        position=mean(order.get(element, 0) for order, element in orders),
        page_size=mean((len(order) for order, _ in orders), default=1) or 1,
        before=_usual(_words_beside(each, way[0], before=True) for each, way in zip(locations, ways, strict=True)),
        after=_usual(_words_beside(each, way[0], before=False) for each, way in zip(locations, ways, strict=True)),
        heading=_usual(_heading_above(way[0]) for way in ways),
        tooltip=_usual(" ".join(filter(None, map(_tooltip, _wrappers(way[0])))) for way in ways),
        icon=_usual(_icon(each, way[0]) for each, way in zip(locations, ways, strict=True)),
        caption=_usual(seen_text(element)[:LONGEST_NEIGHBOUR] for element in elements),
        width=int(width) if width.isdecimal() and len(width) < 6 else 0,
        is_loose=locations[0].is_loose,
    )


def _way_up(element: Element, record: Any, anchor: Any) -> tuple[list[Element], list[Element]]:
    """The elements from `element` up to its record, and those around the record, which may be a copy."""
    inside = []
    for node in (element, *element.ancestors):
        if type(node) is Element and node.tag != "html":
            inside.append(node)
        if node == record:
            break
    return inside, [node for node in anchor.ancestors if type(node) is Element and node.tag != "html"]


@remembered
def _element_order(root: Any) -> dict[Element, int]:
    body = root.select_one("body") or root
    return {element: number for number, element in enumerate(body.iter_elements())}


def _described(element: Element, other_way: Sequence[Element]) -> Ancestor:
    """A class that no element around another record has is the state of this one, and is left out."""
    described = _ancestor(element)
    shared = {without_numbers(mark) for other in other_way for mark in _ancestor(other).marks}
    marks = tuple(mark for mark in described.marks if without_numbers(mark) in shared)
    return described if marks == described.marks else replace(described, marks=marks)


@remembered
def _ancestor(element: Element) -> Ancestor:
    style = (element.attr("style") or "").replace(" ", "")
    return Ancestor(
        tag=element.tag,
        marks=(*marks_of(element), *filter(None, map(element.attr, _TEST_IDS))),
        declared=next(filter(None, map(element.attr, _DECLARING)), ""),
        item_type=(element.attr("itemtype") or "").rpartition("/")[2],
        role=element.attr("role") or "",
        length=len(seen_text(element)),
        is_hidden="hidden" in element.attrs or "display:none" in style or element.attr("aria-hidden") == "true",
    )


def _usual(texts: Iterable[str]) -> str:
    found = list(texts)
    text, share = commonest(found)
    return text if share > HALF and len(found) > 1 else ""


def _shown(node: Node) -> str:
    if type(node) is Text:
        return collapse(node.data)
    return seen_text(node) if type(node) is Element and node.tag not in UNSEEN_TAGS else ""


def _neighbours(location: Location, inside: Sequence[Element], before: bool) -> Iterator[Node]:
    """The nodes on one side of a value, the nearest first."""
    edge = location.after if before else location.before
    if location.is_loose and edge is not None:
        yield edge
        yield from edge.previous_siblings if before else edge.next_siblings
    for element in inside[:-1][:NEIGHBOUR_LEVELS]:
        yield from element.previous_siblings if before else element.next_siblings


def _words_beside(location: Location, inside: Sequence[Element], before: bool) -> str:
    text = next(filter(has_letters_or_digits, map(_shown, _neighbours(location, inside, before))), "")
    return text if len(text) <= LONGEST_NEIGHBOUR else ""


def _heading_above(inside: Sequence[Element]) -> str:
    for element in inside[:-1][: NEIGHBOUR_LEVELS + 1]:
        earlier = (node for node in element.previous_siblings if type(node) is Element)
        for node in islice(earlier, NEIGHBOUR_LEVELS):
            if len(text := seen_text(node)) <= LONGEST_NEIGHBOUR and (node.matches(HEADINGS) or node.select(HEADINGS)):
                return text
    return ""


def _wrappers(inside: Sequence[Element]) -> list[Element]:
    """The element, and the ancestors that show no more than it does."""
    return [each for each in inside[:NEIGHBOUR_LEVELS] if len(seen_text(each)) == len(seen_text(inside[0]))]


def _tooltip(element: Element) -> str:
    return collapse(next(filter(None, map(element.attr, _TOOLTIPS)), ""))[:LONGEST_NEIGHBOUR]


def _icon(location: Location, inside: Sequence[Element]) -> str:
    """The classes, file name and tooltip of the picture just before a value."""
    first_child = () if location.is_loose else islice(location.element, 2)
    for node in islice((*first_child, *islice(_neighbours(location, inside, before=True), 6)), 8):
        if _shown(node):
            if node.parent == location.element and not location.is_loose:
                continue
            break
        if type(node) is Element and node.tag != "br":
            parts = [node, *islice(node.iter_elements(), 2)]
            files = (part.attr("src") or part.attr("href") or part.attr("xlink:href") or "" for part in parts)
            names = [file.rpartition("/")[2][-LONGEST_NEIGHBOUR:] for file in files]
            return " ".join([*(mark for part in parts for mark in marks_of(part)), *map(_tooltip, parts), *names])
    return ""
