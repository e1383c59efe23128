"""Pages by their address, kept on disk so that memory does not grow with them."""

import pickle
import weakref
from collections.abc import Iterable, Iterator, Sequence
from io import SEEK_END
from tempfile import TemporaryFile

from unweave.core.page import Page
from unweave.sources.crawler import Visit, page_key


class Store:
    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets: dict[str, int] = {}
        self._targets: dict[str, str] = {}

    def __contains__(self, url: str) -> bool:
        return page_key(url) in self._offsets

    def __getitem__(self, url: str) -> Visit:
        self._file.seek(self._offsets[page_key(url)])
        return Visit(url, *pickle.load(self._file))

    def add(self, visit: Visit) -> None:
        """Keep `visit` under the address that was asked for, and under the one that answered."""
        offset = self._offsets[page_key(visit.url)] = self._file.seek(0, SEEK_END)
        if visit.page.url and page_key(visit.page.url) != page_key(visit.url):
            self._offsets.setdefault(page_key(visit.page.url), offset)
            self._targets[page_key(visit.url)] = visit.page.url
        pickle.dump((visit.pages, visit.is_rendered), self._file)

    def add_redirect(self, url: str, target: str) -> None:
        if target in self and url not in self:
            self._offsets[page_key(url)] = self._offsets[page_key(target)]
            self._targets[page_key(url)] = self.target_of(target) or target

    def target_of(self, url: str) -> str | None:
        """The address to which `url` redirects, if it does."""
        return self._targets.get(page_key(url))

    def pages(self, urls: Sequence[str]) -> Iterable[Page]:
        """The pages at `urls`, which can be gone through any number of times."""
        return _Pages(self, urls)


class _Pages:
    def __init__(self, store: Store, urls: Sequence[str]) -> None:
        self._store = store
        self._urls = urls

    def __iter__(self) -> Iterator[Page]:
        return (page for url in self._urls for page in self._store[url].pages)
