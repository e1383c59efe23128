"""Learned island wrappers as a wrapper file stores them, and extraction with them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from unweave.core.errors import Problem
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Field, Record
from unweave.core.text import collapse
from unweave.islands.reading import clean, clean_link, source_of
from unweave.islands.scanning import Row
from unweave.islands.wrappers import IslandWrapper

type Outlier = tuple[str | None, ...]
"""The values of a tuple that is no record, such as a header line. None stands for any value."""


def values_at(text: str, row: Sequence[object]) -> Outlier:
    """The values of a row of spans in plain text."""
    return tuple(collapse(text[span[0] : span[1]]) if isinstance(span, tuple) else None for span in row)


def is_outlier(values: Outlier, outliers: Sequence[Outlier]) -> bool:
    return any(
        all(known in (None, value) for known, value in zip(outlier, values, strict=True)) for outlier in outliers
    )


class IslandField(Field, kw_only=True):
    """A field, tied to islands of a `wrapper` so that its name is free to change.

    In a list of records, a field of another wrapper than the list's is a heading: it holds for the records after it.
    """

    wrapper: str
    islands: Sequence[int] = ()
    """Where the value is in the wrapper's tuples. There are several places if records put it in different orders."""
    link: bool = False
    fields: Sequence[IslandField] = ()


class IslandTemplate(Template, kw_only=True, tag="islands"):
    """An island wrapper for each list, and for each run of single values."""

    fields: Sequence[IslandField]
    wrappers: dict[str, IslandWrapper]
    outliers: dict[str, list[Outlier]] = msgspec.field(default_factory=dict)
    """For some wrappers, the tuples that are left out."""
    html: bool = True

    def extract(self, document: Document) -> tuple[Record | None, list[Problem]]:
        reader = _Reader(self, document, source_of(document, self.html))
        return {field.name: reader.read(field) for field in self.fields}, []

    def validate(self) -> None:
        for name, outliers in self.outliers.items():
            if name not in self.wrappers or any(len(one) != self.wrappers[name].width for one in outliers):
                raise ValueError(
                    f"the outliers of {name!r} need a wrapper of that name, and a place for each of its values"
                )
        for outer in self.fields:
            if outer.fields and (not outer.many or any(inner.many or inner.fields for inner in outer.fields)):
                raise ValueError(f"field {outer.name!r} must be a list of flat records")
            for checked in (outer, *outer.fields):
                if checked.wrapper not in self.wrappers:
                    raise ValueError(f"field {checked.name!r} names the wrapper {checked.wrapper!r}, which is missing")
                known = range(self.wrappers[checked.wrapper].width)
                if not (checked.islands or checked.fields) or any(index not in known for index in checked.islands):
                    raise ValueError(f"field {checked.name!r} needs fields, or islands from 0 to {known[-1]}")

    def remarks(self) -> list[str]:
        return [
            f"{shown.name}: {_describe(self.wrappers[shown.wrapper])[index]}"
            for outer in self.fields
            for shown in outer.fields or [outer]
            for index in shown.islands
        ]


def _describe(wrapper: IslandWrapper) -> list[str]:
    """Where each value of a tuple stands."""
    places, approach = [], ""
    for island in wrapper.islands:
        if island.skipped:
            approach += f"{_alternatives(island.left)} … "
        else:
            places.append(f"between {approach}{_alternatives(island.left)} and {_alternatives(island.right)}")
            approach = ""
    return places


def _alternatives(language: Sequence[str]) -> str:
    return " or ".join(map(repr, language))


@dataclass
class _Reader:
    """Reads the fields of one page, and runs each wrapper over it once."""

    template: IslandTemplate
    document: Document
    text: str
    scanned: dict[str, list[Row]] = field(default_factory=dict)

    def read(self, field: IslandField) -> Any:
        rows = self.rows(field)
        if field.fields:
            return [{inner.name: self.cell(inner, field, row) for inner in field.fields} for row in rows]
        if field.many:
            return [value for row in rows if (value := self.value(field, row))]
        return self.value(field, rows[0]) if rows else None

    def rows(self, field: IslandField) -> list[Row]:
        if field.wrapper not in self.scanned:
            rows = self.template.wrappers[field.wrapper].spans(self.text)
            if outliers := self.template.outliers.get(field.wrapper):
                rows = (row for row in rows if not is_outlier(values_at(self.text, row), outliers))
            self.scanned[field.wrapper] = list(rows)
        return self.scanned[field.wrapper]

    def cell(self, field: IslandField, records: IslandField, row: Row) -> str | None:
        if field.wrapper == records.wrapper:
            return self.value(field, row)
        headings = self.rows(field)
        before = bisect_right(headings, _start(row), key=_start)
        return self.value(field, headings[before - 1]) if before else None

    def value(self, field: IslandField, row: Row) -> str | None:
        for index in field.islands:
            if span := row[index]:
                raw = self.text[span[0] : span[1]]
                return clean_link(raw, self.document) if field.link else clean(raw, self.template.html) or None
        return None


def _start(row: Row) -> int:
    return next(span[0] for span in row if span)
