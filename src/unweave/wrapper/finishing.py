"""What every method's template gets after learning: a profile of each field, and landmarks."""

import re
from collections.abc import Sequence
from statistics import median

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Record
from unweave.wrapper.headings import find_headings
from unweave.wrapper.landmarks import mark
from unweave.wrapper.methods import method_of, reads_tree
from unweave.wrapper.profile import main_list, profile
from unweave.wrapper.shape import Shape
from unweave.wrapper.verdict import is_empty_list

# A sample that fills less than this share of the fields that a usual one fills is a stray. If it counted, no field
# would be known as always filled.
_STRAY_SHARE = 0.25
_HTML_TAG = r"(?i)<(?:html|body|table|div)[\s>]"


def finish(template: Template, documents: Sequence[Document], shapes: Sequence[Shape], rivals: Sequence[Shape]) -> None:
    """Describe the samples in `template`. `rivals` are shapes of the wrapper's other templates."""
    template.pages = len(documents)
    has_markup = reads_tree(method_of(template)) or all(map(_is_html, documents))
    if has_markup:
        mark(template, documents, shapes, rivals)
    extracted = [(document, template.extract(document)[0] or {}) for document in documents]
    usual = median(_filled_count(data) for _, data in extracted)
    records = [data for _, data in extracted if _filled_count(data) >= _STRAY_SHARE * usual]
    profile(template.fields, records)
    sparse = [(document, data) for document, data in extracted if _filled_count(data) < _STRAY_SHARE * usual]
    if empty_lists := [data for document, data in sparse if is_empty_list(template, document, data)]:
        profile(template.fields, records + empty_lists)
    listed = main_list(template)
    template.headings = find_headings(documents, listed.seen) if listed and has_markup else {}


def _filled_count(data: Record) -> int:
    return sum(map(bool, data.values()))


def _is_html(document: Document) -> bool:
    content = document.page.content
    return bool(re.search(_HTML_TAG, content) if isinstance(content, str) else re.search(_HTML_TAG.encode(), content))
