"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable
from typing import Any

from unweave.core.result import Result
from unweave.core.wording import counted
from unweave.sinks.flat import choose_table, left_out, list_as_text
from unweave.sinks.output import Output
from unweave.sinks.spool import spooled

# What a spreadsheet runs as a formula when it opens the file. A signed number, or a dash alone, is harmless.
_FORMULA = re.compile(r"\s*(?![-+][$£€]?[\d.,]*%?\Z)[-+=@]|[\t\r]")


def write(results: Iterable[Result], output: Output) -> list[str]:
    dialect = "excel-tab" if output.path.suffix.lower() == ".tsv" else "excel"
    guarded = 0

    def cell(value: Any) -> Any:
        nonlocal guarded
        if isinstance(value, list):
            return list_as_text(value)
        if isinstance(value, str) and _FORMULA.match(value):
            guarded += 1
            return f"'{value}"
        return value

    with (
        output.replacing() as temporary,
        spooled(results, output.schemas, types=False) as spool,
        temporary.open("w", encoding="utf-8", newline="") as file,
    ):
        table = choose_table(output.schemas, output.table, spool.pages)
        writer = csv.writer(file, dialect)
        writer.writerow(map(cell, table.header))
        for result in spool:
            writer.writerows(map(cell, row) for row in table.rows(result))
    notes = left_out([table], output.schemas, spool.pages)
    if guarded:
        notes.append(f"Put an apostrophe before {counted(guarded, 'value')} that a spreadsheet would run as a formula.")
    return notes
