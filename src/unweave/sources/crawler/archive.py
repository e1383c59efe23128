"""The WARC file that a crawl writes. It is also all the state that a crawl needs to resume."""

import gzip
import io
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import responses
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from urllib.parse import urljoin

from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from unweave.core.errors import InputError, Problem
from unweave.core.files import Failure, has_content, replacing
from unweave.core.page import Page
from unweave.sources.archives import FAILURE_CODE_HEADER, FAILURE_HEADER, page_of_record, warc_records
from unweave.sources.crawler.messages import Answer, Failed

# Marks a page as a browser showed it, and says how many further states of it follow.
_STATES_HEADER = "Unweave-Further-States"
_WARC_START = b"WARC/"
_DAMAGE = (EOFError, ValueError, gzip.BadGzipFile, zlib.error, ArchiveLoadFailed)


@dataclass
class Visit:
    """What asking for `url` gave: one page, the states of one in a browser, or a stand-in with a problem."""

    url: str
    pages: list[Page]
    is_rendered: bool = False
    replies: Sequence[Answer | Failed] = field(default=(), repr=False)
    """What the archive has yet to be given."""
    doubt: str = ""
    """Why the last state may not be the end of the page's list."""

    @classmethod
    def of(cls, url: str, *replies: Answer | Failed) -> Visit:
        pages = [each.page() if isinstance(each, Answer) else _failed_page(url, each) for each in replies]
        return cls(url, pages, isinstance(replies[0], Answer) and replies[0].is_rendered, replies)

    @property
    def page(self) -> Page:
        return self.pages[0]

    @property
    def is_final(self) -> bool:
        """Whether it was kept before, so that nothing more is to be done about it."""
        return not self.replies

    @property
    def lacks_browser(self) -> str:
        return next((reply.lacks_browser for reply in self.replies if isinstance(reply, Answer)), "")

    @property
    def refused_hosts(self) -> list[str]:
        return sorted({host for reply in self.replies if isinstance(reply, Answer) for host in reply.refused_hosts})


def _failed_page(url: str, failed: Failed) -> Page:
    return Page(b"", url=url, source=url, problem=Problem(failed.code, None, f"Expected a page, but {failed.reason}."))


class Archive:
    """Appends to a gzipped WARC. Each record is flushed, so a killed crawl loses one page at most."""

    def __init__(self, file: IO[bytes]) -> None:
        self._writer = WARCWriter(file, gzip=True)

    def add(self, visit: Visit) -> None:
        self.add_redirect(visit)
        for index, reply in enumerate(visit.replies):
            if isinstance(reply, Failed):
                self._add_failure(visit.url, reply)
            elif HTTPStatus.MULTIPLE_CHOICES <= reply.status < HTTPStatus.BAD_REQUEST:
                self._add_failure(reply.url, Failed(f"the server answered with status {reply.status}"))
            else:
                further = {_STATES_HEADER: str(len(visit.replies) - index - 1)} if reply.is_rendered else {}
                self.add_response(reply.url, reply.status, reply.headers, reply.body, further)

    def add_redirect(self, visit: Visit) -> None:
        """Note where `visit` has led, if that is elsewhere. A chain of redirects becomes one."""
        if (target := visit.page.url) and target != visit.url:
            self.add_response(visit.url, HTTPStatus.FOUND.value, {"Location": target}, b"")

    def add_response(
        self, url: str, status: int, headers: Mapping[str, str], body: bytes, about: Mapping[str, str] | None = None
    ) -> None:
        head = StatusAndHeaders(f"{status} {responses.get(status, '')}", [*headers.items()], protocol="HTTP/1.1")
        head.add_header("Content-Length", str(len(body)))
        record = self._writer.create_warc_record(
            url, "response", io.BytesIO(body), len(body), http_headers=head, warc_headers_dict=about
        )
        self._writer.write_record(record)

    def _add_failure(self, url: str, failed: Failed) -> None:
        headers = {FAILURE_HEADER: " ".join(failed.reason.split()), FAILURE_CODE_HEADER: failed.code}
        record = self._writer.create_warc_record(
            url, "metadata", warc_content_type="text/plain", warc_headers_dict=headers
        )
        self._writer.write_record(record)


