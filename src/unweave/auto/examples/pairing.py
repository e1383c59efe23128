"""Pair example records with the records of a list."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from unweave.auto.examples.cases import Case, clicked_in, leaves, listed
from unweave.auto.examples.clicks import clicks_by_record
from unweave.auto.examples.spelling import Clicked, Typed, letters_of_each, needle
from unweave.auto.slots import Scope
from unweave.core.schema import Record
from unweave.features.counting import mean
from unweave.rules import Place

# Of the records that have the most of an example's letters, so many are searched for its values.
_RECORDS_READ = 12
# The end of a link is the same whether it is relative or absolute.
_LETTERS_SOUGHT = 24
# A record with less than this share of an example's values has them by chance.
_LEAST_SHARE = 0.4
# A value that is part of a longer text counts a little less, which only breaks ties.
_PART = 0.97


@dataclass
class Match:
    """A list, with the examples for its records. `share` is how many of their values it holds."""

    scope: Scope
    cases: list[Case]
    share: float

    def lacking(self) -> list[tuple[Case, Typed]]:
        """The values that the examples' records do not hold themselves."""
        return [(case, value) for case in self.cases for value in leaves(case.data) if not case.index.find(value)]


def paired(name: str, inner: Scope, cases: Sequence[Case], most: int | None = None) -> Match:
    """Find the example records under `name`, or the first `most` of each case, among the records of `inner`."""
    matched: list[Case] = []
    shares = []
    for case in cases:
        texts = _letters_by_record(inner, case) if case.values(name) else {}
        for data in case.values(name)[:most]:
            share, record = _best_record(data, inner, texts, case)
            shares.append(share)
            if record:
                matched.append(record)
                texts.pop(record.number, None)
    # What is wrong for the page is wrong for each of its records.
    for case in cases:
        for data in case.wrong_values(name):
            if clicked_in(data) and len(data) == 1 and (record := _best_record(data, inner, {}, case)[1]):
                matched.append(replace(record, data={}, wrong=data))
        if wrong := _lone_values([data for data in case.wrong_values(name) if not clicked_in(data)]):
            for number in _numbers_in(inner, case):
                matched.append(Case(number, inner.records[number], case.document, {}, wrong, outer=case))
    return Match(inner, matched, mean(shares))


def without_denied(name: str, match: Match, cases: Sequence[Case]) -> Scope:
    """The list as its rule must find it: without the records that the examples deny."""
    inner = match.scope
    named = {case.number for case in match.cases if case.data}
    closed = {case.number for case in cases if name in case.data and (case.complete or not case.values(name))}
    denied = {number for number, owner in enumerate(inner.owners) if owner in closed and number not in named}
    has_one_field = all(len(each.data) <= 1 for each in match.cases)
    for case in cases:
        for data in case.wrong_values(name):
            if isinstance(data, dict) and (len(data) > 1 or has_one_field):
                _, record = _best_record(data, inner, _letters_by_record(inner, case, named), case)
                denied.update([record.number] if record else ())
    # A rule for records in JSON has no way to leave some out.
    if not denied or not inner.anchors:
        return inner
    # The records of other pages may be of the denied kind too, so only the judged pages can say what is right.
    judged = {inner.owners[number] for number in denied} | closed
    kept = sorted({number for number, owner in enumerate(inner.owners) if owner in judged} - denied | named)
    anchors, owners = [inner.anchors[number] for number in kept], [inner.owners[number] for number in kept]
    return replace(inner, anchors=anchors, owners=owners, judged=judged)


def _lone_values(records: Sequence[Record]) -> Record:
    """The values of wrong records that name one field. Such a record denies that value, and not a whole record."""
    merged: Record = {}
    for record in records:
        if isinstance(record, dict) and len(record) == 1:
            [(name, value)] = record.items()
            merged.setdefault(name, []).extend(listed(value))
    return merged


def _numbers_in(inner: Scope, outer: Case) -> list[int]:
    return [number for number, owner in enumerate(inner.owners) if owner == outer.number]


def _letters_by_record(inner: Scope, outer: Case, apart_from: Container[int] = ()) -> dict[int, str]:
    numbers = [number for number in _numbers_in(inner, outer) if number not in apart_from]
    return dict(zip(numbers, letters_of_each([_all_text(inner.records[number]) for number in numbers]), strict=True))


def _all_text(record: Place) -> str:
    """A record's text, and for the sake of its attributes its markup."""
    return str(record) if isinstance(record, dict) else record.text + record.html.replace("&amp;", "")


def _best_record(data: Record, inner: Scope, texts: dict[int, str], outer: Case) -> tuple[float, Case | None]:
    """The record that holds the largest share of an example's values, and of equals the first."""
    values = leaves(data)
    sought = [needle(value)[-_LETTERS_SOUGHT:] for value in values]
    counts = {number: sum(part in text for part in sought) for number, text in texts.items()}
    clicks = clicks_by_record(outer.clicks, outer.place, inner, _numbers_in(inner, outer))
    if own := clicked_in(data):
        by_click = {number: sum(click in here for click in own) for number, here in clicks.items()}
        if any(by_click.values()):
            counts = by_click
        elif inner.rule and len(own) >= len(values) and (number := _record_beside(own[0], inner, outer)) is not None:
            return 0, Case(number, inner.records[number], outer.document, data, outer=outer)
    most = max(counts.values(), default=0)
    best_share, best = 0.0, None
    for number in [number for number, count in counts.items() if count == most > 0][:_RECORDS_READ]:
        case = Case(number, inner.records[number], outer.document, data, complete=outer.complete, outer=outer)
        case.clicks = clicks.get(number, {})
        here = [_presence(case, value) for value in values]
        # What is nowhere on the page says nothing against the record. The page is far larger, so it is searched last.
        share = mean(own for own, value in zip(here, values, strict=True) if own or outer.index.find(value))
        share = share if values else 1
        if share > best_share and share >= _LEAST_SHARE:
            best_share, best = share, case
        if share == 1:
            break
    return best_share, best


def _record_beside(click: Clicked, inner: Scope, outer: Case) -> int | None:
    """The record that a click outside all records speaks of: the one before it, or else the first under it."""
    numbers: dict[Place, int] = {inner.anchors[number]: number for number in _numbers_in(inner, outer) if inner.anchors}
    if (element := outer.clicks.get(click)) is None:
        return None
    before = (sibling for node in (element, *element.ancestors) for sibling in node.previous_siblings)
    return next((numbers[node] for node in chain(before, element.following) if node in numbers), None)


def _presence(case: Case, value: Typed) -> float:
    found = case.index.find(value)
    return (1 if found[0].is_whole else _PART) if found else 0
