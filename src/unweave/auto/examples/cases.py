"""Examples, taken apart into what they say about each record."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from unweave.auto.examples.clicks import Clicks
from unweave.auto.examples.index import Index
from unweave.auto.examples.spelling import Clicked, Typed, written
from unweave.core.errors import LearnError
from unweave.core.html import Document
from unweave.core.schema import FieldPath, Record
from unweave.rules import Place


@dataclass(eq=False)
class Case:
    """What the examples say about one record, or one page. `number` is its index in its scope."""

    number: int
    place: Place
    document: Document
    data: Record
    wrong: Record = field(default_factory=dict)
    complete: bool = False
    outer: Case | None = None
    clicks: Clicks = field(default_factory=dict)

    @cached_property
    def index(self) -> Index:
        return Index(self.place, self.document.base_url, self.clicks)

    @property
    def holder(self) -> Case:
        """The record or page around it. A page holds itself."""
        return self.outer or self

    @property
    def page_name(self) -> str:
        return name_of(self.document)

    def values(self, name: str) -> list[Any]:
        return listed(self.data.get(name))

    def wrong_values(self, name: str) -> list[Any]:
        return listed(self.wrong.get(name))


@dataclass
class Wanted:
    """A field that the examples name."""

    path: FieldPath
    many: bool
    fields: list[Wanted]

    @property
    def name(self) -> str:
        return self.path[-1]


def name_of(document: Document) -> str:
    return document.page.source or document.page.url or "a page without a name"


def listed(value: Any) -> list[Any]:
    """The values or records of one field of an example, without the empty ones."""
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if item is not None and (isinstance(item, dict) or written(item).strip())]


def leaves(value: Any) -> list[Typed]:
    """All the values in an example, at any depth."""
    if isinstance(value, dict):
        return [leaf for item in value.values() for leaf in leaves(item)]
    return [leaf for item in listed(value) for leaf in (leaves(item) if isinstance(item, dict) else [item])]


def clicked_in(value: Any) -> list[Clicked]:
    """The clicks in an example, at any depth, also those that stand for no value."""
    if isinstance(value, dict | list | tuple):
        return [click for item in (value.values() if isinstance(value, dict) else value) for click in clicked_in(item)]
    return [value] if isinstance(value, Clicked) else []


def wanted_fields(records: Sequence[Record], path: FieldPath = ()) -> list[Wanted]:
    """The names and nesting of example records, in their order."""
    found = []
    for name in dict.fromkeys(name for record in records for name in record):
        given = [record.get(name) for record in records]
        items = [item for value in given for item in listed(value)]
        inner = [item for item in items if isinstance(item, dict)]
        if 0 < len(inner) < len(items):
            raise LearnError(f"The examples give both values and records for {'.'.join((*path, name))}.")
        many = any(isinstance(value, list | tuple) for value in given)
        found.append(Wanted((*path, name), many, wanted_fields(inner, (*path, name))))
    return found
