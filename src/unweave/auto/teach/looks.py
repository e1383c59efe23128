"""Whether the values that a rule finds resemble the examples."""

import re
from collections.abc import Sequence

from unweave.auto.counting import mean, spread
from unweave.auto.discover.likeness import ELLIPSES, look

_VALUES_READ = 40
# Texts of one field differ this many times in length without being of another kind.
_LENGTH_RATIO = 5
_DIGITS = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d_]+( [^\W\d_]+)*")


def _pattern(text: str) -> str:
    return _LETTERS.sub("a", _DIGITS.sub("0", text))


def unlikeness(values: Sequence[str], examples: Sequence[str]) -> float:
    """From 0, if all `values` look like an example, to 1."""
    looks, patterns = set(map(look, examples)), set(map(_pattern, examples))
    shortest, longest = min(map(len, examples)), max(map(len, examples))
    is_cut_short = any(example.endswith(ELLIPSES) for example in examples)

    def distance(value: str) -> float:
        fits_length = shortest / _LENGTH_RATIO <= len(value) <= longest * _LENGTH_RATIO
        is_odd_number = "words" not in looks and _pattern(value) not in patterns
        if value.endswith(ELLIPSES) and not is_cut_short:
            return 1
        return 0.5 * (look(value) not in looks) + 0.3 * (not fits_length) + 0.2 * is_odd_number

    return mean(map(distance, spread(values, _VALUES_READ)))
