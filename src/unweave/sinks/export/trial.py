"""A trial of exported code beside its wrapper. lxml mends broken markup in other ways than a browser does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from unweave.core.errors import UnweaveError
from unweave.core.extras import require
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.schema import Field, FieldPath, Record
from unweave.core.wording import shorten
from unweave.sinks.export.parsel import to_parsel
from unweave.wrapper import Wrapper


@dataclass
class Trial:
    pages: int = 0
    """How many pages the wrapper accepted. Only those are compared."""
    fields: set[FieldPath] = field(default_factory=set)
    """The fields to which either side gave a value."""
    differences: dict[FieldPath, str] = field(default_factory=dict)
    """For each field that differs, a sentence on the first case."""


def try_parsel(wrapper: Wrapper, pages: Iterable[Page]) -> Trial:
    """Run the export of `wrapper` on `pages`. A field agrees if it has the same values in the same order on all."""
    require("parsel", "crawl")
    namespaces: dict[str | None, dict[str, Any]] = defaultdict(dict)
    for template in wrapper.templates:
        # All text of the wrapper is in string literals, so this runs only code of ours.
        exec(to_parsel([template])[0], namespaces[template.name])
    schemas: dict[str | None, Sequence[Field]] = {template.name: template.fields for template in wrapper.templates}
    trial = Trial()
    for page in pages:
        result = wrapper.result(page)
        if result.problems or result.data is None:
            continue
        trial.pages += 1
        try:
            exported = namespaces[result.template]["extract"](Document(page).source_text, page.url or "")
        except Exception as error:  # parsel passes on the errors of lxml and of cssselect.
            raise UnweaveError(f"The exported code fails on {result.source}: {error}") from error
        for path, wanted, got in _columns(schemas[result.template], [result.data], [exported], (str(result.template),)):
            if any(wanted) or any(got):
                trial.fields.add(path)
                if wanted != got:
                    trial.differences.setdefault(path, _difference(path, result.source, wanted, got))
    return trial


def _columns(
    fields: Sequence[Field], wanted: Sequence[Record], got: Sequence[Record], path: FieldPath
) -> Iterator[tuple[FieldPath, list[Any], list[Any]]]:
    for each in fields:
        one, other = (_column(each, records) for records in (wanted, got))
        if each.fields:
            yield from _columns(each.fields, one, other, (*path, each.name))
        else:
            yield (*path, each.name), one, other


def _column(field: Field, records: Sequence[Record]) -> list[Any]:
    """Missing values stay in it, since a value in another record is another result."""
    values: list[Any] = [record and record[field.name] for record in records]
    return [item for value in values for item in value or ()] if field.many else values


def _difference(path: FieldPath, source: str | None, wanted: Sequence[Any], got: Sequence[Any]) -> str:
    unlike = next((pair for pair in zip_longest(wanted, got) if pair[0] != pair[1]), None)
    one, other = (repr(shorten(value)) if value else "nothing" for value in unlike or (None, None))
    found = f"{one} and the code {other}" if unlike else f"{len(wanted):,} records and the code {len(got):,}"
    return f"{'.'.join(path)} differs. On {source} the wrapper gives {found}."
