"""The nodes of the samples, read from the parser's tree only as far as discovery descends."""

from collections.abc import Callable, Iterable, Sequence

from unweave.auto.parameters import KINDS_TRIED, ONE_KIND, PROFILE_NODES
from unweave.auto.slots import Location
from unweave.core.html import Element, Text
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS, collapse, marked_text, written_as
from unweave.features.counting import grouped, mean, spread
from unweave.features.memory import seen_text
from unweave.features.similarity import RICH_FEATURES, Profile, Shape, jaccard, profile_of, shape_of, similarity
from unweave.features.texts import has_letters_or_digits
from unweave.rules import TEXT

SEPARATOR_TAGS = frozenset({"br", "hr"})
# What is inside these is never a field of its own.
_TEXT_TAGS = frozenset({"ruby", "math"})
_IGNORED_TAGS = UNSEEN_TAGS | {"title", "wbr", "source", "link", "input", "map", "colgroup"}
_NO_VALUE_SHOWN = frozenset({"submit", "button", "reset", "image", "checkbox", "radio", "password", "hidden"})


class Node:
    """An element, or the loose text between two children of `element`.

    `owner` is the index of its record. `row` is the index of its parent among those being compared, and `place` its
    index among that parent's children.
    """

    __slots__ = ("_shape", "_text", "after", "before", "element", "owner", "page", "place", "row", "tag")

    def __init__(self, element: Element, owner: int, text: str | None = None) -> None:
        self.element = element
        self.owner = owner
        self.tag = element.tag if text is None else TEXT
        self.page = self.row = self.place = 0
        self.after: Element | None = None
        self.before: Element | None = None
        self._shape: Shape | None = None
        self._text = text

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = seen_text(self.element)
        return self._text

    @property
    def shape(self) -> Shape:
        if self._shape is None:
            self._shape = shape_of(None if self.tag == TEXT else self.element, self.text)
        return self._shape

    @property
    def is_inline(self) -> bool:
        return self.tag not in BREAKING_TAGS

    @property
    def location(self) -> Location:
        return Location(self.element, self.tag == TEXT, self.after, self.before)

    def holds_data(self) -> bool:
        """Whether it shows words, a number, a picture or a link."""
        if self.tag == TEXT or self.text:
            return has_letters_or_digits(self.text)
        return self.tag in ("a", "img") or self.element.select_one("a[href], img") is not None


type Row = list[Node]


def children(parent: Node, row: int = 0, page: int = 0, decorates: Callable[[Element], bool] | None = None) -> Row:
    """The visible children of `parent`. Those for which `decorates` holds are part of the text around them."""
    found: Row = []
    loose = ""
    previous: Element | None = None

    def end_text(following: Element | None) -> None:
        if text := collapse(loose):
            node = Node(parent.element, parent.owner, text)
            node.after, node.before = previous, following
            found.append(node)

    for child in parent.element:
        if type(child) is Text:
            loose += child.data
        elif type(child) is Element and (child.tag not in _IGNORED_TAGS or shows_value(child)):
            if (written := written_as(child)) is not None:
                loose += written
                continue
            if child.tag in _TEXT_TAGS or (decorates and decorates(child)):
                loose += marked_text([child])
                continue
            if loose:
                end_text(child)
            found.append(Node(child, parent.owner))
            loose, previous = "", child
    if loose:
        end_text(None)
    for place, node in enumerate(found):
        node.page, node.row, node.place = page, row, place
    return found


def shows_value(element: Element) -> bool:
    """Whether it is a box of a form that has been filled in."""
    kind = (element.attr("type") or "").lower()
    return element.tag == "input" and kind not in _NO_VALUE_SHOWN and bool(element.attr("value"))


def by_row(nodes: Iterable[Node]) -> list[Row]:
    """`nodes` by their parent, in page order."""
    return list(grouped(sorted(nodes, key=lambda node: (node.row, node.place)), lambda node: node.row).values())


def repeats(nodes: Sequence[Node]) -> bool:
    return len({node.row for node in nodes}) < len(nodes)


def similarity_of(one: Node, other: Node) -> float:
    return jaccard(one.shape, other.shape)


def profile(nodes: Sequence[Node]) -> Profile:
    return profile_of(node.shape for node in spread(nodes, PROFILE_NODES))


def is_rich(nodes: Sequence[Node]) -> bool:
    """Whether the nodes have more structure than recurs by chance."""
    return mean(len(node.shape) for node in spread(nodes, PROFILE_NODES)) >= RICH_FEATURES


def by_structure(nodes: Sequence[Node]) -> list[list[Node]]:
    """`nodes` in clusters of like structure, the largest first."""
    kinds: list[tuple[Profile, list[Node]]] = []
    for features, same in sorted(grouped(nodes, lambda node: node.shape).items(), key=lambda item: -len(item[1])):
        own = dict.fromkeys(features, 1.0)
        scored = [(similarity(own, model), members) for model, members in kinds[:KINDS_TRIED]]
        score, members = max(scored, key=lambda pair: pair[0], default=(0, same))
        if score >= ONE_KIND:
            members += same
        else:
            kinds.append((own, same))
    return sorted((members for _, members in kinds), key=lambda members: -len(members))
