"""All the columns that a template's pages could give, among them those that its table leaves out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec.structs import replace

from unweave import auto
from unweave.core.errors import LearnError
from unweave.core.html import Document, Element
from unweave.core.method import TrainingSet
from unweave.core.schema import FieldPath, Record, values_at
from unweave.features.counting import spread
from unweave.features.memory import learning_memory, texts_in
from unweave.rules import AutoField, AutoTemplate, each_of
from unweave.studio.fields import column_paths, field_at, fields_in, unused_name, with_field

# Pages without examples tell a good rule from a lucky one. Beyond this many they mostly add to the wait.
_PAGES = 8


class Candidates:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = spread(documents, _PAGES)
        self.texts = [*map(texts_in, self.documents)]
        """For `learning_memory`, since each edit learns from these pages again."""
        with learning_memory(*self.texts):
            self.template = template = _with_all_fields(self.documents)
        self._records = [template.extract(document)[0] or {} for document in self.documents]
        self._places = cache(lambda document: list(template.places(document)))

    def left_out(
        self, record_of: Callable[[Document], Record], fields: Sequence[AutoField], name: str = ""
    ) -> list[FieldPath]:
        """The columns whose values none of `fields` has: the best first, or the likeliest for `name`."""
        shown = [*map(record_of, self.documents)]
        seen = {_values(shown, path) for path in column_paths(fields)}
        paths = [path for path in column_paths(self.template.fields) if name in ".".join(path)]
        return [path for path in paths if _values(self._records, path) not in seen]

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

    def _shared_lists(self, path: FieldPath, fields: Sequence[AutoField]) -> FieldPath:
        """The path in `fields` of the innermost list that they have in common with the column at `path`."""
        holder: FieldPath = ()
        for depth in range(1, len(path)):
            own = field_at(self.template.fields, path[:depth])
            twin = next((each for each in fields_in(fields, holder) if each.fields and each.rule == own.rule), None)
            if twin is None:
                break
            holder = (*holder, twin.name)
        return holder


def _with_all_fields(documents: Sequence[Document]) -> AutoTemplate:
    with suppress(LearnError):
        if documents and isinstance(
            template := auto.learn(TrainingSet(documents, all_fields=True)).template, AutoTemplate
        ):
            return template
    return AutoTemplate(fields=[])


def _only(field: AutoField, inside: FieldPath, name: str) -> AutoField:
    """A copy of `field` that leads to just one column, which gets `name`."""
    if not inside:
        return replace(field, name=name)
    numbers = [replace(each) for each in field.fields if each.thread_number and each.name != inside[0]]
    return replace(field, fields=[_only(field_at(field.fields, inside[:1]), inside[1:], name), *numbers])


def _values(records: Sequence[Record], path: FieldPath) -> tuple[Any, ...]:
    return tuple(tuple(values_at([record], path)) for record in records)
