"""How much a column of the redesigned pages resembles a field of the old wrapper.

The old pages may be gone, and none of their values may recur. What is left is the field's profile: its label, a few
samples, its type, and how long, how varied and how often present its values were.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log
from statistics import fmean
from typing import Any

from unweave.core.schema import Field, Record, gather, stated
from unweave.core.wording import shorten
from unweave.rules import AutoField
from unweave.wrapper import VALUE_KINDS, is_of_kind

# Points for each sign, which count against a pair where the sign is absent. They were tuned on simulated redesigns.
_SAME_VALUES = 2.0
_SAME_WORDS = 2.0
_SAME_PATTERN = 2.0
_SAME_TYPE = 1.0
_OTHER_KIND = -2.0
_LENGTH_DOUBLED = -1.0
_OTHER_VARIETY = -2.0
_OTHER_FILL = -2.0
_OTHER_COUNT = -1.0
_SAME_LABEL = 3.0
_OTHER_LABEL = -1.5
_NEW_LABEL = -0.5
_SAME_NAME = 1.0
_SAME_SOURCE = 1.0
_BOTH_HEADINGS = 1.0
_OLD_RULE_AGREES = 2.0
# A rule that counts siblings finds a neighbour as readily as its own value.
_OLD_POSITION_AGREES = 0.5

# Columns that share this much of their values are one fact.
COPY_AGREEMENT = 0.7

_WORD = re.compile(r"[^\W\d_]+|\d+")
_RUNS = re.compile(r"(.)\1+")
_HEADING = re.compile(r"\bh[1-6]\b")
_NUMBERED = re.compile(r"_\d+$")
# So many of a column's values show its vocabulary.
_STUDIED_VALUES = 300


@dataclass
class Column:
    """A profiled field, with the records of the new pages that hold it."""

    field: Field
    records: Sequence[Record]

    @cached_property
    def values(self) -> list[Any]:
        return gather(self.records, self.field.name)

    @cached_property
    def inner(self) -> list[Column]:
        return columns_of(self.field.fields, self.values)

    @cached_property
    def distinct(self) -> frozenset[str]:
        return frozenset(self.values)

    @cached_property
    def shown(self) -> frozenset[str]:
        return frozenset(map(shorten, self.distinct))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for value in self.values[:_STUDIED_VALUES] for word in _WORD.findall(shorten(value)))

    @cached_property
    def patterns(self) -> list[frozenset[str]]:
        counts = Counter(_pattern(shorten(value)) for value in self.values[:_STUDIED_VALUES])
        return [pattern for pattern, _ in counts.most_common(20)]

    @cached_property
    def odd_shares(self) -> dict[str, float]:
        """For each kind, the share of the values that lack it."""
        studied = self.values[:_STUDIED_VALUES]
        return {kind: fmean(not is_of_kind(value, kind) for value in studied) for kind in VALUE_KINDS}

    def agreement(self, other: Column) -> float:
        """The share of their distinct values that both have."""
        return _overlap(self.shown, other.shown)

    def is_copy_of(self, other: Column) -> bool:
        """Whether two columns of the same records nearly always begin with the same where both hold something."""
        pairs = ((record.get(self.field.name), record.get(other.field.name)) for record in self.records)
        same = [shorten(str(first)) == shorten(str(second)) for first, second in pairs if first and second]
        return bool(same) and sum(same) >= COPY_AGREEMENT * len(same)


def columns_of(fields: Sequence[Field], records: Sequence[Record]) -> list[Column]:
    return [Column(field, records) for field in stated(fields)]


def similarity(old: Column, new: Column) -> float:
    """Points for `new` being the old field. `old` holds what the old rule finds on the new pages."""
    rule = old.field.rule if isinstance(old.field, AutoField) else None
    weight = _OLD_POSITION_AGREES if rule and rule.by_position else _OLD_RULE_AGREES
    agreement = _overlap(old.distinct, new.distinct)
    return value_similarity(old.field, new) + _place_similarity(old.field, new.field) + weight * agreement


def value_similarity(old: Field, new: Column) -> float:
    """Points for the values alone."""
    if not old.samples or not new.values:
        return 0.0
    words = {word for sample in old.samples for word in _WORD.findall(sample)}
    patterns = [max(_overlap(_pattern(sample), known) for known in new.patterns) for sample in old.samples]
    return (
        _SAME_VALUES * sum(sample in new.shown for sample in old.samples) / len(old.samples)
        + _SAME_WORDS * len(words & new.words) / (len(words) or 1)
        + _SAME_PATTERN * sum(patterns) / len(patterns)
        + _SAME_TYPE * (old.type == new.field.type)
        + _OTHER_KIND * new.odd_shares.get(old.value_kind, 0.0)
        + _LENGTH_DOUBLED * abs(log((old.length + 2) / (new.field.length + 2), 2))
        + _OTHER_VARIETY * abs(_variety(old) - _variety(new.field))
        + _OTHER_FILL * abs(old.filled - new.field.filled)
        + _OTHER_COUNT * (old.many != new.field.many)
    )


def _place_similarity(old: Field, new: Field) -> float:
    points = _SAME_NAME * (old.name == new.name and not _NUMBERED.search(old.name))
    if isinstance(old, AutoField) and isinstance(new, AutoField):
        if old.label:
            points += _SAME_LABEL if _WORD.findall(old.label) == _WORD.findall(new.label) else _OTHER_LABEL
        elif new.label:
            points += _NEW_LABEL
        if old.rule and new.rule:
            points += _BOTH_HEADINGS * all(_HEADING.search(rule.css) for rule in (old.rule, new.rule))
            points += _SAME_SOURCE * (
                (old.rule.attribute, old.rule.json, old.cut) == (new.rule.attribute, new.rule.json, new.cut)
            )
    return points


def _variety(field: Field) -> float:
    # On a log scale the share of distinct values depends little on how many were seen.
    return log(field.distinct + 1) / log(field.seen + 1) if field.distinct > 0 and field.seen > 0 else 0.0


@lru_cache(maxsize=4096)
def _pattern(value: str) -> frozenset[str]:
    """The neighbouring pairs of kinds of character, so that "£51.77" gives those of "^£0.0$"."""
    kinds = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in value)
    squeezed = "^" + _RUNS.sub(r"\1", kinds) + "$"
    return frozenset(squeezed[start : start + 2] for start in range(len(squeezed) - 1))


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared or 1)
