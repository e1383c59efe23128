"""Tables of data: which rows are records, and which heading identifies each column."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from unweave.auto.discover.nodes import Node, Row, by_row, children
from unweave.auto.parameters import HALF, MOST, MOST_FIELDS, NEARLY_ALL, PLACE_ADVANTAGE, ROWS_COMPARED, USUALLY
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.core.html import Node as TreeNode
from unweave.core.tables import (
    MOST_HEADING_ROWS,
    ColumnKey,
    GridRow,
    cells_of,
    column_keys,
    grid_of,
    headings_in,
    headings_of,
    rows_in,
    rows_without_data,
    span,
    table_of,
)
from unweave.core.values import kind_of
from unweave.features.counting import commonest, glance, grouped, mean
from unweave.features.markup import classes_of, is_meaningful, without_numbers
from unweave.features.memory import remembered, seen_text
from unweave.features.similarity import jaccard
from unweave.features.texts import is_sentence

_headings_of = remembered(headings_of)
_rows_without_data = remembered(rows_without_data)


def with_row_groups_opened(rows: list[Row]) -> list[Row]:
    """The children of tables, with the rows of each `tbody` in its place, if those only group the rows of one list."""
    bodies = [[node for node in row if node.tag == "tbody"] for row in rows]
    if all(len(own) < 2 for own in bodies):
        return rows
    opened = [
        [inner for node in row for inner in (children(node, node.row, node.page) if node.tag == "tbody" else [node])]
        for row in rows
    ]
    records = data_rows(opened)
    # Where each has one such row, the `tbody` is the record.
    if len(records) <= sum(map(len, bodies)):
        return rows
    for row in opened:
        for place, node in enumerate(row):
            node.place = place
    return opened


def data_rows(rows: Sequence[Row]) -> list[Node]:
    """The rows of tables with headings or shared cells, if they fill the columns alike so that each is a record."""
    nodes = [node for row in rows for node in row if node.tag == "tr"]
    groups = {node.element.parent: table for node in nodes if (table := table_of(node.element))}
    tables = {
        table: bool(_headings_of(table) or table.select_one(":scope > * > tr > [rowspan]"))
        for table in dict.fromkeys(groups.values())
    }
    if mean(tables[table] for table in groups.values()) < MOST:
        return []
    grid = {row: line for group in groups if group for row, line in _lines(group)}
    others = {row for table in tables for row in _rows_without_data(table)}
    found = [node for node in nodes if node.element not in others and _fills_columns(grid.get(node.element, []))]
    is_headed = any(map(_headings_of, groups.values()))
    if len(found) <= len(rows) or not (is_headed or len(groups) > len(rows)) or _only_continue(found, grid):
        return []
    compared = [
        [_own_cells(node.element, grid[node.element]) for node in row[:ROWS_COMPARED]] for row in glance(by_row(found))
    ]
    beside, *apart = (
        mean(_agreement(a, b) for table in compared for a, b in zip(table, table[distance:], strict=False))
        for distance in (1, 2, 3)
    )
    # The rows of a record that has several are more like those of the next record than like each other.
    return found if beside >= HALF and max(apart) - beside < PLACE_ADVANTAGE else []


def _only_continue(rows: Sequence[Node], grid: dict[Element, GridRow]) -> bool:
    """Whether shared cells tie the rows into blocks of one height, and outnumber the later rows' own."""
    heights = [height for node in rows if (height := _height(node.element)) > 1]
    shared = [
        mean(cell is None or cell.parent != node.element for cell in grid[node.element])
        for node in rows
        if _height(node.element) == 1
    ]
    return len(heights) > 2 and len(set(heights)) == 1 and mean(shared) > HALF


def _height(row: Element) -> int:
    return max((span(cell, "rowspan") for cell in cells_of(row)), default=1)


def blocks_of_rows(rows: Sequence[Row]) -> list[Row]:
    """The records of tables in which shared cells tie several unlike rows into one, each with its rows. Or []."""
    blocks: list[Row] = []
    for row in rows:
        left = 0
        for node in row:
            if node.tag == "tr" and not is_row_of_headings(node):
                if not left:
                    blocks.append([])
                blocks[-1].append(node)
                left = max(left, _height(node.element)) - 1
    are_tied = len(blocks) > len(rows) and mean(len(block) > 1 for block in blocks) >= USUALLY
    return blocks if are_tied and commonest(map(len, blocks))[1] >= MOST else []


