"""Island wrappers, and the mapping S_W that the paper defines for them."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from unweave.islands.scanning import Island, Row, scan


class IslandWrapper(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """W = (L1, R1, ..., Ln, Rn). `openers` and `least` say how `extract` treats records with missing values."""

    islands: tuple[Island, ...]
    openers: int = 1
    """How many of the first values can begin a record. With 2, the first value may be missing."""
    least: int = 1
    """The fewest values that make a record."""

    def __post_init__(self) -> None:
        if not self.islands or self.islands[-1].skipped:
            raise ValueError("a wrapper must end with an island that is not skipped")
        if not 1 <= self.openers <= self.width or not 1 <= self.least <= self.width:
            raise ValueError(f"`openers` and `least` must lie between 1 and {self.width}")

    @property
    def width(self) -> int:
        """The number of values in a tuple."""
        return sum(not island.skipped for island in self.islands)

    @classmethod
    def of(cls, *languages: str | Iterable[str]) -> IslandWrapper:
        """The wrapper with the languages L1, R1, ..., Ln, Rn. A string stands for the language of that one word."""
        if len(languages) % 2:
            raise ValueError("delimiter languages come in pairs, left and right")
        words = [(language,) if isinstance(language, str) else tuple(sorted(set(language))) for language in languages]
        return cls(tuple(map(Island, words[::2], words[1::2], strict=False)))

    def spans(self, text: str) -> Iterator[Row]:
        """The offsets of the values that `extract` gives."""
        return scan(self.islands, text, self.openers, self.least)

    def extract(self, text: str) -> list[tuple[str | None, ...]]:
        """The tuples in text order, with None for a missing value. None of them reaches into the next record."""
        return [tuple(span and text[span[0] : span[1]] for span in row) for row in self.spans(text)]

    def relation(self, document: str) -> set[tuple[str, ...]]:
        """S_W(d), as the paper defines it, except that the texts x0, ..., xn around the islands may be empty."""
        partial: set[tuple[int, tuple[str, ...]]] = {(0, ())}
        for number, island in enumerate(self.islands):
            partial = {
                (after, values if island.skipped else (*values, document[start:end]))
                for at, values in partial
                # Condition (iii) holds for x1, ..., xn-1. Anything may come before the first island.
                for _, start in _occurrences(document, island.left, at, first_only=number > 0)
                # Condition (ii).
                for end, after in _occurrences(document, island.right, start, first_only=True)
                if end > start
            }
        return {values for _, values in partial}


def _occurrences(document: str, language: tuple[str, ...], at: int, first_only: bool) -> Iterator[tuple[int, int]]:
    """The spans of the language's words from `at` on. With `first_only`, no whole word lies between `at` and them."""
    limit = len(document)
    start = at
    while start < limit:
        for word in language:
            if document.startswith(word, start):
                yield start, start + len(word)
                if first_only:
                    limit = min(limit, start + len(word))
        start += 1
