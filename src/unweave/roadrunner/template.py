"""A learned grammar as a wrapper file stores it, and extraction with it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from unweave.core.errors import Mismatch, Problem
from unweave.core.html import Document
from unweave.core.links import LINK_ATTRIBUTES, absolute
from unweave.core.method import Template
from unweave.core.schema import Field, Record
from unweave.roadrunner.grammar import And, Hook, PCData, Plus
from unweave.roadrunner.notation import read_grammar, write_grammar
from unweave.roadrunner.outline import Part, outline, schema_of
from unweave.roadrunner.parsing import Derivation, parse
from unweave.roadrunner.richness import poor_places
from unweave.roadrunner.tokens import tokenize

# `show` prints a grammar of up to about ten lines. That of a real page is better read in the wrapper file.
_LONGEST_SHOWN_GRAMMAR = 1000


class MatchField(Field, kw_only=True):
    """A field, tied by its `label` to a part of the grammar, so that its name is free to change."""

    label: str
    fields: Sequence[MatchField] = ()


class MatchTemplate(Template, kw_only=True, tag="match"):
    """A union-free regular expression for the whole page."""

    fields: Sequence[MatchField]
    grammar: Sequence[str]

    @classmethod
    def from_grammar(cls, grammar: And) -> MatchTemplate:
        return cls(fields=list(_fields(outline(grammar))), grammar=list(write_grammar(grammar)))

    @cached_property
    def expression(self) -> And:
        """The grammar as a syntax tree."""
        return read_grammar(self.grammar)

    @cached_property
    def _parts(self) -> list[Part]:
        return outline(self.expression)

    def extract(self, document: Document) -> tuple[Record | None, list[Problem]]:
        try:
            derivation = parse(self.expression, tokenize(document))
        except Mismatch as mismatch:
            return None, mismatch.problems
        return _record(self.fields, _values(self._parts, derivation, document)), []

    def validate(self) -> None:
        _check_labels(self.fields, list(_fields(self._parts)))

    def remarks(self) -> list[str]:
        lines = [f"Schema: {schema_of(self.expression)}"]
        if len(printed := str(self.expression)) <= _LONGEST_SHOWN_GRAMMAR:
            lines.append(f"Grammar: {printed}")
        return lines + poor_places(self.expression, self._parts, dict(_names(self.fields)))


def _fields(parts: Sequence[Part]) -> Iterator[MatchField]:
    """A field for each value and list. What an optional holds belongs to the record around it."""
    for part in parts:
        if not part.label:
            yield from _fields(part.parts)
        elif not isinstance(part.node, Plus):
            yield MatchField(name=part.label, label=part.label)
        elif len(inner := list(_fields(part.parts))) == 1 and not inner[0].many:
            yield MatchField(name=inner[0].name, label=part.label, many=True)
        else:
            yield MatchField(name=part.label, label=part.label, many=True, fields=inner)


def _values(parts: Sequence[Part], derivation: Derivation, document: Document) -> dict[str, Any]:
    """What one record holds under each label."""
    values: dict[str, Any] = {}
    for part, derived in zip(parts, derivation, strict=True):
        if isinstance(derived, str):
            is_link = derived and isinstance(part.node, PCData) and part.node.attribute in LINK_ATTRIBUTES
            values[part.label] = absolute(derived, document.base_url) if is_link else derived or None
        elif not isinstance(part.node, Hook):
            if part.label:
                values[part.label] = [_values(part.parts, occurrence, document) for occurrence in derived]
        elif derived:
            values |= {part.label: part.constant} if part.label else _values(part.parts, derived[0], document)
    return values


def _record(fields: Sequence[MatchField], values: dict[str, Any]) -> Record:
    record: Record = {}
    for field in fields:
        if not field.many:
            record[field.name] = values.get(field.label)
        elif field.fields:
            record[field.name] = [_record(field.fields, item) for item in values.get(field.label, ())]
        else:
            record[field.name] = [value for item in values.get(field.label, ()) for value in item.values() if value]
    return record


def _check_labels(fields: Sequence[MatchField], learned: Sequence[MatchField]) -> None:
    by_label = {field.label: field for field in learned}
    for field in fields:
        if (original := by_label.get(field.label)) is None:
            raise ValueError(f"field {field.name!r} has the label {field.label!r}, which the grammar lacks there")
        if original.fields and not field.fields:
            raise ValueError(f"the list {field.name!r} has no fields left, so delete it too")
        if field.many != original.many:
            raise ValueError(f"field {field.name!r} must {'' if original.many else 'not '}be a list")
        _check_labels(field.fields, original.fields)


def _names(fields: Sequence[MatchField]) -> Iterator[tuple[str, str]]:
    for field in fields:
        yield field.label, field.name
        yield from _names(field.fields)
