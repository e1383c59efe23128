"""The edits that a person can make. Each turns a sheet into a new one, and says in a sentence what it did."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from unweave.auto.examples import is_same
from unweave.core.errors import LearnError
from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.schema import FieldPath, main_list, values_at, walk
from unweave.core.wording import counted
from unweave.rules import AutoField
from unweave.studio.cells import Address, Place, cell_at, clicks_at
from unweave.studio.changes import changes_between, count_of
from unweave.studio.examples import forgotten, renamed, retracted
from unweave.studio.fields import column_paths, field_at, free_name, moved, with_field
from unweave.studio.mending import Mending
from unweave.studio.picking import Pick, Shape
from unweave.studio.sheet import Sheet
from unweave.studio.teaching import taught

type _Index = Annotated[int, Meta(ge=0)]


class Outcome(NamedTuple):
    """`path` is the field that the edit was about, if it is still there."""

    sheet: Sheet
    message: str
    path: FieldPath = ()


class _Edit(Struct, frozen=True, tag=str.lower, tag_field="kind", forbid_unknown_fields=True):
    pass


class Add(_Edit, frozen=True):
    """A new field, which has the value at `place`: `one` value, one of `many`, or the first of a new list of `records`.

    It joins the list at `holder`, or the page if that is empty. Without one it goes where the place suggests.
    """

    place: Place
    name: str
    shape: Shape = "one"
    list_name: str = "items"
    holder: FieldPath | None = None

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        pick, fields = Pick(sheet, document, self.place.node), sheet.template.fields
        holder = pick.holder if self.holder is None else self.holder
        is_list = self.shape == "records"
        new = (*holder, free_name(self.list_name if is_list else self.name, fields, holder))
        path = (*new, free_name(self.name, [], ())) if is_list else new
        places = pick.items(self.place) if self.shape == "many" else [self.place]
        value: Any = [place.value for place in places] if self.shape == "many" else self.place.value
        data = pick.nested(new, [{path[-1]: value}] if is_list else value)
        example = Example(source=document.page.source, data=data, clicks=clicks_at(places, path))
        examples = [*sheet.examples, example]
        if self.shape == "many" and (known := pick.discovered_list(holder, places)):
            changed = sheet.edited(with_field(fields, new, replace(known, name=new[-1])), examples).profiled(new)
        elif is_list and (known := pick.discovered_records(holder)):
            numbers = [replace(field) for field in known.fields if field.thread_number and field.name != path[-1]]
            begun = replace(known, name=new[-1], fields=[AutoField(name=path[-1]), *numbers])
            changed = taught(sheet.edited(with_field(fields, new, begun), sheet.examples), path, examples).profiled(new)
        else:
            changed = taught(sheet, new, examples)
        if not any(is_same(self.place.value, each, document.base_url) for each in _found(changed, document, path)):
            raise LearnError(f"No rule gives this value as {'.'.join(path)}.")
        return _added(_with_main_list(changed, new), path)


class Restore(_Edit, frozen=True):
    """Add the column that has `path` among the sheet's candidates."""

    path: FieldPath
    name: str

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        fields, path = sheet.candidates.added_to(sheet.template.fields, self.path, free_name(self.name, [], ()))
        before = dict(walk(sheet.template.fields))
        new = next(path[:depth] for depth in range(1, len(path) + 1) if path[:depth] not in before)
        return _added(_with_main_list(sheet.edited(fields, sheet.examples).profiled(new), new), path)


class Correct(_Edit, frozen=True):
    """The cell `at` should hold the value at `place`, or with None nothing. A list of single values gains one."""

    at: Address
    place: Place | None

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        cell = cell_at(sheet.template.fields, document, sheet.record(document), self.at)
        mending, right = Mending(sheet, cell), self.place.value if self.place else None
        many = field_at(sheet.template.fields, cell.path).many
        example = cell.holding([right] if many else right, [self.place]) if self.place else mending.example(cell, [])

        def is_right(values: Sequence[str]) -> bool:
            return any(is_same(right, each, document.base_url) for each in values) if right else not values

        return _mended(sheet, mending.best(retracted(sheet.examples, cell, right), example, is_right), cell.path)


