"""Tell what siblings of one cluster are: the items of a list, or several fields that share their markup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from unweave.auto.discover.fields import by_column, by_mark, by_place, is_grid, is_tuple
from unweave.auto.discover.labels import labelled_lines
from unweave.auto.discover.nodes import Node, Row, by_row, by_structure, is_rich, profile, repeats
from unweave.auto.discover.tables import by_headings
from unweave.auto.parameters import (
    CONTENT_RATIO,
    FEW,
    HALF,
    MOST,
    MOST_FIELDS,
    NEARLY_ALL,
    ONE_KIND,
    PAGE_LENGTH,
    PROSE_LENGTH,
    ROWS_COMPARED,
    SOME,
    TWINS,
    USUALLY,
)
from unweave.core.tables import MOST_HEADING_ROWS, span
from unweave.features.counting import glance, mean, spread
from unweave.features.markup import CELL_TAGS, HEADINGS, classes_of
from unweave.features.similarity import Profile, overlap
from unweave.rules import TEXT


@dataclass
class Group:
    """Nodes of one slot: one in each parent, or any number if `many`."""

    nodes: list[Node]
    many: bool = False
    label: str = ""


def groups(cluster: Sequence[Node]) -> Iterator[Group]:
    """The slots in a cluster."""
    if not repeats(cluster):
        yield Group(list(cluster))
        return
    if kinds := by_headings(cluster):
        yield from (group for kind in kinds for group in groups(kind))
        return
    lines, rest = labelled_lines(cluster)
    for label, line in lines:
        yield Group([row[0] for row in by_row(line)], label=label)
    if repeats(rest):
        fields, rest = by_mark(rest)
        yield from map(Group, fields)
    if repeats(rest) and (bodies := _bodies(by_row(rest))):
        yield Group(bodies)
        rest = [node for node in rest if node not in bodies]
    rows = by_row(rest)
    if not repeats(rest):
        yield from [Group(rest)] if rest else []
    elif rest[0].tag == TEXT:
        yield Group(rest, many=True)
    elif rest[0].tag in CELL_TAGS:
        if is_grid(rows):
            yield Group([cell for cell in rest if cell.holds_data()], many=True)
        else:
            yield from map(Group, by_column(rows))
    elif is_tuple(rows):
        yield from map(Group, by_place(rows))
    else:
        yield from _by_kind(rest)


def _by_kind(nodes: Sequence[Node]) -> Iterator[Group]:
    kinds = by_structure(nodes)
    while kinds:
        kind = kinds.pop(0)
        if _is_repeated(kind):
            model = profile(kind)
            variants = [other for other in kinds if _is_variant(other, kind, model, nodes)]
            kinds = [other for other in kinds if not any(other is variant for variant in variants)]
            kind = kind + [node for variant in variants for node in variant]
        rows = by_row(kind)
        if not _is_repeated(kind):
            yield from map(Group, by_place(rows) if repeats(kind) else [kind])
        elif len(kind) < len(nodes) and is_tuple(rows) and not is_rich(kind) and len(nodes) < 3 * len(kind):
            yield from map(Group, by_place(rows))
        else:
            header = _header(rows)
            yield Group([node for row in rows for node in row if node not in header] or kind, many=True)


def _is_repeated(nodes: Sequence[Node]) -> bool:
    counts = Counter(node.row for node in nodes).values()
    return mean(count > 1 for count in counts) >= FEW or max(counts) > 2


def _is_variant(other: list[Node], kind: list[Node], model: Profile, cluster: Sequence[Node]) -> bool:
    """Whether `other` holds more items of the list `kind`, rather than parts of its records or things between them."""
    tag = other[0].tag
    if not any(node.holds_data() for node in glance(other)) or (len({node.text for node in other}) == 1 < len(other)):
        return False
    shared = overlap(model, profile(other))
    has_class = not set(classes_of(kind[0].element)).isdisjoint(classes_of(other[0].element))
    has_title = other[0].element.select_one(HEADINGS) is not None and kind[0].element.select_one(HEADINGS) is not None
    # Texts of one class that differ only in their kind take turns by chance, unless they do so without fail.
    may_be_chance = has_class and not is_rich(other) and len(other) != len(kind)
    if tag != "li" and not (may_be_chance or (has_title and shared >= TWINS)) and _alternate(kind, other):
        return False
    if tag == "tr" and _has_same_columns(other[0], kind[0]):
        return True
    if not is_rich(kind) and not is_rich(other) and tag != "tr":
        return not _keeps_its_place(other, cluster)
    return shared >= (ONE_KIND if has_class or has_title or tag == "li" else MOST)


def _has_same_columns(one: Node, other: Node) -> bool:
    """Whether two rows of data are equally wide, though some cells of one span several columns."""
    rows = [node.element.select(":scope > td") for node in (one, other)]
    widths = {sum(span(cell, "colspan") for cell in cells) for cells in rows}
    return len(widths) == 1 and all(
        sum(bool(cell.text.strip()) for cell in cells) > 1 and span(cells[0], "colspan") == 1 for cells in rows
    )


def _alternate(one: list[Node], other: list[Node]) -> bool:
    """Whether the two take turns, as the parts of records do."""
    if len(other) < SOME * len(one) or not repeats(other):
        return False
    others = set(other)
    turns = [(a in others, b in others) for row in by_row([*one, *other]) for a, b in pairwise(row)]
    return mean(not second for first, second in turns if first) >= NEARLY_ALL


def _keeps_its_place(nodes: list[Node], cluster: Sequence[Node]) -> bool:
    """Whether `nodes` open or close their rows, once each, as a price does after a varying number of names."""
    rows, members = by_row(cluster), set(nodes)
    at_an_end = max(mean(row[end] in members for row in rows) for end in (0, -1))
    return len(rows) > 2 and at_an_end >= USUALLY and not repeats(nodes)


def _header(rows: Sequence[Row]) -> set[Node]:
    """The first rows of a table, if they name the columns instead of filling them."""
    if rows[0][0].tag != "tr":
        return set()
    parents_with = Counter(text for row in rows for text in {node.text for node in row})
    are_unique = mean(count == 1 for count in parents_with.values()) > HALF
    with_digits = mean(any(map(str.isdigit, node.text)) for row in rows for node in row[2:ROWS_COMPARED])

    def is_header(node: Node) -> bool:
        if len(rows) > 1:
            return (
                are_unique
                and parents_with[node.text] >= max(2, USUALLY * len(rows))
                and not any(map(str.isdigit, node.text))
            )
        return with_digits == 1 and not any(map(str.isdigit, node.text))

    return {node for row in rows for node in takewhile(is_header, row[:MOST_HEADING_ROWS])}


def _bodies(rows: Sequence[Row]) -> list[Node]:
    """The node of each parent that holds far more than its few siblings, as the content does beside a menu. Or []."""
    if rows[0][0].tag in (TEXT, "p", *CELL_TAGS) or mean(map(len, rows)) > 2 * MOST_FIELDS:
        return []

    def is_lopsided(row: Row) -> bool:
        *others, largest = sorted(len(node.text) for node in row)
        is_few = sum(map(bool, others)) < MOST_FIELDS
        return is_few and largest > min(CONTENT_RATIO * sum(others) + PROSE_LENGTH, sum(others) + PAGE_LENGTH)

    if mean(is_lopsided(row) for row in spread(rows, ROWS_COMPARED)) < USUALLY:
        return []
    return [max(row, key=lambda node: len(node.text)) for row in rows]
