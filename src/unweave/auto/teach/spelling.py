"""When a typed value is the same as a page's, as a person would judge it."""

import re
import unicodedata
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import TypeAlias

from unweave.core.links import absolute
from unweave.core.values import is_single_value

Typed: TypeAlias = str | int | float | bool
Span: TypeAlias = tuple[int, int]

_NOT_WORD = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"[-−]?\d+(?:(?:[.,'’]|[ \u00a0\u202f](?=\d{3}\b))\d+)*")
_SAME_MARKS = str.maketrans(dict.fromkeys('‘’‚‛“”„«»`´"', "'") | dict.fromkeys("‐‑‒–—−", "-"))
# A long text that was copied by hand, or cleaned by another tool, is recognised by its ends.
_END_LENGTH = 30


def written(value: Typed) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold().translate(_SAME_MARKS)


def letters(text: str) -> str:
    """Only the letters and digits of `text`, in one case and form."""
    return _NOT_WORD.sub("", _folded(text))


def marks_too(text: str) -> str:
    """`text` without what typing changes: spacing, case, kinds of quotes and Unicode forms."""
    return "".join(_folded(text).replace('"', "'").split())


def is_same(value: Typed, text: str, base: str = "") -> bool:
    """Whether `text` is `value`, apart from punctuation between words."""
    if not isinstance(value, str | bool):
        return bool(_NUMBER.fullmatch(text)) and _is_number(value, text)
    typed = written(value)
    if marks_too(typed) == marks_too(text) or (base and absolute(typed, base) == absolute(text, base)):
        return True
    same_numbers = len(typed) > _END_LENGTH or re.findall(r"\d+", typed) == re.findall(r"\d+", text)
    return (letters(typed) == letters(text) != "" and same_numbers) or _has_same_ends(letters(typed), letters(text))


def _has_same_ends(one: str, other: str) -> bool:
    is_long = len(one) > 4 * _END_LENGTH and 0.8 < len(other) / len(one) < 1.25
    return is_long and one[:_END_LENGTH] == other[:_END_LENGTH] and one[-_END_LENGTH:] == other[-_END_LENGTH:]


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
    return letters(written(value if isinstance(value, str | bool) else str(value).removesuffix(".0")))


def ends(sought: str) -> tuple[str, str] | None:
    return (sought[:_END_LENGTH], sought[-_END_LENGTH:]) if len(sought) > 4 * _END_LENGTH else None


@lru_cache(maxsize=4096, typed=True)
def spans(value: Typed, text: str) -> list[Span]:
    """Where `value` stands in `text` as whole words."""
    if not isinstance(value, str | bool):
        return [match.span() for match in _NUMBER.finditer(text) if _is_number(value, match[0])]
    for reduce in (marks_too, letters):
        parts = [reduce(char) for char in text]
        origins = [place for place, part in enumerate(parts) for _ in part]
        reduced, sought = "".join(parts), reduce(written(value))
        matches = re.finditer(f"(?={re.escape(sought)})", reduced) if sought else ()
        found = [(origins[match.start()], origins[match.start() + len(sought) - 1] + 1) for match in matches]
        if whole := [span for span in found if _is_boundary(text, span[0]) and _is_boundary(text, span[1])]:
            return whole
    return []


def _is_boundary(text: str, place: int) -> bool:
    if place in (0, len(text)):
        return True
    before, after = text[place - 1], text[place]
    # Scripts without spaces have no boundaries to see, and a capital starts a word that markup had set apart.
    if not (before.isalnum() and after.isalnum()) or max(before, after) > "\u2e80":
        return not (
            before.isdigit() and is_single_value(text[place - 1 : place + 2]) and text[place + 1 : place + 2].isdigit()
        )
    return before.isdigit() != after.isdigit() or (before.islower() and after.isupper())
