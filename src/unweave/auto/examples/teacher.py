"""Learn the fields that examples name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from unweave.auto.discover import discover
from unweave.auto.examples.cases import Case, Wanted, leaves, wanted_fields
from unweave.auto.examples.clicks import with_clicks
from unweave.auto.examples.focus import focus_of
from unweave.auto.examples.headings import heading_field
from unweave.auto.examples.known import for_longer_records, grafted, known_list
from unweave.auto.examples.made_lists import lengthened
from unweave.auto.examples.pairing import Match, paired
from unweave.auto.examples.records import match_list
from unweave.auto.examples.review import check_presence, review
from unweave.auto.examples.series import series_field
from unweave.auto.examples.values import value_field
from unweave.auto.slots import Scope
from unweave.core.method import Learned, TrainingSet
from unweave.rules import AutoField, AutoTemplate


def teach(training_set: TrainingSet) -> Learned:
    """Learn a template with the names and nesting of the training set's examples. Raises LearnError."""
    cases = list(_page_cases(training_set))
    wanted = wanted_fields([case.data for case in cases])
    pages = discover(training_set.documents, focus=focus_of(cases))
    known = [field for field in training_set.known if isinstance(field, AutoField)]
    template = AutoTemplate(fields=[_field(item, pages, cases, known) for item in wanted])
    notes = review(template, cases, training_set.documents)
    return Learned(AutoTemplate(fields=grafted(known, template.fields)), notes)


def _page_cases(training_set: TrainingSet) -> Iterator[Case]:
    for document, example in training_set.examples:
        cases = [
            Case(number, each.tree, each, data, wrong, example.complete, clicks=clicks)
            for number, each in enumerate(training_set.documents)
            if document in (None, each)
            for data, wrong, clicks in [with_clicks(example, each)]
        ]
        yield _likeliest(cases) if len(cases) > 1 else cases[0]


def _likeliest(cases: Sequence[Case]) -> Case:
    """The page of an example that names none. If no page has any of it, the error should quote the nearest."""
    best, values = max(cases, key=_fit), leaves(cases[0].data)
    if not values or any(map(best.index.find, values)):
        return best
    return max(cases, key=lambda case: case.index.nearest(values[0])[0])


def _fit(case: Case) -> tuple[int, bool, int]:
    """How well a page fits an example. Its own page has a value more fully than a teaser does."""
    found = [occurrences for value in leaves(case.data) if (occurrences := case.index.find(value))]
    in_heading = any(
        each.location and each.location.element.closest("h1") for occurrences in found for each in occurrences
    )
    return sum(1 + occurrences[0].is_whole for occurrences in found), in_heading, sum(map(len, found))


def _field(wanted: Wanted, scope: Scope, cases: Sequence[Case], known: Sequence[AutoField] = ()) -> AutoField:
    before = next((field for field in known if field.name == wanted.name and field.fields), None)
    if not any(leaves(case.data.get(wanted.name)) for case in cases):
        found = None
    elif wanted.fields and wanted.many:
        found = _list_field(wanted, scope, cases, before)
    elif wanted.fields:
        found = _group_field(wanted, scope, cases, before.fields if before else ())
    else:
        found = (series_field if wanted.many else value_field)(wanted.name, scope, cases)
    if found is None:
        check_presence(wanted, cases)
    return found or _empty_field(wanted)


def _empty_field(wanted: Wanted) -> AutoField:
    return AutoField(name=wanted.name, many=wanted.many, fields=[*map(_empty_field, wanted.fields)])


def _group_field(wanted: Wanted, scope: Scope, cases: Sequence[Case], known: Sequence[AutoField]) -> AutoField:
    """One record inside another, which only groups fields under a name."""
    name = wanted.name
    inner = [
        replace(case, data=next(iter(case.values(name)), {}), wrong=next(iter(case.wrong_values(name)), {}))
        for case in cases
    ]
    return AutoField(name=name, fields=grafted(known, [_field(item, scope, inner, known) for item in wanted.fields]))


def _list_field(wanted: Wanted, scope: Scope, cases: Sequence[Case], known: AutoField | None) -> AutoField | None:
    if known and known.rule:
        match, known = _known_match(known, scope, cases)
    elif found := match_list(wanted.name, scope, cases):
        match, known = found, AutoField(name=wanted.name, many=True, rule=found.scope.rule, backup=found.scope.backup)
    else:
        return None
    fields = []
    for item in wanted.fields:
        may_be_heading = match.scope.anchors and not (item.fields or item.many)
        heading = heading_field(item.name, match.cases, scope) if may_be_heading else None
        fields.append(heading or _field(item, match.scope, match.cases, known.fields))
    return structs.replace(known, fields=grafted(known.fields, fields))


def _known_match(known: AutoField, scope: Scope, cases: Sequence[Case]) -> tuple[Match, AutoField]:
    """The examples in the records of `known`. Those only grow, if a value stands in the siblings after them."""
    match = paired(known.name, known_list(known, scope), cases)
    for longer in lengthened(match, scope):
        rule, backup = (rule and structs.replace(rule, run=longer.run) for rule in (known.rule, known.backup))
        fields = [for_longer_records(field, match.scope, longer) for field in known.fields]
        return paired(known.name, longer, cases), structs.replace(known, rule=rule, backup=backup, fields=fields)
    return match, known
