"""Web addresses: how they are requested, which are one page, and which a crawl keeps away from."""

import re
from functools import lru_cache
from urllib.parse import unquote, urldefrag, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from unweave.core.html import Document
from unweave.core.links import VISIT_PARAMETERS, absolute
from unweave.features.navigation import says
from unweave.sources.crawler.job import Job
from unweave.sources.responses import without_password

type Site = tuple[str, int | None]

_USUAL_PORTS = (None, 80, 443)
# Parameters that tell of the visitor and not of the page. The short names are a session's only with a long value.
_OF_THE_VISIT = re.compile(
    rf"(?<=[?&;])(?:(?:{VISIT_PARAMETERS}|\w*sess(?:ion)?_?id\w*|oscsid|zenid|cfid|cftoken|[gf]b?clid|srsltid)=[^&;/?]*"
    r"|(?:sid|s|sess|session)=[0-9a-z]{16,}(?![^&;]))&?|/\(S\(\w+\)\)",
    re.IGNORECASE,
)
# "dologout" and "user_logout.php", but not "catalogoutlet".
_SIGN_OUT = re.compile(r"(?<!cata)(?<!/b)(?:log|sign)(?:out|off)(?!let|door|er|ice)", re.IGNORECASE)
# Only endings that nothing else has: /wiki/Node.js and /company/character.ai are pages, and so is /wiki/File:A.png.
_FILE = re.compile(
    r"/[^/:]*\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|mpe?g|avi|webm|wav|ogg|flac|wm[av]"
    r"|pdf|epub|(?:doc|xls|ppt)x?|od[tsp]|zip|7z|rar|tar|t?gz|bz2|xz|exe|msi|dmg|apk|iso|css|woff2?)$",
    re.IGNORECASE,
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def site_of(url: str) -> Site | None:
    """The host and port of a web address. With and without `www.`, and by HTTP and HTTPS, it is one site."""
    try:
        parts = urlsplit(url)
        port = None if parts.port in _USUAL_PORTS else parts.port
    except ValueError:
        return None
    return (parts.hostname.removeprefix("www."), port) if parts.hostname and parts.scheme in ("http", "https") else None


def sites_of(job: Job) -> set[Site]:
    """The sites that may be asked: those of the addresses that the user has named, and the hosts that they let in."""
    hosts = [host if "//" in host else f"http://{host}" for host in job.allow_hosts]
    return {site for url in (*job.urls, *job.sitemaps, *hosts) if (site := site_of(plain(url)))}


@lru_cache(maxsize=1 << 14)
def plain(url: str, encoding: str = "utf-8") -> str:
    """`url` as it is requested and archived. Its query is in the `encoding` of the page that has the link."""
    return safe_url_string(urldefrag(without_password(url)).url, encoding)


def requested(link: str, document: Document) -> str | None:
    """What a browser asks for when `link` is clicked in `document`, or None if it is malformed."""
    url = absolute(link, document.base_url)
    try:
        return plain(url) if url.isascii() else plain(url, _query_encoding(url, document))
    except ValueError:
        return None


@lru_cache(maxsize=1 << 14)
def page_key(url: str) -> str:
    """What the addresses of one page have in common."""
    try:
        return canonicalize_url(_OF_THE_VISIT.sub("", url).replace(";?", "?").rstrip("?&;"))
    except ValueError:
        return url


def names_a_file(url: str) -> bool:
    return _FILE.search(urlsplit(url).path) is not None


def signs_out(url: str) -> bool:
    parts = urlsplit(url)
    action = unquote(f"{parts.path}?{parts.query}")
    return bool(_SIGN_OUT.search(action)) or says(_WORD_START.sub(" ", action), "sign_out")


def _query_encoding(url: str, document: Document) -> str:
    encoding = document.tree.encoding or "utf-8"
    try:
        urlsplit(url).query.encode(encoding)
    except LookupError, UnicodeError:
        return "utf-8"
    return "utf-8" if encoding.lower().startswith("utf") else encoding
