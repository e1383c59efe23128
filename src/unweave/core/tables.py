"""A table's grid, as the HTML standard lays it out ("Forming a table"), and the headings of its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from unweave.core.html import Element, Node
from unweave.core.text import text_of

# The standard's own limits.
_LONGEST_SPANS = {"colspan": 1000, "rowspan": 65534}
# Spans fill no row beyond this width, or a few bytes of markup could ask for millions of cells.
MOST_COLUMNS = 100
MOST_HEADING_ROWS = 3
# The rows that say something about the others.
_NOT_DATA = ":scope > :is(thead, tfoot) > tr, :scope > tbody > tr:not(:has(> td))"
_INTEGER = re.compile(r"\s*\+?0*([0-9]{1,6})")
# An arrow that shows the order, or a mark of a footnote, makes no other heading.
_NOT_A_HEADING = re.compile(r"[^\w%#+$€£]")

type GridRow = list[Element | None]
"""The cell that covers each column of a row."""
type ColumnKey = tuple[str, int]
"""What identifies a column: its heading, and how many before it have the same."""


def span(cell: Element, attribute: str) -> int:
    """How many rows or columns a cell covers. A `rowspan` of 0 reaches to the end of its group of rows."""
    if not ((written := cell.attr(attribute)) and (match := _INTEGER.match(written))):
        return 1
    count = min(int(match[1]), _LONGEST_SPANS[attribute])
    return count or (_LONGEST_SPANS[attribute] if attribute == "rowspan" else 1)


def cells_of(row: Element) -> list[Element]:
    return [child for child in row if type(child) is Element and child.tag in ("td", "th")]


def grid_of(rows: Iterable[Element]) -> Iterator[GridRow]:
    """The rows of one `thead`, `tbody` or `tfoot` on the grid."""
    hanging: dict[int, tuple[Element, int]] = {}
    for number, row in enumerate(rows):
        hanging = {column: pair for column, pair in hanging.items() if pair[1] >= number}
        above = {column: cell for column, (cell, _) in hanging.items()}
        line: GridRow = []
        for cell in cells_of(row):
            while len(line) in above:
                line.append(above[len(line)])
            if cell.attr("colspan") is None and cell.attr("rowspan") is None:
                line.append(cell)
                continue
            width = max(1, min(span(cell, "colspan"), MOST_COLUMNS - len(line)))
            if (height := span(cell, "rowspan")) > 1 and len(line) < MOST_COLUMNS:
                hanging.update(dict.fromkeys(range(len(line), len(line) + width), (cell, number + height - 1)))
            line += [cell] * width
        line += map(above.get, range(len(line), max(above, default=-1) + 1))
        yield line


def rows_in(group: Node) -> list[Element]:
    return group.select(":scope > tr")


def table_of(row: Element) -> Element | None:
    table = row.parent.parent if row.tag == "tr" and row.parent else None
    return table if type(table) is Element and table.tag == "table" else None


def rows_without_data(table: Element) -> set[Element]:
    """The rows of headings and of totals."""
    return set(table.select(_NOT_DATA))


def headings_of(table: Element) -> tuple[str, ...]:
    """The heading of each column, or () if the markup calls no row a row of headings."""
    rows = table.select(":scope > thead > tr")
    if not rows and (body := table.select_one(":scope > tbody")):
        rows = [*takewhile(_names_columns, (row for row in body if type(row) is Element))]
    return headings_in(rows[:MOST_HEADING_ROWS])


def headings_in(rows: Sequence[Element]) -> tuple[str, ...]:
    """The words above each column. A row of one cell is the table's title, and above two rows the words say little."""
    texts = {cell: text_of(cell) for row in rows for cell in cells_of(row)}
    lines = [[texts[cell] if cell else "" for cell in line] for line in grid_of(rows)]
    lines = [line for line in lines if len(set(line)) > 1][-2:]
    width = max(map(len, lines), default=0)
    return tuple(
        " ".join(dict.fromkeys(line[column] for line in lines if column < len(line) and line[column]))
        for column in range(width)
    )


def _names_columns(row: Element) -> bool:
    cells = cells_of(row)
    return any(cell.tag == "th" for cell in cells) and all(cell.tag == "th" or not cell.text.strip() for cell in cells)


def column_keys(headings: Iterable[str]) -> list[ColumnKey]:
    seen: Counter[str] = Counter()
    keys = []
    for heading in headings:
        words = _NOT_A_HEADING.sub("", heading).casefold()
        keys.append((words, seen[words]))
        seen[words] += 1
    return keys


def column_order(wanted: Sequence[str | None], headings: Sequence[str]) -> list[int | None]:
    """Where each of the `wanted` columns stands under `headings`. Each None takes the next column that is left over."""
    places = {key: place for place, key in enumerate(column_keys(headings))}
    named = iter([places.pop(key, None) for key in column_keys(heading for heading in wanted if heading is not None)])
    others = iter(places.values())
    return [next(others, None) if heading is None else next(named) for heading in wanted]
