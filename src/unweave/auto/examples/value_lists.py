"""Choose the rule of a field that examples give a list of single values for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from unweave.auto.examples.cases import Case, leaves
from unweave.auto.examples.cuts import fitting_cuts
from unweave.auto.examples.occurrences import Occurrence, slot_groups
from unweave.auto.examples.spelling import Clicked, Given, is_same, oddness, spans, written
from unweave.auto.examples.summary import Disagreement, Taught
from unweave.auto.locate import Candidate, cheapest_first, fault_cost, locate_list, selecting, value_candidates
from unweave.auto.parameters import (
    AFTER_THE_LAST,
    ANY_FAULT,
    CONSTANT_VALUE,
    CUT_COST,
    DISCOVERED_ITEMS,
    EMPTY_VALUE,
    HALF,
    HIDDEN_ITEMS,
    ITEMS_COMPARED,
    JSON_ITEMS,
    LIST_LENIENCE,
    MOST_LONE_ITEMS,
    MOST_WRONG_ITEMS,
    RIVAL_MARGIN,
    SMALL,
    UNLIKE_EXAMPLES,
    USELESS,
    WITHIN_ITEM,
)
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element, Text, css_to_xpath, escape_identifier
from unweave.features.counting import commonest, glance, mean, spread
from unweave.features.labels import COLONS, KEY_TAGS, could_be_label
from unweave.features.markup import HEADING_TAGS
from unweave.rules import AutoField, Cut, Place, Rule, all_values, cut_text, each_of, finder, reader

type _Lists = tuple[tuple[str, ...], ...]

# These only bound the work for each rule.
_RULES_WITHIN_ITEM = 6
_ITEMS_CUT = 4
_CUTS_TRIED = 2
_TEXTS_BETWEEN = 4
_ITEMS_SEARCHED = 4 * ITEMS_COMPARED


class _Seen(NamedTuple):
    case: Case
    value: Given
    occurrence: Occurrence


class _Choice(NamedTuple):
    cost: float
    candidate: Candidate
    cut: Cut | None
    fits: bool
    lists: _Lists
    """What it gives for the records without examples."""


def list_field(name: str, scope: Scope, cases: Sequence[Case]) -> Taught | None:
    """The field that gives the examples' lists for `name`, or None if no rule comes close."""
    trial, candidates = _Trial(name, scope, cases), cheapest_first([*_candidates(name, scope, cases)])
    choices, limit = [], USELESS
    for candidate in candidates:
        if candidate.cost < limit and (choice := trial.judge(candidate, limit)):
            choices.append(choice)
            limit = min(limit, choice.cost + RIVAL_MARGIN)
    if not choices:
        return None
    best, *rivals = sorted((choice for choice in choices if choice.cost < limit), key=lambda choice: choice.cost)
    rule = _with_spare(best.candidate.rule, [item.rule for item in candidates if item.rule.json], scope)
    disagreements = (
        Disagreement(scope.pages[number], ", ".join(own), ", ".join(other))
        for rival in rivals
        if rival.fits and not rival.candidate.rule.json
        for number, own, other in zip(trial.unlabelled, best.lists, rival.lists, strict=True)
        if other and not is_same(" ".join(own), " ".join(other))
    )
    field = AutoField(name=name, many=True, label=best.candidate.label, rule=rule, cut=best.cut)
    return Taught(field, next(disagreements, None))


def _with_spare(rule: Rule, in_json: Sequence[Rule], scope: Scope) -> Rule:
    """Where the page also has the list in its JSON, that still holds when the markup varies."""

    def sizes(rule: Rule) -> list[int]:
        return [*map(len, map(all_values(rule), spread(scope.records, ITEMS_COMPARED)))]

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
    # The first two items are neighbours, so that what stands between them shows.
    items = [(case, value) for case in cases for value in (*case.values(name)[:1], *glance(case.values(name)[1:]))]
    slots: dict[Slot, Scope] = {}
    for group in slot_groups([case.index.find(value) for case, value in items]):
        seen = [_Seen(*item, occurrence) for item, occurrence in zip(items, group, strict=True) if occurrence]
        first = seen[0].occurrence
        if first.json:
            yield Candidate(JSON_ITEMS, first.json)
        pairs = list(dict.fromkeys((case.place, each.location.element) for case, _, each in seen if each.location))
        if len(pairs) < len(seen) or (len(seen) == 1 and (first.is_loose or not first.is_whole)):
            yield from _divided(scope, seen)
        if pairs:
            rule = Rule(attribute=first.attribute, read="own" if first.is_loose else first.read, stop=first.stop)
            surcharge = HIDDEN_ITEMS if first.attribute else 0
            found = selecting(pairs, rule, many=True)
            firsts = list(dict(reversed(pairs)).items())
            found += _anywhere_beside(selecting(firsts, rule), pairs[0][1])
            yield from (item._replace(cost=item.cost + surcharge) for item in found)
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


