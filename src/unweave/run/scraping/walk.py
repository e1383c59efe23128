"""Following one list from its first page to its true end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.wording import counted
from unweave.features.empty_pages import has_scripts
from unweave.features.page_numbers import following, has_same_path, step_between
from unweave.features.pager import Control, next_control
from unweave.run.scraping.items import Items
from unweave.run.scraping.lists import ListReader
from unweave.run.scraping.site import Site
from unweave.sources import says_gone
from unweave.sources.crawler import Visit, page_key, requested

# Some pagers never end, and go on to pages that are empty or repeat the last. So many in a row end the list.
_FRUITLESS_PAGES = 4
# The same for the states of a page in the browser, and for a list that falls short of its total.
_FRUITLESS_WITH_CAUSE = 12


@dataclass
class Walked:
    """The addresses of a list's pages, and what is known about its end."""

    urls: list[str] = field(default_factory=list)
    total: int | None = None
    doubt: str = ""
    """Why the last of the pages may not be the list's last, as a clause."""
    broke_off: bool = False
    """Whether that is a failure, which another run may not have."""


class Walk:
    """`room` is how many items it may take. `on_page` is told how many it has."""

    def __init__(self, site: Site, reader: ListReader, room: int, on_page: Callable[[int], None]) -> None:
        self.items = Items()
        self._site = site
        self._reader = reader
        self._room = room
        self._on_page = on_page
        self._walked = Walked()
        self._seen: set[str] = set()
        self._fruitless = 0
        self._has_met_padding = False

    def run(self, visit: Visit) -> Walked:
        walked, previous = self._walked, None
        walked.total = self._reader.total(Document(visit.page))
        while True:
            visit = self._take(visit)
            self._seen |= {page_key(url) for url in (visit.url, *(page.url for page in visit.pages)) if url}
            document = Document(visit.pages[-1])
            walked.broke_off = bool(visit.page.problem or visit.doubt)
            if len(self.items) > self._room or self._is_exhausted():
                return walked
            url = link_to_next(self._site, document, previous)
            is_guess = url is None and self._fruitless > 0 and not self._reader.items(document)
            # A page that is empty, or has failed, may have no pager and still not be the last.
            if is_guess and previous and not self._is_whole():
                url = following(previous, visit.url)
            if url is None or page_key(url) in self._seen:
                return walked
            upcoming = self._site.visit(url, "render" if visit.is_rendered else None)
            if self._is_past_end(upcoming, document, is_guess):
                return walked
            previous, visit = visit.url, upcoming

    def _take(self, visit: Visit) -> Visit:
        before = len(self.items)
        if not visit.page.problem:
            self._count(visit.page)
            visit = self._site.unfold(self._rendered_if_needed(visit), turn=True, wants_more=self._wants_more())
        for page in visit.pages if visit.is_rendered else ():
            self._count(page)
        if not self._has_met_padding and self._reader.has_padding(Document(visit.pages[-1])):
            self._has_met_padding = True
            self._site.note(f"Left out records that stand apart from the results, as similar items do, on {visit.url}")
        self._site.keep(visit)
        self._walked.urls.append(visit.url)
        self._walked.doubt = visit.doubt or self._walked.doubt
        self._fruitless = 0 if len(self.items) > before else self._fruitless + 1
        return visit

    def _count(self, page: Page) -> int:
        new = self.items.add(self._reader.items(Document(page)), self._walked.total)
        self._on_page(len(self.items))
        return new

    def _wants_more(self) -> Callable[[Page], bool]:
        fruitless = 0

        def wants_more(page: Page) -> bool:
            nonlocal fruitless
            fruitless = 0 if self._count(page) else fruitless + 1
            return len(self.items) <= self._room and fruitless < _FRUITLESS_WITH_CAUSE

        return wants_more

    def _rendered_if_needed(self, visit: Visit) -> Visit:
        """A list whose pager is a script or a form needs the browser. One with no pager may grow as it is scrolled."""
        document = Document(visit.page)
        if visit.is_rendered or self._is_whole() or len(self.items) > self._room:
            return visit
        control = control_on(visit.page)
        if control is None:
            may_scroll = not self._walked.urls and has_scripts(document)
            return self._site.rendered(visit, must=False) if may_scroll else visit
        if control.url or not (has_scripts(document) or control.element.closest("form, [form]")):
            return visit
        is_first = not self._walked.urls
        if self._site.job.render is False and is_first:
            self._walked.doubt = "its next page opens only in a browser, which --no-render forbids"
        return self._site.rendered(visit, must=is_first)

    def _is_whole(self) -> bool:
        return self._walked.total is not None and len(self.items) >= self._walked.total

    def _is_exhausted(self) -> bool:
        if self._walked.total is None:
            return self._fruitless >= _FRUITLESS_PAGES
        return self._fruitless >= (1 if self._is_whole() else _FRUITLESS_WITH_CAUSE)

    def _is_past_end(self, visit: Visit, before: Document, is_guess: bool) -> bool:
        """Whether the page that would come next shows that there is none."""
        if problem := visit.page.problem:
            # Some pagers offer a next page whether there is one or not, but then they do not number it.
            return is_guess or self._is_whole() or (says_gone(problem) and not _numbers(visit.url, before))
        if page_key(visit.page.url or "") in self._seen:
            return True
        return is_guess and not self._reader.items(Document(visit.page))


@lru_cache(maxsize=1)
def control_on(page: Page) -> Control | None:
    return next_control(Document(page))


def link_to_next(site: Site, document: Document, previous: str | None = None) -> str | None:
    """The address of the list's next page, if a link on the site gives one. `previous` is that of the page before."""
    control = None if document.page.problem else control_on(document.page)
    url = control and control.url and requested(control.url, document)
    if not url or not site.may_fetch(url):
        return None
    # After the last page, "next" may lead to the next category.
    here = document.page.url or ""
    step = step_between(previous, here) if previous else None
    if step and (not has_same_path(here, url) or _starts_anew(here, url)):
        return None
    return url


def _starts_anew(here: str, url: str) -> bool:
    """Whether `url` is the first page of a list, in that it lacks the number which `here` has."""
    return "?" in here and step_between(here, url) is None and url.count("=") < here.count("=")


def _numbers(url: str, document: Document) -> bool:
    """Whether the pager in `document` shows the number of the page at `url`."""
    links = (link for link in document.tree.select("a[href]") if link.text.strip().isdecimal())
    return any(requested(link.attr("href") or "", document) == url for link in links)


def shortfall(walked: Walked, count: int) -> str | None:
    """A sentence on why a list of `count` items may not be whole."""
    start = walked.urls[0]
    if walked.total is not None and count < walked.total:
        cause = walked.doubt or ("a page failed" if walked.broke_off else "")
        advice = f", as {cause}." if cause else ". If the site caps its pager, scrape narrower lists."
        return f"{start} states a total of {walked.total:,}, but its pages gave {counted(count, 'item')}{advice}"
    if walked.doubt and (walked.total is None or walked.broke_off):
        return f"The list at {start} may go on after {counted(count, 'item')}: {walked.doubt}."
    return None
