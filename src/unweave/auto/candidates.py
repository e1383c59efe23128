"""Steps 1 and 2 together: every list and slot of the samples, each with its rule."""

from collections.abc import Sequence

from unweave.auto.discover import (
    add_script_data,
    cut_slots,
    discover,
    drop_constants,
    drop_needless_wholes,
    drop_pieces_of_texts,
    drop_templates_as_texts,
    join_variants,
    json_candidates,
    keep_paragraphs,
    read_headers,
)
from unweave.auto.locate import locate
from unweave.auto.slots import Scope
from unweave.core.html import Document


def candidates(documents: Sequence[Document]) -> Scope:
    """All that `documents` could give, with no judgement of its worth."""
    if all(document.is_json for document in documents):
        return json_candidates(documents)
    pages = discover(documents)
    drop_constants(pages)
    for scope in pages.nested():
        drop_templates_as_texts(scope)
        drop_pieces_of_texts(scope)
    pages = locate(pages)
    for scope in pages.nested():
        join_variants(scope)
        read_headers(scope)
        cut_slots(scope)
        drop_needless_wholes(scope)
        keep_paragraphs(scope)
    drop_constants(pages)
    add_script_data(pages)
    return pages
