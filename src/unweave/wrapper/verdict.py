"""The check of one page against one template.

Two witnesses are heard: the landmarks say whether the layout is the same, and the fields whether the data is. A few
samples never show all that a template can do, so one witness alone must be very sure, and data is withheld only
where both speak against the page.
"""

from typing import NamedTuple

from unweave.core.errors import Problem
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Record
from unweave.core.text import text_of
from unweave.wrapper.findings import Findings, Lapse, examine
from unweave.wrapper.landmarks import share_found
from unweave.wrapper.screening import stand_in

# Shares of the landmarks. Below the first a page has another layout, and below the second none of this one is left.
SAME_LAYOUT = 0.5
_TRACE_OF_LAYOUT = 0.25
# Shares of the fields that must hold, for data to be trusted in those two cases.
_HELD_IN_CHANGED_LAYOUT = 0.5
_HELD_IN_OTHER_LAYOUT = 0.8
# Any page has a heading and a picture, so fewer fields than this prove nothing.
_TELLING_FIELDS = 3
# Where the layout is the same, this share of the fields may lapse as parts that the samples never lacked.
_TOLERATED_LAPSES = 0.3
# From this many samples on, the first few fields of a record, which are its most telling, are taken to be required.
_CONVINCING_SAMPLES = 5
_LEADING_FIELDS = 3
# What a page may say in place of its records, such as "Nothing was found", in characters.
_NOTICE_LENGTH = 300


class Verdict(NamedTuple):
    """`template` and `data` are None where the page is not of the template."""

    template: Template | None
    data: Record | None
    problems: list[Problem]


def judge(template: Template, document: Document, layout: float) -> Verdict:
    """Extract and check `document`, which has the share `layout` of the template's landmarks."""
    data, problems = template.extract(document)
    if data is None and problems:
        return Verdict(None, None, problems)
    data = data or {}
    findings = examine(template.fields, data)
    if layout >= SAME_LAYOUT and findings.expected and not findings.lapses:
        return Verdict(template, data, problems)
    if layout < SAME_LAYOUT or findings.share_held < _HELD_IN_CHANGED_LAYOUT:
        if substitute := stand_in(document):
            return Verdict(None, None, [substitute])
        if is_empty_list(template, document, data):
            return Verdict(template, data, [lapse.problem() for lapse in findings.lapses if lapse.field.fields])
        if not _is_trusted(template, findings, layout):
            return Verdict(None, None, [_misfit(template, findings, layout)])
    if layout < SAME_LAYOUT:
        problems.append(_changed_layout(template, layout))
    if problems or _are_alarming(template, findings):
        problems += [lapse.problem() for lapse in findings.lapses]
    return Verdict(template, data, problems)


def _is_trusted(template: Template, findings: Findings, layout: float) -> bool:
    if layout >= SAME_LAYOUT:
        return findings.share_held > 0 or (bool(template.landmarks) and not findings.lapses)
    if layout >= _TRACE_OF_LAYOUT:
        return findings.share_held >= _HELD_IN_CHANGED_LAYOUT
    return findings.share_held >= _HELD_IN_OTHER_LAYOUT and findings.expected >= _TELLING_FIELDS


def _are_alarming(template: Template, findings: Findings) -> bool:
    if len(findings.lapses) > _TOLERATED_LAPSES * findings.expected:
        return True
    return any(_is_required(template, lapse) for lapse in findings.lapses)


def _is_required(template: Template, lapse: Lapse) -> bool:
    if lapse.field.seen < _CONVINCING_SAMPLES:
        return False
    siblings = template.fields
    for name in lapse.path[:-1]:
        siblings = next(field.fields for field in siblings if field.name == name)
    return bool(lapse.field.taught_as) or any(field is lapse.field for field in siblings[:_LEADING_FIELDS])


def is_empty_list(template: Template, document: Document, data: Record) -> bool:
    """Whether the page is the template's frame with no records, and nothing else in their place."""
    lists = [field for field in template.fields if field.many and field.fields]
    if not lists or data.get(lists[0].name) or not template.frame or share_found(template.frame, document) <= 0.5:
        return False
    body = document.tree.select_one("body")
    values_length = sum(len(value) for value in data.values() if isinstance(value, str))
    return body is not None and len(text_of(body)) <= template.frame_length + values_length + _NOTICE_LENGTH


def _changed_layout(template: Template, layout: float) -> Problem:
    total = len(template.landmarks)
    message = f"Expected the layout of {template.name}, but found only {round(layout * total)} of {total} landmarks."
    return Problem("layout_changed", None, message)


def _misfit(template: Template, findings: Findings, layout: float) -> Problem:
    total = len(template.landmarks)
    landmarks = f"{round(layout * total)} of its {total} landmarks and " if total else ""
    fields = f"{findings.expected - len(findings.lapses)} of its {findings.expected or len(template.fields)} fields"
    return Problem("other_template", None, f"Expected a page like {template.name}, but found {landmarks}{fields}.")
