"""From example values to marks: of the places where a value occurs, the one that the example means.

The values of a record stand close together and in one order, and those of a field stand in like surroundings.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log1p
from statistics import fmean

from unweave.islands.evidence import common_prefix, leading_tokens
from unweave.islands.finding import SearchablePage
from unweave.islands.scanning import START, Span

# Costs are in the unit of distance, which is the logarithm of the characters between two values.
_UNLIKE_SURROUNDINGS = 8.0
_INSIDE_A_WORD = 6.0
_PART_OF_A_TEXT = 0.5
_OUT_OF_SIGHT = 3.0
_ALREADY_TAKEN = 10.0
_BEFORE_THE_LAST_RECORD = 3.0
_AMBIGUOUS = 4.0
_OWN_ORDER = 8.0
_NOT_THE_EXAMPLES_ORDER = 2.0
# Records may be far apart, since examples need not list them all.
_RECORD_DISTANCE_WEIGHT = 0.2
# How many tokens on each side make up the surroundings, and how many characters surely hold them.
_CONTEXT_TOKENS = 6
_CONTEXT_CHARACTERS = 120
# How many occurrences are weighed: of a record's rarest value, and of each other value on either side of it.
_MOST_ANCHORS = 40
_MOST_NEIGHBOURS = 50

_EDGES_OF_A_TEXT = '<>"\n'

type Placed = dict[str, Span]
type _Costed = tuple[float, Placed]


@dataclass(frozen=True)
class Given:
    """One record of an example, with only the values that it has. Each of them occurs in `page`."""

    page: SearchablePage
    values: Mapping[str, str]


def place_records(records: Sequence[Given]) -> list[Placed]:
    """The span of each value of each record. The records belong to one list, and are in the examples' order."""
    placer = _Placer(records)
    given_order = tuple(dict.fromkeys(name for record in sorted(records, key=_fullest) for name in record.values))
    freely = placer.place_all(None)[1]
    orders = {tuple(sorted(placed, key=placed.__getitem__)) for placed in freely if len(placed) == len(given_order)}
    attempts = [placer.place_all(given_order)]
    for order in sorted(orders - {given_order}):
        cost, placed = placer.place_all(order)
        attempts.append((cost + _NOT_THE_EXAMPLES_ORDER * len(records), placed))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def place_single(records: Sequence[Given]) -> list[Placed]:
    """The span of a value that each page has once. Pages repeat values, so one place must be chosen for all."""
    pages = [
        {
            span: (_own_cost(record.page, value, span), set(_contexts(record.page.text, span)))
            for value in record.values.values()
            for span in record.page.find(value)
        }
        for record in records
    ]
    attempts = []
    for _, around in sorted(min(pages, key=len).values(), key=lambda rated: rated[0])[:_MOST_ANCHORS]:
        chosen = [
            min(
                (cost + _UNLIKE_SURROUNDINGS * len(around - other) / len(around), span)
                for span, (cost, other) in page.items()
            )
            for page in pages
        ]
        spans = [span for _, span in chosen]
        mean_cost = fmean(cost for cost, _ in chosen)
        attempts.append((mean_cost + _AMBIGUOUS if _is_ambiguous(records, spans) else mean_cost, spans))
    return [dict.fromkeys(record.values, span) for record, span in zip(records, min(attempts)[1], strict=True)]


def _fullest(record: Given) -> int:
    return -len(record.values)


