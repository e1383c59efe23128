"""When a typed value is the same as a page's, as a person would judge it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from itertools import accumulate
from os.path import commonprefix

from unweave.core.links import absolute
from unweave.core.values import is_single_value


@dataclass(frozen=True, eq=False)
class Clicked:
    """A value that was clicked. `before` and `after` are the rest of the text that it is a part of."""

    text: str
    attribute: str = ""
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.text


type Typed = str | int | float | bool | Clicked
type Span = tuple[int, int]

_NUMBER = re.compile(r"[-−]?\d+(?:(?:[.,'’]|[ \u00a0\u202f](?=\d{3}\b))\d+)*")
_DIGITS = re.compile(r"\d+")
_QUOTES = re.compile('[‘’‚‛“”„«»`"]')
_DASHES = re.compile("[‐‑‒–—−]")
_OTHER_MARKS = re.compile(r"[^\w\0-\x7f]+")
_SEPARATOR = "\0"
_ASCII_MARKS = bytes(code for code in range(1, 128) if not chr(code).isalnum())
# Scripts from here on are written without spaces.
_FIRST_CJK = "\u2e80"

# A long text that was copied by hand, or cleaned by another tool, is recognised by its ends and its rough length.
_END_LENGTH = 30
_LONG_TEXT = 4 * _END_LENGTH
_LENGTH_RATIO = 1.25
# The same few values and texts are compared once for each rule that is tried.
_REMEMBERED = 4096


def written(value: Typed) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold()


def _without_other_marks(text: str) -> str:
    return _OTHER_MARKS.sub("", _folded(text))


def _without_ascii_marks(text: str) -> str:
    # Deleting from bytes is many times as fast as a pattern that matches at every word.
    return text.encode().lower().translate(None, _ASCII_MARKS).decode()


@lru_cache(_REMEMBERED)
def letters(text: str) -> str:
    """Only the letters and digits of `text`, in one case and form."""
    return _without_ascii_marks(text if text.isascii() else _without_other_marks(text)).replace(_SEPARATOR, "")


def letters_of_each(texts: Sequence[str]) -> list[str]:
    """The `letters` of many texts at once."""
    joined = _SEPARATOR.join([text if text.isascii() else _without_other_marks(text) for text in texts])
    parts = _without_ascii_marks(joined).split(_SEPARATOR)
    return parts if len(parts) == len(texts) else [*map(letters, texts)]


@lru_cache(_REMEMBERED)
def marks_too(text: str) -> str:
    """`text` without what typing changes: spacing, case, kinds of quotes and Unicode forms."""
    return "".join(_DASHES.sub("-", _QUOTES.sub("'", _folded(text.replace("´", "'")))).split())


def is_same(value: Typed, text: str, base: str = "") -> bool:
    """Whether `text` is `value`, apart from punctuation between words. Links are resolved against `base`."""
    if not isinstance(value, str | bool | Clicked):
        return bool(_NUMBER.fullmatch(text)) and _is_number(value, text)
    typed = written(value)
    one, other = letters(typed), letters(text)
    if one != other:
        may_be_link = base and (one.endswith(other) or other.endswith(one))
        return bool(may_be_link and absolute(typed, base) == absolute(text, base)) or _has_same_ends(one, other)
    # "1.25" is not "12.5".
    has_same_numbers = len(typed) > _END_LENGTH or _DIGITS.findall(typed) == _DIGITS.findall(text)
    return bool(one and has_same_numbers) or marks_too(typed) == marks_too(text)


def is_exact(value: Typed, text: str) -> bool:
    """Whether a `text` that is the same as `value` also has its punctuation."""
    return not isinstance(value, str | Clicked) or marks_too(str(value)) == marks_too(text)


def _has_same_ends(one: str, other: str) -> bool:
    return (
        len(one) > _LONG_TEXT and 1 / _LENGTH_RATIO < len(other) / len(one) < _LENGTH_RATIO and ends(one) == ends(other)
    )


def _is_number(value: float, text: str) -> bool:
    for mark in ".,":
        try:
            if Decimal(re.sub(rf"[^-\d{mark}]", "", text.replace("−", "-")).replace(",", ".")) == Decimal(str(value)):
                return True
        except InvalidOperation:
            continue
    return False


def needle(value: Typed) -> str:
    """The letters that every text that holds `value` has in a row."""
    return letters(written(value) if isinstance(value, str | bool | Clicked) else str(value).removesuffix(".0"))


def ends(sought: str) -> tuple[str, str]:
    """The letters at both ends of a long text, and of a short one all of them twice."""
    return (sought[:_END_LENGTH], sought[-_END_LENGTH:]) if len(sought) > _LONG_TEXT else (sought, sought)


@lru_cache(_REMEMBERED, typed=True)
def spans(value: Typed, text: str, whole_words: bool = True) -> list[Span]:
    """Where `value` stands in `text`. A clicked one stands only where its surroundings are most like its own."""
    if isinstance(value, Clicked):
        found = spans(value.text, text, whole_words=False)
        return [max(found, key=lambda span: _shared_context(value, text, span))] if found else []
    if not isinstance(value, str | bool):
        return [match.span() for match in _NUMBER.finditer(text) if _is_number(value, match[0])]
    for reduce in (marks_too, letters):
        sought = reduce(written(value))
        if not sought or sought not in reduce(text):
            continue
        parts = [*map(reduce, text)]
        reduced, stops = "".join(parts), [*accumulate(map(len, parts))]
        found = [
            (bisect_right(stops, start), bisect_right(stops, start + len(sought) - 1) + 1)
            for start in occurrences(sought, reduced)
        ]
        if whole_words:
            found = [span for span in found if _is_boundary(text, span[0]) and _is_boundary(text, span[1])]
        if found:
            return found
    return []


def _shared_context(value: Clicked, text: str, span: Span) -> int:
    before, after = text[: span[0]], text[span[1] :]
    return len(commonprefix([before[::-1], value.before[::-1]])) + len(commonprefix([after, value.after]))


def occurrences(sought: str, text: str) -> Iterator[int]:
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
