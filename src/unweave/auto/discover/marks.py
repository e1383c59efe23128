"""Siblings that share their markup, and still are several fields: a mark tells what each holds.

The mark is a class, an attribute, an icon or a unit. Unlike a label it does not name the value.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from unweave.auto.discover.nodes import Node, by_row
from unweave.auto.parameters import FEW, MARKED_TEXTS, MOST, MOST_FIELDS, NEARLY_ALL, SOME, UNIT_LETTERS, UNIT_WORDS
from unweave.features.counting import glance, mean
from unweave.features.markup import HEADINGS, LAYOUT_WORDS, NAMING_ATTRIBUTES, classes_of, icon_selectors, words_in
from unweave.features.texts import is_sentence
from unweave.rules import TEXT

_WORD = re.compile(r"[^\W\d_]{2,}")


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
        or len([*node.element.stripped_strings]) > MARKED_TEXTS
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
    if any(map(str.isdigit, node.text)) and len(words := _WORD.findall(node.text)) <= UNIT_WORDS:
        yield from (f"#{word[:UNIT_LETTERS].casefold()}" for word in words)


def _is_field(nodes: Sequence[Node], parents: int) -> bool:
    counts = Counter(node.row for node in nodes)
    is_single = mean(count == 1 for count in counts.values()) >= NEARLY_ALL
    # An icon that always stands beside the same words is an item of a list, such as one of amenities.
    varies = len({(node.text, *_links(node)) for node in nodes}) > 1 or len(counts) >= NEARLY_ALL * parents
    return is_single and varies and len(counts) >= max(2, FEW * parents)


def _links(node: Node) -> list[str | None]:
    return [link.attr("href") for link in (node.element, *node.element.iter_elements("a"))]
