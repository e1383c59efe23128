"""Learn the fields that examples name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec.structs import replace as replace_parts

from unweave.auto.discover import discover
from unweave.auto.locate.choose import locate_list
from unweave.auto.roles import Scope
from unweave.auto.rules import AutoField, Rule
from unweave.auto.teach.cases import Case, Wanted, leaves, wanted_fields
from unweave.auto.teach.records import Match, match_list
from unweave.auto.teach.review import missing_value, review
from unweave.auto.teach.series import series_field
from unweave.auto.teach.values import kindred, value_field
from unweave.auto.template import AutoTemplate
from unweave.core.errors import LearnError
from unweave.core.html import Element
from unweave.core.method import Learned, Lesson


def teach(lesson: Lesson) -> Learned:
    cases = list(_page_cases(lesson))
    wanted = wanted_fields([case.data for case in cases])
    pages = discover(lesson.documents, focus=_focus(cases))
    template = AutoTemplate(fields=[_field(item, pages, cases) for item in wanted])
    return Learned(template, review(template, cases, lesson.documents))


def _page_cases(lesson: Lesson) -> Iterator[Case]:
    documents = list(lesson.documents)
    for document, example in lesson.examples:
        cases = [
            Case(documents.index(each), each.tree, each, example.data, example.wrong, example.complete)
            for each in ([document] if document else documents)
        ]
        yield max(cases, key=_found_values) if len(cases) > 1 else cases[0]


def _found_values(case: Case) -> float:
    """How well a page fits an example that names none. A value may also be on other pages, as a teaser's is."""
    found = [sightings for value in leaves(case.data) if (sightings := case.index.find(value))]
    in_heading = any(each.spot and each.spot.element.closest("h1") for sightings in found for each in sightings)
    return sum(1 + sightings[0].is_whole + min(len(sightings), 5) / 100 for sightings in found) + in_heading / 2


def _focus(cases: Sequence[Case]) -> set[Element]:
    """The elements that lead to the examples' values. The rest of the pages need not be looked at."""
    spots = [each.spot for case in cases for value in leaves(case.data) for each in case.index.find(value) if each.spot]
    return {node for spot in spots for node in (spot.element, *spot.element.ancestors) if type(node) is Element}


def _field(wanted: Wanted, scope: Scope, cases: Sequence[Case]) -> AutoField:
    name = wanted.name
    given = [case for case in cases if leaves(case.data.get(name))]
    if not given:
        return AutoField(name=name, many=wanted.many, fields=[_field(item, scope, []) for item in wanted.fields])
    if wanted.fields and not wanted.many:
        inner = [
            replace(case, data=next(iter(case.values(name)), {}), wrong=next(iter(case.wrong_values(name)), {}))
            for case in cases
        ]
        return AutoField(name=name, fields=[_field(item, scope, inner) for item in wanted.fields])
    if wanted.fields:
        match = match_list(name, scope, cases)
        found = match and AutoField(
            name=name,
            many=True,
            rule=match.scope.rule,
            backup=match.scope.backup,
            fields=[_record_field(item, match, scope) for item in wanted.fields],
        )
    else:
        found = (series_field if wanted.many else value_field)(name, scope, cases)
    if found is None:
        raise LearnError(missing_value(wanted, given))
    return found


def _record_field(wanted: Wanted, match: Match, outer: Scope) -> AutoField:
    given = [case for case in match.cases if case.values(wanted.name)]
    if given and not wanted.fields and not wanted.many and match.scope.anchors:
        inside = sum(bool(case.index.find(case.values(wanted.name)[0])) for case in given)
        if 2 * inside < len(given) and (found := _heading_field(wanted.name, match, given, outer)):
            return found
    return _field(wanted, match.scope, match.cases)


def _heading_field(name: str, match: Match, given: Sequence[Case], outer: Scope) -> AutoField | None:
    """A field whose value stands above the records, in a heading that they share."""
    holders = [case.outer or case for case in given]
    for group in kindred(
        [holder.index.find(case.values(name)[0]) for holder, case in zip(holders, given, strict=True)]
    ):
        seen = [
            (case, holder, each.spot.element)
            for case, holder, each in zip(given, holders, group, strict=True)
            if each and each.spot and each.spot.element.closest("head") is None
        ]
        if not seen:
            continue
        members = {peer: holder.number for _, holder, element in seen for peer in _peers(element, holder)}
        headings = Scope(list(members), [], list(members), list(members.values()), judged=set(members.values()))
        locate_list(headings, outer.records)
        cases = [Case(headings.records.index(element), element, case.document, case.data) for case, _, element in seen]
        if headings.rule and (inner := value_field(name, headings, cases)):
            return replace_parts(inner, rule=Rule(headings.rule.select, heading=True, within=inner.rule), backup=None)
    return None


def _peers(element: Element, holder: Case) -> list[Element]:
    """The elements of the record that stand on the same path as `element`."""

    def path(start: Element) -> list[tuple[str, str | None]]:
        return [(node.tag, node.attr("class")) for node in (start, *start.ancestors) if type(node) is Element]

    return [other for other in holder.place.iter_elements(element.tag) if path(other) == path(element)]
