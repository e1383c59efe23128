"""MHTML, which browsers write for "Webpage, single file"."""

import codecs
import email
import email.policy
import io
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect

from unweave.core.page import Page
from unweave.sources.archives import Unpacking
from unweave.sources.checks import checked, too_large
from unweave.sources.limits import MAX_PAGE_BYTES
from unweave.sources.remote import is_web
from unweave.sources.responses import HTML_TYPES, without_password


def read(stream: io.BufferedReader, source: str, unpacking: Unpacking) -> Iterator[Page]:
    # The page comes before its pictures, which need not be read.
    content = stream.read(MAX_PAGE_BYTES)
    message = email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default)
    parts = list(message.walk())
    pages = [part for part in parts if part.get_content_type() in HTML_TYPES]
    # The others are its frames.
    start = message.get_param("start")
    page = next((part for part in pages if start and part["Content-ID"] == start), pages[0] if pages else None)
    if page is None:
        return
    if page is parts[-1] and any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        if len(content) < MAX_PAGE_BYTES:
            raise EOFError("it ends inside the page")
        yield too_large(source)
        return
    location = page["Content-Location"] or message["Snapshot-Content-Location"] or ""
    address = "".join(str(location).split())
    url = without_password(address) if is_web(address) else None
    body = page.get_payload(decode=True)
    assert isinstance(body, bytes)
    yield checked(Page(body, url=url, source=source, encoding=page.get_content_charset()))
