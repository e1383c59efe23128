"""What the user should know about a taught template: where values come from, what did not fit, and what is in doubt."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from unweave.auto.examples.cases import Case, leaves, listed
from unweave.auto.examples.spelling import Given, is_same, letters, letters_sought, oddness, written
from unweave.auto.parameters import OTHER_KIND
from unweave.core.errors import LearnError
from unweave.core.html import Comment, Document
from unweave.core.schema import FieldPath, Record, gather, values_at, walk
from unweave.core.wording import counted, shorten
from unweave.features.counting import mean
from unweave.rules import AutoField, AutoTemplate, Rule

# The summary should fit on a screen.
_NAMED_EXAMPLES = 5
_NAMED_FIELDS = 3
_SELECTOR_LENGTH = 80
_ADVICE = "Check that they come from one place."


class Disagreement(NamedTuple):
    """What the chosen rule and another that also fits the examples give on the sample with the index `page`."""

    page: int
    chosen: str | None
    other: str


class Taught(NamedTuple):
    field: AutoField
    disagreement: Disagreement | None = None


class _Misfit(NamedTuple):
    """A value that the template does not give. With None, the template gives one where the example has none."""

    path: FieldPath
    value: Given | None


def summary(
    template: AutoTemplate,
    named: Sequence[FieldPath],
    disagreements: Mapping[FieldPath, Disagreement],
    cases: Sequence[Case],
    documents: Sequence[Document],
) -> list[str]:
    """The sentences on the fields that the examples have `named`. Raises LearnError if those cannot be followed."""
    results = [template.extract(document)[0] or {} for document in documents]
    fields = {path: item for path, item in walk(template.fields) if isinstance(item, AutoField) and path in named}
    misfits = [
        (misfit, case)
        for case in cases
        for misfit in _misfits(case.data, results[case.number], (), case.document.base_url)
    ]
    failed = {misfit.path for misfit, _ in misfits if misfit.path in fields and fields[misfit.path].rule is None}
    has_rules = any(item.rule for item in fields.values())
    absences = _absences([each for each in misfits if each[0].path in failed], cases, has_rules)
    if failed and not has_rules:
        raise LearnError(f"No one rule gives the examples for {', '.join(sorted(map('.'.join, failed)))}. {_ADVICE}")
    remarks = [_remark(misfit, case) for misfit, case in misfits if misfit.path not in failed]
    if len(remarks) > _NAMED_EXAMPLES:
        remarks[_NAMED_EXAMPLES:] = [f"{counted(len(remarks) - _NAMED_EXAMPLES, 'more example')} did not fit."]
    origins = [absences.get(path) or _origin(".".join(path), item, path in failed) for path, item in fields.items()]
    doubts = [*_two_rules(disagreements, documents), *_next_page(template.fields, cases, documents, results)]
    if not (doubts or misfits) and len({case.number for case in cases}) < len(documents):
        doubts = ["Every field has usual values on the other pages, so no page needs labelling."]
    return [*origins, *remarks, *doubts]


def _name_of(document: Document) -> str:
    return document.page.source or document.page.url or "a page without a name"


def _absences(misfits: Sequence[tuple[_Misfit, Case]], cases: Sequence[Case], has_rules: bool) -> dict[FieldPath, str]:
    """A sentence for each field without a rule whose example is not on its page. A likely slip is an error."""
    found: dict[FieldPath, str] = {}
    for (path, value), case in misfits:
        if value is not None and path not in found and not case.index.find(value):
            unread = _unread_place(value, case.document)
            sentence = f"{_quoted(value, path)} {unread or 'is not'} on {_name_of(case.document)}"
            is_alone = len(leaves(values_at([each.data for each in cases], path))) == 1
            reason = ", which no rule reads." if unread else f". {_nearest(value, case)}"
            if not has_rules or (is_alone and not unread):
                raise LearnError(sentence + reason)
            found[path] = f"{sentence}{reason} The field stays empty."
    return found


def _unread_place(value: Given, document: Document) -> str:
    """Where `value` stands if that is only in the page's source, or ""."""
    if not (sought := letters_sought(value)):
        return ""
    if any(sought in letters(node.data) for node in document.tree.descendants if type(node) is Comment):
        return "stands only in an HTML comment"
    if any(sought in letters(element.text) for element in document.tree.select("script, noscript, template")):
        return "stands only in the code of a script or template"
    return ""


