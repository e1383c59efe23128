"""Whether a start page is a list, or about one thing."""

from unweave.core.errors import LearnError
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.text import text_of
from unweave.features.empty_pages import has_scripts, is_shell
from unweave.features.navigation import captions_of, says
from unweave.features.page_numbers import step_between
from unweave.run.scraping.lists import ListReader, learn_list, reader_among
from unweave.run.scraping.one_thing import are_of_one_kind, declares_one_thing
from unweave.run.scraping.site import Site
from unweave.run.scraping.walk import control_on, link_to_next
from unweave.sources.crawler import Visit
from unweave.wrapper import Wrapper

# A list is first learned from so many pages, which is enough to follow it.
_FIRST_PAGES = 3
# Records fill a page if they hold this share of its text.
_LIST_SHARE = 0.5
_ENOUGH_SIGNS = 2


def find_list(
    site: Site, visit: Visit, wrapper: Wrapper | None, *, may_fetch_items: bool
) -> tuple[Visit, ListReader | None]:
    """A reader for the list on a start page, and that page, which is rendered if only then it shows a list."""
    reader = _reader_for(site, visit, wrapper, may_fetch_items)
    document = Document(visit.page)
    if reader is None and not declares_one_thing(document) and _may_change(document):
        rendered = site.rendered(visit, must=False)
        if rendered.is_rendered and rendered is not visit and (found := _reader_for(site, rendered, wrapper, False)):
            return rendered, found
    if not (reader or wrapper or is_shell(document) or declares_one_thing(document)) and _has_pager(document):
        raise LearnError(f"{visit.url} has a pager, but no list was found in it. Teach a wrapper, and give it to -w.")
    return visit, reader


def _may_change(document: Document) -> bool:
    """Whether a script, or a consent, may bring what the page lacks."""
    captions = (caption for each in document.tree.select("button, [type=submit], a") for caption in captions_of(each))
    return has_scripts(document) or any(says(caption, "accept") for caption in captions)


def _reader_for(site: Site, visit: Visit, wrapper: Wrapper | None, may_fetch_items: bool) -> ListReader | None:
    document = Document(visit.page)
    has_pager = _has_pager(document)
    if wrapper:
        result = wrapper.result(visit.page)
        fitting = [each for each in wrapper.templates if each.name == result.template or result.template is None]
        return reader_among(fitting, [visit.page])
    if not has_pager and declares_one_thing(document):
        return None
    pages = _first_pages(site, visit)
    if has_pager:
        return learn_list(pages)
    likely = learn_list(pages, is_list=None)
    reader = likely or learn_list(pages)
    if reader is None or reader.is_called_related or not (items := reader.items(document)):
        return None
    # It takes two signs: that the page looks like a list, that the records lead somewhere, or that they fill it.
    content = document.tree.select_one("main") or document.tree.select_one("body")
    is_most = content is not None and sum(len(item.text) for item in items) >= _LIST_SHARE * len(text_of(content))
    if sum(map(bool, (likely, reader.link or control_on(visit.page), is_most))) < _ENOUGH_SIGNS:
        return None
    # A product's page links to other products, which are of its own kind.
    other = next((item.url for item in items if item.url and site.may_fetch(item.url)), None)
    if (
        other
        and may_fetch_items
        and not visit.is_rendered
        and are_of_one_kind(visit.page, site.visit(other, "plain").page)
    ):
        return None
    return reader


def _has_pager(document: Document) -> bool:
    """Whether the page is one of several that are numbered. "Next" alone may lead to the next product."""
    control = control_on(document.page)
    if control is None or control.url is None:
        return control is not None and not declares_one_thing(document) and control.is_in_pager
    step = step_between(document.page.url or "", control.url)
    return step is not None and (step.counts_pages or step.counts_records or step.old is None)


def _first_pages(site: Site, visit: Visit) -> list[Page]:
    pages = list(visit.pages)
    # A rendered page stays open in the browser until it has been scrolled.
    while not visit.is_rendered and len(pages) < _FIRST_PAGES and (url := link_to_next(site, Document(pages[-1]))):
        if (visit := site.visit(url, "plain")).page.problem:
            break
        pages.append(visit.page)
    return pages
