"""Choose the rule of a field that examples give single values for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

from msgspec.structs import replace

from unweave.auto.counting import mean, spread
from unweave.auto.cuts import cut_text
from unweave.auto.embedded import TYPE_STEP
from unweave.auto.locate.candidates import Candidate, cheapest_first, value_candidates
from unweave.auto.locate.choose import AMBIGUOUS, ANY_FAULT, MISSED, TRUSTED, USELESS, WRONG
from unweave.auto.reading import finder, one_value
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import AutoField, Cut, Rule, is_xpath
from unweave.auto.teach.cases import Case
from unweave.auto.teach.cutting import fitting_cuts, uncut_share
from unweave.auto.teach.looks import unlikeness
from unweave.auto.teach.sightings import Sighting
from unweave.auto.teach.spelling import Typed, is_same, marks_too, written
from unweave.core.links import LINK_ATTRIBUTES

# What each doubt adds to a rule's cost. The last three are multiplied by the share of unlabelled records.
_UNSEEN = 1.5
_CUT = 1.5
_NO_ROLE = 1.5
_OTHER_MARKS = 1.0
_CONSTANT = 6.0
_UNCUT = 4.0
_EMPTY = 8.0
_UNLIKE = 8.0
_AGAINST_ROLE = 12.0

_PLACES_TRIED = 8
_SEEDS = 14
_RECORDS_TRIED = 120
# Rules that cost this much more than the best are no longer tried as its backup.
_RUNNERS_UP = 2.5


@dataclass
class Choice:
    """A rule that has been tried, with what it gives for the records tried."""

    cost: float
    rule: Rule
    cut: Cut | None
    label: str
    values: dict[int, str | None] = field(default_factory=dict)
    texts: dict[int, str | None] = field(default_factory=dict)


def value_field(name: str, scope: Scope, cases: Sequence[Case]) -> AutoField | None:
    """The field that gives the examples' values for `name`, or None if no rule comes close."""
    trial = _Trial(name, scope, cases)
    choices = trial.run(_candidates(name, scope, cases))
    if not choices:
        return None
    best, *others = choices
    rule = best.rule
    missed = [case for case in cases if case.values(name) and not best.values[case.number]]
    if missed and len(missed) < len(trial.given):
        rest = [*missed, *(case for case in cases if name in case.data and not case.values(name))]
        second = value_field(name, scope, rest)
        if second and second.cut == best.cut:
            rule = replace(rule, otherwise=second.rule)
    twins = (
        [other.rule for other in others if other.texts == best.texts]
        if rule is best.rule
        else []
    )
    backup = next((twin for twin in twins if _is_independent(twin, rule)), None)
    if backup is None and all(best.values.values()):
        rule = replace(rule, otherwise=next((twin for twin in twins if _is_unseen(twin) != _is_unseen(rule)), None))
    return AutoField(name=name, label=best.label, rule=rule, backup=backup, cut=best.cut)


def _is_independent(one: Rule, other: Rule) -> bool:
    return (
        one.attribute == other.attribute
        and not one.json
        and ":nth-" not in one.select
        and is_xpath(one.select) != is_xpath(other.select)
    )


def kindred(found: Sequence[Sequence[Sighting]]) -> list[list[Sighting | None]]:
    """Choices of one sighting for each value, such that one spot of the template could have made them all."""
    groups: dict[tuple[int, ...], tuple[float, list[Sighting | None]]] = {}
    for seed in (seed for sightings in [each for each in found if each][:3] for seed in sightings[:_SEEDS]):
        group = [
            max((each for each in sightings if seed.kinship(each)), key=seed.kinship, default=None)
            for sightings in found
        ]
        merit = sum(
            min(seed.kinship(each), 5) + 2 * each.is_whole + (each.spot is not None and not each.attribute)
            for each in group
            if each
        )
        groups.setdefault(tuple(map(id, group)), (merit + 5 * sum(bool(each and each.json) for each in group), group))
    return [group for _, group in sorted(groups.values(), key=lambda pair: -pair[0])[:_PLACES_TRIED]]


