"""Records that the tree does not hold as they are: runs of siblings, and table rows that share cells.

The page's tree is shared and stays unchanged, so such a record is a new element that holds copies.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from unweave.core.html import Element, Node, Text
from unweave.core.tables import cells_of, column_order, grid_of, headings_of, rows_in, rows_without_data, span, table_of
from unweave.core.text import UNSEEN_TAGS
from unweave.rules.types import TEXT, Columns, Run

RUN_TAG = "unweave-run"
# A cell under more headings than this is a note, such as "Did not start", and no value of each column.
_MOST_SHARED_COLUMNS = 4


def records_at(anchors: Sequence[Element], run: Run | None, columns: Columns = ()) -> Sequence[Element]:
    """The record of each of `anchors`, which are in page order."""
    if run:
        return _runs(anchors, run)
    if anchors and anchors[0].tag == "tr":
        return _whole_rows(anchors, columns)
    return anchors


def headings_above(anchors: Sequence[Element], headings: Collection[Element], holder: Node) -> list[Element | None]:
    """For each anchor, the last of `headings` before it in `holder`."""
    marked, found = set(headings), dict.fromkeys(anchors)
    heading = None
    for element in holder.iter_elements({element.tag for element in (*anchors, *headings)}):
        if element in marked:
            heading = element
        if element in found:
            found[element] = heading
    return [found[anchor] for anchor in anchors]


def _tag(node: Node) -> str | None:
    """The tag of a sibling, or None if a reader cannot see it."""
    if type(node) is Element:
        return None if node.tag in UNSEEN_TAGS else node.tag
    return TEXT if type(node) is Text and node.data.strip() else None


def _start(anchor: Element, lead: Sequence[str]) -> Node:
    start: Node = anchor
    expected = list(lead)
    for node in anchor.previous_siblings if lead else ():
        if tag := _tag(node):
            while expected and expected[-1] != tag:
                expected.pop()
            if not expected:
                break
            expected.pop()
            start = node
    return start


def _runs(anchors: Sequence[Element], run: Run) -> list[Element]:
    starts = [_start(anchor, run.lead) for anchor in anchors]
    records, store = [], Element(RUN_TAG)
    for index, (anchor, start) in enumerate(zip(anchors, starts, strict=True)):
        has_next = index + 1 < len(anchors) and anchors[index + 1].parent == anchor.parent
        nodes = [start]
        while nodes[-1] != anchor and (following := nodes[-1].next_sibling) is not None:
            nodes.append(following)
        nodes += _until(anchor, starts[index + 1]) if has_next else _last_run(anchor, run)
        records.append(_kept_with(store, Element(RUN_TAG, None, map(copy, nodes))))
    return records


def _kept_with(store: Element, record: Element) -> Element:
    """`record`, still without a parent. On its own it would take kilobytes, and compile every selector anew."""
    store.append(record)
    return record.extract()


def _until(anchor: Element, end: Node) -> Iterator[Node]:
    for node in anchor.next_siblings:
        if node == end:
            return
        yield node


def _last_run(anchor: Element, run: Run) -> Iterator[Node]:
    room = run.longest
    for node in anchor.next_siblings:
        tag = _tag(node)
        if tag and tag not in run.tags:
            return
        if tag and tag != TEXT:
            if not room:
                return
            room -= 1
        yield node


def rows_under(columns: Columns, rows: Sequence[Element]) -> list[Element]:
    """Those of `rows` that hold data, in tables that have mostly these columns or have no headings."""
    left_out: set[Element] = set()
    for table, groups in _groups_by_table(rows).items():
        headings = headings_of(table)
        known = [place for place in column_order(columns, headings) if place is not None and headings[place]]
        if 2 * len(known) >= sum(map(bool, headings)):
            left_out.update(rows_without_data(table))
        else:
            left_out.update(row for group in groups for row in rows_in(group))
    return [row for row in rows if row not in left_out]


def _groups_by_table(rows: Sequence[Element]) -> dict[Element, list[Node]]:
    """The `tbody` elements, or their like, that hold `rows`."""
    found: dict[Element, list[Node]] = {}
    for group, row in {row.parent: row for row in rows}.items():
        if group is not None and (table := table_of(row)) is not None:
            found.setdefault(table, []).append(group)
    return found


def _whole_rows(rows: Sequence[Element], columns: Columns) -> Sequence[Element]:
    """`rows`, with one cell for each column, so that neither a span nor another order shifts a value."""
    filled: dict[Element, Element] = {}
    for table, groups in _groups_by_table(rows).items():
        with_spans = [group for group in groups if group.select_one(":scope > tr > :is([rowspan], [colspan])")]
        headings = headings_of(table) if columns or with_spans else ()
        order = column_order(columns, headings) if columns and headings else []
        if order == [*range(len(headings))]:
            order = []
        for group in groups if order else with_spans:
            filled.update(_on_grid(rows_in(group), order, is_headed=bool(headings)))
    return [filled.get(row, row) for row in rows] if filled else rows


def _on_grid(
    rows: Sequence[Element], order: Sequence[int | None], is_headed: bool
) -> Iterator[tuple[Element, Element]]:
    store = Element("tbody")
    for row, line in zip(rows, grid_of(rows), strict=True):
        if not order and line == cells_of(row):
            continue
        # Without headings a span only lays out the page, and says nothing about the further columns.
        widest = _MOST_SHARED_COLUMNS if is_headed and len(set(line)) > 1 else 1
        cells = [
            None if cell and column and cell == line[column - 1] and span(cell, "colspan") > widest else cell
            for column, cell in enumerate(line)
        ]
        if order:
            cells = [cells[column] if column is not None and column < len(cells) else None for column in order]
        yield row, _kept_with(store, Element("tr", row.attrs, map(_single, cells)))


def _single(cell: Element | None) -> Element:
    if cell is None:
        return Element("td")
    single = copy(cell)
    for attribute in ("colspan", "rowspan"):
        if attribute in single.attrs:
            del single.attrs[attribute]
    return single
