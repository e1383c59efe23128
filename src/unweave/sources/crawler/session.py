"""One run's dealings with a site: its requests, its archive and its counts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unweave.core.errors import UnweaveError
from unweave.core.page import Page
from unweave.sources.crawler.addresses import plain
from unweave.sources.crawler.archive import Archive, Visit, prepare
from unweave.sources.crawler.fetcher import Fetcher, Stopped
from unweave.sources.crawler.job import Job, Progress
from unweave.sources.crawler.messages import Answer, Done, Failed, Get, Mode

_FAILURES_SHOWN = 5


class Session:
    """Nothing is archived or counted but what is passed to `keep`. It comes from `open_session`."""

    def __init__(self, fetcher: Fetcher, archive: Archive | None, failed_before: set[str], progress: Progress) -> None:
        self.progress = progress
        self._fetcher = fetcher
        self._archive = archive
        self._failed_before = failed_before

    def visit(self, url: str, mode: Mode) -> Visit:
        [visit] = self.visit_each([url], mode)
        return visit

    def visit_each(self, urls: Sequence[str], mode: Mode) -> Iterator[Visit]:
        """Nothing else may be asked for until the last has been taken."""
        replies = self._fetcher.get_each(Get(url, mode, url in self._failed_before) for url in urls)
        for url, reply in zip(urls, replies, strict=True):
            yield Visit.of(url, reply)

    def download(self, url: str) -> Answer | Failed:
        """A file that is no page."""
        return self._fetcher.get(Get(url, "file"))

    def unfold(self, visit: Visit, *, turn: bool, wants_more: Callable[[Page], bool]) -> Visit:
        """The states of the page that was just rendered for `visit`, without those that a later one takes in.

        It is scrolled and lengthened, and with `turn` its pager is pressed, for as long as `wants_more` says so.
        """
        states = [reply for reply in visit.replies if isinstance(reply, Answer)]
        drops_rows, doubt = False, ""
        while wants_more(states[-1].page()):
            state = self._fetcher.unfold(turn=turn)
            if isinstance(state, Done):
                doubt = state.doubt
                break
            # The first state stays for now: a list that drops its rows may drop too few at first to be found out.
            if state.keeps_earlier and len(states) > 1:
                states.pop()
            drops_rows = drops_rows or not state.keeps_earlier
            states.append(state)
        unfolded = Visit.of(visit.url, *(states if drops_rows else states[-1:]))
        unfolded.doubt = doubt
        return unfolded

    def keep(self, visit: Visit) -> None:
        if self._archive:
            self._archive.add(visit)
        reply = visit.replies[0]
        if isinstance(reply, Failed):
            self.count_failure(visit.url, reply.reason)
        elif reply.status >= 300:
            self.count_failure(reply.url, f"the server answered with status {reply.status}")
        else:
            self.progress.saved += 1

    def keep_redirect(self, visit: Visit) -> None:
        """For a visit that has led to a page which is kept already."""
        if self._archive:
            self._archive.add_redirect(visit)

    def count_failure(self, url: str, reason: str) -> None:
        self.progress.failed += 1
        self.progress.failures[_FAILURES_SHOWN - 1 :] = [f"{url}: {reason}."]

    def note(self, note: str) -> None:
        if note not in self.progress.notes and len(self.progress.notes) < _FAILURES_SHOWN:
            self.progress.notes.append(note)


def mode_of(job: Job) -> Mode:
    if job.render is None:
        return "auto"
    return "render" if job.render else "plain"


@contextmanager
def open_session(job: Job, unfinished: Path | None, take_earlier: Callable[[Visit], None]) -> Iterator[Session]:
    """A session whose pages gather in the file `unfinished`. Those that it holds already go to `take_earlier`."""
    progress = Progress()

    def resume(visit: Visit) -> None:
        progress.saved = progress.resumed = progress.resumed + 1
        take_earlier(visit)

    with ExitStack() as stack:
        fetcher = stack.enter_context(Fetcher(job))
        if unfinished is None:
            yield Session(fetcher, None, set(), progress)
            return
        is_new = not unfinished.exists()
        try:
            unfinished.touch(0o600)  # Its pages may be private, and it does not inherit the archive's permissions.
            failed = prepare(unfinished, [plain(url) for url in (*job.urls, *job.sitemaps)], resume)
            yield Session(fetcher, Archive(stack.enter_context(unfinished.open("ab"))), failed, progress)
        except Stopped as error:
            raise Stopped(f"{error} Run the same command later to resume.") from None
        except OSError as error:
            raise UnweaveError(f"Cannot write {unfinished}: {error.strerror}.") from error
        except UnweaveError:
            if is_new and not progress.saved:
                unfinished.unlink()
            raise
