"""`unweave.scrape`."""

import os
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

from unweave.core.errors import BadRunError
from unweave.core.files import failure_of_run
from unweave.core.wording import counted
from unweave.run.crawling import Manners, Urls, job_for
from unweave.run.scraping.joining import names_in
from unweave.run.scraping.rows import Rows
from unweave.run.scraping.scraper import Scraper, Status
from unweave.run.scraping.site import Site
from unweave.run.scraping.store import Store
from unweave.sources.crawler import check_archive_name, is_unfinished_crawl, open_session, publish, unfinished_path
from unweave.wrapper import Wrapper

# Far more than a usual shop has, and seven hours of requests at the usual pace.
DEFAULT_ITEMS = 100_000
# Tonight's run must not pass off the pages of last night's, which broke off, as new.
_FRESH_SECONDS = 12 * 3600


def scrape(
    urls: Urls,
    wrapper: Wrapper | None = None,
    *,
    fields: str | Sequence[str] | None = None,
    details: bool = True,
    types: bool = False,
    limit: int = DEFAULT_ITEMS,
    archive: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    watch: Callable[[Status], None] | None = None,
    **manners: Unpack[Manners],
) -> Rows:
    """A Result for each item of the lists at `urls`, with the data of its own page if `details`. Raises UnweaveError.

    Without a `wrapper`, one is learned. `archive` is a WARC file for the pages. Until the end they gather beside it,
    or in the file `checkpoint`, from which the same call goes on after an interruption. Unless the scrape is watched,
    each of its `shortfalls` is also a warning.
    """
    names = names_in(fields, wrapper)
    job = job_for(urls, limit, manners)
    if archive:
        check_archive_name(Path(archive))
    unfinished = Path(checkpoint) if checkpoint else unfinished_path(Path(archive)) if archive else None
    if unfinished and is_unfinished_crawl(unfinished) and time.time() - unfinished.stat().st_mtime > _FRESH_SECONDS:
        unfinished.unlink()
    store = Store()
    with open_session(job, unfinished, store.add) as session:
        rows = Scraper(Site(job, session, store), wrapper, names, details, types, watch or (lambda _: None)).run()
    progress = session.progress
    rows.notes += progress.notes
    if progress.resumed:
        rows.notes.append(f"Resumed, with {counted(progress.resumed, 'page')} from an interrupted run.")
    try:
        if archive and unfinished:
            publish(unfinished, Path(archive), lambda: rows.failure or failure_of_run(progress.saved, progress.failed))
    except BadRunError as error:
        rows.shortfalls.append(str(error))
    if unfinished:
        unfinished.unlink()
    for sentence in () if watch else rows.shortfalls:
        warnings.warn(sentence, stacklevel=2)
    return rows
