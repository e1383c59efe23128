"""Mend lists that the layout has divided."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from unweave.auto.discover.nodes import Node, is_rich, profile
from unweave.auto.discover.runs import Listing
from unweave.auto.discover.tables import by_table, have_like_headings
from unweave.auto.parameters import HALF, MAJORITY, NEAR_LEVELS, USUALLY
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.features.counting import glance, grouped
from unweave.features.markup import HEADING_TAGS, HEADINGS, is_generated, is_within, own_selector
from unweave.features.similarity import similarity


def by_kind_of_table(listing: Listing) -> list[Listing]:
    """`listing`, or a list for each kind of table that holds its rows."""
    kinds = by_table(listing.anchors)
    if len(kinds) == 1:
        return [listing]
    return [
        replace(listing, anchors=rows, headings=[node for node in listing.headings if node.row in parents])
        for rows in kinds
        if (parents := {node.row for node in rows})
    ]


def are_one_list(one: Listing, other: Listing) -> bool:
    """Whether two lists are alike, and stand in different records or side by side."""
    a, b = one.anchors, other.anchors
    if a[0].tag != b[0].tag or bool(one.run) != bool(other.run) or not have_like_headings(a[0].element, b[0].element):
        return False
    if similarity(profile(a), profile(b)) < MAJORITY and not _differ_in_hashes(a, b):
        return False
    mine, theirs = grouped(a, lambda node: node.owner), grouped(b, lambda node: node.owner)
    both = [owner for owner in mine if owner in theirs]
    if one.label != other.label or not (is_rich(a) or _way_up(a[0].element) == _way_up(b[0].element)):
        return False
    if both and (one.headings or other.headings):
        return False
    return all(
        _side_by_side([node.element for node in mine[owner]], [node.element for node in theirs[owner]])
        for owner in glance(both)
    )


def _differ_in_hashes(some: Sequence[Node], others: Sequence[Node]) -> bool:
    """Whether lists of different pages are alike but for generated classes, which some sites change on each page."""
    mine, theirs = ({name: 1.0 for name in profile(nodes) if not is_generated(name)} for nodes in (some, others))
    are_apart = {node.page for node in some}.isdisjoint(node.page for node in others)
    return are_apart and bool(mine) and similarity(mine, theirs) >= USUALLY


def _side_by_side(some: Sequence[Element], others: Sequence[Element]) -> bool:
    """Whether the two groups are near each other, with no heading between them."""
    ways = [[element, *element.ancestors][: NEAR_LEVELS + 1] for element in (some[-1], others[0])]
    meeting = next((node for node in ways[0] if node in ways[1]), None)
    if meeting is None:
        return False
    members = {*some, *others}
    inside = {heading for member in members for heading in member.select(HEADINGS)}
    marks = [
        element in members
        for element in meeting.select(f"{HEADINGS},{some[0].tag}")
        if element in members or (element.tag in HEADING_TAGS and element not in inside)
    ]
    return all(marks[marks.index(True) : len(marks) - marks[::-1].index(True)])


def outliers(listing: Listing, taken: set[Element]) -> list[Node]:
    """Records that stand just outside the list's container, as a first or featured one may."""
    anchors = listing.anchors
    select = own_selector([node.element for node in glance(anchors)])
    if listing.run or listing.headings or not select or not is_rich(anchors):
        return []
    model = profile(anchors)
    found = []
    for owner, nodes in grouped(anchors, lambda node: node.owner).items():
        members = [node.element for node in nodes]
        surroundings: Any = [*members[0].ancestors][:2][-1]
        for element in surroundings.select(select):
            node = Node(element, owner)
            is_free = not is_within(element, taken) and not element.select_one(select)
            if is_free and similarity(model, profile([node])) >= MAJORITY and _side_by_side(members, [element]):
                found.append(node)
    return found


def lifted(scope: Scope) -> Scope | None:
    """The list inside the records of `scope` in its place, if they hold nothing else, as the rows of a grid do."""
    if len(scope.lists) != 1 or scope.run or scope.headings or scope.records != scope.anchors:
        return None
    if any(len(set(slot.values.values())) > 1 for slot in scope.slots):
        return None

    def moved(part: Scope) -> Scope:
        return replace(part, owners=[scope.owners[owner] for owner in part.owners], rule=None, backup=None)

    [cells] = scope.lists
    return replace(
        moved(cells),
        headings=cells.headings and moved(cells.headings),
        label=scope.label,
        section=scope.section,
    )


def _way_up(element: Element) -> list[str]:
    return [
        f"{node.tag}.{node.attr('class')}"
        for node in islice((element, *element.ancestors), NEAR_LEVELS)
        if type(node) is Element
    ]


def first_picture(inner: Scope) -> Slot | None:
    """The first picture of each gallery, if `inner` is one. A row of a table has room for just one."""
    usual = [slot for slot in inner.slots if len(slot.values) >= HALF * len(inner.records)]
    pictures = next((slot for slot in usual if slot.attribute and slot.element.tag == "img"), None)
    has_text = any(not slot.attribute and len(set(slot.values.values())) > 1 for slot in usual)
    if pictures is None or has_text or inner.records != inner.anchors:
        return None
    firsts = {inner.owners[index]: index for index in sorted(pictures.values, reverse=True)}
    return replace(
        pictures,
        locations={owner: pictures.locations[firsts[owner]] for owner in sorted(firsts)},
        values={owner: pictures.values[firsts[owner]] for owner in sorted(firsts)},
    )
