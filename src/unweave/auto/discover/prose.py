"""Recognise the paragraphs, messages and documents that an author wrote, which are read as one value."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter

from unweave.auto.discover.align import align
from unweave.auto.discover.nodes import Node, Row, children, repeats
from unweave.auto.discover.repetition import Group
from unweave.auto.parameters import (
    DOCUMENT_TAGS,
    HALF,
    LINES_READ,
    MINORITY,
    MOST,
    NEARLY_ALL,
    PROSE_LENGTH,
    REGULAR,
    ROWS_COMPARED,
    SHORTEST_TITLE,
    SOME,
    USUALLY,
)
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.core.text import paragraphs_of
from unweave.features.counting import commonest, glance, grouped, mean, spread
from unweave.features.labels import leading_label
from unweave.features.markup import HEADING_TAGS, marks_of, own_selector
from unweave.features.memory import seen_text
from unweave.features.texts import SENTENCE_LENGTH, is_sentence
from unweave.rules import TEXT

_WRITTEN_TAGS = frozenset({"p", "ul", "ol", "table", "blockquote", "pre"})
_ITEM_TAGS = frozenset({"li", "tr", "td", "th", "tbody", "thead", "dt", "dd", "option"})
_TEMPLATE_TAGS = HEADING_TAGS | {"header", "footer", "time", "small", "address"}


def is_prose(rows: Sequence[Row]) -> bool:
    """Whether the rows are paragraphs that an author wrote."""
    some = glance([row for row in rows if row])
    nodes = [node for row in some for node in row]
    candidates = [node for node in nodes if node.tag in (TEXT, "p") or _is_bare_leaf(node)]
    if len(candidates) <= len(some):
        return False
    paragraphs = [node for node in candidates if _is_paragraph(node)]
    amount = sum(len(node.text) for node in paragraphs)
    if len(paragraphs) < 2 or amount < HALF * sum(len(node.text) for node in nodes):
        return False
    kinds = grouped(
        paragraphs,
        lambda node: "" if node.tag == TEXT else node.element.attr("itemprop") or node.element.attr("class") or "",
    )
    counts = Counter(node.row for node in max(kinds.values(), key=len))
    _, regularity = commonest(tuple(node.tag for node in row) for row in some)
    is_template = regularity >= REGULAR
    if max(counts.values()) < 2 or (is_template and len(some) > 2 and max(counts.values()) < 3):
        return False
    labels = Counter(filter(None, (leading_label(node.text) for node in paragraphs)))
    is_labelled = 2 * sum(count for count in labels.values() if count > 1) > len(paragraphs)
    return (
        sum(count > 1 for count in counts.values()) >= MINORITY * len(some)
        and not is_labelled
        and not _are_records(nodes, paragraphs)
    )


def is_document(rows: Sequence[Row]) -> bool:
    """Whether the rows are an author's headings, paragraphs and lists, in an order that no template keeps."""
    orders = [[node.tag for node in row if node.tag != TEXT] for row in spread(rows, LINES_READ)]
    counts = Counter(tag for order in orders for tag in order)
    repeated = {tag for tag, count in counts.items() if count >= 2 * len(orders)}
    if "p" not in repeated or repeated.isdisjoint(HEADING_TAGS) or len(repeated) < DOCUMENT_TAGS:
        return False
    turns = Counter(pair for order in orders for pair in pairwise(order))
    foreseen = sum(max(turns[pair] for pair in pairs) for pairs in grouped(turns, itemgetter(0)).values())
    # In a list of records, each kind of block foretells the next.
    return foreseen < MOST * turns.total() and commonest(map(tuple, orders))[1] <= HALF


def _is_bare_leaf(node: Node) -> bool:
    return (
        node.tag == "div"
        and not node.element.attr("class")
        and node.element.select_one("div, p, table, ul, h1, h2, h3, h4") is None
    )


def _is_paragraph(node: Node) -> bool:
    if len(node.text) < SENTENCE_LENGTH:
        return False
    return node.tag == TEXT or sum(len(link.text) for link in node.element.select("a")) < len(node.text) / 2


def _are_records(nodes: Sequence[Node], paragraphs: Sequence[Node]) -> bool:
    """Whether the paragraphs each come with a link, as the entries of a list do."""
    links = [
        node for node in nodes if node.tag == "a" or (node.tag in HEADING_TAGS and node.element.select_one("a[href]"))
    ]
    if len(links) >= USUALLY * len(paragraphs) > 2 and mean(len(node.text) for node in links) > SHORTEST_TITLE:
        return True
    starts = [children(node, 0)[0] for node in paragraphs if node.tag != TEXT]
    return (
        mean(start.tag == "a" or (start.tag != TEXT and bool(start.element.select_one("a"))) for start in starts) > MOST
    )