class Reject(_Edit, frozen=True):
    """The cell `at` holds a wrong value. `item` says which, in a list of single values."""

    at: Address
    item: _Index | None = None

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        cell = cell_at(sheet.template.fields, document, sheet.record(document), self.at)
        wrong = cell.values if self.item is None else cell.values[self.item : self.item + 1]
        if not wrong:
            raise LearnError("There is no value here. Pick the right one in the page.")
        mending = Mending(sheet, cell)
        example = mending.example(cell, wrong, is_wrong=True)
        return _mended(sheet, mending.best(retracted(sheet.examples, cell), example, set(wrong).isdisjoint), cell.path)


class Rename(_Edit, frozen=True):
    path: FieldPath
    name: str

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        fields, holder = sheet.template.fields, self.path[:-1]
        old = field_at(fields, self.path)
        name = free_name(self.name, fields, holder)
        fields = with_field(fields, self.path, replace(old, name=name))
        if holder and (records := field_at(fields, holder)).own_page and records.own_page.field == old.name:
            fields = with_field(fields, holder, replace(records, own_page=replace(records.own_page, field=name)))
        changed = sheet.edited(fields, renamed(sheet.examples, self.path, name))
        return Outcome(changed, f"Renamed {'.'.join(self.path)} to {name}.", (*holder, name))


class Move(_Edit, frozen=True):
    """Put the field or list at `path` at `index` among those beside it."""

    path: FieldPath
    index: _Index

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        changed = sheet.edited(moved(sheet.template.fields, self.path, self.index), sheet.examples)
        return Outcome(changed, f"Moved {'.'.join(self.path)}.", self.path)


class Delete(_Edit, frozen=True):
    """Delete the fields or lists at `paths`."""

    paths: Sequence[FieldPath]

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        deleted = _columns_at(sheet, self.paths)
        what = ".".join(self.paths[0]) if len(self.paths) == 1 else counted(len(deleted), "field")
        return Outcome(_without(sheet, deleted), f"Deleted {what}.")


class Keep(_Edit, frozen=True):
    """Delete all but the fields or lists at `paths`."""

    paths: Sequence[FieldPath]

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        kept = _columns_at(sheet, self.paths)
        others = [path for path in column_paths(sheet.template.fields) if path not in kept]
        message = f"Kept {counted(len(kept), 'field')} and deleted {len(others)}." if kept else "Deleted all fields."
        return Outcome(_without(sheet, others), message)


type Edit = Add | Restore | Correct | Reject | Rename | Move | Delete | Keep


def _columns_at(sheet: Sheet, paths: Sequence[FieldPath]) -> list[FieldPath]:
    for path in paths:
        field_at(sheet.template.fields, path)
    return [own for own in column_paths(sheet.template.fields) if any(own[: len(path)] == path for path in paths)]


def _without(sheet: Sheet, columns: Sequence[FieldPath]) -> Sheet:
    fields, examples = sheet.template.fields, sheet.examples
    for path in columns:
        # The numbers of a thread may have gone with its last column.
        if path in column_paths(fields):
            fields, examples = with_field(fields, path, None), forgotten(examples, path)
    # An example may say that a list is empty, and so name none of its columns.
    for path in dict(walk(sheet.template.fields)).keys() - dict(walk(fields)).keys() - set(columns):
        examples = forgotten(examples, path)
    return sheet.edited(fields, examples)


def _with_main_list(sheet: Sheet, new: FieldPath) -> Sheet:
    """A `new` list gives the rows of a table that has none, unless the pages are about one thing."""
    fields = sheet.template.fields
    field = field_at(fields, new)
    if field.fields:
        is_listing = len(fields) == 1 or main_list(sheet.candidates.template.fields) is not None
        field.main = len(new) == 1 and is_listing and not main_list([each for each in fields if each is not field])
    return sheet


def _found(sheet: Sheet, document: Document, path: FieldPath) -> list[str]:
    return values_at([sheet.records_with(path)[document]], path)


def _added(sheet: Sheet, path: FieldPath) -> Outcome:
    found = [len(_found(sheet, document, path)) for document in sheet.documents]
    extent = f"{counted(sum(found), 'value')} on {sum(map(bool, found))} of {counted(len(found), 'page')}"
    return Outcome(sheet, f"Added {'.'.join(path)}: {extent}.", path)


def _mended(before: Sheet, after: Sheet, path: FieldPath) -> Outcome:
    changes = changes_between(before, after)
    extent = f"{counted(count_of(changes), 'cell')} changed on {counted(len(changes), 'page')}"
    return Outcome(after, f"Learned {'.'.join(path)} again: {extent}.", path)
