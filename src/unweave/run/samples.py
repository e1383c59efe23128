"""The first pass: from any number of pages to groups of samples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from unweave.core.errors import InputError, LearnError, Problem
from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.wording import counted
from unweave.features.empty_pages import says_at_most
from unweave.run.example_pages import ExamplePages, Placed
from unweave.run.grouping import Group, group
from unweave.run.inputs import Progress, unwatched
from unweave.run.pool import map_pages
from unweave.run.sampling import Sample, even_sample, fetch
from unweave.run.survey import Surveyor, wanted_pages
from unweave.sources import as_page
from unweave.wrapper import stand_in, unreadable

# Each survey finds the commonest templates among the pages that still have none.
_MOST_SURVEYS = 4
# An error page says little. A page that says more than this may merely be about errors.
_NOTICE_LENGTH = 1500


@dataclass
class SampleSet:
    """Samples of `pages`, the pages of the examples, and what had to be set aside."""

    pages: Iterable[object]
    jobs: int | None = 1
    progress: Progress = unwatched
    samples: list[Sample] = field(default_factory=list)
    placed: list[Placed] = field(default_factory=list)
    _is_whole: bool = False
    _set_aside: Counter[str] = field(default_factory=Counter)
    _first_set_aside: dict[str, str] = field(default_factory=dict)

    def take(self, examples: Sequence[Example], as_tree: bool) -> None:
        """Draw the sample. Raises LearnError if no page is fit to learn from."""
        finder = ExamplePages(examples)
        pages = finder.watch(map(as_page, self.progress(self.pages, "Sampling")))
        drawn, self._is_whole = even_sample(self._readable(pages))
        self.placed = list(finder.placed())
        for each in self.placed:
            self._screen_pages_of(each, as_tree)
        taught = [sample for each in self.placed for sample in each.samples]
        others = [sample for sample in drawn if sample not in taught]
        distinct_taught = {sample.digest: sample for sample in taught}.values()
        self.samples = sorted([*distinct_taught, *(self._screened(others) if as_tree else others)])
        if not self.samples:
            raise LearnError(" ".join(["There is no page to learn from.", *self._first_set_aside.values()]))

    def groups(self) -> list[Group]:
        """The samples by template, topped up with pages of the whole input that show something new."""
        groups = group(self.samples)
        for _ in range(0 if self._is_whole else _MOST_SURVEYS):
            wanted = wanted_pages(self.progress(map_pages(Surveyor(groups), self.pages, self.jobs), "Surveying"))
            if not (new := wanted.digests - {sample.digest for sample in self.samples}):
                break
            self.samples = sorted(self.samples + self._screened(fetch(map(as_page, self.pages), new)))
            groups = group(self.samples)
            if not wanted.ungrouped_remain:
                break
        return groups

    def notes(self) -> list[str]:
        return [
            f"Did not learn from {counted(count, 'page')} with the problem {code}. {self._first_set_aside[code]}"
            for code, count in self._set_aside.items()
        ]

    def _readable(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            if page.problem:
                self._set_page_aside(page, page.problem)
            else:
                yield page

    def _screened(self, samples: Sequence[Sample]) -> list[Sample]:
        kept, suspects = [], []
        for sample in samples:
            document = Document(sample.page)
            if problem := unreadable(document):
                self._set_page_aside(sample.page, problem)
            elif not (problem := stand_in(document)):
                kept.append(sample.shaped(document))
            elif says_at_most(document, _NOTICE_LENGTH):
                self._set_page_aside(sample.page, problem)
            else:
                suspects.append((sample, problem))
        if len(suspects) > len(kept) + len(self.samples):
            return sorted(kept + [sample for sample, _ in suspects])
        for sample, problem in suspects:
            self._set_page_aside(sample.page, problem)
        return kept

    def _screen_pages_of(self, placed: Placed, as_tree: bool) -> None:
        readable = []
        for sample in placed.samples:
            document = Document(sample.page)
            if not (problem := unreadable(document, as_tree)):
                readable.append(sample.shaped(document))
            elif placed.example.source:
                raise InputError(f"Cannot use the example for {placed.example.source}. {problem.message}")
        placed.samples = readable

    def _set_page_aside(self, page: Page, problem: Problem) -> None:
        self._set_aside[problem.code] += 1
        self._first_set_aside.setdefault(problem.code, f"{page.source or page.url or 'A page'}: {problem.message}")
