"""SQLite: a table for the pages of each template, and one for each list, joined by foreign keys."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from unweave.core.errors import InputError, UnweaveError
from unweave.core.files import has_content, replacing
from unweave.core.result import Result
from unweave.sinks.output import Output
from unweave.sinks.spool import Spool, spooled
from unweave.sinks.sqlite.history import History
from unweave.sinks.sqlite.layout import SOURCE, SqlTable, create_tables, keys_in, lay_out, quote
from unweave.sinks.sqlite.ownership import foreign_part, page_tables, seal
from unweave.sinks.sqlite.repeats import with_clashes
from unweave.sinks.sqlite.rows import RowWriter
from unweave.sinks.sqlite.view import create_view

__all__ = ["check", "sources_in", "with_problems", "write"]

# How long a merge waits for another program to finish with the file.
_LOCK_SECONDS = 60


def write(results: Iterable[Result], output: Output) -> list[str]:
    tables = lay_out(output.schemas, output.key)
    # The run ends before the transaction begins, so readers of the file are held up only briefly.
    with spooled(results, output.schemas, output.types, output.kinds) as spool:
        if output.key is not None and has_content(output.path) and not output.failure():
            return _store(spool, tables, output, output.path)
        check(output.path, output.key)  # A long run leaves time to add a table.
        with replacing(output.path, failure=output.failure, is_database=True) as temporary:
            return _store(spool, tables, output, temporary)


def with_problems(results: Iterable[Result], output: Output) -> Iterable[Result]:
    return results if output.key is None else with_clashes(results, lay_out(output.schemas, output.key))


def check(path: Path, key: str | None) -> None:
    """Refuse a file that is no database, and without a `key` one that holds more than an earlier run."""
    if not has_content(path):
        return
    with _opened(path, path) as database:
        if not keys_in(database):
            if key is None and (part := foreign_part(database)):
                raise InputError(f"{path} holds {part}, which unweave did not write. Write another file.")
        elif key is None:
            raise InputError(
                f"{path} holds runs that were merged with --key. Give --key again, or delete it to start anew."
            )


def sources_in(path: Path) -> Iterator[str | None]:
    if not has_content(path):
        return
    with _opened(path, path) as database:
        for name in page_tables(database):
            yield from (source for (source,) in database.execute(f"SELECT {SOURCE} FROM {quote(name)}"))


@contextmanager
def _opened(path: Path, shown: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise InputError(f"{shown} is not an SQLite database, and would be lost. Choose another name.") from error
        raise UnweaveError(f"Cannot write {shown}: {error}.") from error


def _store(spool: Spool, tables: dict[str, SqlTable], output: Output, path: Path) -> list[str]:
    has_drifted = output.key is not None and output.has_drifted()
    with _opened(path, output.path) as database:
        database.execute("BEGIN IMMEDIATE")
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        create_tables(database, tables, spool.kinds)
        if output.is_one_table:
            create_view(database, tables, output.schemas)
        history = None if output.key is None else History(database, tables, output.is_complete())
        notes = history.record(spool, now, has_drifted) if history else []
        with closing(RowWriter(database, tables, now, has_drifted)) as writer:
            for result in spool:
                writer.add(result)
        if output.key is None:
            seal(database)
        database.execute("COMMIT")
    return [*writer.notes(output.key), *notes]
