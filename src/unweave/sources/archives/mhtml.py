"""MHTML, which browsers write for "Webpage, single file"."""

import email
import io
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect

from unweave.core.page import Page
from unweave.sources.checks import checked, too_large
from unweave.sources.limits import MAX_PAGE_BYTES, Allowance
from unweave.sources.remote import is_web
from unweave.sources.responses import HTML_TYPES, without_password


def read(stream: io.BufferedReader, source: str, allowance: Allowance) -> Iterator[Page]:
    # The page is the first part. Its frames and pictures follow, and need not be read.
    content = stream.read(MAX_PAGE_BYTES)
    message = email.message_from_bytes(content)
    parts = list(message.walk())
    page = next((part for part in parts if part.get_content_type() in HTML_TYPES), None)
    if page is None:
        return
    if page is parts[-1] and any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        if len(content) < MAX_PAGE_BYTES:
            raise EOFError("it ends inside the page")
        yield too_large(source)
        return
    address = "".join(str(page["Content-Location"] or "").split())
    url = without_password(address) if is_web(address) else None
    body = page.get_payload(decode=True)
    assert isinstance(body, bytes)
    yield checked(Page(body, url=url, source=source, encoding=page.get_content_charset()))
