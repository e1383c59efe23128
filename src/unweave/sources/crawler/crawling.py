"""A crawl of a whole site, and the fetching of single pages."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from unweave.core.errors import BadRunError, UnweaveError
from unweave.core.files import failure_of_run, has_content
from unweave.sources.crawler.addresses import plain
from unweave.sources.crawler.archive import Archive, Visit, check_archive_name, publish, reopen, unfinished_path
from unweave.sources.crawler.chromium import NoBrowser, refusal_note
from unweave.sources.crawler.frontier import Frontier
from unweave.sources.crawler.job import Job, Progress, Watcher
from unweave.sources.crawler.messages import Answer, Failed
from unweave.sources.crawler.session import Session, mode_of, open_session
from unweave.sources.crawler.sitemap import Sitemap, read_sitemap


def crawl(job: Job, path: Path, *, resume: bool = False, watch: Watcher | None = None) -> Progress:
    """Crawl into the WARC file `path`, which appears only once the crawl has ended.

    Until then the pages gather in `path` plus ".part", from which the same call goes on after an interruption. With
    `resume` it also goes on from a finished archive.
    """
    job.check()
    check_archive_name(path)
    unfinished = unfinished_path(path)
    if resume and path.exists() and not unfinished.exists():
        reopen(path, unfinished)
    frontier = Frontier(job)
    with open_session(job, unfinished, frontier.take) as session:
        _read_sitemaps(session, frontier, job)
        _fetch_all(session, frontier, job, watch)
    progress = session.progress
    if not progress.saved and not has_content(path):
        unfinished.unlink()
        raise UnweaveError(" ".join(["No page could be fetched.", *progress.failures]))
    # An archive that is extended keeps all that it had, so no run can be worse than it.
    failure = None if resume and progress.resumed else failure_of_run(progress.saved, progress.failed)
    try:
        publish(unfinished, path, lambda: failure)
    except BadRunError as error:
        unfinished.unlink()
        raise BadRunError(" ".join([str(error), *progress.failures[:1]]), error.path) from None
    unfinished.unlink()
    return progress


def fetch(urls: Sequence[str], folder: Path) -> list[Path]:
    """Fetch each URL into a WARC file in `folder`. That of a URL that fails says why."""
    paths = [folder / f"{number}.warc.gz" for number in range(len(urls))]
    with open_session(Job(urls=list(urls)), None, lambda _: None) as session:
        for visit, path in zip(session.visit_each([plain(url) for url in urls], "plain"), paths, strict=True):
            with path.open("wb") as file:
                Archive(file).add(visit)
    return paths


def _fetch_all(session: Session, frontier: Frontier, job: Job, watch: Watcher | None) -> None:
    progress, urls, starts = session.progress, iter(frontier), set(map(plain, job.urls))
    while progress.saved + progress.failed < job.limit and (url := next(urls, None)):
        visit = session.visit(url, mode_of(job))
        [reply] = visit.replies
        if isinstance(reply, Failed):
            if reply.kind == "forbidden":
                progress.forbidden += 1
            # A link may lead anywhere, but what the user named must be accounted for.
            if url in starts or reply.kind not in ("unwanted", "forbidden"):
                session.keep(visit)
        elif frontier.was_fetched(reply.url):
            session.keep_redirect(visit)
        else:
            _take(session, frontier, visit, job)
        progress.waiting = len(frontier)
        if watch:
            watch(progress)
    progress.waiting = frontier.unfetched()


def _take(session: Session, frontier: Frontier, visit: Visit, job: Job) -> None:
    reply = visit.replies[0]
    assert isinstance(reply, Answer)
    if visit.is_rendered:
        visit = _unfolded(session, visit, job)
    frontier.add_pages(reply.other_frames)
    frontier.take(visit)
    if reply.lacks_browser and (job.render or not (session.progress.saved or frontier)):
        raise NoBrowser(f"{visit.url} needs a browser. {reply.lacks_browser}")
    if reply.lacks_browser:
        session.note(f"Some pages seem to be built by a script, and were kept as they came. {reply.lacks_browser}")
    if visit.refused_hosts:
        session.note(refusal_note(visit.refused_hosts))
    session.keep(visit)


def _unfolded(session: Session, visit: Visit, job: Job) -> Visit:
    # A feed may have no end, so it gets as many batches as the crawl may have pages.
    states = count(1)
    unfolded = session.unfold(visit, turn=False, wants_more=lambda _: next(states) < job.limit)
    if unfolded.doubt:
        session.count_failure(visit.url, unfolded.doubt)
    return unfolded


def _read_sitemaps(session: Session, frontier: Frontier, job: Job) -> None:
    """Queue the pages of the sitemaps, until there are more than the crawl will get to."""
    sitemaps = list(map(plain, job.sitemaps))
    for number, url in enumerate(sitemaps):
        if max(number, len(frontier)) > job.limit:
            break
        try:
            links, is_index = _sitemap_in(session.download(url))
        except ValueError as error:
            session.count_failure(url, str(error))
            continue
        if is_index:
            inner = [plain(link) for link in links if frontier.is_on_site(link)]
            sitemaps += [link for link in dict.fromkeys(inner) if link not in sitemaps]
        else:
            frontier.add_pages(links)


def _sitemap_in(reply: Answer | Failed) -> Sitemap:
    if isinstance(reply, Failed):
        raise ValueError(reply.reason)
    if reply.status >= 300:
        raise ValueError(f"the server answered with status {reply.status}")
    try:
        return read_sitemap(reply.body)
    except ValueError as error:
        raise ValueError(f"it is not a sitemap ({error})") from error
