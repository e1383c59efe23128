"""Pages as Chromium builds them, scrolled and pressed until nothing new comes."""

import asyncio
import time
from contextlib import suppress
from importlib.resources import files
from typing import Any, Self

from playwright.async_api import Error, Page, async_playwright
from scrapy.http import Response

from unweave.core import page as core
from unweave.core.html import Document
from unweave.features.empty_pages import is_shell
from unweave.features.navigation import Meaning, says
from unweave.features.pager import Control, next_control
from unweave.sources.crawler.addresses import plain
from unweave.sources.crawler.chromium import INSTALL_HINT, NoBrowser
from unweave.sources.crawler.client import USER_AGENT, Client, Failure
from unweave.sources.crawler.gateway import Gateway
from unweave.sources.crawler.job import Job
from unweave.sources.crawler.messages import Answer, Done, Failed

# Whatever slips past the gateway, such as a WebSocket or the browser's own updates, finds no host.
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
_NUMBER = "data-unweave-control"
# The longest timers, in seconds, that are waited for: after any step, and before the list is taken to have ended.
_SHORT_TIMERS = 1.0
_LONG_TIMERS = 10.0
# A page that changes or spins for longer than this, with no request or timer behind it, is only animated.
_ANIMATION = 2.0
# So many tries in a row may bring nothing, as a batch or a page in the middle of a list may be empty.
_FRUITLESS_TRIES = 3
# A list of this many views, with nothing new in any of them, is as good as endless.
_MOST_STEPS = 5000
# A count and the address behind "load more" change with each batch, though no row is dropped.
_CHANGING_TEXTS = 3
_POLL = 0.05
_ANSWERS: tuple[Meaning, ...] = ("refuse", "accept", "close")


