"""The words that many texts share, and what stands between them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from unweave.auto.parameters import HALF, MOST, NEARLY_ALL
from unweave.core import values as types
from unweave.features.counting import commonest, glance, mean
from unweave.features.memory import remembered

# A date, a price or a phone number has at most so many tokens, and its digits come early.
_LONGEST_ATOM = 9
_WORDS_BEFORE_DIGITS = 3
# The "s" of "was" or "its" is no plural.
_SHORTEST_STEM = 3

is_single_value = remembered(types.is_single_value)
_TOKEN = re.compile(r"https?://\S+|[^\x00-\u2fff]|[^\W\d_][^\W_]*(?:['’.-][^\W_]+)*|\d+(?:[.,:/]\d+)*|\S")

type Span = tuple[int, int]
type Stretch = tuple[str, Sequence[str]]
"""Shared words, with what follows them in each text. Nothing follows the last."""


def skeleton_of(texts: Sequence[str]) -> list[Stretch]:
    """The stretches that nearly all of the distinct `texts` have, or []."""
    tokens = {text: _tokens(text) for text in texts}
    shared = _shared_tokens([[text[start:end] for start, end in spans] for text, spans in tokens.items()])
    if not shared:
        return []
    ways = ([shape for text, spans in tokens.items() if (shape := _split(text, spans, shared, way))] for way in (1, -1))
    readings = [_gaps_joined(shapes) for shapes in ways if len(shapes) >= NEARLY_ALL * len(texts)]
    return max(readings, key=lambda reading: sum(are_single(pieces) for _, pieces in reading), default=[])


def are_single(values: Sequence[str]) -> bool:
    return mean(map(is_single_value, glance(values))) >= NEARLY_ALL


def stem_of(token: str) -> str:
    return token.removesuffix("s") if len(token) > _SHORTEST_STEM else token


def _tokens(value: str) -> list[Span]:
    """Words and marks, with each date, price or phone number as one token."""
    spans = [match.span() for match in _TOKEN.finditer(value)]
    numeric = [value[start].isdigit() for start, _ in spans]
    joined: list[Span] = []
    place = 0
    while place < len(spans):
        size = 1
        if any(numeric[place : place + _WORDS_BEFORE_DIGITS + 1]):
            for longer in range(min(_LONGEST_ATOM, len(spans) - place), 1, -1):
                text = value[spans[place][0] : spans[place + longer - 1][1]]
                if text[0] not in "-–(,|·" and text[-1] not in "-–,|·" and is_single_value(text):
                    size = longer
                    break
        joined.append((spans[place][0], spans[place + size - 1][1]))
        place += size
    return joined


def _shared_tokens(texts: Sequence[Sequence[str]]) -> list[str]:
    """The tokens that nearly all texts have, in their usual order."""
    counts = Counter(stem for text in texts for stem in set(map(stem_of, text)) if not any(map(str.isdigit, stem)))
    shared = {stem for stem, count in counts.items() if count >= NEARLY_ALL * len(texts)}
    sequences = [tuple(stem for stem in map(stem_of, text) if stem in shared) for text in texts]
    usual, share = commonest(sequences)
    if any(stem.isalpha() for stem in usual) and share < NEARLY_ALL:
        # Beside the template's words, a mark that comes more often in some texts is also the template's.
        shortest = min((sequence for sequence in sequences if shared <= set(sequence)), key=len, default=usual)
        if all(stem.isalpha() or stem in "|·•" for stem in shortest):
            return list(shortest)
    if share < MOST:
        # A mark that comes any number of times, such as the comma of a list, is part of the value.
        uneven = {stem for stem in shared if commonest(sequence.count(stem) for sequence in sequences)[1] < MOST}
        usual, share = commonest(tuple(stem for stem in sequence if stem not in uneven) for sequence in sequences)
    return list(usual) if share >= MOST else []


def _split(value: str, spans: Sequence[Span], skeleton: Sequence[str], way: int) -> list[str] | None:
    """`value` as gap, token, gap and so on, or None if it lacks a token. `way` is -1 to seek from the right."""
    remaining = iter(spans[::way])
    found = [
        next((span for span in remaining if stem_of(value[span[0] : span[1]]) == stem), None)
        for stem in skeleton[::way]
    ]
    if None in found:
        return None
    edges = [0, *(edge for span in found[::way] if span for edge in span), len(value)]
    return [value[start:end] for start, end in pairwise(edges)]


def _gaps_joined(shapes: Sequence[Sequence[str]]) -> list[Stretch]:
    stretches: list[Stretch] = []
    words = ""
    for place, column in enumerate(zip(*shapes, strict=True)):
        usual, share = commonest(column)
        # The 5 of "4.5 out of 5 stars" is as fixed as the words around it.
        is_scale = bool(stretches) and share == 1 and usual.strip().isdecimal() and words[-1:].isalpha()
        if place % 2 or is_scale or (not usual.strip() and share >= NEARLY_ALL):
            words += max(column, key=len) if place % 2 else usual
        else:
            filled = [gap for gap in column if gap.strip()]
            spaced_before = mean(gap.startswith(" ") for gap in filled) > HALF
            stretches.append((words + " " * spaced_before, [gap.strip() for gap in column]))
            words = " " * (mean(gap.endswith(" ") for gap in filled) > HALF)
    return [*stretches, (words, ())]
