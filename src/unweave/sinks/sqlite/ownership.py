"""Which parts of a database unweave wrote. SQLite keeps the statement that made each, and ours have a fixed form."""

import re
import sqlite3
from zlib import crc32

PROBLEMS_SQL = "CREATE TABLE problems (source TEXT, code TEXT, field TEXT, message TEXT)"
VIEW_START = "CREATE VIEW records /* by unweave */ AS "

_NAME = r'"(?:[^"]|"")*+"'
_START = rf"CREATE TABLE {_NAME} \(_id INTEGER PRIMARY KEY, "
_ORIGIN = rf"(?:source TEXT|_parent_id INTEGER REFERENCES {_NAME} \(_id\), _position INTEGER)"
_OWN_START = re.compile(_START + _ORIGIN)
_OWN_TABLE = re.compile(rf"{_START}{_ORIGIN}(?:, {_NAME}(?: TEXT| INTEGER| REAL)?)*\)")
_OWN_INDEX = re.compile(rf"CREATE INDEX {_NAME} ON {_NAME} \((?:source|_parent_id)\)")


def statement_of(database: sqlite3.Connection, name: str) -> str | None:
    """The SQL that made the table or view `name`, if there is one."""
    query = "SELECT sql FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view')"
    return next((sql for (sql,) in database.execute(query, [name])), None)


def is_own_table(database: sqlite3.Connection, name: str) -> bool:
    """Whether unweave made this table of records. The user may have added columns, or had a tool rebuild it."""
    query = "SELECT 1 FROM sqlite_master WHERE type = 'index' AND name IN (?1 || ':source', ?1 || ':_parent_id')"
    return bool(_OWN_START.match(statement_of(database, name) or "") or database.execute(query, [name]).fetchone())


def page_tables(database: sqlite3.Connection) -> list[str]:
    query = "SELECT tbl_name FROM sqlite_master WHERE type = 'index' AND name = tbl_name || ':source'"
    return [name for (name,) in database.execute(query)]


def foreign_part(database: sqlite3.Connection) -> str | None:
    """Words for something that a single run of unweave would not have put in the database."""
    parts = _parts(database)
    has_records = any(_OWN_TABLE.fullmatch(sql) for _, _, sql in parts)
    for kind, name, sql in parts:
        is_own = _OWN_TABLE.fullmatch(sql) or _OWN_INDEX.fullmatch(sql) or sql.startswith(VIEW_START)
        if not (is_own or (sql == PROBLEMS_SQL and has_records)):
            return f"a column in {name!r}" if _OWN_START.match(sql) else f"the {kind} {name!r}"
    [(sealed,)] = database.execute("PRAGMA user_version")
    return "a column" if sealed not in (0, _checksum(database)) else None


def seal(database: sqlite3.Connection) -> None:
    """Note the schema's checksum, since a column that a user adds may look just like ours. Release 0.1 noted none."""
    database.execute(f"PRAGMA user_version = {_checksum(database)}")


def _parts(database: sqlite3.Connection) -> list[tuple[str, str, str]]:
    query = "SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' ORDER BY type != 'table', name"
    return database.execute(query).fetchall()


def _checksum(database: sqlite3.Connection) -> int:
    # The pragma holds a signed number of 32 bits.
    return crc32("".join(sql for _, _, sql in _parts(database)).encode()) >> 1
