"""How much an unmarked tuple looks like the marked ones. This lets a few examples choose among consistent wrappers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from statistics import fmean, median_low

from unweave.core.text import BREAKING_TAGS
from unweave.islands.evidence import LONGEST_CONTEXT, common_prefix, gather_evidence, leading_tokens
from unweave.islands.marked import MarkedText
from unweave.islands.scanning import END, START, Row, Span

# A tuple counts for a wrapper above this similarity and against it below. A missing value rates just under it, so a
# record with gaps is still worth having, but a value from the wrong place is worse than none.
_EVEN = 0.6
_MISSING = 0.55
# Two tags, or a label with its colon, vouch for a record.
_TELLING_HTML_TOKENS = 6
_TELLING_PLAIN_TOKENS = 2
# Surroundings are compared over about four tags, or over three where a single example cannot show what is constant.
_WINDOW_TOKENS = 20
_LONE_WINDOW_TOKENS = 14
# What a value keeps of its similarity for each trait that no example has: crossing a block or line, or being odd.
_CROSSES = 0.2
_ODD = 0.6
# Texts vary much in length, so only a value far longer than every example is odd.
_LENGTH_FACTOR = 5
_LENGTH_SLACK = 50

_TAG = re.compile(r"</?([a-zA-Z]\w*)[^<>]*>")
_ATTRIBUTE_VALUE = re.compile(r"""(?<==")(?<!class=")[^"<>]+(?=")|(?<==')(?<!class=')[^'<>]+(?=')""")
_ATTRIBUTE_VALUE_OR_TEXT = re.compile(rf"{_ATTRIBUTE_VALUE.pattern}|(?<=>)\s*[^<>\s][^<>]*")
_STRUCTURAL_TAGS = (BREAKING_TAGS | {"a"}) - {"br"}


class Similarity:
    """Rates the tuples of one wrapper's texts. It remembers each rating, as most wrappers find the same values."""

    def __init__(self, examples: Sequence[MarkedText], width: int, texts: Sequence[str], is_html: bool) -> None:
        self._texts = texts
        self._telling = _TELLING_HTML_TOKENS if is_html else _TELLING_PLAIN_TOKENS
        self._values = [
            _Values([s.value for s in island.occurrences], is_html) for island in gather_evidence(examples, width)
        ]
        self._near = _View(examples, width, texts, _ATTRIBUTE_VALUE if is_html else None)
        # Only the tags further out tell a table's second column from its third.
        self._views = [self._near, _View(examples, width, texts, _ATTRIBUTE_VALUE_OR_TEXT)] if is_html else [self._near]
        self._rated: dict[tuple[int, Row], float] = {}

    def worth(self, text_number: int, row: Row) -> float:
        """Positive if `row` seems to be a record, and negative if it seems to be something else."""
        if (worth := self._rated.get((text_number, row))) is None:
            edge = min(_better_edge(view.edges(text_number, row), self._telling) for view in self._views)
            first = next(index for index, span in enumerate(row) if span)
            if first and self._near.lefts[first].expected < self._telling:
                edge = 0  # A mere separator cannot show that a record begins.
            worth = self._rated[text_number, row] = self._inside(text_number, row) * edge - _EVEN
        return worth

    def _inside(self, text_number: int, row: Row) -> float:
        total = 0.0
        for index, span in enumerate(row):
            if span is None:
                total += _MISSING
                continue
            # Next to a missing value the text is bound to differ.
            neighbours = (index > 0 and row[index - 1], index + 1 < len(row) and row[index + 1])
            sides = list(compress(self._near.sides(text_number, index, span), neighbours)) or [1]
            total += self._values[index].similarity(self._texts[text_number][slice(*span)]) * sum(sides) / len(sides)
        return total / len(row)


