"""Times that a text gives from now, as "2 hours ago" does, and that therefore change with every fetch."""

import re
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix

from unweave.core.values import ages
from unweave.features.words import words_for

# Chinese, Japanese and Korean join their words, so each of their characters counts as one.
_TOKEN = re.compile(r"\d+|[\u3000-\ud7ff]|[^\s\d.,;:!?()|·\u3000-\ud7ff]+|\S")
# "il y a" before a number, "か月前" after one.
_MOST_TOKENS_BEFORE, _MOST_TOKENS_AFTER = 3, 4
_LONGEST_TIME = 64
_NUMBER = "#"
_SOME_TIME_AGO = "\0"


def differ_only_in_times(old: str, new: str) -> bool:
    """Whether two texts say the same but for such times, and for white space."""
    # Of a long text, only the part around what differs is worth reading.
    start = max(len(commonprefix([old, new])) - _LONGEST_TIME, 0)
    old, new = old[start:], new[start:]
    end = max(len(commonprefix([old[::-1], new[::-1]])) - _LONGEST_TIME, 0)
    return _without_times(old[: len(old) - end]) == _without_times(new[: len(new) - end])


@lru_cache(maxsize=256)
def _without_times(text: str) -> tuple[str, ...]:
    """The words and marks of `text`, with one stand-in for each time in the past that it gives from now."""
    tokens = _TOKEN.findall(text)
    words = [_spelling(token) for token in tokens]
    spans = sorted(span for at in range(len(words)) if (span := _time_at(words, at)))
    for start, end in spans:
        tokens[start:end] = [_SOME_TIME_AGO] * (end - start)
    return tuple(one for at, one in enumerate(tokens) if one != _SOME_TIME_AGO or tokens[at - 1 : at] != [one])


def _spelling(token: str) -> str:
    """As the lists of words have it: in lower case, and without points."""
    return _NUMBER if token.isdecimal() else token.lower().removesuffix(".")


def _time_at(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """The start and the end of the time whose number, or first word, is that at `at`."""
    ends = range(min(at + 1 + _MOST_TOKENS_AFTER, len(words)), at, -1)
    if words[at] == _NUMBER or words[at] in words_for("small_number"):
        for start in range(max(at - _MOST_TOKENS_BEFORE, 0), at + 1):
            for end in ends:
                if "".join((*words[start:at], _NUMBER, *words[at + 1 : end])) in ages():
                    return _with_larger_units(words, start, end), end
    return next(((at, end) for end in ends if "".join(words[at:end]) in words_for("recent_time")), None)


def _with_larger_units(words: Sequence[str], start: int, end: int) -> int:
    """The start of "about 1 day, 3 hours ago", given that of "3 hours ago"."""
    ago = "".join(words[start + 2 : end])
    while start >= 2:
        earlier = start - 3 if words[start - 1] == "," else start - 2
        if earlier < 0 or "".join((*words[earlier : earlier + 2], ago)) not in ages():
            break
        start = earlier
    while start and (words[start - 1] in words_for("roughly") or words[start - 1] in words_for("small_number")):
        start -= 1
    return start
