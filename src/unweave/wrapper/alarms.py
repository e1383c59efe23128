"""Which violations are a problem on a page whose layout is as usual. A few samples never show every optional part."""

from collections.abc import Sequence

from unweave.core.method import Template
from unweave.core.schema import Field, FieldPath
from unweave.wrapper.findings import Findings, Violation

# This share of the fields may fail as parts that the samples never lacked. It is less if the page has new content too,
# which may be those very fields in other markup.
_TOLERATED_VIOLATIONS = 0.5
_TOLERATED_BESIDE_NEW_CONTENT = 0.3
# From this many samples on, a field that is sure to matter is taken to be required: a taught one, a price, the first.
_CONVINCING_SAMPLES = 5
# The next few fields of a record, which are its most telling, take more samples.
_LEADING_FIELDS = 3
_MANY_SAMPLES = 15
# Any field that this many records had is required when a whole list lacks it, and half as many do beside new content.
_CONVINCING_RECORDS = 30
# Any few fields that fail together are reported, if the samples were many.
_FEW_VIOLATIONS = 4


def are_alarming(template: Template, findings: Findings, has_new_content: bool) -> bool:
    tolerated = _TOLERATED_BESIDE_NEW_CONTENT if has_new_content else _TOLERATED_VIOLATIONS
    if len(findings.violations) > tolerated * findings.expected:
        return True
    if template.pages >= _MANY_SAMPLES and len(findings.violations) >= _FEW_VIOLATIONS:
        return True
    return any(_is_required(template, violation, has_new_content) for violation in findings.violations)


def _is_required(template: Template, violation: Violation, has_new_content: bool) -> bool:
    field = violation.field
    if violation.has_label or field.main:
        return True
    least_records = _CONVINCING_RECORDS / 2 if has_new_content else _CONVINCING_RECORDS
    if violation.records >= _CONVINCING_SAMPLES and field.seen >= least_records:
        return True
    # The many values of one page's list are one sample of whether pages have it.
    samples = min(field.seen, template.pages) if len(violation.path) == 1 else field.seen
    # A film may be called "1917".
    may_be_a_name = violation.odd_value is not None and field.value_kind in ("phrase", "words")
    if samples < _CONVINCING_SAMPLES or (may_be_a_name and samples < _MANY_SAMPLES):
        return False
    if field.taught_as or field.type == "money":
        return True
    return _is_leading(template.fields, violation.path, _LEADING_FIELDS if samples >= _MANY_SAMPLES else 1)


def _is_leading(fields: Sequence[Field], path: FieldPath, count: int) -> bool:
    """Whether the field is among the first `count` of its record, and each list around it is too or is the main one."""
    return not path or any(
        field.name == path[0] and (rank < count or field.main) and _is_leading(field.fields, path[1:], count)
        for rank, field in enumerate(fields)
    )
