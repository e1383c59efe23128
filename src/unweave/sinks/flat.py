"""One list as a flat table, each row with the fields of the records and the page around it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from unweave.core.result import Result
from unweave.core.schema import Field, FieldPath, main_path
from unweave.core.wording import counted
from unweave.sinks.names import Names
from unweave.sinks.output import Schemas
from unweave.sinks.tables import Table, chains_of, find_chain, table_of, value_at

# The summary is no place for all the lists of a large site.
_NAMES_SHOWN = 6


class Column(NamedTuple):
    name: str
    level: int
    """Which table of the chain it comes from."""
    inside: FieldPath
    path: FieldPath
    """The whole path, from the template's name."""
    many: bool


class FlatTable:
    """Rows begin with `source` and end with `problems`. A list of single values stays a list, in one cell.

    Without `with_page`, only `source` tells of the page, and a page whose list is empty has no row.
    """

    def __init__(self, chain: Sequence[Table], with_page: bool = True) -> None:
        self._with_page = with_page
        self.chain = chain
        self.name = chain[-1].name
        self.template = chain[0].name
        self.columns = [column for column in _columns(chain) if with_page or column.level]
        self.header = ["source", *(column.name for column in self.columns), "problems"]

    def rows(self, result: Result) -> Iterator[list[Any]]:
        """The rows of one page. A record whose list is empty still gives one, so that its own fields are kept."""
        if result.data is None or result.template != self.template:
            return
        problems = " ".join(problem.message for problem in result.problems) or None
        for records in self._descend([result.data]):
            if not self._with_page and records[1] is None:
                continue
            yield [
                result.source,
                *(value_at(records[column.level], column.inside) for column in self.columns),
                problems,
            ]

    def _descend(self, records: list[Any]) -> Iterator[list[Any]]:
        if len(records) == len(self.chain):
            yield records
            return
        outer, inner = self.chain[len(records) - 1 : len(records) + 1]
        for record in value_at(records[-1], inner.path[len(outer.path) :]) or [None]:
            yield from self._descend([*records, record])


def _columns(chain: Sequence[Table]) -> list[Column]:
    names = Names(["source", "problems"])
    columns: list[Column] = []
    # The innermost list is the table's subject, so its fields get the plain names.
    for level, table in reversed(list(enumerate(chain))):
        cells = [path for path, inner in table.lists.items() if not inner.holds_records and inner not in chain]
        own = []
        for inside in (*table.fields, *cells):
            plain = "_".join(inside) or table.path[-1]
            name = names.claim(plain, f"{table.path[-1]}_{plain}")
            own.append(Column(name, level, inside, table.path + inside, inside in cells))
        columns[:0] = own
    return columns


def main_table(name: str, fields: Sequence[Field]) -> FlatTable:
    """The main list of a template, or its pages if it has none."""
    page = table_of(fields, (name,))
    path = main_path(fields)
    return FlatTable([page, page.lists[path]] if path else [page])


def choose_table(schemas: Schemas, name: str | None, pages: Mapping[str | None, int]) -> FlatTable:
    """The table called `name`, or else the main table of the template with the most `pages`."""
    if name is not None:
        return FlatTable(find_chain(chains_of(schemas), name))
    commonest = max(schemas, key=lambda template: pages.get(template, 0))
    return main_table(commonest, schemas[commonest])


def left_out(tables: Sequence[FlatTable], schemas: Schemas, pages: Mapping[str | None, int]) -> list[str]:
    """Sentences on what `tables` do not hold. `pages` counts by template, and under None the pages with no data."""
    written = {table.name for flat in tables for table in flat.chain}
    missing = [
        chain[-1].name
        for chain in sorted(chains_of(schemas), key=len)
        if chain[-1].holds_records and chain[-1].name not in written and pages.get(chain[0].name)
    ]
    notes = []
    if missing:
        more = f" and {len(missing) - _NAMES_SHOWN:,} more" if len(missing) > _NAMES_SHOWN else ""
        notes.append(
            f"The table holds {tables[0].name}, and leaves out {', '.join(missing[:_NAMES_SHOWN])}{more}. "
            "Pick another with --table, or write .sqlite or .jsonl to keep them all."
        )
    if pages.get(None):
        notes.append(f"The table has no row for {counted(pages[None], 'page')} that gave no data.")
    return notes


def list_as_text(values: Sequence[Any]) -> str:
    """A list in one cell. JSON, unlike any separator, cannot be confused with the values."""
    return msgspec.json.format(msgspec.json.encode(values), indent=0).decode() if values else ""
