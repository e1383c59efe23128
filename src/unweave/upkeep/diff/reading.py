"""An output file as results again. A row of a flat table is a result of its own."""

import csv
import gzip
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

import msgspec

from unweave.core.errors import InputError, Problem
from unweave.core.extras import require
from unweave.core.files import DATABASE_ENDINGS
from unweave.core.jsonstream import items_at
from unweave.core.result import Result
from unweave.core.schema import Record
from unweave.sources import MAX_PAGE_BYTES

# White space, a byte-order mark, and the NULs of UTF-16.
_BEFORE_JSON = b" \t\r\n\xef\xbb\xbf\xfe\xff\0"
_DELIMITERS = ",\t;"
# What the CSV writer puts before text that a spreadsheet would run.
_GUARDED_FORMULA = re.compile(r"'\s*[-+=@]")
# A page's values may overlap, and JSON escapes some characters.
_LONGEST_LINE = 8 * MAX_PAGE_BYTES
_PARQUET_BATCH_ROWS = 1024


def read_output(path: Path) -> Iterator[Result]:
    """The lines or rows of a JSON Lines, JSON, CSV or Parquet file, one at a time. Raises InputError."""
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending in (".xlsx", *DATABASE_ENDINGS):
        raise InputError(f"Cannot compare {path}: expected JSON Lines, JSON, CSV or Parquet.")
    reader = {".csv": _csv, ".tsv": _csv, ".parquet": _parquet}.get(ending, _json)
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a file")
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield from reader(file)
    except UnicodeDecodeError as error:
        raise InputError(f"Cannot read {path}: it is not {error.encoding.upper()}. Save it as UTF-8.") from None
    except (OSError, EOFError, ValueError, csv.Error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


@contextmanager
def _text(file: Any) -> Iterator[IO[str]]:
    with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), newline="") as text:
        yield text


def _json_lines(file: Any) -> Iterator[Result]:
    with _text(file) as text:
        for number, line in enumerate(text, 1):
            try:
                if not line.isspace():
                    yield _result(msgspec.json.decode(line))
            except (ValueError, RecursionError) as error:
                raise ValueError(f"line {number} is no whole line of output ({error})") from None


def _json(file: Any) -> Iterator[Result]:
    if not file.peek(1).lstrip(_BEFORE_JSON).startswith(b"["):
        yield from _json_lines(file)
        return
    with _text(file) as text:
        yield from map(_result, items_at(text, (), _LONGEST_LINE))


def _result(line: object) -> Result:
    if not isinstance(line, dict):
        raise ValueError("expected an object")
    return msgspec.convert(line, Result) if "data" in line and "source" in line else _flat_result(line)


def _flat_result(row: Record) -> Result:
    source, template, problems = row.pop("source", None), row.pop("template", None), row.pop("problems", None)
    if problems and isinstance(problems, list):
        return Result(source, template, row, msgspec.convert(problems, list[Problem]))
    # A flat table keeps only the messages.
    return Result(source, template, row, [Problem("", None, str(problems))] if problems else [])


def _csv(file: Any) -> Iterator[Result]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
    with _text(file) as text:
        first = next(text, "")
        rows = csv.reader(
            chain([first], text), delimiter=max(_DELIMITERS, key=first.count), skipinitialspace=True, strict=True
        )
        header = [_cell(name.strip()) for name in next(rows, [])]
        if repeated := next((name for name in header if name and header.count(name) > 1), None):
            raise ValueError(f"two columns are called {repeated!r}")
        for row in filter(any, ([*map(str.strip, cells)] for cells in rows)):
            if len(row) != len(header):
                raise ValueError(f"line {rows.line_num} has {len(row)} cells, and the first line has {len(header)}")
            cells = [(_cell(cell) if cell[0] in "['" else cell) if cell else None for cell in row]
            record = dict(zip(header, cells, strict=True))
            record.pop("", None)
            yield _flat_result(record)


def _cell(text: str) -> Any:
    if text.startswith("["):
        with suppress(ValueError):
            values = msgspec.json.decode(text, type=list[str | int | float | None])
            # "[1]" may as well be a footnote.
            if len(values) > 1 or text.startswith('["'):
                return values
    return text[1:] if _GUARDED_FORMULA.match(text) else text


def _parquet(file: Any) -> Iterator[Result]:
    table = require("pyarrow.parquet", "parquet").ParquetFile(file)
    batches = table.iter_batches(_PARQUET_BATCH_ROWS)
    rows: Iterable[Record] = chain.from_iterable(msgspec.to_builtins(batch.to_pylist()) for batch in batches)
    for result in map(_flat_result, rows):
        assert result.data is not None
        if result.problems and result.template is None and not any(result.data.values()):
            result.data = None
        elif isinstance(own := result.data.get(result.template or ""), dict) and _has_one_value(result.data):
            result.data = own  # Each of several templates has a column.
        yield result


def _has_one_value(row: Record) -> bool:
    return sum(value is not None for value in row.values()) == 1
