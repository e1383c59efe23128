"""A field with the values that it has on the redesigned pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Field, FieldPath, Record, gather, stated
from unweave.core.text import collapse
from unweave.core.values import kind_of
from unweave.core.wording import shorten
from unweave.features.counting import glance, mean, spread
from unweave.features.similarity import jaccard
from unweave.rules import AutoField
from unweave.wrapper import is_of_kind

# Columns that share this much of their values are one fact.
COPY_AGREEMENT = 0.7
# So many records of a list, and so many values of a column, show what they are like.
_STUDIED_RECORDS = 300
_STUDIED_VALUES = 200
_STUDIED_PATTERNS = 20
_CELL = re.compile(r"t[dh]:(\d{1,6})(?: |$)")
_WORD = re.compile(r"[^\W\d_]+|\d+")


@dataclass(eq=False)
class Column:
    """A profiled field, with the `records` of the new pages that hold it, and those of an `earlier` run."""

    field: Field
    records: Sequence[Record]
    earlier: Sequence[Record] = ()

    @cached_property
    def values(self) -> list[Any]:
        return gather(self.records, self.field.name)

    @cached_property
    def inner(self) -> list[Column]:
        if not self.field.fields:
            return []
        # A row of a flat table has the fields of its list's record as its own.
        flat = [row for row in self.earlier if self.field.name not in row]
        earlier = [each for each in gather(self.earlier, self.field.name) if isinstance(each, dict)]
        return columns_of([*_under_headings(self.field)], self.values, earlier + flat)

    @cached_property
    def shown(self) -> frozenset[str]:
        """The distinct values, as a field's samples show them."""
        return frozenset(shorten(collapse(value)) for value in self.values)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for value in self._studied for word in words_of(value))

    @cached_property
    def patterns(self) -> list[frozenset[str]]:
        return [pattern for pattern, _ in Counter(map(pattern_pairs, self._studied)).most_common(_STUDIED_PATTERNS)]

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(map(kind_of, glance(self._studied)))

    @cached_property
    def _studied(self) -> list[str]:
        return [shorten(value) for value in spread(self.values, _STUDIED_VALUES)]

    @cached_property
    def _odd_shares(self) -> dict[str, float]:
        return {}

    def odd_share(self, kind: str) -> float:
        """The share of the values that are not of this `kind`."""
        if kind not in self._odd_shares:
            self._odd_shares[kind] = mean(not is_of_kind(value, kind) for value in spread(self.values, _STUDIED_VALUES))
        return self._odd_shares[kind]

    def agreement(self, other: Column) -> float:
        """The share of their distinct values that both have."""
        return jaccard(self.shown, other.shown)

    def is_copy_of(self, other: Column) -> bool:
        """Whether two columns of the same records nearly always say the same, or one a little more than the other."""
        pairs = ((record.get(self.field.name), record.get(other.field.name)) for record in self.records)
        same = [_say_the_same(str(first), str(second)) for first, second in pairs if first and second]
        return mean(same) >= COPY_AGREEMENT


def columns_of(fields: Sequence[Field], records: Sequence[Record], earlier: Sequence[Record] = ()) -> list[Column]:
    return [Column(field, records, earlier) for field in stated(fields)]


def leaves(columns: Sequence[Column], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Column]]:
    for column in columns:
        if column.inner:
            yield from leaves(column.inner, (*path, column.field.name))
        else:
            yield (*path, column.field.name), column


def studied_records(template: Template, documents: Sequence[Document]) -> list[Record]:
    """The data of each page, with only the start of a long list."""
    return [_shortened(template.extract(document)[0] or {}) for document in documents]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=4096)
def pattern_pairs(value: str) -> frozenset[str]:
    """The neighbouring pairs of kinds of character, so that "£51.77" gives those of "^£0.0$"."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in value)
    squeezed = "^" + "".join(kind for kind, _ in groupby(kinds)) + "$"
    return frozenset(squeezed[start : start + 2] for start in range(len(squeezed) - 1))


def _under_headings(table: Field) -> Iterator[Field]:
    """The fields of a list. A cell's label is the heading of its column."""
    headings = table.rule.columns if isinstance(table, AutoField) and table.rule else ()
    for field in table.fields:
        cell = _CELL.match(field.place)
        if isinstance(field, AutoField) and not field.label and cell and 0 < int(cell[1]) <= len(headings):
            yield replace(field, label=headings[int(cell[1]) - 1] or "")
        else:
            yield field


def _say_the_same(first: str, second: str) -> bool:
    short, long = sorted((shorten(first), shorten(second)), key=len)
    return short == long or (short in long and any(map(str.isalpha, short)))


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(inner) for name, inner in value.items()}
    return [*map(_shortened, value[:_STUDIED_RECORDS])] if isinstance(value, list) else value
