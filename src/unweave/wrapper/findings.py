"""How one page's data compares with what its fields held in the samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from unweave.core.errors import Problem
from unweave.core.schema import Field, FieldPath, Record, gather, stated
from unweave.core.wording import counted, shorten
from unweave.rules import AutoField
from unweave.wrapper.value_kinds import VALUE_KINDS, is_of_kind

# A redesign changes all records alike, so a few of them show it.
_PROBED_VALUES = 3


@dataclass
class Violation:
    """A field that the samples always filled and that is empty here, or whose `odd_value` has the wrong kind.

    A value that `has_label` has taken in the words that stood beside it in the samples.
    """

    path: FieldPath
    field: Field
    records: int
    odd_value: str | None = None
    has_label: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def problem(self) -> Problem:
        name = self.name
        if self.odd_value is not None:
            expected = "a value without its label" if self.has_label else VALUE_KINDS[self.field.value_kind].description
            return Problem("odd_value", name, f"Expected {expected} in {name}, but found {shorten(self.odd_value)!r}.")
        if self.field.fields and self.field.many:
            return Problem("no_records", name, f"Expected records in {name}, as in every sample, but found none.")
        where = f" in {counted(self.records, 'record')}" if len(self.path) > 1 else ""
        return Problem("missing", name, f"Expected a value in {name}, as in every sample, but found none{where}.")


@dataclass
class Findings:
    """`expected` counts the fields that gave something to check, and `violations` are those that failed.

    The other fields are optional, and `absent` from this page.
    """

    expected: int = 0
    absent: int = 0
    violations: list[Violation] = field(default_factory=list)

    @property
    def share_held(self) -> float:
        return 1 - len(self.violations) / self.expected if self.expected else 0.0


def examine(fields: Sequence[Field], data: Record) -> Findings:
    findings = Findings()
    _examine(fields, [data], (), findings)
    return findings


def _examine(fields: Sequence[Field], records: Sequence[Record], path: FieldPath, findings: Findings) -> None:
    for item in stated(fields):
        name = item.name
        first = records[0].get(name) or next((value for record in records if (value := record.get(name))), None)
        if first is None and item.filled < 1:
            findings.absent += 1
            continue
        findings.expected += 1
        if first is None:
            findings.violations.append(Violation((*path, name), item, len(records)))
        elif item.value_kind and not is_of_kind(first[0] if item.many else first, item.value_kind):
            values = gather(records, name)
            if not any(is_of_kind(value, item.value_kind) for value in islice(values, _PROBED_VALUES)):
                findings.violations.append(Violation((*path, name), item, len(records), values[0]))
        elif type(first) is str and ":" in first and _starts_with_label(first, item):
            findings.violations.append(Violation((*path, name), item, len(records), first, has_label=True))
        if item.fields and first:
            _examine(item.fields, gather(records, name), (*path, name), findings)


def _starts_with_label(value: str, item: Field) -> bool:
    if not isinstance(item, AutoField) or not item.label:
        return False
    label = f"{item.label}:"
    return value.startswith(label) and not any(sample.startswith(label) for sample in item.samples)
