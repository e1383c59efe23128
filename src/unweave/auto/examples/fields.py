"""Learn the fields that examples name, from the page down through its lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from unweave.auto.discover import discover
from unweave.auto.examples.cases import Case, Wanted, focus_of, leaves, page_cases, wanted_fields
from unweave.auto.examples.lists import match_known, match_list
from unweave.auto.examples.summary import Disagreement, Taught, summary
from unweave.auto.examples.value_lists import list_field
from unweave.auto.examples.values import heading_field, value_fields
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.core.method import Learned, TrainingSet
from unweave.core.schema import FieldPath
from unweave.core.text import collapse
from unweave.features.counting import glance
from unweave.features.texts import is_sentence
from unweave.rules import AutoField, AutoTemplate, Place, Rule, all_values, cut_text, finder


def teach(training_set: TrainingSet) -> Learned:
    """Learn a template with the names and nesting of the training set's examples. Raises LearnError."""
    cases = list(page_cases(training_set))
    wanted = wanted_fields([case.data for case in cases])
    pages = discover(training_set.documents, focus=focus_of(cases))
    known = [item for item in training_set.known if isinstance(item, AutoField)]
    teacher = _Teacher()
    template = AutoTemplate(fields=teacher.fields(wanted, pages, cases, known))
    return Learned(template, summary(template, [*_paths(wanted)], teacher.disagreements, cases, training_set.documents))


@dataclass
class _Teacher:
    disagreements: dict[FieldPath, Disagreement] = field(default_factory=dict)

    def fields(
        self,
        wanted: Sequence[Wanted],
        scope: Scope,
        cases: Sequence[Case],
        known: Sequence[AutoField],
        outer: Scope | None = None,
    ) -> list[AutoField]:
        """The `known` fields of `scope`, with each of the `wanted` in the place of its namesake, or at the end."""
        fields = {item.name: item for item in known}
        given = [item for item in wanted if any(leaves(case.data.get(item.name)) for case in cases)]
        singles = [item.name for item in given if not (item.fields or item.many)]
        taught = {name: heading_field(name, cases, outer) for name in singles if outer and scope.anchors}
        taught |= value_fields([name for name in singles if not taught.get(name)], scope, cases)
        for item in given:
            if item.fields:
                learn = self._records if item.many else self._group
                taught[item.name] = learn(item, scope, cases, fields.get(item.name) or AutoField(name=item.name))
            elif item.many:
                taught[item.name] = list_field(item.name, scope, cases)
        for item in wanted:
            found = taught.get(item.name) or Taught(_empty_field(item))
            fields[item.name] = _with_paragraphs(found.field, scope.records, cases)
            if found.disagreement:
                self.disagreements[item.path] = found.disagreement
        return list(fields.values())

    def _group(self, wanted: Wanted, scope: Scope, cases: Sequence[Case], known: AutoField) -> Taught | None:
        """One record inside another, which only groups fields under a name."""
        name = wanted.name
        inner = [
            replace(case, data=next(iter(case.values(name)), {}), wrong=next(iter(case.wrong_values(name)), {}))
            for case in cases
        ]
        return Taught(AutoField(name=name, fields=self.fields(wanted.fields, scope, inner, known.fields)))

    def _records(self, wanted: Wanted, scope: Scope, cases: Sequence[Case], known: AutoField) -> Taught | None:
        if known.rule and known.fields:
            match, known = match_known(known, scope, cases)
        elif found := match_list(wanted.name, scope, cases):
            match, known = (
                found,
                AutoField(name=wanted.name, many=True, rule=found.scope.rule, backup=found.scope.backup),
            )
        else:
            return None
        fields = self.fields(wanted.fields, match.scope, match.cases, known.fields, outer=scope)
        return Taught(structs.replace(known, fields=fields))


def _paths(wanted: Sequence[Wanted]) -> Iterator[FieldPath]:
    for item in wanted:
        yield from _paths(item.fields) if item.fields else [item.path]


def _empty_field(wanted: Wanted) -> AutoField:
    return AutoField(name=wanted.name, many=wanted.many, fields=[*map(_empty_field, wanted.fields)])


def _with_paragraphs(item: AutoField, records: Sequence[Place], cases: Sequence[Case]) -> AutoField:
    """`item`, keeping its paragraphs and lines if it is a long text, or if an example has them."""
    if item.fields or item.rule is None or item.rule.heading or item.rule.split:
        return item
    some, rule = [*(case.place for case in cases), *glance(records)], _by_paragraphs(item.rule)
    flat, kept = ([text for record in some for text in all_values(each)(record)] for each in (item.rule, rule))
    elements = [place for record in some for place in finder(item.rule)(record)[:1] if type(place) is Element]
    has_lines = any("\n" in text for text in kept) or any(element.select_one("p") for element in elements)
    is_code = any(element.tag == "pre" or element.select_one("pre") for element in elements)
    is_typed = any("\n\n" in str(value) for case in cases for value in case.values(item.name))
    if not (is_typed or is_code or (has_lines and any(map(is_sentence, flat)))):
        return item
    # The words of a cut may reach across a line break.
    if item.cut and [cut_text(text, item.cut) or "" for text in flat] != [
        collapse(cut_text(text, item.cut) or "") for text in kept
    ]:
        return item
    return structs.replace(item, rule=rule, backup=item.backup and _by_paragraphs(item.backup))


def _by_paragraphs(rule: Rule) -> Rule:
    otherwise = rule.otherwise and _by_paragraphs(rule.otherwise)
    if rule.within:
        return structs.replace(rule, within=_by_paragraphs(rule.within), otherwise=otherwise)
    reads_all = rule.read in ("text", "own") and not rule.attribute
    stop = "" if rule.read == "text" else rule.stop
    return structs.replace(rule, read="paragraphs" if reads_all else rule.read, stop=stop, otherwise=otherwise)