def template_parts(parents: Sequence[Node], rows: Sequence[Row]) -> dict[str, list[Node]]:
    """The template's own parts among an author's paragraphs, such as a byline, each by its selector."""
    parts: dict[str, list[Node]] = {}
    for group in align([[node for node in row if _may_be_template(node)] for row in rows]):
        members = group.nodes if isinstance(group, Group) else []
        if len(members) >= max(2, USUALLY * len(parents)) and not repeats(members):
            select = own_selector([node.element for node in members]) or members[0].tag
            if all(len(parent.element.select(f":scope > {select}")) <= 1 for parent in parents):
                parts[select] = members
    return parts


def _may_be_template(node: Node) -> bool:
    return node.tag != TEXT and bool(
        node.tag in _TEMPLATE_TAGS or node.element.attr("class") or node.element.attr("id")
    )


def outline(rows: Sequence[Row]) -> list[Node]:
    """The main headings of a document."""
    headings = [node for row in rows for node in row if node.tag in HEADING_TAGS - {"h1"}]
    top = min((node.tag for node in headings), default="")
    return [node for node in headings if node.tag == top]


def may_be_prose(parents: Sequence[Node], rows: Sequence[Row]) -> bool:
    """Whether most of a long text stands in children that an author may have made, and not the template."""
    some = [[node for node in row if node.text] for row in spread([row for row in rows if row], ROWS_COMPARED)]
    nodes = [node for row in some for node in row]
    total = sum(len(node.text) for node in nodes)
    if mean(is_sentence(" ".join(node.text for node in row)) for row in some) < SOME:
        return False
    largest = sum(max((len(node.text) for node in row if node.tag not in (TEXT, "p")), default=0) for row in some)
    labels = Counter(leading_label(node.text) for node in nodes)
    free = [
        node
        for node in nodes
        if node.tag not in _ITEM_TAGS
        and not ((label := leading_label(node.text)) and labels[label] > max(1, SOME * len(some)))
    ]
    kinds = grouped(free, lambda node: (node.tag, "" if node.tag == TEXT else node.element.attr("class") or ""))
    is_bare = {key: key[0] == TEXT or not (key[1] or same[0].element.attr("id")) for key, same in kinds.items()}
    # A template gives each of its parts one place. An author comes back to a kind of block, or writes around markup.
    is_written = any(repeats(same) or tag == TEXT for (tag, _), same in kinds.items())
    mixes_blocks = (
        len({tag for tag, _ in kinds} & _WRITTEN_TAGS) > 1
        and commonest(tuple(node.tag for node in row) for row in some)[1] < MOST
    )
    if not (
        (is_written and len(nodes) > len(some) and largest < NEARLY_ALL * total)
        or (mixes_blocks and all(is_bare.values()))
    ):
        return False
    is_named = _is_named(parents[0]) and all(node.tag != "h1" for node in nodes)
    written = (
        _written_length(node, is_named)
        for key, same in kinds.items()
        if is_bare[key] or len(same) == 1 or repeats(same)
        for node in same
    )
    return sum(written) >= HALF * total


def _is_named(node: Node) -> bool:
    return node.tag == "p" or bool(node.element.attr("itemprop") or marks_of(node.element))


def _written_length(node: Node, in_named_text: bool) -> int:
    """How much of its text reads as an author's: its sentences, or all of a plain block in a text that has a name."""
    if node.tag == TEXT:
        return len(node.text) if in_named_text or is_sentence(node.text) else 0
    linked = sum(len(seen_text(link)) for link in ([node.element] if node.tag == "a" else node.element.select("a")))
    if in_named_text and node.element.select_one("[class], [id], dt, th, td") is None:
        return len(node.text) - linked
    return max(0, sum(len(line) for line in paragraphs_of([node.element]).split("\n") if is_sentence(line)) - linked)


def are_paragraphs(nodes: Sequence[Node]) -> bool:
    return nodes[0].tag == "p" and mean(is_sentence(node.text) for node in glance(nodes)) >= HALF


def outermost(nodes: Sequence[Node], scope: Scope) -> Sequence[Node]:
    """`nodes`, or for a long text the nearest elements around them that have a name and show nothing else.

    The plain elements in between are the author's, and the next page may have more of them.
    """
    if mean(len(node.text) for node in glance(nodes)) < PROSE_LENGTH:
        return nodes
    outer = nodes
    while not own_selector([node.element for node in glance(outer)]):
        parents = [
            Node(parent, node.owner)
            for node in outer
            if type(parent := node.element.parent) is Element
            and parent.tag != "body"
            and scope.records[node.owner] not in (node.element, parent)
            and seen_text(parent) == node.text
        ]
        if len(parents) < len(nodes):
            return nodes
        outer = parents
    return outer
