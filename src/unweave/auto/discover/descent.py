"""Descend through all samples at once, from each slot to the slots of its children."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count

from unweave.auto.discover import inline, prose, tables
from unweave.auto.discover.align import align
from unweave.auto.discover.attributes import attribute_slots
from unweave.auto.discover.constants import is_main_content
from unweave.auto.discover.lists import are_one_list, by_kind_of_table, first_picture, lifted, outliers
from unweave.auto.discover.nodes import Node, Row, children, profile
from unweave.auto.discover.repetition import Group
from unweave.auto.discover.runs import Listing
from unweave.auto.parameters import CAPTION_LENGTH, FEW_RECORDS, LABELLED_LINE_LENGTH, SOME
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.features.counting import glance, mean
from unweave.features.labels import label_key
from unweave.features.markup import is_within, own_selector
from unweave.features.similarity import similarity
from unweave.features.texts import has_letters_or_digits
from unweave.rules import TEXT, Reading, Rule, Run, Thread, reader, records_of


def descend(pages: Scope, focus: set[Element] | None) -> None:
    """Fill `pages` with slots and lists, or only with those that have a node in `focus`."""
    bodies = [Node(body, page) for page, tree in enumerate(pages.records) if (body := tree.select_one("body"))]
    if bodies:
        _Descent(pages, focus).start_at(bodies, _Context())


def scope_of(nodes: Sequence[Node], outer: Scope, run: Run | None = None, thread: Thread | None = None) -> Scope:
    """The list whose records stand at `nodes`, with its slots."""
    nodes = sorted(nodes, key=lambda node: node.owner)
    anchors, owners = [node.element for node in nodes], [node.owner for node in nodes]
    columns = () if run or thread else tables.columns_of(anchors)
    records = list(records_of(anchors, Rule(run=run, columns=columns, thread=thread)))
    pages = [outer.pages[owner] for owner in owners]
    inner = Scope(records, pages, anchors, owners, run=run, columns=columns, thread=thread)
    _Descent(inner).start_at([Node(record, index) for index, record in enumerate(records)], _Context())
    return inner


@dataclass(frozen=True)
class _Context:
    """What the ancestors of a slot say about it."""

    label: str = ""
    """The nearest label, which may be that of a whole section."""
    is_labelled: bool = False
    """The label is that of this slot alone."""
    is_read: bool = False
    """Its text is already part of a value."""
    order: tuple[float, ...] = ()


class _Descent:
    """Fills one scope with slots and lists."""

    def __init__(self, scope: Scope, focus: set[Element] | None = None) -> None:
        self.scope, self.focus = scope, focus
        self.claimed: set[Element] = set()
        self.queue: list[tuple[int, int, list[Node], _Context]] = []
        self.tickets = count()
        self.listings: list[tuple[Listing, _Context]] = []
        self.orders: dict[Slot | Scope, tuple[float, ...]] = {}

    def start_at(self, roots: list[Node], context: _Context) -> None:
        self._enqueue(roots, context)
        while self.queue:
            _, _, nodes, context = heappop(self.queue)
            if nodes := [node for node in nodes if node.element not in self.claimed]:
                nodes = sorted(nodes + self._elsewhere(nodes), key=lambda node: node.owner)
                self.claimed.update(node.element for node in nodes)
                self._visit(nodes, context)
        self._add_lists()
        self.scope.slots.sort(key=self.orders.__getitem__)
        self.scope.lists.sort(key=self.orders.__getitem__)

    def _enqueue(self, nodes: list[Node], context: _Context) -> None:
        if not self._is_wanted(nodes):
            return
        # The fullest slots go first, and claim their nodes elsewhere before those become slots of their own.
        heappush(self.queue, (-len(nodes), next(self.tickets), nodes, context))

    def _is_wanted(self, nodes: Iterable[Node]) -> bool:
        return self.focus is None or any(node.element in self.focus for node in nodes)

    def _elsewhere(self, nodes: Sequence[Node]) -> list[Node]:
        """The same element in the records where it stands under other ancestors."""
        records = self.scope.records
        if len(nodes) == len(records) or not (select := own_selector([node.element for node in glance(nodes)])):
            return []
        if any(len(records[node.owner].select(select)) != 1 for node in glance(nodes)):
            return []
        having, model = {node.owner for node in nodes}, profile(nodes)
        others = [
            Node(found[0], owner)
            for owner, record in enumerate(records)
            if owner not in having and len(found := record.select(select)) == 1 and found[0] not in self.claimed
        ]
        return [node for node in others if "#" in select or similarity(model, profile([node])) >= SOME]

    def _visit(self, nodes: list[Node], context: _Context) -> None:
        if self._holds_no_data(nodes, context):
            return
        is_record = bool(self.scope.anchors) and _stands_for_record(nodes, self.scope)
        for slot in attribute_slots(nodes, is_record):
            self._add(slot, context)
        rows = self._rows(nodes)
        if nodes[0].tag == "table":
            rows = tables.with_row_groups_opened(rows)
        if decorating := inline.decorating_kinds(rows):
            rows = self._rows(nodes, lambda child: inline.inline_kind(child) in decorating)
        if not context.is_read:
            is_fact = context.is_labelled or nodes[0].tag == "dd"
            is_one = inline.is_one_value(nodes, rows) or (is_fact and inline.are_measures(nodes, rows))
            if reading := "text" if is_one else inline.reading_of_lines(rows):
                self._add_value(nodes, context, reading)
                context = replace(context, is_read=True)
            elif prose.is_document(rows):
                self._add_outline(rows, context)
                rows = self._read_prose(nodes, rows, context)
            elif prose.is_prose(rows):
                rows = self._read_prose(nodes, rows, context)
            elif prose.may_be_prose(nodes, rows):
                self._add_text(nodes, prose.template_parts(nodes, rows), context, has_parts=True)
            elif inline.may_be_one_value(nodes, rows, context.label if context.is_labelled else ""):
                self._add_value(nodes, context, "text", has_parts=True)
        if context.is_read:
            rows = [[node for node in row if node.tag not in (TEXT, "br")] for row in rows]
        self._descend(rows, inline.stop_selector(rows, decorating), context)

    def _holds_no_data(self, nodes: Sequence[Node], context: _Context) -> bool:
        """Whether the nodes never change, or only one of many records has them and nothing calls them data."""
        if len(nodes) > 1:
            return _is_constant(nodes) and (bool(self.scope.anchors) or not is_main_content([nodes[0].element]))
        return len(self.scope.records) > FEW_RECORDS and not context.is_labelled and not _is_classed_leaf(nodes[0])

    def _rows(self, nodes: Sequence[Node], decorates: Callable[[Element], bool] | None = None) -> list[Row]:
        return [children(node, row, self.scope.pages[node.owner], decorates) for row, node in enumerate(nodes)]

    def _descend(self, rows: Sequence[Row], stop: str, context: _Context) -> None:
        parts = list(align(rows))
        is_alone = context.is_labelled and sum(has_letters_or_digits(_first(part).text) for part in parts) <= 2
        sizes = Counter(part.label for part in parts if _first(part).text)
        for part in parts:
            members = part.nodes if isinstance(part, Group) else part.anchors
            place = mean(node.place for node in members)
            is_labelled = (
                sizes[part.label] == 1 and len(_first(part).text) <= LABELLED_LINE_LENGTH if part.label else is_alone
            )
            inner = replace(
                context, label=part.label or context.label, is_labelled=is_labelled, order=(*context.order, place)
            )
            if isinstance(part, Listing):
                if not context.is_read:
                    self.listings += ((listing, inner) for listing in by_kind_of_table(part))
            elif members[0].tag == TEXT:
                values = {node.owner: node.text for node in members}
                self._add(Slot({node.owner: node.location for node in members}, values, stop=stop), inner)
            elif members[0].tag != "br":
                self._enqueue(members, inner)

    def _read_prose(self, nodes: list[Node], rows: list[Row], context: _Context) -> list[Row]:
        """Read paragraphs as one value, and return the template's own parts that stand among them."""
        parts = prose.template_parts(nodes, rows)
        self._add_text(nodes, parts, context)
        kept = {node for members in parts.values() for node in members}
        return [[node for node in row if node in kept] for row in rows]

    def _add_text(
        self, nodes: list[Node], parts: dict[str, list[Node]], context: _Context, has_parts: bool = False
    ) -> None:
        """Add an author's text without the template's `parts`, and also with those that read as its paragraphs."""
        self._add_value(nodes, context, "own" if parts else "text", ", ".join(parts), has_parts)
        others = [select for select, members in parts.items() if not prose.are_paragraphs(members)]
        if len(others) < len(parts):
            self._add_value(nodes, context, "own" if others else "text", ", ".join(others), has_parts=True)

    def _add_outline(self, rows: Sequence[Row], context: _Context) -> None:
        if headings := prose.outline(rows):
            listing = Listing(headings, set(headings))
            self.listings.append((listing, replace(context, label="Headings", is_labelled=True)))

    def _add_value(
        self, nodes: Sequence[Node], context: _Context, read: Reading, stop: str = "", has_parts: bool = False
    ) -> None:
        slot = Slot({}, {}, read=read, stop=stop, has_parts=has_parts)
        value_of = reader(Rule(read=read, stop=stop))
        for node in prose.outermost(nodes, self.scope) if read == "text" else nodes:
            if value := node.text if read == "text" else value_of(node.element):
                slot.locations[node.owner], slot.values[node.owner] = node.location, value
        slot.is_sometimes_empty = len(slot.values) < len(nodes)
        if slot.values:
            self._add(slot, context)

    def _add(self, slot: Slot, context: _Context) -> None:
        slot.section = context.label
        slot.label = context.label if context.is_labelled else ""
        self.scope.slots.append(slot)
        # An element's text comes before its attributes, and both before its children.
        self.orders[slot] = (*context.order, -1 if slot.attribute else -2)

    def _add_lists(self) -> None:
        joined: list[tuple[Listing, _Context]] = []
        for listing, context in sorted(self.listings, key=lambda pair: pair[1].order):
            alike = (other for other, theirs in joined if _may_be_one(theirs, context))
            if whole := next((other for other in alike if are_one_list(other, listing)), None):
                whole.anchors, whole.headings = whole.anchors + listing.anchors, whole.headings + listing.headings
            else:
                joined.append((listing, context))
        taken = {node.element for listing, _ in joined for node in listing.anchors}
        for listing, _ in joined:
            if found := outliers(listing, taken):
                listing.anchors = listing.anchors + found
                taken.update(node.element for node in found)
                self._forget({node.element for node in found})
        for listing, context in joined:
            if self._is_wanted(listing.taken) or self._is_wanted(listing.anchors):
                self._add_list(listing, context)

    def _forget(self, records: set[Element]) -> None:
        """Take the values inside `records` from the slots that had them, because a list now does."""
        for slot in self.scope.slots:
            for owner, location in list(slot.locations.items()):
                if is_within(location.element, records):
                    del slot.locations[owner], slot.values[owner]

    def _add_list(self, listing: Listing, context: _Context) -> None:
        inner = scope_of(listing.anchors, self.scope, listing.run)
        inner.label = context.label if context.is_labelled else ""
        inner.section = context.label
        if listing.headings:
            inner.headings = scope_of(listing.headings, self.scope)
        inner = lifted(inner) or inner
        self.scope.lists.append(inner)
        self.orders[inner] = context.order
        if picture := first_picture(inner):
            self._add(picture, context)


def _is_constant(nodes: Sequence[Node]) -> bool:
    first = nodes[0].element.text
    return len(nodes[0].text) > CAPTION_LENGTH and all(node.element.text == first for node in nodes)


def _may_be_one(one: _Context, other: _Context) -> bool:
    """Whether two lists may be parts of one, as far as their labels can tell."""
    are_named = bool(one.label and other.label) and (one.is_labelled or other.is_labelled)
    return not are_named or label_key(one.label) == label_key(other.label)


def _stands_for_record(nodes: Sequence[Node], scope: Scope) -> bool:
    """Whether these are a list's records, or elements that hold nearly all of them."""
    some = glance(nodes)
    if some[0].element == scope.records[some[0].owner]:
        return True
    pairs = [(node.element, scope.records[node.owner]) for node in some]
    if any(element.parent != record for element, record in pairs):
        return False
    return bool(scope.run) or all(record.text.strip() == element.text.strip() for element, record in pairs)


def _first(part: Group | Listing) -> Node:
    return (part.nodes if isinstance(part, Group) else part.anchors)[0]


def _is_classed_leaf(node: Node) -> bool:
    return bool(node.element.attr("class")) and node.element.select_one("*") is None
