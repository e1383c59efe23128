"""Tokens, and union-free regular expressions as abstract syntax trees (Crescenzi and Mecca, section 3)."""

from collections.abc import Iterator, Sequence
from html import escape

from msgspec import Struct

_VOID_TAGS = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905


class Tag(Struct, frozen=True):
    """A symbol of the schema alphabet. Its depth and its attributes are part of its identity (section 10).

    `attributes` is written as in HTML. Those that carry data come last and without a value, because their values
    follow the opening tag as tokens of their own.
    """

    name: str
    attributes: str = ""
    depth: int = 0
    closing: bool = False

    def partner(self) -> Tag:
        """The tag at the other end of this tag's element."""
        return Tag(self.name, self.attributes, self.depth, not self.closing)

    def __str__(self) -> str:
        if self.closing:
            return f"</{self.name}>"
        return f"<{self.name} {self.attributes}>" if self.attributes else f"<{self.name}>"


class String(Struct, frozen=True):
    """A word over the data alphabet: a text, or the value of an `attribute` that carries data."""

    value: str
    attribute: str = ""

    def __str__(self) -> str:
        return escape(self.value, quote=bool(self.attribute))


class PCData(Struct, frozen=True):
    """#PCDATA: any text, or any value of an `attribute`."""

    attribute: str = ""

    def __str__(self) -> str:
        return "#PCDATA"


class Hook(Struct, frozen=True):
    """An optional pattern, (body)?."""

    body: And

    def __str__(self) -> str:
        return f"({self.body})?"


class Plus(Struct, frozen=True):
    """An iterator, (body)+."""

    body: And

    def __str__(self) -> str:
        return f"({self.body})+"


type Token = Tag | String | PCData
type Node = Token | Hook | Plus
type Region = Sequence[Node]


class And(tuple[Node, ...]):
    """A concatenation, and so a whole expression. It prints as in Figure 3, and as HTML if it has only constants."""

    __slots__ = ()

    def __str__(self) -> str:
        return "".join(_pieces(self))


def _pieces(region: Region) -> Iterator[str]:
    at = 0
    while at < len(region):
        node = region[at]
        at += 1
        if not isinstance(node, Tag) or node.closing:
            yield str(node)
            continue
        names = values = ""
        while at < len(region) and isinstance(value := region[at], String | PCData) and value.attribute:
            names += f" {value.attribute}"
            values += f' {value.attribute}="{value}"'
            at += 1
        opening = str(node).removesuffix(f"{names}>") + values
        if node.name in _VOID_TAGS and at < len(region) and region[at] == node.partner():
            at += 1
            opening += "/"
        yield opening + ">"


def first_token(node: Node) -> Token:
    """The token that `node` begins with when all its optional parts are there."""
    while isinstance(node, Hook | Plus):
        node = node.body[0]
    return node


def last_token(node: Node) -> Token:
    """The token that `node` ends with when all its optional parts are there."""
    while isinstance(node, Hook | Plus):
        node = node.body[-1]
    return node


def same_kind(one: Token, other: Token) -> bool:
    """Whether two tokens are equal, or differ by no more than a data mismatch."""
    if isinstance(one, Tag) or isinstance(other, Tag):
        return one == other
    return one.attribute == other.attribute


def mirror(region: Region) -> And:
    """`region` read from right to left, so that closing tags open and opening tags close."""
    return And(map(_mirror_node, reversed(region)))


def _mirror_node(node: Node) -> Node:
    if isinstance(node, Tag):
        return node.partner()
    if isinstance(node, Hook | Plus):
        return type(node)(mirror(node.body))
    return node


def nesting(region: Region) -> int:
    """How deep Hook and Plus nodes lie inside one another."""
    return max((1 + nesting(node.body) for node in region if isinstance(node, Hook | Plus)), default=0)


def char_sample(region: Region) -> list[list[Token]]:
    """charSample (section 7.5): samples whose least upper bound is `region`.

    The first takes every pattern once. Each further one drops the optionals and doubles the iterators of one level of
    nesting. A #PCDATA stays in place, where it stands for a string that differs from every other.
    """
    return [list(_sample(region, level)) for level in range(-1, nesting(region))]


def _sample(region: Region, varied_level: int) -> Iterator[Token]:
    for node in region:
        if isinstance(node, Hook | Plus):
            times = 1 if varied_level else 2 if isinstance(node, Plus) else 0
            for _ in range(times):
                yield from _sample(node.body, varied_level - 1)
        else:
            yield node
