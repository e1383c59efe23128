"""What a taught wrapper hands on when it is learned again: its examples, and the edits that people made to it."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Field, walk
from unweave.wrapper import DEFAULT_METHOD, Wrapper, method_of, route


def mark_taught(template: Template) -> None:
    """Tie each field to its key in the examples, so that it can be renamed."""
    for _, field in walk(template.fields):
        field.taught_as = field.name


def merged_examples(previous: Wrapper, new: Sequence[Example]) -> list[Example]:
    """The examples of `previous` under its fields' present names, and the `new` ones, which correct them."""
    merged = []
    for example in previous.examples:
        fields = template_taught_by(example, previous.templates).fields
        corrected = {name for other in new if other.source == example.source for name in other.data}
        data = {name: value for name, value in _renamed(example.data, fields).items() if name not in corrected}
        wrong = {name: value for name, value in _renamed(example.wrong, fields).items() if name not in corrected}
        if data or wrong:
            merged.append(replace(example, data=data, wrong=wrong))
    return [*merged, *new]


def template_taught_by(example: Example, templates: Sequence[Template]) -> Template:
    keys = example.data.keys() | example.wrong.keys()
    return max(templates, key=lambda template: sum(field.taught_as in keys for field in template.fields))


def previous_template(previous: Wrapper, documents: Sequence[Document]) -> Template | None:
    """The template of `previous` that `documents` belong to."""
    if len(previous.templates) == 1:
        return previous.templates[0]
    return next((found for document in documents if (found := route(previous.templates, document).template)), None)


def inherit(new: Template, old: Template) -> Template:
    """`new` under the name of `old`, and with those of its fields that no example stands behind."""
    # Only the default method's fields carry their rules with them.
    can_move = method_of(new) == method_of(old) == DEFAULT_METHOD
    return replace(new, name=old.name, fields=_joined(new.fields, old.fields) if can_move else new.fields)


def _renamed(value: Any, fields: Sequence[Field]) -> Any:
    if isinstance(value, list | tuple):
        return [renamed for item in value if (renamed := _renamed(item, fields)) != {}]
    if not isinstance(value, dict):
        return value
    taught = (field for field in fields if field.taught_as in value)
    return {field.name: _renamed(value[field.taught_as], field.fields) for field in taught}


def _joined(new: Sequence[Field], old: Sequence[Field]) -> list[Field]:
    """In the order of `old`, which its user may have chosen."""
    unplaced = {field.name: field for field in new}
    joined = []
    for field in old:
        fresh = unplaced.pop(field.name, None)
        if fresh and fresh.fields:
            fresh = replace(fresh, fields=_joined(fresh.fields, field.fields))
        joined.append(fresh or _untaught(field))
    return [*joined, *unplaced.values()]


def _untaught(field: Field) -> Field:
    return replace(field, taught_as="", fields=[*map(_untaught, field.fields)] or ())
