"""Find the places where an example's value stands: in text, in an attribute, or in embedded JSON."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from unweave.auto.discover.landmarks import own_selector
from unweave.auto.embedded import TYPE_STEP, flattened, json_text, objects, parse_json, type_of
from unweave.auto.reading import Place
from unweave.auto.roles import Spot
from unweave.auto.rules import JSON_LD, SELF, Reading, Rule
from unweave.auto.teach.spelling import Typed, ends, is_same, letters, marks_too, needle, spans, written
from unweave.core.html import Element, Node, Text, escape_identifier
from unweave.core.links import LINK_ATTRIBUTES, absolute
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS, collapse, text_of, text_of_nodes

# A digit or a common word stands in hundreds of places, and the whole matches are looked at first.
_MOST_PLACES = 60
_ANCESTORS_COMPARED = 8
_NOT_DATA = frozenset({"style", "d", "srcset", "data-srcset", "onclick", "onmousedown", "width", "height"})
_DEEPEST_JSON = 30


@dataclass
class Sighting:
    """One place of a value. `text` is all that is read there, which may be more than the value."""

    text: str
    is_whole: bool
    spot: Spot | None = None
    attribute: str = ""
    read: Reading = "text"
    stop: str = ""
    json: Rule | None = None
    holders: tuple[dict[str, Any], ...] = ()
    """The JSON objects around it, one for each step of its path."""

    @cached_property
    def way(self) -> list[tuple[str, str | None, int]]:
        elements = islice((self.spot.element, *self.spot.element.ancestors), _ANCESTORS_COMPARED) if self.spot else ()
        return [(node.tag, node.attr("class"), _place(node)) for node in elements if type(node) is Element]

    def kinship(self, other: "Sighting") -> float:
        """How likely it is that one spot of the template made both."""
        if self.attribute != other.attribute or self.json != other.json:
            return 0
        steps = zip(self.way, other.way, strict=False)
        scores = [
            (a[0] == b[0]) * (1 + (a[1] == b[1]) + (a[2] == b[2]) / 4) / (1 + level)
            for level, (a, b) in enumerate(steps)
        ]
        same_reading = self.read == other.read and bool(self.spot and self.spot.is_loose) == bool(
            other.spot and other.spot.is_loose
        )
        return 1 + sum(scores) + same_reading + (self.is_whole == other.is_whole) / 2


def _place(element: Element) -> int:
    return sum(type(node) is Element for node in islice(element.previous_siblings, 40))


class Index:
    """The values of one page or record, ready to be searched."""

    def __init__(self, root: Place, base_url: str) -> None:
        self.root, self.base_url = root, base_url
        nodes = () if isinstance(root, dict) else root.descendants
        unseen = {node for element in self._elements(UNSEEN_TAGS) for node in element.descendants}
        self.texts = [node for node in nodes if type(node) is Text and node.data.strip() and node not in unseen]
        parts = [letters(node.data) for node in self.texts]
        self.letters, self.starts = "".join(parts), [0, *accumulate(map(len, parts))]
        self._found: dict[Typed, list[Sighting]] = {}

    def _elements(self, tags: frozenset[str] | None = None) -> list[Element]:
        return [] if isinstance(self.root, dict) else list(self.root.iter_elements(tags, include_self=True))

    def find(self, value: Typed) -> list[Sighting]:
        """Where `value` stands, the places that hold nothing else first."""
        if value not in self._found:
            found = [*self._in_text(value), *self._in_attributes(value), *self._in_json(value)]
            found.sort(key=lambda sighting: (not sighting.is_whole, len(sighting.text) * (not sighting.is_whole)))
            self._found[value] = found[:_MOST_PLACES]
        return self._found[value]

    def nearest(self, value: Typed) -> str:
        texts = {collapse(node.data) for node in self.texts}
        return next(iter(get_close_matches(written(value), sorted(texts), 1, cutoff=0)), "")

    def _holds(self, value: Typed, text: str) -> bool | None:
        """True if `text` is the value, False if it holds it, and None if neither."""
        return (
            True
            if is_same(value, text, self.base_url)
            else False
            if len(text) < 20_000 and spans(value, text)
            else None
        )

    def _in_text(self, value: Typed) -> Iterator[Sighting]:
        seen: set[tuple[Spot | None, str]] = set()
        for first, last in islice(dict.fromkeys(self._text_ranges(value)), 10 * _MOST_PLACES):
            for sighting in _readings(self.texts[first], self.texts[last]):
                if (sighting.spot, sighting.read) not in seen and (
                    is_whole := self._holds(value, sighting.text)
                ) is not None:
                    seen.add((sighting.spot, sighting.read))
                    sighting.is_whole = is_whole
                    yield sighting
                    # Marks at the ends, such as a currency sign, may stand in elements of their own.
                    if is_whole and isinstance(value, str) and marks_too(sighting.text) == marks_too(value):
                        break

    def _text_ranges(self, value: Typed) -> Iterator[tuple[int, int]]:
        sought = needle(value)
        if not sought:
            yield from ((place, place) for place, node in enumerate(self.texts) if written(value).strip() in node.data)
            return
        head, tail = (sought, sought) if sought in self.letters else ends(sought) or (sought, sought)
        start = self.letters.find(head)
        while start >= 0 and (end := self.letters.find(tail, start)) >= 0:
            yield bisect_right(self.starts, start) - 1, bisect_right(self.starts, end + len(tail) - 1) - 1
            start = self.letters.find(head, start + 1)

    @cached_property
    def _attributes(self) -> list[tuple[Element, str, str, str]]:
        return [
            (element, name, value, letters(absolute(value, self.base_url) if name in LINK_ATTRIBUTES else value))
            for element in self._elements()
            for name in element.attrs
            if name not in _NOT_DATA and (value := element.attr(name)) and len(value) < 5000
        ]

    def _in_attributes(self, value: Typed) -> Iterator[Sighting]:
        sought = needle(value)
        for element, name, text, reduced in self._attributes if sought else ():
            if sought in reduced and (is_whole := self._holds(value, text := collapse(text))) is not None:
                yield Sighting(text, is_whole, Spot(element), name)

    @cached_property
    def _json(self) -> list[tuple[Rule, tuple[dict[str, Any], ...], str, str]]:
        roots: list[tuple[str, tuple[str, ...], Any]] = [(SELF, (), self.root)] if isinstance(self.root, dict) else []
        for script in self._elements(frozenset({"script"})):
            if script.matches(JSON_LD):
                roots += ((JSON_LD, (TYPE_STEP + type_of(item),), item) for item in objects([parse_json(script)]))
            elif script.matches("[type$=json]"):
                select = own_selector([script]) or "script[type$=json]"
                roots += ((select, (), item) for item in flattened([parse_json(script)]) if isinstance(item, dict))
        return [
            (Rule(select, json=(*start, *path)), (*[item] * len(start), *holders), text, letters(text))
            for select, start, item in roots
            for path, holders, text in _leaves(item, (), ())
        ]

    def _in_json(self, value: Typed) -> Iterator[Sighting]:
        sought = needle(value)
        for rule, holders, text, reduced in self._json if sought else ():
            if sought in reduced and (is_whole := self._holds(value, text)) is not None:
                yield Sighting(text, is_whole, json=rule, holders=holders)


def _leaves(
    item: dict[str, Any], path: tuple[str, ...], holders: tuple[dict[str, Any], ...]
) -> Iterator[tuple[tuple[str, ...], tuple[dict[str, Any], ...], str]]:
    for key, value in item.items():
        for part in flattened([value]) if key != "@graph" else ():
            if isinstance(part, dict):
                yield from _leaves(part, (*path, key), (*holders, item)) if len(path) < _DEEPEST_JSON else ()
            elif text := json_text(part):
                yield (*path, key), (*holders, item), text


def _readings(first: Text, last: Text) -> Iterator[Sighting]:
    """The ways to read the text from `first` to `last`, from the narrowest to the widest."""
    above = set(last.ancestors)
    element = next((node for node in first.ancestors if node in above), None)
    if type(element) is not Element:
        return
    children: list[Node] = list(element)
    start, end = (
        children.index(next(node for node in (text, *text.ancestors) if node.parent == element))
        for text in (first, last)
    )
    inside = [node for node in children[start : end + 1] if type(node) is Element]
    outside = [
        node
        for node in (*children[:start], *children[end + 1 :])
        if type(node) is Element and node.tag not in UNSEEN_TAGS
    ]
    if any(node.text.strip() or node.tag == "br" for node in outside):
        yield _part(element, children, start, end, inside, outside)
    yield Sighting(text_of(element), False, Spot(element))
    parent = element.parent
    if (
        type(parent) is Element
        and len(parent.text) < 2 * len(element.text) + 40
        and parent.text.strip() != element.text.strip()
    ):
        yield Sighting(text_of(parent), False, Spot(parent))


def _part(
    element: Element,
    children: Sequence[Node],
    start: int,
    end: int,
    inside: Sequence[Element],
    outside: Sequence[Element],
) -> Sighting:
    """The children of `element` from `start` to `end`, with the loose text around them."""
    selectors = [
        own_selector([node]) if node.tag in {other.tag for other in inside} else escape_identifier(node.tag)
        for node in outside
    ]
    stop = ", ".join(
        sorted(
            {
                select
                for select in selectors
                if select and select != "br" and not any(node.matches(select) for node in inside)
            }
        )
    )

    def stops(node: Node) -> bool:
        return type(node) is Element and bool(stop) and node.matches(stop)

    if any(node.tag in BREAKING_TAGS for node in inside):
        return Sighting(
            text_of_nodes(node for node in children if not stops(node)), False, Spot(element), read="own", stop=stop
        )
    edges = [
        place
        for place, node in enumerate(children)
        if stops(node) or (type(node) is Element and node.tag in BREAKING_TAGS)
    ]
    left = max((place for place in edges if place < start), default=-1)
    right = min((place for place in edges if place > end), default=len(children))
    after, before = (
        node if 0 <= place < len(children) and type(node := children[place]) is Element else None
        for place in (left, right)
    )
    return Sighting(text_of_nodes(children[left + 1 : right]), False, Spot(element, True, after, before), stop=stop)
