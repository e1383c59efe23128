"""Where the values of a page stand, for any method."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, runtime_checkable

from unweave.core.html import Document, Element, Text
from unweave.core.method import Template
from unweave.core.schema import Field, FieldPath, Record, gather
from unweave.core.text import collapse

type Place = tuple[FieldPath, Element, str]


@runtime_checkable
class _KnowsPlaces(Protocol):
    def places(self, document: Document) -> Iterable[Place]: ...


def places_in(document: Document, template: Template, data: Record) -> Iterable[Place]:
    """Each value with its field and element. Where the method cannot tell, those that are a whole text are sought."""
    if isinstance(template, _KnowsPlaces):
        return template.places(document)
    holders: defaultdict[str, deque[Element]] = defaultdict(deque)
    for body in document.tree.select("body"):
        for node in body.descendants:
            if type(node) is Text and isinstance(node.parent, Element):
                holders[collapse(node.data)].append(node.parent)
    return [
        (path, holders[value].popleft(), value) for path, value in _values(template.fields, data, ()) if holders[value]
    ]


def _values(fields: Sequence[Field], record: Record, path: FieldPath) -> Iterator[tuple[FieldPath, str]]:
    for field in fields:
        for value in gather([record], field.name):
            if field.fields:
                yield from _values(field.fields, value, (*path, field.name))
            else:
                yield (*path, field.name), value
