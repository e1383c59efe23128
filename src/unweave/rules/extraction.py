"""Run the rules of a template's fields on a page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from unweave.core.errors import Problem
from unweave.core.html import Document, Element
from unweave.core.links import absolute
from unweave.core.schema import FieldPath, Record
from unweave.rules.cuts import cut_text
from unweave.rules.markdown import with_absolute_links
from unweave.rules.reading import Place, Reader, all_values, finder, one_value, reader, records_of
from unweave.rules.scanning import Scanned, shortcuts
from unweave.rules.siblings import headings_above
from unweave.rules.threads import Parents, numbered, parents_in
from unweave.rules.types import AutoField, Rule, Thread

# Enough of two values to see how they differ.
_QUOTED_LENGTH = 60


@dataclass
class Visit:
    """One page's extraction."""

    document: Document
    problems: list[Problem] = field(default_factory=list)


@dataclass
class Records:
    """Where the records of one field stand, or the one record that is the page."""

    places: Sequence[Place]
    anchors: Sequence[Place] = ()
    holder: Place = None
    thread: Thread | None = None


type Column = Callable[[Records, Visit], list[Any]]
"""Gives one field's value for each of some records. Going by columns keeps the work for each value small."""


def record_reader(fields: Sequence[AutoField], path: FieldPath = ()) -> Callable[[Records, Visit], list[Record]]:
    """A function that reads `fields` from each of some records."""
    names = [item.name for item in fields]
    columns = [_column(item, (*path, item.name)) for item in fields]
    # In a list, a backup is run for just the first record.
    rules = [rule for item in fields for rule in (item.rule, None if path else item.backup)]
    at_labels = shortcuts((each for rule in rules for each in alternatives(rule)), in_page=not path)

    def read(records: Records, visit: Visit) -> list[Record]:
        if not columns:
            return [{} for _ in records.places]
        if at_labels:
            records = replace(records, places=[Scanned(place, at_labels) for place in records.places])
        rows = zip(*[column(records, visit) for column in columns], strict=True)
        return [dict(zip(names, row, strict=True)) for row in rows]

    return read


def record_finder(item: AutoField) -> Callable[[Place], Records]:
    """A function that finds the records of `item` in the record that holds them."""
    return _first_found([*alternatives(item.rule), *alternatives(item.backup)])


def _first_found(rules: Iterable[Rule]) -> Callable[[Place], Records]:
    finders = [(rule, finder(rule), rule.within and _first_found(alternatives(rule.within))) for rule in rules]

    def find_records(holder: Place) -> Records:
        for rule, find, find_inner in finders:
            kind: type[Any] = dict if rule.json else Element
            anchors = [place for place in find(holder) if type(place) is kind]
            places = anchors if rule.json else records_of(anchors, rule)
            if find_inner:
                inner = [*map(find_inner, places)]
                by_anchor = {pair[0]: pair[1] for each in inner for pair in zip(each.anchors, each.places, strict=True)}
                anchors, places = [*by_anchor], [*by_anchor.values()]
            if anchors:
                return Records(places, anchors, holder, rule.thread)
        return Records([])

    return find_records


def alternatives(rule: Rule | None) -> Iterator[Rule]:
    while rule:
        yield rule
        rule = rule.otherwise


def places_of(rule: Rule, records: Records) -> Sequence[Place]:
    """What a heading rule points at for each record."""
    if not records.anchors:
        return [None] * len(records.places)
    headings = [place for place in finder(rule)(records.holder) if type(place) is Element]
    return headings_above(records.anchors, headings, records.holder)


def _column(item: AutoField, path: FieldPath) -> Column:
    if item.fields:
        return _nested_column(item, path)
    if item.rule is None:
        return lambda records, visit: [[] if item.many else None for _ in records.places]
    if item.many:
        return _list_column(item, item.rule)
    raw = _heading_column(item.rule) if item.rule.heading else _value_column(item.rule, item.backup, path)
    if not item.cut and not item.rule.is_link and not _is_markdown(item.rule):
        return raw
    finish = _finisher(item, item.rule)
    return lambda records, visit: finish(raw(records, visit), visit)


def _nested_column(item: AutoField, path: FieldPath) -> Column:
    read = record_reader(item.fields, path)
    if not item.many and item.rule is None:
        return read
    find = record_finder(item)

    numbers: dict[str, str] = {inner.name: inner.thread_number for inner in item.fields if inner.thread_number}

    def listed(found: Records, visit: Visit) -> list[Record]:
        if not found.places:
            return []
        if not numbers:
            # A spacer or an advert that the rule lets through has none of the fields.
            return [record for record in read(found, visit) if any(record.values())]
        thread, anchors = found.thread, found.anchors
        parents: Parents = parents_in(thread, anchors, found.places) if thread else [None for _ in anchors]
        return numbered(read(found, visit), parents, numbers)

    def column(records: Records, visit: Visit) -> list[Any]:
        lists = [listed(find(place), visit) for place in records.places]
        return lists if item.many else [found[0] if found else None for found in lists]

    return column


def _list_column(item: AutoField, rule: Rule) -> Column:
    values, finish = all_values(rule), _finisher(item, rule)
    return lambda records, visit: [[*filter(None, finish([*values(place)], visit))] for place in records.places]


def _heading_column(rule: Rule) -> Column:
    read = reader(rule)
    return lambda records, visit: [place and (read(place) or None) for place in places_of(rule, records)]


def _value_column(rule: Rule, backup: Rule | None, path: FieldPath) -> Column:
    value = one_value(rule)
    if backup is None:
        return lambda records, visit: [*map(value, records.places)]
    second_value: Reader = one_value(backup)

    def column(records: Records, visit: Visit) -> list[str | None]:
        values = [*map(value, records.places)]
        if not any(values):
            return [*map(second_value, records.places)]
        # A redesign changes all records alike, so one of them is enough to show it.
        second = values[0] and second_value(records.places[0])
        if second and second != values[0]:
            visit.problems.append(_disagreement(path, values[0] or "", second))
        return values

    return column


def _disagreement(path: FieldPath, first: str, second: str) -> Problem:
    name = ".".join(path)
    found = f"{first[:_QUOTED_LENGTH]!r} and {second[:_QUOTED_LENGTH]!r}"
    return Problem("rules_disagree", name, f"Expected both rules of {name} to give one value, but found {found}.")


def _is_markdown(rule: Rule) -> bool:
    return any(_is_markdown(each.within) if each.within else each.read == "markdown" for each in alternatives(rule))


def _finisher(item: AutoField, rule: Rule) -> Callable[[list[str | None], Visit], list[str | None]]:
    cut, is_link, is_markdown = item.cut, rule.is_link, _is_markdown(rule)

    def finish(values: list[str | None], visit: Visit) -> list[str | None]:
        if is_markdown and (base := visit.document.base_url):
            values = [value and with_absolute_links(value, base) for value in values]
        if cut:
            return [value and cut_text(value, cut) for value in values]
        if is_link and (base := visit.document.base_url):
            return [value and absolute(value, base) for value in values]
        return values

    return finish
