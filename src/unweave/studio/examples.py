"""What examples say about one field: picking it out, changing it, and checking it against the data."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.auto.examples.spelling import is_same
from unweave.core.examples import Example
from unweave.core.schema import FieldPath, Record, gather, values_at
from unweave.studio.cells import WITNESSES, Cell


def about(example: Example, path: FieldPath) -> Example | None:
    """Only what `example` says about the field at `path`, or None if that is nothing."""
    data, wrong = (_narrowed(said, path) if _names(said, path) else {} for said in (example.data, example.wrong))
    return replace(example, data=data, wrong=wrong) if data or wrong else None


def renamed(examples: Sequence[Example], path: FieldPath, name: str) -> list[Example]:
    def rename(record: Record) -> Record:
        return {name if key == path[-1] else key: value for key, value in record.items()}

    return _changed(examples, path[:-1], rename, rename)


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


def is_met(example: Example, path: FieldPath, data: Record, base_url: str) -> bool:
    """Whether a page's `data` agrees with an example that speaks of one cell."""
    if example.wrong:
        return not _overlap(values_at([example.wrong], path), values_at([data], path), base_url)
    wanted = values_at([example.data], path)
    records = _records_meant(example.data, data, path, base_url)
    return any(_overlap(wanted, values_at([record], path[-1:]), base_url) for record in records)


def _overlap(said: Sequence[Any], found: Sequence[str], base_url: str) -> bool:
    """Whether the two share a value, or both have none."""
    return not (said or found) or any(is_same(value, text, base_url) for value in said for text in found)


def _records_meant(said: Record, record: Record, path: FieldPath, base_url: str) -> Iterator[Record]:
    if len(path) == 1:
        yield record
        return
    for inner_said in gather([said], path[0]):
        witnesses = {name: value for name, value in inner_said.items() if name != path[1]}
        for inner in gather([record], path[0]):
            if all(_overlap([value], gather([inner], name), base_url) for name, value in witnesses.items()):
                yield from _records_meant(inner_said, inner, path[1:], base_url)


def _names(said: Record, path: FieldPath) -> bool:
    return any(path[-1] in record for record in values_at([said], path[:-1]))


def _narrowed(said: Record, path: FieldPath, witnesses: int = 0) -> Record:
    name, inner = path[0], path[1:]
    others = [key for key, value in said.items() if key != name and isinstance(value, str | int | float)]
    narrowed = {key: said[key] for key in others[:witnesses]}
    if name in said:
        narrowed[name] = _each(said[name], lambda record: _narrowed(record, inner, WITNESSES)) if inner else said[name]
    return narrowed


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
        if data or wrong:
            kept.append(replace(example, data=data, wrong=wrong, complete=example.complete and not lost_records))
    return kept


def _at(said: Record, holder: FieldPath, change: Callable[[Record], Record]) -> Record:
    if not holder:
        return change(said)
    if not said.get(holder[0]):
        return said
    inner = _each(said[holder[0]], lambda record: _at(record, holder[1:], change))
    # An empty list would say that the page has no records, so its key goes too.
    return {key: inner if key == holder[0] else value for key, value in said.items() if inner or key != holder[0]}
