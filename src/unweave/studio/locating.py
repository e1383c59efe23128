"""Between the page and the table: the record that an element is in, and the element that a cell comes from."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import islice, takewhile

from unweave.core.html import Document, Element, Node, escape_identifier
from unweave.core.text import text_of, text_of_nodes
from unweave.features.texts import has_letters_or_digits
from unweave.rules import AutoField, AutoTemplate, Visit, record_finder, record_reader
from unweave.sinks.report import NUMBER_ATTRIBUTE
from unweave.studio.cells import Address, Cell, Step, column
from unweave.studio.fields import only

# A record goes on for at most this many siblings, and only if this share of the others have as many after them.
_LONGEST_RUN = 6
_USUAL_SHARE = 0.5
# Each item becomes a click in the wrapper's examples. Most lists are whole with so many on each side of the first.
_MOST_PEERS = 20


class Surroundings:
    """The records around the element with the number `node`."""

    def __init__(self, document: Document, node: int) -> None:
        self._document = document
        # Some records are copies of their nodes, and a number is what survives the copying.
        self._tree = copy(document.tree)
        [twin] = islice(self._tree.iter_elements(), node, node + 1)
        twin.attrs[NUMBER_ATTRIBUTE] = str(node)

    def steps(self, fields: Sequence[AutoField]) -> tuple[Step, ...]:
        """The records of the lists in `fields` that hold the element, from the outermost."""
        steps: tuple[Step, ...] = ()
        holder: Node = self._tree
        while inner := next(self._records_around(fields, holder), None):
            step, holder = inner
            steps, fields = (*steps, step), step.field.fields
        return steps

    def continues(self, field: AutoField) -> bool:
        """Whether the element follows a record of the page's list `field`, as a second row does in most records."""
        anchors = [each for each in record_finder(field)(self._tree).anchors if type(each) is Element]
        starts = set(anchors)
        runs = [
            list(islice(takewhile(lambda each: each not in starts, _elements_after(anchor)), _LONGEST_RUN))
            for anchor in anchors
        ]
        offset = next((offset for run in runs for offset, each in enumerate(run) if _holds_mark(each)), None)
        return offset is not None and sum(len(run) > offset for run in runs) > max(1, _USUAL_SHARE * len(runs))

    def _records_around(self, fields: Sequence[AutoField], holder: Node) -> Iterator[tuple[Step, Element]]:
        for field in fields:
            if not field.fields or field.rule is None or field.rule.json:
                continue
            found = record_finder(field)(holder)
            for place in filter(_holds_mark, found.places):
                read = zip(found.places, record_reader(field.fields)(found, Visit(self._document)), strict=True)
                # Extraction leaves out empty records, so they must not shift the position.
                kept = {other: record for other, record in read if any(record.values()) or other == place}
                yield Step(field, list(kept.values()), list(kept).index(place)), place


def elements_of(fields: Sequence[AutoField], cell: Cell) -> dict[Address, list[Element]]:
    """The elements that show the values of `cell`'s column on its page, by address. Empty if that cannot be told."""
    template = AutoTemplate(fields=only(fields, cell.path))
    elements = [element for _, element, _ in template.places(cell.document)]
    cells = list(column(fields, cell.document, cell.data, cell.path))
    if len(elements) != sum(len(each.values) for each in cells):
        return {}
    remaining = iter(elements)
    return {each.address: list(islice(remaining, len(each.values))) for each in cells}


def peers(element: Element) -> list[Element]:
    """`element` and its like in the items beside its own. An item holds nothing else, so no label is ever passed."""
    item, tags = element, [element.tag]
    while type(parent := item.parent) is Element:
        if len(parent.select(f":scope > {escape_identifier(item.tag)}")) > 1 or text_of(parent) != text_of(element):
            break
        item, tags = parent, [parent.tag, *tags]

    def is_item(node: Element) -> bool:
        return node.tag == item.tag and node.attr("class") == item.attr("class")

    def is_separator(node: Node) -> bool:
        return not has_letters_or_digits(text_of_nodes([node])) and not (type(node) is Element and is_item(node))

    def run(nodes: Iterable[Node]) -> list[Element]:
        others = (node for node in nodes if not is_separator(node))
        items = takewhile(lambda node: type(node) is Element and is_item(node), others)
        return [node for node in islice(items, _MOST_PEERS) if type(node) is Element]

    path = " > ".join([":scope", *map(escape_identifier, tags[1:])])
    items = [*reversed(run(item.previous_siblings)), item, *run(item.next_siblings)]
    return [inner for each in items if (inner := each.select_one(path)) is not None] if tags[1:] else items


def number_of(element: Element, document: Document) -> int:
    return next(number for number, other in enumerate(document.tree.iter_elements()) if other == element)


def _holds_mark(element: Element) -> bool:
    return element.attr(NUMBER_ATTRIBUTE) is not None or element.select_one(f"[{NUMBER_ATTRIBUTE}]") is not None


def _elements_after(element: Element) -> Iterator[Element]:
    return (node for node in element.next_siblings if type(node) is Element)
