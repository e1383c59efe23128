"""Answers that stay small, however large the site. An agent pays for each word that it reads."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from unweave import Result, Wrapper, sinks
from unweave.core.wording import shorten
from unweave.upkeep import ProblemTally

ROWS = 3
_TEXT_LENGTH = 160
_NOTE_LENGTH = 400
_NOTES = 20
_TEMPLATES = 12
_FIELDS = 60


def schema(wrapper: Wrapper) -> dict[str, Any]:
    """The templates with their fields. Where there are many, each shows fewer."""
    templates = sinks.outline_of(wrapper.templates)["templates"]
    most = max(_FIELDS // len(templates[:_TEMPLATES]), _FIELDS // 4)
    return {"templates": _first([_with_fields(template, most) for template in templates], _TEMPLATES)}


def notes(lines: Sequence[str]) -> list[str]:
    return _first([shorten(line, _NOTE_LENGTH) for line in lines], _NOTES)


def problems(by_code: Mapping[str, ProblemTally]) -> list[dict[str, Any]]:
    return [
        {"code": code, "pages": found.pages, "first": found.source, "message": found.first.message}
        for code, found in by_code.items()
    ]


def row(result: Result) -> dict[str, Any]:
    return {"source": result.source, "template": result.template, "data": brief(result.data)}


def brief(value: Any) -> Any:
    """`value` with its long texts and lists cut, each with a mark that says so."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.to_builtins(value)
    if isinstance(value, dict):
        names = list(value)
        rest = {"…": f"{len(names) - _FIELDS:,} more"} if len(names) > _FIELDS else {}
        return {name: brief(value[name]) for name in names[:_FIELDS]} | rest
    if isinstance(value, list):
        return [*map(brief, _first(value, ROWS))]
    return shorten(value, _TEXT_LENGTH) if isinstance(value, str) else value


def _with_fields(holder: dict[str, Any], most: int) -> dict[str, Any]:
    if "fields" not in holder:
        return holder
    return holder | {"fields": _first([_with_fields(field, most) for field in holder["fields"]], most)}


def _first(items: list[Any], most: int) -> list[Any]:
    return items if len(items) <= most else [*items[:most], f"… {len(items) - most:,} more"]
