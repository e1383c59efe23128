"""The tables, columns and keys of the database."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from unweave.core.errors import InputError
from unweave.core.result import Result
from unweave.core.schema import FieldPath, Record, paths_called, values_at
from unweave.sinks.kinds import Kinds
from unweave.sinks.names import Names
from unweave.sinks.output import Schemas
from unweave.sinks.sqlite.ownership import PROBLEMS_SQL, is_own_table, page_tables, statement_of
from unweave.sinks.tables import Table, chains_of, value_at

SOURCE = "source"
SEEN = ("first_seen", "last_seen")
_RESERVED = ("_id", "_parent_id", "_position", *SEEN)
_KEY_INDEX = ":key"
# A mixed column gets no type, because SQLite would turn the text "007" in a column of integers into 7.
_SQL_TYPES = {"integer": "INTEGER", "real": "REAL", "mixed": ""}


@dataclass(eq=False)
class SqlTable:
    name: str
    table: Table
    columns: dict[FieldPath, str]
    lists: dict[FieldPath, SqlTable]
    parent: str | None
    key: str | None = None
    """The column by which rows are merged. Rows of a table without one are replaced with their parent."""
    key_path: FieldPath | None = None
    """Where a record holds the user's key, which is empty for `source`. Other pages have a `key` only as parents."""

    def walk(self) -> Iterator[SqlTable]:
        yield self
        for table in self.lists.values():
            yield from table.walk()

    def keyed(self) -> SqlTable | None:
        """The table, of these pages or under them, that has the user's key."""
        return next((table for table in self.walk() if table.key_path is not None), None)

    def keyed_records(self, result: Result) -> Iterator[tuple[Any, Record]]:
        """Each of a page's records that belongs in this table and has the key, after the key's value."""
        if result.data is not None and result.template == self.table.path[0]:
            for record in values_at([result.data], self.table.path[1:]):
                if (key := value_at(record, self.key_path) if self.key_path else result.source) is not None:
                    yield key, record


def quote(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "") + '"'


def lay_out(schemas: Schemas, key: str | None) -> dict[str, SqlTable]:
    """The table of each template's pages, with the tables of its lists under it."""
    names = Names(["problems"])
    pages = {chain[0].name: _lay_out(chain[0], names, None) for chain in chains_of(schemas) if len(chain) == 1}
    if key is not None:
        for page in pages.values():
            page.key, page.key_path = SOURCE, () if key == SOURCE else None
        if key != SOURCE and not sum(_set_key(page, key) for page in pages.values()):
            fields = {name for page in pages.values() for table in page.walk() for name in _key_names(table)}
            raise InputError(f"No field is called {key!r}. Choose a key from: {', '.join([SOURCE, *sorted(fields)])}.")
    return pages


def _lay_out(table: Table, names: Names, parent: str | None) -> SqlTable:
    wish = "_".join(table.path)
    name = names.claim(f"_{wish}" if wish.lower().startswith("sqlite_") else wish)
    column_names = Names(_RESERVED if parent else (*_RESERVED, SOURCE))
    columns = {}
    for path in table.fields:
        plain = "_".join(path) or "value"
        columns[path] = column_names.claim(plain, f"{table.path[-1]}_{plain}")
    return SqlTable(
        name, table, columns, {path: _lay_out(one, names, name) for path, one in table.lists.items()}, parent
    )


def _key_names(table: SqlTable) -> dict[str, str]:
    return {".".join(table.table.path + path): column for path, column in table.columns.items() if path}


def _set_key(page: SqlTable, key: str) -> bool:
    """Make the field called `key` the key of its table. Raises InputError if the template has several."""
    columns = {name: (table, column) for table in page.walk() for name, column in _key_names(table).items()}
    found = paths_called(key, columns)
    if len(found) > 1:
        raise InputError(f"Several fields are called {key!r}. Choose a key from: {', '.join(found)}.")
    if found:
        table, column = columns[found[0]]
        table.key = column
        table.key_path = next(path for path, name in table.columns.items() if name == column)
    return bool(found)


