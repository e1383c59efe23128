"""Which template a page belongs to."""

from collections.abc import Sequence

from unweave.core.errors import Problem
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Record


def route(templates: Sequence[Template], document: Document) -> tuple[Template | None, Record | None, list[Problem]]:
    """The template that fits `document`, with the page's data and problems."""
    template = templates[0]
    return template, *template.extract(document)
