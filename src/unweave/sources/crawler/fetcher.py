"""The fetching process, seen from the one that gives it orders."""

import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from typing import Self

from msgspec import Struct

from unweave.core.errors import UnweaveError
from unweave.core.extras import require
from unweave.sources.crawler.job import Job
from unweave.sources.crawler.messages import Answer, Done, Failed, GaveUp, Get, Reply, Unfold, receive, send

# So many orders wait in the pipe, so that the next page is fetched while this one is read. They must fit into it.
_ORDERS_AHEAD = 8


class Stopped(UnweaveError):
    """The site is down or wants no more requests, so a later run may get further."""


class Fetcher:
    """The process lives as long as a `with` block."""

    def __init__(self, job: Job) -> None:
        job.check()
        if not find_spec("scrapy"):
            require("scrapy", "crawl")
        self._job = job
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        # The job holds credentials, so it goes through a pipe and not on a command line, which any user can list.
        self._send(self._job)
        return self

    def __exit__(self, *error: object) -> None:
        assert self._process
        # Playwright closes the browser when it loses this process.
        with suppress(BrokenPipeError), self._process:
            self._process.kill()

    def get(self, order: Get) -> Answer | Failed:
        [reply] = self.get_each([order])
        return reply

    def get_each(self, orders: Iterable[Get]) -> Iterator[Answer | Failed]:
        """The reply to each of `orders`. No other order may be given until the last has been taken."""
        orders = iter(orders)
        waiting: deque[Get] = deque()
        while True:
            for order in islice(orders, _ORDERS_AHEAD - len(waiting)):
                self._send(order)
                waiting.append(order)
            if not waiting:
                return
            waiting.popleft()
            reply = self._receive()
            assert not isinstance(reply, Done)
            yield reply

    def unfold(self, *, turn: bool) -> Answer | Done:
        self._send(Unfold(turn))
        reply = self._receive()
        return Done(reply.reason) if isinstance(reply, Failed) else reply

    def _send(self, message: Struct) -> None:
        assert self._process and self._process.stdin
        # If the process has ended, its last reply says why.
        with suppress(BrokenPipeError):
            send(self._process.stdin, message)

    def _receive(self) -> Answer | Failed | Done:
        assert self._process and self._process.stdout
        try:
            reply: Reply = receive(self._process.stdout, Reply)
        except EOFError:
            raise Stopped("The fetching process ended before its work was done.") from None
        if isinstance(reply, GaveUp):
            raise Stopped(reply.message) if reply.can_resume else UnweaveError(reply.message)
        return reply
