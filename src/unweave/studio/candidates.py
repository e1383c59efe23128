"""All the columns that a template's pages could give, among them those that its table leaves out."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from unweave import auto
from unweave.core.html import Document, Element
from unweave.core.schema import FieldPath, Record, values_at
from unweave.features.counting import glance, mean, spread
from unweave.features.memory import learning_memory, texts_in
from unweave.rules import AutoField, AutoTemplate, Place, each_of, record_finder
from unweave.studio.fields import column_paths, field_at, fields_in, unused_name, with_field

# Pages without examples tell a good rule from a lucky one. Beyond this many they mostly add to the wait.
_PAGES = 8
# Two rules are of one list if they find the same records in this share of the pages.
_SAME_LIST = 0.5


class Candidates:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = spread(documents, _PAGES)
        self.texts = [*map(texts_in, self.documents)]
        """For `learning_memory`, since each edit learns from these pages again."""
        with learning_memory(*self.texts):
            self._catalogue = auto.catalogue(self.documents) if documents else None
        self.template = template = AutoTemplate(fields=self._catalogue.fields if self._catalogue else [])
        self._records = [template.extract(document)[0] or {} for document in self.documents]
        self._places = cache(lambda document: list(template.places(document)))

    def left_out(
        self, record_of: Callable[[Document], Record], fields: Sequence[AutoField], name: str = ""
    ) -> list[FieldPath]:
        """The columns whose values none of `fields` has: the best first, or the likeliest for `name`."""
        shown = [*map(record_of, self.documents)]
        seen = {_values(shown, path) for path in column_paths(fields)}
        if self._catalogue is None:
            return []
        paths = [path for path in self._catalogue.ranked if name.casefold() in ".".join(path).casefold()]
        found = dict.fromkeys([*(self._catalogue.find(name) if name else ()), *paths])
        return [path for path in found if _values(self._records, path) not in seen]

    def samples(self, path: FieldPath) -> list[str]:
        return list(dict.fromkeys(map(str, values_at(self._records, path))))

    def at(self, document: Document, element: Element) -> Iterator[tuple[FieldPath, AutoField, str]]:
        """The columns that take a value from `element`, each with that value."""
        for path, holder, value in self._places(document):
            if holder == element:
                yield path, field_at(self.template.fields, path), value

    def added_to(self, fields: Sequence[AutoField], path: FieldPath, name: str) -> tuple[list[AutoField], FieldPath]:
        """`fields` with the column at `path` under `name`, and its path there. It joins the lists that exist."""
        holder = self._shared_lists(path, fields)
        first, *inner = path[len(holder) :]
        field = _only(field_at(self.template.fields, (*path[: len(holder)], first)), tuple(inner), name)
        field = replace(field, name=unused_name(field.name, fields_in(fields, holder)))
        inside = (*inner[:-1], name) if inner else ()
        return with_field(fields, (*holder, field.name), field), (*holder, field.name, *inside)

    def as_list(self, path: FieldPath, fields: Sequence[AutoField], holder: FieldPath) -> AutoField | None:
        """The column at `path` as a list of single values in the records of `fields` at `holder`, if it is one."""
        own, depth = field_at(self.template.fields, path), len(path) - len(holder)
        if own.rule is None or self._shared_lists(path, fields) != holder:
            return None
        if own.many:
            return replace(own) if depth == 1 else None
        items = field_at(self.template.fields, path[:-1]).rule if depth == 2 and not own.rule.heading else None
        return AutoField(name=own.name, many=True, rule=each_of(items, own.rule), cut=own.cut) if items else None

    def list_in(self, fields: Sequence[AutoField], holder: FieldPath, path: FieldPath) -> AutoField | None:
        """The list of records at `path`, if it stands directly in the records of `fields` at `holder`."""
        fits = len(path) == len(holder) + 1 and self._shared_lists(path, fields) == holder
        return field_at(self.template.fields, path) if fits else None

    def _shared_lists(self, path: FieldPath, fields: Sequence[AutoField]) -> FieldPath:
        """The path in `fields` of the innermost list that they have in common with the column at `path`."""
        holder: FieldPath = ()
        places: Sequence[Place] = [document.tree for document in self.documents]
        for depth in range(1, len(path)):
            own = field_at(self.template.fields, path[:depth])
            twin = next((each for each in fields_in(fields, holder) if _is_same_list(each, own, places)), None)
            if twin is None:
                break
            holder = (*holder, twin.name)
            places = [record for found in map(record_finder(own), glance(places)) for record in found.places]
        return holder


def _is_same_list(one: AutoField, other: AutoField, holders: Sequence[Place]) -> bool:
    """Whether the rules of one's fields work in the other. It may have been learned from other pages, or by a click."""
    if not (one.fields and one.rule and other.rule):
        return False
    if any(getattr(one.rule, part) != getattr(other.rule, part) for part in ("run", "columns", "thread", "within")):
        return False
    own, others = ([found.anchors for found in map(record_finder(each), holders)] for each in (one, other))
    return mean(mine == theirs for mine, theirs in zip(own, others, strict=True) if mine or theirs) >= _SAME_LIST


def _only(field: AutoField, inside: FieldPath, name: str) -> AutoField:
    """A copy of `field` that leads to just one column, which gets `name`."""
    if not inside:
        return replace(field, name=name)
    numbers = [replace(each) for each in field.fields if each.thread_number and each.name != inside[0]]
    return replace(field, fields=[_only(field_at(field.fields, inside[:1]), inside[1:], name), *numbers])


def _values(records: Sequence[Record], path: FieldPath) -> tuple[Any, ...]:
    return tuple(tuple(values_at([record], path)) for record in records)