class _View:
    """The surroundings of values, in texts where what `blurred` matches is zeros, as it varies among like records."""

    def __init__(
        self, examples: Sequence[MarkedText], width: int, texts: Sequence[str], blurred: re.Pattern[str] | None
    ) -> None:
        def blur(text: str) -> str:
            return blurred.sub(lambda part: "0" * len(part[0]), text) if blurred else text

        self._texts = [START + blur(text) + END for text in texts]
        evidence = gather_evidence([replace(example, text=blur(example.text)) for example in examples], width)
        self.lefts = [_Surroundings([s.before[::-1] for s in island.occurrences], bool(blurred)) for island in evidence]
        self.rights = [_Surroundings([s.after for s in island.occurrences], bool(blurred)) for island in evidence]
        self._rated: dict[tuple[int, int, Span], tuple[float, float]] = {}

    def sides(self, text_number: int, index: int, span: Span) -> tuple[float, float]:
        """The similarity of what is left of a value, and of what is right of it."""
        if (rated := self._rated.get((text_number, index, span))) is None:
            text, start, end = self._texts[text_number], span[0] + len(START), span[1] + len(START)
            rated = self._rated[text_number, index, span] = (
                self.lefts[index].similarity(text[max(0, start - LONGEST_CONTEXT) : start][::-1]),
                self.rights[index].similarity(text[end : end + LONGEST_CONTEXT]),
            )
        return rated

    def edges(self, text_number: int, row: Row) -> list[tuple[float, int]]:
        """For both edges of a record: their similarity, and on how many tokens the examples agree there."""
        left = self.sides(text_number, 0, row[0])[0] if row[0] else 0
        right = self.sides(text_number, len(row) - 1, row[-1])[1] if row[-1] else 0
        return [(left, self.lefts[0].expected), (right, self.rights[-1].expected)]


def _better_edge(edges: Sequence[tuple[float, int]], telling: int) -> float:
    """The similarity of a record's better edge, since the first and the last record of a list each have an odd one.

    An edge at which the examples agree on fewer than `telling` tokens must be backed by the other.
    """
    needed = max(1, min(telling, max(expected for _, expected in edges)))
    return max(
        fmean([similarity, other], [min(expected, needed), max(0, needed - expected)])
        for (similarity, expected), (other, _) in zip(edges, reversed(edges), strict=True)
    )


class _Surroundings:
    """The text on one side of an island's marked values, read from the value outward."""

    def __init__(self, contexts: Sequence[str], is_html: bool) -> None:
        windows = sorted(leading_tokens(context, _WINDOW_TOKENS) for context in contexts)
        self.windows = set(windows)
        if len(windows) == 1:
            self.expected = min(len(windows[0]), _LONE_WINDOW_TOKENS) if is_html else _lone_plain_tokens(windows[0])
        else:
            # Once sorted, each window shares most with one of its two neighbours.
            shared = [0, *map(_shared, windows, windows[1:], strict=False), 0]
            self.expected = median_low(map(max, shared, shared[1:], strict=False))

    def similarity(self, context: str) -> float:
        if not self.expected:
            return 1
        window = leading_tokens(context, _WINDOW_TOKENS)
        return min(1, max(_shared(window, known) for known in self.windows) / self.expected)


def _lone_plain_tokens(window: tuple[str, ...]) -> int:
    """In plain text only the separator next to a value is likely to be constant, with its label if it has one."""
    return min(len(window), 2 if window[:1] in ((":",), ("=",)) else 1)


def _shared(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return len(common_prefix([one, other]))


class _Values:
    """The traits of an island's marked values."""

    def __init__(self, values: Sequence[str], is_html: bool) -> None:
        self.is_html = is_html
        self.longest = _LENGTH_FACTOR * max(map(len, values)) + _LENGTH_SLACK
        self.crossings = {crossing for value in values for crossing in self._crossings(value)}
        self.oddities = {oddity for value in values for oddity in self._oddities(value)}

    def similarity(self, value: str) -> float:
        if len(value) > self.longest:
            return _CROSSES if self._crossings(value[: self.longest]) - self.crossings else _ODD
        if self._crossings(value) - self.crossings:
            return _CROSSES
        return _ODD if self._oddities(value) - self.oddities else 1

    def _crossings(self, value: str) -> set[str]:
        if self.is_html:
            return {name.lower() for name in _TAG.findall(value)} & _STRUCTURAL_TAGS
        return {"\n", "\t"}.intersection(value)

    def _oddities(self, value: str) -> set[str]:
        words = _TAG.sub("", value) if self.is_html else value
        kind = "letters" if any(map(str.isalpha, words)) else "no letters"
        return {kind, *{"<", ">"}.intersection(words)}
