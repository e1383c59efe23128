"""Whether the values that a rule finds resemble the examples."""

import re
from collections.abc import Sequence
from functools import lru_cache

from unweave.features.counting import mean, spread
from unweave.features.texts import ELLIPSES, look

_VALUES_READ = 40
# Texts of one field differ this many times in length without being of another kind.
_LENGTH_RATIO = 5
# The ways in which a value can differ, from the most telling. Together they make 1.
OTHER_KIND, _OTHER_LENGTH, _OTHER_PATTERN = 0.5, 0.3, 0.2
_DIGITS = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d_]+( [^\W\d_]+)*")


@lru_cache(maxsize=1024)
def _kind_and_pattern(text: str) -> tuple[str, str]:
    return look(text), _LETTERS.sub("a", _DIGITS.sub("0", text))


def unlikeness(values: Sequence[str], examples: Sequence[str]) -> float:
    """From 0, if all `values` look like an example, to 1."""
    kinds, patterns = map(set, zip(*map(_kind_and_pattern, spread(examples, _VALUES_READ)), strict=True))
    shortest, longest = min(map(len, examples)), max(map(len, examples))
    is_cut_short = any(example.endswith(ELLIPSES) for example in examples)

    def distance(value: str) -> float:
        if value.endswith(ELLIPSES) and not is_cut_short:
            return 1
        kind, pattern = _kind_and_pattern(value)
        return (
            OTHER_KIND * (kind not in kinds)
            + _OTHER_LENGTH * (not shortest / _LENGTH_RATIO <= len(value) <= longest * _LENGTH_RATIO)
            + _OTHER_PATTERN * ("words" not in kinds and pattern not in patterns)
        )

    return mean(map(distance, spread(values, _VALUES_READ)))
