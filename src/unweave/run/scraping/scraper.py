"""The course of a scrape: see what the start page is, follow its list, fetch the items, and learn the join."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from unweave.core.errors import UnweaveError
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.schema import Record, main_list
from unweave.core.text import text_of
from unweave.core.wording import counted
from unweave.features.empty_pages import has_scripts, is_shell
from unweave.run.scraping.items import Item, Items, words_of
from unweave.run.scraping.joining import read_list, relearned, rows_of, settle_redirects
from unweave.run.scraping.lists import ListReader
from unweave.run.scraping.one_thing import learn_things, siblings_of
from unweave.run.scraping.rows import Rows
from unweave.run.scraping.site import Site
from unweave.run.scraping.start import find_list
from unweave.run.scraping.walk import Walk, Walked, shortfall
from unweave.sources.crawler import Mode, NoBrowser, Visit, names_a_file, plain
from unweave.wrapper import Wrapper, stand_in

_FIRST_ROWS = 3


@dataclass
class Status:
    """How far a scrape has come. `items` is final once `to_fetch`, the number of their pages, is known."""

    first_rows: list[Record] = field(default_factory=list)
    list_pages: int = 0
    items: int = 0
    to_fetch: int | None = None
    fetched: int = 0


@dataclass
class Scraper:
    site: Site
    wrapper: Wrapper | None
    fields: Sequence[str]
    details: bool
    types: bool
    watch: Callable[[Status], None]
    status: Status = field(default_factory=Status)

    def run(self) -> Rows:
        starts = list(dict.fromkeys(map(plain, self.site.job.urls)))
        first = self._first_readable(starts)
        first, reader = find_list(self.site, first, self.wrapper, may_fetch_items=self.details)
        return self._things(starts, first) if reader is None else self._lists(starts, first, reader)

    def _first_readable(self, starts: Sequence[str]) -> Visit:
        for url in starts:
            if not (visit := self.site.visit(url)).page.problem:
                return visit
        problem = visit.page.problem
        assert problem
        advice = " Sign in with a browser, and give its cookies.txt to --cookies." if problem.code == "sign_in" else ""
        raise UnweaveError(f"{visit.url}: {problem.message}{advice}")

    def _things(self, starts: Sequence[str], first: Visit) -> Rows:
        """Each start page is an item."""
        site = self.site
        _refuse_stand_in(first, site)
        site.keep(first)
        urls = starts[: site.job.limit]
        self.status.items = len(urls)
        self._fetch(urls, "render" if first.is_rendered else site.mode)
        wrapper = self.wrapper
        if wrapper is None:
            lone = [first.page, *siblings_of(first.page, site, first.is_rendered)] if len(urls) == 1 else None
            wrapper = Wrapper(learn_things(lone or site.store.pages(urls), self.fields))
        own = [template for template in wrapper.templates if not main_list(template.fields)] or wrapper.templates
        items = [Item(url, {}, url) for url in urls]
        rows = Rows(wrapper, items, site.store, listing=None, own=own, types=self.types)
        if len(starts) > len(urls):
            rows.fall_short(self._limit_reached())
        return rows

    def _lists(self, starts: Sequence[str], first: Visit, reader: ListReader) -> Rows:
        site = self.site
        self.status.first_rows = [item.data or {} for item in reader.items(Document(first.page))[:_FIRST_ROWS]]
        walks = self._walk(starts, first, reader)
        if self.wrapper is None:
            reader = relearned(reader, site.store, [walked.urls for walked in walks], self.fields)
        lists = [
            read_list(reader, site.store.pages(each.urls), each.total, checks=bool(self.wrapper)) for each in walks
        ]
        distinct = Items()
        for each in lists:
            distinct.add(each.found)
        items = distinct.found[: site.job.limit]
        self.status.items = len(items)
        if self.details:
            items = self._with_pages(items)
        items += [failure for each in lists for failure in each.failures]
        rows = rows_of(reader, items, site.store if self.details else None, self.wrapper, self.fields, types=self.types)
        if len(distinct) > site.job.limit or len(walks) < len(starts):
            rows.fall_short(self._limit_reached())
            return rows
        for walked, each in zip(walks, lists, strict=True):
            if sentence := shortfall(walked, len(each)):
                rows.fall_short(sentence)
            if walked.broke_off and len(walks) == 1 and 2 * len(each) < (walked.total or float("inf")):
                rows.failure = f"the list broke off after {counted(len(each), 'item')}"
        return rows

    def _walk(self, starts: Sequence[str], first: Visit, reader: ListReader) -> list[Walked]:
        walks: list[Walked] = []
        found = Items()

        def on_page(count: int) -> None:
            self.status.items = len(found) + count
            self.watch(self.status)

        # The first page may be open in the browser, so it goes first.
        for url in sorted(starts, key=lambda url: url != first.url):
            if len(found) > self.site.job.limit:
                break
            visit = first if url == first.url else self.site.visit(url, "render" if first.is_rendered else None)
            walk = Walk(self.site, reader, self.site.job.limit, on_page)
            walks.append(walk.run(visit))
            found.add(walk.items.found)
            self.status.list_pages += len(walks[-1].urls)
        return walks

    def _with_pages(self, items: Sequence[Item]) -> list[Item]:
        site = self.site
        with_page = [item for item in items if item.url and not names_a_file(item.url)]
        linked = [item for item in with_page if item.url and site.may_fetch(item.url)]
        if elsewhere := [item.url for item in with_page if item.url and not site.may_fetch(item.url)]:
            site.note(
                f"Did not fetch {counted(len(elsewhere), 'item')} on other hosts, such as {elsewhere[0]}. "
                "To let a host in, add --allow-host."
            )
        if linked:
            self._fetch(list(dict.fromkeys(item.url or "" for item in linked)), self._mode_for(linked[0]))
        return settle_redirects(items, site.store)

    def _mode_for(self, item: Item) -> Mode:
        """Items' pages need the browser if the first one names its item only there."""
        site = self.site
        visit = site.visit(item.url or "")
        if not visit.page.problem and not _names(visit.page, item) and has_scripts(document := Document(visit.page)):
            rendered = site.rendered(visit, must=is_shell(document))
            visit = rendered if _names(rendered.page, item) else visit
        site.keep(visit)
        return "render" if visit.is_rendered else site.mode

    def _fetch(self, urls: Sequence[str], mode: Mode) -> None:
        self.status.to_fetch = len(urls)
        self.watch(self.status)
        for _ in self.site.keep_each(urls, mode):
            self.status.fetched += 1
            self.watch(self.status)

    def _limit_reached(self) -> str:
        return f"Stopped at the limit of {counted(self.site.job.limit, 'item')}. For the rest, raise --limit."


def _names(page: Page, item: Item) -> bool:
    body = Document(page).tree.select_one("body")
    return body is not None and words_of(item.name) in words_of(f"{text_of(body)}.")


def _refuse_stand_in(visit: Visit, site: Site) -> None:
    document = Document(visit.page)
    if is_shell(document) and visit.lacks_browser:
        raise NoBrowser(f"{visit.url} needs a browser. {visit.lacks_browser}")
    if is_shell(document) and site.job.render is False:
        raise UnweaveError(f"{visit.url} is built by a script, so it gives no data with --no-render.")
    if is_shell(document) and visit.is_rendered:
        raise UnweaveError(" ".join([f"{visit.url} stays empty in the browser.", *site.notes]))
    if (problem := stand_in(document)) and len(site.job.urls) == 1:
        raise UnweaveError(f"{visit.url}: {problem.message}")
