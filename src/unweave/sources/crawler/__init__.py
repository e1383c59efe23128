"""Fetching pages from the web.

Scrapy, and the browser if one is needed, run in a process of their own, because Scrapy's event loop can be started
only once in each, and takes over signals and logging. `worker`, `visitor`, `client`, `credentials`, `browser` and
`gateway` belong to that process.
"""

from unweave.sources.crawler.addresses import names_a_file, page_key, plain, requested, signs_out, site_of, sites_of
from unweave.sources.crawler.archive import (
    Visit,
    check_archive_name,
    is_unfinished_crawl,
    publish,
    redirects_in,
    unfinished_path,
)
from unweave.sources.crawler.chromium import NoBrowser, refusal_note
from unweave.sources.crawler.crawling import crawl, fetch
from unweave.sources.crawler.job import DEFAULT_DELAY, DEFAULT_LIMIT, DEFAULT_TIMEOUT, Job, Progress, Watcher
from unweave.sources.crawler.messages import Mode
from unweave.sources.crawler.session import Session, mode_of, open_session
from unweave.sources.crawler.user_files import read_cookies, read_urls

__all__ = [
    "DEFAULT_DELAY",
    "DEFAULT_LIMIT",
    "DEFAULT_TIMEOUT",
    "Job",
    "Mode",
    "NoBrowser",
    "Progress",
    "Session",
    "Visit",
    "Watcher",
    "check_archive_name",
    "crawl",
    "fetch",
    "is_unfinished_crawl",
    "mode_of",
    "names_a_file",
    "open_session",
    "page_key",
    "plain",
    "publish",
    "read_cookies",
    "read_urls",
    "redirects_in",
    "refusal_note",
    "requested",
    "signs_out",
    "site_of",
    "sites_of",
    "unfinished_path",
]
