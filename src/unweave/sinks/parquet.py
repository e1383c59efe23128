"""Parquet: a row for each page with nested columns, or with `table` a flat table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
import pyarrow
import pyarrow.parquet

from unweave.core.result import Result
from unweave.core.schema import Field, FieldPath
from unweave.sinks.flat import FlatTable, choose_table, left_out
from unweave.sinks.frames import native_rows
from unweave.sinks.names import Names
from unweave.sinks.output import Output, Schemas
from unweave.sinks.spool import Spool, spooled

# Rows become Arrow's compact form in small batches, and are written in groups large enough to compress and scan well.
_BATCH_ROWS = 256
_GROUP_BYTES = 32 * 1024 * 1024

_TEXT = pyarrow.string()
_ARROW_TYPES = {
    "integer": pyarrow.int64(),
    "real": pyarrow.float64(),
    "date": pyarrow.date32(),
    "datetime": pyarrow.timestamp("us"),
    "zoned": pyarrow.timestamp("us", "UTC"),
}
_PROBLEMS = pyarrow.list_(pyarrow.struct([("code", _TEXT), ("field", _TEXT), ("message", _TEXT)]))


def write(results: Iterable[Result], output: Output) -> list[str]:
    table = None if output.table is None else choose_table(output.schemas, output.table, {})
    with output.replacing() as temporary, spooled(results, output.schemas, output.types, output.kinds) as spool:
        schema, rows = _flat(table, spool) if table else _nested(output.schemas, spool)
        with temporary.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            group, size = [], 0
            for batch in _batches(rows, schema):
                group.append(batch)
                if (size := size + batch.nbytes) >= _GROUP_BYTES:
                    writer.write_table(pyarrow.Table.from_batches(group))
                    group, size = [], 0
            if group:
                writer.write_table(pyarrow.Table.from_batches(group))
    return (left_out([table], output.schemas, spool.pages) if table else []) + spool.kinds.notes()


def _batches(rows: Iterator[list[Any]], schema: Any) -> Iterator[Any]:
    while batch := [row for _, row in zip(range(_BATCH_ROWS), rows, strict=False)]:
        yield pyarrow.record_batch([list(column) for column in zip(*batch, strict=True)], schema=schema)


def _flat(table: FlatTable, spool: Spool) -> tuple[Any, Iterator[list[Any]]]:
    kinds = [(_ARROW_TYPES.get(spool.kinds.of(column.path), _TEXT), column.many) for column in table.columns]
    types = [_TEXT, *(pyarrow.list_(kind) if many else kind for kind, many in kinds), _TEXT]
    return pyarrow.schema(zip(table.header, types, strict=True)), native_rows(table, spool)


def _nested(schemas: Schemas, spool: Spool) -> tuple[Any, Iterator[list[Any]]]:
    """The fields of a single template are columns. Several templates are a column each."""
    if len(schemas) == 1:
        [(name, fields)] = schemas.items()
        path: FieldPath = (name,)
    else:
        path, fields = (), [Field(name=name, fields=own) for name, own in schemas.items() if own]
    names = Names(["source", "template", "problems"])
    columns = [(names.claim(field.name, f"data_{field.name}"), _type(field, path, spool)) for field in fields]

    def row(result: Result) -> list[Any]:
        record = (result.data if path else {result.template or "": result.data}) or {}
        values = (_native(record.get(field.name), field, path, spool) for field in fields)
        return [result.source, result.template, *values, msgspec.to_builtins(result.problems)]

    return pyarrow.schema([("source", _TEXT), ("template", _TEXT), *columns, ("problems", _PROBLEMS)]), map(row, spool)


def _type(field: Field, path: FieldPath, spool: Spool) -> Any:
    place = (*path, field.name)
    if field.fields:
        kind = pyarrow.struct([(inner.name, _type(inner, place, spool)) for inner in field.fields])
    else:
        kind = _ARROW_TYPES.get(spool.kinds.of(place), _TEXT)
    return pyarrow.list_(kind) if field.many else kind


def _native(value: Any, field: Field, path: FieldPath, spool: Spool) -> Any:
    place = (*path, field.name)
    if isinstance(value, list):
        return [_native(item, field, path, spool) for item in value]
    if isinstance(value, dict):
        inner_fields: Sequence[Field] = field.fields
        return {inner.name: _native(value.get(inner.name), inner, place, spool) for inner in inner_fields}
    return spool.kinds.native(value, place)