def _anywhere_beside(candidates: Sequence[Candidate], item: Element) -> list[Candidate]:
    """Rules for all such items beside a label, since a long list folds its tail into another element."""
    tag = css_to_xpath(escape_identifier(item.tag), prefix="")
    return [
        candidate._replace(cost=candidate.cost + SMALL, rule=replace(candidate.rule, xpath=path))
        for candidate in candidates
        if candidate.rule.label
        for path in (f"following-sibling::*[1]//{tag}", f"following-sibling::*/descendant-or-self::{tag}")
    ]


def _discovered(slot: Slot, inner: Scope, scope: Scope) -> Iterator[Candidate]:
    """Rules for the values of `slot` in the whole of a discovered list."""
    if inner.rule is None:
        locate_list(inner, scope.records)
    if inner.rule:
        for item in value_candidates(slot, inner.records)[:_RULES_WITHIN_ITEM]:
            yield Candidate(DISCOVERED_ITEMS + WITHIN_ITEM * item.cost, each_of(inner.rule, item.rule), inner.label)


def _divided(scope: Scope, seen: Sequence[_Seen]) -> Iterator[Candidate]:
    """Rules for values that share one element, between line breaks or marks."""
    first, mark = seen[0].occurrence, _mark_between(seen)
    locations = {case.number: occurrence.location for case, _, occurrence in seen if occurrence.location}
    if first.json:
        if mark or first.json.read == "paragraphs":
            yield Candidate(JSON_ITEMS, replace(first.json, split=mark or "\n"))
    elif mark:
        texts = {case.number: occurrence.text for case, _, occurrence in seen}
        for item in value_candidates(Slot(locations, texts, first.attribute, first.read, first.stop), scope.records):
            yield item._replace(cost=item.cost + HIDDEN_ITEMS, rule=replace(item.rule, split=mark))
    else:
        pairs = [(scope.records[number], location.element) for number, location in locations.items()]
        yield from selecting(pairs, Rule(read="lines"))


def _mark_between(seen: Sequence[_Seen]) -> str:
    """What most often stands between two items in one text, or else the mark beside the only item."""
    marks = []
    for one, other in pairwise(seen):
        text = one.occurrence.text
        if one.case is other.case and (left := spans(one.value, text)) and (right := spans(other.value, text)):
            marks.append(text[left[0][1] : right[0][0]].strip())
    if not marks and (found := spans(seen[0].value, text := seen[0].occurrence.text)):
        beside = text[found[0][1] :].strip()[:1] or text[: found[0][0]].strip()[-1:]
        return "" if beside.isalnum() else beside
    return commonest(marks)[0] if marks else ""


