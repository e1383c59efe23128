"""Schemas and results as tables, for a terminal or a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from unicodedata import east_asian_width

from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Field, Record
from unweave.core.wording import counted, shorten
from unweave.wrapper.methods import method_of

_LINE_LENGTH = 120
_SHOWN_ITEMS = 5
_COLUMNS = ("field", "type", "filled", "samples")


def schema_text(template: Template) -> str:
    """The fields as a tree, each with its type, how often it is filled, and sample values."""
    lines = [shorten(line, _LINE_LENGTH) for line in table_text(list(_rows(template.fields)))]
    return "\n".join([_heading(template), *lines, *template.remarks()])


def schema_html(template: Template) -> str:
    """The same as a table for a notebook."""
    rows = ([f'<span style="white-space:pre">{escape(cell)}</span>' for cell in row] for row in _rows(template.fields))
    return _table_html(_COLUMNS, rows, _heading(template))


def results_html(results: Sequence[Result]) -> str:
    """A nested table of the first `results` of a run, for each template."""
    lines: dict[str, list[Record]] = {}
    for result in results:
        problems = [problem.message for problem in result.problems]
        line = {"(source)": result.source, **(result.data or {}), "(problems)": problems}
        lines.setdefault(result.template or "no template", []).append(line)
    return "".join(
        _records_html(records, f"{name}, among the first {counted(len(results), 'page')}")
        for name, records in lines.items()
    )


def table_text(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table whose columns line up in a terminal."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def _records_html(records: Sequence[Record], caption: str = "") -> str:
    return _table_html(records[0], ([*map(_value_html, record.values())] for record in records), caption)


def _value_html(value: object) -> str:
    if isinstance(value, dict):
        return _records_html([value])
    if not isinstance(value, list):
        return "" if value is None else escape(shorten(str(value)))
    shown = value[:_SHOWN_ITEMS]
    more = f"<div>and {len(value) - len(shown):,} more</div>" if len(value) > len(shown) else ""
    if shown and isinstance(shown[0], dict):
        return _records_html(shown) + more
    return "<br>".join(map(_value_html, shown)) + more


def _table_html(columns: Iterable[str], rows: Iterable[Iterable[str]], caption: str) -> str:
    """A table of cells that are already HTML. Its classes keep a notebook from reading two prices as a formula."""
    head = "".join(f"<th>{escape(column)}</th>" for column in columns)
    body = "".join(
        "<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in row) + "</tr>" for row in rows
    )
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _heading(template: Template) -> str:
    return f"{template.name} (method {method_of(template)}, learned from {counted(template.pages, 'page')})"


def _rows(fields: Sequence[Field], stem: str = "") -> Iterator[tuple[str, ...]]:
    for field in fields:
        is_last = field is fields[-1]
        name = f"{stem}{'└─' if is_last else '├─'} {field.name}"
        yield name, field.kind, f"{field.filled:4.0%}", " | ".join(field.samples)
        yield from _rows(field.fields, stem + ("   " if is_last else "│  "))


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
