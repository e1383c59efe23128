"""The kind of a field's values, which shows when a rule has begun to read something else."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from unweave.core.schema import Field

# Two values share a kind by chance too often.
_LEAST_DISTINCT = 3
_LINK = r"(?:https?://|\.{0,2}/)\S"
_LINK_START = re.compile(_LINK)
_LETTER = r"[^\W\d_]"
# "?", "-" or "N/A" may stand in for a value of any kind.
_PLACEHOLDER = re.compile(r"\W+|n/?a|n\.a\.|tb[ad]|none|unknown", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,'\s]\d+)*")
_WORDS = re.compile(rf"{_LETTER}+(?:[\s.,'’&-]+{_LETTER}+)*\.?")
# The samples of a field are cut at this length.
_LONG_TEXT = 60


class ValueKind(NamedTuple):
    """All samples must match `strict` at their start, and a later value need only match `loose`."""

    description: str
    strict: re.Pattern[str]
    loose: re.Pattern[str]


def _kind(description: str, strict: str, loose: str) -> ValueKind:
    return ValueKind(description, re.compile(strict, re.DOTALL), re.compile(loose, re.DOTALL))


# From the most particular to the least.
VALUE_KINDS = {
    "link": _kind("a link", _LINK, r"[^\s/]*/|\S+$"),
    "number": _kind("a number", rf"(?=.{{1,30}}$)(?!.*{_LETTER}{{4}})\D*\d", r"(?=.{1,80}$)\D*\d"),
    "prose": _kind("a long text", rf"(?!{_LINK}).{{100}}", rf"(?!{_LINK})(?:.{{20}}|.*?{_LETTER})"),
    "phrase": _kind("a short text", rf"(?=.{{1,60}}$)(?!{_LINK}).*?{_LETTER}", rf"(?=.{{1,300}}$).*?{_LETTER}"),
    "words": _kind("words", rf"(?!{_LINK}).*?{_LETTER}", rf".*?{_LETTER}"),
}


def common_kind(distinct_values: Collection[str]) -> str:
    """The name of the kind that all values have, or "" where they have none or are too few to tell."""
    if len(distinct_values) < _LEAST_DISTINCT:
        return ""
    name = next((name for name, kind in VALUE_KINDS.items() if all(map(kind.strict.match, distinct_values))), "")
    # Where most values mix words and digits, as models and addresses do, the next may well have only digits.
    is_mixed = name in ("phrase", "words") and 2 * sum(map(_has_digit, distinct_values)) > len(distinct_values)
    return "" if is_mixed else name


def is_of_kind(value: object, kind: str) -> bool:
    """Whether `value` could belong to a column of this `kind`. Only text can fail to."""
    return (
        not kind
        or not isinstance(value, str)
        or bool(VALUE_KINDS[kind].loose.match(value) or _PLACEHOLDER.fullmatch(value))
    )


def with_one_digit(text: str) -> str:
    """`text` with "0" for each number, so that "£1,200.50" gives "£0"."""
    return _NUMBER.sub("0", text)


def pattern_of(value: str) -> str:
    """`value` with "0" for each number and "a" for each run of words. Long texts are all alike."""
    if "/" in value and " " not in value and _LINK_START.match(value):
        return "link"
    return "long" if len(value) >= _LONG_TEXT else _WORDS.sub("a", with_one_digit(value))


@lru_cache(maxsize=4096)
def patterns_of(samples: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(pattern_of, samples))


def is_like_samples(value: str, field: Field) -> bool:
    return pattern_of(value) in patterns_of(tuple(field.samples))


def is_money(text: str) -> bool:
    if not _has_digit(text):
        return False
    from unweave.core.values import kind_of  # It loads the names of currencies, which few pages need.

    return kind_of(text) == "money"


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))
