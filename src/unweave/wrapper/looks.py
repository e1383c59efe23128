"""The look of a column's values, which shows when a rule has begun to read something else."""

import re
from collections.abc import Collection
from typing import NamedTuple

# Two values share a look by chance too often.
_LEAST_DISTINCT = 3
_LINK = r"(?:https?://|\.{0,2}/)\S"
_LETTER = r"[^\W\d_]"
# "?", "-" or "N/A" may stand in for a value of any look.
_PLACEHOLDER = re.compile(r"\W+|n/?a|n\.a\.|tb[ad]|none|unknown", re.IGNORECASE)


class Look(NamedTuple):
    """All samples must match `strict` at their start, and a later value need only match `loose`."""

    description: str
    strict: re.Pattern[str]
    loose: re.Pattern[str]


def _look(description: str, strict: str, loose: str) -> Look:
    return Look(description, re.compile(strict, re.DOTALL), re.compile(loose, re.DOTALL))


# From the most particular to the least.
LOOKS = {
    "link": _look("a link", _LINK, r"[^\s/]*/|\S+$"),
    "number": _look("a number", rf"(?=.{{1,30}}$)(?!.*{_LETTER}{{4}})\D*\d", r"(?=.{1,80}$)\D*\d"),
    "prose": _look("a long text", rf"(?!{_LINK}).{{100}}", rf"(?!{_LINK})(?:.{{20}}|.*?{_LETTER})"),
    "phrase": _look("a short text", rf"(?=.{{1,60}}$)(?!{_LINK}).*?{_LETTER}", rf"(?=.{{1,300}}$).*?{_LETTER}"),
    "words": _look("words", rf"(?!{_LINK}).*?{_LETTER}", rf".*?{_LETTER}"),
}


def common_look(distinct_values: Collection[str]) -> str:
    """The name of the look that all values have, or "" where they have none or are too few to tell."""
    if len(distinct_values) < _LEAST_DISTINCT:
        return ""
    name = next((name for name, look in LOOKS.items() if all(map(look.strict.match, distinct_values))), "")
    # Where most values mix words and digits, as models and addresses do, the next may well have only digits.
    is_mixed = name in ("phrase", "words") and 2 * sum(map(_has_digit, distinct_values)) > len(distinct_values)
    return "" if is_mixed else name


def has_look(value: object, look: str) -> bool:
    """Whether `value` could belong to a column of this `look`. Only text can fail to."""
    return (
        not look or not isinstance(value, str) or bool(LOOKS[look].loose.match(value) or _PLACEHOLDER.fullmatch(value))
    )


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))
