"""The headings of a template's main table. Cells look alike, so only these show that columns were added or swapped."""

from collections.abc import Mapping, Sequence

from unweave.core.html import Document, Element
from unweave.core.text import text_of
from unweave.wrapper.shape import anchor_of

_LEAST_COLUMNS = 2
# A heading is a few words. Anything longer is the cell of a table that only lays the page out.
_LONGEST_HEADING = 60


def find_headings(documents: Sequence[Document], records: int) -> dict[str, list[str]]:
    """A selector for the first row of the table that holds the samples' `records`, with its cells, if all agree."""
    tables = documents[0].tree.select("table")
    table = max(tables, key=lambda table: len(_rows(table)), default=None)
    if table is None or len(documents) < 2 or not (rows := _rows(table)):
        return {}
    cells = _cells(rows[0])
    if sum(map(bool, cells)) < _LEAST_COLUMNS or max(map(len, cells)) > _LONGEST_HEADING:
        return {}
    for selector in (f"{anchor_of(table) or 'table'} > * > tr", rows[0].css_path()):
        firsts = [document.tree.select_one(selector) for document in documents]
        if all(row is not None and _cells(row) == cells for row in firsts):
            held = sum(len(_rows(holder)) for row in firsts if row and (holder := row.closest("table")))
            return {selector: cells} if held >= records else {}
    return {}


def shifted_headings(headings: Mapping[str, Sequence[str]], document: Document) -> str | None:
    """A sentence if the same table now has its columns in other places. New ones at the end shift nothing."""
    for selector, expected in headings.items():
        row = document.tree.select_one(selector)
        found = [] if row is None else _cells(row)
        names = set(filter(None, expected))
        is_same_table = 2 * len(names.intersection(found)) > len(names)
        if is_same_table and any(name in names and [name] != [*expected[at : at + 1]] for at, name in enumerate(found)):
            return f"Expected the columns {' | '.join(expected)}, but found {' | '.join(found)}."
    return None


def _rows(table: Element) -> list[Element]:
    return table.select(":scope > * > tr")


def _cells(row: Element) -> list[str]:
    return [text_of(cell) for cell in row.children if isinstance(cell, Element)]
