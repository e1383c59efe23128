"""An examples file as tables: for each of its keys, what every example says about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from unweave.core.errors import LearnError
from unweave.core.examples import Example
from unweave.core.text import collapse
from unweave.islands.finding import SearchablePage

type Cells = Mapping[str, str | None]
"""One record. None says that a value is missing, and a name that is left out says nothing."""


class Shape(Enum):
    VALUE = "a single value"
    STRINGS = "a list of strings"
    RECORDS = "a list of records"


@dataclass(frozen=True)
class Statement:
    """What one example says about one key. A single value, or a string of a list, is a record named like the key."""

    page: SearchablePage
    records: Sequence[Cells]
    complete: bool
    wrong: Sequence[Cells]


@dataclass
class Table:
    name: str
    shape: Shape | None = None
    statements: list[Statement] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for said in self.statements for record in said.records for name in record))


def tabulate(examples: Sequence[tuple[SearchablePage | None, Example]], pages: Sequence[SearchablePage]) -> list[Table]:
    """The tables of `examples`. Raises LearnError where one has a shape or a value that cannot be learned."""
    tables: dict[str, Table] = {}
    for named_page, example in examples:
        page = _page_with_values(example, [named_page] if named_page else pages)
        for name in {**example.data, **example.wrong}:
            table = tables.setdefault(name, Table(name))
            given = example.data.get(name)
            shape, records = _records(name, given)
            if shape and table.shape and shape is not table.shape:
                raise LearnError(f"The examples give {name!r} both as {table.shape.value} and as {shape.value}.")
            table.shape = table.shape or shape
            complete = name in example.data and (example.complete or shape in (None, Shape.VALUE))
            table.statements.append(Statement(page, records, complete, _records(name, example.wrong.get(name))[1]))
    for table in tables.values():
        shown = {name for said in table.statements for record in said.records for name in record if record[name]}
        if unshown := [name for name in table.columns or [table.name] if name not in shown]:
            raise LearnError(f"No example has a value for {unshown[0]!r}, so its delimiters cannot be learned.")
    return list(tables.values())


def _records(name: str, given: Any) -> tuple[Shape | None, list[Cells]]:
    if not isinstance(given, list):
        value = _value(name, given)
        return (Shape.VALUE, [{name: value}]) if value else (None, [])
    if not any(isinstance(item, dict) for item in given):
        values = [value for item in given if (value := _value(name, item))]
        return Shape.STRINGS if values else None, [{name: value} for value in values]
    if not all(isinstance(item, dict) for item in given):
        raise LearnError(f"The list {name!r} in the examples mixes records with single values.")
    records = [{key: _value(f"{name}.{key}", value) for key, value in item.items()} for item in given]
    return Shape.RECORDS, [record for record in records if any(record.values())]


def _value(name: str, given: Any) -> str | None:
    if isinstance(given, list | dict):
        raise LearnError(
            f"An island wrapper extracts flat tuples, but the examples nest {name!r}. "
            "The default method (--method auto) learns nested data."
        )
    return None if given is None else collapse(str(given)) or None


def _page_with_values(example: Example, pages: Sequence[SearchablePage]) -> SearchablePage:
    def absent(page: SearchablePage) -> Iterator[tuple[str, str]]:
        for key, given in example.data.items():
            for record in _records(key, given)[1]:
                yield from ((name, value) for name, value in record.items() if value and not page.find(value))

    if page := next((page for page in pages if not any(absent(page))), None):
        return page
    closest = min(pages, key=lambda page: len(list(absent(page))))
    name, value = next(absent(closest))
    where = closest.name if len(pages) == 1 else "any page that holds the example's other values"
    raise LearnError(f"The value {value!r}, given for {name!r}, is not in {where}.")
