"""The site that is being scraped. No page is asked for twice, in this run or after an interrupted one."""

from collections.abc import Callable, Iterator, Sequence

from unweave.core.page import Page
from unweave.run.scraping.store import Store
from unweave.sources.crawler import (
    Job,
    Mode,
    NoBrowser,
    Session,
    Visit,
    mode_of,
    refusal_note,
    signs_out,
    site_of,
    sites_of,
)


class Site:
    def __init__(self, job: Job, session: Session, store: Store) -> None:
        self.job = job
        self.store = store
        self.mode = mode_of(job)
        self._session = session
        self._sites = sites_of(job)
        self._is_signed_in = job.is_signed_in
        self._unkept: dict[str, Visit] = {}

    @property
    def notes(self) -> list[str]:
        return self._session.progress.notes

    def may_fetch(self, url: str) -> bool:
        return site_of(url) in self._sites and not (self._is_signed_in and signs_out(url))

    def visit(self, url: str, mode: Mode | None = None) -> Visit:
        """The page at `url`. It is neither archived nor final until it is passed to `keep`."""
        if url in self.store:
            return self.store[url]
        # Only the page that was rendered last is still open in the browser, so the others are not held back.
        if mode != "render" and url in self._unkept:
            return self._unkept[url]
        visit = self._checked(self._session.visit(url, mode or self.mode))
        if not visit.is_rendered:
            self._unkept[url] = visit
        return visit

    def rendered(self, visit: Visit, *, must: bool) -> Visit:
        """`visit` again in the browser, if it is not final and that can be done. If it `must`, raises NoBrowser."""
        if visit.is_rendered or visit.is_final or self.job.render is False:
            return visit
        again = self.visit(visit.url, "render")
        if again.lacks_browser and must:
            raise NoBrowser(f"{visit.url} needs a browser. {again.lacks_browser}")
        if again.lacks_browser:
            self.note(f"What scripts add to {visit.url} was not seen, for want of a browser. {again.lacks_browser}")
        return again if again.is_rendered or must else visit

    def unfold(self, visit: Visit, *, turn: bool, wants_more: Callable[[Page], bool]) -> Visit:
        if visit.is_final or not visit.is_rendered:
            return visit
        return self._session.unfold(visit, turn=turn, wants_more=wants_more)

    def keep(self, visit: Visit) -> None:
        if visit.is_final:
            return
        if visit.page.url and visit.page.url in self.store and not visit.is_rendered:
            self._session.keep_redirect(visit)
        else:
            self._session.keep(visit)
        self.store.add(visit)
        self._unkept.pop(visit.url, None)

    def keep_each(self, urls: Sequence[str], mode: Mode) -> Iterator[str]:
        """Fetch and keep the pages at `urls`, and give the address of each when that is done."""
        for url in [url for url in urls if url in self._unkept and mode != "render"]:
            self.keep(self._unkept[url])
        missing = [url for url in urls if url not in self.store]
        yield from (url for url in urls if url in self.store)
        for visit in self._session.visit_each(missing, mode):
            self.keep(self._checked(visit))
            yield visit.url

    def note(self, note: str) -> None:
        self._session.note(note)

    def _checked(self, visit: Visit) -> Visit:
        if visit.lacks_browser and self.job.render:
            raise NoBrowser(f"{visit.url} needs a browser. {visit.lacks_browser}")
        if visit.refused_hosts:
            self.note(refusal_note(visit.refused_hosts))
        return visit
