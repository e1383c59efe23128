"""The data of all pages as a file. A format that holds tables gets the one on the screen."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec.structs import replace

import unweave
from unweave.core.errors import InputError
from unweave.core.schema import Field, FieldPath, Record, gather, main_list
from unweave.sinks import write

type Format = Literal["csv", "xlsx", "parquet", "jsonl", "json", "sqlite"]


def download(pages: Iterable[object], wrapper: unweave.Wrapper, shown: str, format: Format) -> tuple[bytes, list[str]]:
    """The file's content, and the writer's notes. `shown` is the name of the template on the screen."""
    results: Iterable[unweave.Result] = unweave.extract(pages, wrapper)
    templates, table = list(wrapper.templates), None
    if format in ("csv", "xlsx", "parquet"):
        template = next((each for each in templates if each.name == shown), None)
        if template is None:
            raise InputError("This table has no fields yet. Click a value in the page to add one.")
        rows = _row_path(template.fields)
        templates, table = [replace(template, fields=_flat_fields(template.fields, rows))], ".".join((shown, *rows))
        results = (
            replace(result, data=result.data and _flat_record(template.fields, result.data, rows))
            for result in results
            if result.template in (shown, None)
        )
    with TemporaryDirectory() as folder:
        path = Path(folder, f"data.{format}")
        notes = write(results, path, templates, table=table)
        return path.read_bytes(), notes


def _row_path(fields: Sequence[Field]) -> FieldPath:
    """The way to the records that become rows: through the main or first list, the first inside that, and so on."""
    first = main_list(fields) or next((field for field in fields if field.many and field.fields), None)
    return (first.name, *_row_path(first.fields)) if first else ()


def _flat_fields(fields: Sequence[Field], rows: FieldPath, in_other_list: bool = False) -> list[Field]:
    """`fields`, where each list of records off the way to the `rows` is a list of single values for each column."""

    def flat(field: Field) -> Field:
        if not field.fields:
            return replace(field, many=field.many or in_other_list)
        if (field.name,) == rows[:1]:
            return replace(field, fields=_flat_fields(field.fields, rows[1:]))
        return replace(field, many=False, fields=_flat_fields(field.fields, (), in_other_list or field.many))

    return [*map(flat, fields)]


def _flat_record(fields: Sequence[Field], record: Record, rows: FieldPath) -> Record:
    flat = dict(record)
    for field in (field for field in fields if field.fields):
        inner = gather([record], field.name)
        if (field.name,) == rows[:1]:
            flat[field.name] = [_flat_record(field.fields, each, rows[1:]) for each in inner]
        elif field.many:
            flat[field.name] = _by_column(field.fields, inner)
        elif inner:
            flat[field.name] = _flat_record(field.fields, inner[0], ())
    return flat


def _by_column(fields: Sequence[Field], records: Sequence[Record]) -> Record:
    """A missing value keeps its place, so that the lists of two columns still pair up."""
    return {
        field.name: _by_column(field.fields, gather(records, field.name))
        if field.fields
        else gather(records, field.name)
        if field.many
        else [record.get(field.name) for record in records]
        for field in fields
    }
