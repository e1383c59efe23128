"""HAR, which the network panel of a browser writes."""

import base64
import codecs
import io
from collections.abc import Iterator

import ijson

from unweave.core.page import Page
from unweave.sources.checks import unreadable
from unweave.sources.limits import MAX_ENTRY_BYTES, MIB, Allowance, UnpacksTooFar
from unweave.sources.responses import is_page, page_of_response, without_password


class _Feed:
    """Feeds the parser, which holds a whole entry in memory and scans an unfinished string again after each read."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self.entry_size = 0

    def read(self, size: int) -> bytes:
        if self.entry_size > MAX_ENTRY_BYTES:
            raise UnpacksTooFar(f"one of its entries is larger than {MAX_ENTRY_BYTES // MIB} MiB")
        # Reads that grow with the entry keep the time linear.
        data = self._stream.read(self.entry_size // 2) if self.entry_size > MIB else self._stream.read1(size)
        self.entry_size += len(data)
        return data


def read(stream: io.BufferedReader, source: str, allowance: Allowance) -> Iterator[Page]:
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    feed = _Feed(stream)
    for entry in ijson.items(feed, "log.entries.item"):
        feed.entry_size = 0
        url, response = entry["request"]["url"], entry.get("response") or {}
        status, content = int(response.get("status") or 0), response.get("content") or {}
        headers = {header["name"].lower(): header["value"] for header in response.get("headers") or ()}
        content_type = headers.get("content-type") or content.get("mimeType") or ""
        body: str | bytes = content.get("text") or ""
        if not is_page(url, status, content_type, body):
            continue
        if "text" not in content and status < 300:
            message = "Expected a page, but the HAR file was saved without its content."
            yield unreadable(without_password(url), "empty", message)
            continue
        if content.get("encoding") == "base64":
            body = base64.b64decode(body)
        yield page_of_response(url, status, content_type, body)
