"""`unweave.crawl`, and the job that it and `unweave.scrape` make of their arguments."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from unweave.sources import crawler

type Urls = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""Addresses, or files with one on each line."""


class Manners(TypedDict, total=False):
    """How to fetch. `cookies` are names with their values, or the path of a browser's cookies.txt."""

    delay: float
    timeout: float
    headers: Mapping[str, str]
    cookies: Mapping[str, str] | str | os.PathLike[str] | None
    proxy: str | None
    render: bool | None
    allow_hosts: Sequence[str]


def crawl(
    urls: Urls,
    archive: str | os.PathLike[str],
    *,
    follow: Sequence[str] = (),
    sitemaps: Sequence[str] = (),
    limit: int = crawler.DEFAULT_LIMIT,
    resume: bool = False,
    watch: crawler.Watcher | None = None,
    **manners: Unpack[Manners],
) -> crawler.Progress:
    """Fetch the pages of a site into the WARC file `archive`, and return the counts. Raises UnweaveError."""
    job = job_for(urls, limit, manners)
    job.follow, job.sitemaps = listed(follow), listed(sitemaps)
    return crawler.crawl(job, Path(archive), resume=resume, watch=watch)


def job_for(urls: Urls, limit: int, manners: Manners) -> crawler.Job:
    if unknown := manners.keys() - Manners.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    headers = {name.title(): value for name, value in manners.get("headers", {}).items()}
    crumbs = (crumb.partition("=") for crumb in headers.pop("Cookie", "").split(";") if crumb.strip())
    job = crawler.Job(
        urls=[url for given in listed(urls) for url in _addresses(given)],
        limit=limit,
        delay=manners.get("delay", crawler.DEFAULT_DELAY),
        timeout=manners.get("timeout", crawler.DEFAULT_TIMEOUT),
        headers=headers,
        cookies={name.strip(): value.strip() for name, _, value in crumbs},
        proxy=manners.get("proxy"),
        render=manners.get("render"),
        allow_hosts=listed(manners.get("allow_hosts", ())),
    )
    if isinstance(cookies := manners.get("cookies"), Mapping):
        job.cookies |= cookies
    elif cookies is not None:
        job.browser_cookies = crawler.read_cookies(Path(cookies))
    return job


def listed(given: Urls) -> list[str]:
    """One text or several, as a list."""
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]


def _addresses(given: str) -> list[str]:
    is_file = "://" not in given and os.path.exists(given)  # noqa: PTH110
    return crawler.read_urls(Path(given)) if is_file else [given]
