"""The ways to read one text, and how a column chooses among them.

`1.320` and `04/05/2020` each have two readings. Their neighbours in the column usually have one, which decides.
"""

from collections.abc import Mapping, Sequence

type Readings[Value] = Mapping[str, Value]
"""What a text means under each format that can read it. Empty if it is not of the type at all."""

ANY_FORMAT = ""
"""As a key, a text that reads the same under every format. As a column's format, one that the samples left open."""


def shared_formats[Value](column: Sequence[Readings[Value]]) -> set[str]:
    """The formats that can read the whole column."""
    telling = [set(readings) for readings in column if ANY_FORMAT not in readings]
    return set.intersection(*telling) if telling else {ANY_FORMAT}


def decide_format[Value](column: Sequence[Readings[Value]]) -> str | None:
    """The column's format, or None if no format reads all of it, or two read it differently."""
    formats = shared_formats(column)
    if len(formats) <= 1:
        return next(iter(formats), None)
    agreed = all(len({readings.get(name) for name in formats}) == 1 for readings in column)
    return ANY_FORMAT if agreed else None


def choose[Value](readings: Readings[Value], format: str) -> Value | None:
    """The meaning under `format`. Where that is open, the meaning that all readings agree on."""
    if format != ANY_FORMAT:
        return readings.get(format, readings.get(ANY_FORMAT))
    meanings = set(readings.values())
    return meanings.pop() if len(meanings) == 1 else None