def _origin(name: str, item: AutoField, has_failed: bool) -> str:
    if has_failed:
        return f"No one rule gives the examples for {name}, so it stays empty. {_ADVICE}"
    if item.rule is None:
        return f"{name} has no example value, so it stays empty."
    return f"{name} comes from {'part of ' if item.cut else ''}{_described(item.rule, item.label)}."


def _described(rule: Rule, label: str) -> str:
    if rule.json:
        return f"the page's JSON, at {'.'.join(map(str, rule.json))}"
    source = "its record" if rule.kind == "self" else shorten(rule.selector, _SELECTOR_LENGTH)
    inner = rule.within or rule
    what = "picture" if inner.read == "picture" else inner.attribute or "text"
    return f"the {what} " + (f"beside {label!r}" if label else f"of {source}")


def _misfits(example: Record, result: Record, holder: FieldPath, base: str) -> Iterator[_Misfit]:
    for name, given in example.items():
        path, found = (*holder, name), listed(result.get(name))
        if found and not listed(given) and not isinstance(found[0], dict):
            yield _Misfit(path, None)
        for item in listed(given):
            if isinstance(item, dict):
                yield from _fewest_misfits(item, found, path, base)
            elif item not in found and not any(is_same(item, text, base) for text in found):
                yield _Misfit(path, item)


def _fewest_misfits(example: Record, records: Sequence[Any], path: FieldPath, base: str) -> list[_Misfit]:
    """Those of the record that is most like `example`."""
    if example in records:
        return []
    tried = []
    for record in records or [{}]:
        if not (misfits := list(_misfits(example, record, path, base))):
            return []
        tried.append(misfits)
    return min(tried, key=len)


def _remark(misfit: _Misfit, case: Case) -> str:
    (path, value), page = misfit, _name_of(case.document)
    if value is None:
        return f"The example of no {'.'.join(path)} on {page} contradicts the others, and was left out."
    if case.index.find(value):
        return f"{_quoted(value, path)} on {page} contradicts the others, and was left out."
    return f"{_quoted(value, path)} is not on {page}, and was left out. {_nearest(value, case)}"


def _quoted(value: Given, path: FieldPath) -> str:
    return f"The example {shorten(written(value))!r} for {'.'.join(path)}"


def _nearest(value: Given, page: Case) -> str:
    return f"The nearest text there is {shorten(page.index.nearest(value)[1])!r}."


def _two_rules(disagreements: Mapping[FieldPath, Disagreement], documents: Sequence[Document]) -> Iterator[str]:
    for path, (page, chosen, other) in disagreements.items():
        yield (
            f"Two rules fit the examples for {'.'.join(path)}. On {_name_of(documents[page])} the chosen one gives "
            f"{repr(shorten(chosen)) if chosen else 'nothing'} and the other {shorten(other)!r}, "
            "so an example from there would settle it."
        )


class _Doubt(NamedTuple):
    """The share of a page's records in which the field `name` has no value, or an odd one."""

    share: float
    name: str
    is_gap: bool


def _next_page(
    fields: Sequence[AutoField], cases: Sequence[Case], documents: Sequence[Document], results: Sequence[Record]
) -> Iterator[str]:
    """A sentence on the page without examples on which the rules find the least, or the oddest values."""
    labelled = {case.number for case in cases}
    known = [results[number] for number in sorted(labelled)]
    doubts = {
        document: sorted(_doubts(fields, [result], known, ""), key=lambda doubt: -doubt.share)
        for number, (document, result) in enumerate(zip(documents, results, strict=True))
        if number not in labelled
    }
    if any(doubts.values()):
        worst = max(doubts, key=lambda document: sum(doubt.share for doubt in doubts[document]))
        gaps = ", ".join([doubt.name for doubt in doubts[worst] if doubt.is_gap][:_NAMED_FIELDS])
        reason = f"which lacks values for {gaps}" if gaps else f"where {doubts[worst][0].name} is unlike the examples"
        yield f"The most useful page to label next is {_name_of(worst)}, {reason}."


def _doubts(fields: Sequence[AutoField], records: list[Record], known: list[Record], prefix: str) -> Iterator[_Doubt]:
    for item in fields:
        name, found, usual = prefix + item.name, gather(records, item.name), gather(known, item.name)
        if not usual or item.thread_number:
            continue
        if share := mean(not leaves(record[item.name]) for record in records):
            yield _Doubt(share, name, is_gap=True)
        if item.fields:
            yield from _doubts(item.fields, found, usual, f"{name}.")
        elif (share := oddness(found, usual)) >= OTHER_KIND:
            yield _Doubt(share, name, is_gap=False)
