"""The fetching process. It reads an Order on standard input, and prints its Progress as JSON Lines."""

import os
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import msgspec
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from unweave.core.errors import UnweaveError
from unweave.core.page import Page
from unweave.sources.crawler.archive import KEPT_HEADERS, Archive, prepare
from unweave.sources.crawler.client import USER_AGENT, Client, Failure, Forbidden, Overloaded, Unwanted, header
from unweave.sources.crawler.frontier import Frontier, plain
from unweave.sources.crawler.job import Job, Order, Progress
from unweave.sources.crawler.sitemap import Sitemap, read_sitemap
from unweave.sources.limits import MAX_PAGE_BYTES
from unweave.sources.responses import is_page, page_of_response

# So many failures in a row mean that the site is down or has shut us out. Broken links do not count.
_GIVE_UP_AFTER = 10
_BROKEN_LINK = frozenset({404, 410})
_FAILURES_SHOWN = 5
_RESUME_HINT = "Run the same command later to resume."


class SiteSpider(Spider):
    name = "unweave"

    def __init__(self, order: Order) -> None:
        super().__init__()
        self._order = order
        self._job = order.job
        self._frontier = Frontier(order.job)
        self._starts = list(map(plain, order.job.urls))
        self._progress = Progress()
        self._failures_in_a_row = 0

    async def start(self) -> AsyncIterator[Any]:
        self._client = Client(self.crawler, self._job, self._frontier.is_on_site)
        try:
            await (self._fetch_apart() if self._order.apart else self._crawl())
        except Overloaded as error:
            self._progress.error = f"{error} {'' if self._order.apart else _RESUME_HINT}".strip()
        except UnweaveError as error:
            self._progress.error = str(error)
        except OSError as error:
            self._progress.error = f"Cannot write {self._order.path}: {error.strerror}."
        self._progress.done = True
        self._report()
        # Requests went straight to the downloader, so there are none to schedule. Scrapy still wants a generator.
        return
        yield

    async def _fetch_apart(self) -> None:
        for number, url in enumerate(self._starts):
            with Path(self._order.path, f"{number}.warc.gz").open("wb") as file:
                await self._visit(url, Archive(file))
            self._report()

    async def _crawl(self) -> None:
        path, progress = Path(self._order.path), self._progress
        prepare(path, [plain(url) for url in (*self._job.urls, *self._job.sitemaps)], self._keep)
        progress.resumed = progress.saved
        await self._read_sitemaps()
        urls = iter(self._frontier)
        with path.open("ab") as file:
            archive = Archive(file)
            while progress.saved + progress.failed < self._job.limit and (url := next(urls, None)):
                await self._visit(url, archive)
                if self._failures_in_a_row == _GIVE_UP_AFTER:
                    raise UnweaveError(
                        f"{_GIVE_UP_AFTER} pages in a row failed. {progress.failures[-1]} {_RESUME_HINT}"
                    )
                progress.waiting = len(self._frontier)
                self._report()
        progress.waiting = self._frontier.unfetched()

    async def _visit(self, url: str, archive: Archive) -> None:
        try:
            response = await self._client.get(url)
            self._save(response, archive)
        except Failure as failure:
            self._progress.forbidden += isinstance(failure, Forbidden)
            # A link may lead anywhere, but what the user named must be accounted for.
            if url in self._starts or not isinstance(failure, Unwanted):
                archive.add_failure(url, str(failure))
                self._fail(url, str(failure))

    def _save(self, response: Response, archive: Archive) -> None:
        url, status = response.url, response.status
        headers = {name: header(response.headers, name) for name in KEPT_HEADERS if name in response.headers}
        content_type = headers.get("Content-Type", "")
        if self._frontier.was_fetched(url):
            return
        if is_page(url, status, content_type, response.body):
            archive.add_response(url, status, headers, response.body)
        elif status >= 300:
            archive.add_failure(url, f"the server answered with status {status}")
        else:
            raise Unwanted("it is not HTML")
        if status < 300:
            self._keep(page_of_response(url, status, content_type, response.body))
        else:
            self._fail(url, f"the server answered with status {status}", is_broken_link=status in _BROKEN_LINK)

    def _keep(self, page: Page) -> None:
        self._progress.saved += 1
        self._failures_in_a_row = 0
        if page.url and not self._order.apart:
            self._frontier.mark_fetched(page.url)
            self._frontier.add_links(page)

    def _fail(self, url: str, reason: str, is_broken_link: bool = False) -> None:
        self._progress.failed += 1
        self._failures_in_a_row += not is_broken_link
        self._progress.failures[_FAILURES_SHOWN - 1 :] = [f"{url}: {reason}."]

    async def _read_sitemaps(self) -> None:
        """Queue the pages of the sitemaps, until there are more than the crawl will get to."""
        sitemaps = list(map(plain, self._job.sitemaps))
        for count, url in enumerate(sitemaps):
            if max(count, len(self._frontier)) > self._job.limit:
                break
            try:
                links, is_index = _sitemap_of(await self._client.get(url, only_html=False))
            except Failure as failure:
                self._fail(url, str(failure), is_broken_link=True)
                continue
            if is_index:
                inner = [plain(link) for link in links if self._frontier.is_on_site(link)]
                sitemaps += [link for link in dict.fromkeys(inner) if link not in sitemaps]
            else:
                self._frontier.add(links)

    def _report(self) -> None:
        try:
            sys.stdout.buffer.write(msgspec.json.encode(self._progress) + b"\n")
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(1)  # Whoever ordered the crawl was killed.


def _sitemap_of(response: Response) -> Sitemap:
    if response.status >= 300:
        raise Failure(f"the server answered with status {response.status}")
    try:
        return read_sitemap(response.body)
    except ValueError as error:
        raise Failure(f"it is not a sitemap ({error})") from error


def _settings(job: Job) -> dict[str, Any]:
    return {
        "USER_AGENT": USER_AGENT,
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.5"},
        "DOWNLOAD_DELAY": job.delay,
        "DOWNLOAD_DELAY_JITTER": 0,
        "AUTOTHROTTLE_ENABLED": job.delay > 0,
        "AUTOTHROTTLE_START_DELAY": job.delay,
        "DOWNLOAD_TIMEOUT": job.timeout,
        "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        # The client does these itself, as Scrapy's heed neither Retry-After nor Crawl-delay, nor the edge of the site.
        "RETRY_ENABLED": False,
        "REDIRECT_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        # Both would listen on a port.
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_ENABLED": False,
    }


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    process = AsyncCrawlerProcess(_settings(order.job))
    process.crawl(SiteSpider, order=order)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
