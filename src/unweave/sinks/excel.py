"""Excel workbooks: a sheet for each list, the main one first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from unweave.core.files import replacing
from unweave.core.result import Result
from unweave.core.wording import counted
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
    choose_table(output.schemas, output.table, {})  # A wrong name is refused before the run, not after it.
    with (
        replacing(output.path) as temporary,
        spooled(results, output.schemas, output.types) as spool,
        TemporaryDirectory() as scratch,
    ):
        book = _Book(Workbook(temporary, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}))
        tables = _tables(output, spool)
        for table in tables:
            book.add(table.name, table.header, _rows(table, spool))
        if any(result.problems for result in spool):
            rows = ([page.source, one.code, one.field, one.message] for page in spool for one in page.problems)
            book.add("problems", ["source", "code", "field", "message"], rows)
        book.close()
    notes = left_out(tables, output.schemas, spool.pages)
    if book.cut:
        notes.append(f"Cut {counted(book.cut, 'value')} to the {MAX_CELL_LENGTH:,} characters that Excel allows.")
    return notes


def _tables(output: Output, spool: Spool) -> list[FlatTable]:
    first = choose_table(output.schemas, output.table, spool.pages)
    if output.table is not None:
        return [first]
    mains = {name: main_table(name, fields) for name, fields in output.schemas.items() if spool.pages[name]}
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
        if not column.many and spool.kind(column.path) in ("date", "datetime")
    ]
    for result in spool:
        for row in table.rows(result):
            for index, path in dates:
                if (moment := spool.native(row[index], path)) and moment.year >= FIRST_YEAR:
                    row[index] = moment
            yield row


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._names = Names(["history"])  # Excel keeps this name for itself.
        self._bold = workbook.add_format({"bold": True})
        self._date = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._datetime = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.cut = 0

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
            self.cut += len(value) > MAX_CELL_LENGTH
            text = value[:MAX_CELL_LENGTH]
            if text.startswith("<r>"):
                # XlsxWriter takes such a string for its own markup of rich text, and would not escape it.
                sheet.write_rich_string(row, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(row, column, text)
