"""Extracting any number of pages."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unweave.core.errors import InputError
from unweave.core.result import Result
from unweave.run.inputs import as_pages, pages_for, repeatable, sparing
from unweave.run.pool import map_pages
from unweave.wrapper import Wrapper

if TYPE_CHECKING:
    from unweave.upkeep import Report

_PREVIEW_PAGES = 10


def extract(
    pages: object,
    wrapper: Wrapper | None = None,
    *,
    fields: str | Sequence[str] | None = None,
    types: bool = False,
    jobs: int | None = 1,
) -> Results:
    """A Result for each of `pages`, in their order. Without a `wrapper`, one is learned first, for `fields` if given.

    `jobs` is the number of processes, or None for all cores if the input is large.
    """
    if wrapper is None:
        from unweave.run.learning import learn

        pages = repeatable(pages)
        wrapper = learn(pages, fields=fields, jobs=jobs)
    elif fields:
        raise InputError("A wrapper has its fields already. Give `fields` to `unweave.learn`, or give no wrapper.")
    return Results(pages_for(wrapper.templates, as_pages(pages)), wrapper, types, jobs)


class Results:
    """The results of a run. They are extracted as they are asked for, anew each time, and none is kept."""

    def __init__(self, pages: Iterable[object], wrapper: Wrapper, types: bool, jobs: int | None) -> None:
        self.wrapper = wrapper
        self._pages = pages
        self._types = types
        self._jobs = jobs

    def __iter__(self) -> Iterator[Result]:
        return map_pages(partial(self.wrapper.result, types=self._types), self._pages, self._jobs)

    def write(
        self, path: Any, *, table: str | None = None, key: str | None = None, complete: bool = False
    ) -> list[str]:
        """Write a file in the format of its ending, as `-o` does, and return notes on what it left out.

        Raises BadRunError where a bad run would replace an earlier file, and InputError where that is an input.
        """
        from unweave import sinks

        spared = self._pages if path is None else sparing(self._pages, Path(path))
        results = Results(spared, self.wrapper, self._types, self._jobs)
        return sinks.write(
            results, path, self.wrapper.templates, types=self._types, table=table, key=key, is_complete=lambda: complete
        )

    def to_pandas(self, table: str | None = None) -> Any:
        """The main list, or `table`, with its pages' fields as a pandas DataFrame."""
        from unweave.sinks import to_pandas

        return to_pandas(self, self.wrapper.templates, types=self._types, table=table)

    def to_polars(self, table: str | None = None) -> Any:
        """The same as a polars DataFrame."""
        from unweave.sinks import to_polars

        return to_polars(self, self.wrapper.templates, types=self._types, table=table)

    def check(self, *, required: Sequence[str] = (), min_records: int = 0, max_bad: float | None = None) -> Report:
        """Judge the run as a whole, as `unweave check` does."""
        from unweave.upkeep import check_results

        results = Results(self._pages, self.wrapper, False, self._jobs)
        return check_results(
            results, self.wrapper.templates, required=required, min_records=min_records, max_bad=max_bad
        )

    def _repr_html_(self) -> str:
        from unweave.wrapper import results_html

        first = list(islice(self._pages, _PREVIEW_PAGES))
        if isinstance(self._pages, Iterator):
            self._pages = chain(first, self._pages)
        return results_html([self.wrapper.result(page, types=self._types) for page in first])
