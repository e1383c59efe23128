"""Polite requests through Scrapy's downloader: robots.txt, pauses, retries, redirects and credentials."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

from protego import Protego
from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from unweave.sources.crawler.frontier import plain, site_of
from unweave.sources.crawler.job import Job
from unweave.sources.limits import MAX_PAGE_BYTES, MIB
from unweave.sources.responses import HTML_TYPES, media_type

USER_AGENT = f"unweave/{version('unweave')} (a crawler; obeys robots.txt)"
_ATTEMPTS = 3
_MAX_REDIRECTS = 10
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_WORTH_RETRYING = frozenset({408, 429, 500, 502, 503, 504})
# A server that asks for a longer pause than this is better come back to another time.
_LONGEST_PAUSE = 300
_REASONS: dict[type[Exception], str] = {
    exceptions.DownloadTimeoutError: "the server did not answer in time",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.CannotResolveHostError: "the host name is unknown",
    exceptions.ResponseDataLossError: "the answer broke off",
}


class Failure(Exception):
    """A URL gave no answer. The message completes "Expected a page, but ..."."""


class Unwanted(Failure):
    """A URL leads to what a crawl passes over without complaint."""


class Forbidden(Unwanted):
    """The site asks crawlers to keep away from a URL."""


class Overloaded(Exception):
    """The server wants no more requests for now."""


def header(headers: Headers, name: str) -> str:
    return (headers.get(name) or b"").decode("latin-1")


class Client:
    """Fetches one URL at a time."""

    def __init__(self, crawler: Crawler, job: Job, is_on_site: Callable[[str], bool]) -> None:
        self._crawler = crawler
        self._job = job
        self._is_on_site = is_on_site
        self._starts = {site_of(plain(url)): urlsplit(url) for url in (*job.sitemaps, *job.urls)}
        self._robots: dict[str, Protego | str] = {}
        self._hosts_with_cookies: set[str] = set()
        self._resume_at = 0.0
        crawler.signals.connect(self._stop_unless_page, signals.headers_received)

    async def get(self, url: str, *, only_html: bool = True) -> Response:
        """The answer at the end of any redirects within the site, whatever its status. Raises Failure."""
        for _ in range(_MAX_REDIRECTS):
            robots = await self._robots_for(url)
            if not robots.can_fetch(url, "unweave"):
                raise Forbidden("robots.txt forbids fetching it")
            response = await self._try(url, only_html)
            self._pause(robots.crawl_delay("unweave") or 0)
            if not (target := _redirect_of(response)):
                return response
            if not self._is_on_site(target):
                raise Unwanted(f"it redirects to another site, {target.partition('?')[0]}")
            url = target
        raise Failure("it redirects in a circle")

    async def _robots_for(self, url: str) -> Protego:
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            self._robots[address] = await self._read_robots(address)
        if isinstance(robots := self._robots[address], str):
            raise Failure(robots)
        return robots

    async def _read_robots(self, url: str) -> Protego | str:
        """The rules, or why there are none to be had. RFC 9309 forbids a whole site then, but not after a 404."""
        try:
            for _ in range(_MAX_REDIRECTS):
                response = await self._try(url, only_html=False)
                if not (url := _redirect_of(response)) or not site_of(url):
                    break
        except Failure as failure:
            return str(failure)
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return f"robots.txt cannot be read (status {response.status}), which forbids fetching"
        return Protego.parse(response.body.decode("utf-8-sig", "replace") if response.status == HTTPStatus.OK else "")

    async def _try(self, url: str, only_html: bool) -> Response:
        for attempt in range(1, _ATTEMPTS):
            try:
                response = await self._download(url, only_html)
            except Unwanted:
                raise
            except Failure:
                asked = 0.0
            else:
                if response.status not in _WORTH_RETRYING:
                    return response
                asked = _retry_after(response)
            self._pause(max(asked, 2**attempt * 2 * self._job.delay))
        response = await self._download(url, only_html)
        self._pause(_retry_after(response) if response.status in _WORTH_RETRYING else 0)
        return response

    def _pause(self, seconds: float) -> None:
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    async def _download(self, url: str, only_html: bool) -> Response:
        if (pause := self._resume_at - time.monotonic()) > _LONGEST_PAUSE:
            raise Overloaded(f"The server asks for a pause of {pause / 60:.0f} minutes.")
        await asyncio.sleep(max(pause, 0))
        assert self._crawler.engine
        try:
            return await self._crawler.engine.download_async(self._request(url, only_html))
        except exceptions.StopDownload:
            raise Unwanted("it is not HTML") from None
        except exceptions.DownloadCancelledError, exceptions.IgnoreRequest:
            raise Failure(f"it is larger than {MAX_PAGE_BYTES // MIB} MiB") from None
        except Exception as error:  # Its own message is not passed on, as it may quote the proxy's password.
            if "certificate" in str(error).lower():
                raise Failure("the server's certificate is not trusted") from None
            raise Failure(_REASONS.get(type(error), f"the request failed ({type(error).__name__})")) from None

    def _request(self, url: str, only_html: bool) -> Request:
        meta = {"only_html": only_html} | ({"proxy": self._job.proxy} if self._job.proxy else {})
        start, parts = self._starts.get(site_of(url)), urlsplit(url)
        # Credentials go only to the site that they were given for, and in the clear only if they were given so.
        if start is None or (start.scheme == "https" and parts.scheme != "https"):
            return Request(url, meta=meta | {"dont_merge_cookies": True})
        headers = dict(self._job.headers)
        if start.username is not None:
            secret = unquote_to_bytes(f"{start.username}:{start.password or ''}")
            headers.setdefault("Authorization", f"Basic {b64encode(secret).decode()}")
        # They enter the jar once, so that the server can renew them.
        cookies = {} if parts.netloc in self._hosts_with_cookies else self._job.cookies
        self._hosts_with_cookies.add(parts.netloc)
        return Request(url, headers=headers, cookies=dict(cookies.items()), meta=meta)

    def _stop_unless_page(self, headers: Headers, request: Request) -> None:
        """Spares the download of a large file. The status is not known yet, so short answers and redirects go on."""
        kind = media_type(header(headers, "Content-Type"))
        is_other = kind and kind not in HTML_TYPES and kind not in ("text/plain", "application/json")
        if request.meta["only_html"] and is_other and "Location" not in headers and "Retry-After" not in headers:
            raise exceptions.StopDownload(fail=True)


def _redirect_of(response: Response) -> str:
    location = response.headers.get("Location")
    if response.status not in _REDIRECTS or not location:
        return ""
    try:
        return plain(urljoin(response.url, location.decode(errors="replace")))
    except ValueError:
        raise Failure("it redirects to a malformed address") from None


def _retry_after(response: Response) -> float:
    value = header(response.headers, "Retry-After").strip()
    with suppress(ValueError):
        return int(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    return 0
