"""Siblings that share their markup, and still are several fields: their place or a mark tells what each holds.

A mark is a class, an attribute, an icon or a unit. Unlike a label, it does not name the value.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from unweave.auto.discover.nodes import Node, Row, by_row, is_rich, similarity_of
from unweave.auto.parameters import (
    FEW,
    FEW_FIELDS,
    GRID_SIMILARITY,
    MOST,
    MOST_FIELDS,
    NEARLY_ALL,
    ONE_KIND,
    OPENING_LENGTH,
    PLACE_ADVANTAGE,
    PLACE_NODES_COMPARED,
    ROWS_COMPARED,
    SOME,
    TEXTS_IN_A_LINE,
    TWINS,
    UNIT_LETTERS,
    UNIT_WORDS,
    USUALLY,
)
from unweave.core.tables import span
from unweave.features.counting import commonest, glance, mean, spread
from unweave.features.markup import (
    HEADINGS,
    LAYOUT_WORDS,
    NAMING_ATTRIBUTES,
    classes_of,
    icon_selectors,
    without_numbers,
    words_in,
)
from unweave.features.texts import SENTENCE_LENGTH, is_sentence
from unweave.rules import TEXT

_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(r"\b\d")


def is_tuple(rows: Sequence[Row]) -> bool:
    """Whether each place in the rows is a field."""
    count, share = commonest(map(len, rows))
    if share < USUALLY or not 1 < count <= MOST_FIELDS:
        return False
    usual = [row for row in rows if len(row) == count]
    nodes = [node for row in usual for node in row]
    if share == 1 and _values_keep_their_place(usual):
        return True
    alike = _neighbour_similarity(usual)
    are_linked = all(node.tag == "a" or node.element.select_one("a[href]") for node in spread(nodes, ROWS_COMPARED))
    if nodes[0].tag == "a" and share < 1 and len({node.element.attr("class") for node in nodes}) == 1:
        return False
    if alike >= TWINS and (are_linked or (is_rich(nodes) and count > 2)):
        return False
    if _place_tells(usual) or alike < ONE_KIND:
        return True
    is_item = nodes[0].tag in ("li", "a", "img", "option", "tr")
    return len(usual) > 1 and not is_rich(nodes) and not is_item and count <= FEW_FIELDS and share == 1


def by_place(rows: Sequence[Row]) -> list[list[Node]]:
    """The nodes of each place. A parent with more or fewer than usual gives each place its best match."""
    count, _ = commonest(map(len, rows))
    usual = [row for row in rows if len(row) == count]
    places = [list(place) for place in zip(*usual, strict=True)]
    models = [spread(place, PLACE_NODES_COMPARED) for place in places]
    for row in rows:
        if len(row) == count:
            continue
        pairs = sorted(
            (-mean(_resemblance(node, model) for model in models[place]), abs(place - index), place, index)
            for place in range(count)
            for index, node in enumerate(row[: 2 * MOST_FIELDS])
        )
        free_places, free_nodes = set(range(count)), set(range(len(row)))
        for _, _, place, index in pairs:
            if place in free_places and index in free_nodes:
                free_places.remove(place)
                free_nodes.remove(index)
                places[place].append(row[index])
    return places


def is_grid(rows: Sequence[Row]) -> bool:
    """Whether cells are records that a table only lays out."""
    filled = [cells for row in spread(rows, ROWS_COMPARED) if (cells := [cell for cell in row if cell.holds_data()])]
    cells = [cell for row in filled for cell in row]
    if not cells or not (is_rich(cells) or all(cell.element.select_one("a[href], img, br") for cell in cells)):
        return False
    return _neighbour_similarity(filled) >= GRID_SIMILARITY and not _place_tells(filled)


def by_column(rows: Sequence[Row]) -> list[list[Node]]:
    columns: dict[int, list[Node]] = {}
    for row in rows:
        column = 0
        for cell in row:
            columns.setdefault(column, []).append(cell)
            column += span(cell.element, "colspan")
    return list(columns.values())


def _neighbour_similarity(rows: Sequence[Row]) -> float:
    return mean(similarity_of(a, b) for row in spread(rows, ROWS_COMPARED) for a, b in pairwise(row[:ROWS_COMPARED]))


def _values_keep_their_place(rows: Sequence[Row]) -> bool:
    """Whether texts recur, and only ever in one place. An item of a list may come first here and second there."""
    places = [Counter(node.text for node in place) for place in zip(*rows, strict=True)]
    recurring = [len(rows) - len(texts) for texts in places if len(texts) > 1]
    are_apart = sum(map(len, places)) == len({text for texts in places for text in texts})
    is_short = all(len(text) < SENTENCE_LENGTH for texts in places for text in texts)
    return are_apart and is_short and len(rows) > MOST_FIELDS and max(recurring, default=0) >= len(rows) / 3


def _place_tells(rows: Sequence[Row]) -> bool:
    """Whether a node's place among its siblings predicts what it holds."""
    some = spread(rows, ROWS_COMPARED)
    if len(some) < 2:
        return False
    beside = mean(_resemblance(a, b) for row in some for a, b in pairwise(row))
    across = mean(_resemblance(a, b) for one, other in pairwise(some) for a, b in zip(one, other, strict=False))
    return across - beside > PLACE_ADVANTAGE


