"""The check of one page against one template.

The fingerprint says whether the layout is the same, and the fields whether the data is. A few
samples never show all that a template can do, so either alone must be very sure, and data is withheld only
where both speak against the page.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from unweave.core.errors import Problem
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Record, main_list, main_path, values_at
from unweave.core.wording import counted
from unweave.features.empty_pages import says_at_most
from unweave.rules import AutoField, AutoTemplate
from unweave.wrapper.alarms import are_alarming
from unweave.wrapper.findings import Findings, examine
from unweave.wrapper.fingerprint import INTACT, SAME_LAYOUT, Layout, layout_of
from unweave.wrapper.headings import shifted_headings
from unweave.wrapper.inspection import Inspection, inspect
from unweave.wrapper.methods import checks_layout, method_of
from unweave.wrapper.screening import stand_in
from unweave.wrapper.swaps import swapped_fields

# With this share of the fingerprint, the layout is still to be traced.
_TRACE_OF_LAYOUT = 0.25
# The data is as usual if this share of the fields holds.
_SAME_DATA = 0.5
# For data to be trusted, the shares of the fingerprint and of the fields must add up to this.
_ENOUGH_EVIDENCE = 0.75
# Any page has a heading and a picture, so fewer fields than this prove nothing.
_TELLING_FIELDS = 3
# One slot that has moved may be a variant of the template. It takes a second, or this share of violated fields.
_VIOLATIONS_OF_REDESIGN = 0.05
# What a page may say in place of its records, such as "Nothing was found", in characters.
_NOTICE_LENGTH = 300
# Where an empty list raises no problem, the samples have shown the notice, and little more than a query may differ.
_QUERY_LENGTH = 80


class Verdict(NamedTuple):
    """`template` and `data` are None where the page is not of the template."""

    template: Template | None
    data: Record | None
    problems: list[Problem]
    notices: Sequence[Problem] = ()


def judge(template: Template, document: Document, layout: Layout) -> Verdict:
    """Extract and check `document`, whose `layout` is that of the template's fingerprint."""
    data, problems = template.extract(document)
    if data is None and problems:
        substitute = stand_in(document)
        return Verdict(None, None, [substitute] if substitute else problems)
    data = data or {}
    findings = examine(template.fields, data)
    if layout.found < SAME_LAYOUT and _lacks_only_optional_parts(template, document, layout, findings, data):
        layout = Layout(SAME_LAYOUT, 0)
    is_suspect = layout.found < SAME_LAYOUT or findings.share_held < _SAME_DATA
    if is_suspect and not checks_layout(method_of(template)):
        if substitute := stand_in(document):
            return Verdict(None, None, [substitute])
        if is_empty_list(template, document, data):
            return Verdict(template, data, [violation.problem() for violation in findings.violations])
        if not _is_trusted(template, findings, layout):
            return Verdict(None, None, [_misfit(template, findings, layout.found)])
    return _checked(template, data, problems, document, layout, findings)


def _checked(
    template: Template, data: Record, problems: list[Problem], document: Document, layout: Layout, findings: Findings
) -> Verdict:
    """The verdict on a page that is of the template."""
    if change := _layout_change(template, document, layout, findings):
        problems.append(Problem("layout_changed", None, f"Expected the layout of {template.name}, but found {change}."))
        # A value of the wrong kind, or one that two rules dispute, is then probably another field's.
        data = _emptied(data, {violation.name for violation in findings.violations} | _fields_of(problems))
    shift = None if _reads_by_heading(template) else shifted_headings(template.headings, document)
    if shift and (path := main_path(template.fields)):
        problems.append(Problem("columns_moved", None, shift))
        data = _emptied(data, {".".join(path)})
    swaps = list(swapped_fields(template.fields, [data]))
    # In a changed layout everything is new.
    inspection = Inspection(document)
    if isinstance(template, AutoTemplate) and not (change or shift or swaps):
        inspection = inspect(template, document, data)
    inspection.withhold_contested()
    data = _emptied(data, _fields_of([*swaps, *inspection.spoiled]))
    problems += swaps
    notices = inspection.notices.listed()
    if findings.violations and (problems or are_alarming(template, findings, has_new_content=bool(notices))):
        problems += [violation.problem() for violation in findings.violations]
    return Verdict(template, data, problems + inspection.problems(), notices)


