"""Sort the children of a slot into families: nodes whose tag, classes and structure suggest one origin."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from unweave.auto.discover.nodes import Node, is_rich, profile, repeats
from unweave.auto.parameters import BEYOND_CHANCE
from unweave.core.html import Element
from unweave.core.values import kind_of
from unweave.features.counting import grouped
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
from unweave.rules import TEXT

# Structures this alike come from one template, whatever their classes.
_ALIKE = 0.55
# Where classes already agree, structure need only not contradict them.
_NOT_UNLIKE = 0.3
# Two nodes that stand side by side once in each parent are usually two fields, so they must be nearly the same.
_TWINS = 0.7
# Comparing every family with every other is quadratic, and the large ones come first.
_FAMILIES_TRIED = 40


@dataclass
class _Family:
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


def families(nodes: Sequence[Node]) -> list[list[Node]]:
    found: list[list[Node]] = []
    parents = len({node.row for node in nodes})
    for (tag, _), same_tag in grouped(nodes, lambda node: (node.tag, _is_former_price(node))).items():
        if tag == TEXT or len(same_tag) == 1 or (tag in CELL_TAGS and repeats(same_tag)):
            found.append(same_tag)
        else:
            found += (family.nodes for family in _merged(_by_signature(same_tag), parents))
    return found


def _is_former_price(node: Node) -> bool:
    return node.tag not in (TEXT, *CELL_TAGS) and kind_of(node.text) == "money" and is_former_price(node.element)


def _by_signature(nodes: Sequence[Node]) -> list[_Family]:
    ids = [without_serials(node.element.attr("id") or "") for node in nodes]
    id_counts = Counter(ids)
    signatures: dict[tuple[str, str], list[Node]] = {}
    for node, own_id in zip(nodes, ids, strict=True):
        element = node.element
        name = next(filter(None, map(element.attr, NAMING_ATTRIBUTES)), own_id if id_counts[own_id] > 1 else "")
        signatures.setdefault((element.attr("class") or "", without_serials(name)), []).append(node)
    ignored = _per_page_classes(signatures.values())
    merged = grouped(signatures.items(), lambda item: (_class_set(item[1][0], ignored), item[0][1]))
    return [_Family([node for _, part in parts for node in part], *key) for key, parts in merged.items()]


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


def _merged(candidates: list[_Family], parents: int) -> list[_Family]:
    merged: list[_Family] = []
    for candidate in sorted(candidates, key=lambda family: -len(family.nodes)):
        scored = [(_affinity(family, candidate, parents), family) for family in merged[:_FAMILIES_TRIED]]
        affinity, family = max(scored, key=lambda pair: pair[0], default=(0, candidate))
        if affinity > 0:
            family.nodes += candidate.nodes
            family.rows |= candidate.rows
        else:
            merged.append(candidate)
    return merged


def _affinity(family: _Family, other: _Family, parents: int) -> float:
    """How well `other` fits into `family`, or 0 if it does not."""
    shared = len(family.classes & other.classes) / (len(family.classes | other.classes) or 1)
    same_name = bool(family.name) and family.name == other.name
    named_apart = bool(family.name and other.name) and not same_name
    is_list = len(family.rows) < len(family.nodes) or len(other.rows) < len(other.nodes)
    alike = similarity(family.profile, other.profile)
    rich = family.is_rich and other.is_rich
    if named_apart:
        fits = rich and alike >= _TWINS and is_list
    elif not family.rows & other.rows:
        related = shared > 0 or same_name or family.classes == other.classes
        fits = (
            same_name
            or _differ_in_state(family, other, parents)
            or (
                alike >= _NOT_UNLIKE
                if related
                else alike >= _ALIKE and (rich or not other.classes or not family.classes)
            )
        )
    elif rich and is_list:
        fits = alike >= _ALIKE or (
            shared > 0 and alike >= _NOT_UNLIKE and overlap(family.profile, other.profile) >= _TWINS
        )
    elif rich:
        fits = alike >= _TWINS
    else:
        is_variant = family.classes <= other.classes or other.classes <= family.classes
        is_item = family.nodes[0].tag in ("li", "tr")
        fits = is_list and alike >= _ALIKE and (is_item or (shared > 0 and is_variant) or shared >= _NOT_UNLIKE)
    return 1 + alike + shared + int(same_name) if fits else 0


def _differ_in_state(one: _Family, other: _Family, parents: int) -> bool:
    """Whether two plain kinds of node that never share a parent are one, whose class tells its state."""
    if one.is_rich or other.is_rich:
        return False
    if any(map(is_meaningful, one.classes & other.classes)):
        return True
    firsts = (one.nodes[0], other.nodes[0])
    if not all(node.text for node in firsts) or similarity(one.profile, other.profile) < _ALIKE:
        return False
    fill_parents = all(
        type(parent := node.element.parent) is Element and seen_text(parent) == node.text for node in firsts
    )
    stems = [{words_in(name)[:-1] for name in family.classes} - {()} for family in (one, other)]
    # So many parents would have both, if they were two optional facts.
    expected_together = len(one.rows) * len(other.rows) / parents
    return fill_parents or expected_together >= (1 if stems[0] & stems[1] else BEYOND_CHANCE)
