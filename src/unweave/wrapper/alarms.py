"""Which violations are a problem on a page whose layout is as usual. A few samples never show every optional part."""

from collections.abc import Sequence

from unweave.core.method import Template
from unweave.core.schema import Field, FieldPath
from unweave.wrapper.findings import Findings, Violation

# This share of the fields may fail as parts that the samples never lacked.
_TOLERATED_VIOLATIONS = 0.3
# From this many samples on, the first few fields of a record, which are its most telling, are taken to be required.
_CONVINCING_SAMPLES = 5
_LEADING_FIELDS = 3
# So is any field that this many records had, when a whole list lacks it.
_CONVINCING_RECORDS = 30
# Any few fields that fail together are reported, if the samples were so many.
_MANY_SAMPLES = 20
_FEW_VIOLATIONS = 4


def are_alarming(template: Template, findings: Findings) -> bool:
    if len(findings.violations) > _TOLERATED_VIOLATIONS * findings.expected:
        return True
    if template.pages >= _MANY_SAMPLES and len(findings.violations) >= _FEW_VIOLATIONS:
        return True
    return any(_is_required(template, violation) for violation in findings.violations)


def _is_required(template: Template, violation: Violation) -> bool:
    if violation.has_label:
        return True
    if violation.records >= _CONVINCING_SAMPLES and violation.field.seen >= _CONVINCING_RECORDS:
        return True
    if violation.field.seen < _CONVINCING_SAMPLES:
        return False
    return bool(violation.field.taught_as) or _is_leading(template.fields, violation.path)


def _is_leading(fields: Sequence[Field], path: FieldPath) -> bool:
    """Whether the field is among the first of its record, as is each list around it."""
    return not path or any(
        field.name == path[0] and _is_leading(field.fields, path[1:]) for field in fields[:_LEADING_FIELDS]
    )
