"""Extraction with an island wrapper: its tuples in text order, in linear time.

S_W is a set, and lets a record with a missing value borrow from the next. A scan does neither.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

# A text is scanned between these two, so they can be delimiters. With their line breaks, the first and the last line
# look like all others.
START = "\x02\n"
END = "\n\x03"

type Span = tuple[int, int]
type Row = tuple[Span | None, ...]

# Columns are padded to their width, so spaces before a value never end it.
_SPACES = re.compile(" +")


class Island(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The finite delimiter languages on either side of one value."""

    left: tuple[str, ...]
    right: tuple[str, ...]
    skipped: bool = False
    """A skipped island only leads to the island after it. Its own value is in no tuple."""

    def __post_init__(self) -> None:
        if not (self.left and self.right and all(self.left + self.right)):
            raise ValueError("an island needs delimiters on both sides, and none may be empty")


def scan(islands: Sequence[Island], text: str, openers: int = 1, least: int = 1) -> Iterator[Row]:
    """The spans of each tuple in `text`, trimmed of white space, with None for a missing value.

    A record begins at a left delimiter of one of the first `openers` values, and ends where the next one begins.
    Records with fewer than `least` values are left out.
    """
    padded = START + text + END
    lefts = [_Finder(island.left, padded) for island in islands]
    rights = [_Finder(island.right, padded) for island in islands]
    beginnings = _Finder(tuple(left for island in heads(islands)[:openers] for left in island.left), padded)
    first_lefts = _Finder(islands[0].left, padded)
    nowhere = len(padded) + 1
    at = 0
    while (beginning := beginnings.find(at))[0] < nowhere:
        began = at
        row: list[Span | None] = []
        is_reachable = True
        for island, left, right in zip(islands, lefts, rights, strict=True):
            # A search starts where the last value ended, so neighbours can share one separator.
            found = left.find(at)
            is_in_record = found == beginning or (found[0] < beginning[0] and found[1] <= beginning[1])
            is_reachable = is_reachable and is_in_record and found[0] < nowhere
            value = None
            if is_reachable:
                at = spaces.end() if (spaces := _SPACES.match(padded, found[1])) else found[1]
                if (end := right.find(at)[0]) < first_lefts.find(at)[1]:
                    value, at = _trimmed(padded, at, end), end
                beginning = beginnings.find(at)
            if not island.skipped:
                row.append(value)
                is_reachable = True
        if len(row) - row.count(None) >= least:
            yield tuple(row)
        if at == began:
            at = beginning[1]


def heads(islands: Sequence[Island]) -> list[Island]:
    """For each value of a tuple, its island or the first skipped island that leads to it."""
    return [island for index, island in enumerate(islands) if index == 0 or not islands[index - 1].skipped]


def _trimmed(padded: str, start: int, end: int) -> Span | None:
    """The span without white space at its ends, as offsets into the text before it was padded."""
    start, end = max(start, len(START)), min(end, len(padded) - len(END))
    value = padded[start:end].lstrip()
    start = end - len(value) - len(START)
    return (start, start + len(value.rstrip())) if value else None


class _Finder:
    """Finds the next word of a language. It remembers its answer, so that no stretch of text is searched twice."""

    __slots__ = ("found", "pattern", "searched_from", "text")

    def __init__(self, language: tuple[str, ...], text: str) -> None:
        self.pattern = _pattern(language)
        self.text = text
        self.searched_from = 0
        self.found = (-1, -1)

    def find(self, at: int) -> Span:
        """The first word that starts at or after `at`, or a span beyond the text."""
        if not self.searched_from <= at <= self.found[0]:
            word = self.pattern.search(self.text, at)
            self.searched_from = at
            self.found = word.span() if word else (len(self.text) + 1, len(self.text) + 1)
        return self.found


@lru_cache(maxsize=1024)
def _pattern(language: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(language, key=len))))
