"""Step 1: compare all samples at once, and group their nodes into slots and lists."""

from collections.abc import Sequence

from unweave.auto.discover.constants import drop_constants
from unweave.auto.discover.cutting import cut_slots
from unweave.auto.discover.descent import descend, scope_of
from unweave.auto.discover.facts import missed_facts
from unweave.auto.discover.metadata import metadata_slots
from unweave.auto.discover.nodes import Node
from unweave.auto.discover.scripts import add_script_data, json_candidates
from unweave.auto.discover.subheadings import join_groups
from unweave.auto.discover.tables import missed_tables, read_headers
from unweave.auto.discover.threads import join_threads
from unweave.auto.discover.variants import join_variants
from unweave.auto.discover.wholes import (
    drop_needless_wholes,
    drop_pieces_of_texts,
    drop_templates_as_texts,
    keep_paragraphs,
)
from unweave.auto.slots import Scope
from unweave.core.html import Document, Element

__all__ = [
    "Node",
    "add_script_data",
    "cut_slots",
    "discover",
    "drop_constants",
    "drop_needless_wholes",
    "drop_pieces_of_texts",
    "drop_templates_as_texts",
    "join_variants",
    "json_candidates",
    "keep_paragraphs",
    "read_headers",
    "scope_of",
]


def discover(documents: Sequence[Document], focus: set[Element] | None = None) -> Scope:
    """The slots of the template that made `documents`, or only those that have a node in `focus`.

    A descent finds most. Sweeps over the whole pages then add what it cannot see, because the ancestors differ.
    """
    pages = Scope([document.tree for document in documents], list(range(len(documents))))
    descend(pages, focus)
    if focus is None:
        join_groups(pages)
        pages.lists += [scope_of(rows, pages) for rows in missed_tables(pages)]
        pages.slots += [*missed_facts(pages), *metadata_slots(documents)]
    join_threads(pages, lambda nodes, outer, thread: scope_of(nodes, outer, thread=thread))
    return pages
