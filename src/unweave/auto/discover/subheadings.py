"""Lists whose items stand in groups under subheadings, as the ingredients of a recipe do.

The descent takes a subheading that recurs for a label, and a page without any for another template. This sweep
collects the items wherever the way to their list is the same.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from unweave.auto.discover.descent import scope_of
from unweave.auto.discover.nodes import Node
from unweave.auto.discover.runs import Listing
from unweave.auto.parameters import GROUP_SIZE, HALF, NEARLY_ALL, SOME, USUALLY
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.features.counting import commonest, grouped, mean
from unweave.features.labels import COLONS, could_be_label, label_key
from unweave.features.markup import HEADING_TAGS, HEADINGS, classes_of, element_before, is_within, path_of
from unweave.features.memory import seen_text

_BOLD = f"b, strong, {HEADINGS}"


def join_groups(pages: Scope) -> None:
    """Make one list of the groups under subheadings, where those differ from page to page."""
    containers = [
        Node(element, page)
        for page, tree in enumerate(pages.records)
        for element in tree.select(":is(ul, ol):not(:is(nav, li, footer) *)")
    ]
    for alike in grouped(containers, lambda node: path_of(node.element)).values():
        items = [Node(item, node.owner) for node in alike for item in node.element.select(":scope > li")]
        headings = _before(alike) or _among(items)
        if _head_groups(headings, items):
            taken = set(headings)
            _put_in_place(
                Listing([node for node in items if node not in taken], {*items, *headings}, headings=headings), pages
            )


def _before(containers: Sequence[Node]) -> list[Node]:
    """The like headings that stand just before the containers, or [] if a page has several without."""
    found = [
        Node(heading, node.owner)
        for node in containers
        if (heading := element_before(node.element)) and _is_heading(heading)
    ]
    lists, headed = (Counter(node.owner for node in nodes) for nodes in (containers, found))
    # The first group often has none.
    is_regular = mean(headed[page] >= count - 1 for page, count in lists.items()) >= NEARLY_ALL
    return found if found and is_regular and commonest(node.tag for node in found)[1] >= NEARLY_ALL else []


def _among(items: Sequence[Node]) -> list[Node]:
    """The items that are the headings of those after them, by a markup of their own."""
    kinds = grouped(items, lambda node: (_is_heading(node.element), *classes_of(node.element)))
    for same in kinds.values() if len(kinds) > 1 else ():
        members = {node.element for node in same}
        lists = {node.element.parent for node in same}
        leads = mean(parent is not None and parent.select_one(":scope > li") in members for parent in lists) >= HALF
        are_apart = not any(element_before(node.element) in members for node in same)
        # Stripes and the first cell of each line of a grid come at even distances.
        gaps = [place for place, node in enumerate(items) if node.element in members]
        is_uneven = len({b - a for a, b in pairwise(gaps) if items[a].owner == items[b].owner}) > 1
        if (
            leads
            and are_apart
            and is_uneven
            and all(could_be_label(node.text) and not node.element.select_one("a") for node in same)
        ):
            return same
    return []


def _is_heading(element: Element) -> bool:
    text = seen_text(element)
    bold = element.select_one(_BOLD)
    is_marked = (
        element.tag in HEADING_TAGS - {"h1"} or text.endswith(COLONS) or (bold is not None and seen_text(bold) == text)
    )
    return could_be_label(text) and is_marked


def _head_groups(headings: Sequence[Node], items: Sequence[Node]) -> bool:
    """Whether pages have several headings, over several items each, and not the same ones as a template would give."""
    on_page = Counter(node.owner for node in headings)
    pages = len({node.owner for node in items})
    if (
        pages < 2
        or sum(count > 1 for count in on_page.values()) < SOME * pages
        or len(items) < GROUP_SIZE * len(headings)
    ):
        return False
    pages_with = Counter(key for key, _ in {(label_key(node.text), node.owner) for node in headings})
    return mean(pages_with[label_key(node.text)] >= max(2, USUALLY * len(on_page)) for node in headings) < HALF


def _put_in_place(listing: Listing, pages: Scope) -> None:
    """Add a list with headings in the place of the slots and lists that hold parts of it, unless one holds it all."""
    items = {node.element for node in listing.anchors}
    parts = {node.element for node in listing.taken}
    around = {ancestor for item in items for ancestor in item.ancestors}
    for inner in pages.lists:
        records = set(inner.anchors)
        held = mean(is_within(node.element, records) for node in (listing.headings if inner.run else listing.anchors))
        is_whole = held == 1 and (not inner.run or len(inner.anchors) >= len({item.parent for item in items}))
        # A record with several fields of its own is more than a group.
        if (is_whole and (inner.headings or records.isdisjoint(items))) or (
            held >= HALF and records.isdisjoint(items) and len(inner.slots) > 2
        ):
            return
    whole = scope_of(listing.anchors, pages)
    whole.headings = scope_of(listing.headings, pages)
    pages.lists = [
        inner
        for inner in pages.lists
        if not all(anchor in parts or (anchor in around and len(inner.slots) <= 1) for anchor in inner.anchors)
    ]
    pages.slots = [slot for slot in pages.slots if not (slot.locations and is_within(slot.element, parts))]
    pages.lists.append(whole)
