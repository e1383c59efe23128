"""Records that the tree does not hold as they are: runs of siblings, and table rows that share cells.

The page's tree is shared and stays unchanged, so such a record is a new element that holds copies.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from unweave.core.html import Element, Node, Text
from unweave.core.text import UNSEEN_TAGS
from unweave.rules.types import TEXT, Run

RUN_TAG = "unweave-run"
# Browsers cap these too, and a larger number would only cost memory.
MOST_SPANNED = 1000
# Spans fill no row beyond this width, or a few bytes of markup could ask for millions of cells.
MOST_COLUMNS = 100


def records_at(anchors: Sequence[Element], run: Run | None) -> Sequence[Element]:
    """The record of each of `anchors`, which are in page order."""
    if run:
        return _runs(anchors, run)
    if anchors and anchors[0].tag == "tr":
        return _whole_rows(anchors)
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


def _whole_rows(rows: Sequence[Element]) -> Sequence[Element]:
    """`rows`, with a cell in every column, so that a span shifts no value into another column."""
    filled: dict[Element, Element] = {}
    for section in {row.parent for row in rows}:
        if section is not None and (spanning := section.select(":scope > tr > :is([rowspan], [colspan])")):
            filled.update(_spread(section.select(":scope > tr"), {cell.parent for cell in spanning}))
    return [filled.get(row, row) for row in rows] if filled else rows


def _spread(rows: Sequence[Element], with_spans: Collection[Node | None]) -> Iterator[tuple[Element, Element]]:
    hanging: dict[int, tuple[Element, int]] = {}
    last_reached, store = -1, Element("tbody")
    for number, row in enumerate(rows):
        if number > last_reached and row not in with_spans:
            continue
        own = row.select(":scope > :is(td, th)")
        cells: list[Element] = []
        pending = own[::-1]
        while len(cells) < MOST_COLUMNS:
            cell, last_row = hanging.get(len(cells), (row, -1))
            if last_row < number:
                if not pending:
                    break
                cell = pending.pop()
                hanging[len(cells)] = cell, number + span(cell, "rowspan") - 1
            cells.append(cell)
            cells += (Element("td") for _ in range(min(span(cell, "colspan") - 1, MOST_COLUMNS - len(cells))))
        cells += reversed(pending)
        last_reached = max((last_row for _, last_row in hanging.values()), default=-1)
        if len(cells) > len(own):
            yield row, _kept_with(store, Element("tr", row.attrs, map(copy, cells)))


def span(cell: Element, attribute: str) -> int:
    """How many rows or columns a cell covers."""
    value = (cell.attr(attribute) or "").strip()
    return min(max(int(value[:5]), 1), MOST_SPANNED) if value.isdecimal() else 1
