"""A template's schema, for people to look at."""

from collections.abc import Iterator, Sequence

from unweave.core.method import Template
from unweave.core.schema import Field
from unweave.wrapper.methods import method_of


def schema_text(template: Template) -> str:
    """The fields as a tree, each with its type, how often it is filled, and sample values."""
    rows = list(_rows(template.fields))
    name_width = max(len(name) for name, _ in rows)
    kind_width = max(len(_kind(field)) for _, field in rows)
    lines = [
        f"{name:{name_width}}  {_kind(field):{kind_width}}  {field.filled:4.0%}  {' | '.join(field.samples)}".rstrip()
        for name, field in rows
    ]
    return "\n".join([_heading(template), *lines, *template.remarks()])


def _heading(template: Template) -> str:
    pages = "1 page" if template.pages == 1 else f"{template.pages} pages"
    return f"{template.name} (method {method_of(template)}, learned from {pages})"


def _rows(fields: Sequence[Field], stem: str = "") -> Iterator[tuple[str, Field]]:
    for field in fields:
        is_last = field is fields[-1]
        yield f"{stem}{'└─' if is_last else '├─'} {field.name}", field
        yield from _rows(field.fields, stem + ("   " if is_last else "│  "))


def _kind(field: Field) -> str:
    if field.fields:
        return "list" if field.many else "record"
    return f"list of {field.type}" if field.many else field.type