class _Placer:
    def __init__(self, records: Sequence[Given]) -> None:
        self.records = records
        self.costs: dict[tuple[str, SearchablePage, Span], float] = {}
        self.repeats = Counter((record.page, *cell) for record in records for cell in record.values.items())
        for name in {name for record in records for name in record.values}:
            self._rate_occurrences(name)

    def _rate_occurrences(self, name: str) -> None:
        """An occurrence is cheap if the field's other values also occur in its surroundings."""
        values = [(page, value) for page, field, value in self.repeats if field == name]
        contexts = {(page, value): {s: _contexts(page.text, s) for s in page.find(value)} for page, value in values}
        votes = Counter(context for found in contexts.values() for context in set().union(*found.values()))
        for (page, value), found in contexts.items():
            for span, around in found.items():
                support = sum(votes[context] for context in around) / (len(around) * len(values))
                self.costs[name, page, span] = _UNLIKE_SURROUNDINGS * (1 - support) + _own_cost(page, value, span)

    def place_all(self, order: Sequence[str] | None) -> tuple[float, list[Placed]]:
        total = 0.0
        done: list[Placed] = []
        taken: dict[SearchablePage, list[Span]] = {record.page: [] for record in self.records}
        for record in self.records:
            anchor = min(record.values, key=lambda name: self._commonness(record, name))
            cost, placed = self._place(record, anchor, order, taken[record.page])
            taken[record.page].append(placed[anchor])
            total += cost
            done.append(placed)
        return total, done

    def _commonness(self, record: Given, name: str) -> tuple[int, int, int]:
        value = record.values[name]
        return self.repeats[record.page, name, value], len(record.page.find(value)), -len(value)

    def _place(self, record: Given, anchor: str, order: Sequence[str] | None, taken: Sequence[Span]) -> _Costed:
        def anchor_cost(span: Span) -> float:
            return self.costs[anchor, record.page, span] + _sequence_cost(span, taken)

        options = []
        for span in sorted(record.page.find(record.values[anchor]), key=anchor_cost)[:_MOST_ANCHORS]:
            cost, placed = self._around(record, anchor, span)
            options.append((cost + anchor_cost(span) + _OWN_ORDER, placed))
            if order and (in_order := self._in_order(record, anchor, span, order)):
                options.append((in_order[0] + anchor_cost(span), in_order[1]))
        return min(options, key=lambda option: option[0])

    def _in_order(self, record: Given, anchor: str, span: Span, order: Sequence[str]) -> _Costed | None:
        """The other values, from the anchor outward, each beyond the last."""
        names = [name for name in order if name in record.values]
        at = names.index(anchor)
        total, placed = 0.0, {anchor: span}
        for side, is_after in ((names[at + 1 :], True), (names[:at][::-1], False)):
            last = span
            for name in side:
                options = self._neighbours(record, name, last, is_after)
                if not options:
                    return None
                cost, last = min(options)
                total, placed[name] = total + cost, last
        return total, placed

    def _around(self, record: Given, anchor: str, span: Span) -> _Costed:
        """The other values in any order, each near one that is placed already."""
        total, placed = 0.0, {anchor: span}
        for name in sorted(record.values.keys() - {anchor}, key=lambda name: (self._commonness(record, name), name)):
            options = [
                (cost + _ALREADY_TAKEN if any(_overlap(option, other) for other in placed.values()) else cost, option)
                for near in (min(placed.values()), span, max(placed.values()))
                for is_after in (True, False)
                for cost, option in self._neighbours(record, name, near, is_after)
            ]
            cost, placed[name] = min(options, default=(_ALREADY_TAKEN, record.page.find(record.values[name])[0]))
            total += cost
        return total, placed

    def _neighbours(self, record: Given, name: str, near: Span, is_after: bool) -> list[tuple[float, Span]]:
        spans = record.page.find(record.values[name])
        at = bisect_left(spans, (near[1] if is_after else near[0], 0))
        nearest = spans[at : at + _MOST_NEIGHBOURS] if is_after else spans[max(0, at - _MOST_NEIGHBOURS) : at]
        return [
            (self.costs[name, record.page, span] + log1p(max(span[0] - near[1], near[0] - span[1])), span)
            for span in nearest
            if not _overlap(span, near)
        ]


def _contexts(text: str, span: Span) -> list[tuple[str, ...]]:
    """The surroundings of `span` on each side, cut to each length."""
    start, end = span
    left = leading_tokens(text[max(0, start - _CONTEXT_CHARACTERS) : start][::-1] + "\n", _CONTEXT_TOKENS)
    right = leading_tokens(text[end : end + _CONTEXT_CHARACTERS] + "\n", _CONTEXT_TOKENS)
    lengths = range(1, _CONTEXT_TOKENS + 1)
    return [(side, *tokens[:length]) for side, tokens in (("left", left), ("right", right)) for length in lengths]


def _own_cost(page: SearchablePage, value: str, span: Span) -> float:
    """What speaks against an occurrence, whatever the other values do."""
    text, (start, end) = page.text, span
    cost = 0 if page.occurrences(value)[span] else _OUT_OF_SIGHT
    for inner, outer in ((text[start], text[max(0, start - 2) : start][::-1]), (text[end - 1], text[end : end + 2])):
        if inner.isalnum() and outer[:1].isalnum():
            cost += _INSIDE_A_WORD
        elif outer.lstrip(" ")[:1] not in _EDGES_OF_A_TEXT:
            cost += _PART_OF_A_TEXT
    return cost


def _is_ambiguous(records: Sequence[Given], spans: Sequence[Span]) -> bool:
    """Whether the text before all the spans, its numbers aside, also occurs earlier, as for the entries of a menu."""
    marks = [(START + record.page.text, len(START) + start) for record, (start, _) in zip(records, spans, strict=True)]
    before = common_prefix([text[max(0, at - _CONTEXT_CHARACTERS) : at][::-1] for text, at in marks])[::-1]
    pattern = re.compile(r"\d+".join(map(re.escape, re.split(r"\d+", before))))
    return any(pattern.search(text, 0, at - 1) for text, at in marks)


def _sequence_cost(span: Span, taken: Sequence[Span]) -> float:
    if not taken:
        return 0
    if any(_overlap(span, other) for other in taken):
        return _ALREADY_TAKEN
    distance = _RECORD_DISTANCE_WEIGHT * log1p(abs(span[0] - taken[-1][0]))
    return distance + _BEFORE_THE_LAST_RECORD if span < taken[-1] else distance


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
