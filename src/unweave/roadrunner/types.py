"""Nested types, their instances, and the templates between the two (sections 3, 4.1 and 4.2).

A constant is a `str` and null is `None`. These templates are the paper's, not those of a wrapper file.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

ROOT = "root"


@dataclass(frozen=True)
class Basic:
    """The basic type."""

    def __repr__(self) -> str:
        return "U"


U = Basic()


@dataclass(frozen=True, init=False, repr=False)
class _Composite:
    children: tuple[Template, ...]

    def __init__(self, first: Template, /, *rest: Template) -> None:
        object.__setattr__(self, "children", (first, *rest))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.children))})"


class Tuple(_Composite):
    """[T1, ..., Tn]"""


class ListInstance(_Composite):
    """A list of exactly these tuples."""


class _Unary(_Composite):
    def __init__(self, child: Template, /) -> None:
        super().__init__(child)


class List(_Unary):
    """<T>: one or more tuples."""


class Optional(_Unary):
    """(T)?"""


class OptionalInstance(_Unary):
    """An optional that is not null."""


type Template = str | Basic | Tuple | List | ListInstance | Optional | OptionalInstance | None


def labelled_children(template: Template, label: str) -> list[tuple[str, Template]]:
    """The children of the node that has `label`, with their own labels (section 4.2)."""
    if not isinstance(template, _Composite):
        return []
    is_tuple = isinstance(template, Tuple)
    return [(f"{label}.{number if is_tuple else 0}", child) for number, child in enumerate(template.children, 1)]


def labelled(template: Template, label: str = ROOT) -> Iterator[tuple[str, Template]]:
    """Every node of `template` with its label, such as `root.3.0.1`."""
    yield label, template
    for child_label, child in labelled_children(template, label):
        yield from labelled(child, child_label)


def subsumes(general: Template, specific: Template) -> bool:
    """Whether `specific` ⪯ `general` (Definition 4.2). For a type and an instance, that is "instance of"."""
    match general, specific:
        case (Basic(), str()) | (Optional(), None):
            return True
        case List(), List() | ListInstance():
            return all(subsumes(general.children[0], child) for child in specific.children)
        case Optional(), Optional() | OptionalInstance():
            return subsumes(general.children[0], specific.children[0])
        case _Composite(), _Composite() if _have_one_shape(general, specific):
            return all(map(subsumes, general.children, specific.children, strict=False))
    return general == specific


def lub(first: Template, /, *rest: Template) -> Template:
    """The least template that subsumes all these. Raises ValueError if they are not homogeneous."""
    return reduce(_lub, rest, first)


def _lub(one: Template, other: Template) -> Template:
    if one == other:
        return one
    match one, other:
        case str() | Basic(), str() | Basic():
            return U
        case _Composite(), _Composite() if _have_one_shape(one, other):
            return type(one)(*map(_lub, one.children, other.children, strict=False))
        case List() | ListInstance(), List() | ListInstance():
            return List(lub(*one.children, *other.children))
        case Optional() | OptionalInstance() | None, Optional() | OptionalInstance() | None:
            return Optional(lub(*(side.children[0] for side in (one, other) if side is not None)))
    raise ValueError(f"{one!r} and {other!r} are not homogeneous")


def _have_one_shape(one: _Composite, other: _Composite) -> bool:
    return type(one) is type(other) and len(one.children) == len(other.children)


def underused(instances: Iterable[Template], sigma: Template) -> list[str]:
    """The labels of the type `sigma` at which `instances` lack basic, list or optional richness (Definition 4.3)."""
    seen: defaultdict[str, set[object]] = defaultdict(set)
    for instance in instances:
        if not subsumes(sigma, instance):
            raise ValueError(f"{instance!r} is not an instance of {sigma!r}")
        for label, node in labelled(instance):
            # A list varies in its cardinality, an optional in being null or not, and a leaf in its value.
            seen[label].add(len(node.children) if isinstance(node, _Composite) else node)
    return [label for label, node in labelled(sigma) if not isinstance(node, Tuple) and len(seen[label]) < 2]


def is_rich(instances: Iterable[Template], sigma: Template) -> bool:
    """Whether `instances` make full use of the type `sigma`."""
    return not underused(instances, sigma)
