"""HAR, which the network panel of a browser writes, and so do Playwright and recording proxies."""

import base64
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from unweave.core.jsonstream import ItemTooLong, items_at
from unweave.core.page import Page
from unweave.sources.archives import Unpacking
from unweave.sources.archives.bodies import require_length
from unweave.sources.checks import unreadable
from unweave.sources.limits import MAX_ENTRY_BYTES, MIB, UnpacksTooFar
from unweave.sources.names import ATTACHMENT
from unweave.sources.responses import page_of_response, without_password

_OK, _NOT_MODIFIED = 200, 304
_METHODS_WITHOUT_PAGE = frozenset({"HEAD", "OPTIONS", "CONNECT"})
_UNKNOWN_TYPE = "x-unknown"
_SURROGATE = re.compile("[\ud800-\udfff]")
# Python's proxies write each byte that they cannot decode as one of the other surrogates.
_HALF_A_PAIR = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def read(stream: io.BufferedReader, source: str, unpacking: Unpacking) -> Iterator[Page]:
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "surrogateescape", newline="")
    try:
        for entry in items_at(text, ("log", "entries"), MAX_ENTRY_BYTES):
            if page := _page_of_entry(entry, unpacking):
                yield page
    except ItemTooLong:
        raise UnpacksTooFar(f"one of its entries is larger than {MAX_ENTRY_BYTES // MIB} MiB") from None
    finally:
        text.detach()


def _page_of_entry(entry: dict[str, Any], unpacking: Unpacking) -> Page | None:
    request, response = entry["request"], entry.get("response") or {}
    url = without_password(_SURROGATE.sub("\ufffd", request["url"]))
    status, content = int(response.get("status") or 0), response.get("content") or {}
    if request.get("method") in _METHODS_WITHOUT_PAGE:
        return None
    # Chromium says what each request was for.
    purpose = entry.get("_resourceType")
    if status >= 400 and purpose not in (None, "document", *(("xhr", "fetch") if unpacking.takes_json else ())):
        return None
    if status <= 0 and purpose == "document":
        return unreadable(url, "fetch_failed", "Expected a page, but the browser got no answer.", url)
    # After a reload the browser shows, and records, the page from its cache.
    status = _OK if status == _NOT_MODIFIED else status
    headers = {header["name"].lower(): header["value"] for header in response.get("headers") or ()}
    content_type = (headers.get("content-type") or content.get("mimeType") or "").removeprefix(_UNKNOWN_TYPE)
    if not unpacking.takes_response(url, status, content_type):
        return None
    try:
        body = _body(content, unpacking) if status < 300 else ""
    except ValueError as error:
        return unreadable(url, "damaged", f"Expected a whole page, but {error}.", url) if content_type else None
    if not unpacking.takes_response(url, status, content_type, body or ""):
        return None
    if body is None:
        return unreadable(url, "empty", "Expected a page, but the HAR file was saved without its content.", url)
    return page_of_response(url, status, content_type, body)


def _body(content: dict[str, Any], unpacking: Unpacking) -> bytes | str | None:
    """Text has been decoded already, whatever charset it declares. Raises ValueError."""
    if ATTACHMENT.fullmatch(name := content.get("_file") or "") and unpacking.attachments:
        attached = unpacking.attachments(name)
        try:
            return attached and attached.decode()
        except UnicodeDecodeError:
            return attached
    if not (text := content.get("text")):
        return None if text is None or content.get("size") else ""
    if content.get("encoding") == "base64":
        try:
            raw = base64.b64decode(text)
        except ValueError:
            raise ValueError("its content is not valid base64") from None
    else:
        text = _HALF_A_PAIR.sub("\ufffd", text)
        raw = text.encode(errors="surrogateescape")
    # Firefox keeps only the start of a long response.
    require_length(raw, int(content.get("size") or 0))
    return raw if content.get("encoding") == "base64" or _SURROGATE.search(text) else str(text)
