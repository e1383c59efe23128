"""The search for the page that each example speaks of."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from unweave.core.errors import InputError
from unweave.core.examples import Example
from unweave.core.page import Page
from unweave.run.sampling import Sample, digest_of
from unweave.sources import as_page

# An example without a source is offered this many pages that hold its words, and the method settles which it means.
_LIKELY_PAGES = 5
# So many of its words tell its page from any other.
_SOUGHT_WORDS = 12
_WORD = re.compile(r"\w{2,}")
_SAME_NAME, _SAME_FILE, _SAME_ENDING = 3, 2, 1


@dataclass
class Placed:
    """An example with its page, or with the pages that it may mean, the likeliest first."""

    example: Example
    samples: list[Sample]


@dataclass
class _Search:
    example: Example
    best_score: int = 0
    best: list[Sample] = field(default_factory=list)

    def offer(self, page: Page, score: int) -> None:
        if score > self.best_score:
            self.best_score, self.best = score, []
        if score and score == self.best_score and (sample := Sample(digest_of(page), page)) not in self.best:
            self.best = sorted([*self.best, sample])[:_LIKELY_PAGES]


class ExamplePages:
    """Watches a pass over the pages for those that `examples` name or quote."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._searches = [_Search(example) for example in examples]
        self._quoting = [(each, _words_of(each.example.data)) for each in self._searches if not each.example.source]
        self._naming: dict[str, list[_Search]] = {}
        for search in self._searches:
            if search.example.source:
                self._naming.setdefault(_last_step(search.example.source), []).append(search)

    def watch(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            for name in filter(None, {page.source, page.url}):
                for search in self._naming.get(_last_step(name), ()):
                    search.offer(page, _closeness(search.example.source or "", name))
            for search, words in self._quoting:
                search.offer(page, _count_found(words, page.content))
            yield page

    def placed(self) -> Iterator[Placed]:
        """Each example after the pass. One whose source is nowhere to be found has no samples."""
        for search in self._searches:
            source = search.example.source
            # A file that is there is meant, rather than a namesake in another folder.
            if source and search.best_score < _SAME_FILE and os.path.isfile(source):  # noqa: PTH113
                page = as_page(Path(source))
                yield Placed(search.example, [Sample(digest_of(page), page)])
            elif source and len(search.best) > 1:
                names = " and ".join(sorted(str(sample.page.source) for sample in search.best[:2]))
                raise InputError(f"The example for {source} could mean several different pages, such as {names}.")
            else:
                yield Placed(search.example, search.best)


def _steps(name: str) -> list[str]:
    return [step for step in name.replace("\\", "/").split("/") if step not in ("", ".")]


def _last_step(name: str) -> str:
    return "".join(_steps(name)[-1:])


def _closeness(wanted: str, name: str) -> int:
    if wanted == name:
        return _SAME_NAME
    if "\0" not in wanted + name and os.path.realpath(wanted) == os.path.realpath(name):
        return _SAME_FILE
    pairs = zip(reversed(_steps(wanted)), reversed(_steps(name)), strict=False)
    return _SAME_ENDING if all(first == second for first, second in pairs) else 0


def _words_of(data: dict[str, Any]) -> list[str]:
    words = {word for value in _values_in(data) for word in _WORD.findall(str(value))}
    return sorted(words, key=lambda word: (-len(word), word))[:_SOUGHT_WORDS]


def _values_in(value: object) -> Iterator[object]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values_in(item)
    elif value is not None:
        yield value


def _count_found(words: Sequence[str], content: bytes | str) -> int:
    # Searching the markup as it stands is rough, but needs no parse.
    if isinstance(content, str):
        return sum(word in content for word in words)
    return sum(word.encode() in content for word in words)
