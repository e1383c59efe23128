"""What a click on a page may mean: the record that it falls in, and the values that stand there."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from msgspec import Struct

from unweave.core.errors import InputError
from unweave.core.html import Document, Element
from unweave.core.links import absolute
from unweave.core.pictures import picture_of
from unweave.core.schema import FieldPath, Record, stated, values_at
from unweave.core.text import collapse, text_of
from unweave.rules import AutoField, AutoTemplate
from unweave.studio.cells import Cell, Place, Step
from unweave.studio.fields import field_at, fields_in, only, unused_name, with_field
from unweave.studio.locating import Surroundings, number_of, peers
from unweave.studio.naming import name_for
from unweave.studio.sheet import Sheet

type Shape = Literal["one", "many", "records"]

# Attributes that hold what a reader would call the element's value.
_TELLING_ATTRIBUTES = ("datetime", "title", "alt", "aria-label", "content", "value")


class Selection(Struct, frozen=True):
    """A click on the element with the number `node`, as a numbered snapshot counts them.

    Where only a part of it is meant, that is `text`, and `before` counts the characters in front, without white space.
    """

    node: int
    text: str = ""
    before: int = 0


class Offer(Struct, frozen=True):
    """A value that a click may mean, and a name for its field.

    `kind` is "text", "part", "link", "picture" or an attribute.
    """

    kind: str
    place: Place
    name: str


class Destination(Struct, frozen=True):
    """A way to add a clicked value: with this `shape`, to the list at `holder`, or to the page if that is empty."""

    shape: Shape
    holder: FieldPath


class Pick:
    """The element with the number `node`, among the records of a sheet."""

    def __init__(self, sheet: Sheet, document: Document, node: int) -> None:
        element = next(islice(document.tree.iter_elements(), max(node, 0), None), None)
        if element is None or node < 0:
            raise InputError("The page has no such element.")
        self._sheet, self._document, self._node, self._element = sheet, document, node, element
        self._fields = sheet.template.fields

    @cached_property
    def holder(self) -> FieldPath:
        """The innermost list that has the element in a record, or in the row that goes with one."""
        if self._steps:
            return tuple(step.field.name for step in self._steps)
        lists = (field for field in self._fields if field.fields and field.rule and not field.rule.json)
        return next(((field.name,) for field in lists if self._surroundings.continues(field)), ())

    @property
    def list_name(self) -> str:
        """A name for a new list whose first value is here."""
        name = self._discovered_steps[-1].field.name if self._discovered_steps else "items"
        return unused_name(name, fields_in(self._fields, self.holder))

    def destinations(self) -> list[Destination]:
        """Where a value of the element can go, the likeliest first."""
        holder = self.holder
        likeliest = self._likeliest_shape()
        shapes: tuple[Shape, ...] = likeliest, "one", "many", "records"
        # A value outside a list may be a heading above its records.
        lists = [(*holder, field.name) for field in fields_in(self._fields, holder) if field.fields and field.many]
        return [
            *(Destination(shape, holder) for shape in dict.fromkeys(shapes)),
            *(Destination("one", other) for other in [*lists, ()] if other != holder),
        ]

    def offers(self, selection: Selection) -> list[Offer]:
        """The values at the element, the likeliest first."""
        discovered = list(self._sheet.candidates.at(self._document, self._element))
        names = {collapse(value): field.name for _, field, value in reversed(discovered)}
        offers: dict[str, Offer] = {}
        for kind, place in (*self._places(self._element, selection), *self._discovered_places(discovered)):
            name = names.get(place.value) or name_for(self._element, kind)
            if place.value and place.value not in offers:
                offers[place.value] = Offer(kind, place, unused_name(name, fields_in(self._fields, self.holder)))
        return list(offers.values())

    def items(self, place: Place) -> list[Place]:
        """`place` among the other items of its own list, as far as they stand side by side."""
        kind = next((kind for kind, own in self._places(self._element, Selection(self._node)) if own == place), None)
        others = (self._places(each, Selection(number_of(each, self._document))) for each in peers(self._element))
        return [own for places in others for each, own in places if each == kind and own.value] or [place]

    def discovered_list(self, holder: FieldPath, items: Sequence[Place]) -> AutoField | None:
        """A field for the records at `holder` that gives the list of these `items`, if discovery has found that list.

        It has seen the list on all pages, which tells more than a click does of where it ends.
        """
        candidates, wanted = self._sheet.candidates, [item.value for item in items]
        for path, _, _ in candidates.at(self._document, self._element):
            if field := candidates.as_list(path, self._fields, holder):
                trial = AutoTemplate(
                    fields=only(with_field(self._fields, (*holder, field.name), field), (*holder, field.name))
                )
                records = values_at([trial.extract(self._document)[0] or {}], holder)
                lists = [[*map(collapse, record[field.name])] for record in records]
                if any(wanted[0] in found if len(wanted) == 1 else found == wanted for found in lists):
                    return field
        return None

    def discovered_records(self, holder: FieldPath) -> AutoField | None:
        """The list that discovery found around the element, if it stands directly in the records at `holder`."""
        path = tuple(step.field.name for step in self._discovered_steps)
        return self._sheet.candidates.list_in(self._fields, holder, path)

    def nested(self, path: FieldPath, value: Any) -> Record:
        """`value` as an example has it at `path`, beside other values of the records that the element is in."""
        record = {path[-1]: value}
        for depth in reversed(range(1, len(path))):
            field = field_at(self._fields, path[:depth])
            if depth <= len(self._steps) and self._steps[depth - 1].field is field:
                record = self._steps[depth - 1].key_values(apart_from=path[depth]) | record
            record = {field.name: [record] if field.many else record}
        return record

    def cells_holding(self, value: str) -> Iterator[tuple[Cell, int | None]]:
        """The cells of the records around the element that already have `value`, and where in a list of values."""
        steps, data = self._steps, self._sheet.record(self._document)
        for depth in range(len(steps), -1, -1):
            for field in stated(steps[depth - 1].field.fields if depth else self._fields):
                cell = Cell(self._document, data, steps[:depth], field.name)
                if not field.fields and value in (values := [*map(collapse, cell.values)]):
                    yield cell, values.index(value) if field.many else None

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._document, self._node)

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        return self._surroundings.steps(self._fields)

    @cached_property
    def _discovered_steps(self) -> list[Step]:
        steps = self._surroundings.steps(self._sheet.candidates.template.fields)
        return [step for step in steps if step.field.many]

    def _likeliest_shape(self) -> Shape:
        further = self._discovered_steps[len(self.holder) :]
        if not further:
            found = self._sheet.candidates.at(self._document, self._element)
            return "many" if any(field.many for _, field, _ in found) else "one"
        inner = further[-1].field
        texts = [each for each in stated(inner.fields) if each.rule and not (each.rule.attribute or each.cut)]
        return "many" if len(further) == 1 and len(texts) <= 1 and not inner.main else "records"

    def _places(self, element: Element, selection: Selection) -> Iterator[tuple[str, Place]]:
        node, base, text = selection.node, self._document.base_url, text_of(element)
        yield "text", _part_of(text, selection) if selection.text.strip() else Place(node, text)
        if picture := picture_of(element):
            yield "picture", Place(node, absolute(picture, base), "src")
        if (link := element.closest("a[href]")) is not None:
            yield "link", Place(number_of(link, self._document), absolute(link.attr("href") or "", base), "href")
        for name in _TELLING_ATTRIBUTES:
            yield name, Place(node, collapse(element.attr(name) or ""), name)

    def _discovered_places(self, found: Sequence[tuple[FieldPath, AutoField, str]]) -> Iterator[tuple[str, Place]]:
        """Pieces of the text, and values in other attributes, such as a rating in a class."""
        for _, field, value in found:
            if field.rule and not field.rule.is_link:
                attribute = (field.rule.within or field.rule).attribute
                yield attribute or "part", Place(self._node, collapse(value), attribute)


def _part_of(text: str, selection: Selection) -> Place:
    """What was selected, in the page's own spelling. A browser gives it as styled, in capitals for instance."""
    letters = [(index, char) for index, char in enumerate(text) if not char.isspace()]
    wanted = re.escape("".join(selection.text.split()))
    matches = re.finditer(f"(?=({wanted}))", "".join(char for _, char in letters), re.IGNORECASE)
    nearest = min(matches, key=lambda match: abs(match.start() - selection.before), default=None)
    if nearest is None:
        return Place(selection.node, text)
    start, end = letters[nearest.start(1)][0], letters[nearest.end(1) - 1][0] + 1
    return Place(selection.node, text[start:end], start=None if end - start == len(text) else start)
