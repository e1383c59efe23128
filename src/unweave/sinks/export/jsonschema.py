"""The JSON Schema of a line of output."""

import json
from collections.abc import Sequence
from typing import Any

from unweave.core.method import Template
from unweave.core.schema import Field
from unweave.sinks.output import schemas_of

_JSON_TYPES = {"integer": "integer", "decimal": "number", "money": "number", "percentage": "number"}


def to_jsonschema(templates: Sequence[Template], *, types: bool = False) -> str:
    """A schema of draft 2020-12 that every line satisfies, also that of a page with problems."""
    text, optional_text = {"type": "string"}, {"type": ["string", "null"]}
    schemas = schemas_of(templates, types)
    line = _object(
        {
            "source": optional_text,
            "template": {"enum": [*schemas, None]},
            "data": {"type": ["object", "null"]},
            "problems": {"type": "array", "items": _object({"code": text, "field": optional_text, "message": text})},
        }
    )
    cases = [
        {
            "if": {"properties": {"template": {"const": name}}},
            "then": {"properties": {"data": _record(fields, types) | {"title": name, "type": ["object", "null"]}}},
        }
        for name, fields in schemas.items()
    ]
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **line, "allOf": cases}
    return json.dumps(schema, indent=2, ensure_ascii=False)


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def _record(fields: Sequence[Field], types: bool) -> dict[str, Any]:
    return _object({field.name: _value(field, types) for field in fields})


def _value(field: Field, types: bool) -> dict[str, Any]:
    if field.fields:
        record = _record(field.fields, types)
        return {"type": "array", "items": record} if field.many else record | {"type": ["object", "null"]}
    if field.thread_number:
        return {"type": ["integer", "null"] if field.thread_number == "parent" else "integer"}
    # A value that does not convert stays a string, and has null for its currency, also in a list.
    kinds = [_JSON_TYPES[field.type], "string"] if types and field.type in _JSON_TYPES else ["string"]
    value = {"type": [*kinds, "null"] if types or not field.many else kinds}
    described = {} if field.type == "text" else {"description": field.type}
    return ({"type": "array", "items": value} if field.many else value) | described
