"""Try candidate rules on the samples, and give each slot the one most likely to hold on other pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from unweave.auto.locate.candidates import Candidate, value_candidates
from unweave.auto.locate.lists import locate_list
from unweave.auto.locate.scoring import Charge, Matches, best_of, total_of
from unweave.auto.parameters import (
    AMBIGUOUS,
    ANY_FAULT,
    BACKUPS_TRIED,
    LAST_RESORT,
    PLAUSIBLE,
    RECORDS_TRIED_BY_LOCATE,
    SURE,
    TRUSTED,
)
from unweave.auto.slots import Scope, Slot
from unweave.features.counting import spread
from unweave.features.labels import label_key
from unweave.rules import Place, Reader, Rule


def locate(scope: Scope) -> Scope:
    """`scope` with a rule for each slot and list. Slots that one rule explains are one, and those with none go."""
    lists = [_located_list(inner, scope.records) for inner in scope.lists]
    slots = _join_namesakes(_SlotLocator(scope).located())
    return replace_fields(scope, slots=slots, lists=[inner for inner in lists if inner])


def _located_list(known: Scope, records: Sequence[Place]) -> Scope | None:
    listed = replace_fields(known)
    locate_list(listed, records)
    if listed.rule is None:
        return None
    listed.headings = listed.headings and _located_list(listed.headings, records)
    return locate(listed)


class _SlotLocator:
    """Locates the slots of one scope, the fullest first. A rule may find more than its slot, and take in others."""

    def __init__(self, scope: Scope) -> None:
        self.matches = Matches(scope.records)
        self._slots = scope.slots
        self._listed = _listed_values(scope)
        self._waiting = {slot for slot in scope.slots if slot.rule is None}
        self._holders: defaultdict[tuple[int, str], list[Slot]] = defaultdict(list)
        for slot in scope.slots:
            for pair in slot.values.items() if len(slot.values) < len(scope.records) else ():
                self._holders[pair].append(slot)

    def located(self) -> list[Slot]:
        done = {slot: replace_fields(slot) for slot in self._slots if slot.rule}
        for slot in sorted(self._slots, key=lambda slot: -len(slot.values)):
            if slot in self._waiting and (located := self._locate(slot)):
                self._waiting.remove(slot)
                done[slot] = located
        return [done[slot] for slot in self._slots if slot in done]

    def _locate(self, slot: Slot) -> Slot | None:
        candidates = value_candidates(slot, self.matches.records)
        best = best_of(candidates, _Trial(slot, self.matches, locator=self).faults)
        if best is None:
            return None
        rule = best.rule if best.rule.otherwise else replace(best.rule, otherwise=self._for_the_rest(slot, best.rule))
        values, locations = self.matches.values(rule), dict(slot.locations)
        further = (pair for pair in values.items() if pair[0] not in slot.values)
        for other in dict.fromkeys(other for pair in further for other in self._variants(slot, *pair)):
            if other.values.items() <= values.items():
                self._waiting.remove(other)
                locations |= other.locations
        # The nearest words that stand before the value in every sample.
        label = next((item.label for item in candidates if item.label and item.cost < PLAUSIBLE), slot.label)
        located = replace_fields(slot, rule=rule, cost=best.cost, values=values, locations=locations, label=label)
        located.backup = None if rule.otherwise else self._backup(located, rule, candidates)
        return located

    def _for_the_rest(self, slot: Slot, rule: Rule) -> Rule | None:
        """A second rule for the values of `slot` that `rule` misses."""
        values, records = self.matches.values(rule), self.matches.records
        missed = {index: location for index, location in slot.locations.items() if index not in values}
        if not missed:
            return None
        rest = replace_fields(slot, locations=missed, values={index: slot.values[index] for index in missed})
        open_records = [index for index in range(len(records)) if index not in values]
        second = best_of(value_candidates(rest, records), _Trial(rest, self.matches, among=open_records).faults)
        return second.rule if second and second.cost < LAST_RESORT else None

    def _backup(self, slot: Slot, rule: Rule, candidates: Sequence[Candidate]) -> Rule | None:
        """A rule that rests on words if `rule` rests on markup, or the other way round, and gives the same values."""
        others = [item for item in candidates if bool(item.rule.label) != bool(rule.label) and item.cost < SURE]
        trial = _Trial(slot, self.matches)
        return next((item.rule for item in others[:BACKUPS_TRIED] if trial.faults(item, ANY_FAULT) == 0), None)

    def _variants(self, slot: Slot, index: int, value: str) -> list[Slot]:
        """The slots without a rule that have this value, and may be `slot` in another markup."""
        holders = self._holders.get((index, value), ())
        return [other for other in holders if other in self._waiting and _may_be_variant(slot, other)]

    def excuses(self, slot: Slot, candidate: Candidate, index: int, value: str) -> bool:
        """Whether a value in a record that lacks `slot` is the slot after all, which discovery missed."""
        if "position" in candidate.basis or (index, value) in self._listed:
            return False
        if self._variants(slot, index, value):
            return candidate.cost < (TRUSTED if "record" in candidate.basis else PLAUSIBLE)
        return bool(candidate.label) and candidate.cost < SURE


class _Trial:
    """Compares what rules give with the values of a slot. The `locator` may excuse values that the slot lacks."""

    def __init__(
        self, slot: Slot, matches: Matches, among: Sequence[int] = (), locator: _SlotLocator | None = None
    ) -> None:
        self._slot, self._matches, self._locator = slot, matches, locator
        absent = [index for index in among or range(len(matches.records)) if index not in slot.values]
        self._present = spread(list(slot.values), RECORDS_TRIED_BY_LOCATE)
        self._tried = (*self._present, *spread(absent, RECORDS_TRIED_BY_LOCATE))

    def faults(self, candidate: Candidate, limit: float) -> float:
        return total_of(self._charges(candidate), len(self._present), limit)

    def _charges(self, candidate: Candidate) -> Iterator[Charge]:
        rule, is_ambiguous = candidate.rule, False
        find, first = self._matches.finder(rule), self._matches.reader(rule)
        second = rule.otherwise and self._matches.reader(rule.otherwise)
        read: Reader = (lambda place: first(place) or second(place)) if second else first
        for index in self._tried:
            places, wanted = find(index), self._slot.values.get(index)
            value = read(places[0]) if places else None
            if value == wanted:
                if len(places) > 1 and not is_ambiguous and any(read(place) != value for place in places[1:]):
                    is_ambiguous = True
                    yield Charge(other=AMBIGUOUS)
            elif not value:
                yield Charge(missed=1)
            elif wanted or len(places) > 1 or not self._is_excused(candidate, index, value):
                yield Charge(wrong=1)

    def _is_excused(self, candidate: Candidate, index: int, value: str) -> bool:
        return self._locator is not None and self._locator.excuses(self._slot, candidate, index, value)


def _listed_values(scope: Scope) -> set[tuple[int, str]]:
    """The values in the lists of `scope`, each with the index of the record that holds its list."""
    return {
        (inner.owners[index], value)
        for inner in scope.lists
        for index, value in (*_listed_values(inner), *(pair for slot in inner.slots for pair in slot.values.items()))
    }


def _join_namesakes(slots: Sequence[Slot]) -> list[Slot]:
    """`slots`, with those joined that have one label and never stand in one record."""
    by_label: defaultdict[tuple[str, str], list[Slot]] = defaultdict(list)
    absorbed = set()
    for slot in sorted((slot for slot in slots if slot.label), key=lambda slot: -len(slot.values)):
        namesakes = by_label[label_key(slot.label), slot.read]
        first = next((other for other in namesakes if _may_be_variant(other, slot)), None)
        if first and first.rule and not first.rule.otherwise:
            first.rule, first.backup = replace(first.rule, otherwise=slot.rule), None
            first.values, first.locations = first.values | slot.values, first.locations | slot.locations
            absorbed.add(slot)
        else:
            namesakes.append(slot)
    return [slot for slot in slots if slot not in absorbed]


def _may_be_variant(slot: Slot, other: Slot) -> bool:
    same_label = not (slot.label and other.label) or label_key(slot.label) == label_key(other.label)
    return other.attribute == slot.attribute and same_label and slot.values.keys().isdisjoint(other.values)
