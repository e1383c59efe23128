"""What to fetch, and how it went."""

from msgspec import Struct

# Enough to learn any site from, and a bound on those that never end, such as a calendar.
DEFAULT_LIMIT = 500
DEFAULT_DELAY = 0.25
DEFAULT_TIMEOUT = 30.0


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
    proxy: str | None = None


class Order(Struct):
    """What the fetching process is told. With `apart` it follows no link, and `path` is a folder of archives."""

    job: Job
    path: str
    apart: bool = False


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
    error: str | None = None
    """Why the crawl gave up."""
    done: bool = False
