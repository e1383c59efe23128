"""What the user should know about a taught template: where values come from, and which examples did not fit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from unweave.auto.examples.cases import Case, Wanted, listed
from unweave.auto.examples.next_page import next_page
from unweave.auto.examples.spelling import Typed, is_same, written
from unweave.core.errors import LearnError
from unweave.core.html import Document
from unweave.core.schema import FieldPath, Record, walk
from unweave.core.wording import counted, shorten
from unweave.rules import AutoField, AutoTemplate, Rule

# The summary should fit on a screen.
_NAMED_EXAMPLES = 5
_SELECTOR_LENGTH = 80


class _Misfit(NamedTuple):
    """A value that the template does not give. With None, the template gives one where the example has none."""

    path: FieldPath
    value: Typed | None


def check_presence(wanted: Wanted, cases: Sequence[Case]) -> None:
    """Raise LearnError if some example of a field that got no rule is not on its page."""
    for case in cases:
        page = case
        while page.outer:
            page = page.outer
        for path, value in _misfits({wanted.name: case.data.get(wanted.name)}, {}, wanted.path[:-1], ""):
            if value is not None and not page.index.find(value):
                raise LearnError(f"{_quoted(value, path)} is not on {case.page_name}. {_nearest(value, page)}")


def review(template: AutoTemplate, cases: Sequence[Case], documents: Sequence[Document]) -> list[str]:
    """The sentences of the summary. Raises LearnError if no field at all has a rule."""
    results = [template.extract(document)[0] or {} for document in documents]
    fields = {path: item for path, item in walk(template.fields) if isinstance(item, AutoField) and not item.fields}
    misfits = [
        (misfit, case)
        for case in cases
        for misfit in _misfits(case.data, results[case.number], (), case.document.base_url)
    ]
    failed = {misfit.path for misfit, _ in misfits if misfit.path in fields and fields[misfit.path].rule is None}
    if failed and not any(item.rule for item in fields.values()):
        names = ", ".join(sorted(map(".".join, failed)))
        raise LearnError(f"No one rule gives the examples for {names}. Check that they come from one place.")
    remarks = [_remark(misfit, case) for misfit, case in misfits if misfit.path not in failed]
    if len(remarks) > _NAMED_EXAMPLES:
        remarks[_NAMED_EXAMPLES:] = [f"{counted(len(remarks) - _NAMED_EXAMPLES, 'more example')} did not fit."]
    origins = [_origin(".".join(path), item, path in failed) for path, item in fields.items()]
    return [*origins, *remarks, *next_page(template.fields, cases, documents, results)]


def _origin(name: str, item: AutoField, has_failed: bool) -> str:
    if has_failed:
        return f"No one rule gives the examples for {name}, so it stays empty. Check that they come from one place."
    if item.rule is None:
        return f"{name} has no example value, so it stays empty."
    return f"{name} comes from {'part of ' * bool(item.cut)}{_described(item.rule, item.label)}."


def _described(rule: Rule, label: str) -> str:
    if rule.json:
        return f"the page's JSON, at {'.'.join(map(str, rule.json))}"
    source = "its record" if rule.kind == "self" else shorten(rule.selector, _SELECTOR_LENGTH)
    return f"the {(rule.within or rule).attribute or 'text'} " + (f"beside {label!r}" if label else f"of {source}")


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
    path, value = misfit
    if value is None:
        return f"The example of no {'.'.join(path)} on {case.page_name} contradicts the others, and was left out."
    if case.index.find(value):
        return f"{_quoted(value, path)} on {case.page_name} contradicts the others, and was left out."
    return f"{_quoted(value, path)} is not on {case.page_name}, and was left out. {_nearest(value, case)}"


def _quoted(value: Typed, path: FieldPath) -> str:
    return f"The example {shorten(written(value))!r} for {'.'.join(path)}"


def _nearest(value: Typed, page: Case) -> str:
    return f"The nearest text there is {shorten(page.index.nearest(value)[1])!r}."
