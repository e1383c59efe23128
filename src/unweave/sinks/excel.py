"""Excel workbooks: a sheet for each list, the main one first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse
from zipfile import BadZipFile, ZipFile

import msgspec
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from unweave.core.errors import InputError, Problem
from unweave.core.result import Result
from unweave.sinks.flat import FlatTable, choose_table, left_out, list_as_text, main_table
from unweave.sinks.names import Names
from unweave.sinks.output import Output
from unweave.sinks.spool import Spool, spooled
from unweave.sinks.tables import chains_of

# Excel's own limits.
MAX_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
FIRST_YEAR = 1901
# Excel allows 31 characters, and a number may be added.
_SHEET_NAME_LENGTH = 27
_COLUMN_WIDTH = 22


def write(results: Iterable[Result], output: Output) -> list[str]:
    with (
        output.replacing() as temporary,
        spooled(results, output.schemas, output.types, output.kinds) as spool,
        TemporaryDirectory() as scratch,
    ):
        book = _Book(Workbook(temporary, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}))
        tables = _tables(output, spool.pages)
        for table in tables:
            book.add(table.name, table.header, _rows(table, spool))
        if any(result.problems for result in spool):
            rows = ([page.source, one.code, one.field, one.message] for page in spool for one in page.problems)
            book.add("problems", ["source", "code", "field", "message"], rows)
        book.close()
    return left_out(tables, output.schemas, spool.pages)


def with_problems(results: Iterable[Result], output: Output) -> Iterator[Result]:
    """`results`, with a problem for each field that has a text too long for a cell."""
    tables = _tables(output, Counter(list(output.schemas)))
    for result in results:
        # Most pages hold less than one cell can, even with a space after each value of a list.
        if 2 * len(msgspec.json.encode(result.data)) > MAX_CELL_LENGTH and (cuts := _cuts(result, tables)):
            result = result.with_problems(cuts)
        yield result


def sources_in(path: Path) -> Iterator[str]:
    """XlsxWriter reads nothing. It writes each text in its cell, and the source in the first of a row."""
    try:
        with ZipFile(path) as book, book.open("xl/worksheets/sheet1.xml") as sheet:
            for _, element in iterparse(sheet):
                if element.tag.endswith("}row") and len(element):
                    yield "".join(element[0].itertext())
                    element.clear()
    except (OSError, BadZipFile, KeyError, ParseError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from error


def _cuts(result: Result, tables: Sequence[FlatTable]) -> list[Problem]:
    problems = {}
    for table in tables:
        for row in table.rows(result):
            for column, value in zip(table.columns, row[1:], strict=False):
                text = list_as_text(value) if isinstance(value, list) else value
                if isinstance(text, str) and _fitted(text) != text:
                    name = ".".join(column.path[1:])
                    message = (
                        f"Expected at most the {MAX_CELL_LENGTH:,} characters of a cell of Excel in {name}, but found "
                        f"{len(text):,}, so the text is cut. The other formats keep all of it."
                    )
                    problems[name] = Problem("too_long", name, message)
    return list(problems.values())


def _fitted(text: str) -> str:
    """As much of `text` as a cell holds. Excel counts in UTF-16, where an emoji is two characters."""
    if 2 * len(text) <= MAX_CELL_LENGTH:
        return text
    return text.encode("utf-16-le")[: 2 * MAX_CELL_LENGTH].decode("utf-16-le", "ignore")


def _tables(output: Output, pages: Counter[str | None]) -> list[FlatTable]:
    first = choose_table(output.schemas, output.table, pages)
    if output.table is not None:
        return [first]
    mains = {name: main_table(name, fields) for name, fields in output.schemas.items() if pages[name]}
    lists = [
        # Where the pages have a sheet of their own, their many columns would only bury those of a list.
        FlatTable(chain, with_page=len(mains[chain[0].name].chain) > 1)
        for chain in chains_of(output.schemas)
        if chain[0].name in mains and len(chain) > 1 and chain[-1].holds_records
    ]
    return list({table.name: table for table in (first, *mains.values(), *lists)}.values())


def _rows(table: FlatTable, spool: Spool) -> Iterator[list[Any]]:
    """Excel has no time zones, so a time with one stays text."""
    dates = [
        (index, column.path)
        for index, column in enumerate(table.columns, 1)
        if not column.many and spool.kinds.of(column.path) in ("date", "datetime")
    ]
    for result in spool:
        for row in table.rows(result):
            for index, path in dates:
                if (moment := spool.kinds.native(row[index], path)) and moment.year >= FIRST_YEAR:
                    row[index] = moment
            yield row


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._names = Names(["history"])  # Excel keeps this name for itself.
        self._bold = workbook.add_format({"bold": True})
        self._date = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._datetime = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def add(self, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Add a sheet, and further ones for the rows that it cannot hold."""
        sheet, number = self._new_sheet(name, header), 0
        for row in rows:
            if (number := number + 1) == MAX_ROWS:
                sheet, number = self._new_sheet(name, header), 1
            for column, value in enumerate(row):
                self._write(sheet, number, column, list_as_text(value) if isinstance(value, list) else value)

    def close(self) -> None:
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from error

    def _new_sheet(self, name: str, header: Sequence[str]) -> Any:
        allowed = re.sub(r"[][:*?/\\'\x00-\x1f]", "_", name)[-_SHEET_NAME_LENGTH:]
        sheet = self._workbook.add_worksheet(self._names.claim(allowed))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, _COLUMN_WIDTH)
        sheet.set_row(0, None, self._bold)
        for column, title in enumerate(header):
            self._write(sheet, 0, column, title)
        return sheet

    def _write(self, sheet: Any, row: int, column: int, value: Any) -> None:
        """Each kind is written by name, since XlsxWriter's general `write` turns text into formulas and links."""
        if isinstance(value, date):
            sheet.write_datetime(row, column, value, self._datetime if isinstance(value, datetime) else self._date)
        elif isinstance(value, int | float):
            sheet.write_number(row, column, value)
        elif value:
            text = _fitted(value)
            if text.startswith("<r>"):
                # XlsxWriter takes such a string for its own markup of rich text, and would not escape it.
                sheet.write_rich_string(row, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(row, column, text)
