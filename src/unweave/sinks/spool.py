"""Results kept on disk, for formats that must know all of a run before they write any of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import msgspec

from unweave.core.errors import UnweaveError
from unweave.core.result import Result
from unweave.core.schema import Field, FieldPath, Record, walk
from unweave.sinks.output import Schemas

_KIND_OF_TYPE = {
    "integer": "integer",
    "decimal": "real",
    "money": "real",
    "percentage": "real",
    "date": "date",
    "datetime": "datetime",
}
_ISO_8601 = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+([-+]\d\d:\d\d)?)?")


class Spool:
    """The results, to be read any number of times, and what they turned out to hold."""

    def __init__(self, file: IO[bytes], schemas: Schemas, types: bool) -> None:
        self._file = file
        self._typed = schemas if types else {}
        self._declared = {
            path: _KIND_OF_TYPE[field.type]
            for name, fields in self._typed.items()
            for path, field in walk(fields, (name,))
            if field.type in _KIND_OF_TYPE and not field.fields
        }
        self._seen: defaultdict[FieldPath, set[str]] = defaultdict(set)
        self.pages: Counter[str | None] = Counter()
        """How many pages each template has. Those with no data count under None."""

    def add(self, result: Result) -> None:
        self._file.write(msgspec.json.encode(result) + b"\n")
        self.pages[None if result.data is None else result.template] += 1
        if result.data and result.template and result.template in self._typed:
            self._observe(result.data, self._typed[result.template], (result.template,))

    def __iter__(self) -> Iterator[Result]:
        self._file.seek(0)
        return map(msgspec.json.Decoder(Result).decode, self._file)

    def kind(self, path: FieldPath) -> str:
        """What can hold every value of a field: integer, real, date, datetime, zoned (a datetime), or text.

        It is `mixed` if some values were converted and others were not, or only some have a time zone.
        """
        declared = self._declared.get(path, "text")
        seen = self._seen.get(path) or {declared}
        return "mixed" if len(seen) > 1 else next(iter(seen))

    def native(self, value: Any, path: FieldPath) -> Any:
        """`value` as the Python object that suits its whole column."""
        kind = self.kind(path)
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
        mixed = [".".join(path) for path in self._seen if self.kind(path) == "mixed"]
        return [f"Stored as text, as not all their values are of one type: {', '.join(mixed)}."] if mixed else []

    def _observe(self, record: Record, fields: Sequence[Field], path: FieldPath) -> None:
        for field in fields:
            place, value = (*path, field.name), record.get(field.name)
            for item in value if isinstance(value, list) else () if value is None else (value,):
                if field.fields:
                    self._observe(item, field.fields, place)
                elif declared := self._declared.get(place):
                    self._seen[place].add(_kind_of_value(item, declared))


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


@contextmanager
def spooled(results: Iterable[Result], schemas: Schemas, types: bool) -> Iterator[Spool]:
    with TemporaryFile() as file:
        spool = Spool(file, schemas, types)
        try:
            for result in results:
                spool.add(result)
            file.flush()
        except OSError as error:
            with suppress(OSError):  # Closing tries the failed write again, and that error would hide this one.
                file.close()
            raise UnweaveError(
                f"Cannot keep the results in {gettempdir()}: {error.strerror}. TMPDIR can name another folder."
            ) from error
        yield spool
