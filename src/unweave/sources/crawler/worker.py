"""The fetching process. It reads a Job and then orders on standard input, and replies on standard output."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from threading import Thread
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from twisted.web._newclient import HTTPParser

from unweave.core.errors import UnweaveError
from unweave.sources.crawler.client import USER_AGENT, Client, Overloaded
from unweave.sources.crawler.job import Job
from unweave.sources.crawler.messages import GaveUp, Get, Order, Reply, receive, send
from unweave.sources.crawler.visitor import Visitor
from unweave.sources.limits import MAX_PAGE_BYTES

# As much as Chromium takes. Twisted's own limit of 16 kB is less than some sites' security policy.
_LONGEST_HEADER = 256 * 1024
# Scrapy's bound on the delay that it chooses for a slow server.
_LONGEST_CHOSEN_DELAY = 60


class Worker(Spider):
    name = "unweave"

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    async def start(self) -> AsyncIterator[Any]:
        visitor = Visitor(Client(self.crawler, self._job), self._job)
        orders: asyncio.Queue[Order] = asyncio.Queue()
        Thread(target=_read_orders, args=(orders, asyncio.get_running_loop()), daemon=True).start()
        try:
            while True:
                order = await orders.get()
                _reply(await (visitor.get(order) if isinstance(order, Get) else visitor.unfold(order)))
        except UnweaveError as error:
            _reply(GaveUp(str(error), can_resume=isinstance(error, Overloaded)))
        except Exception as error:  # Scrapy would log it to nobody. Its message may quote a credential.
            _reply(GaveUp(f"The fetching process failed ({type(error).__name__})."))
        os._exit(1)
        # Requests go straight to the downloader, so there are none to schedule. Scrapy still wants a generator.
        yield


def _read_orders(orders: asyncio.Queue[Order], loop: asyncio.AbstractEventLoop) -> None:
    with suppress(EOFError, RuntimeError):
        while True:
            loop.call_soon_threadsafe(orders.put_nowait, receive(sys.stdin.buffer, Order))
    os._exit(1)  # Whoever gave the orders has ended.


def _reply(reply: Reply) -> None:
    try:
        send(sys.stdout.buffer, reply)
    except BrokenPipeError:
        os._exit(1)


def _settings(job: Job) -> dict[str, Any]:
    return {
        "USER_AGENT": USER_AGENT,
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.5"},
        "DOWNLOAD_DELAY": job.delay,
        "DOWNLOAD_DELAY_JITTER": 0,
        "AUTOTHROTTLE_ENABLED": job.delay > 0,
        "AUTOTHROTTLE_START_DELAY": job.delay,
        "AUTOTHROTTLE_MAX_DELAY": max(job.delay, _LONGEST_CHOSEN_DELAY),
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
    HTTPParser.MAX_LENGTH = _LONGEST_HEADER
    job = receive(sys.stdin.buffer, Job)
    process = AsyncCrawlerProcess(_settings(job))
    process.crawl(Worker, job=job)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
