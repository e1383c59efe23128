"""Examples as people give them: in a file, on the command line, or as Python objects."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from unweave.core.errors import InputError
from unweave.core.examples import Example
from unweave.core.schema import FieldPath
from unweave.wrapper import read_text, values_in

type Examples = str | PathLike[str] | Mapping[str, Any] | Iterable[Example | Mapping[str, Any]]

_EXAMPLE_KEYS = {"source", "data", "complete", "not", "clicks"}
# An example may be an edited line of output, whose other keys say nothing.
_OUTPUT_KEYS = {"template", "problems"}
# Far beyond any real schema, and far below Python's recursion limit.
_MOST_LEVELS = 20
# A table does not say which of its columns are of the page and which of a list, and spreadsheets alter values.
_NO_TABLE = (
    "it is a table (CSV or a spreadsheet), but examples are JSON Lines, such as "
    '{"source": "1.html", "data": {"price": "9.50"}}. Edit the output of `extract -o examples.jsonl`, '
    "or give --example NAME=VALUE"
)
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_HEADER_ROW = re.compile(rb"[^<{:]+[,;\t]")
_SNIFFED_BYTES = 1024


def as_examples(given: Examples | None) -> list[Example]:
    """Examples from a file's path, from lines as dicts, or from one dict of values. Raises InputError."""
    if given is None:
        return []
    if isinstance(given, str | PathLike):
        return _read(Path(given))
    if isinstance(given, Mapping):
        given = [given if "data" in given or "not" in given else {"data": given}]
    try:
        return list(_checked((f"example {number}", line) for number, line in enumerate(given, 1)))
    except ValueError as error:
        raise InputError(f"Cannot use the examples: {error}.") from None


def from_pairs(pairs: Iterable[tuple[str, str]]) -> list[Example]:
    """Examples from (name, value) pairs. `books.title` is a field of a list, and a repeated name starts a new one."""
    examples: list[Example] = []
    seen: Counter[str] = Counter()
    for name, value in pairs:
        if seen[name] == len(examples):
            examples.append(Example())
        record = examples[seen[name]].data
        seen[name] += 1
        *lists, leaf = name.split(".")
        for list_name in lists:
            record = record.setdefault(list_name, [{}])[0]
            if not isinstance(record, dict):
                raise InputError(f"{list_name!r} cannot be both a value and a list of records.")
        if leaf in record:
            raise InputError(f"{leaf!r} cannot be both a value and a list of records.")
        record[leaf] = value
    return as_examples(examples)


def _read(path: Path) -> list[Example]:
    try:
        # A file that `-o data.json` wrote holds its lines in one array.
        lines = [
            (f"line {number}", line)
            for number, value in values_in(read_text(path))
            for line in (value if isinstance(value, list) else [value])
        ]
        examples = list(_checked(lines))
        if not examples:
            raise ValueError("it holds no values")
    except ValueError as error:
        raise InputError(f"Cannot use the examples in {path}: {_NO_TABLE if _is_table(path) else error}.") from None
    return examples


def _is_table(path: Path) -> bool:
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            first_line = file.readline(_SNIFFED_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t")
            is_named_so = path.suffix.lower() in _TABLE_ENDINGS
            return not first_line.startswith((b"{", b"[")) and (is_named_so or bool(_HEADER_ROW.match(first_line)))
    return False


def _checked(lines: Iterable[tuple[str, object]]) -> Iterator[Example]:
    holds_records: dict[FieldPath, bool] = {}
    for place, line in lines:
        try:
            example = _example(line)
            _check_record(example.data, (), holds_records)
            _check_record(example.wrong, (), holds_records)
        except (ValueError, TypeError) as error:
            raise ValueError(f"in {place}, {error}") from None
        if example.data or example.wrong:
            yield example


def _example(line: object) -> Example:
    given = msgspec.to_builtins(dict(line) if isinstance(line, Mapping) else line)
    if not isinstance(given, dict):
        raise ValueError('expected an object such as {"source": "1.html", "data": {"price": "9.50"}}')
    if unknown := sorted(map(str, given.keys() - _EXAMPLE_KEYS - _OUTPUT_KEYS)):
        raise ValueError(f'{unknown[0]!r} is no key of an example; values go inside "data"')
    # The wrapper file will keep it, so it may hold no infinity and no stray byte of a command line.
    json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
    return msgspec.convert({key: value for key, value in given.items() if value is not None}, Example)


def _check_record(record: dict[str, Any], path: FieldPath, holds_records: dict[FieldPath, bool]) -> None:
    """`holds_records` remembers of each field whether it has held records or values so far."""
    if len(path) >= _MOST_LEVELS:
        raise ValueError(f"records are nested more than {_MOST_LEVELS} levels deep")
    for name, value in record.items():
        if not isinstance(name, str) or not name:
            raise ValueError(f"a field needs a name, not {name!r}")
        items = value if isinstance(value, list | tuple) else [value]
        if any(isinstance(item, list | tuple) for item in items):
            raise ValueError(f"{name!r} is a list of lists, where a list holds either values or records")
        if None in items and any(isinstance(item, dict) for item in items):
            raise ValueError(f"{name!r} has null among its records")
        for item in (item for item in items if item is not None):
            if holds_records.setdefault((*path, name), isinstance(item, dict)) != isinstance(item, dict):
                raise ValueError(f"{name!r} mixes values and records")
            if isinstance(item, dict):
                _check_record(item, (*path, name), holds_records)
