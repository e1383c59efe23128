"""Results as a data frame of pandas or polars: the flat table that CSV would hold."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from unweave.core.extras import require
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.sinks.flat import FlatTable, choose_table, left_out
from unweave.sinks.output import schemas_of
from unweave.sinks.spool import Spool, spooled
from unweave.sinks.union import is_one_table, unite


def to_pandas(
    results: Iterable[Result], templates: Sequence[Template], *, types: bool = False, table: str | None = None
) -> Any:
    """The main list, or `table`, as a pandas DataFrame. `types` says that the results were converted."""
    pandas = require("pandas", "pandas")
    columns, kinds = _columns(results, templates, types, table)
    # By itself, pandas turns whole numbers into floats as soon as one is missing.
    return pandas.DataFrame(columns).astype({name: "Int64" for name, kind in kinds.items() if kind == "integer"})


def to_polars(
    results: Iterable[Result], templates: Sequence[Template], *, types: bool = False, table: str | None = None
) -> Any:
    """The main list, or `table`, as a polars DataFrame. `types` says that the results were converted."""
    polars = require("polars", "polars")
    columns, kinds = _columns(results, templates, types, table)
    # A column with no value in this run would otherwise have no type.
    known = {"text": polars.String, "integer": polars.Int64, "real": polars.Float64, "date": polars.Date}
    return polars.DataFrame(
        columns, schema_overrides={name: known[kind] for name, kind in kinds.items() if kind in known}
    )


def native_rows(table: FlatTable, spool: Spool) -> Iterator[list[Any]]:
    """The rows of `table`, with one Python type in each column."""
    typed = [
        (index, column.path) for index, column in enumerate(table.columns, 1) if spool.kinds.of(column.path) != "text"
    ]
    for result in spool:
        for row in table.rows(result):
            for index, path in typed:
                cell = row[index]
                row[index] = (
                    [spool.kinds.native(one, path) for one in cell]
                    if isinstance(cell, list)
                    else spool.kinds.native(cell, path)
                )
            yield row


def _columns(
    results: Iterable[Result], templates: Sequence[Template], types: bool, name: str | None
) -> tuple[dict[str, list[Any]], dict[str, str]]:
    """The values of each column, and the kind of those that hold single values."""
    schemas = schemas_of(templates, types)
    if is_one_table(templates, name):
        (results, schemas), name = unite(results, schemas, types), None
    with spooled(results, schemas, types) as spool:
        table = choose_table(schemas, name, spool.pages)
        rows = list(native_rows(table, spool))
    # A frame has no summary, and pages without a row must not go unnoticed.
    for note in left_out([], {}, spool.pages):
        warnings.warn(note, stacklevel=4)
    kinds = {column.name: spool.kinds.of(column.path) for column in table.columns if not column.many}
    columns = {title: [row[index] for row in rows] for index, title in enumerate(table.header)}
    return columns, kinds | {"source": "text", "problems": "text"}
