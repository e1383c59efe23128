"""Choose the rule of a field that examples give a list of single values for."""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec.structs import replace

from unweave.auto.counting import commonest, mean, spread
from unweave.auto.cuts import cut_text
from unweave.auto.locate.candidates import Candidate, cheapest_first, selecting, value_candidates
from unweave.auto.locate.choose import ANY_FAULT, MISSED, best_of, locate_list
from unweave.auto.reading import all_values, each_of
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import AutoField, Cut, Rule
from unweave.auto.teach.cases import Case
from unweave.auto.teach.cutting import fitting_cuts
from unweave.auto.teach.looks import unlikeness
from unweave.auto.teach.sightings import Sighting
from unweave.auto.teach.spelling import Typed, is_same, spans, written
from unweave.auto.teach.values import kindred
from unweave.core.html import Element

# Examples may stop before the end of a list, so values after their last count far less than values among them.
_AFTER_THE_LAST = 4.0
_DISCOVERED = 1.0
_INDIRECT = 3.0
_EMPTY = 6.0
_UNLIKE = 6.0
_ITEMS_READ = 40
_RECORDS_TRIED = 40


def series_field(name: str, scope: Scope, cases: Sequence[Case]) -> AutoField | None:
    """The field that gives the examples' lists for `name`, or None if no rule comes close."""
    told = [case for case in cases if name in case.data]
    others = spread(
        [number for number in range(len(scope.records)) if all(case.number != number for case in told)], _RECORDS_TRIED
    )
    examples = [written(value) for case in told for value in case.values(name)]
    cuts: dict[Rule, Cut | None] = {}

    def faults(candidate: Candidate, limit: float) -> float:
        values_of = all_values(candidate.rule)
        texts = {case: values_of(case.place) for case in told}
        if any(
            is_same(wrong, text)
            for case in cases
            for wrong in case.wrong_values(name)
            for text in values_of(case.place)
        ):
            return inf
        options = [
            (mean(_faults(case, name, _cut(found, cut)) for case, found in texts.items()) + bool(cut), cut)
            for cut in (None, *_cuts(name, texts))
        ]
        total, cuts[candidate.rule] = min(options, key=lambda option: option[0])
        if total >= limit:
            return inf
        found = [_cut(values_of(scope.records[number]), cuts[candidate.rule]) for number in others]
        return (
            total
            + _EMPTY * mean(not values for values in found)
            + _UNLIKE * unlikeness([value for values in found for value in values], examples)
        )

    candidates = cheapest_first([*_candidates(name, scope, told)])
    best = best_of(candidates, faults)
    if best is None:
        return None
    rule, values_of = best.rule, all_values(best.rule)
    lists = [values_of(record) for record in spread(scope.records, _RECORDS_TRIED)]
    # Where the page also has the list in its JSON, that still holds when the markup varies.
    for twin in (
        item.rule for item in candidates if item.rule.json and not rule.json and not rule.otherwise and all(lists)
    ):
        if [*map(len, lists)] == [len(all_values(twin)(record)) for record in spread(scope.records, _RECORDS_TRIED)]:
            rule = replace(rule, otherwise=twin)
    return AutoField(name=name, many=True, label=best.label, rule=rule, cut=cuts[best.rule])


def _cut(texts: Sequence[str], cut: Cut | None) -> list[str]:
    return [piece for text in texts if (piece := cut_text(text, cut))] if cut else list(texts)


def _cuts(name: str, texts: dict[Case, list[str]]) -> list[Cut]:
    pairs = [pair for case, found in texts.items() for pair in zip(case.values(name)[:4], found, strict=False)]
    return (
        fitting_cuts(pairs)[:2]
        if not all(is_same(*pair) for pair in pairs) and all(spans(*pair) for pair in pairs)
        else []
    )


def _faults(case: Case, name: str, found: Sequence[str]) -> float:
    wanted = case.values(name)[:_ITEMS_READ]
    if not wanted:
        return MISSED * bool(found)
    base = case.document.base_url
    places: list[int] = []
    for value in wanted:
        free = (
            place
            for place, text in enumerate(found[: 4 * _ITEMS_READ])
            if place not in places and is_same(value, text, base)
        )
        places += [place] if (place := next(free, None)) is not None else []
    end = max(places, default=-1) + 1 if not case.complete else len(found)
    findable = sum(bool(case.index.find(value)) for value in wanted) if len(places) < len(wanted) else len(wanted)
    wrong = max(0, findable - len(places)) + (end - len(places)) / 2
    has_more = end < len(found) and len(wanted) < _ITEMS_READ
    return (
        MISSED * min(1.5, wrong / len(wanted))
        + ANY_FAULT * bool(wrong)
        + _AFTER_THE_LAST * has_more * (2 - end / len(found or " ")) / 2
    )


def _candidates(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Candidate]:
    items = [(case, value) for case in cases for value in spread(case.values(name), _ITEMS_READ)]
    for group in kindred([case.index.find(value) for case, value in items]):
        seen = [(case, value, sighting) for (case, value), sighting in zip(items, group, strict=True) if sighting]
        first = seen[0][2]
        if first.json:
            yield Candidate(_INDIRECT + 1, first.json)
        pairs = list(dict.fromkeys((case.place, sighting.spot.element) for case, _, sighting in seen if sighting.spot))
        if len({(case, sighting.spot or sighting.text) for case, _, sighting in seen}) < len(seen) or len(pairs) < len(
            seen
        ):
            yield from _divided(scope, seen)
        if pairs:
            read = "own" if first.spot and first.spot.is_loose else first.read
            rule = Rule(attribute=first.attribute, read=read, stop=first.stop)
            yield from (
                item._replace(cost=item.cost + bool(first.attribute)) for item in selecting(pairs, rule, many=True)
            )
            yield from _discovered(scope, {element for _, element in pairs}, first.attribute)


def _discovered(scope: Scope, elements: set[Element], attribute: str) -> Iterator[Candidate]:
    """Rules for the whole of each discovered list that holds the examples' elements."""
    for inner in scope.lists:
        for role in inner.roles:
            if role.attribute == attribute and not elements.isdisjoint(spot.element for spot in role.spots.values()):
                locate_list(inner, scope.records)
                for item in value_candidates(role, inner.records)[:6] if inner.rule else ():
                    yield Candidate(_DISCOVERED + item.cost / 4, each_of(inner.rule or Rule(), item.rule), inner.label)


def _divided(scope: Scope, seen: Sequence[tuple[Case, Typed, Sighting]]) -> Iterator[Candidate]:
    """Rules for values that share one element, between line breaks or marks."""
    first = seen[0][2]
    marks = [
        text[one[0][1] : other[0][0]].strip()
        for (case, a, sighting), (next_case, b, _) in zip(seen, seen[1:], strict=False)
        if case is next_case and (one := spans(a, text := sighting.text)) and (other := spans(b, text))
    ]
    mark = commonest(marks)[0] if marks else ""
    if first.json:
        yield from [Candidate(_INDIRECT + 1, replace(first.json, split=mark))] * bool(mark)
        return
    spots = {case.number: sighting.spot for case, _, sighting in seen if sighting.spot}
    texts = {case.number: sighting.text for case, _, sighting in seen}
    if mark:
        for item in value_candidates(Role(spots, texts, first.attribute, first.read, first.stop), scope.records):
            yield item._replace(cost=item.cost + 1, rule=replace(item.rule, split=mark))
    else:
        yield from selecting(
            [(scope.records[number], spot.element) for number, spot in spots.items()], Rule(read="lines")
        )
