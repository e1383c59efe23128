"""Choose the rule of a field that examples give a list of single values for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.occurrences import Occurrence, kindred
from unweave.auto.examples.series_trial import RECORDS_TRIED, SeriesTrial
from unweave.auto.examples.spelling import Typed, spans
from unweave.auto.locate import Candidate, best_of, cheapest_first, locate_list, selecting, value_candidates
from unweave.auto.slots import Scope, Slot
from unweave.features.counting import commonest, spread
from unweave.rules import AutoField, Rule, all_values, each_of

# The rule of a discovered list has been tried on all pages, so what finds the value in its records matters little.
_DISCOVERED = 1.0
_WITHIN_RECORD = 0.25
_RULES_WITHIN = 6
# A list that the reader sees goes before one in an attribute or in one text, and both before one in JSON.
_ATTRIBUTE = _SPLIT = 1.0
_JSON = 4.0
# So many items of each example show where its list stands.
_ITEMS_SOUGHT = 12


class _Seen(NamedTuple):
    case: Case
    value: Typed
    occurrence: Occurrence


def series_field(name: str, scope: Scope, cases: Sequence[Case]) -> AutoField | None:
    """The field that gives the examples' lists for `name`, or None if no rule comes close."""
    trial = SeriesTrial(name, scope, cases)
    candidates = cheapest_first([*_candidates(name, scope, cases)])
    best = best_of(candidates, trial.faults)
    if best is None:
        return None
    rule = _with_spare(best.rule, [item.rule for item in candidates if item.rule.json], scope)
    return AutoField(name=name, many=True, label=best.label, rule=rule, cut=trial.cuts[best.rule])


def _with_spare(rule: Rule, in_json: Sequence[Rule], scope: Scope) -> Rule:
    """Where the page also has the list in its JSON, that still holds when the markup varies."""

    def sizes(rule: Rule) -> list[int]:
        return [*map(len, map(all_values(rule), spread(scope.records, RECORDS_TRIED)))]

    def agrees(twin: Rule) -> bool:
        # JSON may lack the list on some pages. A spare that is empty there does no harm.
        spare = sizes(twin)
        return any(spare) and all(size in (0, expected) for size, expected in zip(spare, own, strict=True))

    if rule.json or rule.otherwise or not in_json or not all(own := sizes(rule)):
        return rule
    # A long path tends to mirror the markup, and to fail along with it.
    shortest_first = sorted(in_json, key=lambda twin: len(twin.json))
    return replace(rule, otherwise=next(filter(agrees, shortest_first), None))


def _candidates(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Candidate]:
    items = [(case, value) for case in cases for value in _some_neighbours(case.values(name))]
    slots: dict[Slot, Scope] = {}
    for group in kindred([case.index.find(value) for case, value in items]):
        seen = [_Seen(*item, occurrence) for item, occurrence in zip(items, group, strict=True) if occurrence]
        first = seen[0].occurrence
        if first.json:
            yield Candidate(_JSON, first.json)
        pairs = list(dict.fromkeys((case.place, each.location.element) for case, _, each in seen if each.location))
        if len(pairs) < len(seen):
            yield from _divided(scope, seen)
        if pairs:
            rule = Rule(attribute=first.attribute, read="own" if first.is_loose else first.read, stop=first.stop)
            for item in selecting(pairs, rule, many=True):
                yield item._replace(cost=item.cost + _ATTRIBUTE * bool(first.attribute))
            elements = {element for _, element in pairs}
            slots |= {
                slot: inner
                for inner in scope.lists
                for slot in inner.slots
                if slot.attribute == first.attribute
                and any(location.element in elements for location in slot.locations.values())
            }
    for slot, inner in slots.items():
        yield from _discovered(slot, inner, scope)


def _some_neighbours(values: Sequence[Typed]) -> list[Typed]:
    """Items from all over a list. The first two are neighbours, so that what stands between them shows."""
    return [*values[:1], *spread(values[1:], _ITEMS_SOUGHT - 1)]


def _discovered(slot: Slot, inner: Scope, scope: Scope) -> Iterator[Candidate]:
    """Rules for the values of `slot` in the whole of a discovered list."""
    if inner.rule is None:
        locate_list(inner, scope.records)
    if inner.rule:
        for item in value_candidates(slot, inner.records)[:_RULES_WITHIN]:
            yield Candidate(_DISCOVERED + _WITHIN_RECORD * item.cost, each_of(inner.rule, item.rule), inner.label)


def _divided(scope: Scope, seen: Sequence[_Seen]) -> Iterator[Candidate]:
    """Rules for values that share one element, between line breaks or marks."""
    first, mark = seen[0].occurrence, _mark_between(seen)
    locations = {case.number: occurrence.location for case, _, occurrence in seen if occurrence.location}
    if first.json:
        if mark:
            yield Candidate(_JSON, replace(first.json, split=mark))
    elif mark:
        texts = {case.number: occurrence.text for case, _, occurrence in seen}
        for item in value_candidates(Slot(locations, texts, first.attribute, first.read, first.stop), scope.records):
            yield item._replace(cost=item.cost + _SPLIT, rule=replace(item.rule, split=mark))
    else:
        pairs = [(scope.records[number], location.element) for number, location in locations.items()]
        yield from selecting(pairs, Rule(read="lines"))


def _mark_between(seen: Sequence[_Seen]) -> str:
    """What most often stands between two items in one text."""
    marks = []
    for one, other in pairwise(seen):
        text = one.occurrence.text
        if one.case is other.case and (left := spans(one.value, text)) and (right := spans(other.value, text)):
            marks.append(text[left[0][1] : right[0][0]].strip())
    return commonest(marks)[0] if marks else ""
