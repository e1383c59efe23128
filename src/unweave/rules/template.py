"""The template that the default method learns."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from unweave.core.errors import Problem
from unweave.core.html import Document, Element
from unweave.core.method import Template
from unweave.core.schema import FieldPath, Record
from unweave.rules.extraction import Records, Visit, alternatives, record_reader
from unweave.rules.markdown import with_markdown
from unweave.rules.reading import selector
from unweave.rules.types import JSON_PAGE, SELF, TEXT, AutoField, Rule
from unweave.rules.written import written_rule

_LABEL_TAG = re.compile(rf"[a-z][a-z0-9-]*|\*|{TEXT}")


class AutoTemplate(Template, kw_only=True, tag="auto"):
    """Fields, each with the rules that locate it."""

    fields: Sequence[AutoField]

    @cached_property
    def _read(self) -> Callable[[Records, Visit], list[Record]]:
        return record_reader(self.fields)

    def extract(self, document: Document) -> tuple[Record | None, list[Problem]]:
        visit = Visit(document)
        [data] = self._read(Records([document.tree]), visit)
        return data, list({problem.field: problem for problem in visit.problems}.values())

    def places(self, document: Document) -> Iterator[tuple[FieldPath, Element, str]]:
        """Each value of the page, with its field and the element of `document.tree` that shows it."""
        from unweave.rules.places import places

        return places(self.fields, document)

    @property
    def reads_json(self) -> bool:
        """Whether its pages are JSON."""
        return any(item.rule.css == JSON_PAGE for item in self.fields if item.rule)

    def with_markdown(self) -> AutoTemplate:
        """This template with its long texts read as Markdown."""
        return replace(self, fields=with_markdown(self.fields))

    def validate(self) -> None:
        _validate(self.fields, in_json=False)

    def with_selector(self, path: FieldPath, select: str) -> AutoTemplate:
        """This template with the field at `path` overruled, or added, by a CSS or XPath selector."""
        changed = replace(self, fields=_with_rule(self.fields, path, written_rule(select)))
        changed.validate()
        return changed


def _with_rule(fields: Sequence[AutoField], path: FieldPath, rule: Rule) -> list[AutoField]:
    name, inner = path[0], path[1:]
    old = next((item for item in fields if item.name == name), None)
    if not inner:
        shape = old or AutoField(name=name)
        new = AutoField(name=name, rule=rule, many=shape.many, main=shape.main, fields=shape.fields)
    elif old and old.fields:
        new = replace(old, fields=_with_rule(old.fields, inner, rule))
    else:
        raise ValueError(f"there is no list of records named {name!r}")
    return [new if item is old else item for item in fields] if old else [*fields, new]


def _validate(fields: Sequence[AutoField], in_json: bool) -> None:
    for item in fields:
        rules = [*alternatives(item.rule), *alternatives(item.backup)]
        try:
            for rule in rules:
                _validate_rule(rule, in_json)
            if item.cut and not 0 <= min(item.cut.piece, item.cut.free) <= max(item.cut.piece, item.cut.free) < (
                len(item.cut.words) - 1
            ):
                raise ValueError("its cut names a piece that its words do not make")
            if item.cut and not all(item.cut.words[1:-1]):
                raise ValueError("its cut has no words between two pieces")
            if item.fields and len({bool(rule.json) for rule in rules}) > 1:
                raise ValueError("its records must all be in JSON, or all be elements")
        except (ValueError, TypeError, RecursionError) as error:
            raise ValueError(f"the field {item.name!r} cannot be used: {error}") from error
        _validate(item.fields, bool(item.rule.json) if item.rule else in_json)


def _validate_rule(rule: Rule, in_json: bool) -> None:
    if in_json != (bool(rule.json) and rule.kind == "self") or (rule.json and (rule.within or rule.heading)):
        raise ValueError("only a `json` path alone can be read from a record in JSON, and only there")
    if rule.css != SELF and rule.kind != "css":
        raise ValueError("a rule with `css` can have no `label` or `xpath`")
    if rule.label and not (rule.label.words and all(rule.label.words)):
        raise ValueError("its label has no words")
    if rule.label and not _LABEL_TAG.fullmatch(rule.label.tag):
        raise ValueError(f"its label's tag {rule.label.tag!r} is no tag in lower case")
    probe = Element("p")
    selector(rule)(probe)
    if rule.thread:
        if rule.json:
            raise ValueError("only elements can be a thread")
        probe.matches(rule.thread.css)
    if rule.stop:
        probe.matches(rule.stop)
    for inner in alternatives(rule.within):
        _validate_rule(inner, in_json)
