"""A place where an example's value stands, and which such places one location of the template could have made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any

from unweave.auto.slots import Location
from unweave.core.html import Element
from unweave.rules import Place, Reading, Rule

_ANCESTORS_COMPARED = 8
# Further down a list, the place among siblings says nothing.
_SIBLINGS_COUNTED = 40
# Groups are grown from the first few occurrences of the first few values, and the best few are kept.
_SEED_VALUES = 3
_SEEDS = 14
_GROUPS_KEPT = 8
# Places of this much kinship are alike enough, and then whole and visible texts are better. A JSON path has no
# ancestors to compare, so it is given this much.
_AKIN = 5
_FOR_WHOLE = 2


@dataclass(eq=False)
class Occurrence:
    """One place of a value. `text` is all that is read there, which may be more than the value."""

    text: str
    is_whole: bool = False
    location: Location | None = None
    attribute: str = ""
    read: Reading = "text"
    stop: str = ""
    json: Rule | None = None
    holders: tuple[dict[str, Any], ...] = ()
    """The JSON objects around it, one for each step of its path."""

    @property
    def is_loose(self) -> bool:
        return self.location is not None and self.location.is_loose

    @property
    def body_element(self) -> Element | None:
        """Its element, unless it stands in JSON or in the page's head."""
        return self.location.element if self.location and self.location.element.closest("head") is None else None

    def kinship(self, other: Occurrence) -> float:
        """How likely it is that one location of the template made both. Near ancestors count more than far ones."""
        if self.attribute != other.attribute or self.json != other.json:
            return 0
        steps = enumerate(zip(self._way, other._way, strict=False), 1)
        markup = sum((1 + (a[1] == b[1]) + (a[2] == b[2]) / 4) / level for level, (a, b) in steps if a[0] == b[0])
        is_read_alike = (self.read, self.is_loose) == (other.read, other.is_loose)
        return 1 + markup + is_read_alike + (self.is_whole == other.is_whole) / 2

    @cached_property
    def _way(self) -> list[tuple[str, str | None, int]]:
        elements = lineage(self.location.element)[:_ANCESTORS_COMPARED] if self.location else []
        return [(element.tag, element.attr("class"), _place(element)) for element in elements]


type Group = tuple[Occurrence | None, ...]


def lineage(element: Element) -> list[Element]:
    """`element` and the elements around it, from the inside out."""
    return [node for node in (element, *element.ancestors) if type(node) is Element]


def peers(element: Element, record: Place) -> list[Element]:
    """The elements of `record` that stand on the same path as `element`."""

    def path(start: Element) -> list[tuple[str, str | None]]:
        return [(node.tag, node.attr("class")) for node in lineage(start)]

    own = path(element)
    return [other for other in record.iter_elements(element.tag, include_self=True) if path(other) == own]


def _place(element: Element) -> int:
    return sum(type(node) is Element for node in islice(element.previous_siblings, _SIBLINGS_COUNTED))


def kindred(found: Sequence[Sequence[Occurrence]]) -> list[Group]:
    """Choices of one occurrence for each value, such that one location of the template could have made them all."""
    merits: dict[Group, float] = {}
    for seed in (seed for occurrences in islice(filter(None, found), _SEED_VALUES) for seed in occurrences[:_SEEDS]):
        # A seed that is in a group already would grow much the same group again.
        if any(seed in group for group in merits):
            continue
        nearest = [_nearest(seed, occurrences) for occurrences in found]
        merit = sum(_merit(kinship, occurrence) for kinship, occurrence in nearest if occurrence)
        merits.setdefault(tuple(occurrence for _, occurrence in nearest), merit)
    return sorted(merits, key=lambda group: -merits[group])[:_GROUPS_KEPT]


def _nearest(seed: Occurrence, occurrences: Sequence[Occurrence]) -> tuple[float, Occurrence | None]:
    related = [(kinship, each) for each in occurrences if (kinship := seed.kinship(each))]
    return max(related, key=itemgetter(0)) if related else (0, None)


def _merit(kinship: float, occurrence: Occurrence) -> float:
    place = _AKIN if occurrence.json else not occurrence.attribute
    return min(kinship, _AKIN) + _FOR_WHOLE * occurrence.is_whole + place
