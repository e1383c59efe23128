"""Drift that shows only over a run: each page may lack a value, but not nearly all of them."""

from collections.abc import Iterator, Sequence
from math import exp, lgamma

from msgspec import Struct

from unweave.core.method import Template
from unweave.core.schema import Field, FieldPath, stated
from unweave.core.wording import counted, shorten
from unweave.upkeep.tally import FieldTally, Tally
from unweave.wrapper import VALUE_KINDS

# A rate has collapsed when it falls to this share of what it was. An optional field comes and goes with the section
# of the site, so it must fall further, and a rare one may even vanish.
_COLLAPSE = 0.5
_COLLAPSE_OF_OPTIONAL = 0.1
_NEARLY_ALWAYS = 0.95
_RARE = 0.5
# Chance must explain the fall less often than this, which is low because a wrapper has many fields.
_CHANCE = 0.005
# The kind or the sameness of values is judged from this many pages on.
_LEAST_PAGES = 5
# A field whose samples repeated each other, such as a category, may well be the same all through a run.
_LEAST_VARIETY = 0.8
_LEAST_DISTINCT = 3
# Lists are shorter on last pages and rare queries, but not nearly all of them by this much.
_SHRUNKEN = 0.12


class FieldReport(Struct):
    """One field over a run. `drift` says what changed, and is None if nothing did."""

    template: str
    field: str
    filled_in_samples: float
    filled: float | None
    """None where the run had no record that could have held it."""
    drift: str | None


def field_reports(tally: Tally, templates: Sequence[Template]) -> list[FieldReport]:
    """A report on each field of the templates that the run met."""
    return [
        report
        for template in templates
        if template.name in tally.templates
        for report in _reports(template, template.fields, tally.templates[template.name], (), template.pages)
    ]


def drift_lines(reports: Sequence[FieldReport]) -> list[str]:
    return [f"Drift in {report.template}: {report.field} is {report.drift}." for report in reports if report.drift]


def _reports(
    template: Template, fields: Sequence[Field], outer: FieldTally, path: FieldPath, sample_records: int
) -> Iterator[FieldReport]:
    for field in stated(fields):
        tally, inner_path = outer.inner(field.name), (*path, field.name)
        filled = round(tally.filled / tally.records, 3) if tally.records else None
        drift = _emptied(field, tally, template.pages) or _changed(field, tally, sample_records)
        yield FieldReport(template.name, ".".join(inner_path), field.filled, filled, drift)
        yield from _reports(template, field.fields, tally, inner_path, field.seen)


def _emptied(field: Field, tally: FieldTally, sample_pages: int) -> str | None:
    if not tally.records or field.filled < _RARE:
        return None
    share = tally.filled / tally.records
    collapse = _COLLAPSE if field.filled >= _NEARLY_ALWAYS else _COLLAPSE_OF_OPTIONAL
    if share > collapse * field.filled or _chance_of_fall(field.filled, sample_pages, share, tally.pages) > _CHANCE:
        return None
    return f"filled in {share:.0%} of the records, against {field.filled:.0%} in the samples"


def _changed(field: Field, tally: FieldTally, sample_records: int) -> str | None:
    if tally.pages_filled < _LEAST_PAGES:
        return None
    if field.value_kind and 2 * tally.pages_odd > tally.pages_filled:
        return f"no longer {VALUE_KINDS[field.value_kind].description}, on {counted(tally.pages_odd, 'page')}"
    if len(tally.distinct) == 1 and field.distinct >= max(_LEAST_DISTINCT, _LEAST_VARIETY * field.seen):
        return f"always {shorten(min(tally.distinct))!r}, though it varied in the samples"
    if field.many and field.filled and sample_records > 0:
        length, usual = tally.values / tally.filled, field.seen / (field.filled * sample_records)
        if length <= _SHRUNKEN * usual:
            return f"{length:.1f} items long on average, against {usual:.1f} in the samples"
    return None


def _chance_of_fall(before: float, pages_before: int, after: float, pages_after: int) -> float:
    """The chance of this very outcome if nothing had changed, as in Fisher's exact test.

    It counts pages, since the records of one page are filled or empty together.
    """
    pages_before = max(pages_before, 1)
    filled_before, filled_after = before * pages_before, after * pages_after
    return exp(
        _log_choose(pages_before, filled_before)
        + _log_choose(pages_after, filled_after)
        - _log_choose(pages_before + pages_after, filled_before + filled_after)
    )


def _log_choose(total: float, chosen: float) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
