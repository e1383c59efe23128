"""The page whose labels would teach the most: the one on which the rules find the least, or the oddest values."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unweave.auto.examples.cases import Case, leaves, name_of
from unweave.auto.examples.looks import OTHER_KIND, unlikeness
from unweave.core.html import Document
from unweave.core.schema import Record, gather
from unweave.features.counting import mean
from unweave.rules import AutoField

_NAMED_FIELDS = 3


class _Doubt(NamedTuple):
    """The share of a page's records in which the field `name` has no value, or an odd one."""

    share: float
    name: str
    is_gap: bool


def next_page(
    fields: Sequence[AutoField], cases: Sequence[Case], documents: Sequence[Document], results: Sequence[Record]
) -> list[str]:
    """A sentence on the page to label next, unless all have labels. `results` are what the fields give for them."""
    labelled = {case.number for case in cases}
    known = [results[number] for number in sorted(labelled)]
    doubts = {
        document: sorted(_doubts(fields, [result], known, ""), key=lambda doubt: -doubt.share)
        for number, (document, result) in enumerate(zip(documents, results, strict=True))
        if number not in labelled
    }
    if not doubts:
        return []
    worst = max(doubts, key=lambda document: sum(doubt.share for doubt in doubts[document]))
    if not doubts[worst]:
        return ["Every field has usual values on the other pages, so no page needs labelling."]
    gaps = ", ".join([doubt.name for doubt in doubts[worst] if doubt.is_gap][:_NAMED_FIELDS])
    reason = f"which lacks values for {gaps}" if gaps else f"where {doubts[worst][0].name} is unlike the examples"
    return [f"The most useful page to label next is {name_of(worst)}, {reason}."]


def _doubts(fields: Sequence[AutoField], records: list[Record], known: list[Record], prefix: str) -> Iterator[_Doubt]:
    for item in fields:
        name, found, usual = prefix + item.name, gather(records, item.name), gather(known, item.name)
        if not usual:
            continue
        if share := mean(not leaves(record[item.name]) for record in records):
            yield _Doubt(share, name, is_gap=True)
        if item.fields:
            yield from _doubts(item.fields, found, usual, f"{name}.")
        elif (share := unlikeness(found, usual)) >= OTHER_KIND:
            yield _Doubt(share, name, is_gap=False)
