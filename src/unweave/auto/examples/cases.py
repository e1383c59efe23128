"""Examples, taken apart into what they say about each page and record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any

from unweave.auto.examples.index import Clicks, Index
from unweave.auto.examples.occurrences import lineage
from unweave.auto.examples.spelling import Clicked, Given, is_same, letters_sought, spans, written
from unweave.core.errors import LearnError
from unweave.core.examples import Click, Example
from unweave.core.html import Document, Element
from unweave.core.method import TrainingSet
from unweave.core.pictures import picture_of
from unweave.core.schema import FieldPath, Record
from unweave.core.text import collapse, text_of
from unweave.features.counting import glance, grouped
from unweave.rules import Place


@dataclass(eq=False)
class Case:
    """What one example says about one record, or one page. `number` is the index of that in its scope."""

    number: int
    place: Place
    document: Document
    data: Record
    wrong: Record = field(default_factory=dict)
    complete: bool = False
    outer: Case | None = None
    clicks: Clicks = field(default_factory=dict)

    @cached_property
    def index(self) -> Index:
        return Index(self.place, self.document.base_url, self.clicks)

    @property
    def holder(self) -> Case:
        """The record or page around it. A page holds itself."""
        return self.outer or self

    def values(self, name: str) -> list[Any]:
        return listed(self.data.get(name))

    def wrong_values(self, name: str) -> list[Any]:
        return listed(self.wrong.get(name))


@dataclass
class Wanted:
    """A field that the examples name."""

    path: FieldPath
    many: bool
    fields: list[Wanted]

    @property
    def name(self) -> str:
        return self.path[-1]


def listed(value: Any) -> list[Any]:
    """The values or records of one field of an example, without the empty ones."""
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if item is not None and (isinstance(item, dict) or written(item).strip())]


def leaves(value: Any) -> list[Given]:
    """All the values in an example, at any depth."""
    if isinstance(value, dict):
        return [leaf for item in value.values() for leaf in leaves(item)]
    return [leaf for item in listed(value) for leaf in (leaves(item) if isinstance(item, dict) else [item])]


def clicked_in(value: Any) -> list[Clicked]:
    """The clicks in an example, at any depth, also those that stand for no value."""
    if isinstance(value, dict | list | tuple):
        return [click for item in (value.values() if isinstance(value, dict) else value) for click in clicked_in(item)]
    return [value] if isinstance(value, Clicked) else []


def wanted_fields(records: Sequence[Record], path: FieldPath = ()) -> list[Wanted]:
    """The names and nesting of example records, in their order."""
    found = []
    for name in dict.fromkeys(name for record in records for name in record):
        given = [record.get(name) for record in records]
        items = [item for value in given for item in listed(value)]
        inner = [item for item in items if isinstance(item, dict)]
        if 0 < len(inner) < len(items):
            raise LearnError(f"The examples give both values and records for {'.'.join((*path, name))}.")
        many = any(isinstance(value, list | tuple) for value in given)
        found.append(Wanted((*path, name), many, wanted_fields(inner, (*path, name))))
    return found


def page_cases(training_set: TrainingSet) -> Iterator[Case]:
    """Each example on its page."""
    for document, example in training_set.examples:
        cases = [_on_page(example, *each) for each in enumerate(training_set.documents) if document in (None, each[1])]
        yield _likeliest(cases) if len(cases) > 1 else cases[0]


def _likeliest(cases: Sequence[Case]) -> Case:
    """The page of an example that names none. If no page has any of it, the error should quote the nearest."""
    best, values = max(cases, key=_fit), leaves(cases[0].data)
    if not values or best.clicks or any(map(best.index.find, values)):
        return best
    return max(cases, key=lambda case: case.index.nearest(values[0])[0])


def _fit(case: Case) -> tuple[int, int, bool, int]:
    """How well a page fits an example. Its own page has a value more fully than a teaser does."""
    found = [occurrences for value in leaves(case.data) if (occurrences := case.index.find(value))]
    in_heading = any(each.location and each.location.element.closest("h1") for each in chain.from_iterable(found))
    fullness = sum(2 if occurrences[0].is_whole else 1 for occurrences in found)
    return len(case.clicks), fullness, in_heading, sum(map(len, found))


def _on_page(example: Example, number: int, document: Document) -> Case:
    """The case of `example`, in which a `Clicked` stands for each value that has a click."""
    elements = list(document.tree.iter_elements()) if example.clicks else []
    waiting = grouped(example.clicks, lambda click: (click.field, click.value))
    clicks: dict[Clicked, Element] = {}

    def tied(value: Any, path: FieldPath) -> Any:
        if isinstance(value, dict):
            return {name: tied(item, (*path, name)) for name, item in value.items()}
        is_list = isinstance(value, list | tuple)
        if is_list and value:
            return [tied(item, path) for item in value]
        if not (own := waiting.get((path, "" if value is None or is_list else written(value)))):
            return value
        click = own.pop(0)
        if click.node >= len(elements) or not (clicked := _clicked(click, elements[click.node], document.base_url)):
            return value
        clicks[clicked] = elements[click.node]
        return [clicked] if is_list else clicked

    data, wrong = tied(example.data, ()), tied(example.wrong, ())
    return Case(number, document.tree, document, data, wrong, example.complete, clicks=clicks)


def _clicked(click: Click, element: Element, base_url: str) -> Clicked | None:
    """None if `element` does not hold the value."""
    text = collapse(element.attr(click.attribute) or "") if click.attribute else text_of(element)
    picture = picture_of(element) if click.attribute else None
    if not click.value or any(is_same(click.value, whole, base_url) for whole in (text, picture) if whole):
        return Clicked(click.value, click.attribute)
    if not (found := spans(click.value, text, whole_words=False)):
        return None
    start, stop = min(found, key=lambda span: abs(span[0] - (click.start or 0)))
    return Clicked(click.value, click.attribute, text[:start], text[stop:])


def focus_of(cases: Sequence[Case]) -> set[Element]:
    """The elements that lead to the examples' values. Discovery need not look at the rest of the pages."""
    found = {element for case in cases for element in _leading_to(case.data, case.index)}
    return {node for element in found for node in lineage(element)}


def _leading_to(record: Record, index: Index) -> Iterator[Element]:
    for given in record.values():
        if isinstance(given, dict):
            yield from _leading_to(given, index)
            continue
        for item in glance(listed(given)):
            yield from _inside(item, index) if isinstance(item, dict) else _elements_of(item, index)


def _inside(record: Record, index: Index) -> list[Element]:
    """Some elements in a record of a list. Any will do, since discovery reads the records of that list in full."""
    # The longest values are the least likely to stand elsewhere too. One of them may be a heading above the record.
    values = sorted(leaves(record), key=lambda value: -len(letters_sought(value)))
    shown = islice(filter(None, map(index.shown_in, values)), 2)
    return [*chain.from_iterable(shown)] or [element for value in values for element in _elements_of(value, index)]


def _elements_of(value: Given, index: Index) -> list[Element]:
    return [each.location.element for each in index.find(value) if each.location]
