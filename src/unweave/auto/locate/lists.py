"""Give a list the rule that finds its records."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unweave.auto.locate.candidates import Candidate, cheapest_first, selecting
from unweave.auto.locate.scoring import Charge, best_of, total_of
from unweave.auto.parameters import ANY_FAULT, RECORDS_TRIED_BY_LOCATE, TRUSTED, UNEXPECTED, USELESS
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.features.counting import spread
from unweave.features.memory import remembered
from unweave.rules import Place, Rule, finder


def locate_list(known: Scope, records: Sequence[Place]) -> None:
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
    elif best.rule.label and all(wanted.values()):
        # A whole list should not hang on a few words, least of all on words that are not marked as its label.
        most = TRUSTED if best.label else USELESS
        others = (item for item in candidates if not item.rule.label and item.cost < most)
        known.backup = next((item.rule for item in others if trial.faults(item, ANY_FAULT) == 0), None)
    known.label = known.label or next((item.label for item in candidates if item.label), "")


class _ListTrial:
    """Compares what rules select with the anchors of a list."""

    def __init__(self, known: Scope, records: Sequence[Place], wanted: dict[int, set[Element]]) -> None:
        self._known, self._records, self._wanted = known, records, wanted
        self._tried = spread(sorted(wanted, key=lambda number: not wanted[number]), RECORDS_TRIED_BY_LOCATE)
        self._size = sum(len(wanted[number]) for number in self._tried)

    def candidates(self) -> list[Candidate]:
        known = self._known
        pairs = [
            (self._records[owner], anchor)
            for owner, anchor in zip(known.owners, known.anchors, strict=True)
            if owner in self._wanted
        ]
        rule = Rule(run=known.run, columns=known.columns, thread=known.thread)
        return cheapest_first(selecting(pairs, rule, many=True, label=known.section)) if pairs else []

    def faults(self, candidate: Candidate, limit: float) -> float:
        return total_of(self._charges(candidate.rule), self._size, limit)

    def _charges(self, rule: Rule) -> Iterator[Charge]:
        """An extra record counts only as much as a missed one, since it seldom has the fields."""
        find = finder(rule)
        for number in self._tried:
            found, wanted = set(find(self._records[number])), self._wanted[number]
            if missed := len(wanted - found):
                yield Charge(missed=missed)
            extra = Charge(missed=1 if wanted else UNEXPECTED)
            yield from (extra for element in found - wanted if self._known.run or _shows_something(element))


@remembered
def _shows_something(element: Element) -> bool:
    return bool(element.select_one("a, img") or element.text.strip())
