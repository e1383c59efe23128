"""WARC, as crawlers write it."""

import io
from collections.abc import Iterator
from typing import Any

from warcio.bufferedreaders import ChunkedDataReader
from warcio.recordloader import ArcWarcRecordLoader

from unweave.core.page import Page
from unweave.sources.archives.bodies import decode_body
from unweave.sources.checks import too_large, unreadable
from unweave.sources.limits import MAX_PAGE_BYTES, MIB, Allowance
from unweave.sources.remote import is_web
from unweave.sources.responses import is_page, page_of_response, without_password

# Our crawler notes a page that it could not fetch in a metadata record, with the reason in this header.
FAILURE_HEADER = "Unweave-Failure"
# Servers refuse headers of a tenth of this size.
_MAX_HEADER_BYTES = MIB
# Two stand between records.
_MAX_BLANK_LINES = 16


def read(stream: io.BufferedReader, source: str, allowance: Allowance) -> Iterator[Page]:
    for record, body in records(stream):
        if page := page_of_record(record, body):
            allowance.spend(MAX_PAGE_BYTES if page.problem and page.problem.code == "too_large" else len(page.content))
            yield page


def records(stream: io.BufferedIOBase) -> Iterator[tuple[Any, bytes]]:
    """Each whole record of an unpacked WARC, with its body up to one byte past the limit for a page.

    warcio's own iterator takes a break in the file for its end, and so would hide lost pages.
    """
    loader = ArcWarcRecordLoader(verify_http=False, arc2warc=False)
    while first_line := _next_first_line(stream):
        record = loader.parse_record_stream(_BoundedHeaders(stream), first_line, known_format="warc")
        if not record.rec_headers.get_header("Content-Length"):
            raise EOFError("a record has no length")
        body = record.raw_stream.read(MAX_PAGE_BYTES + 1)
        while record.raw_stream.read(MIB):
            pass
        if record.raw_stream.limit:
            raise EOFError("it ends inside a record")
        yield record, body


def _next_first_line(stream: io.BufferedIOBase) -> bytes:
    for _ in range(_MAX_BLANK_LINES):
        if not (line := stream.readline(_MAX_HEADER_BYTES)).isspace():
            return line
    raise ValueError("blank lines stand in place of a record")


class _BoundedHeaders:
    """The stream of one record. warcio reads headers by the line, and would read a line of any length."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self.read = stream.read
        self._stream = stream
        self._left = _MAX_HEADER_BYTES

    def readline(self, size: int = _MAX_HEADER_BYTES) -> bytes:
        line = self._stream.readline(min(size, self._left))
        self._left -= len(line)
        if not line:
            raise EOFError("it ends inside a record")
        if not self._left:
            raise ValueError("the headers of a record have no end")
        return line


def page_of_record(record: Any, body: bytes) -> Page | None:
    """The page that a record holds, if it holds one."""
    url = without_password(record.rec_headers.get_header("WARC-Target-URI") or "")
    if reason := record.rec_headers.get_header(FAILURE_HEADER):
        return unreadable(url, "fetch_failed", f"Expected a page, but {reason}.", url)
    if record.rec_type == "response" and (http := record.http_headers):
        code = http.get_statuscode()
        status, content_type = int(code) if code.isdecimal() else 0, http.get_header("Content-Type") or ""
    elif record.rec_type == "resource" and is_web(url):
        http, status, content_type = None, 200, record.content_type or ""
    else:
        return None
    if not is_page(url, status, content_type):
        return None
    if cause := record.rec_headers.get_header("WARC-Truncated"):
        return unreadable(url, "damaged", f"Expected a whole page, but the crawler cut it short ({cause}).", url)
    if len(body) > MAX_PAGE_BYTES:
        return too_large(url) if content_type else None
    try:
        body = _as_sent(body, http) if http else body
    except ValueError as error:
        return unreadable(url, "damaged", f"Expected a page, but {str(error).rstrip('.')}.", url)
    return page_of_response(url, status, content_type, body) if is_page(url, status, content_type, body) else None


def _as_sent(body: bytes, headers: Any) -> bytes:
    if "chunked" in (headers.get_header("Transfer-Encoding") or "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    return decode_body(body, headers.get_header("Content-Encoding") or "")
