"""New slots that get in the way of a rule: they shift the position that it counts, or join the text that it reads.

The test is to read a copy of the record without them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from unweave.core.errors import Problem
from unweave.core.html import Document, Element
from unweave.core.schema import FieldPath, Record
from unweave.core.wording import shorten
from unweave.features.texts import SENTENCE_LENGTH, has_letters_or_digits
from unweave.rules import AutoField, Place, Records, Visit, record_reader
from unweave.wrapper.regions import texts_in
from unweave.wrapper.value_kinds import is_like_samples

type Additions = Callable[[Place], Sequence[Element]]
"""Finds the elements that the template has gained in a record."""


def interference(
    fields: Sequence[AutoField], path: FieldPath, places: Sequence[Place], additions: Additions, document: Document
) -> Iterator[Problem]:
    """A problem for each field that the `additions` change in all of `places`."""
    plain = [field for field in fields if field.rule and not field.fields and not field.rule.heading]
    read = record_reader(plain, path)
    now = read(Records(places), Visit(document))
    without = read(Records([_without(place, additions) for place in places]), Visit(document))
    # What leaves a usual field empty was its own element, under a new class.
    usual = [field.name for field in plain if field.filled == 1]
    if any(new[name] and not old[name] for new, old in zip(now, without, strict=True) for name in usual):
        return
    for field in plain:
        pairs = [(new[field.name], old[field.name]) for new, old in zip(now, without, strict=True) if old[field.name]]
        if pairs and all(_is_spoiled(field, new, old) for new, old in pairs):
            name, (new, old) = ".".join((*path, field.name)), map(_shown, pairs[0])
            message = f"Expected one value for {name}, but a new slot makes it {new} and not {old}."
            yield Problem("competing_value", name, message)


def may_interfere(fields: Sequence[AutoField], record: Record, added_texts: Iterable[str]) -> bool:
    """A quick test, since copying a whole page is slow."""
    if any(field.rule and field.rule.by_position for field in fields):
        return True
    values = [text for field in fields for text in texts_in(record.get(field.name)) if len(text) < SENTENCE_LENGTH]
    texts = filter(has_letters_or_digits, added_texts)
    return any(text in value for text in texts for value in values)


def _without(place: Place, additions: Additions) -> Place:
    copied = copy(place)
    for element in additions(copied):
        element.extract()
    return copied


def _is_spoiled(field: AutoField, new: object, old: object) -> bool:
    if new == old or field.many:
        return False
    if not isinstance(new, str) or not isinstance(old, str):
        return True
    # An author may put any markup into a long text.
    if len(old) >= SENTENCE_LENGTH and len(new) >= SENTENCE_LENGTH:
        return False
    return is_like_samples(old, field) or not is_like_samples(new, field)


def _shown(value: object) -> str:
    return repr(shorten(value)) if isinstance(value, str) else "empty"
