"""The wrapper file.

A template's `fields` say what to extract, and its `checks` what the samples held. A field's `id` ties it to its
statistics there, so that it can be renamed, deleted or added in one place.
"""

from collections.abc import Sequence
from typing import Any

import msgspec

from unweave.core.examples import Example
from unweave.core.method import Checks, Template
from unweave.core.schema import FieldPath, Statistics
from unweave.core.wording import numbered
from unweave.rules import with_typed_rules
from unweave.wrapper import migration
from unweave.wrapper.jsontext import lay_out, values_in
from unweave.wrapper.methods import METHOD_NAMES, template_class
from unweave.wrapper.validation import require_distinct, validate

FORMAT = 2

type Stored = dict[str, Any]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    templates: list[Stored]
    examples: list[Example] = []


class _Checks(Checks, kw_only=True):
    fields: dict[str, Any] = msgspec.field(default_factory=dict)


def encode(templates: Sequence[Template], examples: Sequence[Example]) -> str:
    content = {
        "format": FORMAT,
        "templates": [*map(_with_checks_apart, templates)],
        "examples": msgspec.to_builtins(list(examples)),
    }
    return lay_out(content) + "\n"


def decode(text: str) -> tuple[list[Template], list[Example]]:
    """The templates and examples in `text`. Raises ValueError with the place of whatever is wrong."""
    values = [value for _, value in values_in(text)]
    if len(values) != 1 or not isinstance(values[0], dict) or "format" not in values[0]:
        raise ValueError('it should be one JSON object with "format" and "templates", as `unweave learn` writes it')
    version = values[0]["format"]
    if type(version) is not int or version < 1:
        raise ValueError(f'its "format" should be {FORMAT}')
    if version > FORMAT:
        raise ValueError(f"it has format {version} and this release reads up to format {FORMAT}, so upgrade unweave")
    content = msgspec.convert(values[0], _File)
    if not content.templates:
        raise ValueError("it has no templates")
    templates = [_template(stored, version, f"$.templates[{index}]") for index, stored in enumerate(content.templates)]
    require_distinct((template.name for template in templates), "template")
    return templates, content.examples


def _with_checks_apart(template: Template) -> Stored:
    stored: Stored = msgspec.to_builtins(template)
    checks = _taken_from(stored, Checks.__struct_fields__)
    statistics: dict[str, Stored] = {}
    fields = _without_statistics(stored.pop("fields"), (), statistics)
    start = {"name": template.name, "method": stored["method"], "fields": fields}
    return start | stored | {"checks": checks | {"fields": statistics}}


def _without_statistics(fields: Sequence[Stored], path: FieldPath, statistics: dict[str, Stored]) -> list[Stored]:
    for field in fields:
        inner_path = (*path, field["name"])
        if own := _taken_from(field, Statistics.__struct_fields__):
            field["id"] = next(free for free in numbered(".".join(inner_path)) if free not in statistics)
            statistics[field["id"]] = own
        if inner := field.pop("fields", None):
            field["fields"] = _without_statistics(inner, inner_path, statistics)
    return [{key: field[key] for key in ("name", "id") if key in field} | field for field in fields]


def _taken_from(stored: Stored, keys: Sequence[str]) -> Stored:
    return {key: stored.pop(key) for key in keys if key in stored}


def _template(stored: Stored, version: int, place: str) -> Template:
    if stored.get("method") not in METHOD_NAMES:
        raise ValueError(f'"method" should be one of {", ".join(METHOD_NAMES)} - at `{place}`')
    joined = migration.from_format_1(stored) if version == 1 else _with_checks_joined(stored, place)
    template = _converted(with_typed_rules(joined), template_class(stored["method"]), place)
    if version == 1:
        migration.complete_format_1(template)
    try:
        validate(template)
    except ValueError as error:
        raise ValueError(f"in the template {template.name!r}, {error}") from None
    return template


def _with_checks_joined(stored: Stored, place: str) -> Stored:
    checks = stored.pop("checks", {})
    statistics = _converted(checks, _Checks, f"{place}.checks").fields
    for key, own in statistics.items():
        _converted(own, Statistics, f"{place}.checks.fields[{key!r}]")
    for field in migration.stored_fields(stored):
        key = _converted(field.pop("id", ""), str, f"{place}.fields")
        if key and statistics and key not in statistics:
            raise ValueError(f"the checks have no statistics for the id {key!r}; restore or delete it - at `{place}`")
        # What a person has written on the field itself overrules the samples.
        field.update(statistics.get(key, {}) | field)
    return {key: value for key, value in checks.items() if key != "fields"} | stored


def _converted[T](stored: object, kind: type[T], place: str) -> T:
    try:
        return msgspec.convert(stored, kind)
    except msgspec.ValidationError as error:
        cause, _, inner_place = str(error).partition(" - at `$")
        raise ValueError(f"{cause} - at `{place}{inner_place.removesuffix('`')}`") from None