def prepare(path: Path, starts: Sequence[str], keep: Callable[[Visit], None]) -> set[str]:
    """Make `path` ready to append to, and return the addresses at which an earlier run failed.

    That run's pages stay, and are passed to `keep`. Its failures go, so that they are tried again, and so does a last
    page that was cut short.
    """
    if has_content(path) and not is_unfinished_crawl(path):
        raise InputError(f"{path} is in the way, and is no crawl. Move it, or write another file.")
    start = " ".join(sorted(starts))
    failed: set[str] = set()
    with replacing(path) as temporary, temporary.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        about = {"software": f"unweave/{version('unweave')}", "robots": "obey", "start": start}
        writer.write_record(writer.create_warcinfo_record(path.stem, about))
        for visit, stored in _earlier_visits(path, start):
            if visit.page.problem:
                failed.add(visit.url)
                continue
            for record, body in stored:
                record.raw_stream = io.BytesIO(body)
                writer.write_record(record)
            keep(visit)
    return failed


def _earlier_visits(path: Path, start: str) -> Iterator[tuple[Visit, list[tuple[Any, bytes]]]]:
    stored: list[tuple[Any, bytes]] = []
    pages: list[Page] = []
    with gzip.open(path) as earlier, suppress(*_DAMAGE):
        for record, body in warc_records(earlier):
            if record.rec_type == "warcinfo" and f"start: {start}".encode() not in body.splitlines():
                raise InputError(f"{path} holds a crawl that started elsewhere. Delete it, or write another file.")
            if _redirect_in(record):
                stored, pages = [(record, body)], []
            elif page := page_of_record(record, body):
                if stored and not pages and _redirect_in(stored[0][0]) != page.url:
                    stored = []
                stored.append((record, body))
                pages.append(page)
                if (further := record.rec_headers.get_header(_STATES_HEADER)) in (None, "0"):
                    yield Visit(_address_in(stored[0][0]), pages, further is not None), stored
                    stored, pages = [], []


def redirects_in(path: Path) -> dict[str, str]:
    """Where each address in a WARC file redirects to. What cannot be read is for the reader of its pages to report."""
    found = {}
    with suppress(OSError, *_DAMAGE), gzip.open(path) if is_packed(path) else path.open("rb") as file:
        for record, _ in warc_records(file):
            if target := _redirect_in(record):
                found[_address_in(record)] = target
    return found


def _address_in(record: Any) -> str:
    return str(record.rec_headers.get_header("WARC-Target-URI") or "")


def _redirect_in(record: Any) -> str | None:
    http = record.http_headers if record.rec_type == "response" else None
    location = http.get_header("Location") if http and http.get_statuscode().startswith("3") else None
    return urljoin(_address_in(record), location) if location else None


def check_archive_name(path: Path) -> None:
    if not path.name.lower().endswith((".warc", ".warc.gz")):
        raise InputError(f"A crawl is written as WARC, so {path} must end in .warc.gz or .warc.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")


def unfinished_path(path: Path) -> Path:
    """Where pages gather until the run that writes `path` has ended."""
    return path.with_name(f"{path.name}.part")


def is_unfinished_crawl(path: Path) -> bool:
    with suppress(OSError, *_DAMAGE), gzip.open(path) as file:
        return file.read(len(_WARC_START)) == _WARC_START
    return False


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def reopen(path: Path, unfinished: Path) -> None:
    """Make a finished archive the start of a run."""
    unfinished.touch(0o600)
    with path.open("rb") as reader, unfinished.open("wb") if is_packed(path) else gzip.open(unfinished, "wb") as writer:
        shutil.copyfileobj(reader, writer)


def publish(unfinished: Path, path: Path, failure: Failure | None = None) -> None:
    """Copy the pages to the archive `path`, unless that holds an earlier run and this one has a `failure`."""
    with (
        replacing(path, failure=failure) as temporary,
        unfinished.open("rb") if is_packed(path) else gzip.open(unfinished, "rb") as reader,
        temporary.open("wb") as writer,
    ):
        shutil.copyfileobj(reader, writer)
