"""From tables of example values to the marked texts of each wrapper that is to be learned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from unweave.core.errors import LearnError
from unweave.islands.evidence import LONGEST_CONTEXT, common_prefix
from unweave.islands.finding import SearchablePage
from unweave.islands.marked import MarkedRow, MarkedText
from unweave.islands.placing import Given, Placed, place_records, place_single
from unweave.islands.scanning import START, Span
from unweave.islands.tables import Cells, Shape, Statement, Table


@dataclass(frozen=True)
class PlacedStatement:
    """A statement, with the spans of each of its records."""

    said: Statement
    placed: Sequence[Placed]


@dataclass(frozen=True)
class Task:
    """What one wrapper is learned from. `columns` names its islands, and a column may have more than one."""

    columns: Sequence[str]
    pages: Sequence[SearchablePage]
    examples: Sequence[MarkedText]

    def islands_of(self, column: str) -> list[int]:
        return [index for index, name in enumerate(self.columns) if name == column]

    def is_link(self, column: str) -> bool:
        return all(
            span in page.links
            for page, example in zip(self.pages, self.examples, strict=True)
            for _, index, span in example.marks()
            if self.columns[index] == column
        )


def place_table(table: Table) -> list[PlacedStatement]:
    given = [
        Given(said.page, {name: value for name, value in record.items() if value})
        for said in table.statements
        for record in said.records
    ]
    spans = iter(place_single(given) if table.shape is Shape.VALUE else place_records(given))
    return [PlacedStatement(said, [next(spans) for _ in said.records]) for said in table.statements]


def headings(statements: Sequence[PlacedStatement]) -> list[str]:
    """The columns in which several records share one place on the page."""
    shared: dict[str, bool] = {}
    for statement in statements:
        for one, other in pairwise(statement.placed):
            if one != other:
                shared |= {name: True for name, span in one.items() if other.get(name) == span}
    return list(shared)


def list_task(statements: Sequence[PlacedStatement], columns: Sequence[str]) -> Task:
    """The task of finding `columns` of a list's records, as one tuple."""
    kept = [[_only(columns, placed) for placed in statement.placed] for statement in statements]
    order = _common_order([sorted(placed, key=placed.__getitem__) for records in kept for placed in records])
    examples = []
    for statement, records in zip(statements, kept, strict=True):
        given = zip(statement.said.records, records, strict=True)
        # The records under one heading all mark the same place, which is one tuple.
        by_place = {min(placed.values()): _row(order, cells, placed) for cells, placed in given if placed}
        examples.append(_marked_text(statement.said, order, [by_place[span] for span in sorted(by_place)]))
    return Task(order, [statement.said.page for statement in statements], examples)


def _only(columns: Sequence[str], placed: Placed) -> Placed:
    return {name: span for name, span in placed.items() if name in columns}


def single_runs(columns: dict[str, Sequence[PlacedStatement]]) -> Iterator[tuple[list[PlacedStatement], list[str]]]:
    """The statements and columns of each wrapper for single values.

    Each value has a wrapper of its own, unless only the value before it shows where it is.
    """
    spans = {
        name: {statement.said.page: statement.placed[0][name] for statement in statements if statement.placed}
        for name, statements in columns.items()
    }
    runs: list[list[str]] = []
    for name in sorted(columns, key=lambda name: next(iter(spans[name].values()))):
        if runs and _leans_on(spans[name], spans[runs[-1][-1]]):
            runs[-1].append(name)
        else:
            runs.append([name])
    for run in runs:
        yield _merged({name: columns[name] for name in run}), run


def _leans_on(spans: dict[SearchablePage, Span], before: dict[SearchablePage, Span]) -> bool:
    """Whether a value always follows another closely, and no label between them sets it apart on its page."""
    if not all(page in before and before[page][1] < span[0] for page, span in spans.items()):
        return False
    gaps = [page.text[before[page][1] : start] for page, (start, _) in spans.items()]
    if max(map(len, gaps)) > LONGEST_CONTEXT:
        return False
    common = common_prefix([gap[::-1] for gap in gaps])[::-1]
    is_label = any(map(str.isalpha, common))
    return not is_label or any(common in START + page.text[: start - 1] for page, (start, _) in spans.items())


def _merged(run: dict[str, Sequence[PlacedStatement]]) -> list[PlacedStatement]:
    """The statements about a run of single values, as one record a page."""
    by_page: dict[SearchablePage, dict[str, PlacedStatement]] = {}
    for name, statements in run.items():
        for statement in statements:
            by_page.setdefault(statement.said.page, {})[name] = statement
    merged = []
    for page, about in by_page.items():
        cells: dict[str, str | None] = {name: None for name, statement in about.items() if statement.said.complete}
        placed: Placed = {}
        for statement in about.values():
            for record, spans in zip(statement.said.records, statement.placed, strict=True):
                cells |= record
                placed |= spans
        wrong = [record for statement in about.values() for record in statement.said.wrong]
        said = Statement(page, [cells] if placed else [], bool(placed) or len(cells) == len(run), wrong)
        merged.append(PlacedStatement(said, [placed] if placed else []))
    return merged


def _common_order(orders: Sequence[Sequence[str]]) -> list[str]:
    """A sequence of columns of which each record's order is a subsequence. It repeats a column only if it must."""
    common: list[str] = []
    for order in sorted(orders, key=len, reverse=True):
        at = 0
        for number, name in enumerate(order):
            if name not in common[at:] or _skips_a_later_one(common[at:], name, order[number + 1 :]):
                common.insert(at, name)
            at = common.index(name, at) + 1
    return common


def _skips_a_later_one(rest: Sequence[str], name: str, later: Sequence[str]) -> bool:
    found = rest.index(name)
    return any(skipped in later and skipped not in rest[found:] for skipped in rest[:found])


def _row(order: Sequence[str], cells: Cells, placed: Placed) -> MarkedRow:
    pending = sorted(placed, key=placed.__getitem__, reverse=True)
    return tuple(
        placed[pending.pop()] if pending and pending[-1] == name else None if name in cells else ... for name in order
    )


def _marked_text(said: Statement, order: Sequence[str], rows: Sequence[MarkedRow]) -> MarkedText:
    marked = {(index, mark) for row in rows for index, mark in enumerate(row)}
    wrong = {
        (index, span)
        for record in said.wrong
        for index, name in enumerate(order)
        for span in said.page.find(record.get(name) or "")
    }
    try:
        return MarkedText(said.page.text, rows, said.complete, frozenset(wrong - marked))
    except ValueError as error:
        raise LearnError(
            f"The example's values of {', '.join(dict.fromkeys(order))} overlap or interleave in {said.page.name}, "
            "but the islands of a wrapper follow one another. The default method (--method auto) has no such limit."
        ) from error
