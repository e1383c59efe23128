"""What the user should know about a taught template: where values come from, and which examples did not fit."""

from collections.abc import Iterator, Sequence
from typing import Any

from unweave.auto.rules import AutoField, Rule
from unweave.auto.teach.cases import Case, Wanted, leaves, listed
from unweave.auto.teach.spelling import Typed, is_same, written
from unweave.auto.template import AutoTemplate
from unweave.core.html import Document
from unweave.core.schema import FieldPath, Record, gather, walk
from unweave.core.wording import shorten

_NAMED_EXAMPLES = 5


def missing_value(wanted: Wanted, cases: Sequence[Case]) -> str:
    """Why nothing could be learned for a field."""
    for case in cases:
        page = case
        while page.outer:
            page = page.outer
        for path, value in _named_leaves(case.data[wanted.name], wanted.path):
            if not case.index.find(value):
                place = f"on {case.page_name}" if not page.index.find(value) else f"in its record on {case.page_name}"
                nearest = shorten(page.index.nearest(value))
                return f"The example {shorten(written(value))!r} for {'.'.join(path)} is not {place}. The nearest text there is {nearest!r}."
    return f"No one rule gives the examples for {wanted}. Check that they come from the same spot of each page."


def _named_leaves(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Typed]]:
    for item in listed(value):
        if isinstance(item, dict):
            for name, inner in item.items():
                yield from _named_leaves(inner, (*path, name))
        else:
            yield path, item


def review(template: AutoTemplate, cases: Sequence[Case], documents: Sequence[Document]) -> list[str]:
    results = [template.extract(document)[0] or {} for document in documents]
    notes = [
        _origin(path, item) for path, item in walk(template.fields) if isinstance(item, AutoField) and not item.fields
    ]
    misfits = [line for case in cases for line in _misfits(case, results[case.number])]
    notes += misfits[:_NAMED_EXAMPLES]
    if len(misfits) > _NAMED_EXAMPLES:
        notes.append(f"{len(misfits) - _NAMED_EXAMPLES} more example values did not fit.")
    return notes + _next_page(template, cases, documents, results)


def _origin(path: FieldPath, item: AutoField) -> str:
    name = ".".join(path)
    if item.rule is None:
        return f"{name} has no example value, so it stays empty."
    return f"{name} comes from {'part of ' * bool(item.cut)}{_described(item.rule, item.label)}."


def _described(rule: Rule, label: str) -> str:
    if rule.json:
        return f"the page's JSON, at {'.'.join(map(str, rule.json))}"
    attribute = (rule.within or rule).attribute
    place = (
        f"beside {label!r}"
        if label
        else "of its record"
        if rule.select == Rule().select
        else f"of {shorten(rule.select, 80)}"
    )
    return f"the {attribute or 'text'} {place}"


def _misfits(case: Case, result: Record) -> Iterator[str]:
    for name, given in case.data.items():
        for path, value in _named_leaves(given, (name,)):
            found: list[Any] = [result]
            for step in path:
                found = gather(found, step)
            if any(is_same(value, text, case.document.base_url) for text in found):
                continue
            quoted = f"The example {shorten(written(value))!r} for {'.'.join(path)}"
            if case.index.find(value):
                yield f"{quoted} on {case.page_name} contradicts the others, and was left out."
            else:
                yield f"{quoted} is not on {case.page_name}, and was left out. The nearest text there is {shorten(case.index.nearest(value))!r}."


def _next_page(
    template: AutoTemplate, cases: Sequence[Case], documents: Sequence[Document], results: Sequence[Record]
) -> list[str]:
    labelled = {case.number for case in cases}
    gaps = {number: _gaps(template.fields, [result]) for number, result in enumerate(results) if number not in labelled}
    worst = max(gaps, key=lambda number: sum(gaps[number].values()), default=None)
    if worst is None:
        return []
    if not gaps[worst]:
        return ["Every field has values on the other pages, so no page needs labelling."]
    page = documents[worst].page
    names = ", ".join(sorted(gaps[worst], key=lambda name: -gaps[worst][name])[:3])
    return [
        f"The most useful page to label next is {page.source or page.url or 'one without a name'}, which lacks values for {names}."
    ]


def _gaps(fields: Sequence[AutoField], records: Sequence[Record]) -> dict[str, float]:
    """For each field that some of `records` lack, the share that lack it."""
    gaps = {}
    for item in fields:
        if lacking := sum(not leaves(record[item.name]) for record in records):
            gaps[item.name] = lacking / len(records)
        if item.fields and (inner := gather(records, item.name)):
            gaps |= {f"{item.name}.{name}": share for name, share in _gaps(item.fields, inner).items()}
    return gaps
