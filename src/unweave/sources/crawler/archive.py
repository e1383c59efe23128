"""The WARC file that a crawl writes. It is also all the state that a crawl needs to resume."""

import gzip
import io
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from http.client import responses
from importlib.metadata import version
from pathlib import Path
from typing import IO

from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from unweave.core.errors import InputError
from unweave.core.files import replacing
from unweave.core.page import Page
from unweave.sources.archives.warc import FAILURE_HEADER, page_of_record, records

# Requests are not archived, and of a response only these headers, since any other may hold a credential.
KEPT_HEADERS = ("Content-Type", "Content-Language", "Date", "Last-Modified")


class Archive:
    """Appends to a gzipped WARC. Each record is flushed, so a killed crawl loses one page at most."""

    def __init__(self, file: IO[bytes]) -> None:
        self._writer = WARCWriter(file, gzip=True)

    def add_response(self, url: str, status: int, headers: Mapping[str, str], body: bytes) -> None:
        kept = [(name, headers[name]) for name in KEPT_HEADERS if name in headers]
        head = StatusAndHeaders(f"{status} {responses.get(status, '')}", kept, protocol="HTTP/1.1")
        head.add_header("Content-Length", str(len(body)))
        record = self._writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=head)
        self._writer.write_record(record)

    def add_failure(self, url: str, reason: str) -> None:
        headers = {FAILURE_HEADER: " ".join(reason.split())}
        record = self._writer.create_warc_record(
            url, "metadata", warc_content_type="text/plain", warc_headers_dict=headers
        )
        self._writer.write_record(record)


def prepare(path: Path, starts: Sequence[str], keep: Callable[[Page], None]) -> None:
    """Make `path` ready to append to. The pages of an earlier run stay, and are passed to `keep`.

    Its failures go, so that they are tried again, and so does a last record that was cut short.
    """
    start = " ".join(sorted(starts))
    with replacing(path) as temporary, temporary.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        about = {"software": f"unweave/{version('unweave')}", "robots": "obey", "start": start}
        writer.write_record(writer.create_warcinfo_record(path.stem, about))
        if not path.exists():
            return
        with gzip.open(path) as earlier, suppress(EOFError, gzip.BadGzipFile, zlib.error, ArchiveLoadFailed):
            for record, body in records(earlier):
                if record.rec_type == "warcinfo" and f"start: {start}".encode() not in body.splitlines():
                    raise InputError(f"{path} holds a crawl that started elsewhere. Delete it, or write another file.")
                if (page := page_of_record(record, body)) and not page.problem:
                    record.raw_stream = io.BytesIO(body)
                    writer.write_record(record)
                    keep(page)
