"""The shape of a template's data, which every method describes in the same way."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from msgspec import Struct, field

Record: TypeAlias = dict[str, Any]
FieldPath: TypeAlias = tuple[str, ...]


class Field(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One key of a record. A method adds to this what it needs to find the value.

    Without `fields` the value is a string, or with `many` a list of strings. With `fields` it is a record, or with
    `many` a list of records.
    """

    name: str
    many: bool = field(default=False, name="list")
    type: str = "text"
    format: str = ""
    """How the values of this type are written, such as the decimal mark or the order of day and month."""
    filled: float = 1.0
    """The share of the samples' records that had a value."""
    seen: int = 0
    """How many values, or records, the samples held."""
    distinct: int = 0
    """How many of those values differed."""
    length: int = 0
    """Their median length."""
    look: str = ""
    """What all of them looked like, such as "number" or "link"."""
    taught_as: str = ""
    """The key that stands for this field in the wrapper's examples, so that `name` is free to change."""
    samples: Sequence[str] = ()
    fields: Sequence["Field"] = ()


def walk(fields: Sequence[Field], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Field]]:
    """Every field with its path of names, each before the fields inside it."""
    for child in fields:
        yield (*path, child.name), child
        yield from walk(child.fields, (*path, child.name))


def gather(records: Sequence[Record], name: str) -> list[Any]:
    """What `records` hold under `name`, with lists flattened and missing values left out."""
    found: list[Any] = []
    for record in records:
        value = record.get(name)
        if isinstance(value, list):
            found += value
        elif value is not None:
            found.append(value)
    return found
