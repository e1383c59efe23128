"""Pages from the objects that a Python program holds."""

import os
import re
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from unweave.core.errors import InputError
from unweave.core.page import Page
from unweave.sources.checks import checked
from unweave.sources.parts import File
from unweave.sources.responses import page_of_response

_MARKUP = re.compile(r"<[a-zA-Z!/?]")


def as_page(page: object) -> Page:
    """A Page from a Page, bytes, a str of HTML, a Path, or a response of requests, httpx or Scrapy.

    What is of the right kind but cannot be read gives a Page with a `problem`. Anything else raises InputError.
    """
    if isinstance(page, Page):
        if not isinstance(page.content, bytes | str):
            raise InputError(f"A Page holds bytes or a str, not {type(page.content).__name__}.")
        return checked(page)
    if isinstance(page, bytes | bytearray | memoryview):
        return checked(Page(bytes(page)))
    if isinstance(page, str):
        if page.strip() and not _MARKUP.search(page):
            raise InputError(
                f"{page[:80]!r} holds no markup. For a file, a folder or a URL, pass unweave.read(name). "
                "For plain text, pass unweave.Page(text)."
            )
        return checked(Page(page))
    if isinstance(page, os.PathLike):
        return _page_of_path(os.fsdecode(page))
    if hasattr(page, "status_code") and hasattr(page, "content"):
        return _page_of_client_response(page)
    if hasattr(page, "status") and hasattr(page, "body"):
        return _page_of_scrapy_response(page)
    raise InputError(
        "Expected a page (bytes, a str of HTML, a Path, a Page, or a response of requests, httpx or Scrapy), "
        f"but got {type(page).__name__}."
    )


def _page_of_path(path: str) -> Page:
    if not os.path.lexists(path):
        raise InputError(f"{path} does not exist.")
    if not Path(path).is_dir():
        with closing(File(path).pages()) as pages:
            if len(found := list(islice(pages, 2))) == 1:
                return found[0]
    raise InputError(f"{path} is not a single page. Pass unweave.read({path!r}) for the pages in it.")


def _page_of_client_response(response: Any) -> Page:
    url = None
    with suppress(RuntimeError):  # httpx raises it for a response that was made by hand.
        url = str(response.url or "") or None
    return page_of_response(url, response.status_code, response.headers.get("content-type", ""), response.content)


def _page_of_scrapy_response(response: Any) -> Page:
    content_type = (response.headers.get("content-type") or b"").decode("latin-1")
    return page_of_response(response.url, response.status, content_type, response.body)
