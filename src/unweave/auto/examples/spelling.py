"""When an example's value is the same as a page's, as a person would judge it, and when it merely looks alike."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from itertools import accumulate
from os.path import commonprefix
from typing import TypeIs

from unweave.auto.parameters import (
    ITEMS_COMPARED,
    OTHER_KIND,
    OTHER_LENGTH,
    OTHER_PATTERN,
    RETYPED_LENGTH_RATIO,
    TEXT_END_LENGTH,
    USUAL_LENGTH_RATIO,
)
from unweave.core.links import absolute
from unweave.core.values import is_single_value, kind_of
from unweave.features.counting import mean, spread
from unweave.features.texts import ELLIPSES


@dataclass(frozen=True, eq=False)
class Clicked:
    """A value that was clicked. `before` and `after` are the rest of the text that it is a part of."""

    text: str
    attribute: str = ""
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.text


type Given = str | int | float | bool | Clicked
"""One value of an example."""
type Span = tuple[int, int]

_NUMBER = re.compile(r"[-−]?\d+(?:(?:[.,'’]|[ \u00a0\u202f](?=\d{3}\b))\d+)*")
_DIGITS = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W\d_]+( [^\W\d_]+)*")
_QUOTES = re.compile('[‘’‚‛“”„«»`"]')
_DASHES = re.compile("[‐‑‒–—−]")
_OTHER_MARKS = re.compile(r"[^\w\0-\x7f]+")
_SEPARATOR = "\0"
_ASCII_MARKS = bytes(code for code in range(1, 128) if not chr(code).isalnum())
# Scripts from here on are written without spaces.
_FIRST_CJK = "\u2e80"
_LONG_TEXT = 4 * TEXT_END_LENGTH
# The same few values and texts are compared once for each rule that is tried.
_REMEMBERED = 4096


def written(value: Given) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_number(value: Given) -> TypeIs[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold()


def _without_other_marks(text: str) -> str:
    return text if text.isascii() else _OTHER_MARKS.sub("", _folded(text))


def _without_ascii_marks(text: str) -> str:
    # Deleting from bytes is many times as fast as a pattern that matches at every word.
    return text.encode().lower().translate(None, _ASCII_MARKS).decode()


@lru_cache(_REMEMBERED)
def letters(text: str) -> str:
    """Only the letters and digits of `text`, in one case and form."""
    return _without_ascii_marks(_without_other_marks(text)).replace(_SEPARATOR, "")


def letters_of_each(texts: Sequence[str]) -> list[str]:
    """The `letters` of many texts at once."""
    parts = _without_ascii_marks(_SEPARATOR.join(map(_without_other_marks, texts))).split(_SEPARATOR)
    return parts if len(parts) == len(texts) else [*map(letters, texts)]


@lru_cache(_REMEMBERED)
def _with_marks(text: str) -> str:
    """`text` without what typing changes: spacing, case, kinds of quotes and Unicode forms."""
    return "".join(_DASHES.sub("-", _QUOTES.sub("'", _folded(text.replace("´", "'")))).split())


def is_same(value: Given, text: str, base: str = "") -> bool:
    """Whether `text` is `value`, apart from punctuation between words. Links are resolved against `base`."""
    if is_number(value):
        return bool(_NUMBER.fullmatch(text)) and _spells_number(text, value)
    typed = written(value)
    one, other = letters(typed), letters(text)
    if one != other:
        may_be_link = base and (one.endswith(other) or other.endswith(one))
        return bool(may_be_link and absolute(typed, base) == absolute(text, base)) or _has_same_ends(one, other)
    # "1.25" is not "12.5".
    has_same_numbers = len(typed) > TEXT_END_LENGTH or _DIGITS.findall(typed) == _DIGITS.findall(text)
    return bool(one and has_same_numbers) or _with_marks(typed) == _with_marks(text)


def is_exact(value: Given, text: str) -> bool:
    """Whether a `text` that is the same as `value` also has its punctuation."""
    return isinstance(value, int | float) or _with_marks(str(value)) == _with_marks(text)


def _has_same_ends(one: str, other: str) -> bool:
    is_as_long = len(one) > _LONG_TEXT and 1 / RETYPED_LENGTH_RATIO < len(other) / len(one) < RETYPED_LENGTH_RATIO
    return is_as_long and ends(one) == ends(other)


def _spells_number(text: str, value: float) -> bool:
    for mark in ".,":
        try:
            if Decimal(re.sub(rf"[^-\d{mark}]", "", text.replace("−", "-")).replace(",", ".")) == Decimal(str(value)):
                return True
        except InvalidOperation:
            continue
    return False


def letters_sought(value: Given) -> str:
    """The letters that every text that holds `value` has in a row."""
    return letters(str(value).removesuffix(".0") if is_number(value) else str(value))


def ends(sought: str) -> tuple[str, str]:
    """The letters at both ends of a long text, and of a short one all of them twice."""
    return (sought[:TEXT_END_LENGTH], sought[-TEXT_END_LENGTH:]) if len(sought) > _LONG_TEXT else (sought, sought)


@lru_cache(_REMEMBERED, typed=True)
def spans(value: Given, text: str, whole_words: bool = True) -> list[Span]:
    """Where `value` stands in `text`. A clicked one stands only where its surroundings are most like its own."""
    if isinstance(value, Clicked):
        found = spans(value.text, text, whole_words=False)
        return [max(found, key=lambda span: _shared_context(value, text, span))] if found else []
    if is_number(value):
        return [match.span() for match in _NUMBER.finditer(text) if _spells_number(match[0], value)]
    for reduce in (_with_marks, letters):
        sought = reduce(written(value))
        if not sought or sought not in reduce(text):
            continue
        parts = [*map(reduce, text)]
        reduced, stops = "".join(parts), [*accumulate(map(len, parts))]
        found = [
            (bisect_right(stops, start), bisect_right(stops, start + len(sought) - 1) + 1)
            for start in starts_of(sought, reduced)
        ]
        if whole_words:
            found = [span for span in found if _is_boundary(text, span[0]) and _is_boundary(text, span[1])]
        if found:
            return found
    return []


def _shared_context(value: Clicked, text: str, span: Span) -> int:
    before, after = text[: span[0]], text[span[1] :]
    return len(commonprefix([before[::-1], value.before[::-1]])) + len(commonprefix([after, value.after]))


def starts_of(sought: str, text: str) -> Iterator[int]:
    """Where `sought` starts in `text`, overlaps included."""
    start = -1
    while (start := text.find(sought, start + 1)) >= 0:
        yield start


def _is_boundary(text: str, place: int) -> bool:
    if place in (0, len(text)):
        return True
    before, after = text[place - 1], text[place]
    if before.isalnum() and after.isalnum() and max(before, after) < _FIRST_CJK:
        # A capital starts a word that markup had set apart.
        return before.isdigit() != after.isdigit() or (before.islower() and after.isupper())
    splits_number = before.isdigit() and text[place + 1 : place + 2].isdigit()
    return not (splits_number and is_single_value(text[place - 1 : place + 2]))


def oddness(values: Sequence[str], examples: Sequence[str]) -> float:
    """From 0, if all `values` look like one of the `examples`, to 1."""
    kinds, patterns = map(set, zip(*map(_kind_and_pattern, spread(examples, ITEMS_COMPARED)), strict=True))
    shortest, longest = min(map(len, examples)) / USUAL_LENGTH_RATIO, max(map(len, examples)) * USUAL_LENGTH_RATIO
    is_cut_short = any(example.endswith(ELLIPSES) for example in examples)

    def distance(value: str) -> float:
        if value.endswith(ELLIPSES) and not is_cut_short:
            return 1
        kind, pattern = _kind_and_pattern(value)
        return total(
            (OTHER_KIND, kind not in kinds),
            (OTHER_LENGTH, not shortest <= len(value) <= longest),
            (OTHER_PATTERN, "words" not in kinds and pattern not in patterns),
        )

    return mean(map(distance, spread(values, ITEMS_COMPARED)))


def total(*charges: tuple[float, bool]) -> float:
    """The sum of those amounts whose conditions hold."""
    return sum(amount for amount, applies in charges if applies)


@lru_cache(_REMEMBERED)
def _kind_and_pattern(text: str) -> tuple[str, str]:
    kind = kind_of(text)
    # "3 rooms" and "3 baths" are not of one kind.
    unit = _WORDS.search(text) if kind == "measure" and text[0].isdigit() else None
    return kind + (letters(unit[0])[:2] if unit else ""), _WORDS.sub("a", _DIGITS.sub("0", text))
