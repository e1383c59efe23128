"""Which credentials go with which request."""

from base64 import b64encode
from typing import Any
from urllib.parse import SplitResult, unquote_to_bytes, urlsplit

from unweave.sources.crawler.addresses import Site, plain, site_of
from unweave.sources.crawler.job import Cookie, Job


class Credentials:
    """They go only to the site that they were given for, and in the clear only if they were given so."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._starts = {site_of(plain(url)): urlsplit(url) for url in (*job.sitemaps, *job.urls)}
        # A sitemap may be kept on somebody else's server.
        self._owners = {site_of(plain(url)) for url in job.urls or job.sitemaps}
        self._served: set[tuple[str, str]] = set()

    def arguments(self, url: str) -> tuple[dict[str, str], list[dict[str, Any]], dict[str, Any]]:
        """The headers, the cookies and the meta of Scrapy's request for `url`."""
        site, parts = site_of(url), urlsplit(url)
        start = self._starts.get(site)
        if start and start.scheme == "https" and parts.scheme != "https":
            return {}, [], {"dont_merge_cookies": True}
        headers = dict(self._job.headers) if site in self._owners else {}
        if start and start.username is not None:
            secret = unquote_to_bytes(f"{start.username}:{start.password or ''}")
            headers.setdefault("Authorization", f"Basic {b64encode(secret).decode()}")
        # Cookies know no ports, so each server has a jar of its own.
        return headers, self._new_cookies(site, parts), {"cookiejar": site}

    def _new_cookies(self, site: Site | None, parts: SplitResult) -> list[dict[str, Any]]:
        """Cookies enter the jar once, so that the server can renew them."""
        if (parts.scheme, parts.netloc) in self._served:
            return []
        self._served.add((parts.scheme, parts.netloc))
        given = self._job.cookies if site in self._owners else {}
        cookies: list[dict[str, Any]] = [{"name": name, "value": value, "path": "/"} for name, value in given.items()]
        if any(owner and site and is_within(site, owner) for owner in self._owners):
            cookies += [_for_scrapy(each) for each in self._job.browser_cookies if _is_for(each, parts.hostname or "")]
        return cookies


def is_within(site: Site, outer: Site) -> bool:
    """Whether `site` is `outer` or a subdomain of it."""
    return site[1] == outer[1] and f".{site[0]}".endswith(f".{outer[0]}")


def _is_for(cookie: Cookie, host: str) -> bool:
    return host == cookie.host or (cookie.domain.startswith(".") and host.endswith(f".{cookie.host}"))


def _for_scrapy(cookie: Cookie) -> dict[str, Any]:
    # Python's jar refuses the domain of a host without a dot, such as localhost.
    is_shared = cookie.domain.startswith(".") and cookie.domain.count(".") > 1 and not cookie.domain[-1].isdigit()
    domain = {"domain": cookie.domain} if is_shared else {}
    return {"name": cookie.name, "value": cookie.value, "path": cookie.path, "secure": cookie.is_secure, **domain}
