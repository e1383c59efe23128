"""How much of the text around a value a rule could read."""

from collections.abc import Iterator, Sequence

from unweave.auto.examples.occurrences import Occurrence
from unweave.auto.slots import Location
from unweave.core.html import Element, Node, Text, escape_identifier
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS, text_of, text_of_nodes
from unweave.features.markup import own_selector

# A parent is read too if it adds no more than the element's own length and a label of this length.
_LABEL_LENGTH = 40
# An element with this much text beside the value's own line is a section of the page, and no cut would hold in it.
_MOST_AROUND = 2000


def extents(first: Text, last: Text) -> Iterator[Occurrence]:
    """The ways to read the text from `first` to `last`, from the narrowest to the widest."""
    element = first.parent if first == last else _around_both(first, last)
    if type(element) is not Element:
        return
    children: list[Node] = list(element)
    start, end = (children.index(_child_of(element, text)) for text in (first, last))
    outside = [node for node in _elements(children[:start] + children[end + 1 :]) if node.tag not in UNSEEN_TAGS]
    if any(node.tag == "br" or node.text.strip() for node in outside):
        yield (part := _part(element, children, start, end, outside))
        if len(element.text) > len(part.text) + _MOST_AROUND:
            return
    yield Occurrence(text_of(element), location=Location(element))
    if type(parent := element.parent) is Element:
        own, wider = element.text, parent.text
        if len(wider) < 2 * len(own) + _LABEL_LENGTH and wider.strip() != own.strip():
            yield Occurrence(text_of(parent), location=Location(parent))


def _around_both(first: Text, last: Text) -> Node | None:
    above = set(last.ancestors)
    return next((node for node in first.ancestors if node in above), None)


def _child_of(element: Element, text: Text) -> Node:
    return text if text.parent == element else next(node for node in text.ancestors if node.parent == element)


def _elements(nodes: Sequence[Node]) -> list[Element]:
    return [node for node in nodes if type(node) is Element]


def _part(element: Element, children: Sequence[Node], start: int, end: int, outside: Sequence[Element]) -> Occurrence:
    """The children of `element` from `start` to `end`, with the loose text around them."""
    inside = _elements(children[start : end + 1])
    stop = _stop_selector(inside, outside)

    def stops(node: Node) -> bool:
        return bool(stop) and type(node) is Element and node.matches(stop)

    if any(node.tag in BREAKING_TAGS for node in inside):
        text = text_of_nodes(node for node in children if not stops(node))
        return Occurrence(text, location=Location(element), read="own", stop=stop)

    def edge(places: range) -> tuple[int, Element | None]:
        for place in places:
            if type(node := children[place]) is Element and (node.tag in BREAKING_TAGS or stops(node)):
                return place, node
        return places.stop, None

    (left, after), (right, before) = edge(range(start - 1, -1, -1)), edge(range(end + 1, len(children)))
    return Occurrence(
        text_of_nodes(children[left + 1 : right]), location=Location(element, True, after, before), stop=stop
    )


def _stop_selector(inside: Sequence[Element], outside: Sequence[Element]) -> str:
    """A selector for the elements `outside` the value that matches none `inside` it."""
    tags = {node.tag for node in inside}
    kinds = {(node.tag, node.attr("class"), node.attr("id")): node for node in outside}.values()
    selectors = {own_selector([node]) if node.tag in tags else escape_identifier(node.tag) for node in kinds}
    usable = (select for select in selectors if select and select != "br")
    return ", ".join(sorted(select for select in usable if not any(node.matches(select) for node in inside)))
