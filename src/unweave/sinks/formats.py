"""The choice of a writer by the ending of the output's name."""

import os
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from unweave.core.errors import InputError
from unweave.core.extras import require
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.sinks.output import Output, schemas_of

STANDARD_OUTPUT = "-"


class _Format(NamedTuple):
    module: str
    """The module of this package that has its `write`. It is imported on first use, to keep the start quick."""
    option: str | None = None
    needs: tuple[str, str] | None = None


_JSON, _CSV, _SQLITE = _Format("json"), _Format("csv", "table"), _Format("sqlite", "key")
_FORMATS = {
    ".jsonl": _JSON,
    ".ndjson": _JSON,
    ".jsonl.gz": _JSON,
    ".json": _JSON,
    ".csv": _CSV,
    ".tsv": _CSV,
    ".xlsx": _Format("excel", "table", ("xlsxwriter", "excel")),
    ".parquet": _Format("parquet", "table", ("pyarrow", "parquet")),
    ".sqlite": _SQLITE,
    ".sqlite3": _SQLITE,
    ".db": _SQLITE,
}


def write(
    results: Iterable[Result],
    path: str | os.PathLike[str] | None,
    templates: Sequence[Template],
    *,
    types: bool = False,
    table: str | None = None,
    key: str | None = None,
) -> list[str]:
    """Write `results` to `path`, whole or not at all, and return sentences for the summary.

    Without a path, JSON Lines go to standard output. `types` says that the results were converted. `table` picks the
    list of a flat format, and `key` merges into an SQLite file.
    """
    check_output(path, table=table, key=key)
    if path is None or path == STANDARD_OUTPUT:
        from unweave.sinks.json import print_lines

        print_lines(results)
        return []
    writer = import_module(f"unweave.sinks.{_format_of(path).module}")
    notes: list[str] = writer.write(results, Output(Path(path), schemas_of(templates, types), types, table, key))
    return notes


def check_output(path: str | os.PathLike[str] | None, *, table: str | None = None, key: str | None = None) -> None:
    """Raise what `write` would raise for these arguments, before any time is spent on learning."""
    format = _format_of(path)
    for option, value in (("table", table), ("key", key)):
        if value is not None and format.option != option:
            endings = ", ".join(ending for ending, other in _FORMATS.items() if other.option == option)
            raise InputError(f"--{option} needs an output file that ends in one of {endings}.")
    if format.needs:
        require(*format.needs)
    if path is not None and not Path(path).parent.is_dir():
        raise InputError(f"Cannot write {os.fspath(path)}: the folder {Path(path).parent} does not exist.")


def _format_of(path: str | os.PathLike[str] | None) -> _Format:
    if path is None or not Path(path).suffix:
        return _JSON
    for ending, format in _FORMATS.items():
        if Path(path).name.lower().endswith(ending):
            return format
    raise InputError(f"Cannot tell a format from the name {os.fspath(path)}. End it in one of {', '.join(_FORMATS)}.")
