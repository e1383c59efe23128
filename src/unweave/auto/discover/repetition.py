"""Tell what siblings of one family are: the items of a list, or several fields that share their markup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from unweave.auto.counting import commonest, mean, spread
from unweave.auto.discover.labels import labelled_lines
from unweave.auto.discover.likeness import (
    SENTENCE_LENGTH,
    Profile,
    is_rich,
    likeness,
    overlap,
    profile,
    shape,
    similarity,
)
from unweave.auto.discover.nodes import Node, Row, by_row, grouped, repeats
from unweave.auto.markup import CELL_TAGS, HEADINGS, classes_of, without_numbers
from unweave.auto.rules import TEXT
from unweave.auto.siblings import span

# More siblings than this are not written out one by one in a template, except for a table's cells.
_MOST_FIELDS = 8
# The share of parents that must agree for a count or a place to be called fixed.
_USUALLY = 0.8
# Nodes this alike are of one kind.
_ONE_KIND = 0.5
# How much more a node must resemble those in its place in other parents than its neighbours, to be a field.
_PLACE_ADVANTAGE = 0.2
# Links or structures this alike are a list, whatever their places and classes suggest.
_TWINS = 0.75
# No record of a list is in nearly every parent this much longer than all the others together.
_BODY_RATIO = 3
_BODY_LENGTH = 200
# Nor does it exceed them by the text of a whole page.
_PAGE_LENGTH = 1500
_ROWS_COMPARED = 24
_KINDS_TRIED = 30


@dataclass
class Group:
    """Nodes of one role: one in each parent, or any number if `many`."""

    nodes: list[Node]
    many: bool = False
    label: str = ""


def groups(family: Sequence[Node]) -> Iterator[Group]:
    """The roles in a family."""
    if not repeats(family):
        yield Group(list(family))
        return
    lines, rest = labelled_lines(family)
    for label, line in lines:
        yield Group([row[0] for row in by_row(line)], label=label)
    if repeats(rest) and (bodies := _bodies(by_row(rest))):
        yield Group(bodies)
        rest = [node for node in rest if node not in bodies]
    rows = by_row(rest)
    if not repeats(rest):
        yield from [Group(rest)] if rest else []
    elif rest[0].tag == TEXT:
        yield Group(rest, many=True)
    elif rest[0].tag in CELL_TAGS:
        yield from (
            [Group([cell for cell in rest if cell.holds_data()], many=True)]
            if _is_grid(rows)
            else map(Group, _columns(rows))
        )
    elif _is_tuple(rows):
        yield from map(Group, _places(rows))
    else:
        yield from _by_kind(rest)


def _neighbour_likeness(rows: Sequence[Row]) -> float:
    return mean(likeness(a, b) for row in spread(rows, _ROWS_COMPARED) for a, b in pairwise(row[:_ROWS_COMPARED]))


def _is_grid(rows: Sequence[Row]) -> bool:
    """Whether cells are records that a table only lays out."""
    filled = [cells for row in spread(rows, _ROWS_COMPARED) if (cells := [cell for cell in row if cell.holds_data()])]
    cells = [cell for row in filled for cell in row]
    if not cells or not (is_rich(cells) or all(cell.element.select_one("a[href], img, br") for cell in cells)):
        return False
    return _neighbour_likeness(filled) >= 0.65 and not _place_tells(filled)


def _columns(rows: Sequence[Row]) -> list[list[Node]]:
    columns: dict[int, list[Node]] = {}
    for row in rows:
        column = 0
        for cell in row:
            columns.setdefault(column, []).append(cell)
            column += span(cell.element, "colspan")
    return list(columns.values())


def _is_tuple(rows: Sequence[Row]) -> bool:
    count, share = commonest(map(len, rows))
    if share < _USUALLY or not 1 < count <= _MOST_FIELDS:
        return False
    usual = [row for row in rows if len(row) == count]
    nodes = [node for row in usual for node in row]
    if share == 1 and (_has_fixed_middle(usual) or _values_keep_their_place(usual)):
        return True
    if count > 3 and _has_repeating_kind(usual):
        return False
    alike = _neighbour_likeness(usual)
    are_linked = all(node.tag == "a" or node.element.select_one("a[href]") for node in spread(nodes, _ROWS_COMPARED))
    if alike >= _TWINS and (are_linked or (is_rich(nodes) and count > 2)):
        return False
    if _place_tells(usual) or alike < _ONE_KIND:
        return True
    is_item = nodes[0].tag in ("li", "a", "img", "option", "tr")
    return len(usual) > 1 and not is_rich(nodes) and not is_item and count <= 4 and share == 1


def _has_fixed_middle(rows: Sequence[Row]) -> bool:
    """Whether the template's words stand between the first node and the last, where a list has only items."""
    middles = zip(*(row[1:-1] for row in rows), strict=True)
    is_fixed = (place[0].text and len({node.text for node in place}) == 1 for place in middles)
    return len(rows) > 2 and len({row[0].text for row in rows}) > 1 and any(is_fixed)


