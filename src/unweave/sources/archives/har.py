"""HAR, which the network panel of a browser writes."""

import base64
import codecs
import io
from collections.abc import Iterator

import ijson

from unweave.core.page import Page
from unweave.sources.checks import unreadable
from unweave.sources.limits import Allowance
from unweave.sources.responses import is_page, page_of_response, without_password


def read(stream: io.BufferedReader, source: str, allowance: Allowance) -> Iterator[Page]:
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    for entry in ijson.items(stream, "log.entries.item"):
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
