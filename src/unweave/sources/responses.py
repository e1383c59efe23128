"""HTTP responses as pages, whether they come from an archive or from a client library."""

import re
from urllib.parse import urlsplit

from unweave.core.errors import Problem
from unweave.core.page import Page
from unweave.sources.checks import checked

HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})

_CHARSET = re.compile(r"""charset\s*=\s*["']?([^\s"';,]+)""", re.IGNORECASE)
_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/?#]*@")
_PARTIAL_CONTENT = 206
_GONE = (404, 410)
_WITHOUT_CONTENT = frozenset({204, 205})
# Crawlers and browsers ask for these unbidden, and many sites answer with an error page.
_ASKED_UNBIDDEN = frozenset({"/robots.txt", "/favicon.ico"})
_NOT_A_PAGE = re.compile(
    r"\.(?:avif|css|eot|gif|gz|ico|jpe?g|m?js|json|map|mp[34]|otf|pdf|png|svg|ttf|txt|web[mp]|woff2?|xml|zip)$",
    re.IGNORECASE,
)


def without_password(url: str) -> str:
    return _USER_AND_PASSWORD.sub("", url, count=1)


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def is_page(url: str, status: int, content_type: str, body: bytes | str = b"<html") -> bool:
    """Whether a recorded response is a page, rather than a redirect or a part of one. Error pages are pages."""
    if status < 200 or 300 <= status < 400 or status in _WITHOUT_CONTENT:
        return False
    try:
        path = urlsplit(url).path
    except ValueError:
        path = ""
    if path in _ASKED_UNBIDDEN:
        return False
    if status >= 400:
        # An error's type is the gateway's choice, and says nothing of what was asked for.
        return not _NOT_A_PAGE.search(path)
    if content_type:
        return media_type(content_type) in HTML_TYPES
    head = body[:1024] if isinstance(body, str) else body[:1024].decode("latin-1")
    return re.search(r"<(?:!doctype html|html|head|body)\b", head, re.IGNORECASE) is not None


def is_json(status: int, content_type: str) -> bool:
    """Whether a recorded response is an answer of an API."""
    return (
        200 <= status < 300 and status not in _WITHOUT_CONTENT and media_type(content_type).endswith(("/json", "+json"))
    )


def says_gone(problem: Problem) -> bool:
    """Whether `problem` is the site's own word that a page does not exist, and not a failure to get it."""
    return problem.code == "http_status" and any(f"status {status}" in problem.message for status in _GONE)


def _status_problem(status: int) -> Problem:
    return Problem("http_status", None, f"Expected a page, but the server answered with status {status}.")


def page_of_response(url: str | None, status: int, content_type: str, body: bytes | str) -> Page:
    """The page that a server sent. An error page is unreadable, so that its text is never taken for data."""
    url = url and without_password(url)
    if status >= 300 or status == _PARTIAL_CONTENT:
        return Page(b"", url=url, source=url, problem=_status_problem(status))
    charset = _CHARSET.search(content_type)
    return checked(Page(body, url=url, source=url, encoding=charset[1] if charset else None))
