"""Values that an example ties to a place on its page."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from unweave.auto.examples.spelling import Clicked, is_same, spans, written
from unweave.auto.slots import Scope
from unweave.core.examples import Click, Example
from unweave.core.html import Document, Element
from unweave.core.schema import FieldPath, Record
from unweave.core.text import collapse, text_of
from unweave.features.counting import grouped
from unweave.rules import Place, records_at

type Clicks = Mapping[Clicked, Element]
"""The clicked values that stand in one page or record, each with its element there."""

_MARK = "data-unweave-clicks"


def with_clicks(example: Example, document: Document) -> tuple[Record, Record, Clicks]:
    """The data and the wrong values of `example`, in which a `Clicked` stands for each value that has a click."""
    elements = list(document.tree.iter_elements()) if example.clicks else []
    waiting = grouped(example.clicks, lambda click: (click.field, click.value))
    clicks: dict[Clicked, Element] = {}

    def tied(value: Any, path: FieldPath) -> Any:
        if isinstance(value, dict):
            return {name: tied(item, (*path, name)) for name, item in value.items()}
        if isinstance(value, list | tuple) and value:
            return [tied(item, path) for item in value]
        is_empty = value is None or isinstance(value, list | tuple)
        if not (own := waiting.get((path, "" if is_empty else written(value)))):
            return value
        click = own.pop(0)
        if click.node >= len(elements) or not (clicked := _clicked(click, elements[click.node], document.base_url)):
            return value
        clicks[clicked] = elements[click.node]
        return [clicked] if isinstance(value, list | tuple) else clicked

    return tied(example.data, ()), tied(example.wrong, ()), clicks


def _clicked(click: Click, element: Element, base_url: str) -> Clicked | None:
    """None if `element` does not hold the value."""
    text = collapse(element.attr(click.attribute) or "") if click.attribute else text_of(element)
    if not click.value or is_same(click.value, text, base_url):
        return Clicked(click.value, click.attribute)
    if not (found := spans(click.value, text, whole_words=False)):
        return None
    start, stop = min(found, key=lambda span: abs(span[0] - (click.start or 0)))
    return Clicked(click.value, click.attribute, text[:start], text[stop:])


def clicks_by_record(clicks: Clicks, holder: Place, inner: Scope, numbers: list[int]) -> dict[int, Clicks]:
    """Which of the `clicks` in `holder` stand in each of its records, which have these `numbers` in `inner`."""
    if not clicks or not inner.anchors:
        return {}
    if any(inner.records[number] != inner.anchors[number] for number in numbers):
        return _in_copies(clicks, holder, inner, numbers)
    number_of: dict[Place, int] = {inner.anchors[number]: number for number in numbers}
    found: dict[int, dict[Clicked, Element]] = {}
    for value, element in clicks.items():
        if (anchor := next((node for node in (element, *element.ancestors) if node in number_of), None)) is not None:
            found.setdefault(number_of[anchor], {})[value] = element
    return dict(found)


def _in_copies(clicks: Clicks, holder: Place, inner: Scope, numbers: list[int]) -> dict[int, Clicks]:
    """A record that was pieced together holds copies. So they are made once more, from elements that carry a mark."""
    marked = copy(holder)
    twins = dict(zip(*(place.iter_elements(include_self=True) for place in (holder, marked)), strict=True))
    values = list(clicks)
    for element, indexes in grouped(range(len(values)), lambda index: clicks[values[index]]).items():
        twins[element].attrs[_MARK] = " ".join(map(str, indexes))
    records = records_at([twins[inner.anchors[number]] for number in numbers], inner.run)
    return {
        number: {
            values[int(index)]: element
            for twin, element in zip(record.iter_elements(include_self=True), own, strict=False)
            for index in (twin.attr(_MARK) or "").split()
        }
        for number, record in zip(numbers, records, strict=True)
        if record.attr(_MARK) or record.select_one(f"[{_MARK}]")
        for own in [inner.records[number].iter_elements(include_self=True)]
    }