class Browser:
    """One tab, which stays open between pages."""

    def __init__(self, tab: Page, gateway: Gateway, timeout: float) -> None:
        self._tab = tab
        self._gateway = gateway
        self._timeout = timeout
        self._seen: set[str] = set()
        self._shown: set[str] = set()
        self._drops_rows = False
        self._changes = 0

    @classmethod
    async def start(cls, executable: str | None, client: Client, job: Job) -> Self:
        """Raises NoBrowser."""
        playwright = await async_playwright().start()
        try:
            chromium = await _launch(playwright.chromium, executable)
        except Error:
            await playwright.stop()
            cause = f"{executable} does not start." if executable else "No Chromium was found."
            raise NoBrowser(f"{cause} {INSTALL_HINT}") from None
        context = await chromium.new_context(
            user_agent=USER_AGENT,
            viewport={"width": 1280, "height": 1000},
            service_workers="block",
            accept_downloads=False,
        )
        context.set_default_timeout(0)
        gateway = Gateway(context, client, job)
        await context.route("**", gateway.answer)
        await context.add_init_script(files(__package__).joinpath("page.js").read_text("utf-8"))
        return cls(await context.new_page(), gateway, job.timeout)

    async def open(self, response: Response) -> Answer:
        """The page in `response`, once its scripts have run. Raises Failure."""
        self._gateway.expect(response)
        self._seen, self._shown, self._drops_rows = set(), set(), False
        try:
            async with asyncio.timeout(self._timeout):
                await self._tab.goto(response.url, wait_until="commit")
            await self._settle(_SHORT_TIMERS)
            await self._answer_dialog()
            if is_shell(await self._document("html")):
                await self._settle(_LONG_TIMERS)
                await self._answer_dialog()
            document = await self._document("html")
        except Error, TimeoutError:
            raise await self._failure() from None
        if self._gateway.failure and is_shell(document):
            raise Failure(Failed(self._gateway.failure))
        self._gateway.failure = ""
        return self._state(document, _contents(document))

    async def unfold(self, turn: bool) -> Answer | Done | Failed:
        """The next state that shows something new."""
        try:
            return await self._advance(turn) or Done(self._gateway.failure)
        except Error, TimeoutError:
            return (await self._failure()).reply

    async def _advance(self, turn: bool) -> Answer | None:
        for _ in range(_MOST_STEPS):
            if not await self._call("scroll", False):
                break
            if state := await self._news(_SHORT_TIMERS):
                return state
        for attempt in range(_FRUITLESS_TRIES):
            requests = self._gateway.data_requests
            has_answered = await self._answer_dialog()
            control = await self._control()
            if control and control.url and not attempt:
                return await self._news(_SHORT_TIMERS)
            is_pressed = control is not None and await self._press(control, turn)
            if not is_pressed:
                await self._call("scroll", True)
            if state := await self._news(_LONG_TIMERS):
                return state
            if attempt and not (has_answered or is_pressed or self._gateway.data_requests > requests):
                break
        return None

    async def _control(self) -> Control | None:
        document = await self._document("numbered")
        for hidden in document.tree.select(f"[{_NUMBER}=hidden]:not([href])"):
            hidden.attrs["disabled"] = ""
        return next_control(document)

    async def _press(self, control: Control, turn: bool) -> bool:
        number = control.element.attr(_NUMBER) or ""
        if control.url or not number.isdecimal() or not (turn or control.lengthens):
            return False
        with suppress(Error):  # A form takes the page away before the call can return.
            await self._evaluate("press", int(number), not control.lengthens)
        return True

    async def _answer_dialog(self) -> bool:
        """Get a dialog out of the way, giving no more consent than it insists on. Says whether there was one."""
        buttons = await self._call("dialogButtons")
        for meaning in _ANSWERS:
            for number, button in enumerate(buttons):
                if says(button["caption"], meaning) and (button["asksConsent"] or meaning != "accept"):
                    with suppress(Error):
                        await self._evaluate("press", number, False)
                    await self._settle(_SHORT_TIMERS)
                    return True
        return False

    async def _news(self, horizon: float) -> Answer | None:
        if not await self._settle(horizon) and horizon == _SHORT_TIMERS:
            return None
        document = await self._document("html")
        contents = _contents(document)
        new = contents - self._seen
        # A clock puts one text in the place of another.
        if len(new) > 1 or (new and len(contents) > len(self._shown)):
            self._gateway.failure = ""
            return self._state(document, contents)
        return None

    def _state(self, document: Document, contents: set[str]) -> Answer:
        lost = len(self._shown - contents)
        self._drops_rows = self._drops_rows or lost > _CHANGING_TEXTS
        self._seen |= contents
        self._shown = contents
        return Answer(
            document.page.url or "",
            200,
            {"Content-Type": "text/html; charset=utf-8"},
            str(document.page.content).encode(errors="replace"),
            is_rendered=True,
            keeps_earlier=not (lost and self._drops_rows),
            refused_hosts=sorted(self._gateway.refused_hosts),
        )

    async def _settle(self, horizon: float) -> bool:
        """Wait until the page has no request under way and no timer within `horizon`. Says whether it has changed."""
        changes_before, requests = self._changes, self._gateway.data_requests
        started = last_work = time.monotonic()
        was_idle = False
        while True:
            activity = await self._call("activity", horizon * 1000)
            if self._gateway.overload:
                raise self._gateway.overload
            now = time.monotonic()
            if is_working := self._gateway.waiting or activity["awaits"]:
                last_work = now
            is_moving = activity["changes"] != self._changes or (activity["busy"] and horizon == _LONG_TIMERS)
            self._changes = activity["changes"]
            is_idle = not is_working and not (is_moving and now - last_work < _ANIMATION)
            if (is_idle and was_idle) or (now - started > self._timeout and not self._gateway.waiting):
                return self._changes != changes_before or self._gateway.data_requests > requests
            was_idle = is_idle
            if is_working:
                await asyncio.sleep(_POLL)

    async def _document(self, how: str) -> Document:
        text = await self._call(how)
        return Document(core.Page(text, url=plain(self._tab.url)))

    async def _call(self, function: str, *arguments: object) -> Any:
        """The result of a function of page.js, from the next page if this one is just leaving."""
        for _ in range(_FRUITLESS_TRIES):
            with suppress(Error):
                return await self._evaluate(function, *arguments)
            await asyncio.sleep(_POLL)
        return await self._evaluate(function, *arguments)

    async def _evaluate(self, function: str, *arguments: object) -> Any:
        # While a form's answer is under way, the page does not run scripts, and the client has a timeout of its own.
        call = asyncio.ensure_future(self._tab.evaluate(f"given => __unweave.{function}(...given)", list(arguments)))
        while not (await asyncio.wait([call], timeout=self._timeout))[0]:
            if not self._gateway.waiting:
                call.cancel()
                raise TimeoutError
        return call.result()

    async def _failure(self) -> Failure:
        """A tab that has crashed or hangs is of no more use."""
        with suppress(Error):
            broken, self._tab = self._tab, await self._tab.context.new_page()
            await broken.close()
        return Failure(Failed("it hangs or crashes in the browser"))


async def _launch(chromium: Any, executable: str | None) -> Any:
    # Pages are strangers' code, so they run in the sandbox wherever the system has one. Containers mostly do not.
    with suppress(Error):
        return await chromium.launch(executable_path=executable, args=_NO_NETWORK, chromium_sandbox=True)
    return await chromium.launch(executable_path=executable, args=_NO_NETWORK)


def _contents(document: Document) -> set[str]:
    """The texts and links of a page, by which one state is told from another."""
    links = (link.attr("href") or "" for link in document.tree.select("a[href]"))
    return {*document.tree.stripped_strings, *links}
