"""Judge the rules for a single value: by the examples, and then by what they give for the records that have none."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf, sqrt
from typing import NamedTuple

from unweave.auto.examples.cases import Case
from unweave.auto.examples.cuts import cut_cost, fitting_cuts, uncut_share
from unweave.auto.examples.spelling import Clicked, Given, is_exact, is_same, oddness, spans, total, written
from unweave.auto.locate import Candidate, cheapest_first, fault_cost
from unweave.auto.parameters import (
    AGAINST_SLOT,
    AMBIGUOUS,
    ANY_FAULT,
    CONSTANT_VALUE,
    CUT_COST,
    EMPTY_VALUE,
    FALSE_COPY,
    NO_SLOT,
    OTHER_FIELDS_VALUE,
    OTHER_PUNCTUATION,
    RIVAL_MARGIN,
    SLOT_AGREEMENT,
    SURE,
    UNCUT_TEXT,
    UNLABELLED_RECORDS,
    UNLIKE_EXAMPLES,
    USELESS,
)
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.features.counting import glance, mean, spread
from unweave.rules import Cut, Place, Reader, Rule, cut_text, finder, one_value, reader

type Texts = dict[int, str | None]
"""What a rule gives, by the index of the record."""
type Taken = Mapping[int, tuple[Place, str]]
"""Where another field has its value, and what that is, by the index of the record."""

# A page has a value once for wide screens and once for narrow ones. More matches are a list, even if they agree.
_MOST_COPIES = 2


class Choice(NamedTuple):
    """A rule that has been tried. It reads `texts`, of which its cut leaves `values`."""

    cost: float
    own_cost: float
    """The part of `cost` that is not shared by all rules that read these texts."""
    rule: Rule
    cut: Cut | None
    label: str
    is_unseen: bool
    fits: bool
    """It gives all the examples."""
    texts: Texts
    values: Texts


class Trial:
    """The search for the best rule of the field `name`, and for those nearly as good that give other values."""

    def __init__(self, name: str, scope: Scope, cases: Sequence[Case], taken: Taken | None, margin: float) -> None:
        """`taken` are the places of another field. A rival may cost up to `margin` more than the best rule."""
        self._scope, self._taken, self._margin = scope, taken, margin
        self._given: dict[Case, Given] = {case: values[0] for case in cases if (values := case.values(name))}
        self._absent = [case for case in cases if name in case.data and case not in self._given]
        self._wrong = [(case, value) for case in cases for value in case.wrong_values(name)]
        self._labelled = sorted({case.number for case in cases})
        settled = {case.number for case in (*self._given, *self._absent)}
        others = [number for number in range(len(scope.records)) if number not in settled]
        self.unlabelled = spread(others, UNLABELLED_RECORDS)
        self.limit = USELESS
        """A rule whose cost reaches this is of no interest."""
        self._choices: dict[tuple[str | None, ...], Choice] = {}
        self._least_costs: dict[Rule, float] = {}
        # Most rules give the same texts as some other rule.
        self._cuts: dict[tuple[str | None, ...], list[tuple[Cut, float]]] = {}
        self._judged: dict[tuple[Cut | None, tuple[str | None, ...]], tuple[float, Texts]] = {}
        self._variants: dict[Slot, set[tuple[int, str | None]]] = {}

    @property
    def choices(self) -> list[Choice]:
        """The best rule, and then its rivals."""
        return sorted((each for each in self._choices.values() if each.cost < self.limit), key=lambda each: each.cost)

    def run(self, candidates: Sequence[Candidate], is_unseen: bool) -> None:
        for candidate in cheapest_first(candidates):
            if candidate.cost >= self.limit:
                break
            if candidate.cost < self._least_costs.get(candidate.rule, inf):
                self._least_costs[candidate.rule] = candidate.cost
                self._try(candidate, is_unseen)

    def twin(self, choice: Choice, candidates: Iterable[Candidate]) -> Choice | None:
        """The cheapest rule that reads the same texts as `choice` in every record, if it is nearly as safe."""
        best, limit = None, choice.own_cost + RIVAL_MARGIN
        for candidate in cheapest_first([*candidates]):
            if candidate.cost >= limit:
                break
            value_of = one_value(candidate.rule)
            is_twin = all(value_of(self._scope.records[number]) == text for number, text in choice.texts.items())
            if is_twin and (cost := candidate.cost + self._ambiguity(candidate.rule)) < limit:
                best, limit = choice._replace(own_cost=cost, rule=candidate.rule, label=candidate.label), cost
        return best

    def places(self, choice: Choice) -> Taken:
        """Where `choice` has its values in the records without examples."""
        find, records = finder(choice.rule), self._scope.records
        found = (
            (number, value, find(records[number])) for number in self.unlabelled if (value := choice.values[number])
        )
        return {number: (places[0], value) for number, value, places in found if places}

    def _try(self, candidate: Candidate, is_unseen: bool) -> None:
        rule, records = candidate.rule, self._scope.records
        value_of = one_value(rule)
        texts = {number: value_of(records[number]) for number in self._labelled}
        faults: dict[Cut | None, float] = {None: self._faults(texts)}
        if faults[None] and candidate.cost + CUT_COST < self.limit:
            faults |= self._fitting_cuts(texts, value_of)
        costs = {cut: candidate.cost + cost + (cut_cost(cut, rule) if cut else 0) for cut, cost in faults.items()}
        costs = {cut: cost for cut, cost in costs.items() if cost < self.limit}
        if not costs or any(_is_elsewhere(rule, case, value) for case, value in self._given.items()):
            return
        texts |= {number: value_of(records[number]) for number in self.unlabelled}
        cut = min(costs, key=lambda cut: costs[cut] + self._luck(texts, cut)[0])
        luck, values = self._luck(texts, cut)
        outcome = tuple(values.values())
        limit = min(self.limit, self._choices[outcome].cost) if outcome in self._choices else self.limit
        cost = costs[cut] + luck + self._against_slots(candidate, texts, is_unseen)
        if cost >= limit:
            return
        ambiguity, fits = self._ambiguity(rule), faults[cut] < ANY_FAULT
        choice = Choice(cost, candidate.cost + ambiguity, rule, cut, candidate.label, is_unseen, fits, texts, values)
        cost += ambiguity + self._against_other_field(choice)
        if cost < limit:
            self._choices[outcome] = choice._replace(cost=cost)
            self.limit = min(self.limit, cost + self._margin)

    def _fitting_cuts(self, texts: Texts, value_of: Reader) -> list[tuple[Cut, float]]:
        key = tuple(texts.values())
        if key not in self._cuts:
            pairs = [(value, text) for case, value in self._given.items() if (text := texts[case.number])]
            others = (value_of(self._scope.records[number]) for number in glance(self.unlabelled))
            self._cuts[key] = [(cut, self._faults(_cut_all(texts, cut))) for cut in fitting_cuts(pairs, others)]
        return self._cuts[key]

    def _faults(self, values: Texts) -> float:
        if any(is_same(wrong, values[case.number] or "", case.document.base_url) for case, wrong in self._wrong):
            return inf
        wrong, missed, punctuation = sum(bool(values[case.number]) for case in self._absent), 0, 0.0
        for case, wanted in self._given.items():
            value = values[case.number]
            if value and is_same(wanted, value, case.document.base_url):
                if not is_exact(wanted, value):
                    punctuation = OTHER_PUNCTUATION + (CUT_COST if len(value) > len(written(wanted)) else 0)
            # A value that is not there to be found says nothing against the rule.
            elif case.index.find(wanted):
                wrong, missed = (wrong + 1, missed) if value else (wrong, missed + 1)
        return fault_cost(wrong, missed, len(self._given) + len(self._absent)) + punctuation

    def _luck(self, texts: Texts, cut: Cut | None) -> tuple[float, Texts]:
        """The signs in the unlabelled records that a rule with this cut fits by luck, and the values that it gives."""
        key = cut, tuple(texts.values())
        if key not in self._judged:
            values = _cut_all(texts, cut)
            found = [value for number in self.unlabelled if (value := values[number])]
            examples = [values[case.number] or written(value) for case, value in self._given.items()]
            cost = (
                UNCUT_TEXT * uncut_share(texts.values(), cut)
                + EMPTY_VALUE * mean(not values[number] for number in self.unlabelled)
                + UNLIKE_EXAMPLES * oddness(found, examples)
                + (CONSTANT_VALUE if len(found) > 1 and len({*found, *examples}) == 1 else 0)
            )
            self._judged[key] = cost, values
        return self._judged[key]

    def _against_slots(self, candidate: Candidate, texts: Texts, is_unseen: bool) -> float:
        """How far the rule departs from the discovered slot that agrees with it on the examples."""
        numbers = [case.number for case in self._given if texts[case.number]]
        # A label or a name finds the value also where discovery has missed it.
        is_telling = candidate.cost <= SURE or bool(candidate.rule.json)

        def agrees(slot: Slot) -> bool:
            same = sum(slot.values.get(number) == texts[number] for number in numbers)
            return same > SLOT_AGREEMENT * len(numbers)

        def departure(slot: Slot) -> float:
            others = [number for number in self.unlabelled if texts[number] != slot.values.get(number)]
            changed = sum(number in slot.values for number in others)
            added = [(number, texts[number]) for number in others if number not in slot.values and not is_telling]
            share = (changed + sum(pair not in self._in_variants(slot) for pair in added)) / (len(self.unlabelled) or 1)
            return AGAINST_SLOT * share + total((FALSE_COPY, is_unseen and changed > 0 and not slot.attribute))

        return min((departure(slot) for slot in self._scope.slots if agrees(slot)), default=NO_SLOT)

    def _in_variants(self, slot: Slot) -> set[tuple[int, str | None]]:
        """The values of the slots that never stand beside `slot`, so that they may be it in another markup."""
        if slot not in self._variants:
            apart = (other for other in self._scope.slots if slot.values.keys().isdisjoint(other.values))
            self._variants[slot] = {pair for other in apart if not other.label for pair in other.values.items()}
        return self._variants[slot]

    def _against_other_field(self, choice: Choice) -> float:
        """Where a value is missing, a rule that counts places takes its neighbour."""
        if not self._taken:
            return 0
        shared = count_shared(self.places(choice), self._taken)
        return OTHER_FIELDS_VALUE * sqrt(shared / len(self.unlabelled)) if shared else 0

    def _ambiguity(self, rule: Rule) -> float:
        """The cost of also matching other values, after the right one. A copy of the right one does no harm."""
        find, read = finder(rule), reader(rule)

        def has_others(number: int) -> bool:
            places = find(self._scope.records[number])
            return len(places) > _MOST_COPIES or (len(places) > 1 and len(set(map(read, places))) > 1)

        return AMBIGUOUS * sqrt(mean(map(has_others, (*self._labelled, *glance(self.unlabelled)))))


def count_shared(one: Taken, other: Taken) -> int:
    """In how many records two fields have the same value from the same place, or from one inside the other."""

    def is_shared(own: tuple[Place, str], theirs: tuple[Place, str]) -> bool:
        a, b = own[0], theirs[0]
        are_elements = type(a) is Element and type(b) is Element
        return own[1] == theirs[1] and are_elements and (a == b or a in b.ancestors or b in a.ancestors)

    return sum(is_shared(own, other[number]) for number, own in one.items() if number in other)


def _is_elsewhere(rule: Rule, case: Case, value: Given) -> bool:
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
