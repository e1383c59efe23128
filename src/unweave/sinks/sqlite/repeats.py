"""Records of one run that have the same key. A copy is harmless, but a different record would take the first's row."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from io import SEEK_END
from tempfile import TemporaryFile
from typing import Any

import msgspec

from unweave.core.errors import InputError, Problem
from unweave.core.result import Result
from unweave.core.schema import Record
from unweave.core.wording import counted, shorten
from unweave.sinks.sqlite.layout import SqlTable
from unweave.upkeep.diff import MOST_CLASHES, Noise, key_text


class Repeats:
    """Remembers the first record of each key, on disk."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        self._places: dict[tuple[str, str], int] = {}
        self._noise = Noise()

    def clash(self, table: SqlTable, key: Any, record: Record, source: str | None = None) -> str | None:
        """Words on how `record` differs from an earlier one with its `key`, if there is one and it does."""
        place = self._places.setdefault((table.name, key_text(key)), end := self._file.tell())
        if place == end:
            self._file.write(msgspec.json.encode((source, record)) + b"\n")
            return None
        self._file.seek(place)
        first_source, first = msgspec.json.decode(self._file.readline())
        self._file.seek(0, SEEK_END)
        for name, before, _ in self._noise.changes(first, record):
            where = first_source or "an earlier page"
            return f"{shorten(str(key))!r} again, after one in {where} whose {name} is {shorten(str(before))!r}"
        return None

    def close(self) -> None:
        self._file.close()


def with_clashes(results: Iterable[Result], pages: dict[str, SqlTable]) -> Iterator[Result]:
    """`results`, with a problem for each record that clashes. Raises InputError at their end if many did."""
    records, clashes, first = 0, 0, None
    with closing(Repeats()) as repeats:
        for result in results:
            problems = []
            page = pages.get(result.template or "")
            if page and (table := page.keyed()):
                for key, record in table.keyed_records(result):
                    records += 1
                    if clash := repeats.clash(table, key, record, result.source):
                        clashes += 1
                        first = first or (table.key, f"{result.source or 'A page'} has {clash}")
                        message = f"Expected a different {table.key} in each record, but found {clash}."
                        problems.append(Problem("duplicate_key", table.key, message))
            yield result.with_problems(problems) if problems else result
    if first and clashes > MOST_CLASHES * records:
        raise InputError(
            f"The key {first[0]} is not unique: {clashes:,} of {counted(records, 'record')} would replace a different "
            f"one. {first[1]}. Nothing was written. Choose another --key."
        )