def _resemblance(one: Node, other: Node) -> float:
    mine, theirs = (without_numbers(node.text[:OPENING_LENGTH]) for node in (one, other))
    same_words = mine == theirs and one.text != other.text
    same_words |= one.text == other.text and len(one.shape) < 3
    return similarity_of(one, other) + mean([same_words, classes_of(one.element) == classes_of(other.element)])


def by_mark(siblings: Sequence[Node]) -> tuple[list[list[Node]], list[Node]]:
    """The siblings of each mark that stands once in a parent, and the rest. All are the rest, if they are a list."""
    rows = by_row(siblings)
    if siblings[0].tag in (TEXT, "tr", "td", "th") or len(rows) < 2 or not _are_brief(siblings, len(rows)):
        return [], list(siblings)
    bearers: dict[str, list[Node]] = {}
    for node in siblings:
        for mark in dict.fromkeys(_marks(node)):
            bearers.setdefault(mark, []).append(node)
    fields: list[list[Node]] = []
    taken: set[Node] = set()
    for nodes in sorted(bearers.values(), key=len, reverse=True):
        free = [node for node in nodes if node not in taken]
        if len(free) >= NEARLY_ALL * len(nodes) and _is_field(free, len(rows)):
            fields.append([row[0] for row in by_row(free)])
            taken.update(free)
    rest = [node for node in siblings if node not in taken]
    is_rest_one = mean(count == 1 for count in Counter(node.row for node in rest).values()) >= NEARLY_ALL
    is_always_there = bool(fields) and len(fields[0]) >= NEARLY_ALL * len(rows) and len(taken) >= SOME * len(siblings)
    is_explained = len(fields) > 1 and (len(taken) >= MOST * len(siblings) or is_rest_one)
    return (
        (fields, rest) if (is_explained or is_always_there) and len(fields) <= 2 * MOST_FIELDS else ([], list(siblings))
    )


def _are_brief(siblings: Sequence[Node], parents: int) -> bool:
    """Whether there are as few as a template writes out, and each says one thing."""
    some = glance(siblings)
    is_record = mean(
        is_sentence(node.text)
        or len([*node.element.stripped_strings]) > TEXTS_IN_A_LINE
        or node.element.select_one(HEADINGS) is not None
        for node in some
    )
    return len(siblings) <= 2 * MOST_FIELDS * parents and is_record < MOST


def _marks(node: Node) -> Iterator[str]:
    element = node.element
    # A number or a word such as "first" tells only a place in a list.
    for name in classes_of(element):
        if not any(word.isdigit() for word in words_in(name)) and not LAYOUT_WORDS.issuperset(words_in(name)):
            yield f".{name}"
    for inner in (element, *element.iter_elements()):
        for attribute in NAMING_ATTRIBUTES:
            if (value := inner.attr(attribute)) and not any(map(str.isdigit, value)):
                yield f"{attribute}={value}"
        if inner != element:
            yield from icon_selectors(inner)
    yield from (f"#{word[:UNIT_LETTERS].casefold()}" for word in _units(node.text))


def _units(text: str) -> list[str]:
    """The few words around a number, unless they make a name with it, as a brand and a model do."""
    if not any(map(str.isdigit, text)) or len(words := _WORD.findall(text)) > UNIT_WORDS:
        return []
    is_capitalised = text[0].isupper() and all(word[0].isupper() for word in words)
    is_name = is_capitalised and (len(words) > 2 or not _NUMBER.search(text))
    return [] if is_name else words


def _is_field(nodes: Sequence[Node], parents: int) -> bool:
    counts = Counter(node.row for node in nodes)
    is_single = mean(count == 1 for count in counts.values()) >= NEARLY_ALL
    # An icon that always stands beside the same words is an item of a list, such as one of amenities.
    varies = len({(node.text, *_links(node)) for node in nodes}) > 1 or len(counts) >= NEARLY_ALL * parents
    return is_single and varies and len(counts) >= max(2, FEW * parents)


def _links(node: Node) -> list[str | None]:
    return [link.attr("href") for link in (node.element, *node.element.iter_elements("a"))]
