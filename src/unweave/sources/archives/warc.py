"""WARC, as crawlers write it."""

import io
from collections.abc import Iterator
from typing import Any

from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParser

from unweave.core.page import Page
from unweave.sources.archives import Unpacking
from unweave.sources.archives.bodies import body_as_sent
from unweave.sources.checks import too_large, unreadable
from unweave.sources.limits import MAX_PAGE_BYTES, MIB, Allowance
from unweave.sources.remote import is_web
from unweave.sources.responses import page_of_response, without_password

# Our crawler notes a page that it could not fetch in a metadata record, with the reason in these headers.
FAILURE_HEADER = "Unweave-Failure"
FAILURE_CODE_HEADER = "Unweave-Failure-Code"
# Servers refuse headers of a tenth of this size.
_MAX_HEADER_BYTES = MIB
# Two stand between records.
_MAX_BLANK_LINES = 16
# A server sends one or two of these, such as 103 Early Hints, before its answer.
_MAX_INTERIM_RESPONSES = 8
# A writer finishes one record before it splits the next, unless it has several threads.
_MAX_OPEN_SEGMENTS = 8
_HTTP_PARSER = StatusAndHeadersParser([], verify=False)


def read(stream: io.BufferedReader, source: str, unpacking: Unpacking) -> Iterator[Page]:
    for record, body in _joined(warc_records(stream)):
        if page := page_of_record(record, body, unpacking):
            is_too_large = page.problem and page.problem.code == "too_large"
            unpacking.allowance.spend(MAX_PAGE_BYTES if is_too_large else len(page.content))
            yield page


def _joined(found: Iterator[tuple[Any, bytes]]) -> Iterator[tuple[Any, bytes]]:
    """The records, each that was split into segments as one. One that lacks a segment keeps its segment number."""
    unfinished: dict[str, tuple[Any, bytearray, int]] = {}
    for record, body in found:
        header = record.rec_headers.get_header
        if record.rec_type != "continuation":
            if header("WARC-Segment-Number"):
                unfinished[header("WARC-Record-ID")] = record, bytearray(body), 1
            else:
                yield record, body
        elif (origin := header("WARC-Segment-Origin-ID")) in unfinished:
            first, start, count = unfinished[origin]
            if header("WARC-Segment-Number") == str(count + 1):
                start += body[: MAX_PAGE_BYTES + 1 - len(start)]
                unfinished[origin] = first, start, count + 1
                if header("WARC-Segment-Total-Length"):
                    first.rec_headers.remove_header("WARC-Segment-Number")
                    yield first, bytes(unfinished.pop(origin)[1])
        if len(unfinished) > _MAX_OPEN_SEGMENTS:
            yield unfinished.pop(next(iter(unfinished)))[0], b""
    yield from ((first, b"") for first, _, _ in unfinished.values())


def warc_records(stream: io.BufferedIOBase) -> Iterator[tuple[Any, bytes]]:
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


def page_of_record(record: Any, body: bytes, unpacking: Unpacking | None = None) -> Page | None:
    """The page that a record holds, if it holds one."""
    takes = (unpacking or Unpacking(Allowance(0))).takes_response
    url = without_password(record.rec_headers.get_header("WARC-Target-URI") or "")
    if reason := record.rec_headers.get_header(FAILURE_HEADER):
        code = record.rec_headers.get_header(FAILURE_CODE_HEADER) or "fetch_failed"
        return unreadable(url, code, f"Expected a page, but {reason}.", url)
    if record.rec_type == "response" and record.http_headers:
        http, body = _final_response(record.http_headers, body)
        status, content_type = _status(http), http.get_header("Content-Type") or ""
    elif record.rec_type == "resource" and is_web(url):
        http, status, content_type = None, 200, record.content_type or ""
    else:
        return None
    if not takes(url, status, content_type):
        return None
    if status >= 400:
        return page_of_response(url, status, content_type, b"")
    if cause := record.rec_headers.get_header("WARC-Truncated"):
        return unreadable(url, "damaged", f"Expected a whole page, but the crawler cut it short ({cause}).", url)
    if record.rec_headers.get_header("WARC-Segment-Number"):
        message = "Expected a whole page, but a segment of it is not in this file. Join the crawl's files into one."
        return unreadable(url, "damaged", message, url)
    if len(body) > MAX_PAGE_BYTES:
        return too_large(url) if content_type else None
    try:
        body = body_as_sent(body, http.get_header) if http else body
    except ValueError as error:
        return unreadable(url, "damaged", f"Expected a whole page, but {str(error).rstrip('.')}.", url)
    return page_of_response(url, status, content_type, body) if takes(url, status, content_type, body) else None


def _final_response(http: Any, body: bytes) -> tuple[Any, bytes]:
    """A record holds all that came over the wire, so the answer may follow interim ones, or that of a proxy."""
    for _ in range(_MAX_INTERIM_RESPONSES):
        if not body.startswith(b"HTTP/") or (_status(http) >= 200 and http.get_header("Content-Type")):
            break
        rest = io.BytesIO(body)
        http, body = _HTTP_PARSER.parse(rest), rest.read()
    return http, body


def _status(http: Any) -> int:
    code = http.get_statuscode()
    return int(code) if code.isdecimal() else 0