class _Trial:
    """Judges the rules of the field `name`: by the examples, and then by the records that have none."""

    def __init__(self, name: str, scope: Scope, cases: Sequence[Case]) -> None:
        self._name, self._scope = name, scope
        self._told: dict[Case, list[Given]] = {case: case.values(name) for case in cases if name in case.data}
        self._wrong = [(case, value) for case in cases for value in case.wrong_values(name)]
        self._examples = [written(value) for values in self._told.values() for value in values]
        settled = {case.number for case in self._told}
        others = [number for number in range(len(scope.records)) if number not in settled]
        self.unlabelled = spread(others, ITEMS_COMPARED)
        # Most rules give the same texts as some other rule.
        self._fitted: dict[_Lists, tuple[float, float, Cut | None]] = {}

    def judge(self, candidate: Candidate, limit: float) -> _Choice | None:
        """None if the cost of `candidate` reaches `limit`."""
        rule, values_of = candidate.rule, all_values(candidate.rule)
        faults, surplus, cut = self._fit(tuple(tuple(values_of(case.place)) for case in self._told))
        cost = candidate.cost + faults + surplus
        if cost >= limit or any(
            is_same(wrong, text, case.document.base_url)
            for case, wrong in self._wrong
            for text in _cut(values_of(case.place), cut)
        ):
            return None
        records = [self._scope.records[number] for number in self.unlabelled]
        lists = tuple(_cut(values_of(record), cut) for record in records)
        filled = [values for values in lists if values]
        cost += LIST_LENIENCE * (
            EMPTY_VALUE * mean(not values for values in lists)
            + UNLIKE_EXAMPLES * oddness([item for values in filled for item in values], self._examples)
            + (CONSTANT_VALUE if len(filled) > 1 and len(set(filled)) == 1 else 0)
        )
        if cost < limit:
            cost += self._neighbouring_lists(rule, glance(records))
        return _Choice(cost, candidate, cut, faults < ANY_FAULT, lists) if cost < limit else None

    def _neighbouring_lists(self, rule: Rule, records: Sequence[Place]) -> float:
        """The cost of running on past a label into another list, unless the examples do so themselves."""
        find = finder(rule)
        told = [(find(case.place), case, values) for case, values in self._told.items()]
        if any(_misses_click(places, case, values) for places, case, values in told):
            return inf
        read = reader(rule)
        for places, _, values in told:
            own = [place for place in places if any(spans(value, read(place) or "") for value in glance(values))]
            if _passes_label(places[places.index(own[0]) : places.index(own[-1]) + 1] if own else []):
                return 0
        lists = [*(places for places, _, _ in told), *map(find, records)]
        return fault_cost(0, HALF * sum(map(_passes_label, lists)), len(lists))

    def _fit(self, lists: _Lists) -> tuple[float, float, Cut | None]:
        """The faults and the surplus of `lists` with the cut that brings them closest to the examples."""
        if lists not in self._fitted:
            rows = list(zip(self._told, self._told.values(), lists, strict=True))
            pairs = [pair for _, wanted, found in rows for pair in zip(wanted[:_ITEMS_CUT], found, strict=False)]
            needs_cut = not all(is_same(*pair) for pair in pairs) and all(spans(*pair) for pair in pairs)
            fits = []
            for cut in (None, *(fitting_cuts(pairs)[:_CUTS_TRIED] if needs_cut else ())):
                costs = [self._faults(case, wanted, _cut(found, cut)) for case, wanted, found in rows]
                faults, surplus = map(mean, zip(*costs, strict=True))
                fits.append((faults, surplus + (LIST_LENIENCE * CUT_COST if cut else 0), cut))
            self._fitted[lists] = min(fits, key=lambda fit: fit[0] + fit[1])
        return self._fitted[lists]

    def _faults(self, case: Case, given: Sequence[Given], found: Sequence[str]) -> tuple[float, float]:
        """The cost of the items that are missed or wrong, and that of those after the examples' last."""
        wanted, base_url = given[:ITEMS_COMPARED], case.document.base_url
        if not wanted:
            return fault_cost(0, 1 if found else 0, 1), 0
        free = dict(enumerate(found[:_ITEMS_SEARCHED]))
        places: list[int] = []
        missed = 0
        for value in wanted:
            place = next((place for place, text in free.items() if is_same(value, text, base_url)), None)
            if place is not None:
                places.append(place)
                del free[place]
            # A value that is not there to be found says nothing against the rule.
            elif case.index.find(value):
                missed += 1
        is_all_read = len(given) <= ITEMS_COMPARED
        end = len(found) if case.complete and is_all_read else max(places, default=-1) + 1
        # People type the first items, but click any.
        is_clicked = isinstance(wanted[0], Clicked) and not case.complete
        start = min(places, default=0) if is_clicked else 0
        others = [value for name, values in case.data.items() if name != self._name for value in leaves(values)]
        runs_into_field = any(text in others for place, text in free.items() if place >= end)
        wrong = missed + HALF * (end - start - len(places) + (1 if runs_into_field else 0))
        if is_clicked:
            # One click asks for more than that item, and several are all that stand side by side.
            surplus = (1 if len(found) <= 1 else 0) if len(given) == 1 else 1 - len(places) / max(len(found), 1)
        else:
            surplus = 1 - end / len(found) / 2 if end < len(found) else 0
        faults = fault_cost(0, min(wrong, MOST_WRONG_ITEMS * len(wanted)), len(wanted))
        return faults, AFTER_THE_LAST * surplus if is_all_read else 0


def _cut(texts: Sequence[str], cut: Cut | None) -> tuple[str, ...]:
    return tuple(piece for text in texts if (piece := cut_text(text, cut))) if cut else tuple(texts)


def _misses_click(places: Sequence[Place], case: Case, values: Sequence[Given]) -> bool:
    """Whether a clicked item is none of `places`, though another list may have the same value."""
    elements = {place for place in places if type(place) is Element}
    # A record of several siblings, or the text after a label, stands beside what its rule selects.
    parents = {element.parent for element in elements}
    clicked = (case.clicks[value] for value in values if isinstance(value, Clicked) and value in case.clicks)
    return bool(elements) and any((elements | parents).isdisjoint((each, *each.ancestors)) for each in clicked)


def _passes_label(places: Sequence[Place]) -> bool:
    """Whether a label stands between some of `places`. Words between all of them belong to their records."""
    elements = [place for place in places[:ITEMS_COMPARED] if type(place) is Element]
    gaps = [_words_between(*pair) for pair in pairwise(elements)]
    labelled = [
        any(map(_is_label, gap)) or (one.parent != other.parent and bool(gap) and not all(gaps))
        for gap, (one, other) in zip(gaps, pairwise(elements), strict=True)
    ]
    # A few lists of one item each have another label in every gap.
    texts = {gap[-1].data.strip() for gap in gaps if gap}
    return any(labelled) and (not all(labelled) or len(texts) == len(gaps) <= MOST_LONE_ITEMS)


def _words_between(one: Element, other: Element) -> list[Text]:
    """The texts with letters that stand after `one` and before `other`."""
    around = set(other.ancestors)
    found: list[Text] = []
    node: Place = one
    while node is not None and len(found) < _TEXTS_BETWEEN:
        while node is not None and node.next_sibling is None:
            node = node.parent
        node = node and node.next_sibling
        while node in around:
            node = node.children[0]
        if node is None or node == other:
            break
        found += (
            each for each in (node, *node.descendants) if type(each) is Text and could_be_label(each.data.strip())
        )
    return found


def _is_label(text: Text) -> bool:
    parent = text.parent
    return text.data.strip().endswith(COLONS) or (type(parent) is Element and parent.tag in KEY_TAGS | HEADING_TAGS)
