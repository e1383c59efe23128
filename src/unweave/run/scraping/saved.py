"""The rows of a scrape, from pages that were saved before."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from unweave.core.errors import InputError, Problem
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.schema import main_list
from unweave.run.choosing import matching
from unweave.run.inputs import as_pages
from unweave.run.learning import learn
from unweave.run.scraping.items import Item
from unweave.run.scraping.joining import names_in, read_list, relearned, rows_of, settle_redirects
from unweave.run.scraping.lists import ListReader
from unweave.run.scraping.rows import Rows
from unweave.run.scraping.store import Store
from unweave.sources import Pages, as_page
from unweave.sources.crawler import Visit, names_a_file, plain, redirects_in
from unweave.wrapper import Wrapper


def join(
    pages: object,
    wrapper: Wrapper | None = None,
    *,
    fields: str | Sequence[str] | None = None,
    template: str | None = None,
    match: Sequence[str] = (),
    types: bool = False,
) -> Rows:
    """A Result for each item of the list among `pages`, joined with the item's own page, as `scrape` gives it.

    The list is that of the `template`, or else the one whose records lead to the most pages. With `match`, only list
    pages are read in whose address one of these regular expressions is found.
    """
    names = names_in(fields, wrapper)
    store, urls = _stored(pages)
    templates = (wrapper or learn(store.pages(urls))).templates
    chosen = matching(match)
    by_template = _by_template(Wrapper(templates), store, [url for url in urls if chosen(store[url].page)])
    lists = [each for each in templates if main_list(each.fields) and by_template[each.name]]
    if template is not None:
        lists = [each for each in lists if each.name == template]
    if not lists:
        called = "" if template is None else f" of a template called {template!r}"
        raise InputError(f"None of these pages is a list{called}, so there is nothing to join.")
    readers = [ListReader(each, store.pages(by_template[each.name])) for each in lists]
    reader = max(readers, key=lambda each: _reach(each, by_template[each.template.name], store))
    list_urls = by_template[reader.template.name]
    if wrapper is None:
        reader = relearned(reader, store, [list_urls], names)
    listed = read_list(reader, store.pages(list_urls), None, checks=wrapper is not None)
    items = settle_redirects(listed.found, store)
    _report_missing(items, store)
    rows = rows_of(reader, [*items, *listed.failures], store, wrapper, names, types=types)
    rows.is_complete = False  # Nothing says that the crawl has reached the list's end.
    return rows


def _stored(pages: object) -> tuple[Store, list[str]]:
    """The pages under their addresses. Several with one address are the states of a page in a browser."""
    store = Store()
    urls: dict[str, None] = {}
    for number, page in enumerate(map(as_page, as_pages(pages))):
        url = _address_of(page, number)
        earlier = [] if page.problem or url not in urls else [each for each in store[url].pages if not each.problem]
        if url not in urls or not page.problem:
            store.add(Visit(url, [*earlier, replace(page, url=url)]))
        urls[url] = None
    for file in [file for part in pages.parts() for file in part.files] if isinstance(pages, Pages) else ():
        if file.location.lower().endswith((".warc", ".warc.gz")):
            # A chain of redirects was recorded from its start, and is followed from its end.
            for url, target in reversed(redirects_in(Path(file.location)).items()):
                store.add_redirect(url, target)
    return store, list(urls)


def _address_of(page: Page, number: int) -> str:
    """A file that does not know its address stands at its own place, so that links between files can be followed."""
    address = page.url or ("" if page.problem else Document(page).base_url)
    if not urlsplit(address).scheme:
        address = Path(page.source or str(number)).resolve().as_uri()
    return plain(address)


def _by_template(wrapper: Wrapper, store: Store, urls: Sequence[str]) -> defaultdict[str | None, list[str]]:
    found: defaultdict[str | None, list[str]] = defaultdict(list)
    for url in urls:
        found[wrapper.result(store[url].page).template].append(url)
    return found


def _reach(reader: ListReader, urls: Sequence[str], store: Store) -> tuple[int, int]:
    """How many of a list's items have their page here, and how many it has."""
    items = read_list(reader, store.pages(urls), None, checks=False).found
    return sum(item.url is not None and item.url in store for item in items), len(items)


def _report_missing(items: Sequence[Item], store: Store) -> None:
    """An item that lacks its page has a problem, unless the crawl was of the list alone."""
    missing = [item for item in items if item.url and item.url not in store and not names_a_file(item.url)]
    if len(missing) < sum(bool(item.url) for item in items):
        for item in missing:
            message = f"Expected the item's own page among the pages, but {item.url} is not there."
            item.problems = [*item.problems, Problem("not_saved", None, message)]
