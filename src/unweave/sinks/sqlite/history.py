"""The table `changes`: what each merge added, changed and removed.

A run is compared with what the history last knew, which a table of its own holds, and not with the rows. These also
take in the values of doubtful pages and drifted runs, which would make a later, healthy run look like a change.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import msgspec

from unweave.core.errors import InputError
from unweave.core.result import Result
from unweave.sinks.sqlite.layout import SOURCE, SqlTable, quote
from unweave.sinks.sqlite.ownership import statement_of
from unweave.sinks.tables import value_at
from unweave.upkeep import is_all_in_doubt
from unweave.upkeep.diff import Comparison, Listing, Noise, key_text

# The second is for a database in which the user, or a template, already has the first.
_NAMES = ("changes", "unweave_changes")
# `key`, `old` and `new` have no type, so that each value stays what it was.
_COLUMNS = "(time TEXT, template TEXT, change TEXT, key, field TEXT, old, new)"
_KNOWN = "_unweave_known"
# A record that was removed keeps its row here, without `record`.
_KNOWN_COLUMNS = "(list TEXT, id TEXT, key, source TEXT, record TEXT, UNIQUE (list, id))"


class History:
    """The caller owns the transaction, and writes the run's rows only afterwards."""

    def __init__(self, database: sqlite3.Connection, pages: dict[str, SqlTable], is_complete: bool) -> None:
        self._database = database
        self._is_complete = is_complete
        self._name = next((name for name in _NAMES if self._is_free(name)), None)
        if self._name is None:
            raise InputError(f"The file has tables of its own called {' and '.join(_NAMES)}. Write another file.")
        self._pages = [page for page in pages.values() if page.keyed()]
        database.execute(f"CREATE TABLE IF NOT EXISTS {self._name} {_COLUMNS}")
        database.execute(f'CREATE INDEX IF NOT EXISTS "{self._name}:history" ON {self._name} (key, field)')
        database.execute(f"CREATE TABLE IF NOT EXISTS {_KNOWN} {_KNOWN_COLUMNS}")

    def record(self, results: Iterable[Result], now: str, has_drifted: bool) -> list[str]:
        """Record how `results`, which can be gone through again, differ from what is known. Returns notes."""
        counts: Counter[str] = Counter()
        is_first = True
        for page in self._pages:
            table = page.keyed()
            assert table
            if not self._knows(table):
                self._adopt(page, table)
            is_first = is_first and not self._knows(table)
        if has_drifted:
            return ["The run has drifted, so it recorded no changes. The next healthy run will."]
        for page in self._pages:
            counts += self._compare(page, results, None if is_first else now)
        if is_first:
            return []
        kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("added", "changed", "removed"))
        return [f"Recorded in the table {self._name}: {kinds}."]

    def _is_free(self, name: str) -> bool:
        return statement_of(self._database, name) in (None, f"CREATE TABLE {name} {_COLUMNS}")

    def _knows(self, table: SqlTable, text: str | None = None) -> bool:
        condition, values = ("list = ?", [table.name]) if text is None else ("list = ? AND id = ?", [table.name, text])
        return self._database.execute(f"SELECT 1 FROM {_KNOWN} WHERE {condition}", values).fetchone() is not None

    def _compare(self, page: SqlTable, results: Iterable[Result], now: str | None) -> Counter[str]:
        """Without `now` the run only starts the history, since a first run is no change."""
        table, template = page.keyed(), page.table.name
        assert table
        counts: Counter[str] = Counter()
        runs = self._known(table), self._listings(table, results)
        with closing(Comparison(*runs, Noise(), self._is_complete)) as comparison:
            for one in comparison.differences() if now else ():
                counts[one.change] += 1
                row = [now, template, one.change, one.key, one.field, _stored(one.old), _stored(one.new)]
                self._database.execute(f"INSERT INTO {self._name} VALUES (?, ?, ?, ?, ?, ?, ?)", row)
                if one.change == "removed":
                    self._remember(table, [(one.key, None, None)])
            self._remember(table, comparison.updates())
        return counts

    def _known(self, table: SqlTable) -> Iterator[Listing]:
        query = f"SELECT id, key, source, record FROM {_KNOWN} WHERE list = ? AND record IS NOT NULL"
        for text, key, source, record in self._database.execute(query, [table.name]):
            yield Listing(source, [(text, key, msgspec.json.decode(record))])

    def _listings(self, table: SqlTable, results: Iterable[Result]) -> Iterator[Listing]:
        for result in results:
            records = [(key_text(key), key, _by_column(table, one)) for key, one in table.keyed_records(result)]
            if is_all_in_doubt(result.problems):
                records = [entry for entry in records if self._knows(table, entry[0])]
            # A page of another template, such as one that asks to sign in, does not say that the records are gone.
            if result.template == table.table.path[0] or result.problems:
                yield Listing(result.source, records, result.problems)

    def _remember(self, table: SqlTable, entries: Iterable[tuple[Any, str | None, Any]]) -> None:
        rows = ((table.name, key_text(key), key, source, _stored(record)) for key, source, record in entries)
        self._database.executemany(f"INSERT OR REPLACE INTO {_KNOWN} VALUES (?, ?, ?, ?, ?)", rows)

    def _adopt(self, page: SqlTable, table: SqlTable) -> None:
        """Start the history from the rows of a database that has none, as those of release 0.1."""
        chain = [one for one in page.walk() if table in one.walk()]
        joins = "".join(
            f" JOIN {quote(inner.name)} AS t{depth} ON t{depth}._parent_id = t{depth - 1}._id"
            for depth, inner in enumerate(chain[1:], 1)
        )
        own, key = f"t{len(chain) - 1}", quote(table.key or SOURCE)
        # A row that its page no longer held when that was last seen had been removed already.
        query = f"""SELECT {own}._id, {own}.{key}, t0.{SOURCE} FROM {quote(page.name)} AS t0 {joins}
                    WHERE {own}.{key} IS NOT NULL AND {own}.last_seen IS t0.last_seen"""
        rows = self._database.execute(query)
        self._remember(table, ((_text(key), source, self._read(table, row_id)) for row_id, key, source in rows))

    def _read(self, table: SqlTable, row_id: int) -> Any:
        """A row with its lists, in the shape that `_by_column` gives."""
        columns = ", ".join(["_id", *map(quote, table.columns.values())])
        [(_, *values)] = self._database.execute(f"SELECT {columns} FROM {quote(table.name)} WHERE _id = ?", [row_id])
        if not table.table.holds_records:
            return _text(values[0])
        record = dict(zip(table.columns.values(), map(_text, values), strict=True))
        for path, inner in table.lists.items():
            query = f"SELECT _id FROM {quote(inner.name)} WHERE _parent_id = ? ORDER BY _position"
            record["_".join(path)] = [self._read(inner, item) for (item,) in self._database.execute(query, [row_id])]
        return record


def _by_column(table: SqlTable, record: Any) -> Any:
    """`record` with its values under the names of their columns."""
    if not table.table.holds_records:
        return record
    lists = {
        "_".join(path): [_by_column(inner, item) for item in value_at(record, path) or ()]
        for path, inner in table.lists.items()
    }
    return {column: value_at(record, path) for path, column in table.columns.items()} | lists


def _stored(value: Any) -> Any:
    return msgspec.json.encode(value).decode() if isinstance(value, dict | list) else value


def _text(value: Any) -> Any:
    # Release 0.1 kept "007" as bytes in a column of numbers.
    return value.decode(errors="replace") if isinstance(value, bytes) else value
