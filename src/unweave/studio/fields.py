"""Changes to a tree of fields. Each gives a new tree, so that the old one stays for undo."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.core.errors import InputError
from unweave.core.schema import FieldPath, Record, gather, stated, walk
from unweave.core.wording import numbered
from unweave.rules import AutoField


def field_at(fields: Sequence[AutoField], path: FieldPath) -> AutoField:
    found = next((field for field in fields if (field.name,) == path[:1]), None)
    if found is None:
        raise InputError(f"There is no field {'.'.join(path)!r}.")
    return field_at(found.fields, path[1:]) if path[1:] else found


def column_paths(fields: Sequence[AutoField]) -> list[FieldPath]:
    """The paths of the fields that hold values, from left to right."""
    return [path for path, field in walk(fields) if not field.fields]


def fields_in(fields: Sequence[AutoField], holder: FieldPath) -> Sequence[AutoField]:
    """The fields of the list at `holder`, or with the empty path those of the page."""
    return field_at(fields, holder).fields if holder else fields


def with_field(fields: Sequence[AutoField], path: FieldPath, new: AutoField | None) -> list[AutoField]:
    """`fields` with `new` at `path`, or with nothing there. A list goes with its last field."""
    if path[1:]:
        holder = field_at(fields, path[:1])
        inner = with_field(holder.fields, path[1:], new)
        new = replace(holder, fields=inner) if stated(inner) else None
    changed = [new if field.name == path[0] else field for field in fields]
    if all(field.name != path[0] for field in fields):
        # Values come before lists, so that a wide list does not push them out of sight.
        first_list = next((index for index, field in enumerate(fields) if field.fields), len(fields))
        changed.insert(len(fields) if new and new.fields else first_list, new)
    return [field for field in changed if field]


def moved(fields: Sequence[AutoField], path: FieldPath, index: int) -> list[AutoField]:
    """`fields`, with the one at `path` put at `index` among those beside it."""
    field, holder = field_at(fields, path), path[:-1]
    siblings = [other for other in fields_in(fields, holder) if other is not field]
    siblings.insert(index, field)
    return with_field(fields, holder, replace(field_at(fields, holder), fields=siblings)) if holder else siblings


def only(fields: Sequence[AutoField], path: FieldPath) -> list[AutoField]:
    """Just the field at `path`, in the lists around it."""
    field = field_at(fields, path[:1])
    return [replace(field, fields=only(field.fields, path[1:])) if path[1:] else field]


def unused_name(name: str, fields: Sequence[AutoField]) -> str:
    """`name`, with a number if one of `fields` has it already."""
    return next(free for free in numbered(name) if all(field.name != free for field in fields))


def free_name(name: str, fields: Sequence[AutoField], holder: FieldPath) -> str:
    """`name` without the space around it, if a field of the list at `holder` may have it."""
    name = name.strip()
    if not name or "." in name or not name.isprintable():
        raise InputError("A field needs a name of visible characters, with no dot in it.")
    if any(field.name == name for field in fields_in(fields, holder)):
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
