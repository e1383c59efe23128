"""The tools. An agent reads their docstrings and the descriptions of their arguments."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

import unweave
from unweave import sinks
from unweave.core.errors import InputError
from unweave.core.schema import main_path, values_at
from unweave.mcp import answers
from unweave.mcp.access import Access
from unweave.run import as_examples
from unweave.sources import Pages
from unweave.upkeep import Tally, drift_lines, field_reports, notice_lines

Answer = dict[str, Any]
Inputs = Annotated[
    list[str],
    Field(min_length=1, description="HTML files, folders of them, or archives (WARC, HAR, zip, tar, MHTML)."),
]
Names = Annotated[
    list[str] | None,
    Field(description='The columns that you want, in your own words, such as ["name", "price", "sku"].'),
]
Address = Annotated[str | None, Field(description="The address of saved pages, which makes their links absolute.")]
WrapperFile = Annotated[str, Field(description="A wrapper file, as learn_wrapper writes it.")]
Examples = Annotated[
    list[dict[str, Any]] | None,
    Field(
        description='Values as a page shows them, such as [{"data": {"price": "£9.50"}}], or for a list '
        '[{"data": {"records": [{"price": "£9.50"}]}}]. One record is enough. "source" may name the page.'
    ),
]

# The pages among which to seek a few that have data.
_PREVIEWED_PAGES = 50
_SHOWN_DIFFERENCES = 10


class Tools:
    def __init__(self, access: Access) -> None:
        self._access = access

    def inspect_pages(self, pages: Inputs, url: Address = None) -> Answer:
        """See what data some web pages hold, without reading them. Start here.

        Give two or more pages of a site, or one that lists records. Returns each template with its fields, their types
        and sample values, and the data of a few pages. Writes nothing.
        """
        read = self._access.pages(pages, url)
        return _learned(unweave.learn(read, jobs=None), read)

    def learn_wrapper(
        self,
        pages: Inputs,
        output: Annotated[str, Field(description="A new .json file for the wrapper.")],
        fields: Names = None,
        examples: Examples = None,
        url: Address = None,
    ) -> Answer:
        """Learn a wrapper from sample pages and save it, to extract any number of pages of the same sites.

        Name the `fields` that you want, give `examples` of values, or both: an example mends a field that was chosen
        wrongly. With neither, it keeps the fields that look useful. Returns the schema, a few rows, and notes that say
        which fields are doubtful or were not found.
        """
        if not output.lower().endswith(".json"):
            raise InputError(f"A wrapper is JSON, so {output} must end in .json.")
        taught = as_examples(examples)
        for source in filter(None, (example.source for example in taught)):
            self._access.inside(source)  # A page that is not among the others is read from there.
        with self._access.new_file(output) as path:
            read = self._access.pages(pages, url)
            wrapper = unweave.learn(read, fields=fields, examples=taught, jobs=None)
            wrapper.save(path)
        return {"wrapper": output} | _learned(wrapper, read)

    def extract_data(
        self,
        pages: Inputs,
        output: Annotated[str, Field(description="A new .csv, .jsonl, .json, .xlsx, .parquet or .sqlite file.")],
        wrapper: Annotated[str | None, Field(description="A wrapper file. Without one, it learns first.")] = None,
        fields: Names = None,
        types: Annotated[bool, Field(description="Convert numbers, money and dates. Otherwise all is text.")] = False,
        url: Address = None,
    ) -> Answer:
        """Turn pages into a data file, with a saved `wrapper`, or else with the `fields` that you name.

        CSV has a row for each record of a list page, or for each page about one thing. JSON Lines keeps all nesting.
        Returns counts, the problems of pages that did not fit, and the first few rows, never the whole data.
        """
        if wrapper and fields:
            raise InputError("A saved wrapper has its own fields. Give either `wrapper` or `fields`.")
        tally, overview = Tally(), _Overview()
        with self._access.new_file(output) as path:
            sinks.check_output(path)
            used = unweave.load(self._access.file(wrapper)) if wrapper else None
            read = self._access.pages(pages, url)
            used = used or unweave.learn(read, fields=fields, jobs=None)
            results = overview.watch(unweave.extract(read, used, types=types, jobs=None), used)
            notes = sinks.write(results, path, used.templates, types=types, tally=tally)
        drift = drift_lines(field_reports(tally, used.templates)) if wrapper else []
        return {
            "output": output,
            "pages": tally.pages,
            "records": overview.records,
            "pages_with_problems": tally.pages_with_problems,
            "problems": answers.problems(tally.problems),
            "notes": answers.notes([*drift, *notes, *notice_lines(tally.notices), *used.notes]),
            "first": overview.first,
        }

    def check_wrapper(self, pages: Inputs, wrapper: WrapperFile) -> Answer:
        """Say whether a saved wrapper still fits these pages, or the site has changed.

        If `drift` is true, `reasons` say what broke, and the wrapper should be learned again. Writes nothing.
        """
        used = unweave.load(self._access.file(wrapper))
        report = unweave.extract(self._access.pages(pages), used, jobs=None).check()
        return {
            "drift": report.drift,
            "reasons": answers.notes(report.reasons),
            "pages": report.pages,
            "pages_with_problems": report.bad_pages,
            "problems": answers.problems(report.problems),
        }

    def compare_runs(
        self,
        old: Annotated[str, Field(description="The earlier .jsonl, .json, .csv or .parquet output.")],
        new: Annotated[str, Field(description="The later one.")],
        key: Annotated[
            str | None, Field(description="The field that identifies a record. By default it is found.")
        ] = None,
    ) -> Answer:
        """Say which records were added, removed and changed between two outputs of extract_data.

        Returns the counts, and the first few differences with both values. Writes nothing.
        """
        found = unweave.diff(self._access.file(old), self._access.file(new), key=key)
        return {
            "key": list(found.key),
            **{kind: found.counts[kind] for kind in ("added", "removed", "changed")},
            "notes": answers.notes(found.notes),
            "first": [answers.brief(difference) for difference in islice(found, _SHOWN_DIFFERENCES)],
        }


def _learned(wrapper: unweave.Wrapper, pages: Pages) -> Answer:
    results = (wrapper.result(page) for page in islice(pages, _PREVIEWED_PAGES))
    first = [answers.row(result) for result in islice((one for one in results if one.data is not None), answers.ROWS)]
    return answers.schema(wrapper) | {"notes": answers.notes(wrapper.notes), "first": first}


@dataclass
class _Overview:
    """How many records a run's main tables have, and its first pages that gave data."""

    records: int = 0
    first: list[Answer] = field(default_factory=list)

    def watch(self, results: Iterable[unweave.Result], wrapper: unweave.Wrapper) -> Iterator[unweave.Result]:
        paths = {template.name: main_path(template.fields) for template in wrapper.templates}
        for result in results:
            if result.template is not None and result.data is not None:
                self.records += len(values_at([result.data], paths[result.template]))
                if len(self.first) < answers.ROWS:
                    self.first.append(answers.row(result))
            yield result
