"""How much an unmarked tuple looks like the marked ones. This lets a few examples choose among consistent wrappers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean, median_low

from unweave.core.text import BREAKING_TAGS
from unweave.islands.evidence import LONGEST_CONTEXT, common_prefix, gather_evidence
from unweave.islands.marked import MarkedText
from unweave.islands.scanning import END, START, Row, Span

# A tuple counts for a wrapper above this likeness and against it below. A missing value rates just under it, so a
# record with gaps is still worth having, but a value from the wrong place is worse than none.
_EVEN = 0.6
_MISSING = 0.55
# The first and the last record of a list have one odd edge, so the better edge counts for more.
_BETTER_EDGE_WEIGHT = 0.75
# Surroundings are compared over about two tags, or over one where a single example cannot show what is constant.
_WINDOW_TOKENS = 20
_LONE_WINDOW_TOKENS = 6
# What a value keeps of its likeness for each trait that no example has: crossing a block or line, or merely being odd.
_CROSSES = 0.2
_ODD = 0.6
# Texts vary much in length, so only a value far longer than every example is odd.
_LENGTH_FACTOR = 5
_LENGTH_SLACK = 50

_TOKEN = re.compile(r"[^\W\d]+|\d+|\S|\n")
_TAG = re.compile(r"</?([a-zA-Z]\w*)[^<>]*>")
_ATTRIBUTE_VALUE = re.compile(r"""(?<==")(?<!class=")[^"<>]+(?=")|(?<==')(?<!class=')[^'<>]+(?=')""")
_STRUCTURAL_TAGS = (BREAKING_TAGS | {"a"}) - {"br"}


class Likeness:
    """Rates the tuples of one wrapper's texts. It remembers each rating, as most wrappers find the same values."""

    def __init__(self, examples: Sequence[MarkedText], width: int, texts: Sequence[str], is_html: bool) -> None:
        blur = _blur_attributes if is_html else str
        self._texts = texts
        self._blurred = [START + blur(text) + END for text in texts]
        exact = gather_evidence(examples, width)
        blurred = gather_evidence([replace(example, text=blur(example.text)) for example in examples], width)
        self._values = [_Values([s.value for s in island.sightings], is_html) for island in exact]
        self._lefts = [_Surroundings([s.before[::-1] for s in island.sightings]) for island in blurred]
        self._rights = [_Surroundings([s.after for s in island.sightings]) for island in blurred]
        self._rated_values: dict[tuple[int, int, Span], tuple[float, float, float]] = {}
        self._rated_rows: dict[tuple[int, Row], float] = {}

    def worth(self, text_number: int, row: Row) -> float:
        """Positive if `row` seems to be a record, and negative if it seems to be something else."""
        if (worth := self._rated_rows.get((text_number, row))) is None:
            worth = self._rated_rows[text_number, row] = self._rate_row(text_number, row) - _EVEN
        return worth

    def _rate_row(self, text_number: int, row: Row) -> float:
        rated = {index: self._rate_value(text_number, index, span) for index, span in enumerate(row) if span}
        inside = [_MISSING] * (len(row) - len(rated))
        for index, (left, value, right) in rated.items():
            # Next to a missing value the text is bound to differ.
            sides = [side for side, neighbour in ((left, index - 1), (right, index + 1)) if neighbour in rated]
            inside.append(value * fmean(sides or [1]))
        edges = [rated[index][side] for index, side in ((0, 0), (len(row) - 1, 2)) if index in rated]
        edges = edges or [rated[min(rated)][0]]
        return fmean(inside) * (_BETTER_EDGE_WEIGHT * max(edges) + (1 - _BETTER_EDGE_WEIGHT) * min(edges))

    def _rate_value(self, text_number: int, index: int, span: Span) -> tuple[float, float, float]:
        """The likeness of what is left of the value, of the value, and of what is right of it."""
        if (rated := self._rated_values.get((text_number, index, span))) is None:
            text, start, end = self._blurred[text_number], span[0] + len(START), span[1] + len(START)
            rated = self._rated_values[text_number, index, span] = (
                self._lefts[index].likeness(text[max(0, start - LONGEST_CONTEXT) : start][::-1]),
                self._values[index].likeness(self._texts[text_number][slice(*span)]),
                self._rights[index].likeness(text[end : end + LONGEST_CONTEXT]),
            )
        return rated


def _blur_attributes(html: str) -> str:
    """`html` with zeros for attribute values, which vary among like records. Classes stay, and so do offsets."""
    return _ATTRIBUTE_VALUE.sub(lambda value: "0" * len(value[0]), html)


class _Surroundings:
    """The text on one side of an island's marked values, read from the value outward."""

    def __init__(self, contexts: Sequence[str]) -> None:
        windows = sorted(map(_window, contexts))
        self.windows = set(windows)
        if len(windows) == 1:
            self.expected = min(len(windows[0]), _LONE_WINDOW_TOKENS)
        else:
            # Once sorted, each window shares most with one of its two neighbours.
            shared = [0, *map(_shared, windows, windows[1:]), 0]
            self.expected = median_low(map(max, shared, shared[1:]))

    def likeness(self, context: str) -> float:
        if not self.expected:
            return 1
        window = _window(context)
        return min(1, max(_shared(window, known) for known in self.windows) / self.expected)


def _window(context: str) -> tuple[str, ...]:
    return tuple("0" if token[0].isdigit() else token[0] for token in islice(_TOKEN.finditer(context), _WINDOW_TOKENS))


def _shared(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return len(common_prefix([one, other]))


class _Values:
    """The traits of an island's marked values."""

    def __init__(self, values: Sequence[str], is_html: bool) -> None:
        self.is_html = is_html
        self.longest = _LENGTH_FACTOR * max(map(len, values)) + _LENGTH_SLACK
        self.crossings = {crossing for value in values for crossing in self._crossings(value)}
        self.oddities = {oddity for value in values for oddity in self._oddities(value)}

    def likeness(self, value: str) -> float:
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
