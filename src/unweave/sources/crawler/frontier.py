"""Which pages to fetch next."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from urllib.parse import urldefrag, urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS
from w3lib.url import canonicalize_url, safe_url_string

from unweave.core.html import Document
from unweave.core.links import absolute
from unweave.core.page import Page
from unweave.sources.crawler.job import Job
from unweave.sources.responses import without_password

_NOT_PAGES = tuple(f".{ending}" for ending in IGNORED_EXTENSIONS)
# With the user's cookies, following such a link would end their session.
_SIGN_OUT = re.compile(r"\b(?:log|sign)[-_]?(?:out|off)\b", re.IGNORECASE)
# Longer addresses come from relative links that pile up without end.
_LONGEST_URL = 2000
_USUAL_PORTS = (None, 80, 443)


def site_of(url: str) -> tuple[str, int | None] | None:
    """The host and port of a web address. With and without `www.`, and by HTTP and HTTPS, it is one site."""
    try:
        parts = urlsplit(url)
        port = None if parts.port in _USUAL_PORTS else parts.port
    except ValueError:
        return None
    return (parts.hostname.removeprefix("www."), port) if parts.hostname and parts.scheme in ("http", "https") else None


def plain(url: str) -> str:
    """`url` as it is requested and archived."""
    return safe_url_string(urldefrag(without_password(url)).url)


class Frontier:
    """A queue of the site's pages. It is breadth first, so an endless chain of pages cannot crowd out the others."""

    def __init__(self, job: Job) -> None:
        self._sites = {site_of(plain(url)) for url in (*job.urls, *job.sitemaps)}
        self._patterns = [re.compile(pattern) for pattern in job.follow]
        self._is_signed_in = bool(job.cookies or job.headers)
        self._queue = deque(map(plain, job.urls))
        self._queued = set(map(canonicalize_url, self._queue))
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
        return canonicalize_url(url) in self._fetched

    def mark_fetched(self, url: str) -> None:
        self._fetched.add(canonicalize_url(url))

    def add_links(self, page: Page) -> None:
        if page.problem:
            return
        document = Document(page)
        links = document.tree.select("a[href], area[href], link[rel~=next][href], frame[src]")
        self.add(absolute(link.attr("href") or link.attr("src") or "", document.base_url) for link in links)

    def add(self, links: Iterable[str]) -> None:
        for link in links:
            try:
                url = plain(link)
                key = canonicalize_url(url)
            except ValueError:
                continue
            if key not in self._queued and self._is_wanted(url):
                self._queued.add(key)
                self._queue.append(url)

    def _is_wanted(self, url: str) -> bool:
        return (
            self.is_on_site(url)
            and len(url) <= _LONGEST_URL
            and not urlsplit(url).path.lower().endswith(_NOT_PAGES)
            and not (self._is_signed_in and _SIGN_OUT.search(url))
            and (not self._patterns or any(pattern.search(url) for pattern in self._patterns))
        )
