"""The places where an example's value stands, and which of them one slot of the template could have made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any

from unweave.auto.examples.spelling import total
from unweave.auto.parameters import (
    ALIKE_OCCURRENCES,
    ANCESTORS_COMPARED,
    FOR_WHOLE_TEXT,
    GROUPS_KEPT,
    MOST_TEXT_AROUND,
    SEED_OCCURRENCES,
    SEED_VALUES,
    SIBLINGS_COUNTED,
)
from unweave.auto.slots import Location
from unweave.core.html import Element, Node, Text, escape_identifier
from unweave.core.links import LINK_ATTRIBUTES
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS, text_of, text_of_nodes
from unweave.features.labels import LONGEST_LABEL
from unweave.features.markup import CELL_TAGS, own_selector
from unweave.features.texts import is_sentence
from unweave.rules import Place, Reading, Rule


@dataclass(eq=False)
class Occurrence:
    """One place of a value. `text` is all that is read there, which is more than the value unless it `is_whole`."""

    text: str
    is_whole: bool = False
    location: Location | None = None
    attribute: str = ""
    read: Reading = "text"
    stop: str = ""
    json: Rule | None = None
    holders: tuple[dict[str, Any], ...] = ()
    """The JSON objects around it, one for each of the last steps of its path."""

    @property
    def is_loose(self) -> bool:
        return self.location is not None and self.location.is_loose

    @property
    def body_element(self) -> Element | None:
        """Its element, unless it stands in JSON or in the page's head."""
        return self.location.element if self.location and self.location.element.closest("head") is None else None

    @property
    def is_unseen(self) -> bool:
        """Whether it is a copy for machines, rather than what a reader sees."""
        return self.attribute not in LINK_ATTRIBUTES if self.attribute else self.body_element is None

    def similarity(self, other: Occurrence) -> float:
        """How likely it is that one slot made both. Near ancestors count more than far ones."""
        is_read_alike = (self.read, self.is_loose) == (other.read, other.is_loose)
        if self.attribute != other.attribute or self.json != other.json or (self.attribute and not is_read_alike):
            return 0
        markup = sum(
            (1 + total((1, own[1] == theirs[1]), (1 / 4, own[2] == theirs[2]))) / level
            for level, (own, theirs) in enumerate(zip(self._way, other._way, strict=False), 1)
            if own[0] == theirs[0]
        )
        return 1 + markup + total((1, is_read_alike), (1 / 2, self.is_whole == other.is_whole))

    @cached_property
    def _way(self) -> list[tuple[str, str | None, int]]:
        elements = lineage(self.location.element)[:ANCESTORS_COMPARED] if self.location else []
        return [(element.tag, element.attr("class"), _position(element)) for element in elements]


type Group = tuple[Occurrence | None, ...]


def lineage(element: Element) -> list[Element]:
    """`element` and the elements around it, from the inside out."""
    return [node for node in (element, *element.ancestors) if type(node) is Element]


def peers(element: Element, record: Place) -> list[Element]:
    """The elements of `record` that stand on the same path as `element`, and in a table also in its column."""

    def path(start: Element) -> list[tuple[str, str | None, int]]:
        return [
            (node.tag, node.attr("class"), _position(node) if node.tag in CELL_TAGS else 0) for node in lineage(start)
        ]

    own = path(element)
    return [other for other in record.iter_elements(element.tag, include_self=True) if path(other) == own]


def _position(element: Element) -> int:
    return sum(type(node) is Element for node in islice(element.previous_siblings, SIBLINGS_COUNTED))


def slot_groups(found: Sequence[Sequence[Occurrence]]) -> list[Group]:
    """Choices of one occurrence for each value, such that one slot could have made them all. The likeliest first."""
    merits: dict[Group, float] = {}
    for occurrences in islice(filter(None, found), SEED_VALUES):
        for seed in occurrences[:SEED_OCCURRENCES]:
            # A seed that is in a group already would grow much the same group again.
            if not any(seed in group for group in merits):
                nearest = [_nearest(seed, others) for others in found]
                merit = sum(_merit(similarity, occurrence) for similarity, occurrence in nearest if occurrence)
                merits.setdefault(tuple(occurrence for _, occurrence in nearest), merit)
    return sorted(merits, key=lambda group: -merits[group])[:GROUPS_KEPT]


