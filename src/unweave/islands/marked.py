"""Marked documents: the paper's, with one tuple each, and texts in which any number of tuples are marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from types import EllipsisType
from typing import NamedTuple

from unweave.islands.scanning import Row, Span
from unweave.islands.wrappers import IslandWrapper

type MarkedRow = tuple[Span | EllipsisType | None, ...]
"""The offsets of a tuple's values. None says that a value is missing, and `...` says nothing."""


class Subproblem(NamedTuple):
    """What one marked document shows of one of the n + 1 learning problems: a word of T1, T2 or T3.

    The word is `u` for type 1, and `v#u` for types 2 and 3.
    """

    type: int
    v: str
    u: str

    def is_in(self, right: Sequence[str] = (), left: Sequence[str] = ()) -> bool:
        """Whether the word is in T1(left), T2(right) or T3(right, left)."""
        if self.type == 1:
            return self.u.endswith(tuple(left))
        if not self.v or _contains(self.v, right):
            return False
        rests = [self.u.removeprefix(word) for word in right if self.u.startswith(word)]
        if self.type == 2:
            return bool(rests)
        gaps = (rest.removesuffix(word) for rest in rests for word in left if rest.endswith(word))
        return any(not _contains(gap, left) for gap in gaps)


def _contains(text: str, language: Iterable[str]) -> bool:
    return any(word in text for word in language)


class MarkedDocument(tuple[str, ...]):
    """An n-marked document ⟨u0, v1, u1, ..., vn, un⟩."""

    __slots__ = ()

    def __new__(cls, parts: Iterable[str]) -> MarkedDocument:
        self = super().__new__(cls, parts)
        if len(self) < 3 or len(self) % 2 == 0:
            raise ValueError(f"an n-marked document has 2n + 1 parts for some n ≥ 1, but this has {len(self)}")
        return self

    def subproblems(self) -> list[Subproblem]:
        """Its share of the n + 1 independent problems: one of type 1, n - 1 of type 3, and one of type 2."""
        *inner, last = zip(self[1::2], self[2::2], strict=True)
        return [Subproblem(1, "", self[0]), *(Subproblem(3, v, u) for v, u in inner), Subproblem(2, *last)]

    def is_example_of(self, wrapper: IslandWrapper) -> bool:
        """Whether it fulfils the paper's conditions (i) to (iii), which is so if each subproblem's word is right."""
        if len(self) != 2 * len(wrapper.islands) + 1:
            return False
        rights = [(), *(island.right for island in wrapper.islands)]
        lefts = [*(island.left for island in wrapper.islands), ()]
        return all(map(Subproblem.is_in, self.subproblems(), rights, lefts, strict=False))

    def as_text(self) -> MarkedText:
        offsets = list(accumulate(map(len, self)))
        return MarkedText("".join(self), [tuple(zip(offsets[:-1:2], offsets[1::2], strict=True))])


@dataclass(frozen=True)
class MarkedText:
    """A text with the exact offsets of some of its tuples, or of all if it is `complete`.

    `wrong` holds the index of an island with a span that must not be its value.
    """

    text: str
    rows: Sequence[MarkedRow]
    complete: bool = False
    wrong: frozenset[tuple[int, Span]] = frozenset()

    def __post_init__(self) -> None:
        spans = [span for _, _, span in self.marks()]
        if not all(any(isinstance(mark, tuple) for mark in row) for row in self.rows):
            raise ValueError("each marked tuple needs at least one value")
        for start, end in spans:
            if not 0 <= start < end <= len(self.text) or self.text[start].isspace() or self.text[end - 1].isspace():
                raise ValueError(f"the mark {start, end} must lie in the text, and have no white space at its ends")
        for one, following in pairwise(spans):
            if one[1] > following[0]:
                raise ValueError(f"marks must be in text order and must not overlap, unlike {one} and {following}")

    def marks(self) -> Iterator[tuple[int, int, Span]]:
        """Each marked value in text order: the index of its row, that of its island, and its span."""
        for number, row in enumerate(self.rows):
            for index, mark in enumerate(row):
                if isinstance(mark, tuple):
                    yield number, index, mark

    def errors(self, extracted: Sequence[Row]) -> Iterator[Span]:
        """The marked values that `extracted` misses, and those of its values that the marks rule out."""
        holders = {(index, span): row for row in extracted for index, span in enumerate(row) if span}
        yield from (span for index, span in self.wrong if (index, span) in holders)
        paired = set()
        for marked in self.rows:
            keys = [(index, mark) for index, mark in enumerate(marked) if isinstance(mark, tuple)]
            row = next((holders[key] for key in keys if key in holders), (None,) * len(marked))
            paired.add(row)
            for mark, span in zip(marked, row, strict=True):
                if mark is not ... and mark != span and (shown := mark or span):
                    yield shown
        if self.complete:
            yield from (next(filter(None, row)) for row in extracted if row not in paired)
