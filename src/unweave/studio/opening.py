"""From pages, and perhaps a wrapper, to a workbench."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace as replace_parts

import unweave
from unweave.core.errors import InputError, LearnError
from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.wording import counted
from unweave.rules import AutoTemplate
from unweave.run import ExamplePages, Manners, even_sample, learn, repeatable
from unweave.sources import as_page
from unweave.studio.candidates import Candidates
from unweave.studio.sheet import Sheet
from unweave.studio.workbench import Workbench
from unweave.upkeep import merged_examples, template_taught_by
from unweave.wrapper import Wrapper, finish, route, shape_of, unreadable

# Each edit runs on all of them, and their trees stay in memory. A download has every page.
MOST_PAGES = 50
# More than a usual list shows on one page, so that it is seen on two, and still fetched within seconds.
_FETCHED_ITEMS = 36


def open_workbench(pages: object, wrapper: Wrapper | None = None) -> tuple[Workbench, list[str]]:
    """A workbench on `wrapper`, or on what is learned without labels, and sentences on how it was set up."""
    if wrapper and not all(isinstance(template, AutoTemplate) for template in wrapper.templates):
        raise InputError("The studio edits only wrappers of the default method.")
    collection = repeatable(pages)
    documents, examples, notes = _sampled(collection, wrapper.examples if wrapper else ())
    if wrapper is None:
        wrapper = _first_wrapper(collection, documents)
        notes += wrapper.notes
    templates = [template for template in wrapper.templates if isinstance(template, AutoTemplate)]
    if not templates[0].fields:
        return Workbench([_sheet(templates[0], [], documents)], {}), notes
    verdicts = {document: route(templates, document) for document in documents}
    homes = {document.page.source: verdict.template for document, verdict in verdicts.items()}
    sheets = [
        _sheet(
            template,
            [each for each in examples if (homes.get(each.source) or template_taught_by(each, templates)) is template],
            [document for document in documents if verdicts[document].template is template],
        )
        for template in templates
    ]
    outliers = {document: verdict for document, verdict in verdicts.items() if verdict.template is None}
    if len(outliers) == len(documents):
        raise InputError("None of these pages fits the wrapper. After a redesign, run `unweave repair` first.")
    return Workbench(sheets, outliers), notes


def first_items(
    urls: Sequence[str], wrapper: Wrapper | None, manners: Manners
) -> tuple[list[Page], Wrapper, list[str]]:
    """The pages of a short scrape, its wrapper, and sentences on it."""
    with TemporaryDirectory() as folder:
        archive = Path(folder, "pages.warc.gz")
        limit = max(_FETCHED_ITEMS, len(urls))
        # A scrape that is watched does not warn that it stopped at its limit, which is meant here.
        rows = unweave.scrape(urls, wrapper, limit=limit, archive=archive, watch=lambda _: None, **manners)
        pages = list(unweave.read(archive))
    advice = f"Fetched {counted(len(pages), 'page')}. For the whole site, save the wrapper and run `unweave scrape -w`."
    return pages, rows.wrapper, [*rows.notes, advice]


def _sampled(pages: Iterable[object], examples: Sequence[Example]) -> tuple[list[Document], list[Example], list[str]]:
    """An even sample with the pages of `examples`, and those under the names that their pages have here."""
    finder, tally = ExamplePages(examples), count()
    named = (_named(as_page(page), number + 1) for page, number in zip(pages, tally, strict=False))
    samples, _ = even_sample(finder.watch(page for page in named if not page.problem))
    placed = list(finder.placed())
    chosen = [*samples[:MOST_PAGES], *(sample for each in placed for sample in each.samples)]
    # An example names its page by its source, so two captures of one address cannot both be here.
    by_source = {sample.page.source or "": Document(sample.page) for sample in chosen}
    documents = [document for _, document in sorted(by_source.items()) if not unreadable(document)]
    if not documents:
        raise InputError("There is no page that can be read.")
    examples = [
        replace_parts(each.example, source=each.samples[0].page.source)
        if each.example.source and each.samples
        else each.example
        for each in placed
    ]
    total = next(tally)
    notes = [f"Showing {len(documents)} of {counted(total, 'page')}. A download has all of them."]
    return documents, examples, notes if total > len(documents) else []


def _named(page: Page, number: int) -> Page:
    return page if page.source else replace(page, source=page.url or f"page {number}")


def _first_wrapper(pages: Iterable[object], documents: Sequence[Document]) -> Wrapper:
    try:
        return learn(pages)
    except LearnError:
        blank = AutoTemplate(fields=[])
        finish(blank, documents, [*map(shape_of, documents)], [])
        return Wrapper([blank], notes=["Nothing was learned without labels, so the table starts empty."])


def _sheet(template: AutoTemplate, examples: Sequence[Example], documents: Sequence[Document]) -> Sheet:
    # A field may have been renamed in the file since it was taught.
    present = merged_examples(Wrapper([template], examples), [])
    return Sheet(template, present, documents, Candidates(documents)).edited(template.fields, present)