def is_row_of_headings(node: Node) -> bool:
    table = table_of(node.element)
    return table is not None and node.element in _rows_without_data(table) and len(cells_of(node.element)) > 1


def _lines(group: TreeNode) -> Iterator[tuple[Element, GridRow]]:
    rows = rows_in(group)
    return zip(rows, grid_of(rows), strict=True)


def _fills_columns(line: GridRow) -> bool:
    """Whether a row is no heading, note or advert that reaches across the table."""
    cells = {cell for cell in line if cell}
    return len(cells) > 2 or (len(cells) == 2 and all(span(cell, "colspan") == 1 for cell in cells))


def _own_cells(row: Element, line: GridRow) -> dict[int, tuple[object, ...]]:
    """What the cells of a row that are not empty are like, by their column."""
    return {
        line.index(cell): (
            span(cell, "colspan"),
            kind_of(text),
            is_sentence(text),
            next(filter(is_meaningful, classes_of(cell)), ""),
        )
        for cell in cells_of(row)
        if (text := seen_text(cell))
    }


def _agreement(one: dict[int, tuple[object, ...]], other: dict[int, tuple[object, ...]]) -> float:
    return mean(one[column] == other[column] for column in one.keys() & other.keys())


def _named_keys(table: Element | None) -> frozenset[ColumnKey]:
    return frozenset(key for key in column_keys(_headings_of(table) if table else ()) if key[0])


def _table_in(node: Node) -> Element | None:
    """The table that the node is, or that is nearly all of it."""
    table = node.element if node.tag == "table" else node.element.select_one("table")
    return table if table and len(seen_text(table)) >= MOST * len(node.text) else None


def by_headings(siblings: Sequence[Node]) -> list[list[Node]]:
    """Tables that share their markup and a parent, sorted by their headings. Or [], if those do not tell them apart."""
    if mean(bool(_named_keys(_table_in(node))) for node in glance(siblings)) < HALF:
        return []
    by_keys = grouped(siblings, lambda node: _named_keys(_table_in(node)))
    parents = {keys: {node.row for node in nodes} for keys, nodes in by_keys.items()}
    rows = len({node.row for node in siblings})
    # Each record of a list may have a table whose headings are its own data.
    are_data = len(by_keys) > MOST_FIELDS and len(by_keys) >= NEARLY_ALL * len(siblings)
    if sum(map(bool, by_keys)) < 2 or are_data or sum(map(len, parents.values())) == rows:
        return []
    kinds: list[tuple[frozenset[ColumnKey], set[int], list[Node]]] = []
    for keys in sorted(by_keys, key=lambda keys: -len(parents[keys])):
        free = [kind for kind in kinds if kind[1].isdisjoint(parents[keys]) and jaccard(kind[0], keys) >= HALF]
        if not free:
            kinds.append((keys, set(), []))
        _, taken, members = max(free or kinds[-1:], key=lambda kind: jaccard(kind[0], keys))
        taken |= parents[keys]
        members += by_keys[keys]
    return [members for _, _, members in kinds]


def have_like_headings(one: Element, other: Element) -> bool:
    """Whether two records may be of one list, as far as the tables that they are rows of can tell."""
    tables = [table_of(one), table_of(other)]
    mine, theirs = map(_named_keys, tables)
    is_data = [row not in _rows_without_data(table) for row, table in zip((one, other), tables, strict=True) if table]
    return not (mine and theirs) or (jaccard(mine, theirs) >= HALF and len(set(is_data)) == 1)


def by_table(rows: Sequence[Node]) -> list[list[Node]]:
    """Records sorted by the headings above them, where one place of the template holds tables of several kinds."""
    if rows[0].tag != "tr" or None in columns_of([node.element for node in rows]):
        return [list(rows)]
    kinds: list[list[Node]] = []
    for same in sorted(grouped(rows, lambda node: _named_keys(table_of(node.element))).values(), key=len, reverse=True):
        if kind := next((kind for kind in kinds if have_like_headings(kind[0].element, same[0].element)), None):
            kind += same
        else:
            kinds.append(same)
    return kinds


