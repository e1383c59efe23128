"""Align the children of a slot's nodes: cluster them by their markup, and find the slots and lists among them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from unweave.auto.discover.labels import sections
from unweave.auto.discover.nodes import Node, Row, by_row, is_rich, profile, repeats
from unweave.auto.discover.repetition import Group, groups
from unweave.auto.discover.runs import Listing, largest_list
from unweave.auto.discover.tables import blocks_of_rows, data_rows, is_row_of_headings
from unweave.auto.parameters import EXCLUSIVE_RECORDS, KINDS_TRIED, MOST, ONE_TEMPLATE, SOME, VARIANT_SIMILARITY
from unweave.core.html import Element
from unweave.core.values import kind_of
from unweave.features.counting import grouped
from unweave.features.labels import label_key, leading_label
from unweave.features.markup import (
    CELL_TAGS,
    NAMING_ATTRIBUTES,
    classes_of,
    is_former_price,
    is_generated,
    is_meaningful,
    without_serials,
    words_in,
)
from unweave.features.memory import seen_text
from unweave.features.similarity import Profile, overlap, similarity
from unweave.features.texts import has_letters_or_digits
from unweave.rules import TEXT, Run


def align(rows: Sequence[Row], label: str = "") -> Iterator[Group | Listing]:
    """The slots among the children in `rows`: single nodes, and lists."""
    if records := data_rows(rows):
        taken = set(records)
        others = by_markup([node for row in rows for node in row if node not in taken and not is_row_of_headings(node)])
        yield from _slots(
            rows, [Group(records, many=True), *(group for each in others for group in groups(each))], label
        )
        return
    if blocks := blocks_of_rows(rows):
        run = Run(("tr",), max(map(len, blocks)) - 1)
        yield Listing([block[0] for block in blocks], {node for block in blocks for node in block}, run, label=label)
        return
    found = by_markup([node for row in rows for node in row])
    if not any(map(repeats, found)):
        yield from (Group(cluster, label=label) for cluster in found)
        return
    if not label and (split := sections(rows, found)):
        for words, parts in split:
            yield from _slots(parts, _groups(by_markup([node for part in parts for node in part])), words)
    else:
        yield from _slots(rows, _groups(found), label)


def _groups(found: Sequence[Sequence[Node]]) -> list[Group]:
    return _with_variants([group for cluster in found for group in groups(cluster)])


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
                    is_rich(group.nodes) and is_rich(other.nodes) and similarity(model, theirs) >= VARIANT_SIMILARITY
                )
                if (are_rich or is_lone_record) and overlap(model, theirs) >= MOST:
                    group.nodes = sorted(group.nodes + other.nodes, key=lambda node: (node.row, node.place))
                    other.nodes = []
    return [group for group in found if group.nodes]


@dataclass
class _Cluster:
    nodes: list[Node]
    classes: frozenset[str]
    name: str

    def __post_init__(self) -> None:
        self.rows = {node.row for node in self.nodes}

    @cached_property
    def profile(self) -> Profile:
        return profile(self.nodes)

    @cached_property
    def is_rich(self) -> bool:
        return is_rich(self.nodes)


def by_markup(nodes: Sequence[Node]) -> list[list[Node]]:
    """`nodes` in clusters whose tag, classes and structure suggest one origin."""
    found: list[list[Node]] = []
    parents = len({node.row for node in nodes})
    for (tag, _), same_tag in grouped(nodes, lambda node: (node.tag, _is_former_price(node))).items():
        if tag == TEXT or len(same_tag) == 1 or (tag in CELL_TAGS and repeats(same_tag)):
            found.append(same_tag)
        else:
            found += (cluster.nodes for cluster in _merged(_by_signature(same_tag), parents))
    return found


def _is_former_price(node: Node) -> bool:
    return node.tag not in (TEXT, *CELL_TAGS) and kind_of(node.text) == "money" and is_former_price(node.element)


def _by_signature(nodes: Sequence[Node]) -> list[_Cluster]:
    ids = [without_serials(node.element.attr("id") or "") for node in nodes]
    id_counts = Counter(ids)
    signatures: dict[tuple[str, str], list[Node]] = {}
    for node, own_id in zip(nodes, ids, strict=True):
        element = node.element
        name = next(filter(None, map(element.attr, NAMING_ATTRIBUTES)), own_id if id_counts[own_id] > 1 else "")
        signatures.setdefault((element.attr("class") or "", without_serials(name)), []).append(node)
    ignored = _per_page_classes(signatures.values())
    merged = grouped(signatures.items(), lambda item: (_class_set(item[1][0], ignored), item[0][1]))
    return [_Cluster([node for _, part in parts for node in part], *key) for key, parts in merged.items()]


def _class_set(node: Node, ignored: set[str]) -> frozenset[str]:
    return frozenset(without_serials(name) for name in classes_of(node.element) if name not in ignored)


def _per_page_classes(alike: Iterable[list[Node]]) -> set[str]:
    """The generated classes, if each page has its own, as where a site changes them to hinder scrapers."""
    pages: dict[str, set[int]] = {}
    for nodes in alike:
        for name in filter(is_generated, classes_of(nodes[0].element)):
            pages.setdefault(name, set()).update(node.page for node in nodes)
    is_per_page = all(len(own) == 1 for own in pages.values()) and len({*chain(*pages.values())}) > 1
    return set(pages) if is_per_page else set()


def _merged(candidates: list[_Cluster], parents: int) -> list[_Cluster]:
    merged: list[_Cluster] = []
    for candidate in sorted(candidates, key=lambda cluster: -len(cluster.nodes)):
        scored = [(_affinity(cluster, candidate, parents), cluster) for cluster in merged[:KINDS_TRIED]]
        affinity, cluster = max(scored, key=lambda pair: pair[0], default=(0, candidate))
        if affinity > 0:
            cluster.nodes += candidate.nodes
            cluster.rows |= candidate.rows
        else:
            merged.append(candidate)
    return merged


def _affinity(cluster: _Cluster, other: _Cluster, parents: int) -> float:
    """How well `other` fits into `cluster`, or 0 if it does not."""
    shared = len(cluster.classes & other.classes) / (len(cluster.classes | other.classes) or 1)
    same_name = bool(cluster.name) and cluster.name == other.name
    named_apart = bool(cluster.name and other.name) and not same_name
    is_list = len(cluster.rows) < len(cluster.nodes) or len(other.rows) < len(other.nodes)
    alike = similarity(cluster.profile, other.profile)
    rich = cluster.is_rich and other.is_rich
    if named_apart:
        fits = rich and alike >= MOST and is_list
    elif not cluster.rows & other.rows:
        related = shared > 0 or same_name or cluster.classes == other.classes
        fits = (
            same_name
            or _differ_in_state(cluster, other, parents)
            or (
                alike >= SOME
                if related
                else alike >= ONE_TEMPLATE and (rich or not other.classes or not cluster.classes)
            )
        )
    elif rich and is_list:
        fits = alike >= ONE_TEMPLATE or (
            shared > 0 and alike >= SOME and overlap(cluster.profile, other.profile) >= MOST
        )
    elif rich:
        fits = alike >= MOST
    else:
        is_variant = cluster.classes <= other.classes or other.classes <= cluster.classes
        is_item = cluster.nodes[0].tag in ("li", "tr")
        fits = is_list and alike >= ONE_TEMPLATE and (is_item or (shared > 0 and is_variant) or shared >= SOME)
    return (2 if same_name else 1) + alike + shared if fits else 0


def _differ_in_state(one: _Cluster, other: _Cluster, parents: int) -> bool:
    """Whether two plain kinds of node that never share a parent are one, whose class tells its state."""
    labels = {label_key(leading_label(cluster.nodes[0].text)) for cluster in (one, other)} - {""}
    if one.is_rich or other.is_rich or len(labels) > 1:
        return False
    if any(map(is_meaningful, one.classes & other.classes)):
        return True
    firsts = (one.nodes[0], other.nodes[0])
    if not all(node.text for node in firsts) or similarity(one.profile, other.profile) < ONE_TEMPLATE:
        return False
    fill_parents = all(
        type(parent := node.element.parent) is Element and seen_text(parent) == node.text for node in firsts
    )
    stems = [{words_in(name)[:-1] for name in cluster.classes} - {()} for cluster in (one, other)]
    # So many parents would have both, if they were two optional facts.
    expected_together = len(one.rows) * len(other.rows) / parents
    return fill_parents or expected_together >= (1 if stems[0] & stems[1] else EXCLUSIVE_RECORDS)
