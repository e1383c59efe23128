"""The cells of the table, and how an example speaks of one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct

from unweave.core.errors import InputError
from unweave.core.examples import Click, Example
from unweave.core.html import Document
from unweave.core.schema import FieldPath, Record, gather
from unweave.rules import AutoField
from unweave.studio.fields import field_at

type Address = tuple[str | int, ...]
"""The names and indexes that lead to a value of a page, such as ("books", 2, "title")."""

# An example tells its record by this many other values. One alone may also be that of an inner list.
KEY_VALUES = 2


class Place(Struct, frozen=True):
    """A value where it stands on a page. See `Click`."""

    node: int
    value: str
    attribute: str = ""
    start: int | None = None


class Step(NamedTuple):
    """The record at `position` among the `records` of a list."""

    field: AutoField
    records: Sequence[Record]
    position: int

    @property
    def record(self) -> Record:
        return self.records[self.position]

    def key_values(self, apart_from: str) -> Record:
        """The values that best tell this record from the others, and are the easiest to find again."""

        def weakness(field: AutoField) -> tuple[bool, int, bool, float]:
            rule = field.rule
            is_unseen = rule is None or bool((rule.within or rule).attribute)
            twins = gather(self.records, field.name).count(self.record[field.name])
            return is_unseen, twins, field.cut is not None, -field.filled

        own = [
            field
            for field in self.field.fields
            if isinstance(self.record.get(field.name), str)
            and field.name != apart_from
            and not (field.rule and field.rule.heading)
        ]
        return {field.name: self.record[field.name] for field in sorted(own, key=weakness)[:KEY_VALUES]}


@dataclass(frozen=True)
class Cell:
    """The place of the field `name` in one record of a page. The field need not exist yet."""

    document: Document
    data: Record
    steps: tuple[Step, ...]
    name: str

    @property
    def path(self) -> FieldPath:
        return (*(step.field.name for step in self.steps), self.name)

    @property
    def address(self) -> Address:
        return (*(part for step in self.steps for part in (step.field.name, step.position)), self.name)

    @property
    def value(self) -> Any:
        return (self.steps[-1].record if self.steps else self.data).get(self.name)

    @property
    def values(self) -> list[Any]:
        return gather([{self.name: self.value}], self.name)

    def holding(self, value: Any, places: Sequence[Place]) -> Example:
        """The example that this cell holds `value`, at `places` if those are known."""
        data = self._nested(value, with_keys=True)
        return Example(source=self.document.page.source, data=data, clicks=clicks_at(places, self.path))

    def not_holding(self, value: Any, places: Sequence[Place]) -> Example:
        """The example that `value` is wrong. With other values it would deny the whole record."""
        wrong = self._nested(value, with_keys=False)
        return Example(source=self.document.page.source, wrong=wrong, clicks=clicks_at(places, self.path))

    def _nested(self, value: Any, with_keys: bool) -> Record:
        name = self.name
        record = {name: value}
        for step in reversed(self.steps):
            whole = step.key_values(apart_from=name) | record if with_keys else record
            name = step.field.name
            record = {name: [whole] if step.field.many else whole}
        return record


def clicks_at(places: Sequence[Place], path: FieldPath) -> tuple[Click, ...]:
    return tuple(
        Click(field=path, value=place.value, node=place.node, attribute=place.attribute, start=place.start)
        for place in places
    )


def cell_at(fields: Sequence[AutoField], document: Document, data: Record, address: Address) -> Cell:
    path = tuple(map(str, address[::2]))
    found = next((cell for cell in column(fields, document, data, path) if cell.address == address), None)
    if found is None or field_at(fields, path).fields:
        raise InputError("That value is no longer in the table.")
    if field_at(fields, path).thread_number:
        raise InputError("This number tells the record's place in its thread, so it cannot be changed.")
    return found


def column(fields: Sequence[AutoField], document: Document, data: Record, path: FieldPath) -> Iterator[Cell]:
    """The cells of one field on one page."""

    def below(record: Record, steps: tuple[Step, ...]) -> Iterator[Cell]:
        field = field_at(fields, path[: len(steps) + 1])
        if len(steps) + 1 == len(path):
            yield Cell(document, data, steps, field.name)
        elif field.fields:
            records = gather([record], field.name)
            for position, inner in enumerate(records):
                yield from below(inner, (*steps, Step(field, records, position)))

    return below(data, ())
