"""Records of text as records of typed values."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from unweave.core.errors import Problem
from unweave.core.schema import Field, FieldPath, Record
from unweave.core.values.infer import may_be_version
from unweave.core.values.kinds import LONGEST_VALUE, READERS
from unweave.core.values.numbers import Money, read_number
from unweave.core.values.readings import Readings, choose
from unweave.core.wording import shorten

_EXPECTED = {
    "integer": "a whole number",
    "decimal": "a number",
    "money": "an amount of money",
    "percentage": "a percentage",
    "date": "a date",
    "time": "a time of day",
    "datetime": "a date with a time",
}


def convert_record(record: Record, fields: Sequence[Field]) -> tuple[Record, list[Problem]]:
    """A typed copy of `record`. A value that does not convert stays as it is, and is reported once for its field."""
    problems: dict[FieldPath, Problem] = {}
    return _convert(record, fields, (), problems), list(problems.values())


def typed_fields(fields: Sequence[Field]) -> list[Field]:
    """The fields of converted records: `fields`, with a currency beside each amount of money."""
    typed: list[Field] = []
    for field in fields:
        typed.append(replace(field, fields=typed_fields(field.fields)) if field.fields else field)
        if field.type == "money" and not field.fields:
            typed.append(Field(name=_currency_name(field, fields), many=field.many, filled=field.filled))
    return typed


def _currency_name(money: Field, siblings: Sequence[Field]) -> str:
    name = f"{money.name}_currency"
    while any(sibling.name == name for sibling in siblings):
        name += "_2"
    return name


def _convert(record: Record, fields: Sequence[Field], path: FieldPath, problems: dict[FieldPath, Problem]) -> Record:
    converted: Record = {}
    for field in fields:
        if field.name not in record:
            continue
        value, place = record[field.name], (*path, field.name)
        if not field.fields and field.type not in _EXPECTED:
            converted[field.name] = value
            continue
        items = [_convert_item(item, field, place, problems) for item in ((value or []) if field.many else [value])]
        columns = {field.name: items}
        if field.type == "money" and not field.fields:
            columns[field.name] = [item.amount if isinstance(item, Money) else item for item in items]
            columns[_currency_name(field, fields)] = [
                item.currency if isinstance(item, Money) else None for item in items
            ]
        for name, column in columns.items():
            converted[name] = column if field.many else column[0]
    return converted


def _convert_item(item: Any, field: Field, path: FieldPath, problems: dict[FieldPath, Problem]) -> Any:
    if isinstance(item, dict):
        return _convert(item, field.fields, path, problems)
    if not isinstance(item, str):
        return item
    readings = _read(item, field.type)
    is_version = field.type == "decimal" and may_be_version(item, field.samples)
    if not is_version and (value := choose(readings, field.format)) is not None:
        return value
    if path not in problems:
        name = ".".join(path)
        doubt = ", which is ambiguous or written unlike the samples" if readings else ""
        message = f'Expected {_EXPECTED[field.type]} in {name}, but found "{shorten(item)}"{doubt}. It is kept as text.'
        problems[path] = Problem("type", name, message)
    return item


def _read(text: str, kind: str) -> Readings[Any]:
    if len(text) > LONGEST_VALUE or kind not in _EXPECTED:
        return {}
    if kind == "integer":
        return {format: number for format, number in read_number(text).items() if isinstance(number, int)}
    return READERS[kind](text)
