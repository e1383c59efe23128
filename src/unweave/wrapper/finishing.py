"""What every method's template gets after learning: a profile of each field, and a fingerprint."""

import re
from collections.abc import Sequence
from itertools import compress
from statistics import median

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Record, main_list
from unweave.rules import AutoTemplate
from unweave.wrapper.endings import common_ending
from unweave.wrapper.field_places import record_places
from unweave.wrapper.fingerprint import mark
from unweave.wrapper.headings import find_headings
from unweave.wrapper.main_list import guess_main_list
from unweave.wrapper.methods import checks_layout, method_of, reads_tree
from unweave.wrapper.profiling import profile
from unweave.wrapper.regions import record_regions
from unweave.wrapper.shape import Shape
from unweave.wrapper.verdict import is_empty_list

# A sample that fills less than this share of the fields that a usual one fills is an outlier. If it counted, no field
# would be known as always filled.
_OUTLIER_SHARE = 0.25
_HTML_TAG = r"(?i)<(?:html|body|table|div)[\s>]"


def finish(
    template: Template,
    documents: Sequence[Document],
    shapes: Sequence[Shape],
    rivals: Sequence[Shape],
    *,
    main_is_decided: bool = False,
) -> None:
    """Describe the samples in `template`. `rivals` are shapes of the wrapper's other templates."""
    template.pages = len(documents)
    data = [template.extract(document)[0] or {} for document in documents]
    least = _OUTLIER_SHARE * median(map(_filled_count, data))
    is_full = [_filled_count(record) >= least for record in data]
    full, records = list(compress(documents, is_full)), list(compress(data, is_full))
    profile(template.fields, records)
    if not main_is_decided:
        guess_main_list(template.fields)
    method = method_of(template)
    if checks_layout(method) or not (reads_tree(method) or all(map(_is_html, documents))):
        return
    template.ending = common_ending(documents)
    if isinstance(template, AutoTemplate):
        record_regions(template, full, records)
        record_places(template.fields, [document.tree for document in full])
    mark(template, full, list(compress(shapes, is_full)), rivals)
    empty_lists = [
        index
        for index, document in enumerate(documents)
        if not is_full[index] and is_empty_list(template, document, data[index])
    ]
    if empty_lists:
        profile(template.fields, records + [data[index] for index in empty_lists])
        template.frame_length = max(shapes[index].length for index in empty_lists)
    listed = main_list(template.fields)
    template.headings = find_headings(full, listed.seen) if listed else {}


def _filled_count(data: Record) -> int:
    return sum(map(bool, data.values()))


def _is_html(document: Document) -> bool:
    content = document.page.content
    return bool(re.search(_HTML_TAG, content) if isinstance(content, str) else re.search(_HTML_TAG.encode(), content))