def _candidates(name: str, scope: Scope, cases: Sequence[Case]) -> list[Candidate]:
    given = [case for case in cases if case.values(name)]
    found: list[Candidate] = []
    roles: dict[Role, None] = {}
    for group in kindred([case.index.find(case.values(name)[0]) for case in given]):
        seen = {case.number: sighting for case, sighting in zip(given, group, strict=True) if sighting}
        first = next(iter(seen.values()))
        if first.json:
            found += _json_candidates(first.json, scope, seen)
            continue
        spots = {number: sighting.spot for number, sighting in seen.items() if sighting.spot}
        stop = ", ".join(sorted({part for sighting in seen.values() for part in sighting.stop.split(", ") if part}))
        role = Role(
            spots, {number: sighting.text for number, sighting in seen.items()}, first.attribute, first.read, stop
        )
        known = [
            other
            for other in scope.roles
            if any(
                number in other.spots and other.spots[number].element == spot.element for number, spot in spots.items()
            )
        ]
        role.section = next((other.section for other in known), "")
        roles |= dict.fromkeys([*(other for other in known if other.attribute == role.attribute), role])
    for role in roles:
        found += value_candidates(role, scope.records)
    return cheapest_first([item._replace(cost=item.cost + _UNSEEN * _is_unseen(item.rule)) for item in found])


def _is_unseen(rule: Rule) -> bool:
    return (
        bool(rule.json)
        or rule.attribute not in ("", *LINK_ATTRIBUTES)
        or rule.select.endswith(" title")
        or rule.select == "title"
    )


def _json_candidates(rule: Rule, scope: Scope, seen: dict[int, Sighting]) -> Iterator[Candidate]:
    yield Candidate(2 + len(rule.json) / 10, rule)
    if str(rule.json[0]).startswith(TYPE_STEP):
        yield Candidate(2.5 + len(rule.json) / 10, replace(rule, json=rule.json[1:]))
    number, sighting = next(iter(seen.items()))
    values = finder(rule)(scope.records[number])
    if sighting.text in values[1:]:
        yield Candidate(2 * TRUSTED, replace(rule, json=(*rule.json, values.index(sighting.text))))