def _values_keep_their_place(rows: Sequence[Row]) -> bool:
    """Whether texts recur, and only ever in one place. An item of a list may come first here and second there."""
    places = [Counter(node.text for node in place) for place in zip(*rows, strict=True)]
    recurring = [len(rows) - len(texts) for texts in places if len(texts) > 1]
    are_apart = sum(map(len, places)) == len({text for texts in places for text in texts})
    is_short = all(len(text) < SENTENCE_LENGTH for texts in places for text in texts)
    return are_apart and is_short and len(rows) > _MOST_FIELDS and max(recurring, default=0) >= len(rows) / 3


def _has_repeating_kind(rows: Sequence[Row]) -> bool:
    kinds = _kinds([node for row in spread(rows, _ROWS_COMPARED) for node in row])
    return any(len(kind) >= 3 * min(len(rows), _ROWS_COMPARED) and is_rich(kind) for kind in kinds)


def _place_tells(rows: Sequence[Row]) -> bool:
    """Whether a node's place among its siblings predicts what it holds."""
    some = spread(rows, _ROWS_COMPARED)
    if len(some) < 2:
        return False
    beside = mean(_resemblance(a, b) for row in some for a, b in pairwise(row))
    across = mean(_resemblance(a, b) for one, other in pairwise(some) for a, b in zip(one, other, strict=False))
    return across - beside > _PLACE_ADVANTAGE


def _resemblance(one: Node, other: Node) -> float:
    same_words = without_numbers(one.text[:40]) == without_numbers(other.text[:40]) and one.text != other.text
    same_words |= one.text == other.text and len(shape(one)) < 3
    return likeness(one, other) + (same_words + (classes_of(one.element) == classes_of(other.element))) / 2


def _places(rows: Sequence[Row]) -> list[list[Node]]:
    """The nodes of each place. A parent with more or fewer than usual gives each place its best match."""
    count, _ = commonest(map(len, rows))
    usual = [row for row in rows if len(row) == count]
    places = [list(place) for place in zip(*usual, strict=True)]
    models = [spread(place, 4) for place in places]
    for row in rows:
        if len(row) == count:
            continue
        pairs = sorted(
            (-mean(_resemblance(node, model) for model in models[place]), abs(place - index), place, index)
            for place in range(count)
            for index, node in enumerate(row[: 2 * _MOST_FIELDS])
        )
        free_places, free_nodes = set(range(count)), set(range(len(row)))
        for _, _, place, index in pairs:
            if place in free_places and index in free_nodes:
                free_places.remove(place)
                free_nodes.remove(index)
                places[place].append(row[index])
    return places


def _kinds(nodes: Sequence[Node]) -> list[list[Node]]:
    """`nodes` in clusters of like structure, the largest first."""
    kinds: list[tuple[Profile, list[Node]]] = []
    for features, same in sorted(grouped(nodes, shape).items(), key=lambda item: -len(item[1])):
        own = dict.fromkeys(features, 1.0)
        scored = [(similarity(own, model), members) for model, members in kinds[:_KINDS_TRIED]]
        score, members = max(scored, key=lambda pair: pair[0], default=(0, same))
        if score >= _ONE_KIND:
            members += same
        else:
            kinds.append((own, same))
    return sorted((members for _, members in kinds), key=lambda members: -len(members))


def _joined_alternatives(kinds: Sequence[list[Node]]) -> list[list[Node]]:
    """`kinds`, with those joined that never share a parent and resemble each other at all."""
    joined: list[tuple[Profile, set[int], list[Node]]] = []
    for kind in kinds:
        own, rows = profile(kind), {node.row for node in kind}
        scored = [
            (overlap(own, model) + similarity(own, model), taken, members)
            for model, taken, members in joined[:_KINDS_TRIED]
            if taken.isdisjoint(rows)
        ]
        score, taken, members = max(scored, key=lambda item: item[0], default=(0, rows, kind))
        if score >= _TWINS and not _is_repeated(kind):
            members += kind
            taken |= rows
        else:
            joined.append((own, rows, kind))
    return [members for _, _, members in joined]


