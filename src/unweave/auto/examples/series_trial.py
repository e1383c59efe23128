"""Judge the rules for a list of single values: by the examples, and then by the records that have none."""

from collections.abc import Sequence
from math import inf

from unweave.auto.examples.cases import Case
from unweave.auto.examples.cutting import fitting_cuts
from unweave.auto.examples.looks import unlikeness
from unweave.auto.examples.spelling import Typed, is_same, spans, written
from unweave.auto.locate import Candidate
from unweave.auto.parameters import ANY_FAULT, MISSED
from unweave.auto.slots import Scope
from unweave.features.counting import mean, spread
from unweave.rules import Cut, Rule, all_values, cut_text

RECORDS_TRIED = 40

# Examples may stop before the end of a list, so values after their last count far less than values among them.
_AFTER_THE_LAST = 4.0
# A stray value among the examples' counts half as much as a missing one, and no list counts as more than this wrong.
_STRAY = 0.5
_MOST_WRONG = 1.5
_CUT = 1.0
# A rule that gives the same list everywhere may rest on the example's own words.
_CONSTANT = 4.0
# These are multiplied by the share of unlabelled records. A list is empty more often than a single value is.
_EMPTY = 6.0
_UNLIKE = 6.0

# So many items of an example are sought among so many of a rule's.
_ITEMS_READ = 40
_ITEMS_SEARCHED = 160
_ITEMS_CUT = 4
_CUTS_TRIED = 2


class SeriesTrial:
    """The search for the rule of the field `name`. `cuts` has the best cut of each rule that was tried."""

    def __init__(self, name: str, scope: Scope, cases: Sequence[Case]) -> None:
        self.cuts: dict[Rule, Cut | None] = {}
        self._told: dict[Case, list[Typed]] = {case: case.values(name) for case in cases if name in case.data}
        self._wrong = [(case, value) for case in cases for value in case.wrong_values(name)]
        self._examples = spread([written(value) for values in self._told.values() for value in values], _ITEMS_READ)
        settled = {case.number for case in self._told}
        others = [record for number, record in enumerate(scope.records) if number not in settled]
        self._unlabelled = spread(others, RECORDS_TRIED)
        # Most rules give the same texts as some other rule.
        self._judged: dict[tuple[tuple[str, ...], ...], tuple[float, Cut | None]] = {}

    def faults(self, candidate: Candidate, limit: float) -> float:
        values_of = all_values(candidate.rule)
        total, cut = self._judge(tuple(tuple(values_of(case.place)) for case in self._told))
        self.cuts[candidate.rule] = cut
        if total >= limit or any(
            is_same(wrong, text, case.document.base_url)
            for case, wrong in self._wrong
            for text in _cut(values_of(case.place), cut)
        ):
            return inf
        found = [_cut(values_of(record), cut) for record in self._unlabelled]
        items = [item for values in found for item in values]
        filled = [tuple(values) for values in found if values]
        is_constant = len(filled) > 1 and len(set(filled)) == 1
        return (
            total
            + _EMPTY * mean(not values for values in found)
            + _UNLIKE * unlikeness(items, self._examples)
            + _CONSTANT * is_constant
        )

    def _judge(self, lists: tuple[tuple[str, ...], ...]) -> tuple[float, Cut | None]:
        """The cut with which `lists` come closest to the examples, and the faults that are left."""
        if lists not in self._judged:
            rows = list(zip(self._told, self._told.values(), lists, strict=True))
            pairs = [pair for _, wanted, found in rows for pair in zip(wanted[:_ITEMS_CUT], found, strict=False)]
            needs_cut = not all(is_same(*pair) for pair in pairs) and all(spans(*pair) for pair in pairs)
            costs = {
                cut: mean(_faults(case, wanted, _cut(found, cut)) for case, wanted, found in rows) + _CUT * bool(cut)
                for cut in (None, *(fitting_cuts(pairs)[:_CUTS_TRIED] if needs_cut else ()))
            }
            best = min(costs, key=costs.__getitem__)
            self._judged[lists] = costs[best], best
        return self._judged[lists]


def _cut(texts: Sequence[str], cut: Cut | None) -> Sequence[str]:
    return [piece for text in texts if (piece := cut_text(text, cut))] if cut else texts


def _faults(case: Case, given: Sequence[Typed], found: Sequence[str]) -> float:
    wanted = given[:_ITEMS_READ]
    if not wanted:
        return MISSED * bool(found)
    free = dict(enumerate(found[:_ITEMS_SEARCHED]))
    places: list[int] = []
    missed = 0
    for value in wanted:
        place = next((place for place, text in free.items() if is_same(value, text, case.document.base_url)), None)
        if place is None:
            # A value that is not there to be found says nothing against the rule.
            missed += bool(case.index.find(value))
        else:
            places.append(place)
            del free[place]
    is_all_read = len(given) <= _ITEMS_READ
    end = len(found) if case.complete and is_all_read else max(places, default=-1) + 1
    wrong = missed + _STRAY * (end - len(places))
    surplus = 1 - end / len(found) / 2 if is_all_read and end < len(found) else 0
    return MISSED * min(_MOST_WRONG, wrong / len(wanted)) + ANY_FAULT * bool(wrong) + _AFTER_THE_LAST * surplus
