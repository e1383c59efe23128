"""Work on every page, on one core or several, with results in the order of the pages."""

import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from unweave.core.errors import InputError, UnweaveError
from unweave.core.page import Page
from unweave.sources import Pages, Part, as_page

# Less work than this would not repay the start of a pool.
_SECONDS_ALONE = 0.15
# Large enough to hide the cost of handing it over, and small enough to keep memory low and all workers busy.
_BATCH_PAGES = 32
_BATCH_BYTES = 4_000_000
_BATCHES_PER_WORKER = 3
# ProcessPoolExecutor refuses more there.
_MOST_WORKERS_ON_WINDOWS = 61

_work: Callable[[Page], Any]
"""In a worker, what it does with each page. It is sent once, and not with each batch."""


def map_pages[T](work: Callable[[Page], T], pages: Iterable[object], jobs: int | None) -> Iterator[T]:
    """`work` on each page. With `jobs` None, a long run uses all cores. `work` must pickle unless `jobs` is 1."""
    if jobs is not None and jobs < 1:
        raise InputError(f"Expected at least 1 job, but got {jobs}.")
    workers = jobs or os.process_cpu_count() or 1
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    if workers == 1:
        yield from (work(as_page(page)) for page in pages)
        return
    parts = pages.parts(_BATCH_PAGES) if isinstance(pages, Pages) else []
    batches = _batches(parts) if parts else _cut(map(as_page, pages))
    start = time.monotonic()
    # The first batch is always done here, so that a small input starts no pool.
    for done, batch in enumerate(batches):
        # The rest should take as long as its parts suggest, and as long again as the run so far where they do not tell.
        if done and (jobs or (time.monotonic() - start) * max(len(parts) / done - 1, 1) >= _SECONDS_ALONE):
            yield from _in_pool(work, chain([batch], batches), workers)
        else:
            yield from map(work, batch)


def _batches(parts: Iterable[Part]) -> Iterator[Iterable[Page]]:
    for part in parts:
        # A worker reads loose files by itself, but the pages of one archive must be dealt out to use every core.
        yield from _cut(part) if part.is_archive else [part]


def _cut(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += len(page.content)
        if len(batch) == _BATCH_PAGES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _in_pool[T](work: Callable[[Page], T], batches: Iterable[Iterable[Page]], workers: int) -> Iterator[T]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,))
    pending: deque[Future[list[T]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_do_batch, batch))
            if len(pending) > workers * _BATCHES_PER_WORKER:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise UnweaveError("A worker process was killed, perhaps for lack of memory. Try fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Page], Any]) -> None:
    from threading import Thread

    global _work
    _work = work
    # Ctrl-C reaches every process of the job, and the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do_batch(batch: Iterable[Page]) -> list[Any]:
    return [_work(page) for page in batch]
