"""Counts over a run's results, in a memory that does not grow with the pages."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct, field

from unweave.core.errors import Problem
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Field, Record, gather, stated
from unweave.wrapper import is_of_kind

# These say that the site has changed. The other codes are of pages that could not be fetched, read or converted.
_MISFIT_CODES = frozenset(
    {
        "other_template",
        "mismatch",
        "layout_changed",
        "columns_moved",
        "rules_disagree",
        "missing",
        "no_records",
        "odd_value",
        "competing_value",
        "skipped_records",
        "fields_moved",
    }
)
# A site may have any number of rare parts, and the first few make the point.
_MOST_NOTICES = 50
# What --types makes of a date or a time, however the page wrote it.
_ISO_8601 = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")


class FieldTally(Struct):
    """One field over a run. Of its `records`, which stood on so many `pages`, `filled` had a value."""

    pages: int = 0
    records: int = 0
    filled: int = 0
    values: int = 0
    pages_filled: int = 0
    pages_odd: int = 0
    """Pages whose first value had the wrong kind."""
    distinct: set[str] = field(default_factory=set)
    """Values, gathered only until there are two."""
    fields: dict[str, FieldTally] = field(default_factory=dict)

    def inner(self, name: str) -> FieldTally:
        return self.fields.get(name) or self.fields.setdefault(name, FieldTally())

    def count_page(self, fields: Sequence[Field], records: Sequence[Record]) -> None:
        for item in stated(fields):
            tally, name = self.inner(item.name), item.name
            # Converted values may be zero.
            values = [value for record in records if (value := record.get(name)) or value == 0]
            tally.pages += 1
            tally.records += len(records)
            if values:
                tally.filled += len(values)
                tally._count_values(item, gather(records, name) if item.many else values)

    def _count_values(self, item: Field, values: Sequence[Record]) -> None:
        self.pages_filled += 1
        self.values += len(values)
        if item.fields:
            self.count_page(item.fields, values)
            return
        is_converted = item.type in ("date", "time", "datetime") and _ISO_8601.match(str(values[0]))
        if not is_converted and not is_of_kind(values[0], item.value_kind):
            self.pages_odd += 1
        if len(self.distinct) < 2:
            self.distinct = set(sorted(self.distinct.union(map(str, values)))[:2])

    def add(self, other: FieldTally) -> None:
        for count in ("pages", "records", "filled", "values", "pages_filled", "pages_odd"):
            setattr(self, count, getattr(self, count) + getattr(other, count))
        self.distinct = set(sorted(self.distinct | other.distinct)[:2])
        for name, inner in other.fields.items():
            self.inner(name).add(inner)


class ProblemTally(Struct):
    """How many pages had one kind of problem, and the first of them."""

    pages: int
    source: str | None
    first: Problem


class Tally(Struct):
    """A run. `templates` holds a tally for each template's pages that gave data, and `problems` one for each code."""

    pages: int = 0
    pages_with_problems: int = 0
    pages_misfit: int = 0
    """Those of them that were read, and did not fit the wrapper."""
    templates: dict[str, FieldTally] = field(default_factory=dict)
    problems: dict[str, ProblemTally] = field(default_factory=dict)
    notices: dict[str, ProblemTally] = field(default_factory=dict)
    """By the place that each is about."""

    def watch(self, results: Iterable[Result], templates: Sequence[Template]) -> Iterator[Result]:
        """Count `results` as they pass."""
        fields = {template.name: template.fields for template in templates}
        for result in results:
            self.pages += 1
            if result.problems:
                self.pages_with_problems += 1
                if any(problem.code in _MISFIT_CODES for problem in result.problems):
                    self.pages_misfit += 1
                for problem in {problem.code: problem for problem in reversed(result.problems)}.values():
                    self.problems.setdefault(problem.code, ProblemTally(0, result.source, problem)).pages += 1
            for notice in result.notices:
                self._count_notice(f"{result.template} {notice.field}", ProblemTally(1, result.source, notice))
            if result.template and result.data is not None:
                tally = self.templates.setdefault(result.template, FieldTally())
                tally.pages += 1
                tally.count_page(fields[result.template], [result.data])
            yield result

    def add(self, other: Tally) -> None:
        self.pages += other.pages
        self.pages_with_problems += other.pages_with_problems
        self.pages_misfit += other.pages_misfit
        for place, found in other.notices.items():
            self._count_notice(place, found)
        for name, tally in other.templates.items():
            self.templates.setdefault(name, FieldTally()).add(tally)
        for code, found in other.problems.items():
            self.problems.setdefault(code, ProblemTally(0, found.source, found.first)).pages += found.pages

    def _count_notice(self, place: str, found: ProblemTally) -> None:
        if place in self.notices or len(self.notices) < _MOST_NOTICES:
            self.notices.setdefault(place, ProblemTally(0, found.source, found.first)).pages += found.pages
