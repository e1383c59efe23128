"""Lists that discovery did not find, made from the places of the examples' values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from unweave.auto.discover.explore import scope_of
from unweave.auto.discover.nodes import Node, similarity_of
from unweave.auto.examples.cases import Case, leaves
from unweave.auto.examples.occurrences import Occurrence, lineage, peers
from unweave.auto.examples.pairing import Match
from unweave.auto.locate import locate_list
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.features.counting import glance
from unweave.rules import Place, Rule, Run, finder

# A sibling that is this much like an example's element is a record too.
_ALIKE = 0.4
_EXAMPLES_READ = 12
# A record of more siblings than this is a section of the page.
_LONGEST_RUN = 6


def lengthened(match: Match, scope: Scope) -> Iterator[Scope]:
    """The list of `match`, with records that take in the siblings which hold the values that they lack."""
    inner, anchors = match.scope, set(match.scope.anchors)
    if inner.run or not anchors:
        return

    def between(siblings: Iterable[Place]) -> list[Element]:
        elements = (node for node in siblings if type(node) is Element)
        return list(islice(takewhile(lambda node: node not in anchors, elements), _LONGEST_RUN))

    # What stands before only some of the records is their heading.
    may_lead = all(between(anchor.previous_siblings) for anchor in glance(inner.anchors))
    after: list[str] = []
    lead: list[str] = []
    for case, value in match.lacking():
        holding = {
            node for each in case.holder.index.find(value) if each.location for node in lineage(each.location.element)
        }
        anchor = inner.anchors[case.number]
        if not holding.isdisjoint(following := between(anchor.next_siblings)):
            after = max(after, [node.tag for node in following], key=len)
        elif may_lead and not holding.isdisjoint(preceding := between(anchor.previous_siblings)):
            farthest = next(place for place, node in enumerate(preceding) if node in holding)
            lead = max(lead, [node.tag for node in preceding[farthest::-1]], key=len)
    if after or lead:
        nodes = [Node(anchor, owner) for anchor, owner in zip(inner.anchors, inner.owners, strict=True)]
        yield scope_of(nodes, scope, Run(tuple(sorted(set(after))), len(after), tuple(lead)))


def widened(match: Match, scope: Scope) -> Iterator[Scope]:
    """The list of all elements that stand on the same path as the records of `match`."""
    anchors = match.scope.anchors
    owners = {
        peer: case.holder.number for case in match.cases for peer in peers(anchors[case.number], case.holder.place)
    }
    yield from _grown(owners, scope, match.scope.run)


def _occurrences(name: str, cases: Sequence[Case]) -> Iterator[tuple[Case, list[list[Occurrence]]]]:
    """For each example record, the places of each of its values."""
    for case in cases:
        for data in case.values(name)[:_EXAMPLES_READ]:
            yield case, [case.index.find(value) for value in leaves(data)]


def around_values(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Scope]:
    """The list of the smallest elements that hold each example's values, and of their like siblings."""
    owners: dict[Element, int] = {}
    for case, found in _occurrences(name, cases):
        if (holder := _smallest_holder(found)) is not None and holder != case.place:
            owners[holder] = case.number
    for holder, owner in list(owners.items()):
        for sibling in holder.parent.children if holder.parent else ():
            if type(sibling) is Element and sibling not in owners and are_alike(holder, sibling):
                owners[sibling] = owner
    yield from _grown(owners, scope)


def _grown(owners: dict[Element, int], scope: Scope, run: Run | None = None) -> Iterator[Scope]:
    """The list that a rule for some of its records finds in all of `scope`."""
    seed = Scope([], [], list(owners), list(owners.values()), judged=set(owners.values()), run=run)
    if owners:
        locate_list(seed, scope.records)
    if seed.rule:
        find = finder(seed.rule)
        nodes = [Node(element, number) for number, record in enumerate(scope.records) for element in find(record)]
        if nodes:
            yield replace(scope_of(nodes, scope, run), rule=seed.rule)


def are_alike(one: Element, other: Element) -> bool:
    return one.tag == other.tag and similarity_of(Node(one, 0), Node(other, 0)) >= _ALIKE


def _smallest_holder(found: Sequence[Sequence[Occurrence]]) -> Element | None:
    """The smallest element that has a place of each value that is in the page's body at all."""
    around = [
        dict.fromkeys(node for each in occurrences if (element := each.body_element) for node in lineage(element))
        for occurrences in found
    ]
    first, *others = [*filter(None, around)] or [{}]
    shared = (node for node in first if node.tag != "html" and all(node in other for other in others))
    return min(shared, key=lambda node: len(node.text), default=None)


def in_json(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Scope]:
    """The JSON objects that hold each example's values."""
    rules: Counter[Rule] = Counter()
    for _, found in _occurrences(name, cases):
        holding = [{id(holder) for each in occurrences for holder in each.holders} for occurrences in found]
        for first in found[0] if found else ():
            depth = sum(all(id(holder) in each for each in holding) for holder in first.holders) - 1
            if first.json and depth > 0:
                rules[Rule(first.json.css, json=first.json.json[:depth])] += 1
    if rules:
        rule = max(rules, key=lambda rule: (rules[rule], len(rule.json)))
        found_in = enumerate(map(finder(rule), scope.records))
        pairs = [(number, item) for number, items in found_in for item in items if isinstance(item, dict)]
        owners = [number for number, _ in pairs]
        yield Scope([item for _, item in pairs], [scope.pages[number] for number in owners], [], owners, rule=rule)
