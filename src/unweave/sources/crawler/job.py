"""What to fetch, and how it went."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from msgspec import Struct

from unweave.core.errors import InputError
from unweave.sources.responses import without_password

# Enough to learn any site from, and a bound on those that never end, such as a calendar.
DEFAULT_LIMIT = 500
DEFAULT_DELAY = 0.25
DEFAULT_TIMEOUT = 30.0


class Cookie(Struct, frozen=True):
    """A cookie as a browser keeps it. A `domain` that starts with a dot takes in its subdomains."""

    name: str
    value: str
    domain: str
    path: str = "/"
    is_secure: bool = False

    @property
    def host(self) -> str:
        """Some browsers export a port too, though a cookie has none."""
        return self.domain.partition(":")[0].removeprefix(".")


class Job(Struct, kw_only=True):
    """A crawl. `follow` holds regular expressions, of which a link must match one, if there are any."""

    urls: list[str] = []
    sitemaps: list[str] = []
    follow: list[str] = []
    limit: int = DEFAULT_LIMIT
    delay: float = DEFAULT_DELAY
    timeout: float = DEFAULT_TIMEOUT
    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    browser_cookies: list[Cookie] = []
    proxy: str | None = None
    render: bool | None = None
    """Whether pages are built in a browser. With None, those that need it are."""
    allow_hosts: list[str] = []
    """Other hosts that may be asked, without the user's credentials."""

    @property
    def is_signed_in(self) -> bool:
        has_password = any(url != without_password(url) for url in self.urls)
        return bool(self.headers or self.cookies or self.browser_cookies or has_password)

    def check(self) -> None:
        """Raise InputError if the job cannot be done."""
        if not self.urls and not self.sitemaps:
            raise InputError("Name a URL or a sitemap to start from.")
        for url in (*self.urls, *self.sitemaps):
            if not is_address(url):
                shown = without_password(url)
                raise InputError(f"Expected an address such as https://example.com/, but got {shown!r}.")
        if self.proxy is not None and not is_address(self.proxy):
            raise InputError("Expected a proxy such as http://proxy.example:8080.")
        if not (self.limit >= 1 and 0 <= self.delay < float("inf") and 0 < self.timeout < float("inf")):
            raise InputError("Expected a limit and a timeout above 0, and a delay of 0 or more.")
        hosts = [f".{urlsplit(url).hostname}" for url in (*self.urls, *self.sitemaps)]
        domains = {"." + cookie.host.removeprefix("www.") for cookie in self.browser_cookies}
        if domains and not any(host.endswith(domain) for host in hosts for domain in domains):
            raise InputError(f"None of the cookies in the file is for {hosts[0][1:]}. Sign in, and export them again.")
        for pattern in self.follow:
            try:
                re.compile(pattern)
            except re.error as error:
                raise InputError(f"{pattern!r} is not a regular expression: {error}.") from None


class Progress(Struct):
    """The state of a crawl, in pages."""

    saved: int = 0
    resumed: int = 0
    """How many of the saved pages an earlier run had fetched."""
    failed: int = 0
    forbidden: int = 0
    waiting: int = 0
    failures: list[str] = []
    """What went wrong with the first few that failed, and with the latest."""
    notes: list[str] = []


type Watcher = Callable[[Progress], None]


def is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