def _by_kind(nodes: Sequence[Node]) -> Iterator[Group]:
    kinds = _joined_alternatives(_kinds(nodes))
    while kinds:
        kind = kinds.pop(0)
        if _is_repeated(kind):
            model = profile(kind)
            variants = [other for other in kinds if _is_variant(other, kind, model, nodes)]
            kinds = [other for other in kinds if not any(other is variant for variant in variants)]
            kind = kind + [node for variant in variants for node in variant]
        rows = by_row(kind)
        if not _is_repeated(kind):
            yield from map(Group, _places(rows) if repeats(kind) else [kind])
        elif len(kind) < len(nodes) and _is_tuple(rows) and not is_rich(kind) and len(nodes) < 3 * len(kind):
            yield from map(Group, _places(rows))
        else:
            header = _header(rows)
            yield Group([node for row in rows for node in row if node not in header] or kind, many=True)


def _is_repeated(nodes: Sequence[Node]) -> bool:
    counts = Counter(node.row for node in nodes).values()
    return mean(count > 1 for count in counts) >= 0.1 or max(counts) > 2


def _is_variant(other: list[Node], kind: list[Node], model: Profile, family: Sequence[Node]) -> bool:
    """Whether `other` holds more items of the list `kind`, rather than parts of its records or things between them."""
    tag = other[0].tag
    if not any(node.holds_data() for node in spread(other, 8)) or (
        len({node.text for node in other}) == 1 < len(other)
    ):
        return False
    shared = overlap(model, profile(other))
    has_class = not set(classes_of(kind[0].element)).isdisjoint(classes_of(other[0].element))
    has_title = other[0].element.select_one(HEADINGS) is not None and kind[0].element.select_one(HEADINGS) is not None
    # Texts of one class that differ only in their look take turns by chance, unless they do so without fail.
    may_be_chance = has_class and not is_rich(other) and len(other) != len(kind)
    if tag != "li" and not (may_be_chance or (has_title and shared >= _TWINS)) and _alternate(kind, other):
        return False
    if tag == "tr" and _has_same_columns(other[0], kind[0]):
        return True
    if not is_rich(kind) and not is_rich(other) and tag != "tr":
        return not _keeps_its_place(other, family)
    return shared >= (_ONE_KIND if has_class or has_title or tag == "li" else 0.7)


def _has_same_columns(one: Node, other: Node) -> bool:
    """Whether two rows of data are equally wide, though some cells of one span several columns."""
    rows = [node.element.select(":scope > td") for node in (one, other)]
    widths = {sum(span(cell, "colspan") for cell in cells) for cells in rows}
    return len(widths) == 1 and all(
        sum(bool(cell.text.strip()) for cell in cells) > 1 and span(cells[0], "colspan") == 1 for cells in rows
    )


def _alternate(one: list[Node], other: list[Node]) -> bool:
    """Whether the two take turns, as the parts of records do."""
    if len(other) < 0.3 * len(one) or not repeats(other):
        return False
    others = set(other)
    turns = [(a in others, b in others) for row in by_row([*one, *other]) for a, b in pairwise(row)]
    return mean(not second for first, second in turns if first) >= 0.9


def _keeps_its_place(nodes: list[Node], family: Sequence[Node]) -> bool:
    rows, members = by_row(family), set(nodes)
    at_an_end = max(mean(row[end] in members for row in rows) for end in (0, -1))
    return len(rows) > 2 and at_an_end >= _USUALLY and not repeats(nodes)


def _header(rows: Sequence[Row]) -> set[Node]:
    """The first rows of a table, if they name the columns instead of filling them."""
    if rows[0][0].tag != "tr":
        return set()
    parents_with = Counter(text for row in rows for text in {node.text for node in row})
    are_unique = mean(count == 1 for count in parents_with.values()) > 0.5
    with_digits = mean(any(map(str.isdigit, node.text)) for row in rows for node in row[2:_ROWS_COMPARED])

    def is_header(node: Node) -> bool:
        if len(rows) > 1:
            return (
                are_unique
                and parents_with[node.text] >= max(2, _USUALLY * len(rows))
                and not any(map(str.isdigit, node.text))
            )
        return with_digits == 1 and not any(map(str.isdigit, node.text))

    return {node for row in rows for node in takewhile(is_header, row[:3])}


def _bodies(rows: Sequence[Row]) -> list[Node]:
    """The node of each parent that holds far more than its few siblings, as the content does beside a menu. Or []."""
    if rows[0][0].tag in (TEXT, "p", *CELL_TAGS) or mean(map(len, rows)) > 2 * _MOST_FIELDS:
        return []

    def is_lopsided(row: Row) -> bool:
        *others, largest = sorted(len(node.text) for node in row)
        is_few = sum(map(bool, others)) < _MOST_FIELDS
        return is_few and largest > min(_BODY_RATIO * sum(others) + _BODY_LENGTH, sum(others) + _PAGE_LENGTH)

    if mean(is_lopsided(row) for row in spread(rows, _ROWS_COMPARED)) < _USUALLY:
        return []
    return [max(row, key=lambda node: len(node.text)) for row in rows]
