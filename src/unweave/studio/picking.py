"""What a click on a page may mean: the record that it falls in, and the values that stand there."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from unweave.core.errors import InputError
from unweave.core.html import Document, Element
from unweave.core.links import absolute
from unweave.core.text import collapse, text_of
from unweave.core.wording import numbered
from unweave.rules import AutoField, Place, Visit, record_finder, record_reader
from unweave.sinks.report.snapshot import NUMBER_ATTRIBUTE
from unweave.studio.cells import Cell, Step
from unweave.studio.sheet import Sheet

# Attributes that hold what a reader would call the element's value.
_TELLING_ATTRIBUTES = ("datetime", "title", "alt", "aria-label", "content", "value")
# A name is suggested from the element or from one of this many around it.
_NAMING_LEVELS = 3
_NAMES_OF_KINDS = {"link": "url", "picture": "image"}
# A longer caption is a sentence, and no name.
_CAPTION_WORDS = 3
_WORD = re.compile(r"[^\W_]+")
_PLAIN_WORDS = re.compile(r"[a-z]{3,}(?:[-_]+[a-z]+)*", re.IGNORECASE)


class Offer(NamedTuple):
    """A value that a click may mean, and a name for its field. `kind` is "text", "link", "picture" or an attribute."""

    kind: str
    value: str
    name: str


@dataclass(frozen=True)
class Pick:
    """A click on the element with the number `node`, as a numbered snapshot counts them."""

    sheet: Sheet
    document: Document
    node: int

    def __post_init__(self) -> None:
        if not 0 <= self.node < len(self._elements):
            raise InputError("The page has no such element.")

    @property
    def element(self) -> Element:
        return self._elements[self.node]

    @property
    def steps(self) -> tuple[Step, ...]:
        """The records around the element, from the outermost."""
        return self._located[0]

    def cell(self, name: str) -> Cell:
        """The place of a field `name` in the innermost record around the element."""
        return Cell(self.document, self.sheet.records[self.document], self.steps, name)

    def offers(self, selected: str = "") -> list[Offer]:
        """The values at the element, the likeliest first. `selected` is the part of its text that was meant."""
        taken = {field.name for field in self._fields(len(self.steps))}
        found = _values_of(self.element, self.document.base_url) | (
            {"text": collapse(selected)} if selected.strip() else {}
        )
        return [Offer(kind, value, _name_for(self.element, kind, taken)) for kind, value in found.items() if value]

    def cells_holding(self, value: str) -> Iterator[Cell]:
        """The cells of the records around the element that already have `value`."""
        for depth in range(len(self.steps), -1, -1):
            for field in self._fields(depth):
                cell = Cell(self.document, self.sheet.records[self.document], self.steps[:depth], field.name)
                if value in cell.values:
                    yield cell

    def series(self, value: str) -> list[str]:
        """`value` among the values of the elements that look like this one, in its record."""
        base, record = self.document.base_url, self._located[1]
        kind = next((kind for kind, own in _values_of(self.element, base).items() if own == value), None)
        twin = record.select_one(self._selector)
        if kind is None or twin is None:
            return [value]
        peers = (other for other in record.iter_elements(twin.tag) if _lineage(other) == _lineage(twin))
        return [found for peer in peers if (found := _values_of(peer, base).get(kind))]

    @cached_property
    def _elements(self) -> list[Element]:
        return list(self.document.tree.iter_elements())

    @property
    def _selector(self) -> str:
        return f"[{NUMBER_ATTRIBUTE}='{self.node}']"

    def _fields(self, depth: int) -> Sequence[AutoField]:
        return self.steps[depth - 1].field.fields if depth else self.sheet.template.fields

    @cached_property
    def _located(self) -> tuple[tuple[Step, ...], Place]:
        # Some records are copies of their nodes, and a number is what survives the copying.
        place: Place = copy(self.document.tree)
        [twin] = islice(place.iter_elements(), self.node, self.node + 1)
        twin.attrs[NUMBER_ATTRIBUTE] = str(self.node)
        steps: tuple[Step, ...] = ()
        fields = self.sheet.template.fields
        while inner := next(self._records_around(fields, place), None):
            step, place = inner
            steps, fields = (*steps, step), step.field.fields
        return steps, place

    def _records_around(self, fields: Sequence[AutoField], holder: Place) -> Iterator[tuple[Step, Element]]:
        for field in fields:
            if not field.fields or field.rule is None or field.rule.json:
                continue
            found = record_finder(field)(holder)
            for place in found.places:
                if place.matches(self._selector) or place.select_one(self._selector):
                    read = zip(found.places, record_reader(field.fields)(found, Visit(self.document)), strict=True)
                    # Extraction leaves out empty records, so they must not shift the position.
                    kept = {other: record for other, record in read if any(record.values()) or other == place}
                    yield Step(field, list(kept.values()), list(kept).index(place)), place


def _values_of(element: Element, base_url: str) -> dict[str, str]:
    values = {"text": text_of(element)}
    if element.tag == "img" and (source := element.attr("data-src") or element.attr("src")):
        values["picture"] = "" if source.startswith("data:") else absolute(source, base_url)
    if (link := element.closest("a[href]")) is not None:
        values["link"] = absolute(link.attr("href") or "", base_url)
    for name in _TELLING_ATTRIBUTES:
        if (value := collapse(element.attr(name) or "")) not in values.values():
            values[name] = value
    return values


def _lineage(element: Element) -> list[tuple[str, str | None]]:
    return [(node.tag, node.attr("class")) for node in (element, *element.ancestors) if type(node) is Element]


def _name_for(element: Element, kind: str, taken: set[str]) -> str:
    around = [node for node in islice((element, *element.ancestors), _NAMING_LEVELS) if type(node) is Element]
    hints = (
        word for node in around for name in ("itemprop", "class", "id") for word in (node.attr(name) or "").split()
    )
    hint = _NAMES_OF_KINDS.get(kind) or _caption(element) or next(filter(_PLAIN_WORDS.fullmatch, hints), kind)
    name = "_".join(_WORD.findall(hint)).lower()
    return next(free for free in numbered(name) if free not in taken)


def _caption(element: Element) -> str:
    """The few words before a definition or a table cell, or above its column."""
    cell = element.closest("dd, td")
    before = [node for node in cell.previous_siblings if type(node) is Element] if cell else []
    table = element.closest("table")
    above = table.select_one(f"tr:first-child > th:nth-child({len(before) + 1})") if table else None
    label = before[0] if before and before[0].tag in ("dt", "th") else above
    caption = text_of(label) if label else ""
    return caption if 0 < len(_WORD.findall(caption)) <= _CAPTION_WORDS else ""
