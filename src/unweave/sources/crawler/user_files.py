"""The two files that a user may bring to a crawl: addresses, and a browser's cookies."""

import re
import time
from pathlib import Path

from unweave.core.errors import InputError
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.wording import shorten
from unweave.sources.crawler.job import Cookie, is_address
from unweave.sources.responses import without_password

# curl and the browsers' extensions put this before a cookie that scripts may not read.
_HTTP_ONLY = "#HttpOnly_"
_COOKIE = re.compile(r"(\S+)\t(TRUE|FALSE)\t(\S+)\t(TRUE|FALSE)\t(-?\d+(?:\.\d+)?)?\t([^\t]*)\t?(.*)", re.IGNORECASE)


def read_urls(path: Path) -> list[str]:
    """The addresses in a file with one on each line. Blank lines, comments and a heading are passed over."""
    lines = [(number, line.strip('",; ')) for number, line in _lines(path) if not line.startswith("#")]
    lines = [(number, line) for number, line in lines if line]
    if lines and not re.search(r"[./]", lines[0][1]):
        del lines[0]
    for number, line in lines:
        if not is_address(line) or re.search(r"\t|[\s,;]https?://", line):
            found = shorten(without_password(line))
            raise InputError(
                f"Expected one address such as https://example.com/ on line {number} of {path}, but found {found!r}."
            )
    if not lines:
        raise InputError(f"Expected an address on each line of {path}, but found none.")
    return [line for _, line in lines]


def read_cookies(path: Path) -> list[Cookie]:
    """The cookies in a cookies.txt, the Netscape format that browsers export, without those that have expired."""
    cookies = []
    for number, line in _lines(path):
        if (entry := line.removeprefix(_HTTP_ONLY)).startswith("#"):
            continue
        if not (found := _COOKIE.fullmatch(entry)):
            # The line is not quoted, as it may be a secret.
            raise InputError(
                f"Expected a cookie in the Netscape format on line {number} of {path}: seven columns, parted by tabs."
            )
        domain, has_subdomains, folder, is_secure, expiry, name, value = found.groups()
        # A cookie that lasts as long as the browser runs has the time 0, or none.
        if not 0 < float(expiry or 0) < time.time():
            domain = ("." if has_subdomains.upper() == "TRUE" else "") + domain.lower().removeprefix(".")
            cookies.append(Cookie(name, value, domain, folder, is_secure.upper() == "TRUE"))
    if not cookies:
        raise InputError(f"{path} holds no cookie that has not expired. Sign in, and export the cookies again.")
    return cookies


def _lines(path: Path) -> list[tuple[int, str]]:
    try:
        text = Document(Page(path.read_bytes())).source_text.removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
