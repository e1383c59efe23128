"""Judge the rules for a single value: by the examples, and then by what they give for the records that have none."""

from collections.abc import Iterable, Sequence
from math import inf, sqrt
from typing import NamedTuple

from unweave.auto.examples.cases import Case
from unweave.auto.examples.cutting import fitting_cuts, uncut_share
from unweave.auto.examples.looks import unlikeness
from unweave.auto.examples.spelling import Clicked, Typed, is_exact, is_same, spans, written
from unweave.auto.locate import Candidate, cheapest_first
from unweave.auto.parameters import AMBIGUOUS, ANY_FAULT, MISSED, TRUSTED, USELESS, WRONG
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.core.links import LINK_ATTRIBUTES
from unweave.features.counting import mean, spread
from unweave.rules import Cut, Reader, Rule, cut_text, finder, one_value, reader

type Texts = dict[int, str | None]
"""What a rule gives, by the index of the record."""

# What each doubt adds to a rule's cost, on the scale of locating: about 1 for a good class, and TRUSTED at most for a
# rule that says what the value is. The first two are no more than tie-breaks between good rules.
CUT = 1.5
_OTHER_MARKS = 1.0
# Discovery saw no such slot, or the rule gives the same value everywhere. Either is worse than a weak rule.
_NO_SLOT = 3.5
_CONSTANT = 6.0
# A place for machines that even once differs from what readers see is no copy of that, however easy it is to select.
_FALSE_COPY = 2.5
# These are multiplied by the share of unlabelled records, so that a fault in half of them rules out a good rule.
_UNCUT = 4.0
_EMPTY = 8.0
_UNLIKE = 8.0
_AGAINST_SLOT = 12.0

# A slot is the examples' if it has more than this share of their values, so that one bad example in three may stay.
_AGREEMENT = 0.6
_RECORDS_TRIED = 120
# Enough to show whether a rule has several matches, or whether the words of a cut are the template's.
_FEW_RECORDS = 20
# A page has a value once for wide screens and once for narrow ones. More matches are a list, even if they agree.
_MOST_COPIES = 2
# A rule that costs this much more than another is no stand-in for it.
_RUNNERS_UP = 2.5


class Choice(NamedTuple):
    """A rule that has been tried. It reads `texts`, of which its cut leaves `values`."""

    cost: float
    price: float
    """The part of `cost` that is the rule's own, and not shared by all rules that read these texts."""
    rule: Rule
    cut: Cut | None
    label: str
    is_unseen: bool
    texts: Texts
    values: Texts