def keys_in(database: sqlite3.Connection) -> dict[str, str]:
    """The key of each table that earlier runs were merged into."""
    query = """SELECT m.tbl_name, i.name FROM sqlite_master AS m, pragma_index_info(m.name) AS i
               WHERE m.type = 'index' AND m.name = m.tbl_name || ?"""
    return dict(database.execute(query, [_KEY_INDEX]))


def create_tables(database: sqlite3.Connection, pages: dict[str, SqlTable], kinds: Kinds) -> None:
    """Create the tables, columns and indexes that the file lacks."""
    if (problems := statement_of(database, "problems")) is None:
        database.execute(PROBLEMS_SQL)
    elif not problems.startswith(PROBLEMS_SQL.removesuffix(")")) or not page_tables(database):
        raise _foreign("problems")
    earlier_keys = keys_in(database)
    for page in pages.values():
        for table in page.walk():
            if (earlier := earlier_keys.get(table.name, table.key)) != table.key:
                raise InputError(f"The table {table.name} was merged by {earlier}. Keep that key, or write a new file.")
            _create_table(database, table, kinds)
            _create_indexes(database, table)


def _create_table(database: sqlite3.Connection, table: SqlTable, kinds: Kinds) -> None:
    name = quote(table.name)
    origin = (
        f"_parent_id INTEGER REFERENCES {quote(table.parent)} (_id), _position INTEGER"
        if table.parent
        else "source TEXT"
    )
    if statement_of(database, table.name) is None:
        database.execute(f"CREATE TABLE {name} (_id INTEGER PRIMARY KEY, {origin})")
    elif not is_own_table(database, table.name):
        raise _foreign(table.name)
    present = {column.lower() for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", [table.name])}
    types = {
        column: _SQL_TYPES.get(kinds.of(table.table.path + path), "TEXT") for path, column in table.columns.items()
    }
    for column, kind in (types | dict.fromkeys(SEEN if table.key else (), "TEXT")).items():
        if column.lower() not in present:
            database.execute(f"ALTER TABLE {name} ADD COLUMN {quote(column)} {kind}")


def _foreign(name: str) -> InputError:
    return InputError(f"The file has a table {name} that unweave did not write, and needs that name. Write another.")


def drop_type(database: sqlite3.Connection, table: str, column: str) -> None:
    """Let a column of numbers hold text as it is. SQLite cannot alter a column, so the table is made anew."""
    name, scratch = quote(table), quote(f"{table}:new")
    definition = statement_of(database, table) or ""
    definition = re.sub(rf"({re.escape(quote(column))})\s+(?:INTEGER|REAL)", r"\1", definition, count=1, flags=re.I)
    query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND type IN ('index', 'trigger') AND sql IS NOT NULL"
    dependents = [sql for (sql,) in database.execute(query, [table])]
    statements = [
        definition.replace(name, scratch, 1),
        f"INSERT INTO {scratch} SELECT * FROM {name}",
        # Release 0.1 kept such text as bytes.
        f"UPDATE {scratch} SET {quote(column)} = CAST({quote(column)} AS TEXT) WHERE typeof({quote(column)}) = 'blob'",
        f"DROP TABLE {name}",
        # Otherwise a view of the table, which lacks it for this moment, would stop the renaming.
        "PRAGMA legacy_alter_table = ON",
        f"ALTER TABLE {scratch} RENAME TO {name}",
        *dependents,
    ]
    for statement in statements:
        database.execute(statement)


def _create_indexes(database: sqlite3.Connection, table: SqlTable) -> None:
    name, origin = quote(table.name), "_parent_id" if table.parent else SOURCE
    database.execute(f"CREATE INDEX IF NOT EXISTS {quote(f'{table.name}:{origin}')} ON {name} ({origin})")
    if table.key:
        try:
            index = quote(table.name + _KEY_INDEX)
            database.execute(f"CREATE UNIQUE INDEX IF NOT EXISTS {index} ON {name} ({quote(table.key)})")
        except sqlite3.IntegrityError as error:
            message = f"The table {table.name} already has rows with the same {table.key}. Merge into a new file."
            raise InputError(message) from error
