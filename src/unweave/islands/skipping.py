"""Skipped islands: unmarked ones that lead from a constant text, over a varying one, to a marked value.

In `<h3><a href="/1">Title` nothing constant next to the title tells it from other links. With the address as an island
of its own, whose value is dropped, `<h3><a href="` does.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from types import EllipsisType

from unweave.islands.evidence import common_prefix
from unweave.islands.marked import MarkedText
from unweave.islands.scanning import START, Span

# Enough for the unmarked columns of a log line or a table row.
_MOST_SKIPPED = 8
_REACH = 2000
# A further skipped island is worth having if the text before it is this much rarer.
_RARER = 0.8


@dataclass(frozen=True)
class _Walk:
    """A way to walk back from a value: the `pieces` that may vary, and those that are `suspect` though they do not."""

    pieces: re.Pattern[str]
    suspect: re.Pattern[str] | None = None


_ATTRIBUTE_OR_TEXT = re.compile(r"""(?<==")[^"<>]+(?=")|(?<==')[^'<>]+(?=')|(?<==)[^\s"'<>]+|(?<=>)[^<>]+(?=<)""")
_WORD = re.compile(r"""[^\s,;|="()\[\]<>]+""")
_COLUMN = re.compile(r"[^\s,;|]+(?: [^\s,;|]+)*")
# A few lines of a log often share a date by chance. In HTML most numbers are layout.
_DIGIT = re.compile(r"\d")
_HTML_WALKS = [_Walk(_ATTRIBUTE_OR_TEXT)]
_PLAIN_WALKS = [_Walk(_WORD, _DIGIT), _Walk(_COLUMN, _DIGIT)]


@dataclass(frozen=True)
class Path:
    """The skipped islands that lead to one island: for each of its marks, their spans in text order."""

    skipped: dict[tuple[int, Span], list[Span]]
    length: int


def find_paths(examples: Sequence[MarkedText], width: int, everything: str, is_html: bool) -> list[list[Path]]:
    """For each way of walking, the path to each island."""
    walks = _HTML_WALKS if is_html else _PLAIN_WALKS
    return [[_follow(examples, index, everything, walk) for index in range(width)] for walk in walks]


def _follow(examples: Sequence[MarkedText], index: int, everything: str, walk: _Walk) -> Path:
    """The shortest path back from island `index` to the constant text that is rarest in `everything`."""
    approaches = {}
    for number, example in enumerate(examples):
        previous_end = 0
        for _, island, span in example.marks():
            if island == index:
                approaches[number, span] = _Approach(example.text, max(previous_end, span[0] - _REACH), span[0], walk)
            previous_end = span[1]
    walkers = list(approaches.values())

    def commonness() -> float:
        constant = _constant_text(walkers)
        # After the first island, a delimiter must be the first of its kind since the previous value.
        is_useless = not constant or (index and any(constant in w.text[w.start : w.at - 1] for w in walkers))
        return inf if is_useless else everything.count(constant)

    fewest, length = commonness(), 0
    for count in range(1, _MOST_SKIPPED + 1):
        if not _step_back(walkers):
            break
        if (found := commonness()) < _RARER * fewest:
            fewest, length = found, count
    return Path({mark: walker.skipped[:length][::-1] for mark, walker in approaches.items() if length}, length)


def with_skipped(examples: Sequence[MarkedText], paths: Sequence[Path]) -> list[MarkedText]:
    """`examples` with the skipped islands of `paths` marked as well."""
    marked = []
    for number, example in enumerate(examples):
        rows = []
        for row in example.rows:
            marks: list[Span | EllipsisType | None] = []
            for mark, path in zip(row, paths, strict=True):
                skipped = (
                    path.skipped[number, mark] if path.length and isinstance(mark, tuple) else [mark] * path.length
                )
                marks += [*skipped, mark]
            rows.append(tuple(marks))
        marked.append(MarkedText(example.text, rows, example.complete))
    return marked


class _Approach:
    """The text before one marked value, walked backwards from piece to piece."""

    def __init__(self, text: str, start: int, end: int, walk: _Walk) -> None:
        self.text, self.start, self.at = text, start, end
        self.suspect = walk.suspect
        self.pieces = [
            (piece.end() - len(piece[0].lstrip()), piece.start() + len(piece[0].rstrip()))
            for piece in walk.pieces.finditer(text, start, end)
            if piece[0].strip() and piece.end() < end
        ]
        self.skipped: list[Span] = []

    def behind(self) -> str:
        """The text that is left, read backwards."""
        return ((START if self.start == 0 else "") + self.text[self.start : self.at])[::-1]

    def is_suspect(self, piece: Span) -> bool:
        return bool(self.suspect and self.suspect.search(self.text, *piece))


def _constant_text(walkers: Sequence[_Approach]) -> str:
    """What stands before all the walkers, up to the next piece that may vary."""
    constant = common_prefix([walker.behind() for walker in walkers])
    first = walkers[0]
    suspects = (first.at - piece[1] for piece in reversed(first.pieces) if first.is_suspect(piece))
    return constant[: next(suspects, None)][::-1]


def _step_back(walkers: Sequence[_Approach]) -> bool:
    """Move all walkers over the same constant text to their next varying piece, if they all have one."""
    for depth in range(1, min(len(walker.pieces) for walker in walkers) + 1):
        pieces = [(walker, *walker.pieces[-depth]) for walker in walkers]
        if len({"".join(walker.text[end : walker.at].split()) for walker, _, end in pieces}) > 1:
            return False
        values = {walker.text[start:end] for walker, start, end in pieces}
        if len(values) > 1 or walkers[0].is_suspect(walkers[0].pieces[-depth]):
            for walker, start, end in pieces:
                walker.skipped.append((start, end))
                walker.at = start
                del walker.pieces[-depth:]
            return True
    return False