class Trial:
    """The search for the `best` rule of the field `name`."""

    def __init__(self, name: str, scope: Scope, cases: Sequence[Case]) -> None:
        self.best: Choice | None = None
        self._scope = scope
        self._given: dict[Case, Typed] = {case: values[0] for case in cases if (values := case.values(name))}
        self._absent = [case for case in cases if name in case.data and case not in self._given]
        self._wrong = [(case, value) for case in cases for value in case.wrong_values(name)]
        self._labelled = sorted({case.number for case in cases})
        settled = {case.number for case in (*self._given, *self._absent)}
        others = [number for number in range(len(scope.records)) if number not in settled]
        self._unlabelled = spread(others, _RECORDS_TRIED)
        self._least_costs: dict[Rule, float] = {}
        # Most rules give the same texts as some other rule.
        self._cuts: dict[tuple[str | None, ...], list[tuple[Cut, float]]] = {}
        self._doubted: dict[tuple[Cut | None, tuple[str | None, ...]], tuple[float, Texts]] = {}

    @property
    def limit(self) -> float:
        """No rule whose cost reaches this can still be the best."""
        return self.best.cost if self.best else USELESS

    def run(self, candidates: Sequence[Candidate], is_unseen: bool) -> None:
        for candidate in cheapest_first(candidates):
            if candidate.cost >= self.limit:
                break
            if candidate.cost < self._least_costs.get(candidate.rule, inf):
                self._least_costs[candidate.rule] = candidate.cost
                self.best = self._try(candidate, is_unseen) or self.best

    def twin(self, choice: Choice, candidates: Iterable[Candidate]) -> Choice | None:
        """The cheapest rule that reads the same texts as `choice` in every record, if it is nearly as safe."""
        best, limit = None, choice.price + _RUNNERS_UP
        for cost, rule, label, _ in cheapest_first([*candidates]):
            if cost >= limit:
                break
            value_of = one_value(rule)
            is_twin = all(value_of(self._scope.records[number]) == text for number, text in choice.texts.items())
            if is_twin and (price := cost + self._ambiguity(rule)) < limit:
                best, limit = choice._replace(price=price, rule=rule, label=label), price
        return best

    def _try(self, candidate: Candidate, is_unseen: bool) -> Choice | None:
        rule, records = candidate.rule, self._scope.records
        if any(_is_elsewhere(rule, case, value) for case, value in self._given.items()):
            return None
        value_of = one_value(rule)
        texts = {number: value_of(records[number]) for number in self._labelled}
        costs: dict[Cut | None, float] = {None: self._faults(texts)}
        if costs[None] and candidate.cost + CUT < self.limit:
            costs |= {cut: faults + _cut_cost(cut, rule) for cut, faults in self._fitting_cuts(texts, value_of)}
        if not (costs := {cut: cost for cut, cost in costs.items() if candidate.cost + cost < self.limit}):
            return None
        texts |= {number: value_of(records[number]) for number in self._unlabelled}
        cut = min(costs, key=lambda cut: costs[cut] + self._doubts(texts, cut)[0])
        doubts, values = self._doubts(texts, cut)
        cost = candidate.cost + costs[cut] + doubts + self._against_slots(candidate, texts, is_unseen)
        if cost >= self.limit or cost + (ambiguity := self._ambiguity(rule)) >= self.limit:
            return None
        price = candidate.cost + ambiguity
        return Choice(cost + ambiguity, price, rule, cut, candidate.label, is_unseen, texts, values)

    def _fitting_cuts(self, texts: Texts, value_of: Reader) -> list[tuple[Cut, float]]:
        key = tuple(texts.values())
        if key not in self._cuts:
            pairs = [(value, text) for case, value in self._given.items() if (text := texts[case.number])]
            others = (value_of(self._scope.records[number]) for number in spread(self._unlabelled, _FEW_RECORDS))
            self._cuts[key] = [(cut, self._faults(_cut_all(texts, cut))) for cut in fitting_cuts(pairs, others)]
        return self._cuts[key]

    def _faults(self, values: Texts) -> float:
        if any(is_same(wrong, values[case.number] or "", case.document.base_url) for case, wrong in self._wrong):
            return inf
        faults, marks = WRONG * sum(bool(values[case.number]) for case in self._absent), 0.0
        for case, wanted in self._given.items():
            value = values[case.number]
            if not value or not is_same(wanted, value, case.document.base_url):
                # A value that is not there to be found says nothing against the rule.
                faults += (WRONG if value else MISSED) * bool(case.index.find(wanted))
            elif not is_exact(wanted, value):
                marks = _OTHER_MARKS + CUT * (len(value) > len(written(wanted)))
        return faults / (len(self._given) + len(self._absent)) + ANY_FAULT * bool(faults) + marks

    def _doubts(self, texts: Texts, cut: Cut | None) -> tuple[float, Texts]:
        """What the unlabelled records say against a rule with this cut, and the values that it gives."""
        key = cut, tuple(texts.values())
        if key not in self._doubted:
            values = _cut_all(texts, cut)
            found = [value for number in self._unlabelled if (value := values[number])]
            examples = [values[case.number] or written(value) for case, value in self._given.items()]
            doubts = (
                _UNCUT * uncut_share(texts.values(), cut)
                + _EMPTY * mean(not values[number] for number in self._unlabelled)
                + _UNLIKE * unlikeness(found, examples)
                + _CONSTANT * (len(found) > 1 and len({*found, *examples}) == 1)
            )
            self._doubted[key] = doubts, values
        return self._doubted[key]

    def _against_slots(self, candidate: Candidate, texts: Texts, is_unseen: bool) -> float:
        """How far the rule departs from the discovered slot that agrees with it on the examples."""
        numbers = [case.number for case in self._given if texts[case.number]]
        # A label or a name finds the value also where discovery has missed it.
        is_telling = candidate.cost <= TRUSTED - 1 or bool(candidate.rule.json)

        def agrees(slot: Slot) -> bool:
            return sum(slot.values.get(number) == texts[number] for number in numbers) > _AGREEMENT * len(numbers)

        def departure(slot: Slot) -> float:
            others = [number for number in self._unlabelled if texts[number] != slot.values.get(number)]
            known = sum(number in slot.values for number in others)
            share = (known if is_telling else len(others)) / (len(self._unlabelled) or 1)
            return _AGAINST_SLOT * share + _FALSE_COPY * bool(is_unseen and known and not slot.attribute)

        return min((departure(slot) for slot in self._scope.slots if agrees(slot)), default=_NO_SLOT)

    def _ambiguity(self, rule: Rule) -> float:
        """The cost of also matching other values, after the right one. A copy of the right one does no harm."""
        find, read = finder(rule), reader(rule)

        def has_others(number: int) -> bool:
            places = find(self._scope.records[number])
            return len(places) > _MOST_COPIES or (len(places) > 1 and len(set(map(read, places))) > 1)

        return AMBIGUOUS * sqrt(mean(map(has_others, (*self._labelled, *self._unlabelled[:_FEW_RECORDS]))))


def _is_elsewhere(rule: Rule, case: Case, value: Typed) -> bool:
    """Whether `rule` finds a clicked value in another place than the click's."""
    if not isinstance(value, Clicked) or (clicked := case.clicks.get(value)) is None:
        return False
    place = next(iter(finder(rule)(case.place)), None)
    if type(place) is not Element or not spans(value, reader(rule)(place) or ""):
        return False
    read = place.parent if rule.read in ("after", "before") else place
    return read not in (clicked, *clicked.ancestors) and clicked not in place.ancestors


def _cut_all(texts: Texts, cut: Cut | None) -> Texts:
    return {number: text and cut_text(text, cut) for number, text in texts.items()} if cut else texts


def _cut_cost(cut: Cut, rule: Rule) -> float:
    """Cutting at spaces only counts words, and the words in an address are not written for readers."""
    counts_words = any(word.isspace() for word in cut.words[1:-1])
    return CUT * (1 + 2 * counts_words + 2 * (rule.attribute in LINK_ATTRIBUTES))