class _Trial:
    """Judges rules by the examples, and then by what they give for the records that have none."""

    def __init__(self, name: str, scope: Scope, cases: Sequence[Case]) -> None:
        self.scope = scope
        self.given: dict[Case, Typed] = {case: case.values(name)[0] for case in cases if case.values(name)}
        self.absent = [case for case in cases if name in case.data and case not in self.given]
        self.wrong = [(case, value) for case in cases for value in case.wrong_values(name)]
        self.labelled = sorted({case.number for case in cases})
        settled = {case.number for case in (*self.given, *self.absent)}
        self.unlabelled = spread(
            [number for number in range(len(scope.records)) if number not in settled], _RECORDS_TRIED
        )
        self.cuts: dict[tuple[str | None, ...], list[Cut]] = {}

    def run(self, candidates: Sequence[Candidate]) -> list[Choice]:
        """The rules worth having, the best first."""
        choices: list[Choice] = []
        limit = USELESS
        for candidate in candidates:
            if candidate.cost >= limit:
                break
            if (choice := self._try(candidate, limit)) and choice.cost < limit:
                choices.append(choice)
                limit = min(limit, choice.cost + _RUNNERS_UP)
        return sorted(choices, key=lambda choice: choice.cost)

    def _try(self, candidate: Candidate, limit: float) -> Choice | None:
        value_of, records = one_value(candidate.rule), self.scope.records
        texts = {number: value_of(records[number]) for number in self.labelled}
        cuts: list[Cut | None] = [None]
        if self._faults(texts):
            cuts += self._cuts(texts)
        choices = [
            Choice(
                candidate.cost + _cut_cost(cut, candidate.rule),
                candidate.rule,
                cut,
                candidate.label,
                _cut_all(texts, cut),
            )
            for cut in cuts
        ]
        for choice in choices:
            choice.cost += self._faults(choice.values)
        if not (choices := [choice for choice in choices if choice.cost < limit]):
            return None
        texts |= {number: value_of(records[number]) for number in self.unlabelled}
        shared = self._against_roles(candidate, texts) + self._ambiguity(candidate.rule)
        for choice in choices:
            choice.texts, choice.values = texts, _cut_all(texts, choice.cut)
            choice.cost += shared + self._doubts(choice.values) + _UNCUT * uncut_share(texts.values(), choice.cut)
        return min(choices, key=lambda choice: choice.cost)

    def _cuts(self, texts: dict[int, str | None]) -> list[Cut]:
        key = tuple(texts.values())
        if key not in self.cuts:
            self.cuts[key] = fitting_cuts(
                [(value, text) for case, value in self.given.items() if (text := texts[case.number])]
            )
        return self.cuts[key]

    def _faults(self, values: dict[int, str | None]) -> float:
        faults = marks = 0.0
        for case, wanted in self.given.items():
            value = values[case.number]
            if not value or not is_same(wanted, value, case.document.base_url):
                # A value that is not there to be found says nothing against the rule.
                faults += (WRONG if value else MISSED) * bool(case.index.find(wanted))
            elif isinstance(wanted, str) and marks_too(wanted) != marks_too(value):
                marks = _OTHER_MARKS + _CUT * (len(value) > len(wanted))
        faults += WRONG * sum(bool(values[case.number]) for case in self.absent)
        if any(is_same(wrong, values[case.number] or "", case.document.base_url) for case, wrong in self.wrong):
            return inf
        return faults / (len(self.given) + len(self.absent)) + ANY_FAULT * bool(faults) + marks

    def _doubts(self, values: dict[int, str | None]) -> float:
        found = [value for number in self.unlabelled if (value := values[number])]
        examples = [values[case.number] or written(value) for case, value in self.given.items()]
        is_constant = len(found) > 1 and len({*found, *examples}) == 1
        return (
            _EMPTY * mean(not values[number] for number in self.unlabelled)
            + _UNLIKE * unlikeness(found, examples)
            + _CONSTANT * is_constant
        )

    def _against_roles(self, candidate: Candidate, texts: dict[int, str | None]) -> float:
        """How far the rule departs from the discovered role that agrees with it on the examples."""
        numbers = [case.number for case in self.given if texts[case.number]]
        roles = [
            role
            for role in self.scope.roles
            if numbers and mean(role.values.get(number) == texts[number] for number in numbers) > 0.6
        ]

        def departure(role: Role) -> float:
            # A label or a name finds the value also where discovery has missed it.
            return mean(
                texts[number] != role.values.get(number) and (number in role.values or candidate.cost > TRUSTED - 1)
                for number in self.unlabelled
            )

        return min((_AGAINST_ROLE * departure(role) for role in roles), default=_NO_ROLE + _AGAINST_ROLE / 6)

    def _ambiguity(self, rule: Rule) -> float:
        find = finder(rule)
        return (
            AMBIGUOUS
            * mean(len(find(self.scope.records[number])) > 1 for number in (*self.labelled, *self.unlabelled[:20]))
            ** 0.5
        )


def _cut_all(texts: dict[int, str | None], cut: Cut | None) -> dict[int, str | None]:
    return {number: text and cut_text(text, cut) for number, text in texts.items()} if cut else texts


def _cut_cost(cut: Cut | None, rule: Rule) -> float:
    """Cutting at spaces only counts words, and the words in an address are not written for readers."""
    if cut is None:
        return 0
    counts_words = len(cut.words) > 2 and any(word.isspace() for word in cut.words[1:-1])
    return _CUT * (1 + 2 * counts_words + 2 * (rule.attribute in LINK_ATTRIBUTES))
