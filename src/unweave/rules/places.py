"""Where each value of a page stands, for tools that highlight it."""

from collections.abc import Iterator, Sequence
from copy import copy

from unweave.core.html import Document, Element
from unweave.core.schema import FieldPath
from unweave.rules.cuts import cut_text
from unweave.rules.extraction import Records, alternatives, places_of, record_finder
from unweave.rules.reading import Place, finder, reader, records_of
from unweave.rules.types import AutoField, Rule

_NUMBER = "data-unweave-place"


def places(fields: Sequence[AutoField], document: Document) -> Iterator[tuple[FieldPath, Element, str]]:
    """Each value with its field and the smallest element that holds it. Values from JSON stand nowhere."""
    # Some records are copies of their nodes, so the elements carry numbers that lead back to the originals.
    originals = list(document.tree.iter_elements())
    numbered = copy(document.tree)
    for number, element in enumerate(numbered.iter_elements()):
        element.attrs[_NUMBER] = str(number)
    for path, element, value in _in_records(fields, Records([numbered]), ()):
        holder = element if element.attr(_NUMBER) else element.select_one(f"[{_NUMBER}]")
        if holder is not None:
            original = originals[int(holder.attr(_NUMBER) or 0)]
            if holder != element and isinstance(original.parent, Element):
                original = original.parent
            yield path, original, value


def _in_records(
    fields: Sequence[AutoField], records: Records, path: FieldPath
) -> Iterator[tuple[FieldPath, Element, str]]:
    for item in fields:
        here = (*path, item.name)
        if item.fields:
            for inner in map(record_finder(item), records.places) if item.rule else [records]:
                yield from _in_records(item.fields, inner, here)
            continue
        for element, text in _values(item, records):
            if value := cut_text(text, item.cut) if item.cut else text:
                yield here, element, value


def _values(item: AutoField, records: Records) -> Iterator[tuple[Element, str]]:
    if item.rule and item.rule.heading:
        for heading in dict.fromkeys(filter(None, places_of(item.rule, records))):
            yield from _at(item.rule, heading)
    else:
        for record in records.places:
            yield from _in_record(item.rule, record, item.many)


def _in_record(rule: Rule | None, record: Place, many: bool) -> list[tuple[Element, str]]:
    for alternative in alternatives(rule):
        elements = [place for place in finder(alternative)(record) if type(place) is Element]
        chosen = records_of(elements, alternative) if many else elements[:1]
        if found := [pair for element in chosen for pair in _at(alternative, element)]:
            return found
    return []


def _at(rule: Rule, element: Element) -> list[tuple[Element, str]]:
    if rule.within:
        return _in_record(rule.within, element, many=False)
    value = reader(rule)(element)
    beside = rule.read in ("after", "before") and isinstance(element.parent, Element)
    holder = element.parent if beside and isinstance(element.parent, Element) else element
    return [(holder, value)] if value else []
