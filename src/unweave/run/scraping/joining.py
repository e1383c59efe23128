"""From the pages of a list and of its items to rows, whether they were just fetched or saved before."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from unweave.core.errors import InputError, LearnError, Problem
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.page import Page
from unweave.core.schema import Field, Record
from unweave.core.text import text_of
from unweave.core.wording import numbered, shorten
from unweave.run.scraping.alignment import better_names, renamed, same_facts, with_shared_names
from unweave.run.scraping.items import Item, Items, is_one_name, words_of
from unweave.run.scraping.lists import ListReader, learn_list, problems_in
from unweave.run.scraping.one_thing import learn_things
from unweave.run.scraping.rows import Rows
from unweave.run.scraping.store import Store
from unweave.sources.crawler import page_key
from unweave.wrapper import Wrapper, stand_in

# Fields are paired on so many items.
_COMPARED_ITEMS = 60


def names_in(fields: str | Sequence[str] | None, wrapper: Wrapper | None) -> list[str]:
    """The names of the columns that were asked for, from a list or from one text with commas."""
    names = [name.strip() for name in (fields.split(",") if isinstance(fields, str) else fields or ()) if name.strip()]
    if wrapper and names:
        raise InputError("A wrapper has its columns already. Leave it out to name the fields.")
    return names


def relearned(reader: ListReader, store: Store, lists: Sequence[Sequence[str]], fields: Sequence[str]) -> ListReader:
    """A reader that has learned from all the pages of `lists`, since some fields, such as a sale's price, are rare."""
    urls = [url for each in lists for url in each]
    pure = [url for url in urls if reader.has_only_results(Document(store[url].page))]
    final = learn_list(store.pages(pure or urls), fields)
    if final is None and fields:
        raise LearnError("The list's pages are too unlike each other to find these fields. Try without --fields.")

    def count(counter: ListReader) -> int:
        return len(read_list(counter, store.pages(urls), None, checks=False))

    return final if final and (fields or count(final) >= count(reader)) else reader


def read_list(reader: ListReader, pages: Iterable[Page], total: int | None, *, checks: bool) -> Items:
    """The items on one list's `pages`, and a stand-in for each page that failed.

    With `checks` the pages must fit the template, which is for one that was not learned from these very pages.
    """
    items = Items()
    wrapper = Wrapper([reader.template])
    for page in pages:
        document = Document(page)
        found = reader.items(document)
        problems = [problem] if (problem := page.problem or (None if found else stand_in(document))) else []
        if checks and found:
            result = wrapper.result(page)
            problems = list(problems_in(reader.path, result.problems))
            found = found if result.data is not None else []
        for item in found:
            item.problems = problems
        items.add(found, total)
        if problems and not found:
            items.failures.append(Item(page.source or page.url or "", None, problems=problems))
    return items


def settle_redirects(items: Sequence[Item], store: Store) -> list[Item]:
    """`items` without those whose link is another address of an earlier one. One that leads astray gets a problem."""
    by_key = {page_key(item.url): item for item in reversed(items) if item.url}
    kept = []
    for item in items:
        target = store.target_of(item.url) if item.url else None
        if target is None:
            kept.append(item)
            continue
        owner = by_key.get(page_key(target))
        if owner is not None and words_of(owner.name) == words_of(item.name) and owner.text == item.text:
            continue
        kept.append(item)
        page = store[target].page
        if not page.problem and (owner is not None or not _is_about(item, page)):
            message = f"Expected the page of {shorten(item.name)!r}, but it redirects to another, {target}."
            item.problems, item.is_astray = [*item.problems, Problem("redirected", None, message)], True
    return kept


def _is_about(item: Item, page: Page) -> bool:
    titles = [text_of(title) for title in Document(page).tree.select("h1, title")]
    return any(title and (is_one_name(item.name, title) or words_of(title) in words_of(item.text)) for title in titles)


def rows_of(
    reader: ListReader,
    items: Sequence[Item],
    store: Store | None,
    wrapper: Wrapper | None,
    fields: Sequence[str],
    *,
    types: bool,
) -> Rows:
    """The rows of `items`, joined with their pages in `store`. What a given `wrapper` lacks for that is learned."""
    link = reader.records.own_page
    own = [each for each in wrapper.templates if each.name != reader.template.name] if wrapper and store else []
    if link:
        own = [each for each in own if each.name in link.to]
    if store and not own:
        own, link = _learn_items(items, store, fields), None
    # Names that were asked for, or kept from an earlier scrape, are the join already.
    if store is None or link or fields:
        wrapper = _wrapper_of(reader, reader.records.fields, own)
    else:
        wrapper = _aligned_wrapper(reader, own, items, store)
    listing, *own = wrapper.templates
    return Rows(wrapper, items, store, listing=listing, own=own, types=types)


def _learn_items(items: Sequence[Item], store: Store, fields: Sequence[str]) -> list[Template]:
    """The templates of the items' own pages."""
    urls = [item.url for item in items if item.url and item.url in store and not item.is_astray]
    try:
        return learn_things(store.pages(urls), fields) if urls else []
    except LearnError:
        return []


def _aligned_wrapper(reader: ListReader, templates: Sequence[Template], items: Sequence[Item], store: Store) -> Wrapper:
    """The templates of a list and of its items, with the link between them and their shared facts under one name.

    The data of `items` takes on the new names.
    """
    listed: Sequence[Field] = reader.records.fields
    facts = [same_facts(listed, each.fields, _pairs(each, templates, items, store)) for each in templates]
    names = better_names(facts[0], listed) if facts else {}
    listed = renamed(listed, names)
    for item in items:
        item.data = item.data and {names.get(name, name): value for name, value in item.data.items()}
    aligned = [
        with_shared_names(
            template, {own.name: names.get(one.name, one.name) for one, own in shared}, [each.name for each in listed]
        )
        for template, shared in zip(templates, facts, strict=True)
    ]
    return _wrapper_of(reader, listed, aligned)


def _wrapper_of(reader: ListReader, listed: Sequence[Field], templates: Sequence[Template]) -> Wrapper:
    """The reader's template, whose records have the fields `listed` and lead to `templates`, and those."""
    names = [template.name for template in templates]
    records = replace(reader.records, fields=listed, own_page=reader.link and replace(reader.link, to=names))
    name = next(free for free in numbered(reader.template.name) if free not in names)
    return Wrapper(
        [replace(reader.template, name=name, fields=_with_main(reader.template.fields, records)), *templates]
    )


def _with_main(fields: Sequence[Field], records: Field) -> list[Field]:
    return [
        records if field.main else replace(field, fields=_with_main(field.fields, records) or ()) for field in fields
    ]


def _pairs(
    template: Template, templates: Sequence[Template], items: Sequence[Item], store: Store
) -> list[tuple[Record, Record]]:
    """Some records, spread over the list, each with the data of its page, where that is of `template`."""
    wrapper = Wrapper(templates)
    joinable = [item for item in items if item.url and item.url in store and not item.is_astray]
    step = len(joinable) // _COMPARED_ITEMS + 1
    spread = (item for start in range(step) for item in joinable[start::step])
    results = ((item, wrapper.result(store[item.url or ""].page)) for item in spread)
    pairs = ((item.data or {}, result.data) for item, result in results if result.template == template.name)
    return [(record, data or {}) for record, data in islice(pairs, _COMPARED_ITEMS)]
