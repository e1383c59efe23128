"""The locations of a template that the examples of a single value may come from, and the rules for each."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.occurrences import Occurrence, kindred
from unweave.auto.examples.trial import CUT, Texts
from unweave.auto.locate import Candidate, value_candidates
from unweave.auto.parameters import ANY_FAULT, MISSED, NAMED, TRUSTED
from unweave.auto.slots import Scope, Slot
from unweave.core.links import LINK_ATTRIBUTES
from unweave.features.counting import spread
from unweave.rules import TYPE_STEP, Place, Rule, finder

# People copy what they see, so a place that no reader sees must be that much better.
_UNSEEN = 1.5
# A path in JSON is about as safe as a plain class, a little less with each step, and less without its object's type.
_JSON = 2.0
_PER_JSON_STEP = 0.1
_UNTYPED = 0.5
# Rules are made from so many places of a slot, and then tried on the rest.
_LOCATIONS_READ = 5


@dataclasses.dataclass
class Source:
    """One location of the template, with what is `seen` there by the index of the record.

    Making its rules takes longer than trying them, so that waits until they are asked for.
    """

    seen: dict[int, Occurrence]
    scope: Scope
    missing: float
    """The share of the examples that stand only elsewhere."""
    known: list[Slot]
    """The discovered slots there that no likelier source has."""

    @property
    def first(self) -> Occurrence:
        return next(iter(self.seen.values()))

    @property
    def is_unseen(self) -> bool:
        """Whether it is a copy for machines, rather than what a reader sees."""
        first = self.first
        if first.attribute:
            return first.attribute not in LINK_ATTRIBUTES
        return first.body_element is None

    @property
    def least_cost(self) -> float:
        """What its best rule would cost with luck. Hardly any costs less than one by an id or a naming attribute."""
        is_part = not any(occurrence.is_whole for occurrence in self.seen.values())
        return NAMED + _UNSEEN * self.is_unseen + CUT * is_part + (self.missing and ANY_FAULT + MISSED * self.missing)

    def shows(self, texts: Texts) -> bool:
        """Whether it has these `texts` in the examples' records."""
        return all(texts[number] == occurrence.text for number, occurrence in self.seen.items())

    @cached_property
    def candidates(self) -> list[Candidate]:
        first, records = self.first, self.scope.records
        if first.json:
            found = [*_json_candidates(first.json, first.text, records[next(iter(self.seen))])]
        else:
            found = [item for slot in self._slots() for item in value_candidates(_thinned(slot), records)]
        return [item._replace(cost=item.cost + _UNSEEN) for item in found] if self.is_unseen else found

    def _slots(self) -> list[Slot]:
        """The discovered slots, and a slot of only these places if none of those has them all."""
        first, seen = self.first, self.seen
        locations = {number: occurrence.location for number, occurrence in seen.items() if occurrence.location}
        texts = {number: occurrence.text for number, occurrence in seen.items()}
        if any(
            locations.items() <= slot.locations.items() and texts.items() <= slot.values.items() for slot in self.known
        ):
            return self.known
        stop = ", ".join(sorted({part for occurrence in seen.values() for part in occurrence.stop.split(", ") if part}))
        section = next((slot.section for slot in _slots_at(seen, self.scope)), "")
        return [*self.known, Slot(locations, texts, first.attribute, first.read, stop, section=section)]


def sources_of(name: str, scope: Scope, given: Sequence[Case]) -> Iterator[Source]:
    """Where the values for `name` in the `given` examples may come from, the likeliest first."""
    found = [case.index.find(case.values(name)[0]) for case in given]
    taken: set[Slot] = set()
    for group in kindred(found):
        seen = {case.number: occurrence for case, occurrence in zip(given, group, strict=True) if occurrence}
        attribute = next(iter(seen.values())).attribute
        known = [slot for slot in _slots_at(seen, scope) if slot.attribute == attribute and slot not in taken]
        taken.update(known)
        yield Source(seen, scope, (sum(map(bool, found)) - len(seen)) / len(given), known)


def _slots_at(seen: dict[int, Occurrence], scope: Scope) -> list[Slot]:
    elements = [(number, occurrence.location.element) for number, occurrence in seen.items() if occurrence.location]
    return [
        slot
        for slot in scope.slots
        if any(number in slot.locations and slot.locations[number].element == element for number, element in elements)
    ]


def _thinned(slot: Slot) -> Slot:
    return dataclasses.replace(slot, locations=dict(spread(list(slot.locations.items()), _LOCATIONS_READ)))


def _json_candidates(rule: Rule, text: str, record: Place) -> Iterator[Candidate]:
    cost = _JSON + _PER_JSON_STEP * len(rule.json)
    yield Candidate(cost, rule)
    if str(rule.json[0]).startswith(TYPE_STEP):
        yield Candidate(cost + _UNTYPED, replace(rule, json=rule.json[1:]))
    values = finder(rule)(record)
    if text in values[1:]:
        yield Candidate(2 * TRUSTED, replace(rule, json=(*rule.json, values.index(text))))
