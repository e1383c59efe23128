"""A wrapper's schema as plain data, for programs: what `show` prints, without the rules."""

from collections.abc import Sequence
from typing import Any

from unweave.core.method import Template
from unweave.core.schema import Field, main_path
from unweave.wrapper import method_of


def outline_of(templates: Sequence[Template]) -> dict[str, Any]:
    return {"templates": [_template(template) for template in templates]}


def _template(template: Template) -> dict[str, Any]:
    return {
        "name": template.name,
        "method": method_of(template),
        "pages": template.pages,
        "main_list": ".".join(main_path(template.fields)) or None,
        "fields": [_field(field) for field in template.fields],
    }


def _field(field: Field) -> dict[str, Any]:
    kind = "record" if field.fields else field.type
    inside = {"fields": [_field(inner) for inner in field.fields]} if field.fields else {"samples": list(field.samples)}
    return {"name": field.name, "type": kind, "list": field.many, "filled": field.filled} | inside
