"""Whether a run is good enough to take the place of an earlier output."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from unweave.core.errors import UnweaveError
from unweave.core.files import failure_of_run
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.upkeep import Tally, casts_doubt, has_drifted

_CODES_OF_OTHER_TEMPLATES = frozenset({"other_template", "mismatch"})


class Health:
    """Counts a run's pages as they pass.

    `earlier` lists the pages that gave data in the output that is to be replaced. If that holds only one `template`,
    this one must give data.
    """

    def __init__(self, earlier: Callable[[], Iterable[str | None]] = tuple, template: str | None = None) -> None:
        self._earlier = earlier
        self._template = template
        self._good = self._failed = 0
        self._has_data = False
        self._good_source = ""
        self._others = array("q")
        """A hash of the source of each page that is of none of the wrapper's templates."""

    def watch(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if is_of_another_template(result):
                self._others.append(hash(result.source))
            elif result.data is None or casts_doubt(result.problems):
                self._failed += 1
            else:
                self._good += 1
                self._good_source = result.source or ""
            if not self._has_data and self._template in (None, result.template):
                self._has_data = _holds_values(result.data)
            yield result

    def failure(self) -> str | None:
        """Why the run is bad, or None."""
        if not self._has_data:
            return failure_of_run(0, 0)
        may_matter = self._failed <= self._good < self._failed + len(self._others)
        return failure_of_run(self._good, self._failed + (self._lost if may_matter else 0))

    def has_drifted(self, tally: Tally, templates: Sequence[Template]) -> bool:
        """Whether the run that `tally` counted has drifted, leaving aside the other pages of a mixed crawl."""
        aside = len(self._others) - self._lost if self._others else 0
        own = replace(tally, pages=tally.pages - aside, pages_misfit=tally.pages_misfit - aside)
        return has_drifted(own, templates)

    @cached_property
    def _lost(self) -> int:
        """A mixed crawl's other pages look like redesigned ones, but only these gave data before."""
        from unweave.upkeep.diff import renaming_to

        others = set(self._others)
        try:
            renaming = renaming_to(self._good_source, filter(None, self._earlier()))
            return len(others.intersection(hash(renaming.apply(source)) for source in self._earlier() if source))
        except UnweaveError:
            return 0


def is_of_another_template(result: Result) -> bool:
    return result.data is None and any(problem.code in _CODES_OF_OTHER_TEMPLATES for problem in result.problems)


def failure_to_read(results: Iterable[Result]) -> str | None:
    """Why the pages of `results` are a bad run to learn from. A page that gave data counts, whatever its problems."""
    health = Health()
    deque(health.watch(one if one.data is None else replace(one, problems=[]) for one in results), maxlen=0)
    return health.failure()


def _holds_values(data: Any) -> bool:
    if isinstance(data, dict | list):
        return any(map(_holds_values, data.values() if isinstance(data, dict) else data))
    return data is not None
