"""Find lists whose records are several siblings, or stand under group headings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, permutations

from unweave.auto.discover.nodes import SEPARATOR_TAGS, Node, Row, by_row
from unweave.auto.discover.repetition import Group
from unweave.auto.parameters import (
    ADVERT_DISTANCE,
    ALL_BUT_ACCIDENTS,
    EMPTY_PART_LENGTH,
    GROUP_SIZE,
    HALF,
    LEADER_LEAVES_PARTS_OUT,
    LEADER_NOT_FIRST,
    LEADER_SOMETIMES_MISSING,
    LIST_SIZE,
    MAJORITY,
    MOST,
    NEARLY_ALL,
    PROSE_LENGTH,
    ROWS_COMPARED,
    RUN_PART_SHARE,
    SOME,
)
from unweave.features.counting import commonest, mean, spread
from unweave.rules import TEXT, Run


@dataclass
class Listing:
    """The records of a list: the node that marks each, and all the nodes that they take up."""

    anchors: list[Node]
    taken: set[Node]
    run: Run | None = None
    headings: list[Node] = field(default_factory=list)
    label: str = ""


def carries_data(nodes: Sequence[Node]) -> bool:
    """Whether the nodes are more than separators, such as commas or "and"."""
    filled = [node for node in spread(nodes, ROWS_COMPARED) if node.holds_data()]
    if nodes[0].tag == TEXT:
        return len(filled) > SOME * min(len(nodes), ROWS_COMPARED) and len({node.text for node in filled}) > 1
    return len({node.text for node in filled}) > 1 or any(_links_or_shows(node) for node in filled)


def _links_or_shows(node: Node) -> bool:
    return node.tag in ("a", "img") or node.element.select_one("a[href], img") is not None


def largest_list(rows: Sequence[Row], repeated: Sequence[Group]) -> Listing | None:
    """The list that the largest of the `repeated` groups of elements belongs to."""
    filled = [group for group in repeated if carries_data(group.nodes)]
    elements = [group for group in filled if group.nodes[0].tag != TEXT]
    if not elements:
        return None
    largest = max(elements, key=lambda group: len(group.nodes) * _weight(group))
    parts = [
        group for group in filled if group is largest or _interleaved(group, largest) or _interleaved(largest, group)
    ]
    alone = Listing(largest.nodes, set(largest.nodes))
    headings: list[Node] = []
    leader = _leader(parts)
    others = [group for group in parts if group is not leader]
    if others and _is_heading(leader, others):
        headings, parts = leader.nodes, others
        leader = _leader(parts)
    if not any(_interleaved(group, leader) for group in parts if group is not leader):
        return Listing(leader.nodes, {*leader.nodes, *headings}, headings=headings) if leader is largest else alone
    if not _is_regular(leader, parts):
        return alone
    listing = _run(rows, leader, repeated, headings)
    # Parts that stand around something much larger, as two pagers do around a list, are no records.
    members = {node for group in repeated for node in group.nodes}
    between = sum(len(node.text) for node in listing.taken if node not in members)
    return listing if between < HALF * sum(len(node.text) for node in listing.taken) else alone


def _weight(group: Group) -> float:
    return mean(min(len(node.text), PROSE_LENGTH) + EMPTY_PART_LENGTH for node in spread(group.nodes, ROWS_COMPARED))


def _segments(leader: Group, others: Sequence[Group]) -> tuple[list[Counter[int]], int]:
    """How many nodes of each other group follow each node of `leader`, and how many stand before the first."""
    index = {node: number for number, group in enumerate(others) for node in group.nodes}
    segments: list[Counter[int]] = []
    before = 0
    for row in by_row([*leader.nodes, *index]):
        segment: Counter[int] | None = None
        for node in row:
            if node not in index:
                segments.append(segment := Counter())
            elif segment is None:
                before += 1
            else:
                segment[index[node]] += 1
    return segments, before


def _interleaved(group: Group, leader: Group) -> bool:
    """Whether `group` stands in a fair share of the gaps between the nodes of `leader`."""
    places = {(node.row, node.place) for node in group.nodes}
    gaps = [
        any((a.row, place) in places for place in range(a.place + 1, b.place))
        for row in by_row(leader.nodes)
        for a, b in pairwise(row)
    ]
    return mean(gaps) >= RUN_PART_SHARE


def _leader(parts: Sequence[Group]) -> Group:
    """The group that divides the others most regularly, and of equals the one that comes first."""
    usual_count = _record_count(parts)

    def fitness(group: Group) -> tuple[float, float]:
        others = [other for other in parts if other is not group]
        segments, before = _segments(group, others)
        _, regularity = commonest(frozenset(segment) for segment in segments)
        leading = len({node.row for node in group.nodes}) * len(others)
        left_out = max(0, before - leading) / sum(len(other.nodes) for other in parts)
        is_complete = mean(len(segment) for segment in segments) / (len(others) or 1)
        # A part that some records lack would divide the others into uneven heaps.
        faults = LEADER_LEAVES_PARTS_OUT * left_out
        if len(group.nodes) < usual_count:
            faults += LEADER_SOMETIMES_MISSING
        score = round(regularity + is_complete - faults, 1)
        return score - LEADER_NOT_FIRST if before > leading / 2 else score, -before

    return max((group for group in parts if group.nodes[0].tag != TEXT), key=fitness)


def _record_count(parts: Sequence[Group]) -> int:
    """How many records there are, if two of three or more parts tell that by taking turns without fail. Else 0."""
    elements = [group for group in parts if group.nodes[0].tag != TEXT]
    most = max(len(group.nodes) for group in elements)
    fullest = [group for group in elements if len(group.nodes) == most and len(elements) > 2]
    turns = (_segments(one, [other])[0] for one, other in permutations(fullest, 2))
    return most if any(all(segment[0] == 1 for segment in segments) for segments in turns) else 0


def _is_heading(leader: Group, others: Sequence[Group]) -> bool:
    if all(group.nodes[0].tag == TEXT for group in others) or not all(node.text for node in leader.nodes):
        return False
    segments, _ = _segments(leader, others)
    for number in range(len(others)):
        counts = [segment[number] for segment in segments]
        if mean(counts) < GROUP_SIZE or commonest(counts)[1] > NEARLY_ALL:
            return False
    is_plain = len(others) == 1 and not any(map(_has_parts, spread(others[0].nodes, ROWS_COMPARED)))
    return not is_plain and mean(map(bool, segments)) > ALL_BUT_ACCIDENTS


def _has_parts(node: Node) -> bool:
    return node.element.select_one("*") is not None


def _run(rows: Sequence[Row], leader: Group, repeated: Sequence[Group], headings: list[Node]) -> Listing:
    row_of = {row[0].row: row for row in rows if row}
    anchors, heading_nodes = set(leader.nodes), set(headings)
    gaps: list[Row] = []
    firsts: list[Row] = []
    lasts: list[Row] = []
    for number in dict.fromkeys(node.row for node in leader.nodes):
        stretches: list[Row] = [[]]
        for node in row_of[number]:
            if node in anchors:
                stretches.append([])
            elif node not in heading_nodes:
                stretches[-1].append(node)
        firsts.append(stretches[0])
        gaps += stretches[1:-1]
        lasts.append(stretches[-1])
    kinds = {node: number for number, group in enumerate(repeated) for node in group.nodes}
    lead = _lead(gaps, firsts, lasts, kinds, leader.nodes[0])
    tails = [gap[: len(gap) - len(lead)] for gap in gaps]
    tags = {node.tag for tail in tails for node in tail}
    lengths = sorted(sum(node.tag != TEXT for node in tail) for tail in tails)
    # The longest gaps hold more than a record: an advert, or the start of the next group.
    longest = lengths[int(len(lengths) * ALL_BUT_ACCIDENTS)] if lengths else 0
    taken = {*anchors, *headings, *(node for gap in gaps for node in gap)}
    taken.update(node for first in firsts for node in first[max(0, len(first) - len(lead)) :] if node.tag in lead)
    for last in lasts:
        room = longest
        for node in last:
            if node.tag != TEXT:
                room -= 1
            if node.tag not in tags or room < 0:
                break
            taken.add(node)
    return Listing(leader.nodes, taken, Run(tuple(sorted(tags)), longest, lead), headings)


def _lead(
    gaps: list[Row], firsts: list[Row], lasts: list[Row], kinds: dict[Node, int], anchor: Node
) -> tuple[str, ...]:
    """The tags at the end of each gap that belong to the next record."""
    if not gaps:
        return ()
    usual, _ = commonest(tuple((node.tag, kinds.get(node)) for node in gap) for gap in gaps)
    breaks = [place for place, (tag, _) in enumerate(usual) if tag in SEPARATOR_TAGS]
    lead: list[str] = []
    for back in range(1, len(usual) + 1):
        tag, kind = usual[-back]
        starts_first = mean(len(first) >= back and first[-back].tag == tag for first in firsts) > HALF
        place = len(usual) - back
        ends_last = mean(len(last) > place and kinds.get(last[place]) == kind for last in lasts) > HALF
        on_anchors_line = anchor.is_inline and bool(breaks) and place > breaks[-1]
        if tag in SEPARATOR_TAGS or not (starts_first and (on_anchors_line or not ends_last)):
            break
        lead.insert(0, tag)
    return tuple(lead)


def _is_regular(leader: Group, parts: Sequence[Group]) -> bool:
    """Whether the parts follow one another as a template writes them, and not as an author does."""
    others = [group for group in parts if group is not leader]
    segments, before = _segments(leader, others)
    distance = mean(max(segment.values(), default=0) for segment in segments)
    if distance > ADVERT_DISTANCE and not any(node.text for node in leader.nodes):
        return False
    usual = {number for number in range(len(others)) if mean(number in segment for segment in segments) >= HALF}
    agreement = mean(len(usual & segment.keys()) / (len(usual | segment.keys()) or 1) for segment in segments)
    per_row = len(segments) / len({node.row for node in leader.nodes})
    # One part may be a list of its own, but where several come any number of times there is no pattern.
    uneven = sum(
        commonest(segment[number] for segment in segments if number in segment)[1] < MAJORITY
        for number in usual
        if others[number].nodes[0].tag != TEXT
    )
    return (
        (agreement >= MOST or (not usual and len(others) == 1))
        and uneven < 2
        and per_row >= LIST_SIZE
        and before <= len(segments) * len(others)
    )
