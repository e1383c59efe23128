"""Which pages a crawl fetches next."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from unweave.core.html import Document
from unweave.core.page import Page
from unweave.features.navigation import captions_of, says
from unweave.sources.crawler.addresses import names_a_file, page_key, plain, requested, signs_out, site_of, sites_of
from unweave.sources.crawler.archive import Visit
from unweave.sources.crawler.job import Job

_LINKS = "a[href], area[href], link[rel~=next][href], frame[src]"
# Longer addresses come from relative links that pile up without end.
_LONGEST_URL = 2000
# "Sign out (Kim Lee)" is a control, and a longer text is a headline.
_SIGN_OUT_WORDS = 4


class Frontier:
    """A queue of the site's pages. It is breadth first, so an endless chain of pages cannot crowd out the others."""

    def __init__(self, job: Job) -> None:
        self._sites = sites_of(job)
        self._patterns = [re.compile(pattern) for pattern in job.follow]
        self._is_signed_in = job.is_signed_in
        self._queue = deque(map(plain, job.urls))
        self._known = set(map(page_key, self._queue))
        self._fetched: set[str] = set()

    def __iter__(self) -> Iterator[str]:
        while self._queue:
            if not self.was_fetched(url := self._queue.popleft()):
                yield url

    def __len__(self) -> int:
        return len(self._queue)

    def unfetched(self) -> int:
        """How many pages are left. The length of the queue is quicker to get, but counts some that were fetched."""
        return sum(not self.was_fetched(url) for url in self._queue)

    def is_on_site(self, url: str) -> bool:
        return site_of(url) in self._sites

    def was_fetched(self, url: str) -> bool:
        return page_key(url) in self._fetched

    def take(self, visit: Visit) -> None:
        """Note that a page was fetched, and queue its links."""
        if not visit.page.problem:
            self._fetched |= {page_key(visit.url), page_key(visit.page.url or visit.url)}
            for page in visit.pages:
                self._add_links(page)

    def _add_links(self, page: Page) -> None:
        document = Document(page)
        for link in document.tree.select(_LINKS):
            if not (url := requested(link.attr("href") or link.attr("src") or "", document)):
                continue
            # With the user's credentials, a link that signs out would end their session.
            if self._is_signed_in and any(map(_says_sign_out, captions_of(link))):
                self._known.add(page_key(url))
            elif not names_a_file(url):
                self._add(url)

    def add_pages(self, urls: Iterable[str]) -> None:
        """Queue addresses that the site itself calls pages, however they end."""
        for url in urls:
            with suppress(ValueError):
                self._add(plain(url))

    def _add(self, url: str) -> None:
        if (key := page_key(url)) not in self._known and self._is_wanted(url):
            self._known.add(key)
            self._queue.append(url)

    def _is_wanted(self, url: str) -> bool:
        return (
            self.is_on_site(url)
            and len(url) <= _LONGEST_URL
            and not (self._is_signed_in and signs_out(url))
            and (not self._patterns or any(pattern.search(url) for pattern in self._patterns))
        )


def _says_sign_out(caption: str) -> bool:
    return says(caption, "sign_out") and len(caption.split()) <= _SIGN_OUT_WORDS
