"""The choice of a writer by the ending of the output's name."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from unweave.core.errors import InputError
from unweave.core.extras import require
from unweave.core.files import DATABASE_ENDINGS, has_content
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.sinks.flat import choose_table
from unweave.sinks.health import Health
from unweave.sinks.kinds import Kinds
from unweave.sinks.output import Output, schemas_of
from unweave.sinks.union import is_one_table, unite
from unweave.upkeep import Tally

STANDARD_OUTPUT = "-"
_WRAPPER_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:format|templates)"\s*:')
_SNIFFED_BYTES = 256


class _Format(NamedTuple):
    module: str
    """The module of this package that has its `write`. It is imported on first use, to keep the start quick.

    It may also have `check`, which refuses an existing file, `with_problems`, which tells each page what the format
    cannot hold, and `sources_in`, which lists the pages of an earlier output.
    """
    option: str | None = None
    needs: tuple[str, str] | None = None

    def function(self, name: str) -> Any:
        return getattr(import_module(f"unweave.sinks.{self.module}"), name, None)


_JSON, _CSV = _Format("json"), _Format("csv", "table")
_FORMATS = {
    ".jsonl": _JSON,
    ".ndjson": _JSON,
    ".jsonl.gz": _JSON,
    ".json": _JSON,
    ".csv": _CSV,
    ".tsv": _CSV,
    ".xlsx": _Format("excel", "table", ("xlsxwriter", "excel")),
    ".parquet": _Format("parquet", "table", ("pyarrow", "parquet")),
    **dict.fromkeys(DATABASE_ENDINGS, _Format("sqlite", "key")),
}


def write(
    results: Iterable[Result],
    path: str | os.PathLike[str] | None,
    templates: Sequence[Template],
    *,
    types: bool = False,
    table: str | None = None,
    key: str | None = None,
    tally: Tally | None = None,
    is_complete: Callable[[], bool] = lambda: False,
    part_of: Kinds | None = None,
    failure: str | None = None,
) -> list[str]:
    """Write `results` to `path`, whole or not at all, and return sentences for the summary.

    Without a path, JSON Lines go to standard output. `types` says that the results were converted. `table` picks the
    list of a flat format, and `key` merges into an SQLite file. `tally` counts the results as they are written.
    `is_complete` is asked after the last: if the run is the whole site, a merge takes the pages that it lacks for gone.

    A bad run leaves an earlier output as it was, and raises BadRunError. So does one of whose `failure` the caller
    knows. A file that is `part_of` a larger run is not
    judged by itself, and shares the kinds of its columns with the other parts.
    """
    check_output(path, table=table, key=key)
    tally = tally or Tally()
    if path is None or path == STANDARD_OUTPUT:
        from unweave.sinks.json import print_lines

        print_lines(tally.watch(results, templates))
        return []
    format = _format_of(path)
    are_alike = is_one_table(templates, table)
    is_united = are_alike and format.option == "table"
    schemas = schemas_of(templates, types)
    output = Output(Path(path), schemas, types, None if is_united else table, key, part_of or Kinds(), are_alike)
    only = choose_table(schemas, output.table, {}).template if output.table else None
    health = Health(partial(format.function("sources_in") or _sources_in, output.path), only)
    if with_problems := format.function("with_problems"):
        results = with_problems(results, output)
    results = health.watch(tally.watch(results, templates))
    if part_of is None:
        has_drifted = partial(health.has_drifted, tally, templates)
        output = replace(
            output, failure=lambda: failure or health.failure(), has_drifted=has_drifted, is_complete=is_complete
        )
    if is_united:
        results, schemas = unite(results, schemas, types)
        output = replace(output, schemas=schemas, table=choose_table(schemas, None, {}).name)
    notes: list[str] = format.function("write")(results, output)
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
    if path is None or path == STANDARD_OUTPUT:
        return
    if not (file := Path(path)).parent.is_dir():
        raise InputError(f"Cannot write {file}: the folder {file.parent} does not exist.")
    if not has_content(file):
        return
    if check := format.function("check"):
        check(file, key)
    elif _is_wrapper(file):
        raise InputError(f"{file} is a wrapper, and would be lost. Use it with -w, and choose another name for -o.")


def default_table(path: str, templates: Sequence[Template], pages: Mapping[str | None, int]) -> str | None:
    """The table that this output holds, if that depends on how many `pages` each template has."""
    if _format_of(path) is not _CSV or is_one_table(templates):
        return None
    return choose_table(schemas_of(templates, False), None, pages).name


def _format_of(path: str | os.PathLike[str] | None) -> _Format:
    if path is None or not Path(path).suffix:
        return _JSON
    for ending, format in _FORMATS.items():
        if Path(path).name.lower().endswith(ending):
            return format
    raise InputError(f"Cannot tell a format from the name {os.fspath(path)}. End it in one of {', '.join(_FORMATS)}.")


def _is_wrapper(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _WRAPPER_START.match(file.read(_SNIFFED_BYTES)) is not None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _sources_in(path: Path) -> Iterator[str | None]:
    from unweave.upkeep.diff import read_output

    return (result.source for result in read_output(path) if result.data is not None)
