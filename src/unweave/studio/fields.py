"""Changes to a tree of fields. Each gives a new tree, so that the old one stays for undo."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.core.errors import InputError
from unweave.core.schema import FieldPath, Record, gather
from unweave.rules import AutoField


def field_at(fields: Sequence[AutoField], path: FieldPath) -> AutoField:
    found = next((field for field in fields if (field.name,) == path[:1]), None)
    if found is None:
        raise InputError(f"There is no field {'.'.join(path)!r}.")
    return field_at(found.fields, path[1:]) if path[1:] else found


def with_field(fields: Sequence[AutoField], path: FieldPath, new: AutoField | None) -> list[AutoField]:
    """`fields` with `new` at `path`, or with nothing there. A list goes with its last field."""
    if path[1:]:
        holder = field_at(fields, path[:1])
        inner = with_field(holder.fields, path[1:], new)
        new = replace(holder, fields=inner) if inner else None
    changed = [new if field.name == path[0] else field for field in fields]
    if all(field.name != path[0] for field in fields):
        # Values come before lists, so that a wide list does not push them out of sight.
        first_list = next((index for index, field in enumerate(fields) if field.fields), len(fields))
        changed.insert(len(fields) if new and new.fields else first_list, new)
    return [field for field in changed if field]


def free_name(name: str, fields: Sequence[AutoField], holder: FieldPath) -> str:
    """`name` without the space around it, if a field of the list at `holder` may have it."""
    name = name.strip()
    if not name or "." in name or not name.isprintable():
        raise InputError("A field needs a name of visible characters, with no dot in it.")
    if any(field.name == name for field in (field_at(fields, holder).fields if holder else fields)):
        raise InputError(f"There is already a field named {'.'.join((*holder, name))!r}.")
    return name


def tied_to(said: Sequence[Record], fields: Sequence[AutoField]) -> list[AutoField]:
    """`fields`, with those marked as taught that the examples' records name. Learning again goes by these marks."""
    return [
        replace(
            field,
            taught_as=field.name if any(field.name in record for record in said) else "",
            fields=tied_to(gather(said, field.name), field.fields) if field.fields else (),
        )
        for field in fields
    ]
