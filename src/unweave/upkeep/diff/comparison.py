"""Two runs joined by their keys. They stand in a temporary database, so memory does not grow with them."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, Literal, NamedTuple

import msgspec

from unweave.core.errors import Problem
from unweave.core.schema import Record
from unweave.sources import says_gone
from unweave.upkeep.diff.noise import Noise
from unweave.upkeep.diff.renaming import Renaming, common_renaming
from unweave.upkeep.doubt import casts_doubt, certain_part

_BATCH_PAGES = 256
# Enough records to learn from, which parameters are noise or how the pages were renamed.
_SAMPLED_PAIRS = 1000
_CACHE_KIB = 32 * 1024

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_decode_problems = msgspec.json.Decoder(list[Problem]).decode

type Side = Literal["old", "new"]


class Difference(msgspec.Struct, frozen=True):
    """One line of a diff. For a record that was added or removed, `field` is None, and `new` or `old` is the record."""

    change: Literal["added", "removed", "changed"]
    key: Any
    field: str | None
    old: Any
    new: Any


class Listing(NamedTuple):
    """What one page gave. Each record comes after the text that identifies it, and its key as the user knows it."""

    source: str | None
    records: Sequence[tuple[str, Any, Record]]
    problems: Sequence[Problem] = ()


class Clash(NamedTuple):
    """Two records of one run that have the same key, and differ."""

    side: Side
    key: Any
    sources: tuple[str | None, str | None]


class Comparison:
    """Of records with the same key in one run the first counts, and `clashes` counts the others that differ from it.

    With `complete`, the new run is the whole site, so a page that it lacks is gone.
    """

    def __init__(self, old: Iterable[Listing], new: Iterable[Listing], noise: Noise, complete: bool = False) -> None:
        self._noise = noise
        self._complete = complete
        self._database = sqlite3.connect("")
        self.records: dict[Side, int] = {}
        self.clashes: Counter[Side] = Counter()
        self.first_clash: Clash | None = None
        self.unseen = 0
        """How many old records `differences` did not call removed, since their page failed or was not fetched."""
        try:
            self._database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -{_CACHE_KIB}")
            self._load("old", old)
            self._load("new", new)
            query = "SELECT old.record, new.record FROM new JOIN old USING (id) LIMIT ?"
            noise.learn((_decode(one), _decode(other)) for one, other in self._rows(query, _SAMPLED_PAIRS))
            self._drop_repeats("old")
            self._drop_repeats("new")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def differences(self) -> Iterator[Difference]:
        """What was added or changed, in the order of the new run, and then what was removed."""
        query = """SELECT new.key, old.record, old.problems, new.record, new.problems FROM new LEFT JOIN old USING (id)
                   WHERE old.record IS NOT new.record ORDER BY new.rowid"""
        for key, old, old_problems, new, new_problems in self._rows(query):
            if old is None:
                yield Difference("added", _decode(key), None, None, _decode(new))
                continue
            for name, before, after in self._noise.changes(_certain(old, old_problems), _certain(new, new_problems)):
                yield Difference("changed", _decode(key), name, before, after)
        yield from self._removals()

    def updates(self) -> Iterator[tuple[Any, str | None, Record]]:
        """The key, page and values of each record that is not as it was. A doubtful value leaves the old one."""
        query = """SELECT new.key, new.source, old.record, new.record, new.problems FROM new LEFT JOIN old USING (id)
                   WHERE old.record IS NOT new.record OR old.source IS NOT new.source"""
        for key, source, old, new, problems in self._rows(query):
            yield _decode(key), source, (_decode(old) if old and problems else {}) | _certain(new, problems)

    def _rows(self, query: str, *parameters: Any) -> sqlite3.Cursor:
        return self._database.execute(query, parameters)

    def _load(self, side: Side, listings: Iterable[Listing]) -> None:
        self._rows(f"CREATE TABLE {side} (id TEXT, key BLOB, source TEXT, record BLOB, problems BLOB)")
        # Only the pages that their records do not speak for: those that have none, or have problems.
        self._rows(f"CREATE TABLE {side}_pages (source TEXT, has_failed INTEGER)")
        for batch in batched(listings, _BATCH_PAGES, strict=False):
            rows, pages = [], []
            for source, records, problems in batch:
                doubts = _encode(problems) if problems and casts_doubt(problems) else None
                rows += [(text, _encode(key), source, _encode(record), doubts) for text, key, record in records]
                if doubts or not records:
                    pages.append((source, doubts is not None and not any(map(says_gone, problems))))
            self._database.executemany(f"INSERT INTO {side} VALUES (?, ?, ?, ?, ?)", rows)
            self._database.executemany(f"INSERT INTO {side}_pages VALUES (?, ?)", pages)
        self._rows(f"CREATE INDEX {side}_ids ON {side} (id)")
        [(self.records[side],)] = self._rows(f"SELECT count(*) FROM {side}")

    def _drop_repeats(self, side: Side) -> None:
        self._rows(f"""CREATE TABLE {side}_repeats AS SELECT id, min(rowid) AS first FROM {side}
                       GROUP BY id HAVING count(*) > 1""")
        joined = f"{side}_repeats AS r JOIN {side} AS later ON later.id = r.id AND later.rowid > r.first"
        query = f"""SELECT one.key, one.source, later.source, one.record, later.record
                    FROM {joined} JOIN {side} AS one ON one.rowid = r.first WHERE one.record != later.record"""
        for key, source, later_source, record, later_record in self._rows(query):
            if any(self._noise.changes(_decode(record), _decode(later_record))):
                self.clashes[side] += 1
                self.first_clash = self.first_clash or Clash(side, _decode(key), (source, later_source))
        self._rows(f"DELETE FROM {side} WHERE rowid IN (SELECT later.rowid FROM {joined})")

    def _removals(self) -> Iterator[Difference]:
        renaming = None
        query = "SELECT key, source, record FROM old WHERE NOT EXISTS (SELECT 1 FROM new WHERE id = old.id)"
        self._rows("CREATE TABLE fetched (source TEXT PRIMARY KEY, has_failed INTEGER) WITHOUT ROWID")
        for key, source, record in self._rows(query):
            renaming = renaming or self._list_pages()
            if self._was_seen(source, renaming):
                yield Difference("removed", _decode(key), None, _decode(record), None)
            else:
                self.unseen += 1

    def _list_pages(self) -> Renaming:
        """Note how each page of the new run fared, and find how their names follow from the old ones."""
        self._rows("""INSERT INTO fetched SELECT ifnull(source, ''), max(has_failed) FROM (
                          SELECT source, has_failed FROM new_pages UNION ALL SELECT DISTINCT source, 0 FROM new
                      ) GROUP BY 1""")
        query = """SELECT DISTINCT old.source, new.source FROM new JOIN old USING (id)
                   WHERE old.source IS NOT NULL AND new.source IS NOT NULL LIMIT ?"""
        pairs = self._rows(query, _SAMPLED_PAIRS).fetchall()
        firsts = """SELECT * FROM (SELECT source FROM old WHERE source IS NOT NULL LIMIT 1),
                                  (SELECT source FROM fetched LIMIT 1)"""
        return common_renaming(pairs, unpaired=self._rows(firsts).fetchone())

    def _was_seen(self, source: str | None, renaming: Renaming) -> bool:
        """Whether the new run knows what the page `source` holds now."""
        for name in (source, renaming.apply(source)) if source else ("",):
            if found := self._rows("SELECT has_failed FROM fetched WHERE source = ?", name).fetchone():
                return not found[0]
        return self._complete or (not source and self.records["new"] > 0)


def _certain(record: bytes, problems: bytes | None) -> Record:
    values: Record = _decode(record)
    return certain_part(values, _decode_problems(problems)) if problems else values
