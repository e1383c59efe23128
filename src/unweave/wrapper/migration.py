"""Wrapper files of earlier formats, which every release reads. They give the same data and tables as they did.

Format 1, of release 0.1, kept the statistics on the template and its fields, and had no main list.
"""

from collections.abc import Iterator
from typing import Any

from unweave.core.method import Template
from unweave.core.schema import TYPES
from unweave.wrapper.main_list import guess_main_list


def from_format_1(template: dict[str, Any]) -> dict[str, Any]:
    """A stored template with today's keys. It is not yet validated, so any key may hold anything."""
    _rename(template, "landmarks", "fingerprint")
    _raise_to_zero(template, "pages", "frame_length")
    for field in stored_fields(template):
        _rename(field, "look", "value_kind")
        _raise_to_zero(field, "seen", "distinct", "length")
        # A type of any other name was text.
        if isinstance(field.get("type"), str) and field["type"] not in TYPES:
            del field["type"]
    _rename(template, "strays", "outliers")
    for island in _stored_islands(template):
        _rename(island, "stone", "skipped")
    return template


def complete_format_1(template: Template) -> None:
    """Record what release 0.1 worked out on each run."""
    guess_main_list(template.fields)


def stored_fields(holder: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The fields of a stored template or field, at any depth. Whatever is malformed is left for validation."""
    fields = holder.get("fields")
    for field in fields if isinstance(fields, list) else ():
        if isinstance(field, dict):
            yield field
            yield from stored_fields(field)


def _stored_islands(template: dict[str, Any]) -> Iterator[dict[str, Any]]:
    wrappers = template.get("wrappers")
    for wrapper in wrappers.values() if isinstance(wrappers, dict) else ():
        if isinstance(wrapper, dict) and isinstance(islands := wrapper.get("islands"), list):
            yield from (island for island in islands if isinstance(island, dict))


def _rename(stored: dict[str, Any], old: str, new: str) -> None:
    if old in stored:
        stored[new] = stored.pop(old)


def _raise_to_zero(stored: dict[str, Any], *counts: str) -> None:
    for key in counts:
        if type(stored.get(key)) is int:
            stored[key] = max(stored[key], 0)
