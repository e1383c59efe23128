"""The numbers that the records of a thread get, besides the fields that were selected or taught."""

from dataclasses import replace
from typing import Any

import msgspec

from unweave.core.method import Learned, TrainingSet
from unweave.core.schema import THREAD_NUMBERS, Field
from unweave.core.wording import numbered
from unweave.rules import AutoField


def with_thread_numbers(learned: Learned) -> Learned:
    """`learned` with a position, a depth and a parent in each thread. A field of such a name gets another."""
    template = learned.template
    return replace(learned, template=msgspec.structs.replace(template, fields=[*map(_numbered, template.fields)]))


def _numbered(item: Field) -> Field:
    if not item.fields:
        return item
    fields = [*map(_numbered, item.fields)]
    is_thread = isinstance(item, AutoField) and item.many and item.rule and item.rule.thread
    if is_thread and not any(inner.thread_number for inner in fields):
        taken = {*THREAD_NUMBERS, *(inner.name for inner in fields)}
        for inner in fields:
            if inner.name in THREAD_NUMBERS:
                inner.name = next(name for name in numbered(inner.name) if name not in taken)
        fields += (AutoField(name=name, type="integer", thread_number=name) for name in THREAD_NUMBERS)
    return msgspec.structs.replace(item, fields=fields)


def without_thread_numbers(training_set: TrainingSet) -> TrainingSet:
    """Examples that were edited from output still have the numbers, which no page states."""
    examples = [
        (document, msgspec.structs.replace(example, data=_stated(example.data)))
        for document, example in training_set.examples
    ]
    return replace(training_set, examples=examples)


def _stated(data: Any) -> Any:
    if isinstance(data, list):
        return [*map(_stated, data)]
    if not isinstance(data, dict):
        return data
    is_numbered = type(data.get("depth")) is int and ("parent" in data or "position" in data)
    return {key: _stated(value) for key, value in data.items() if not (is_numbered and key in THREAD_NUMBERS)}
