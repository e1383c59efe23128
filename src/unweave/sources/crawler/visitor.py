"""From an address to the page that a reader would get there, inside the fetching process."""

import re
from typing import TYPE_CHECKING

from scrapy.http import Response

from unweave.core.html import Document
from unweave.features.empty_pages import asks_to_sign_in, forwards_to, framed_pages, is_shell, is_sign_in_address
from unweave.sources.crawler.addresses import page_key, plain, requested, site_of, sites_of
from unweave.sources.crawler.chromium import NoBrowser, find_chromium
from unweave.sources.crawler.client import MAX_REDIRECTS, Call, Client, Failure, Overloaded, header
from unweave.sources.crawler.job import Job
from unweave.sources.crawler.messages import Answer, Done, Failed, Get, Unfold
from unweave.sources.crawler.sitemap import MAX_SITEMAP_BYTES
from unweave.sources.responses import is_page

if TYPE_CHECKING:
    from unweave.sources.crawler.browser import Browser

# Requests are not archived, and of a response only these headers, since any other may hold a credential.
_KEPT_HEADERS = ("Content-Type", "Content-Language", "Date", "Last-Modified")
# So many failures in a row mean that the site is down or has shut us out.
_GIVE_UP_AFTER = 10
_BROKEN_LINK = frozenset({404, 410})
_REFUSED = frozenset({401, 403})
_PASSED_OVER = ("unwanted", "forbidden")
# Most pages hold none of these, and need not be parsed here.
_WORTH_A_LOOK = re.compile(rb"refresh|location|frame|password", re.IGNORECASE)


class Visitor:
    def __init__(self, client: Client, job: Job) -> None:
        self._client = client
        self._job = job
        self._sites = sites_of(job)
        self._starts = {page_key(plain(url)) for url in job.urls}
        self._browser: Browser | None = None
        self._last_good: str | None = None
        self._failures_in_a_row = 0

    async def get(self, order: Get) -> Answer | Failed:
        """Raises Overloaded when it is time to give up."""
        try:
            reply: Answer | Failed = await self._visit(order)
        except Failure as failure:
            reply = failure.reply
        await self._count(order, reply)
        return reply

    async def unfold(self, order: Unfold) -> Answer | Done | Failed:
        assert self._browser
        return await self._browser.unfold(order.turn)

    async def _visit(self, order: Get) -> Answer:
        if order.mode == "file":
            call = Call(order.url, only_html=False, max_bytes=MAX_SITEMAP_BYTES)
            return _answer(await self._client.get(call, self._is_on_site))
        response, answer = await self._content_of(order.url)
        if answer.status >= 300:
            return answer
        if order.mode == "render" or (order.mode == "auto" and is_shell(Document(answer.page()))):
            try:
                answer = await self._render(response)
            except NoBrowser as error:
                answer.lacks_browser = str(error)
        self._refuse_sign_in(order.url, answer)
        return answer

    async def _content_of(self, url: str) -> tuple[Response, Answer]:
        """The page behind any that only forward to another, or frame it."""
        other_frames: list[str] = []
        for _ in range(MAX_REDIRECTS):
            response = await self._client.get(Call(url), self._is_on_site)
            answer = _answer(response)
            answer.other_frames = other_frames
            if answer.status < 300 and not is_page(answer.url, answer.status, answer.content_type, answer.body):
                raise Failure(Failed("it is not HTML", "unwanted"))
            if answer.status >= 300 or not (targets := self._targets(answer, header(response.headers, "Refresh"))):
                return response, answer
            url, *others = targets
            self._client.check_way(answer.url, url, self._is_on_site, "leads")
            other_frames += others
        raise Failure(Failed("it forwards in a circle"))

    def _targets(self, answer: Answer, refresh: str) -> list[str]:
        if not refresh and not _WORTH_A_LOOK.search(answer.body):
            return []
        document = Document(answer.page())
        links = [target] if (target := forwards_to(document, refresh)) else framed_pages(document)
        urls = [url for link in links if (url := requested(link, document)) and url != answer.url]
        # A shell's only frame may be an advert's.
        return sorted(urls, key=lambda url: not self._is_on_site(url)) if target or not is_shell(document) else []

    def _refuse_sign_in(self, url: str, answer: Answer) -> None:
        has_moved = page_key(answer.url) != page_key(url)
        # Without credentials, a link such as "My account" is expected to show the form.
        is_unexpected = has_moved or self._job.is_signed_in or page_key(url) in self._starts
        has_form = is_unexpected and b"password" in answer.body.lower() and asks_to_sign_in(Document(answer.page()))
        if (has_form or (has_moved and is_sign_in_address(answer.url))) and not is_sign_in_address(url):
            where = f"redirects to a sign-in page, {answer.url.partition('?')[0]}" if has_moved else "asks to sign in"
            raise Failure(Failed(f"it {where}", "sign_in"))

    async def _render(self, response: Response) -> Answer:
        if self._browser is None:
            executable = find_chromium()
            from unweave.sources.crawler.browser import Browser

            self._browser = await Browser.start(executable, self._client, self._job)
        return await self._browser.open(response)

    def _is_on_site(self, url: str) -> bool:
        return site_of(url) in self._sites

    async def _count(self, order: Get, reply: Answer | Failed) -> None:
        if isinstance(reply, Answer) and reply.status < 300:
            self._last_good, self._failures_in_a_row = reply.url, 0
            return
        is_harmless = reply.status in _BROKEN_LINK if isinstance(reply, Answer) else reply.kind in _PASSED_OVER
        # Pages that failed in an earlier run too must not stop each run at the same place.
        if is_harmless or order.failed_before:
            return
        self._failures_in_a_row += 1
        if self._failures_in_a_row < _GIVE_UP_AFTER:
            return
        is_refusal = reply.status in _REFUSED if isinstance(reply, Answer) else reply.kind == "sign_in"
        if is_refusal and await self._still_lets_us_in():
            self._failures_in_a_row = 0
            return
        reason = f"the server answered with status {reply.status}" if isinstance(reply, Answer) else reply.reason
        raise Overloaded(f"{_GIVE_UP_AFTER} pages in a row failed. {order.url}: {reason}.")

    async def _still_lets_us_in(self) -> bool:
        """Whether a page that worked still does, so that the refused ones are merely for members."""
        try:
            return self._last_good is not None and (await self._visit(Get(self._last_good))).status < 300
        except Failure:
            return False


def _answer(response: Response) -> Answer:
    headers = {name: header(response.headers, name) for name in _KEPT_HEADERS if name in response.headers}
    return Answer(response.url, response.status, headers, response.body)
