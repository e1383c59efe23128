"""The slots that the examples of a single value may come from, and the rules that `locate` offers for each."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from os.path import commonprefix

from msgspec.structs import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.occurrences import Occurrence, lineage, slot_groups
from unweave.auto.examples.spelling import total
from unweave.auto.examples.trial import Texts
from unweave.auto.locate import Candidate, fault_cost, value_candidates
from unweave.auto.parameters import (
    CUT_COST,
    JSON_PATH,
    JSON_STEP,
    LARGE,
    LOCATIONS_TAUGHT,
    NAMED,
    NAMING_LEVELS,
    OTHER_NAME,
    PLAUSIBLE,
    SHORTEST_STEM,
    UNSEEN_PLACE,
    UNTYPED_JSON,
)
from unweave.auto.slots import Location, Scope, Slot
from unweave.core.html import Element, css_string
from unweave.features.counting import spread
from unweave.features.markup import NAMING_ATTRIBUTES, marks_of, words_in
from unweave.features.memory import seen_text
from unweave.rules import TYPE_STEP, Place, Rule, finder


@dataclasses.dataclass
class Source:
    """One slot of the template, with what is `seen` there by the index of the record.

    Making its rules takes longer than trying them, so that waits until they are asked for.
    """

    seen: dict[int, Occurrence]
    scope: Scope
    faults: float
    """The cost of the examples that stand only elsewhere."""
    known: list[Slot]
    """The discovered slots there that no likelier source has."""
    has_other_name: bool = False
    """The page gives the field's name to another source, and not to this one."""

    @property
    def first(self) -> Occurrence:
        return next(iter(self.seen.values()))

    @property
    def least_cost(self) -> float:
        """What its best rule would cost with luck. Hardly any costs less than one by an id or a naming attribute."""
        is_part = not any(occurrence.is_whole for occurrence in self.seen.values())
        return NAMED + self._surcharge + self.faults + (CUT_COST if is_part else 0)

    def shows(self, texts: Texts) -> bool:
        """Whether it has these `texts` in the examples' records."""
        return all(texts[number] == occurrence.text for number, occurrence in self.seen.items())

    def is_called(self, name: str) -> bool:
        """Whether its label or markup has a word of `name`."""
        first = self.first
        around = lineage(first.location.element)[:NAMING_LEVELS] if first.location else []
        names = [
            *(slot.label or slot.header for slot in self.known),
            *(mark for element in around for mark in marks_of(element)),
            *(element.attr(key) or "" for element in around[:1] for key in NAMING_ATTRIBUTES),
        ]
        words = {word for each in names for word in words_in(each)}
        return any(_share_stem(own, word) for own in words_in(name) for word in words)

    @cached_property
    def candidates(self) -> list[Candidate]:
        first, records = self.first, self.scope.records
        if first.json:
            found = [*_json_candidates(first.json, first.text, records[next(iter(self.seen))])]
        else:
            found = [item for slot in self._slots() for item in value_candidates(_thinned(slot), records)]
            found += _meta_candidates(first)
            # The markup inside a cell varies with its author, and what holds one paragraph may also hold other things.
            found += self._moved(lambda element: element.closest("td, dd"))
            paragraphs = self._moved(lambda element: element.select_one(":scope > p"))
            found += (item._replace(cost=item.cost + LARGE) for item in paragraphs)
        return [item._replace(cost=item.cost + self._surcharge) for item in found]

    @property
    def _surcharge(self) -> float:
        return total((UNSEEN_PLACE, self.first.is_unseen), (OTHER_NAME, self.has_other_name))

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

    def _moved(self, move: Callable[[Element], Element | None]) -> list[Candidate]:
        """The rules for other elements that have just the same texts."""
        locations = {}
        for number, occurrence in self.seen.items():
            own = None if occurrence.attribute else occurrence.body_element
            other = None if own is None else move(own)
            is_other = other is not None and other != own and self.scope.records[number] in other.ancestors
            if other is not None and is_other and seen_text(other) == occurrence.text:
                locations[number] = Location(other)
        texts = {number: self.seen[number].text for number in locations}
        return value_candidates(Slot(locations, texts), self.scope.records) if locations else []


def sources_of(name: str, scope: Scope, given: Sequence[Case]) -> list[Source]:
    """Where the values for `name` in the `given` examples may come from, the likeliest first."""
    found = [case.index.find(case.values(name)[0]) for case in given]
    sources: list[Source] = []
    taken: set[Slot] = set()
    for group in slot_groups(found):
        seen = {case.number: occurrence for case, occurrence in zip(given, group, strict=True) if occurrence}
        attribute = next(iter(seen.values())).attribute
        known = [slot for slot in _slots_at(seen, scope) if slot.attribute == attribute and slot not in taken]
        taken.update(known)
        elsewhere = sum(bool(occurrences) and not own for occurrences, own in zip(found, group, strict=True))
        sources.append(Source(seen, scope, fault_cost(0, elsewhere, len(given)), known))
    # Copies for machines have names more often, which makes them no better.
    called = [not source.first.is_unseen and source.is_called(name) for source in sources]
    for source, is_called in zip(sources, called, strict=True):
        source.has_other_name = any(called) and not is_called
    return sources


def _share_stem(one: str, other: str) -> bool:
    """As "release" and "released" do."""
    return one == other or len(commonprefix([one, other])) == min(len(one), len(other)) >= SHORTEST_STEM


def _slots_at(seen: dict[int, Occurrence], scope: Scope) -> list[Slot]:
    """The slots at these places, or around them with no more text."""

    def is_at(slot: Slot, number: int, occurrence: Occurrence) -> bool:
        if number not in slot.locations or occurrence.location is None:
            return False
        own, other = occurrence.location.element, slot.locations[number].element
        return own == other or (slot.values.get(number) == occurrence.text and other in own.ancestors)

    return [slot for slot in scope.slots if any(is_at(slot, *pair) for pair in seen.items())]


def _thinned(slot: Slot) -> Slot:
    return dataclasses.replace(slot, locations=dict(spread(list(slot.locations.items()), LOCATIONS_TAUGHT)))


def _meta_candidates(occurrence: Occurrence) -> Iterator[Candidate]:
    element: Element | None = occurrence.location.element if occurrence.location else None
    if element is not None and element.tag == "meta" and (name := element.attr("name")):
        yield Candidate(JSON_PATH, Rule(f"meta[name={css_string(name)}]", attribute=occurrence.attribute))


def _json_candidates(rule: Rule, text: str, record: Place) -> Iterator[Candidate]:
    cost = JSON_PATH + JSON_STEP * len(rule.json)
    yield Candidate(cost, rule)
    if str(rule.json[0]).startswith(TYPE_STEP):
        yield Candidate(cost + UNTYPED_JSON, replace(rule, json=rule.json[1:]))
    values = finder(rule)(record)
    if text in values[1:]:
        yield Candidate(PLAUSIBLE, replace(rule, json=(*rule.json, values.index(text))))
