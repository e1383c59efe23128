"""The header of a table's column."""

from itertools import takewhile

from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.core.text import text_of
from unweave.features.markup import MOST_HEADER_ROWS
from unweave.rules import span


def read_headers(scope: Scope) -> None:
    """Give each slot of a table's rows the words above its column."""
    if not scope.anchors or scope.anchors[0].tag != "tr" or scope.run:
        return
    first = scope.anchors[0]
    table = first.closest("table")
    rows = table.select(":scope > * > tr")[:MOST_HEADER_ROWS] if table else []
    width = sum(type(node) is Element for node in scope.records[0])
    lines = [
        line
        for line in _grid([*takewhile(lambda row: row != first, rows)])
        if len(line) >= width and len(set(line)) > 1
    ]
    for slot in scope.slots:
        index, location = next(iter(slot.locations.items()))
        cell = next(
            (node for node in (location.element, *location.element.ancestors) if node.parent == scope.records[index]),
            None,
        )
        if cell is not None and (column := sum(type(node) is Element for node in cell.previous_siblings)) < width:
            slot.header = " ".join(dict.fromkeys(text_of(line[column]) for line in lines[-2:]))


def _grid(rows: list[Element]) -> list[list[Element]]:
    """The cell that covers each column of each row."""
    covered: dict[tuple[int, int], Element] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row.select(":scope > :is(td, th)"):
            while (number, column) in covered:
                column += 1
            for down in range(min(span(cell, "rowspan"), len(rows))):
                covered.update(((number + down, column + across), cell) for across in range(span(cell, "colspan")))
    return [
        [cell for (line, _), cell in sorted(covered.items(), key=lambda item: item[0]) if line == number]
        for number in range(len(rows))
    ]