def columns_of(rows: Sequence[Element]) -> tuple[str | None, ...]:
    """The headings of all the tables that hold `rows`, or () if those do not identify the columns.

    None stands for a heading that each table has for itself, such as a date.
    """
    tables = {table: row for row in rows if (table := table_of(row))}
    headings = [_headings_of(table) for table in tables]
    if not headings or not all(headings) or any(row in _rows_without_data(table) for table, row in _pairs(rows)):
        return ()
    widths = (sum(span(cell, "colspan") for cell in cells_of(row)) for row in tables.values())
    if mean(width <= len(own) for width, own in zip(widths, headings, strict=True)) < MOST:
        return ()
    if len({len(own) for own in headings}) == 1:
        places = [*zip(*headings, strict=True)]
        if any(map(_are_data, places)) and all(_are_data(place) or len(set(place)) == 1 for place in places):
            return tuple(None if _are_data(place) else place[0] for place in places)
    columns: dict[ColumnKey, str] = {}
    for own in sorted(dict.fromkeys(headings), key=headings.count, reverse=True):
        for key, heading in zip(column_keys(own), own, strict=True):
            columns.setdefault(key, heading)
    return tuple(columns.values())


def _pairs(rows: Sequence[Element]) -> Iterator[tuple[Element, Element]]:
    return ((table, row) for row in rows if (table := table_of(row)))


def _are_data(headings: Sequence[str]) -> bool:
    """Whether the headings of one place differ from table to table as values do."""
    distinct = set(headings)
    differ_in_numbers = len(set(map(without_numbers, distinct))) == 1 < len(distinct)
    return differ_in_numbers or (len(distinct) > 2 and len(distinct) > MOST * len(headings))


def missed_tables(pages: Scope) -> list[list[Node]]:
    """The rows of the tables with headings that no list holds, such as those in an author's text, by their kind."""
    held = {
        (page, _named_keys(table_of(anchor)))
        for scope in pages.nested()
        if scope.anchors and scope.anchors[0].tag == "tr"
        for page, anchor in zip(scope.pages, scope.anchors, strict=True)
    }
    rows = [
        node
        for page, table in _headed_tables(pages)
        if (page, _named_keys(table)) not in held
        for node in data_rows([[Node(row, page) for row in table.select(":scope > tbody > tr")]])
    ]
    kinds = grouped(rows, lambda node: _named_keys(table_of(node.element))).values()
    # What only one of many pages has is that page's own, and no column of a table of all.
    return [kind for kind in kinds if len({node.owner for node in kind}) > 1 or len(pages.records) < MOST_FIELDS]


def _headed_tables(pages: Scope) -> Iterator[tuple[int, Element]]:
    for page, tree in enumerate(pages.records):
        yield from ((page, table) for table in tree.select("table") if _named_keys(table))


def read_headers(scope: Scope) -> None:
    """Give each slot in a table's cell the words above its column."""
    is_table = bool(scope.anchors) and scope.anchors[0].tag == "tr" and not scope.run
    headings = (scope.columns or _headings_before(scope.anchors[0])) if is_table else ()
    for slot in scope.slots:
        if slot.locations:
            slot.header = _header(slot, scope, headings)


def _headings_before(row: Element) -> tuple[str, ...]:
    """The words of the rows above the first record, whatever their markup."""
    table = table_of(row)
    above = table.select(":scope > * > tr")[:MOST_HEADING_ROWS] if table else []
    headings = headings_in([*takewhile(lambda other: other != row, above)])
    return headings if len(headings) >= len(cells_of(row)) else ()


def _header(slot: Slot, scope: Scope, headings: Sequence[str | None]) -> str:
    index, location = next(iter(slot.locations.items()))
    if headings:
        way_up = (location.element, *location.element.ancestors)
        cell = next((node for node in way_up if node.parent == scope.records[index]), None)
        column = sum(type(node) is Element for node in cell.previous_siblings) if cell else len(headings)
    else:
        # A table of one row is no list, but its headings label the cells all the same.
        cell = location.element.closest("td")
        row = cell.parent if cell else None
        table = table_of(row) if type(row) is Element else None
        if table is None or cell is None or type(row) is not Element or len(table.select(":scope > * > tr")) > 2:
            return ""
        headings, column = _headings_of(table), next(grid_of([row])).index(cell)
    return (headings[column] or "") if column < len(headings) else ""
