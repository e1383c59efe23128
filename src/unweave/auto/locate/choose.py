"""Try candidate rules on the samples, and give each slot and list the one most likely to hold on other pages."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace as replace_fields
from math import inf
from typing import Any

from msgspec.structs import replace

from unweave.auto.locate.candidates import Candidate, cheapest_first, selecting, value_candidates
from unweave.auto.locate.costs import (
    AMBIGUOUS,
    ANY_FAULT,
    LAST_RESORT,
    MISSED,
    PLAUSIBLE,
    SURE,
    TRUSTED,
    UNEXPECTED,
    USELESS,
    WRONG,
)
from unweave.auto.locate.steps import Basis
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.features.counting import spread
from unweave.features.labels import label_key
from unweave.rules import Rule, finder, one_value, reader

_RECORDS_TRIED = 300
_OTHERS_TRIED = 3


def locate(scope: Scope) -> None:
    """Give rules to all in `scope`. Slots that one rule explains become one, and those that none finds are removed."""
    listed = _listed_values(scope)
    for slot in sorted(scope.slots, key=lambda slot: -len(slot.values)):
        if slot.rule is None and slot in scope.slots:
            _locate_slot(slot, scope, listed)
    scope.slots = _join_namesakes([slot for slot in scope.slots if slot.rule])
    for inner in scope.lists:
        locate_list(inner, scope.records)
        if inner.headings:
            locate_list(inner.headings, scope.records)
            locate(inner.headings)
        locate(inner)
    scope.lists = [inner for inner in scope.lists if inner.rule]


def best_of(candidates: Iterable[Candidate], faults: Callable[[Candidate, float], float]) -> Candidate | None:
    """The candidate whose cost and faults are least. `faults` may stop counting at the limit that it is given."""
    best, least = None, USELESS
    for candidate in candidates:
        if candidate.cost >= least:
            break
        total = candidate.cost + faults(candidate, least - candidate.cost)
        if total < least:
            best, least = candidate._replace(cost=total), total
    return best


def _listed_values(scope: Scope) -> set[tuple[int, str]]:
    """The values in the lists of `scope`, each with the index of the record that holds its list."""
    return {
        (inner.owners[index], value)
        for inner in scope.lists
        for index, value in (*_listed_values(inner), *(pair for slot in inner.slots for pair in slot.values.items()))
    }


def _join_namesakes(slots: Sequence[Slot]) -> list[Slot]:
    """`slots`, with those joined that have one label and never stand in one record."""
    joined: list[Slot] = []
    for slot in sorted(slots, key=lambda slot: -len(slot.values)):
        first = next(
            (
                other
                for other in joined
                if slot.label and other.label and other.read == slot.read and _may_be_variant(other, slot)
            ),
            None,
        )
        if first and first.rule and not first.rule.otherwise:
            first.rule, first.backup = replace(first.rule, otherwise=slot.rule), None
            first.values |= slot.values
            first.locations |= slot.locations
        else:
            joined.append(slot)
    return [slot for slot in slots if slot in joined]


def _locate_slot(slot: Slot, scope: Scope, listed: set[tuple[int, str]]) -> None:
    variants = [other for other in scope.slots if other.rule is None and _may_be_variant(slot, other)]
    candidates = value_candidates(slot, scope.records)
    trial = _Trial(slot, scope.records, variants, listed=listed)
    best = best_of(candidates, trial.faults)
    if best is None:
        return
    slot.rule, slot.cost = best.rule, best.cost
    values = _values(best.rule, scope.records)
    if not best.rule.otherwise and (
        missed := {index: location for index, location in slot.locations.items() if index not in values}
    ):
        rest = replace_fields(slot, locations=missed, values={index: slot.values[index] for index in missed})
        open_records = [index for index in range(len(scope.records)) if index not in values]
        second = best_of(value_candidates(rest, scope.records), _Trial(rest, scope.records, among=open_records).faults)
        if second and second.cost < LAST_RESORT:
            slot.rule = replace(best.rule, otherwise=second.rule)
            values = _values(slot.rule, scope.records)
    for other in variants:
        if all(values.get(index) == value for index, value in other.values.items()):
            scope.slots.remove(other)
            slot.locations |= other.locations
    slot.values = values
    slot.label = _label(slot, candidates)
    slot.backup = _backup(slot, candidates, scope.records)


def _values(rule: Rule, records: Sequence[Any]) -> dict[int, str]:
    value_of = one_value(rule)
    return {index: value for index, record in enumerate(records) if (value := value_of(record))}


def _label(slot: Slot, candidates: Sequence[Candidate]) -> str:
    """The nearest words that stand before the value in every sample."""
    return next(
        (candidate.label for candidate in candidates if candidate.label and candidate.cost < PLAUSIBLE), slot.label
    )


def _may_be_variant(slot: Slot, other: Slot) -> bool:
    same_label = not (slot.label and other.label) or label_key(slot.label) == label_key(other.label)
    return (
        other is not slot
        and other.attribute == slot.attribute
        and same_label
        and slot.values.keys().isdisjoint(other.values)
    )


class _Trial:
    """Compares what rules give with the values of a slot."""

    def __init__(
        self,
        slot: Slot,
        records: Sequence[Any],
        variants: Sequence[Slot] | None = None,
        among: Sequence[int] = (),
        listed: Container[tuple[int, str | None]] = (),
    ) -> None:
        self.slot, self.records, self.listed = slot, records, listed
        absent = [index for index in among or range(len(records)) if index not in slot.values]
        self.present = spread(list(slot.values), _RECORDS_TRIED)
        self.absent = spread(absent, _RECORDS_TRIED)
        self.excused = None if variants is None else {pair for other in variants for pair in other.values.items()}

    def faults(self, candidate: Candidate, limit: float) -> float:
        find, read = finder(candidate.rule), reader(candidate.rule)
        if otherwise := candidate.rule.otherwise:
            first, second = read, reader(otherwise)
            read = lambda place: first(place) or second(place)  # noqa: E731
        each = 1 / len(self.present)
        faults = ambiguity = 0.0
        for index in (*self.present, *self.absent):
            places = find(self.records[index])
            value = read(places[0]) or None if places else None
            wanted = self.slot.values.get(index)
            if value == wanted:
                if (
                    len(places) > 1
                    and not ambiguity
                    and any(read(place) != value for place in places[1 : 1 + _OTHERS_TRIED])
                ):
                    ambiguity = AMBIGUOUS
            elif wanted is None and len(places) == 1 and self._excuses(candidate, index, value):
                continue
            else:
                faults += each * (WRONG if value else MISSED) + ANY_FAULT * (not faults)
            if faults + ambiguity >= limit:
                return inf
        return faults + ambiguity

    def _excuses(self, candidate: Candidate, index: int, value: str | None) -> bool:
        """Whether a value in a record that lacks the slot is the slot after all, which discovery missed."""
        if self.excused is None or Basis.POSITION in candidate.basis or (index, value) in self.listed:
            return False
        if (index, value) in self.excused:
            return (candidate.cost < PLAUSIBLE and not _from_record(candidate)) or candidate.cost < TRUSTED
        return bool(candidate.label) and candidate.cost < SURE


def _from_record(candidate: Candidate) -> bool:
    return candidate.rule.kind == "self" or Basis.FROM_RECORD in candidate.basis


def _backup(slot: Slot, candidates: Sequence[Candidate], records: Sequence[Any]) -> Rule | None:
    """A rule that rests on words if the first rests on markup, or the other way round, and gives the same values."""
    if slot.rule is None or slot.rule.otherwise:
        return None
    by_words = bool(slot.rule.label)
    others = [item for item in candidates if bool(item.rule.label) != by_words and item.cost < SURE]
    trial = _Trial(slot, records)
    return next((item.rule for item in others[:_OTHERS_TRIED] if trial.faults(item, ANY_FAULT) == 0), None)


def locate_list(known: Scope, records: Sequence[Any]) -> None:
    """Give a list the rule that finds its anchors in `records`, the records of the scope around it."""
    wanted: dict[int, set[Element]] = {number: set() for number in sorted(known.judged or range(len(records)))}
    for owner, anchor in zip(known.owners, known.anchors, strict=True):
        wanted.setdefault(owner, set()).add(anchor)
    trial = _ListTrial(known, records, wanted)
    candidates = trial.candidates()
    best = best_of(candidates, trial.faults)
    if best is None:
        return
    known.rule = best.rule
    find = finder(best.rule)
    open_records = {number: anchors for number, anchors in wanted.items() if not find(records[number])}
    if any(open_records.values()):
        rest = _ListTrial(known, records, open_records)
        second = best_of(rest.candidates(), rest.faults)
        known.rule = replace(best.rule, otherwise=second and second.rule)
    elif best.rule.label:
        # A whole list should not hang on a few words, least of all on words that are not marked as its label.
        most = TRUSTED if best.label else USELESS
        others = (item for item in candidates if not item.rule.label and item.cost < most)
        known.backup = next(
            (item.rule for item in others if all(wanted.values()) and trial.faults(item, ANY_FAULT) == 0), None
        )
    known.label = known.label or next((item.label for item in candidates if item.label), "")


class _ListTrial:
    """Compares what rules select with the anchors of a list."""

    def __init__(self, known: Scope, records: Sequence[Any], wanted: dict[int, set[Element]]) -> None:
        self.known, self.records, self.wanted = known, records, wanted
        self.tried = spread(sorted(wanted, key=lambda number: not wanted[number]), _RECORDS_TRIED)

    def candidates(self) -> list[Candidate]:
        known = self.known
        pairs = [
            (self.records[owner], anchor)
            for owner, anchor in zip(known.owners, known.anchors, strict=True)
            if owner in self.wanted
        ]
        return (
            cheapest_first(
                selecting(
                    pairs,
                    Rule(run=known.run, columns=known.columns, thread=known.thread),
                    many=True,
                    label=known.section,
                )
            )
            if pairs
            else []
        )

    def faults(self, candidate: Candidate, limit: float) -> float:
        find, total = finder(candidate.rule), 0.0
        each = MISSED / sum(len(self.wanted[number]) for number in self.tried)
        for number in self.tried:
            found, wanted = set(find(self.records[number])), self.wanted[number]
            if count := len(wanted - found) + sum(map(self._makes_record, found - wanted)):
                total += each * count * (1 if wanted else UNEXPECTED) + ANY_FAULT * (not total)
            if total >= limit:
                return inf
        return total

    def _makes_record(self, element: Element) -> bool:
        return bool(self.known.run or element.text.strip() or element.select_one("a, img"))