def _nearest(seed: Occurrence, occurrences: Sequence[Occurrence]) -> tuple[float, Occurrence | None]:
    related = [(similarity, each) for each in occurrences if (similarity := seed.similarity(each))]
    return max(related, key=itemgetter(0)) if related else (0, None)


def _merit(similarity: float, occurrence: Occurrence) -> float:
    return min(similarity, ALIKE_OCCURRENCES) + total(
        (FOR_WHOLE_TEXT, occurrence.is_whole),
        # A path in JSON has no ancestors to earn its similarity with.
        (ALIKE_OCCURRENCES, bool(occurrence.json)),
        (1, not occurrence.json and not occurrence.attribute),
    )


def readings_around(first: Text, last: Text) -> Iterator[Occurrence]:
    """The ways in which a rule could read the text from `first` to `last`, from the narrowest to the widest."""
    above_last = set(last.ancestors)
    element = next((node for node in first.ancestors if node in above_last), None)
    if type(element) is not Element:
        return
    if element.matches("option[selected]") and (menu := element.closest("select")) is not None:
        yield Occurrence(text_of(menu), location=Location(menu))
        return
    children: list[Node] = list(element)
    start, end = (children.index(_child_of(element, text)) for text in (first, last))
    outside = [node for node in _elements(children[:start] + children[end + 1 :]) if node.tag not in UNSEEN_TAGS]
    if any(node.tag == "br" or node.text.strip() for node in outside):
        yield (part := _part(element, children, start, end, outside))
        if len(element.text) > len(part.text) + MOST_TEXT_AROUND:
            return
    text, parent = text_of(element), element.parent
    if type(parent) is not Element:
        yield Occurrence(text, location=Location(element))
    elif parent.text.strip() == element.text.strip():
        # On the next page, a text of one paragraph has several.
        is_paragraph = element.tag == "p" and not element.attr("class") and is_sentence(text)
        yield Occurrence(text, location=Location(parent if is_paragraph else element))
    else:
        yield Occurrence(text, location=Location(element))
        if len(parent.text) < 2 * len(element.text) + LONGEST_LABEL:
            yield Occurrence(text_of(parent), location=Location(parent))


def _child_of(element: Element, text: Text) -> Node:
    return text if text.parent == element else next(node for node in text.ancestors if node.parent == element)


def _elements(nodes: Sequence[Node]) -> list[Element]:
    return [node for node in nodes if type(node) is Element]


def _part(element: Element, children: Sequence[Node], start: int, end: int, outside: Sequence[Element]) -> Occurrence:
    """The children of `element` from `start` to `end`, with the loose text around them."""
    inside = _elements(children[start : end + 1])
    stop = _stop_selector(inside, outside)

    def stops(node: Node) -> bool:
        return bool(stop) and type(node) is Element and node.matches(stop)

    if any(node.tag in BREAKING_TAGS for node in inside):
        text = text_of_nodes(node for node in children if not stops(node))
        return Occurrence(text, location=Location(element), read="own", stop=stop)

    def edge(places: range) -> tuple[int, Element | None]:
        for place in places:
            if type(node := children[place]) is Element and (node.tag in BREAKING_TAGS or stops(node)):
                return place, node
        return places.stop, None

    (left, after), (right, before) = edge(range(start - 1, -1, -1)), edge(range(end + 1, len(children)))
    text = text_of_nodes(children[left + 1 : right])
    return Occurrence(text, location=Location(element, True, after, before), stop=stop)


def _stop_selector(inside: Sequence[Element], outside: Sequence[Element]) -> str:
    """A selector for the elements `outside` the value that matches none `inside` it."""
    tags = {node.tag for node in inside}
    kinds = {(node.tag, node.attr("class"), node.attr("id")): node for node in outside}.values()
    selectors = {own_selector([node]) if node.tag in tags else escape_identifier(node.tag) for node in kinds}
    usable = (select for select in selectors if select and select != "br")
    return ", ".join(sorted(select for select in usable if not any(node.matches(select) for node in inside)))
