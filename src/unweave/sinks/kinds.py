"""What a column of converted values can be stored as, given that a value which did not convert stays text."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from msgspec import Struct

from unweave.core.schema import Field, FieldPath, Record, walk

_KIND_OF_TYPE = {
    "integer": "integer",
    "decimal": "real",
    "money": "real",
    "percentage": "real",
    "date": "date",
    "datetime": "datetime",
}
_ISO_8601 = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+([-+]\d\d:\d\d)?)?")


class Kinds(Struct):
    """The kind that each field's type promises, and those that its values had, by the field's dotted path."""

    declared: dict[str, str] = {}
    seen: dict[str, set[str]] = {}

    def declare(self, schemas: Mapping[str, Sequence[Field]], types: bool) -> None:
        """Without `types`, only the numbers of a thread are not text."""
        for name, fields in schemas.items():
            for path, field in walk(fields, (name,)):
                if field.type in _KIND_OF_TYPE and not field.fields and (types or field.thread_number):
                    self.declared[".".join(path)] = _KIND_OF_TYPE[field.type]

    def observe(self, record: Record, fields: Sequence[Field], path: str) -> None:
        for field in fields:
            place, value = f"{path}.{field.name}", record.get(field.name)
            for item in value if isinstance(value, list) else () if value is None else (value,):
                if field.fields:
                    self.observe(item, field.fields, place)
                elif declared := self.declared.get(place):
                    self.seen.setdefault(place, set()).add(_kind_of_value(item, declared))

    def add(self, other: Kinds) -> None:
        self.declared |= other.declared
        for place, kinds in other.seen.items():
            self.seen.setdefault(place, set()).update(kinds)

    def agree(self, other: Kinds) -> bool:
        """Whether both would store each column in the same way."""
        return all(self.of((place,)) == other.of((place,)) for place in self.declared)

    def of(self, path: FieldPath) -> str:
        """What can hold every value of a field: integer, real, date, datetime, zoned (a datetime), or text.

        It is `mixed` if some values were converted and others were not, or only some have a time zone.
        """
        place = ".".join(path)
        if seen := self.seen.get(place):
            return "mixed" if len(seen) > 1 else next(iter(seen))
        return self.declared.get(place, "text")

    def native(self, value: Any, path: FieldPath) -> Any:
        """`value` as the Python object that suits its whole column."""
        kind = self.of(path)
        if value is None or kind in ("text", "integer"):
            return value
        if kind == "real":
            return float(value)
        if kind == "mixed":
            return str(value)
        if kind == "date":
            return date.fromisoformat(value)
        moment = datetime.fromisoformat(value)
        return moment.astimezone(UTC) if kind == "zoned" else moment

    def notes(self) -> list[str]:
        mixed = sorted(place for place, seen in self.seen.items() if len(seen) > 1)
        return [f"Stored as text, as not all their values are of one type: {', '.join(mixed)}."] if mixed else []


def _kind_of_value(value: Any, declared: str) -> str:
    if not isinstance(value, str):
        return declared
    if declared not in ("date", "datetime") or not (match := _ISO_8601.fullmatch(value)):
        return "text"
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return "text"
    return "zoned" if match[2] else "datetime" if match[1] else declared
