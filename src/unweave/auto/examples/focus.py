"""The parts of the pages in which discovery has something to add to the examples."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from unweave.auto.examples.cases import Case, leaves, listed
from unweave.auto.examples.index import Index
from unweave.auto.examples.occurrences import lineage
from unweave.auto.examples.spelling import Typed, needle
from unweave.core.html import Element
from unweave.core.schema import Record
from unweave.features.counting import spread

# So many items of a long list lead to the same part of the page as all of them.
_ITEMS_FOLLOWED = 12
# The longest values of a record are the least likely to stand elsewhere too. One of them may be a heading above it.
_VALUES_FOLLOWED = 2


def focus_of(cases: Sequence[Case]) -> set[Element]:
    """The elements that lead to the examples' values. The rest of the pages need not be looked at."""
    found = {element for case in cases for element in _leading_to(case.data, case.index)}
    return {node for element in found for node in lineage(element)}


def _leading_to(record: Record, index: Index) -> Iterator[Element]:
    for given in record.values():
        if isinstance(given, dict):
            yield from _leading_to(given, index)
            continue
        for item in spread(listed(given), _ITEMS_FOLLOWED):
            yield from _inside(item, index) if isinstance(item, dict) else _places(item, index)


def _inside(record: Record, index: Index) -> list[Element]:
    """Some elements in a record of a list. Any will do, since discovery reads the records of that list in full."""
    values = sorted(leaves(record), key=lambda value: -len(needle(value)))
    shown = islice(filter(None, map(index.shown_in, values)), _VALUES_FOLLOWED)
    return [*chain.from_iterable(shown)] or [element for value in values for element in _places(value, index)]


def _places(value: Typed, index: Index) -> list[Element]:
    return [each.location.element for each in index.find(value) if each.location]
