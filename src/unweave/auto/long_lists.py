"""Learning needs only a sample of a very long list: some of its stretches, and each that shows something new."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import cast

from unweave.auto.parameters import LONGEST_LIST_READ, STRETCH_LENGTH
from unweave.core.html import Document, Element, Node, XPath
from unweave.features.counting import commonest, spread
from unweave.features.markup import classes_of, is_generated, without_numbers

# The cells of a row and the terms of a list of facts are fields, not records.
_LONG_LISTS = XPath(f"//*[*[{LONGEST_LIST_READ + 1}]][not(self::tr or self::dl)]")


def with_short_lists(document: Document) -> Document:
    """`document`, or a copy of it in which no list is much longer than learning reads."""
    if not _LONG_LISTS(document.tree):
        return document
    short = Document(document.page)
    short.tree = copy(document.tree)
    for holder in cast(list[Element], _LONG_LISTS(short.tree)):
        stretches = _stretches(holder)
        usual = set(spread(range(len(stretches)), LONGEST_LIST_READ // STRETCH_LENGTH // 2))
        seen: set[str] = set()
        for number, stretch in enumerate(stretches):
            marks = set(_marks_in(stretch))
            if number not in usual and marks <= seen:
                for node in stretch:
                    node.extract()
            seen |= marks
    return short


def _stretches(holder: Element) -> list[list[Node]]:
    """The children of `holder`, divided only before elements of one kind, so that records of several stay whole."""
    start, _ = commonest(_kind(child) for child in holder if type(child) is Element)
    stretches: list[list[Node]] = [[]]
    count = 0
    for node in holder:
        if type(node) is Element:
            if count >= STRETCH_LENGTH and _kind(node) == start:
                stretches.append([])
                count = 0
            count += 1
        stretches[-1].append(node)
    return stretches


def _kind(element: Element) -> str:
    return f"{element.tag}.{without_numbers(next(iter(classes_of(element)), ''))}"


def _marks_in(nodes: Sequence[Node]) -> Iterator[str]:
    elements = (inner for node in nodes if type(node) is Element for inner in (node, *node.iter_elements()))
    for tag, classes in {(element.tag, element.attr("class")) for element in elements}:
        yield tag
        yield from (f".{without_numbers(name)}" for name in (classes or "").split() if not is_generated(name))
