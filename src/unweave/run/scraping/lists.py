"""Reading the items of a list's pages."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from unweave.core.errors import LearnError, Problem
from unweave.core.html import Document, Element
from unweave.core.method import Template
from unweave.core.page import Page
from unweave.core.schema import Field, FieldPath, Link, Record, main_list, main_path, values_at
from unweave.core.text import text_of
from unweave.features.markup import HEADINGS
from unweave.features.navigation import says
from unweave.features.page_numbers import step_between
from unweave.features.pager import next_control
from unweave.rules import AutoField, Visit, record_finder, record_reader
from unweave.run.learning import learn
from unweave.run.scraping.items import Item
from unweave.run.scraping.own_links import find_link, find_link_field, link_in, links_to, target_of
from unweave.run.scraping.sections import Section, results_among, sections_of
from unweave.run.scraping.totals import stated_total
from unweave.sources.crawler import page_key, requested

# The own link is chosen on the records of so many pages.
_LINK_PAGES = 5
_LONGEST_DIVIDER = 80
# A link's text that is no longer than "View details", and that no field holds, is the same in every record.
_LONGEST_CAPTION = 12


class _Found(NamedTuple):
    """A record. `anchor` is its first element in the page, and `element` holds all of it. Data in JSON has neither."""

    data: Record
    anchor: Element | None = None
    element: Element | None = None
    source: Record | None = None
    """The object of JSON that it was read from."""

    @property
    def values(self) -> Record:
        """Where to look for its link, which no field need hold."""
        return dict(_leaves(self.source)) if self.source else self.data


def _leaves(source: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in source.items():
        yield from _leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


class ListReader:
    """A template with a main list, and what the first page shows of that list."""

    def __init__(self, template: Template, pages: Iterable[Page]) -> None:
        self.template = template
        self.path = main_path(template.fields)
        records = main_list(template.fields)
        assert records
        self.records: Field = records
        self._read: dict[str | None, tuple[int, tuple[list[Item], bool]]] = {}
        documents = [Document(page) for page in islice(pages, _LINK_PAGES)]
        found = [self._found(document) for document in documents]
        self._first_page = self._sections(next(filter(None, found), []))
        self.link = records.own_page or self._find_link(found)

    @property
    def is_called_related(self) -> bool:
        return bool(self._first_page) and all(section.is_called_related for section in self._first_page)

    def items(self, document: Document) -> list[Item]:
        """The records of a page, without any that only pad it."""
        return self._items(document)[0]

    def has_only_results(self, document: Document) -> bool:
        """Whether the page is one to learn from, with records and no padding."""
        items, has_padding = self._items(document)
        return bool(items) and not has_padding

    def has_padding(self, document: Document) -> bool:
        return self._items(document)[1]

    def total(self, document: Document) -> int | None:
        """How many items the page says that the whole list has."""
        anchors = [each.anchor for each in self._found(document) if each.anchor is not None]
        return stated_total(document, anchors) if anchors else None

    def _items(self, document: Document) -> tuple[list[Item], bool]:
        """A page is read several times. Of the states of one in a browser, only the latest is remembered."""
        address, digest = document.page.url, hash(document.page.content)
        if address not in self._read or self._read[address][0] != digest:
            self._read[address] = digest, self._read_items(document)
        return self._read[address][1]

    def _read_items(self, document: Document) -> tuple[list[Item], bool]:
        found = self._found(document)
        sections = self._sections(found)
        is_last = len(sections) > 1 and next_control(document) is None
        results = results_among(sections, self._first_page, is_last)
        kept = {record for section in results for record in section.records}
        starts = {section.records[0] for section in results}
        items: list[Item] = []
        for each in found:
            if each.anchor is None or each.anchor in kept:
                item = self._item(each, document)
                if self._is_heading_of_padding(item):
                    break
                item.starts_section = each.anchor in starts and bool(items)
                if item.url or any(each.data.values()):
                    items.append(item)
        return items, len(results) < len(sections)

    def _is_heading_of_padding(self, item: Item) -> bool:
        """The list's rule may take a heading in the shape of a record for one."""
        return bool(self.link) and not item.url and len(item.text) <= _LONGEST_DIVIDER and says(item.text, "related")

    def _item(self, found: _Found, document: Document) -> Item:
        data, element = found.data, found.element
        source = document.page.source or document.page.url or ""
        target = self._target_in(found)
        url = requested(target, document) if target else None
        if url and page_key(url) == page_key(document.page.url or ""):
            url = None
        text = repr(data) if element is None else text_of(element)
        return Item(source, data, url, _name_of(found, target), text)

    def _target_in(self, found: _Found) -> str | None:
        if self.link is None:
            return None
        if found.element is not None and (link := link_in(found.element, self.link.css)) is not None:
            return target_of(link)
        return value if isinstance(value := found.values.get(self.link.field), str) else None

    @cached_property
    def _rules(self) -> tuple[Any, Any] | None:
        """Only the default method can say where a record stands, and not for a reply, which is cut from its thread."""
        records = self.records
        if len(self.path) > 1 or not isinstance(records, AutoField) or not records.rule or records.rule.thread:
            return None
        return record_finder(records), record_reader(records.fields, self.path)

    def _found(self, document: Document) -> list[_Found]:
        if document.page.problem:
            return []
        if self._rules is None:
            return [*map(_Found, values_at([self.template.extract(document)[0] or {}], self.path))]
        find, read = self._rules
        records = find(document.tree)
        rows = read(records, Visit(document)) if records.places else []
        return [
            _Found(data, anchor, place) if isinstance(place, Element) else _Found(data, source=place)
            for data, anchor, place in zip(rows, records.anchors, records.places, strict=True)
        ]

    def _sections(self, found: Sequence[_Found]) -> list[Section]:
        anchors = [each.anchor for each in found if each.anchor is not None]
        rule = self.records.rule if isinstance(self.records, AutoField) else None
        return sections_of(anchors, span_siblings=bool(rule and rule.run))

    def _find_link(self, pages: Sequence[Sequence[_Found]]) -> Link | None:
        elements = [[each.element for each in page if each.element is not None] for page in pages]
        if any(elements):
            return find_link(elements)
        return find_link_field([each.values for page in pages for each in page])


