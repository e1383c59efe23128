"""The words that many texts share, and what stands between them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from unweave.auto import parameters
from unweave.auto.parameters import HALF, MOST, NEARLY_ALL
from unweave.core.values import is_single_value, kind_of, starts_with_magnitude
from unweave.features.counting import commonest, glance, mean

# With the signs that change its meaning, as in "~5", "1½", "10²" and "50+".
_NUMBER = r"(?:(?<!\w )(?<!\w)[~<≤≥≈±] ?)?\d+(?:[.,:/⁄^]\d+)*(?: ?[¼-¾⅐-⅞])?[⁰¹²³⁴-⁻]*(?:\+(?!\d))?"
# Scripts without spaces have a token for each character, but in a label.
_UNSPACED = r"(?<!\w)[\u3040-\ud7af]{1,12}[:：]|[^\x00-\u2fff]"
_TOKEN = re.compile(rf"https?://\S+|{_NUMBER}|{_UNSPACED}|[^\W\d_][^\W_]*(?:['’.-][^\W_]+)*:?|\S")
_AMOUNT = re.compile(rf"(\D{{0,4}}{_NUMBER})(\D*)")


class Stretch(NamedTuple):
    """Shared words, with what follows them in each text. Nothing follows the last."""

    words: str
    values: Sequence[str]


class _Token(NamedTuple):
    start: int
    end: int
    stem: str


def shared_words(texts: Sequence[str]) -> list[Stretch]:
    """The stretches that most of the distinct `texts` have, or []."""
    counts = Counter(word for text in texts for word in set(text.split()))
    usual = {word for word, count in counts.items() if count >= NEARLY_ALL * len(texts)}
    tokens = {text: _tokens(text, usual) for text in texts}
    shared = _shared_stems([[token.stem for token in found] for found in tokens.values()])
    if not shared:
        return []
    ways = ([parts for text, found in tokens.items() if (parts := _split(text, found, shared, way))] for way in (1, -1))
    readings = [_stretches(splits) for splits in ways if len(splits) >= MOST * len(texts)]
    return max(readings, key=lambda reading: sum(are_single(values) for _, values in reading), default=[])


def are_single(values: Sequence[str]) -> bool:
    """Whether each is a number, a price, a date or the like."""
    return mean(map(_is_single, glance(values))) >= NEARLY_ALL


def _is_single(text: str) -> bool:
    if is_single_value(text):
        return True
    amount = _AMOUNT.fullmatch(text)
    return amount is not None and is_single_value(amount[1]) and _is_magnitude(amount[2])


def _is_magnitude(words: str) -> bool:
    return len(words.split()) == 1 and starts_with_magnitude(words)


def _tokens(text: str, usual: set[str]) -> list[_Token]:
    """Words and marks, with each date, price or phone number as one token."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    is_number = [text[start].isdigit() or text[start:end][-1].isdigit() for start, end in spans]
    tokens: list[_Token] = []
    place = 0
    while place < len(spans):
        has_digits = any(is_number[place : place + parameters.WORDS_BEFORE_DIGITS + 1])
        size = _size_of_value(text, spans[place : place + parameters.MOST_TOKENS_OF_VALUE], usual) if has_digits else 1
        start, end = spans[place][0], spans[place + size - 1][1]
        # The noun after a number changes its ending with that number.
        is_counted = size == 1 and place > 0 and is_number[place - 1] and text[start:end].isalpha()
        tokens.append(_Token(start, end, _stem(text[start:end]) if is_counted else text[start:end]))
        place += size
    return tokens


def _stem(word: str) -> str:
    return word.removesuffix("s")[: parameters.STEM_LENGTH] if len(word) > 2 else word


def _size_of_value(text: str, spans: Sequence[tuple[int, int]], usual: set[str]) -> int:
    """How many of `spans` make one value."""
    for size in range(len(spans), 1, -1):
        value = text[spans[0][0] : spans[size - 1][1]]
        if value[0] in "-–(,|·" or value[-1] in "-–,|·(" or not _is_single(value):
            continue
        # The "le" of "le 5 avril" could be part of the date, but all texts have it.
        first, _, rest = value.partition(" ")
        return 1 if first in usual and kind_of(rest) == "date" else size
    return 1


def _shared_stems(texts: Sequence[Sequence[str]]) -> list[str]:
    """The stems that nearly all texts have, in their usual order."""
    counts = Counter(stem for text in texts for stem in set(text) if not any(map(str.isdigit, stem)))
    shared = {stem for stem, count in counts.items() if count >= NEARLY_ALL * len(texts)}
    sequences = [tuple(stem for stem in text if stem in shared) for text in texts]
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


def _split(text: str, tokens: Sequence[_Token], stems: Sequence[str], way: int) -> list[str] | None:
    """`text` as gap, token, gap and so on, or None if it lacks one of `stems`. `way` is -1 to seek from the right."""
    remaining = iter(tokens[::way])
    found = [next((token for token in remaining if token.stem == stem), None) for stem in stems[::way]]
    if None in found:
        return None
    edges = [0, *(edge for token in found[::way] if token for edge in (token.start, token.end)), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]


def _stretches(splits: Sequence[Sequence[str]]) -> list[Stretch]:
    stretches: list[Stretch] = []
    words = ""
    for place, column in enumerate(zip(*splits, strict=True)):
        usual, share = commonest(column)
        # The 5 of "4.5 out of 5 stars" is as fixed as the words around it.
        is_scale = bool(stretches) and share == 1 and usual.strip().isdecimal() and words[-1:].isalpha()
        if place % 2:
            words += max(column, key=lambda word: (len(word), word))
        elif is_scale or (not usual.strip() and share >= NEARLY_ALL):
            words += usual
        else:
            filled = [gap for gap in column if gap.strip()]
            before = " " if mean(gap.startswith(" ") for gap in filled) > HALF else ""
            stretches.append(Stretch(words + before, [gap.strip() for gap in column]))
            words = " " if mean(gap.endswith(" ") for gap in filled) > HALF else ""
    return [*stretches, Stretch(words, ())]
