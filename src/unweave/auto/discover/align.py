"""Align the children of a slot's nodes with each other."""

from collections import Counter
from collections.abc import Iterator, Sequence

from unweave.auto.discover.families import families
from unweave.auto.discover.labels import sections
from unweave.auto.discover.nodes import Node, Row, by_row, is_rich, profile, repeats
from unweave.auto.discover.repetition import Group, groups
from unweave.auto.discover.runs import Listing, largest_list
from unweave.auto.discover.tables import blocks_of_rows, data_rows, is_row_of_headings
from unweave.auto.parameters import MOST
from unweave.features.counting import grouped
from unweave.features.similarity import overlap, similarity
from unweave.features.texts import has_letters_or_digits
from unweave.rules import TEXT, Run

# Records in a variant of their markup still share this much of it.
_VARIANT_LIKENESS = 0.45


def align(rows: Sequence[Row], label: str = "") -> Iterator[Group | Listing]:
    """The slots among the children in `rows`: single nodes, and lists."""
    if records := data_rows(rows):
        taken = set(records)
        others = families([node for row in rows for node in row if node not in taken and not is_row_of_headings(node)])
        yield from _slots(
            rows, [Group(records, many=True), *(group for each in others for group in groups(each))], label
        )
        return
    if blocks := blocks_of_rows(rows):
        run = Run(("tr",), max(map(len, blocks)) - 1)
        yield Listing([block[0] for block in blocks], {node for block in blocks for node in block}, run, label=label)
        return
    found = families([node for row in rows for node in row])
    if not any(map(repeats, found)):
        yield from (Group(family, label=label) for family in found)
        return
    distinct = [family for family in found if _is_distinct(family)]
    apart = {node for family in distinct for node in family}
    others = [family for family in found if family[0] not in apart]
    if not label and (split := sections([[node for node in row if node not in apart] for row in rows], others)):
        yield from map(Group, distinct)
        for words, parts in split:
            yield from _slots(parts, _groups(families([node for part in parts for node in part])), words)
    else:
        yield from _slots(rows, _groups(found), label)


def _groups(found: Sequence[Sequence[Node]]) -> list[Group]:
    return _with_variants([group for family in found for group in groups(family)])


def _is_distinct(family: Sequence[Node]) -> bool:
    """Whether its own markup tells this slot from its siblings, so that no label is needed."""
    first = family[0]
    is_marked = first.tag != TEXT and bool(first.element.attr("class") or first.element.attr("id"))
    return is_marked and not repeats(family) and len({node.text for node in family}) > 1


def _slots(rows: Sequence[Row], pending: list[Group], label: str) -> Iterator[Group | Listing]:
    while listing := largest_list(rows, [group for group in pending if group.many]):
        listing.label = label
        yield listing
        for group in pending:
            group.nodes = [node for node in group.nodes if node not in listing.taken]
            group.many &= repeats(group.nodes)
        pending = [group for group in pending if group.nodes]
    slot_of = {node: number for number, group in enumerate(pending) if not group.many for node in group.nodes}
    for group in pending:
        if not group.many:
            yield Group(group.nodes, label=group.label or label)
        elif group.nodes[0].tag == TEXT:
            yield from (Group(nodes, label=label) for nodes in _loose_texts(group.nodes, rows, slot_of))


def _loose_texts(texts: Sequence[Node], rows: Sequence[Row], slot_of: dict[Node, int]) -> list[list[Node]]:
    """Texts between elements, told apart by the element before them."""
    texts = [node for node in texts if has_letters_or_digits(node.text)]
    if not repeats(texts):
        return [texts] if texts else []
    at = {(node.row, node.place): node for row in rows for node in row}
    keys: dict[Node, tuple[object, int]] = {}
    for row in by_row(texts):
        seen: Counter[object] = Counter()
        for node in row:
            previous = at.get((node.row, node.place - 1))
            context = slot_of.get(previous) if previous and previous.tag != "br" else None
            seen[context] += 1
            keys[node] = context, seen[context]
    return list(grouped(texts, keys.__getitem__).values())


def _with_variants(found: list[Group]) -> list[Group]:
    """`found`, with each list of records joined by the groups that hold more such records."""
    found.sort(key=lambda group: -len(group.nodes))
    for group in [group for group in found if group.many and group.nodes[0].tag != TEXT]:
        if not group.nodes:
            continue
        model = profile(group.nodes)
        for other in found:
            if other is not group and other.nodes and not other.label and other.nodes[0].tag == group.nodes[0].tag:
                theirs = profile(other.nodes)
                is_lone_record = {node.row for node in group.nodes}.isdisjoint(node.row for node in other.nodes)
                are_rich = (
                    is_rich(group.nodes) and is_rich(other.nodes) and similarity(model, theirs) >= _VARIANT_LIKENESS
                )
                if (are_rich or is_lone_record) and overlap(model, theirs) >= MOST:
                    group.nodes = sorted(group.nodes + other.nodes, key=lambda node: (node.row, node.place))
                    other.nodes = []
    return [group for group in found if group.nodes]
