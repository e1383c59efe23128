"""What examples say about one field: picking it out, and changing it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.auto.examples import is_same
from unweave.core.examples import Click, Example
from unweave.core.schema import FieldPath, Record, gather, values_at
from unweave.studio.cells import KEY_VALUES, Cell


def about(example: Example, path: FieldPath) -> Example | None:
    """Only what `example` says about the field at `path`, or None if that is nothing."""
    # Beside a click, other values only serve to find its list again when the whole wrapper is learned anew.
    if example.clicks and not any(click.field[: len(path)] == path for click in example.clicks):
        return None
    keys = 0 if example.clicks else KEY_VALUES
    data, wrong = (_narrowed(said, path, keys) if _names(said, path) else {} for said in (example.data, example.wrong))
    return replace(example, data=data, wrong=wrong) if data or wrong else None


def renamed(examples: Sequence[Example], path: FieldPath, name: str) -> list[Example]:
    def rename(record: Record) -> Record:
        return {name if key == path[-1] else key: value for key, value in record.items()}

    def follow(click: Click) -> Click:
        is_inside = click.field[: len(path)] == path
        return replace(click, field=(*path[:-1], name, *click.field[len(path) :])) if is_inside else click

    followed = [replace(example, clicks=tuple(map(follow, example.clicks))) for example in examples]
    return _changed(followed, path[:-1], rename, rename)


def forgotten(examples: Sequence[Example], path: FieldPath) -> list[Example]:
    def forget(record: Record) -> Record:
        return {key: value for key, value in record.items() if key != path[-1]}

    return _changed(examples, path[:-1], forget, forget)


def retracted(examples: Sequence[Example], cell: Cell, right: str | None = None) -> list[Example]:
    """`examples` without their word for what `cell` holds now, nor against its `right` value."""

    def without(values: Sequence[str]) -> Callable[[Record], Record]:
        return lambda record: {
            key: value
            for key, value in record.items()
            if key != cell.name or not _overlap(gather([record], key), values, cell.document.base_url)
        }

    here = [example for example in examples if example.source in (None, cell.document.page.source)]
    elsewhere = [example for example in examples if example not in here]
    return elsewhere + _changed(here, cell.path[:-1], without(cell.values), without([right] if right else []))


def _overlap(said: Sequence[Any], found: Sequence[str], base_url: str) -> bool:
    """Whether the two share a value, or both have none."""
    return not (said or found) or any(is_same(value, text, base_url) for value in said for text in found)


def _names(said: Record, path: FieldPath) -> bool:
    return any(path[-1] in record for record in values_at([said], path[:-1]))


def _narrowed(said: Record, path: FieldPath, keys: int) -> Record:
    """Just the field at `path`, with so many other values of each record on the way."""
    name, inner = path[0], path[1:]

    def with_keys(record: Record) -> Record:
        others = [key for key, value in record.items() if key != inner[0] and isinstance(value, str | int | float)]
        return {key: record[key] for key in others[:keys]} | _narrowed(record, inner, keys)

    if name not in said:
        return {}
    return {name: _each(said[name], with_keys) if inner else said[name]}


def _each(value: Any, change: Callable[[Record], Record]) -> Any:
    """A record, or a list of them, after `change`. Records that it empties are dropped."""
    if isinstance(value, list):
        return [changed for record in value if (changed := change(record))]
    return value and change(value)


def _changed(
    examples: Sequence[Example],
    holder: FieldPath,
    change_data: Callable[[Record], Record],
    change_wrong: Callable[[Record], Record],
) -> list[Example]:
    kept = []
    for example in examples:
        data, wrong = _at(example.data, holder, change_data), _at(example.wrong, holder, change_wrong)
        lost_records = 0 < len(values_at([data], holder)) < len(values_at([example.data], holder))
        clicks = tuple(click for click in example.clicks if _names(data, click.field) or _names(wrong, click.field))
        if clicks or ((data or wrong) and not example.clicks):
            complete = example.complete and not lost_records
            kept.append(replace(example, data=data, wrong=wrong, complete=complete, clicks=clicks))
    return kept


def _at(said: Record, holder: FieldPath, change: Callable[[Record], Record]) -> Record:
    if not holder:
        return change(said)
    if not said.get(holder[0]):
        return said
    inner = _each(said[holder[0]], lambda record: _at(record, holder[1:], change))
    # An empty list would say that the page has no records, so its key goes too.
    return {key: inner if key == holder[0] else value for key, value in said.items() if inner or key != holder[0]}
