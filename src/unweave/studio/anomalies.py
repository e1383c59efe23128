"""How much a page's data deserves a look, and why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unweave.core.schema import Field, FieldPath, Record, gather, stated
from unweave.wrapper import Verdict

# A problem is what a run would report, so it outweighs any number of gaps.
_PROBLEM = 100.0
# A field that fewer records have is optional, and its absence says nothing.
_USUAL_SHARE = 0.5
# A value this many times the usual length, and longer than a phrase, has probably swallowed its neighbours.
_OVERLONG = 5
_PHRASE_LENGTH = 40


class Anomaly(NamedTuple):
    weight: float
    reason: str


def anomalies_of(fields: Sequence[Field], verdict: Verdict) -> list[Anomaly]:
    """What is unusual on one page, the heaviest first."""
    anomalies = [Anomaly(_PROBLEM, problem.message) for problem in verdict.problems]
    if verdict.data is not None:
        anomalies += _in_records(fields, [verdict.data], ())
    return sorted(anomalies, key=lambda anomaly: -anomaly.weight)


def _in_records(fields: Sequence[Field], records: Sequence[Record], path: FieldPath) -> Iterator[Anomaly]:
    for field in stated(fields):
        name, values = ".".join((*path, field.name)), gather(records, field.name)
        lacking = sum(not record.get(field.name) for record in records)
        if lacking and field.filled >= _USUAL_SHARE:
            extent = f" in {lacking} of {len(records)} records" if len(records) > 1 else ""
            # The fuller a field is elsewhere, the more its absence says.
            yield Anomaly(field.filled**4 * lacking / len(records), f"No {name}{extent}.")
        if field.fields:
            yield from _in_records(field.fields, values, (*path, field.name))
        elif overlong := sum(len(value) > _OVERLONG * field.length + _PHRASE_LENGTH for value in values):
            yield Anomaly(overlong / len(values), f"An unusually long {name}.")
