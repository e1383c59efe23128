"""Nested records as one table, as in Figure 1c of the RoadRunner paper: a value spans the rows of its lists."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from unweave.core.schema import Field, FieldPath, Record, main_list, walk
from unweave.core.wording import shorten

# The golden angle: however many fields there are, neighbours differ.
_HUE_STEP = 137.5
_FIRST_HUE = 255
# Enough to judge a list or a text by. The output has the rest.
_SHOWN_ITEMS = 12
_SHOWN_LENGTH = 400
# A text of more characters needs a wider column.
_LONG_TEXT = 40
# More fields of the page than this would push its main list off the screen.
_COLUMNS_BEFORE_LIST = 6

type _Rows = list[list[str]]
type _Address = tuple[str | int, ...]


def hues_of(fields: Sequence[Field]) -> dict[FieldPath, int]:
    """A hue of the OKLCH colour wheel for each field that holds values."""
    leaves = [path for path, field in walk(fields) if not field.fields]
    return {path: round(_FIRST_HUE + index * _HUE_STEP) % 360 for index, path in enumerate(leaves)}


def nested_table(fields: Sequence[Field], pages: Sequence[tuple[str, Record]]) -> str:
    """A table of the data of `pages`, each given with its source. `table.css` styles it."""
    hues, fields = hues_of(fields), _main_list_in_view(fields)
    bodies = "".join(f"<tbody>{page_rows(fields, source, record)}</tbody>" for source, record in pages)
    return f'<table class="nested"><thead>{heading_rows(fields, hues)}</thead>{bodies}</table>'


def heading_rows(fields: Sequence[Field], hues: Mapping[FieldPath, int]) -> str:
    """The rows of the table's head. For tools that take clicks, `data-at` holds the path of a heading's field."""
    rows: _Rows = [[] for _ in range(max((len(path) for path, _ in walk(fields)), default=1))]
    _add_headings(rows, fields, (), hues)
    return _joined(rows)


def page_rows(fields: Sequence[Field], source: str, record: Record, limit: int = _SHOWN_ITEMS) -> str:
    """The rows of one page, with at most `limit` items of each list. `data-at` holds the way to a cell's value."""
    rows: _Rows = [[] for _ in range(_row_count(fields, record, limit))]
    _add_record(rows, fields, record, (), limit)
    band = f'<th colspan="{sum(map(_width, fields))}" class="source"><span>{escape(source)}</span></th>'
    return _joined([[band], *rows])


def _row_count(fields: Sequence[Field], record: Record, limit: int) -> int:
    counts = [1]
    for field in fields:
        if field.fields:
            records = _inner_records(record.get(field.name))
            shown = sum(_row_count(field.fields, inner, limit) for inner in records[:limit])
            counts.append(shown + 1 if len(records) > limit else shown)
    return max(counts)


def _main_list_in_view(fields: Sequence[Field]) -> Sequence[Field]:
    main = main_list(fields)
    if main is None or main not in fields or fields.index(main) <= _COLUMNS_BEFORE_LIST:
        return fields
    return [fields[0], main, *(field for field in fields[1:] if field is not main)]


def _joined(rows: _Rows) -> str:
    return "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)


def _at(address: _Address) -> str:
    return f'data-at="{escape(json.dumps(address, separators=(",", ":")))}"'


def _width(field: Field) -> int:
    return sum(map(_width, field.fields)) or 1


def _add_headings(rows: _Rows, fields: Sequence[Field], path: FieldPath, hues: Mapping[FieldPath, int]) -> None:
    for field in fields:
        place, name = (*path, field.name), escape(field.name)
        if field.fields:
            rows[0].append(f'<th {_at(place)} colspan="{_width(field)}" class="group">{name}</th>')
            _add_headings(rows[1:], field.fields, place, hues)
        else:
            look = f'class="field" style="--hue: {hues[place]}"'
            rows[0].append(f'<th {_at(place)} rowspan="{len(rows)}" {look}>{name}</th>')


def _inner_records(value: Any) -> list[Record]:
    return value if isinstance(value, list) else [value] if value else []


def _add_record(rows: _Rows, fields: Sequence[Field], record: Record, address: _Address, limit: int) -> None:
    for field in fields:
        value, here = record.get(field.name), (*address, field.name)
        if field.fields:
            _add_list(rows, field, _inner_records(value), here, limit)
        else:
            look = f'class="{_style(field, value)}"'
            rows[0].append(f'<td {_at(here)} rowspan="{len(rows)}" {look}>{_content(value, limit)}</td>')


def _add_list(rows: _Rows, field: Field, records: list[Record], address: _Address, limit: int) -> None:
    top = 0
    for index, record in enumerate(records[:limit]):
        bottom = top + _row_count(field.fields, record, limit)
        _add_record(rows[top:bottom], field.fields, record, (*address, index), limit)
        top = bottom
    if top < len(rows):
        size = f'rowspan="{len(rows) - top}" colspan="{_width(field)}"'
        rows[top].append(f'<td {size} class="rest">{_more(records, limit)}</td>')


def _more(items: Sequence[Any], limit: int) -> str:
    return f'<span class="more">and {len(items) - limit:,} more</span>' if len(items) > limit else ""


def _style(field: Field, value: Any) -> str:
    if field.type in ("url", "image"):
        return "link"
    if field.many:
        return "items"
    if field.type in ("integer", "decimal", "money", "percentage"):
        return "number"
    return "prose" if " " in str(value) and field.type == "text" else "word"


def _content(value: Any, limit: int) -> str:
    if value is None or value == []:
        return '<span class="none">–</span>'
    if not isinstance(value, list):
        text = str(value)
        shown = escape(shorten(text, _SHOWN_LENGTH))
        return f'<div class="{"long" if len(text) > _LONG_TEXT else ""}" title="{shown}">{shown}</div>'
    items = "".join(f'<span class="item">{escape(shorten(str(item)))}</span> ' for item in value[:limit])
    return f"<div>{items}{_more(value, limit)}</div>"