def _reads_by_heading(template: Template) -> bool:
    """Whether the rule of the main list follows its table's columns wherever they go."""
    table = main_list(template.fields)
    return isinstance(table, AutoField) and bool(table.rule and table.rule.columns)


def _lacks_only_optional_parts(
    template: Template, document: Document, layout: Layout, findings: Findings, data: Record
) -> bool:
    """Every sample page may have shown a part that only some records have, with most of the fingerprint in it."""
    if not (findings.absent and findings.expected and layout.found) or findings.violations or layout.moved:
        return False
    if (path := main_path(template.fields)) and not values_at([data], path):
        return False
    return layout_of(document, template.frame) == INTACT


def _layout_change(template: Template, document: Document, layout: Layout, findings: Findings) -> str | None:
    if layout.found < SAME_LAYOUT:
        total = len(template.fingerprint)
        return f"only {round(layout.found * total)} of the {total} parts of its fingerprint"
    if not layout.moved and not findings.violations:
        return None
    frame = layout_of(document, template.frame)
    if frame.found < SAME_LAYOUT:
        return f"only {round(frame.found * len(template.frame))} of the {len(template.frame)} parts of its frame"
    moved = layout.moved + frame.moved
    if moved > 1 or (moved and len(findings.violations) > _VIOLATIONS_OF_REDESIGN * findings.expected):
        return f"{counted(moved, 'slot')} on another tag or in another place"
    return None


def _is_trusted(template: Template, findings: Findings, layout: Layout) -> bool:
    found = layout.found if template.fingerprint else SAME_LAYOUT
    if not findings.share_held:
        # Where all fields are optional, a page may have none.
        return not findings.violations and not layout.moved and found >= _ENOUGH_EVIDENCE
    is_telling = found >= _TRACE_OF_LAYOUT or findings.expected >= _TELLING_FIELDS
    return is_telling and found + findings.share_held >= _ENOUGH_EVIDENCE


def is_empty_list(template: Template, document: Document, data: Record) -> bool:
    """Whether the page is the frame of a template of lists, with no records, and nothing else in their place."""
    records = main_list(template.fields)
    if not records or values_at([data], main_path(template.fields)):
        return False
    if not template.frame or layout_of(document, template.frame).found <= SAME_LAYOUT:
        return False
    values_length = sum(len(value) for value in data.values() if isinstance(value, str))
    unknown_length = _QUERY_LENGTH if records.filled < 1 else _NOTICE_LENGTH
    return says_at_most(document, template.frame_length + values_length + unknown_length)


def _fields_of(problems: Sequence[Problem]) -> set[str]:
    return {problem.field for problem in problems if problem.field}


def _emptied(value: Any, names: set[str], path: str = "") -> Any:
    """`value` without what stands at the dotted paths `names`."""
    if not names:
        return value
    if path in names:
        return [] if isinstance(value, list) else None
    if isinstance(value, list):
        return [_emptied(item, names, path) for item in value]
    if isinstance(value, dict):
        return {key: _emptied(inner, names, f"{path}.{key}" if path else key) for key, inner in value.items()}
    return value


def _misfit(template: Template, findings: Findings, layout: float) -> Problem:
    total = len(template.fingerprint)
    parts = f"{round(layout * total)} of the {total} parts of its fingerprint and " if total else ""
    fields = f"{findings.expected - len(findings.violations)} of its {findings.expected or len(template.fields)} fields"
    return Problem("other_template", None, f"Expected a page like {template.name}, but found {parts}{fields}.")
