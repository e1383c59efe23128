"""From a list's address, or a saved crawl, to one row for each item."""

from unweave.run.scraping.live import DEFAULT_ITEMS, scrape
from unweave.run.scraping.rows import Rows
from unweave.run.scraping.saved import join
from unweave.run.scraping.scraper import Status

__all__ = ["DEFAULT_ITEMS", "Rows", "Status", "join", "scrape"]
