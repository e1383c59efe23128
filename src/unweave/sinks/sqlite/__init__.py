"""SQLite: a table for the pages of each template, and one for each list, joined by foreign keys."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from unweave.core.errors import InputError, UnweaveError
from unweave.core.files import replacing
from unweave.core.result import Result
from unweave.sinks.output import Output
from unweave.sinks.spool import spooled
from unweave.sinks.sqlite.layout import SqlTable, create_tables, keys_in, lay_out, other_tables
from unweave.sinks.sqlite.rows import RowWriter

# How long a merge waits for another program to finish with the file.
_LOCK_SECONDS = 60


def write(results: Iterable[Result], output: Output) -> list[str]:
    tables = lay_out(output.schemas, output.key)
    try:
        if output.key is not None and output.path.is_file():
            return _store(results, tables, output, output.path)
        _refuse_to_lose_data(output.path)
        with replacing(output.path, is_database=True) as temporary:
            return _store(results, tables, output, temporary)
    except sqlite3.Error as error:
        raise UnweaveError(f"Cannot write {output.path}: {error}.") from error


def _store(results: Iterable[Result], tables: dict[str, SqlTable], output: Output, path: Path) -> list[str]:
    # The run ends before the transaction begins, so readers of the file are held up only briefly.
    with (
        spooled(results, output.schemas, output.types) as spool,
        closing(sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None)) as database,
    ):
        database.execute("BEGIN IMMEDIATE")
        create_tables(database, tables, spool)
        writer = RowWriter(database, tables, merging=output.key is not None)
        for result in spool:
            writer.add(result)
        database.execute("COMMIT")
    return writer.notes(output.key)


def _refuse_to_lose_data(path: Path) -> None:
    """A database may hold more than an earlier run, which is all that a new one can replace."""
    if not path.is_file():
        return
    try:
        with closing(sqlite3.connect(path)) as database:
            was_merged, others = bool(keys_in(database)), other_tables(database)
    except sqlite3.DatabaseError:
        return
    if was_merged:
        raise InputError(
            f"{path} holds runs that were merged with --key. Give --key again, or delete it to start anew."
        )
    if others:
        raise InputError(
            f"{path} holds {others[0]!r}, which unweave did not write. Write another file, or merge with --key."
        )
