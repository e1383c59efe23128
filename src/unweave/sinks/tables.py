"""Nested records seen as tables: one for the pages of each template, and one for each list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from unweave.core.errors import InputError
from unweave.core.schema import Field, FieldPath, Record, paths_called
from unweave.sinks.output import Schemas


@dataclass(frozen=True, eq=False)
class Table:
    """The records at one place of a template. A list of single values is a table whose one field has an empty path."""

    path: FieldPath
    """The template's name, then the names of the fields that lead to the list."""
    fields: dict[FieldPath, Field]
    """The single values, by their path inside a record. A record within a record adds to these."""
    lists: dict[FieldPath, Table]

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def holds_records(self) -> bool:
        return () not in self.fields

    def walk(self, above: tuple[Table, ...] = ()) -> Iterator[tuple[Table, ...]]:
        """This table and each one under it, as the chain of tables from the page down to it."""
        yield (*above, self)
        for table in self.lists.values():
            yield from table.walk((*above, self))


def table_of(fields: Sequence[Field], path: FieldPath) -> Table:
    table = Table(path, {}, {})
    _add_fields(table, fields, ())
    return table


def _add_fields(table: Table, fields: Sequence[Field], inside: FieldPath) -> None:
    for field in fields:
        place = (*inside, field.name)
        if field.many and field.fields:
            table.lists[place] = table_of(field.fields, table.path + place)
        elif field.many:
            table.lists[place] = Table(table.path + place, {(): field}, {})
        elif field.fields:
            _add_fields(table, field.fields, place)
        else:
            table.fields[place] = field


def chains_of(schemas: Schemas) -> list[tuple[Table, ...]]:
    """Every table of every template, as the chain from the page's table down to it."""
    return [chain for name, fields in schemas.items() for chain in table_of(fields, (name,)).walk()]


def find_chain(chains: Sequence[tuple[Table, ...]], name: str) -> tuple[Table, ...]:
    """The table that is called `name`, in full (`author.books`) or by the end of its path (`books`)."""
    by_name = {chain[-1].name: chain for chain in chains}
    found = paths_called(name, by_name)
    if len(found) == 1:
        return by_name[found[0]]
    choices = ", ".join(found or by_name)
    raise InputError(f"{'Several tables are' if found else 'No table is'} called {name!r}. Choose one of: {choices}.")


def value_at(record: Record | None, path: FieldPath) -> Any:
    value: Any = record
    for name in path:
        value = value.get(name) if value else None
    return value
