"""Mark-up encodings (sections 4.3 and 4.4), and the way back from grammars and pages (Proposition 5.1)."""

import re
from collections.abc import Iterator, Mapping, Sequence

from unweave.roadrunner.grammar import And, Hook, Node, PCData, Plus, Region, String, Tag, Token
from unweave.roadrunner.outline import Part, outline
from unweave.roadrunner.parsing import Derivation, parse
from unweave.roadrunner.types import (
    ROOT,
    Basic,
    List,
    ListInstance,
    Optional,
    OptionalInstance,
    Template,
    Tuple,
    U,
    labelled,
    labelled_children,
    subsumes,
)

_TAG = re.compile(r"\s*<(/?)([a-z][\w-]*)\s*([^<>]*?)\s*(/?)>\s*")


class Encoding:
    """A well-formed mark-up encoding of the type `sigma` (Definition 4.6).

    `tagging` gives each label of the type its start and end delimiter, such as `("<li><img/>", "</li>")`.
    Raises ValueError unless it is a well-formed tagging function (Definition 4.5).
    """

    def __init__(self, sigma: Template, tagging: Mapping[str, tuple[str, str]]) -> None:
        self.sigma = sigma
        self._delimiters: dict[str, tuple[list[Tag], list[Tag]]] = {}
        self._read_delimiters(sigma, ROOT, 0, tagging)

    def __call__(self, template: Template) -> And:
        """enc(template): a grammar for a type, and the tokens of a page for an instance."""
        if not subsumes(self.sigma, template):
            raise ValueError(f"{self.sigma!r} does not subsume {template!r}")
        return And(self._encode(template, ROOT))

    def is_prefix(self) -> bool:
        """Whether this is a prefix mark-up encoding (Definition 4.10)."""
        return not self.violations()

    def violations(self) -> list[str]:
        """A sentence for each node that breaks a condition of Definition 4.10."""
        found = []
        for label, node in labelled(self.sigma):
            start, end = self._delimiters[label]
            if labelled_children(node, label) and not _open_count(start):
                found.append(f"{label} has no wrapping delimiter")
            if isinstance(node, List | Optional):
                child_start, child_end = self._delimiters[f"{label}.0"]
                if shared := [tag for tag in start + end if tag in child_start + child_end]:
                    found.append(f"{label} is a point of choice, but shares {shared[0]} with its child")
        return found

    def _read_delimiters(self, node: Template, label: str, depth: int, tagging: Mapping[str, tuple[str, str]]) -> None:
        if label not in tagging:
            raise ValueError(f"the tagging function has no delimiters for {label}")
        unclosed: list[Tag] = []
        start, end = (list(_read_tags(delimiter, depth, unclosed)) for delimiter in tagging[label])
        if unclosed or not start or not end:
            raise ValueError(f"the delimiters of {label} must be non-empty, and close every tag that they open")
        self._delimiters[label] = start, end
        for child_label, child in labelled_children(node, label):
            self._read_delimiters(child, child_label, depth + _open_count(start), tagging)

    def _encode(self, node: Template, label: str) -> Iterator[Node]:
        start, end = self._delimiters[label]
        inside = And(n for name, child in labelled_children(node, label) for n in self._encode(child, name))
        yield from start
        match node:
            case str():
                yield String(node)
            case Basic():
                yield PCData()
            case List():
                yield Plus(inside)
            case Optional():
                yield Hook(inside)
            case _:
                yield from inside
        yield from end


def _read_tags(delimiter: str, depth: int, unclosed: list[Tag]) -> Iterator[Tag]:
    if _TAG.sub("", delimiter):
        raise ValueError(f"the delimiter {delimiter!r} must hold nothing but lower-case tags")
    for closes, name, attributes, is_empty in _TAG.findall(delimiter):
        if not closes:
            unclosed.append(Tag(name, attributes, depth + len(unclosed)))
            yield unclosed[-1]
        if closes or is_empty:
            if not unclosed or unclosed[-1].name != name:
                raise ValueError(f"the delimiter {delimiter!r} closes <{name}>, which is not open there")
            yield unclosed.pop().partner()


def _open_count(tags: Sequence[Tag]) -> int:
    return sum(-1 if tag.closing else 1 for tag in tags)


def type_of(grammar: Region) -> Tuple:
    """The type that `grammar` encodes, with a tuple at its root. Raises ValueError if it holds no data."""
    if not (attributes := _types(outline(grammar))):
        raise ValueError("the grammar holds no data, so it encodes no type")
    return Tuple(*attributes)


def instance_of(grammar: Region, tokens: Sequence[Token]) -> Tuple:
    """The instance of `type_of(grammar)` that `tokens` encode. Raises Mismatch if they are not in the language."""
    if not (attributes := _instances(outline(grammar), parse(grammar, tokens))):
        raise ValueError("the grammar holds no data, so it encodes no instance")
    return Tuple(*attributes)


def _types(parts: Sequence[Part]) -> list[Template]:
    types: list[Template] = []
    for part in parts:
        if isinstance(part.node, PCData):
            types.append(U)
        elif part.has_data:
            inner = [U] if part.constant else _types(part.parts)
            types.append(List(Tuple(*inner)) if isinstance(part.node, Plus) else Optional(_single(inner)))
    return types


def _instances(parts: Sequence[Part], derivation: Derivation) -> list[Template]:
    instances: list[Template] = []
    for part, derived in zip(parts, derivation, strict=True):
        if isinstance(derived, str):
            instances.append(derived)
        elif part.has_data and isinstance(part.node, Plus):
            instances.append(ListInstance(*(Tuple(*_instances(part.parts, item)) for item in derived)))
        elif part.has_data and derived:
            instances.append(OptionalInstance(part.constant or _single(_instances(part.parts, derived[0]))))
        elif part.has_data:
            instances.append(None)
    return instances


def _single(attributes: Sequence[Template]) -> Template:
    """An optional of the paper holds one attribute. On real pages it may hold several, which then form a tuple."""
    return attributes[0] if len(attributes) == 1 else Tuple(*attributes)
