"""What the samples say about each field: its type, how often it is filled, and a few of its values."""

from collections.abc import Sequence

from unweave.core.schema import Field, Record, gather
from unweave.core.values import infer_type

_SHOWN_VALUES = 3
_SHOWN_LENGTH = 60


def profile(fields: Sequence[Field], records: Sequence[Record]) -> None:
    """Fill in `fields` from the `records` that they extracted from the samples."""
    for field in fields:
        values = gather(records, field.name)
        field.filled = fill_rate(records, field.name)
        if field.fields:
            profile(field.fields, values)
        elif values:
            field.type, field.format = infer_type(values)
            field.samples = [shorten(value) for value in list(dict.fromkeys(values))[:_SHOWN_VALUES]]


def fill_rate(records: Sequence[Record], name: str) -> float:
    """The share of `records` with a value under `name`, in hundredths. Only "all" gives 1, and only "none" gives 0."""
    filled = sum(bool(record.get(name)) for record in records)
    if filled in (0, len(records)):
        return float(bool(filled))
    return min(max(round(filled / len(records), 2), 0.01), 0.99)


def shorten(value: str, length: int = _SHOWN_LENGTH) -> str:
    return value if len(value) <= length else value[: length - 1] + "…"
