"""Choose the rules of the fields that examples give single values for."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.occurrences import peers, slot_groups
from unweave.auto.examples.sources import sources_of
from unweave.auto.examples.spelling import is_same
from unweave.auto.examples.summary import Disagreement, Taught
from unweave.auto.examples.trial import Choice, Taken, Trial, count_shared
from unweave.auto.locate import locate_list
from unweave.auto.parameters import PLAUSIBLE, RIVAL_MARGIN
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.features.counting import grouped
from unweave.rules import AutoField, Rule, finder


class _Search:
    """The rules that could give the examples' values for `name`, with the chosen one first."""

    def __init__(
        self, name: str, scope: Scope, cases: Sequence[Case], taken: Taken | None = None, margin: float = RIVAL_MARGIN
    ) -> None:
        self.name, self.scope, self.cases = name, scope, cases
        self.given = [case for case in cases if case.values(name)]
        self.sources, self.trial = sources_of(name, scope, self.given), Trial(name, scope, cases, taken, margin)
        for source in self.sources:
            if source.least_cost < self.trial.limit:
                self.trial.run(source.candidates, source.first.is_unseen)
        self.choices = self.trial.choices

    def taught(self) -> Taught:
        best = self.choices[0]
        return Taught(self._with_second_layout(best) or self._secured(best), next(self._disagreements(), None))

    def position(self, choice: Choice) -> int | None:
        """The place in its record of what `choice` reads for the first example, if a reader sees that."""
        record = self.given[0].place
        place = next(iter(finder(choice.rule)(record)), None)
        if choice.is_unseen or type(place) is not Element:
            return None
        return next((number for number, each in enumerate(record.iter_elements()) if each == place), None)

    def _disagreements(self) -> Iterator[Disagreement]:
        """A rival that merely finds less is no reason to ask."""
        best, *rivals = self.choices
        for rival in (rival for rival in rivals if rival.fits and not rival.is_unseen):
            for number in self.trial.unlabelled:
                own, other = best.values[number], rival.values[number]
                if other and not is_same(other, own or ""):
                    yield Disagreement(self.scope.pages[number], own, other)

    def _with_second_layout(self, best: Choice) -> AutoField | None:
        missed = [case for case in self.given if not best.values[case.number]]
        if not 0 < len(missed) < len(self.given):
            return None
        absent = [case for case in self.cases if self.name in case.data and case not in self.given]
        rest = _Search(self.name, self.scope, missed + absent)
        second = rest.taught().field if rest.choices else None
        if second is None or second.cut != best.cut:
            return None
        return AutoField(name=self.name, label=best.label, rule=replace(best.rule, otherwise=second.rule), cut=best.cut)

    def _secured(self, best: Choice) -> AutoField:
        """The field of `best`, with a second rule for the same texts if there is one."""
        sources = [source for source in self.sources if source.shows(best.texts)]
        # A copy for machines is easier to select, but may part from the original on a later page, as 8 does from 8.0.
        if best.is_unseen:
            shown = (item for source in sources if not source.first.is_unseen for item in source.candidates)
            best = self.trial.twin(best, shown) or best
        alike = (each for each in sources if not each.first.json and each.first.attribute == best.rule.attribute)
        independent = (item for source in alike for item in source.candidates if _is_independent(item.rule, best.rule))
        backup = self.trial.twin(best, independent)
        return AutoField(
            name=self.name, label=best.label, rule=best.rule, cut=best.cut, backup=backup.rule if backup else None
        )


def value_fields(names: Sequence[str], scope: Scope, cases: Sequence[Case]) -> dict[str, Taught]:
    """Those of the fields `names` for which some rule comes close. No two take their values from one place."""
    searches = {name: search for name in names if (search := _Search(name, scope, cases)).choices}
    for alike in grouped(searches.values(), lambda search: tuple(search.choices[0].values.values())).values():
        if len(alike) > 1:
            _assign_in_order(alike)
    places = {name: search.trial.places(search.choices[0]) for name, search in searches.items()}
    for one, other in combinations(searches, 2):
        if _collide(searches[one], searches[other], places):
            retried = [_Search(name, scope, cases, places[rest]) for name, rest in ((one, other), (other, one))]
            # The field that is at fault has another rule that is nearly as good.
            losses = {
                each: each.choices[0].cost - searches[each.name].choices[0].cost for each in retried if each.choices
            }
            if losses and (search := min(losses, key=losses.__getitem__)).choices[0].fits:
                searches[search.name], places[search.name] = search, search.trial.places(search.choices[0])
    return {name: search.taught() for name, search in searches.items()}


def _assign_in_order(searches: Sequence[_Search]) -> None:
    """Fields that share their examples, and got the same rule. People name them in the order of the page."""
    first = _Search(searches[0].name, searches[0].scope, searches[0].cases, margin=PLAUSIBLE)
    by_position = {first.position(choice): choice for choice in reversed(first.choices) if choice.fits}
    by_position.pop(None, None)
    if len(by_position) >= len(searches):
        likeliest = sorted(by_position.items(), key=lambda pair: pair[1].cost)[: len(searches)]
        for search, (_, choice) in zip(searches, sorted(likeliest, key=lambda pair: pair[0] or 0), strict=True):
            search.choices = [choice, *(other for other in first.choices if other is not choice)]


def _collide(one: _Search, other: _Search, places: dict[str, Taken]) -> bool:
    """Whether two fields that differ in the examples read the same place in some other record."""
    own, theirs = one.choices[0].values, other.choices[0].values
    if all(own[case.number] == theirs[case.number] for case in one.given):
        return False
    return count_shared(places[one.name], places[other.name]) > 0


def _is_independent(one: Rule, other: Rule) -> bool:
    """Whether one rests on words and the other on markup, so that one change of the page spoils only one."""
    return not one.by_position and bool(one.label) != bool(other.label)


def heading_field(name: str, records: Sequence[Case], outer: Scope) -> Taught | None:
    """The field for `name` if its value stands above the example `records`, rather than in most of them."""
    given = [(case, values[0]) for case in records if (values := case.values(name))]
    if 2 * sum(bool(case.index.find(value)) for case, value in given) >= len(given):
        return None
    for group in slot_groups([case.holder.index.find(value) for case, value in given]):
        seen = [
            (case, element)
            for (case, _), occurrence in zip(given, group, strict=True)
            if occurrence and (element := occurrence.body_element)
        ]
        owners = {peer: case.holder.number for case, element in seen for peer in peers(element, case.holder.place)}
        if not owners:
            continue
        elements, pages = list(owners), [outer.pages[owner] for owner in owners.values()]
        headings = Scope(elements, pages, elements, list(owners.values()), judged=set(owners.values()))
        locate_list(headings, outer.records)
        cases = [
            Case(elements.index(element), element, case.document, case.data, clicks=case.holder.clicks)
            for case, element in seen
        ]
        if headings.rule and (inner := value_fields([name], headings, cases).get(name)):
            rule = Rule(heading=True, within=inner.field.rule).selecting_as(headings.rule)
            return Taught(replace(inner.field, rule=rule, backup=None))
    return None
