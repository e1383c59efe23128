"""Choose the rule of a field that examples give single values for."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.sources import Source, sources_of
from unweave.auto.examples.trial import Choice, Trial
from unweave.auto.slots import Scope
from unweave.rules import AutoField, Rule


def value_field(name: str, scope: Scope, cases: Sequence[Case]) -> AutoField | None:
    """The field that gives the examples' values for `name`, or None if no rule comes close."""
    given = [case for case in cases if case.values(name)]
    sources, trial = list(sources_of(name, scope, given)), Trial(name, scope, cases)
    for source in sources:
        if source.least_cost < trial.limit:
            trial.run(source.candidates, source.is_unseen)
    if (best := trial.best) is None:
        return None
    missed = [case for case in given if not best.values[case.number]]
    if 0 < len(missed) < len(given):
        absent = [case for case in cases if name in case.data and case not in given]
        second = value_field(name, scope, missed + absent)
        if second and second.cut == best.cut:
            return AutoField(name=name, label=best.label, rule=replace(best.rule, otherwise=second.rule), cut=best.cut)
    return _secured(name, best, trial, [source for source in sources if source.shows(best.texts)])


def _secured(name: str, best: Choice, trial: Trial, sources: Sequence[Source]) -> AutoField:
    """The field of `best`, with a second rule for the same texts if `sources` have one."""

    def counterpart(choice: Choice) -> Choice | None:
        """A rule for a copy for machines if `choice` reads what readers see, and the other way round."""
        found = (item for source in sources if source.is_unseen != choice.is_unseen for item in source.candidates)
        twin = trial.twin(choice, found)
        return twin and twin._replace(is_unseen=not choice.is_unseen)

    # A copy is easier to select, but may part from the original on a later page, as 8 does from 8.0.
    if best.is_unseen:
        best = counterpart(best) or best
    field = AutoField(name=name, label=best.label, rule=best.rule, cut=best.cut)
    alike = (source for source in sources if not source.first.json and source.first.attribute == best.rule.attribute)
    independent = (item for source in alike for item in source.candidates if _is_independent(item.rule, best.rule))
    if backup := trial.twin(best, independent):
        return replace(field, backup=backup.rule)
    # One of the two is likely to be there when the other has moved.
    if all(best.values.values()) and not best.rule.otherwise and (spare := counterpart(best)):
        return replace(field, rule=replace(best.rule, otherwise=spare.rule))
    return field


def _is_independent(one: Rule, other: Rule) -> bool:
    """Whether one rests on words and the other on markup, so that one change of the page spoils only one."""
    return not one.by_position and bool(one.label) != bool(other.label)
