"""The edits that a person can make. Each turns a sheet into a new one, and says in a sentence what it did."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from unweave.core.errors import LearnError
from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.schema import FieldPath, values_at
from unweave.core.wording import counted
from unweave.studio.cells import Address, Cell, cell_at
from unweave.studio.examples import forgotten, renamed, retracted
from unweave.studio.fields import field_at, free_name, with_field
from unweave.studio.picking import Pick
from unweave.studio.sheet import Sheet
from unweave.studio.teaching import steadying_examples, taught


class Outcome(NamedTuple):
    """`path` is the field that the edit was about, if it is still there."""

    sheet: Sheet
    message: str
    path: FieldPath = ()


class _Edit(Struct, frozen=True, tag=str.lower, tag_field="kind", forbid_unknown_fields=True):
    pass


class Add(_Edit, frozen=True):
    """A new field, which has `value` at the element `node`.

    It joins the innermost record around that element, with `one` value or `many`, or starts a new list of `records`.
    """

    node: int
    value: str
    name: str
    shape: Literal["one", "many", "records"] = "one"
    list_name: str = "items"

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        pick = Pick(sheet, document, self.node)
        holder = tuple(step.field.name for step in pick.steps)
        cell = pick.cell(
            free_name(self.list_name if self.shape == "records" else self.name, sheet.template.fields, holder)
        )
        path = cell.path
        if self.shape == "records":
            path = (*path, free_name(self.name, [], ()))
            example = cell.holding([{path[-1]: self.value}])
        else:
            example = cell.holding(pick.series(self.value) if self.shape == "many" else self.value)
        changed = taught(sheet, cell.path, sheet.examples, [example])
        found = [len(values_at([record], path)) for record in changed.records.values()]
        extent = f"{counted(sum(found), 'value')} on {sum(map(bool, found))} of {counted(len(found), 'page')}"
        return Outcome(changed, f"Added {'.'.join(path)}: {extent}.", path)


class Correct(_Edit, frozen=True):
    """The cell `at` should hold `value`, or with None nothing. In a list of single values, `value` is one more."""

    at: Address
    value: str | None

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        cell = cell_at(sheet.template.fields, document, sheet.records[document], self.at)
        many = field_at(sheet.template.fields, cell.path).many
        example = cell.holding(([self.value] if self.value else []) if many else self.value)
        return _put_right(sheet, cell, retracted(sheet.examples, cell, self.value), example)


class Reject(_Edit, frozen=True):
    """The cell `at` holds a wrong value. `value` says which, in a list of single values."""

    at: Address
    value: str | None = None

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        cell = cell_at(sheet.template.fields, document, sheet.records[document], self.at)
        wrong = ([self.value] if self.value else cell.value) if isinstance(cell.value, list) else cell.value
        if not wrong:
            raise LearnError("There is no value here. Pick the right one in the page.")
        return _put_right(sheet, cell, retracted(sheet.examples, cell), cell.not_holding(wrong))


class Rename(_Edit, frozen=True):
    path: FieldPath
    name: str

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        fields, holder = sheet.template.fields, self.path[:-1]
        old = field_at(fields, self.path)
        name = free_name(self.name, fields, holder)
        changed = sheet.edited(
            with_field(fields, self.path, replace(old, name=name)), renamed(sheet.examples, self.path, name)
        )
        return Outcome(changed, f"Renamed {'.'.join(self.path)} to {name}.", (*holder, name))


class Delete(_Edit, frozen=True):
    """Delete the field or list at `path`. The empty path deletes all."""

    path: FieldPath

    def apply(self, sheet: Sheet, document: Document) -> Outcome:
        if not self.path:
            return Outcome(sheet.edited([], []), "Deleted all fields.")
        field_at(sheet.template.fields, self.path)
        fields = with_field(sheet.template.fields, self.path, None)
        return Outcome(sheet.edited(fields, forgotten(sheet.examples, self.path)), f"Deleted {'.'.join(self.path)}.")


type Edit = Add | Correct | Reject | Rename | Delete


def _put_right(sheet: Sheet, cell: Cell, earlier: Sequence[Example], example: Example) -> Outcome:
    """Teach `example`, and keep as much of the column as goes with it."""
    path, remark = cell.path, ""
    try:
        changed = taught(sheet, path, earlier, [*steadying_examples(sheet, cell), example])
    except LearnError as error:
        if not values_at([example.data], path):
            raise LearnError(f"{error} Pick the right value in the page, or delete the field.") from None
        # The whole column may be wrong, and with it the values that were taken on trust before.
        without = forgotten(earlier, path)
        changed = taught(sheet, path, without, [example])
        remark = " Its earlier examples did not fit, and were dropped." * (without != earlier)
    return Outcome(changed, f"Learned {'.'.join(path)} again: {_difference(sheet, changed, path)}.{remark}", path)


def _difference(before: Sheet, after: Sheet, path: FieldPath) -> str:
    changes = []
    for document in before.documents:
        old, new = (Counter(values_at([sheet.records[document]], path)) for sheet in (before, after))
        changes.append(max((old - new).total(), (new - old).total()))
    return f"{counted(sum(changes), 'value')} changed on {counted(sum(map(bool, changes)), 'page')}"
