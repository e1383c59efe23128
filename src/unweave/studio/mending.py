"""Put one cell right, and leave the cells that were right as they are."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from msgspec.structs import replace

from unweave.core.errors import LearnError
from unweave.core.examples import Example
from unweave.core.html import Document, Element
from unweave.core.schema import values_at
from unweave.core.values import kind_of
from unweave.core.wording import counted
from unweave.features.counting import commonest, glance, spread
from unweave.rules import Rule
from unweave.studio.cells import Address, Cell, Place, column
from unweave.studio.changes import changes_between, count_of
from unweave.studio.examples import forgotten
from unweave.studio.fields import field_at, with_field
from unweave.studio.locating import elements_of, number_of
from unweave.studio.sheet import Sheet
from unweave.studio.teaching import taught

# So many other cells are given as examples to hold the column in place, and as many again of those that still change.
_HELD_CELLS = 3
# The markup of a value is that of its element and of the nearest around it, so many in all.
_MARKUP_LEVELS = 3


class Mending:
    """The search for a new rule for the column of the wrong `cell`.

    Nobody has said which other cells are right. Those with the same value or the same markup as the wrong one may well
    be wrong too. The others are trusted, and the rule that changes the fewest of them wins.
    """

    def __init__(self, sheet: Sheet, cell: Cell) -> None:
        self._sheet, self._cell, self._path = sheet, cell, cell.path
        self._fields = sheet.template.fields
        self._cells = {
            document: [each for each in column(self._fields, document, record, cell.path) if each.values]
            for document, record in sheet.records_with(cell.path).items()
        }
        self._elements_on = cache(self._find_elements)
        self._others = [
            [each for each in self._cells[document] if set(each.values).isdisjoint(cell.values)]
            for document in sheet.candidates.documents
        ]
        # Where all values have the same markup, it tells nothing.
        self._markup_tells = any(self._markup(each) != self._markup(cell) for cells in self._others for each in cells)

    def example(self, cell: Cell, values: Sequence[str], is_wrong: bool = False) -> Example:
        """The example that `cell` has `values`, which are among its present ones, or that these are wrong."""
        field = field_at(self._fields, self._path)
        elements = dict(zip(cell.values, self._elements(cell), strict=False))
        attribute = (field.rule.within or field.rule).attribute if field.rule else ""
        places = [
            Place(number_of(elements[each], cell.document), each, attribute) for each in values if each in elements
        ]
        if not values:
            places = [Place(number_of(each, cell.document), "") for each in islice(self._neighbours(cell), 1)]
        value = list(values) if field.many else next(iter(values), None)
        return cell.not_holding(value, places) if is_wrong else cell.holding(value, places)

    def best(self, earlier: Sequence[Example], example: Example, is_right: Callable[[Sequence[str]], bool]) -> Sheet:
        """The sheet that has learned `example`, so that the values of the cell are right. Raises LearnError."""
        best: tuple[tuple[int, int], Sheet] | None = None
        for sheet in self._attempts(earlier, example):
            if is_right(self._values_in(sheet)):
                cost = len(self._spoiled(sheet)), count_of(changes_between(self._sheet, sheet))
                if best is None or cost < best[0]:
                    best = cost, sheet
                if not cost[0]:
                    break
        name = ".".join(self._path)
        if best is None:
            advice = "" if values_at([example.data], self._path) else " Pick the right value, or delete the field."
            raise LearnError(f"No one rule gives this and the other values of {name}.{advice}")
        (spoiled, _), sheet = best
        if spoiled and self._is_exception and 2 * spoiled > sum(map(len, self._cells.values())):
            raise LearnError(
                f"The only rule for this would change {counted(spoiled, 'cell')} of {name} that look right. "
                "If they are wrong too, delete the field and add it again."
            )
        return sheet

    def _attempts(self, earlier: Sequence[Example], example: Example) -> Iterator[Sheet]:
        held = [each for cells in self._others for each in islice(filter(self._is_trusted, cells), 1)][:_HELD_CELLS]
        with suppress(LearnError):
            yield (first := taught(self._sheet, self._path, [*earlier, *self._holding(held), example]))
            if spoiled := spread(self._spoiled(first), _HELD_CELLS):
                yield taught(self._sheet, self._path, [*earlier, *self._holding([*held, *spoiled]), example])
        with suppress(LearnError):
            # The whole column may be wrong, and with it the values that were taken on trust before.
            yield (alone := taught(self._sheet, self._path, [*forgotten(earlier, self._path), example]))
            yield from self._combined(alone, [*earlier, *self._holding(held), example])

    def _combined(self, alone: Sheet, examples: Sequence[Example]) -> Iterator[Sheet]:
        """The old rule together with the new one, which may be that of a rare variant of the page."""
        old, new = (field_at(sheet.template.fields, self._path) for sheet in (self._sheet, alone))
        if old.rule and new.rule and old.cut == new.cut and not (old.rule.heading or new.rule.heading):
            rule = _chained(new.rule, old.rule) if self._cell.values else _chained(old.rule, new.rule)
            field = replace(old, rule=rule, backup=None)
            yield alone.edited(with_field(alone.template.fields, self._path, field), examples).profiled(self._path)

    def _holding(self, cells: Sequence[Cell]) -> list[Example]:
        return [self.example(cell, cell.values) for cell in cells]

    def _spoiled(self, sheet: Sheet) -> list[Cell]:
        changes = changes_between(self._sheet, sheet)
        changed = (
            each for page, addresses in changes.items() for each in self._cells[page] if each.address in addresses
        )
        return [*filter(self._is_trusted, changed)]

    def _is_trusted(self, other: Cell) -> bool:
        is_alike = self._markup_tells and self._markup(other) == self._markup(self._cell)
        return not is_alike and set(other.values).isdisjoint(self._cell.values)

    @property
    def _is_exception(self) -> bool:
        """Whether the wrong cell is unlike the others, so that its fault is hardly theirs."""
        others = glance([value for cells in self._others for each in cells for value in each.values])
        if not (others and self._cell.values):
            return bool(others)
        return kind_of(self._cell.values[0]) != commonest(map(kind_of, others))[0]

    def _values_in(self, sheet: Sheet) -> list[str]:
        document = self._cell.document
        cells = column(sheet.template.fields, document, sheet.records_with(self._path)[document], self._path)
        return next((each.values for each in cells if each.address == self._cell.address), [])

    def _markup(self, cell: Cell) -> list[tuple[str, str | None]]:
        around = (node for element in self._elements(cell)[:1] for node in (element, *element.ancestors))
        return [(node.tag, node.attr("class")) for node in islice(around, _MARKUP_LEVELS) if type(node) is Element]

    def _elements(self, cell: Cell) -> list[Element]:
        return self._elements_on(cell.document).get(cell.address, [])

    def _find_elements(self, document: Document) -> dict[Address, list[Element]]:
        cells = self._cells[document]
        return elements_of(self._fields, cells[0]) if cells else {}

    def _neighbours(self, cell: Cell) -> Iterator[Element]:
        """Elements of the record that `cell` is in."""
        for field in cell.steps[-1].field.fields if cell.steps else ():
            if field.rule and not field.rule.heading and not field.fields:
                other = Cell(cell.document, cell.data, cell.steps, field.name)
                yield from elements_of(self._fields, other).get(other.address, [])


def _chained(first: Rule, second: Rule) -> Rule:
    return replace(first, otherwise=_chained(first.otherwise, second) if first.otherwise else second)
