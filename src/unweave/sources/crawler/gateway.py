"""The browser's only way to the network: each of its requests is made by the crawler's client.

So one piece of code keeps to the hosts, the credentials, robots.txt and the pace. scrapy-playwright cannot promise
that: it lets the browser fetch a page's scripts and data, and follow their redirects, past Scrapy's downloader.
"""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Error, Request, Route
from scrapy.http import Response

from unweave.sources.crawler.addresses import plain, signs_out, site_of, sites_of
from unweave.sources.crawler.client import Call, Client, Failure, Overloaded
from unweave.sources.crawler.credentials import is_within
from unweave.sources.crawler.job import Job

_FILES = frozenset({"script", "stylesheet"})
_DATA = frozenset({"xhr", "fetch"})
# The client sets these itself, and has undone what they describe.
_CLIENT_HEADERS = frozenset({"user-agent", "cookie", "host", "accept-encoding", "content-length", "connection"})
_TRANSPORT_HEADERS = frozenset({"content-length", "content-encoding", "transfer-encoding", "connection", "refresh"})
_REFUSALS = frozenset({401, 403, 429})


class Gateway:
    """`waiting` counts the requests under way, and `failure` says why the latest one for data gave none."""

    def __init__(self, context: BrowserContext, client: Client, job: Job) -> None:
        self.waiting = 0
        self.data_requests = 0
        self.failure = ""
        self.refused_hosts: set[str] = set()
        self.overload: Overloaded | None = None
        self._context = context
        self._client = client
        self._is_signed_in = job.is_signed_in
        self._sites = sites_of(job)
        self._files: dict[str, Response] = {}
        self._document: Response | None = None
        self._known_cookies: set[tuple[str, str]] = set()

    def expect(self, document: Response) -> None:
        """Answer the next visit to this page with what the client has fetched already."""
        self._document = document
        self.failure, self.refused_hosts = "", set()

    async def answer(self, route: Route) -> None:
        self.waiting += 1
        try:
            # The page may have moved on, and no longer want the answer.
            with suppress(Error):
                await self._answer(route, route.request)
        finally:
            self.waiting -= 1

    async def _answer(self, route: Route, request: Request) -> None:
        is_page = request.is_navigation_request() and request.frame.parent_frame is None
        if is_page and self._document:
            document, self._document = self._document, None
            return await self._fulfill(route, document)
        if not self._is_wanted(request, is_page) or not (response := await self._fetch(request, is_page)):
            # Unlike any other error, this one leaves the page that is shown in its place.
            return await route.abort("aborted")
        if is_page and response.url != plain(request.url):
            # Playwright does not show us the requests that follow a redirect.
            self._document = response
            target = json.dumps(response.url).replace("<", "\\u003c")
            return await route.fulfill(content_type="text/html", body=f"<script>location.replace({target})</script>")
        return await self._fulfill(route, response)

    def _is_wanted(self, request: Request, is_page: bool) -> bool:
        if not (is_page or request.resource_type in _FILES | _DATA) or (self._is_signed_in and signs_out(request.url)):
            return False
        if is_page:
            return self._is_on_site(request.url)
        if not self._may_load(request.url) and request.resource_type != "stylesheet":
            self.refused_hosts.add(urlsplit(request.url).netloc.rpartition("@")[2])
        return self._may_load(request.url)

    async def _fetch(self, request: Request, is_page: bool) -> Response | None:
        url, is_data = plain(request.url), request.resource_type not in _FILES
        if not is_data and url in self._files:
            return self._files[url]
        headers = {name: value for name, value in request.headers.items() if name not in _CLIENT_HEADERS}
        body, cookies = request.post_data_buffer or b"", await self._new_cookies(url)
        call = Call(url, only_html=False, method=request.method, body=body, headers=headers, cookies=cookies)
        if is_data:
            self.data_requests += 1
        try:
            response = await self._client.get(call, self._is_on_site if is_page else self._may_load)
        except Overloaded as error:
            self.overload = error
            return None
        except Failure as failure:
            if is_data:
                self.failure = f"its request for {url.partition('?')[0]} failed: {failure.reply.reason}"
            return None
        if not is_data:
            self._files[url] = response
        elif response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status in _REFUSALS:
            self.failure = f"its request for {url.partition('?')[0]} was answered with status {response.status}"
        return response

    async def _fulfill(self, route: Route, response: Response) -> None:
        headers = {
            name.decode("latin-1").lower(): ("\n" if name == b"Set-Cookie" else ", ").join(map(_text, values))
            for name, values in response.headers.items()
        }
        kept = {name: value for name, value in headers.items() if name not in _TRANSPORT_HEADERS}
        for line in kept.get("set-cookie", "").splitlines():
            name, _, value = line.partition(";")[0].partition("=")
            self._known_cookies.add((name.strip(), value.strip()))
        await route.fulfill(status=response.status, headers=kept, body=response.body)

    async def _new_cookies(self, url: str) -> tuple[dict[str, Any], ...]:
        """The cookies that scripts have set since the last request, such as a consent, for the client's jar."""
        found = {(each["name"], each["value"]): each["path"] for each in await self._context.cookies(url)}
        new = found.keys() - self._known_cookies
        self._known_cookies |= new
        return tuple({"name": name, "value": value, "path": found[name, value]} for name, value in new)

    def _is_on_site(self, url: str) -> bool:
        return site_of(url) in self._sites

    def _may_load(self, url: str) -> bool:
        site = site_of(url)
        return site is not None and any(is_within(site, outer) for outer in self._sites)


def _text(value: bytes) -> str:
    return value.decode("latin-1")
