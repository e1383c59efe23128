"""The method `islands`: from sample pages and examples to a template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from unweave.core.errors import LearnError
from unweave.core.html import Document
from unweave.core.method import Learned, TrainingSet
from unweave.core.wording import shorten
from unweave.islands.finding import SearchablePage
from unweave.islands.learner import Inconsistent, induce
from unweave.islands.leaving_out import learn_from_most
from unweave.islands.marking import PlacedStatement, Task, headings, list_task, place_table, single_runs
from unweave.islands.outliers import induce_with_outliers
from unweave.islands.reading import clean
from unweave.islands.tables import Shape, Table, tabulate
from unweave.islands.template import IslandField, IslandTemplate, Outlier
from unweave.islands.wrappers import IslandWrapper

# A log or a mail may hold `<kim@example.org>` or `<none>`, but hardly a closing tag or one of these.
_HTML_SIGN = re.compile(r"</[a-z]+\d?>|<(?:!doctype html|html|body|br|hr|li|p|td|tr)(?:\s[^<>@]*)?/?>", re.IGNORECASE)
# The search runs hundreds of wrappers over the unmarked pages, and gains little from more than these.
_MOST_UNMARKED_PAGES = 10
_MOST_UNMARKED_CHARACTERS = 1_000_000


def learn_islands(training_set: TrainingSet) -> Learned:
    if not any(example.data for _, example in training_set.examples):
        raise LearnError(
            "The method islands learns from examples. Give some with --examples, or use the default method."
        )
    documents = list(dict.fromkeys([*training_set.documents, *(page for page, _ in training_set.examples if page)]))
    is_html = 2 * sum(map(_is_html, documents)) > len(documents)
    pages = {document: SearchablePage(document, is_html) for document in documents}
    tables = tabulate(
        [(pages[page] if page else None, example) for page, example in training_set.examples], list(pages.values())
    )
    builder = _Builder(_unmarked_texts(list(pages.values()), tables), is_html)
    fields = builder.single_fields([table for table in tables if table.shape is Shape.VALUE])
    fields |= {table.name: builder.list_field(table) for table in tables if table.shape is not Shape.VALUE}
    template = IslandTemplate(
        fields=[fields[table.name] for table in tables],
        wrappers=builder.wrappers,
        outliers=builder.outliers,
        html=is_html,
    )
    return Learned(template, builder.notes)


def _is_html(document: Document) -> bool:
    return bool(_HTML_SIGN.search(document.source_text))


def _unmarked_texts(pages: Sequence[SearchablePage], tables: Sequence[Table]) -> list[str]:
    marked = {said.page for table in tables for said in table.statements}
    texts = [page.text for page in pages if page in marked]
    room = _MOST_UNMARKED_CHARACTERS
    for page in [page for page in pages if page not in marked][:_MOST_UNMARKED_PAGES]:
        texts.append(page.text)
        if (room := room - len(page.text)) < 0:
            break
    return texts


def _check_heading(column: str, wrapper: IslandWrapper, statements: Sequence[PlacedStatement]) -> None:
    """A record takes the last heading before it, which must be the one that its example gives."""
    for statement in statements:
        found = [span for (span,) in wrapper.spans(statement.said.page.text) if span]
        for placed in statement.placed:
            start = min((span for name, span in placed.items() if name != column), default=None)
            if start and column in placed and placed[column] != max((s for s in found if s < start), default=None):
                raise LearnError(
                    f"Several records share one {column!r} in {statement.said.page.name}, but it is not a heading "
                    "before them. Give it beside the list, as a value of the page."
                )


@dataclass
class _Builder:
    """Learns the wrappers of a template, and makes the fields that refer to them."""

    unmarked: Sequence[str]
    is_html: bool
    wrappers: dict[str, IslandWrapper] = field(default_factory=dict)
    outliers: dict[str, list[Outlier]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def single_fields(self, tables: Sequence[Table]) -> dict[str, IslandField]:
        fields: dict[str, IslandField] = {}
        for statements, columns in single_runs({table.name: place_table(table) for table in tables}):
            fields |= self._learn(columns[0], statements, columns, first_only=True)
        return fields

    def list_field(self, table: Table) -> IslandField:
        statements = place_table(table)
        shared = headings(statements)
        own = [column for column in table.columns if column not in shared]
        if not own:
            raise LearnError(f"The examples' records of {table.name!r} share the places of all their values.")
        columns = self._learn(table.name, statements, own)
        if table.shape is Shape.STRINGS:
            columns[table.name].many = True
            return columns[table.name]
        wrapper = columns[own[0]].wrapper
        for column in shared:
            columns |= self._learn(f"{table.name}.{column}", statements, [column])
            _check_heading(column, self.wrappers[columns[column].wrapper], statements)
        return IslandField(
            name=table.name, many=True, wrapper=wrapper, fields=[columns[name] for name in table.columns]
        )

    def _induce(
        self, statements: Sequence[PlacedStatement], columns: Sequence[str], first_only: bool
    ) -> tuple[Task, IslandWrapper, list[Outlier]]:
        task = list_task(statements, columns)
        learn = partial(induce, unmarked=self.unmarked, is_html=self.is_html, first_only=first_only)
        if self.is_html or first_only:
            return task, learn(task.examples), []
        return task, *induce_with_outliers(task, learn)

    def _learn(
        self, name: str, statements: Sequence[PlacedStatement], columns: Sequence[str], first_only: bool = False
    ) -> dict[str, IslandField]:
        while name in self.wrappers:
            name += "'"
        learn = partial(self._induce, columns=columns, first_only=first_only)
        try:
            (task, self.wrappers[name], outliers), left_out = learn_from_most(statements, columns, learn)
        except Inconsistent as failure:
            raise LearnError(
                f"No delimiters for {name!r} agree with all the examples: the best ones go wrong at "
                f"{clean(failure.value, self.is_html)[:80]!r} in {statements[failure.index].said.page.name}. "
                "Check the examples, or use the default method."
            ) from failure
        self.notes += (
            f"No delimiters for {name!r} fit both the other examples and {record}, so it was left out. "
            "Records like it may come out wrong."
            for record in left_out
        )
        if outliers:
            self.outliers[name] = outliers
            lines = "; ".join(repr(shorten(" ".join(filter(None, outlier)))) for outlier in outliers)
            self.notes.append(f"Lines with these values are no records of {name!r}: {lines}.")
        marked = sum(len(example.rows) for example in task.examples)
        if any(max(len(island.left), len(island.right)) >= max(2, marked) for island in self.wrappers[name].islands):
            self.notes.append(f"A delimiter of {name!r} differs in every example, so other pages may lose values.")
        return {
            column: IslandField(name=column, wrapper=name, islands=task.islands_of(column), link=task.is_link(column))
            for column in task.columns
        }
