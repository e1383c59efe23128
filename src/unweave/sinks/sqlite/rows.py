"""Results as rows: inserted, or merged with those of earlier runs."""

import re
import sqlite3
from collections import Counter
from typing import Any

from unweave.core.result import Result
from unweave.core.wording import counted
from unweave.sinks.sqlite.layout import SOURCE, SqlTable, drop_type, quote
from unweave.sinks.sqlite.repeats import Repeats
from unweave.sinks.tables import value_at
from unweave.upkeep import casts_doubt

# Text that a column of numbers would turn into a number, and that of it which would still read the same.
_NUMERIC = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*", re.ASCII)
_UNHARMED = {"INTEGER": re.compile(r"0|-?[1-9]\d{0,14}"), "REAL": re.compile(r"-?(?:0|[1-9]\d{0,8})\.\d{0,3}[1-9]")}


class RowWriter:
    """Writes the rows of one run. The caller owns the transaction."""

    def __init__(self, database: sqlite3.Connection, pages: dict[str, SqlTable], now: str, has_drifted: bool) -> None:
        self._database = database
        self._pages = pages
        self._now = now
        self._has_drifted = has_drifted
        self._counts: Counter[str] = Counter()
        self._repeats = Repeats()
        query = "SELECT name, type FROM pragma_table_info(?) WHERE type IN ('INTEGER', 'REAL')"
        self._numeric: dict[str, dict[str, str]] = {
            table.name: dict(database.execute(query, [table.name])) for page in pages.values() for table in page.walk()
        }
        database.execute("DELETE FROM problems")

    def close(self) -> None:
        self._repeats.close()

    def add(self, result: Result) -> None:
        problems = [(result.source, problem.code, problem.field, problem.message) for problem in result.problems]
        self._database.executemany("INSERT INTO problems (source, code, field, message) VALUES (?, ?, ?, ?)", problems)
        if result.data is not None and result.template in self._pages:
            is_partial = self._has_drifted or casts_doubt(result.problems)
            self._write(self._pages[result.template], result.data, {SOURCE: result.source}, is_partial)

    def notes(self, key: str | None) -> list[str]:
        if key is None:
            return []
        new, known, repeated, keyless = (self._counts[kind] for kind in ("new", "known", "repeated", "keyless"))
        notes = [f"Merged by {key}: {counted(new, 'new row')}, and {known:,} seen before."]
        if repeated:
            notes.append(f"In this run {counted(repeated, 'record')} repeated an earlier one.")
        if keyless:
            notes.append(
                f"{counted(keyless, 'record')} had no {key} of its own. Each is kept until its page is seen again."
            )
        return notes

    def _write(self, table: SqlTable, record: Any, origin: dict[str, Any], is_partial: bool) -> None:
        values = origin | {column: value_at(record, path) for path, column in table.columns.items()}
        self._guard_text(table, values)
        key = values[table.key] if table.key and table.key_path is not None else None
        if table.key and key is not None and self._repeats.clash(table, key, record):
            values[table.key] = None  # The page's problem names the key, and both records are kept.
        known = self._find(table, values) if table.key else None
        if known is None:
            row_id = self._insert(
                table, values | ({"first_seen": self._now, "last_seen": self._now} if table.key else {})
            )
        else:
            # What a page with problems lacks may be the fault of the extraction, so it erases nothing.
            news = {column: value for column, value in values.items() if value is not None or not is_partial}
            self._update(table, row_id := known, news | {"last_seen": self._now})
        for path, inner in table.lists.items():
            items = value_at(record, path) or []
            if known is not None and (items or not is_partial):
                self._clear(inner, row_id, parent_stays=True)
            for position, item in enumerate(items, 1):
                self._write(inner, item, {"_parent_id": row_id, "_position": position}, is_partial)

    def _guard_text(self, table: SqlTable, values: dict[str, Any]) -> None:
        """A column of numbers from an earlier run would turn the text "007" into 7, and "12E4" into 120000."""
        numeric = self._numeric[table.name]
        for column, kind in list(numeric.items()):
            value = values.get(column)
            if isinstance(value, str) and _NUMERIC.fullmatch(value) and not _UNHARMED[kind].fullmatch(value):
                drop_type(self._database, table.name, column)
                del numeric[column]

    def _find(self, table: SqlTable, values: dict[str, Any]) -> int | None:
        """The row that these values update. A page without its key is known by its source."""
        assert table.key
        select = f"SELECT _id, last_seen FROM {quote(table.name)} WHERE {quote(table.key)}"
        row, outcome = None, "keyless"
        if values[table.key] is not None:
            row = self._database.execute(f"{select} = ?", [values[table.key]]).fetchone()
            outcome = "new" if row is None else "repeated" if row[1] == self._now else "known"
        elif not table.parent:
            row = self._database.execute(f"{select} IS NULL AND {SOURCE} = ?", [values[SOURCE]]).fetchone()
        # Where a list has the key, its pages are merged by source only to give it a parent.
        if table.key != SOURCE or not any(inner.key for inner in table.walk() if inner is not table):
            self._counts[outcome] += 1
        return int(row[0]) if row else None

    def _insert(self, table: SqlTable, values: dict[str, Any]) -> int:
        columns, slots = ", ".join(map(quote, values)), ", ".join("?" * len(values))
        cursor = self._database.execute(
            f"INSERT INTO {quote(table.name)} ({columns}) VALUES ({slots})", [*values.values()]
        )
        assert cursor.lastrowid is not None
        return cursor.lastrowid

    def _update(self, table: SqlTable, row_id: int, values: dict[str, Any]) -> None:
        assignments = ", ".join(f"{quote(column)} = ?" for column in values)
        self._database.execute(
            f"UPDATE {quote(table.name)} SET {assignments} WHERE _id = ?", [*values.values(), row_id]
        )

    def _clear(self, table: SqlTable, parent_id: int, parent_stays: bool) -> None:
        """Delete the rows under a parent, except those with a key, which outlive their place on a page."""
        name = quote(table.name)
        doomed = "_parent_id = ?" + (f" AND {quote(table.key)} IS NULL" if table.key else "")
        for (row_id,) in self._database.execute(f"SELECT _id FROM {name} WHERE {doomed}", [parent_id]).fetchall():
            for inner in table.lists.values():
                self._clear(inner, row_id, parent_stays=False)
        self._database.execute(f"DELETE FROM {name} WHERE {doomed}", [parent_id])
        if table.key and not parent_stays:
            self._database.execute(f"UPDATE {name} SET _parent_id = NULL WHERE _parent_id = ?", [parent_id])
