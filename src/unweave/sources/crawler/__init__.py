"""Fetching pages from the web.

Scrapy runs in a process of its own, because its event loop can be started only once in each, and takes over signals
and logging.
"""

import gzip
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from unweave.core.errors import InputError, UnweaveError
from unweave.core.extras import require
from unweave.core.files import replacing
from unweave.sources.crawler.job import Job, Order, Progress
from unweave.sources.responses import without_password

__all__ = ["Job", "Progress", "crawl", "fetch"]


def crawl(job: Job, path: Path, *, resume: bool = False, watch: Callable[[Progress], None] | None = None) -> Progress:
    """Crawl into the WARC file `path`, which appears only once the crawl has ended.

    Until then the pages gather in `path` plus ".part", from which the same call goes on after an interruption. With
    `resume` it also goes on from a finished archive.
    """
    _check(job)
    if not path.name.lower().endswith((".warc", ".warc.gz")):
        raise InputError(f"A crawl is written as WARC, so {path} must end in .warc.gz or .warc.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    is_packed = path.suffix.lower() == ".gz"
    unfinished = path.with_name(f"{path.name}.part")
    if resume and path.exists() and not unfinished.exists():
        _copy(path, unfinished, pack=not is_packed)
    unfinished.touch(0o600)  # Its pages may be private, and it does not inherit the archive's permissions.
    progress = _run(Order(job, str(unfinished)), watch)
    if progress.error:
        raise UnweaveError(progress.error)
    if not progress.saved:
        unfinished.unlink()
        raise UnweaveError(" ".join(["No page could be fetched.", *progress.failures]))
    _copy(unfinished, path, unpack=not is_packed)
    unfinished.unlink()
    return progress


def fetch(urls: Sequence[str], folder: Path) -> list[Path]:
    """Fetch each URL into a WARC file in `folder`. That of a URL that fails says why."""
    job = Job(urls=list(urls))
    _check(job)
    if error := _run(Order(job, str(folder), apart=True), None).error:
        raise UnweaveError(error)
    return [folder / f"{number}.warc.gz" for number in range(len(urls))]


def _check(job: Job) -> None:
    if not job.urls and not job.sitemaps:
        raise InputError("Name a URL or a sitemap to start from.")
    for url in (*job.urls, *job.sitemaps):
        if not _is_address(url):
            raise InputError(f"Expected an address such as https://example.com/, but got {without_password(url)!r}.")
    if job.proxy is not None and not _is_address(job.proxy):
        raise InputError("Expected a proxy such as http://proxy.example:8080.")
    for pattern in job.follow:
        try:
            re.compile(pattern)
        except re.error as error:
            raise InputError(f"{pattern!r} is not a regular expression: {error}.") from None
    if not find_spec("scrapy"):
        require("scrapy", "crawl")


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _run(order: Order, watch: Callable[[Progress], None] | None) -> Progress:
    # The order holds credentials, so it goes through a pipe and not on a command line, which any user can list.
    command = [sys.executable, "-P", "-m", f"{__name__}.spider"]
    progress = Progress()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdin and process.stdout
        try:
            process.stdin.write(msgspec.json.encode(order))
            process.stdin.close()
            for line in process.stdout:
                progress = msgspec.json.decode(line, type=Progress)
                if watch:
                    watch(progress)
        finally:
            process.kill()
    if not progress.done:
        raise UnweaveError("The fetching process ended before its work was done.")
    return progress


def _copy(source: Path, target: Path, *, pack: bool = False, unpack: bool = False) -> None:
    with (
        replacing(target) as temporary,
        gzip.open(source, "rb") if unpack else source.open("rb") as reader,
        gzip.open(temporary, "wb") if pack else temporary.open("wb") as writer,
    ):
        shutil.copyfileobj(reader, writer)
