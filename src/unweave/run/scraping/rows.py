"""One row for each item: its record in the list, joined with the data of its own page."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice
from typing import Any, cast

from msgspec.structs import replace

from unweave import sinks
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Field, Record, main_list, stated
from unweave.core.values import convert_record
from unweave.rules import AutoTemplate
from unweave.run.extraction import Results
from unweave.run.scraping.alignment import fuller
from unweave.run.scraping.items import Item
from unweave.run.scraping.store import Store
from unweave.sinks import to_pandas, to_polars
from unweave.upkeep import Report, check_results
from unweave.wrapper import Wrapper, results_html, stand_in, unreadable

_PREVIEW_ROWS = 10
_UNNAMED = "page"


class Rows(Results):
    """The results of a scrape, a Result for each item. `shortfalls` are sentences on why items may be missing.

    `listing` is the list's template, and `own` are those of the items' pages, which are in `store` if they are wanted.
    """

    def __init__(
        self,
        wrapper: Wrapper,
        items: Sequence[Item],
        store: Store | None,
        *,
        listing: Template | None,
        own: Sequence[Template],
        types: bool,
    ) -> None:
        super().__init__((), wrapper, types, 1)
        self.shortfalls: list[str] = []
        self.failure: str | None = None
        """Why these rows must not take the place of an earlier output."""
        self.is_complete = all(item.data is not None for item in items)
        """Whether all of the list was read, so that an item which has no row is no longer in it."""
        self._items = items
        self._store = store
        self._own = Wrapper(own) if own else None
        self._joined = _joined_template(listing, own)
        empty = [field.name for field in stated(self._joined.fields) if not field.filled]
        self.notes = [f"{name} stays empty: these pages do not seem to state it." for name in empty]

    @property
    def templates(self) -> Sequence[Template]:
        return [self._joined]

    def fall_short(self, sentence: str) -> None:
        self.shortfalls.append(sentence)
        self.is_complete = False

    def with_markdown(self) -> Rows:
        """The same rows, with the long texts of the items' pages as Markdown."""
        rows = copy(self)
        rows._own = self._own and self._own.with_markdown()
        return rows

    def __iter__(self) -> Iterator[Result]:
        return (self._row(item, self._types) for item in self._items)

    def write(
        self, path: Any, *, table: str | None = None, key: str | None = None, complete: bool = False
    ) -> list[str]:
        return sinks.write(
            self,
            path,
            self.templates,
            types=self._types,
            table=table,
            key=key,
            is_complete=lambda: complete or self.is_complete,
            failure=self.failure,
        )

    def to_pandas(self, table: str | None = None) -> Any:
        return to_pandas(self, self.templates, types=self._types, table=table)

    def to_polars(self, table: str | None = None) -> Any:
        return to_polars(self, self.templates, types=self._types, table=table)

    def check(self, *, required: Sequence[str] = (), min_records: int = 0, max_bad: float | None = None) -> Report:
        rows = (self._row(item, types=False) for item in self._items)
        return check_results(rows, self.templates, required=required, min_records=min_records, max_bad=max_bad)

    def _repr_html_(self) -> str:
        return results_html(list(islice(self, _PREVIEW_ROWS)))

    def _row(self, item: Item, types: bool) -> Result:
        if item.data is None:
            return Result(item.source, None, None, list(item.problems))
        own = self._result_of(item)
        problems = [*item.problems, *own.problems]
        if not item.data and own.data is None:
            return Result(own.source, None, None, problems)
        data: Record = {
            field.name: fuller(item.data.get(field.name), (own.data or {}).get(field.name, [] if field.many else None))
            for field in self._joined.fields
        }
        if types:
            data, unconverted = convert_record(data, self._joined.fields)
            problems += unconverted
        row = Result(own.source, self._joined.name, data, problems)
        if own.notices:
            row.notices = own.notices
        return row

    def _result_of(self, item: Item) -> Result:
        if self._store is None or item.url is None:
            return Result(item.source, None, None)
        if item.is_astray:
            return Result(item.url, None, None)
        if item.url not in self._store:
            return Result(item.source, None, None)
        page = self._store[item.url].page
        if self._own:
            return self._own.result(page)
        document = Document(page)
        problem = unreadable(document) or stand_in(document)
        return Result(page.source or item.url, None, None, [problem] if problem else [])


def _joined_template(listing: Template | None, own: Sequence[Template]) -> Template:
    """The fields of a row. Of two with one name, that with the fuller values gives the type."""
    records = main_list(listing.fields) if listing else None
    fields: dict[str, Field] = {field.name: field for field in records.fields} if records else {}
    listed = set(fields)
    for template in own:
        for field in template.fields:
            known = fields.get(field.name)
            if (
                known is None
                or not known.seen
                or (field.name in listed and field.seen and field.length >= known.length)
            ):
                # Where there are several kinds of item, no field is expected of all.
                filled = field.filled if len(own) == 1 else min(field.filled, 1 / len(own))
                fields[field.name] = replace(field, main=False, filled=filled)
    name = own[0].name if own and not own[0].name.startswith(_UNNAMED) and not main_list(own[0].fields) else "item"
    return AutoTemplate(name=name, fields=cast(Any, [*fields.values()]), pages=sum(each.pages for each in own))