def _name_of(found: _Found, target: str | None) -> str:
    """What a record is called: its heading, the text of its own link, or else the longest of its texts."""
    if (element := found.element) is not None:
        if (heading := element.select_one(HEADINGS)) is not None:
            return text_of(heading)
        links = [link for link in links_to(target, element) if link != element] if target else []
        text = max(map(text_of, links), key=len, default="")
        if len(text) > _LONGEST_CAPTION or (text and text in found.data.values()):
            return text
    texts = [value for value in found.data.values() if isinstance(value, str) and "://" not in value]
    return max(texts, key=len, default="")


def learn_list(pages: Iterable[Page], fields: Sequence[str] = (), *, is_list: bool | None = True) -> ListReader | None:
    """A reader for the list on `pages`. Where `is_list` is None, only if the pages seem to be about it."""
    try:
        return reader_among(learn(pages, fields=fields, is_list=is_list).templates, pages)
    except LearnError:
        return None


def reader_among(templates: Sequence[Template], pages: Iterable[Page]) -> ListReader | None:
    """A reader with the template that finds the most on the first of `pages`."""
    readers = [ListReader(template, pages) for template in templates if main_list(template.fields)]
    first = [Document(page) for page in islice(pages, _LINK_PAGES)]
    counts = {reader: sum(_results_in(document, reader) for document in first) for reader in readers}
    return max((reader for reader in readers if counts[reader]), key=counts.__getitem__, default=None)


def _results_in(document: Document, reader: ListReader) -> int:
    """Where the learner has missed the records, it may have taken the pager for them."""
    items = reader.items(document)
    steps = (step_between(document.page.url or "", item.url) for item in items if item.url and item.text.isdecimal())
    return 0 if 2 * sum(bool(step and step.counts_pages) for step in steps) > len(items) else len(items)


def problems_in(path: FieldPath, problems: Iterable[Problem]) -> Iterator[Problem]:
    """Those of a page's `problems` that are about its records at `path`, or about all of it."""
    name = ".".join(path)
    return (problem for problem in problems if problem.field is None or f"{problem.field}.".startswith(f"{name}."))
