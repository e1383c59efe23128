"""Polite requests through Scrapy's downloader: robots.txt, pauses, retries and redirects."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, cast
from urllib.parse import urljoin

from protego import Protego
from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from unweave.core.errors import UnweaveError
from unweave.features.empty_pages import is_sign_in_address
from unweave.sources.crawler.addresses import plain, signs_out, site_of
from unweave.sources.crawler.credentials import Credentials
from unweave.sources.crawler.job import Job
from unweave.sources.crawler.messages import Failed
from unweave.sources.limits import MAX_PAGE_BYTES, MIB
from unweave.sources.responses import HTML_TYPES, media_type

USER_AGENT = f"unweave/{version('unweave')} (a crawler; obeys robots.txt)"
MAX_REDIRECTS = 10
_ATTEMPTS = 3
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_REDIRECTS_WITH_BODY = frozenset({307, 308})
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
    """A URL gave no answer."""

    def __init__(self, reply: Failed) -> None:
        self.reply = reply


class Overloaded(UnweaveError):
    """The server wants no more requests for now."""


@dataclass(frozen=True)
class Call:
    """A request. With `only_html`, the body of anything else is not downloaded."""

    url: str
    only_html: bool = True
    max_bytes: int = MAX_PAGE_BYTES
    method: str = "GET"
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: tuple[dict[str, Any], ...] = ()


def header(headers: Headers, name: str) -> str:
    return (headers.get(name) or b"").decode("latin-1")


class Client:
    """Fetches one URL at a time."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler = crawler
        self._job = job
        self._credentials = Credentials(job)
        self._is_signed_in = job.is_signed_in
        self._robots: dict[str, Protego | Failed] = {}
        self._resume_at = 0.0
        self._turn = asyncio.Lock()
        crawler.signals.connect(self._stop_unless_page, signals.headers_received)

    async def get(self, call: Call, is_allowed: Callable[[str], bool]) -> Response:
        """The answer at the end of any redirects to allowed addresses, whatever its status. Raises Failure."""
        async with self._turn:
            for _ in range(MAX_REDIRECTS):
                response = await self._get_politely(call)
                if not (target := _redirect_of(response)):
                    return response
                self.check_way(call.url, target, is_allowed, "redirects")
                if response.status not in _REDIRECTS_WITH_BODY:
                    call = replace(call, method="GET", body=b"")
                # What a script has added to a request is for the server that it asked.
                headers = call.headers if site_of(target) == site_of(call.url) else {}
                call = replace(call, url=target, headers=headers, cookies=())
        raise Failure(Failed("it redirects in a circle"))

    def check_way(self, origin: str, target: str, is_allowed: Callable[[str], bool], verb: str) -> None:
        """Raise Failure unless `origin` may send us on to `target`."""
        shown = target.partition("?")[0]
        if not is_allowed(target):
            if site_of(target) and is_sign_in_address(target) and not is_sign_in_address(origin):
                raise Failure(Failed(f"it {verb} to a sign-in page, {shown}", "sign_in"))
            raise Failure(Failed(f"it {verb} to another site, {shown}", "unwanted"))
        if self._is_signed_in and signs_out(target):
            raise Failure(Failed(f"it {verb} to a sign-out, {shown}", "unwanted"))

    async def _get_politely(self, call: Call) -> Response:
        address = urljoin(call.url, "/robots.txt")
        if address not in self._robots:
            self._robots[address] = await self._read_robots(address)
        if isinstance(robots := self._robots[address], Failed):
            raise Failure(robots)
        if not robots.can_fetch(call.url, "unweave"):
            raise Failure(Failed("robots.txt forbids fetching it", "forbidden"))
        return await self._try(call, robots.crawl_delay("unweave") or 0)

    async def _read_robots(self, url: str) -> Protego | Failed:
        """The rules, or why there are none to be had. RFC 9309 forbids a whole site then, but not after a 404."""
        try:
            for _ in range(MAX_REDIRECTS):
                response = await self._try(Call(url, only_html=False))
                if not (url := _redirect_of(response)) or not site_of(url):
                    break
        except Failure as failure:
            return failure.reply
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status == HTTPStatus.TOO_MANY_REQUESTS:
            return Failed(f"robots.txt cannot be read (status {response.status}), which forbids fetching")
        robots = Protego.parse(response.body.decode("utf-8-sig", "replace") if response.status < 300 else "")
        self._pause(asked=robots.crawl_delay("unweave") or 0)
        return robots

    async def _try(self, call: Call, crawl_delay: float = 0) -> Response:
        # A form that is sent again may do its work twice.
        attempts = _ATTEMPTS if call.method == "GET" else 1
        attempt = 0
        while True:
            attempt += 1
            backoff = 2**attempt * 2 * self._job.delay if attempt < attempts else 0
            try:
                response = await self._download(call)
            except Failure:
                self._pause(crawl_delay, backoff)
                if attempt == attempts:
                    raise
                continue
            if response.status not in _WORTH_RETRYING:
                self._pause(crawl_delay)
                return response
            self._pause(max(crawl_delay, _retry_after(response)), backoff)
            if attempt == attempts:
                return response

    def _pause(self, asked: float, backoff: float = 0) -> None:
        """Hold the next request back for as long as the server has `asked`, or by our own `backoff`."""
        self._resume_at = time.monotonic() + max(asked, min(backoff, _LONGEST_PAUSE))

    async def _download(self, call: Call) -> Response:
        if (pause := self._resume_at - time.monotonic()) > max(_LONGEST_PAUSE, self._job.delay):
            raise Overloaded(f"The server asks for a pause of {pause / 60:.0f} minutes.")
        if pause > 0:
            await asyncio.sleep(pause)
        assert self._crawler.engine
        try:
            return await self._crawler.engine.download_async(self._request(call))
        except exceptions.DownloadCancelledError, exceptions.IgnoreRequest:
            reason = f"it is larger than {call.max_bytes // MIB} MiB"
        except Exception as error:  # Its own message is not passed on, as it may quote the proxy's password.
            reason = _REASONS.get(type(error), f"the request failed ({type(error).__name__})")
            if "certificate" in str(error).lower():
                reason = "the server's certificate is not trusted"
        raise Failure(Failed(reason))

    def _request(self, call: Call) -> Request:
        headers, cookies, meta = self._credentials.arguments(call.url)
        meta |= {"only_html": call.only_html, "download_maxsize": call.max_bytes}
        if self._job.proxy:
            meta["proxy"] = self._job.proxy
        sent = {name.title(): value for name, value in (*call.headers.items(), *headers.items())}
        jar = cast(Any, [*cookies, *call.cookies])
        return Request(call.url, method=call.method, body=call.body, headers=sent, cookies=jar, meta=meta)

    def _stop_unless_page(self, headers: Headers, request: Request) -> None:
        """Spares the download of a large file. Its status and headers still arrive."""
        kind = media_type(header(headers, "Content-Type"))
        if request.meta["only_html"] and kind and kind not in HTML_TYPES:
            raise exceptions.StopDownload(fail=False)


def _redirect_of(response: Response) -> str:
    location = response.headers.get("Location")
    if response.status not in _REDIRECTS or not location:
        return ""
    try:
        return plain(urljoin(response.url, location.decode(errors="replace")))
    except ValueError:
        raise Failure(Failed("it redirects to a malformed address")) from None


def _retry_after(response: Response) -> float:
    value = header(response.headers, "Retry-After").strip()
    with suppress(ValueError):
        return int(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    return 0
