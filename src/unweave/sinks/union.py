"""One flat table of several templates that have the same fields, as `--fields` gives for a folder of sites."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Field, Record, main_list, stated
from unweave.sinks.output import Schemas

PAGES, RECORDS, TEMPLATE = "pages", "records", "template"
_NUMBERS = frozenset({"integer", "decimal", "money", "percentage"})


def is_one_table(templates: Sequence[Template], table: str | None = None) -> bool:
    """Whether the rows of all `templates` have the same columns, and the user has not asked for another `table`."""
    columns = [row_fields(template.fields) for template in templates]
    if len(templates) < 2 or table not in (None, RECORDS) or any(field.fields for own in columns for field in own):
        return False
    # The names of a page and of its records must differ, or one would hide the other.
    names = [sorted(field.name for field in stated(own)) for own in columns]
    return all(own == names[0] and len(set(own)) == len(own) for own in names)


def row_fields(fields: Sequence[Field]) -> list[Field]:
    """The fields of a row of the main table: those of the page, with those of the main list in its place."""
    main = main_list(fields)
    return [inner for field in fields for inner in (field.fields if field is main else [field])]


def unite(results: Iterable[Result], schemas: Schemas, types: bool) -> tuple[Iterator[Result], Schemas]:
    """The results and the schema of a single template, whose pages hold their own template's name and their rows."""
    columns = united_fields(schemas, types)
    lists = {name: main.name for name, fields in schemas.items() if (main := main_list(fields))}

    def united(result: Result) -> Result:
        if (data := result.data) is None:
            return result
        records: list[Record] = data[lists[result.template]] if result.template in lists else [{}]
        rows = [
            {field.name: _cell(record.get(field.name, data.get(field.name)), field) for field in columns}
            for record in records or [{}]
        ]
        return Result(result.source, PAGES, {TEMPLATE: result.template, RECORDS: rows}, result.problems)

    fields = [Field(name=TEMPLATE), Field(name=RECORDS, many=True, main=True, fields=columns)]
    return map(united, results), {PAGES: fields}


def united_fields(schemas: Schemas, types: bool) -> list[Field]:
    """A field for each column, which can hold the values of every template."""
    alike: dict[str, list[Field]] = {}
    # Only a template with money has its currency, so the widest one shows where that column belongs.
    for own in sorted(map(row_fields, schemas.values()), key=len, reverse=True):
        for field in own:
            alike.setdefault(field.name, []).append(field)
    return [
        replace(fields[0], many=any(field.many for field in fields), type=_stored_type(fields, types))
        for fields in alike.values()
    ]


def _stored_type(fields: Sequence[Field], types: bool) -> str:
    names = {field.type for field in fields if field.filled and (types or field.thread_number)}
    if len(names) == 1:
        return names.pop()
    return "decimal" if names and names <= _NUMBERS else "text"


def _cell(value: Any, field: Field) -> Any:
    if field.many:
        values = value if isinstance(value, list) else [] if value is None else [value]
        return [_single(item, field) for item in values]
    return _single(value, field)


def _single(value: Any, field: Field) -> Any:
    return value if value is None or field.type in _NUMBERS else str(value)
