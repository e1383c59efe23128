"""New slots that compete with a field, as a sale's second price does. The field's value may then be the wrong one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from unweave.core.errors import Problem
from unweave.core.html import Element
from unweave.core.schema import Field, FieldPath, Record, gather
from unweave.core.wording import shorten
from unweave.features.markup import classes_of, is_meaningful, is_struck, words_in
from unweave.wrapper.new_slots import NewSlots
from unweave.wrapper.page_texts import PageTexts
from unweave.wrapper.regions import slots_of
from unweave.wrapper.value_kinds import is_like_samples, is_money, with_one_digit

# Two values that compete stand within so many levels of a common parent, and are short.
_NEAR_LEVELS = 3
_LONGEST_VALUE = 80
# What a text may have beyond an amount, and still be no more than that: a space, or a mark for a footnote.
_SPARE_CHARACTERS = 2


@dataclass
class Value:
    """A field's value in one `record` of the data."""

    path: FieldPath
    field: Field
    record: Record
    text: str

    @cached_property
    def is_money(self) -> bool:
        return self.field.type == "money" or any(map(is_money, [self.text, *self.field.samples[:1]]))

    @property
    def is_numeric(self) -> bool:
        return self.field.type in ("integer", "decimal") or self.is_money


class Contest(NamedTuple):
    value: Value
    found: str
    is_in_doubt: bool
    """Otherwise the value is true, and only not the whole truth."""

    def problem(self) -> Problem:
        name = ".".join(self.value.path)
        return Problem("competing_value", name, f"Expected one value for {name}, but found {self.found}.")


def _short_values(fields: Sequence[Field], records: Sequence[Record], path: FieldPath) -> Iterator[Value]:
    """The single values of `records` that another could compete with, at any depth."""
    for field in fields:
        if field.fields:
            yield from _short_values(field.fields, gather(records, field.name), (*path, field.name))
        elif not field.many and field.type not in ("url", "image"):
            for record in records:
                if isinstance(text := record.get(field.name), str) and len(text) <= _LONGEST_VALUE:
                    yield Value((*path, field.name), field, record, text)


@dataclass
class Neighbourhood:
    """One record, or one part of a page, with the `record` that the `fields` at `path` read from it."""

    root: Element
    fields: Sequence[Field]
    path: FieldPath
    record: Record
    slots: NewSlots
    texts: PageTexts

    @cached_property
    def values(self) -> list[Value]:
        return list(_short_values(self.fields, [self.record], self.path))

    def contests(self, new: Element, text: str) -> Iterator[Contest]:
        """How the `new` element, which shows `text`, puts the values near it in doubt."""
        if len(text) > _LONGEST_VALUE:
            return
        is_surplus = not self.slots.surplus.isdisjoint(slots_of(new))
        if values := [value for value in self.values if is_surplus or value.is_numeric or value.text == text]:
            near = [new, *islice(self._up_to_root(new.parent), _NEAR_LEVELS)][-1]
            around = self.texts[near]
            for value in values:
                if value.text in around and (found := self._contest(value, new, text, near)):
                    yield found
        if self.slots.is_unknown(new) and not self._is_read(text):
            yield from self._losses(text)

    def _losses(self, text: str) -> Iterator[Contest]:
        """The fields that every sample had and this record lacks, if a new slot shows their kind of amount."""
        for field in self.fields:
            is_lost = field.filled == 1 and self.record.get(field.name) is None
            if is_lost and is_money(text) and is_like_samples(text, field):
                value = Value((*self.path, field.name), field, self.record, "")
                yield Contest(value, f"{text!r} in a new slot, and nothing in the usual one", is_in_doubt=False)

    def _contest(self, value: Value, new: Element, text: str, near: Element) -> Contest | None:
        is_numeric, own = value.is_numeric, self._holder(value.text, near)
        if not _shows(self.texts[own], value.text):
            return None
        if own == new or new in own.ancestors:
            return self._displacement(value, own, new, is_numeric)
        if own in new.ancestors:
            is_one_of_two = value.is_money and _count_amounts(value.text) > 1 and _count_amounts(text) == 1
            was_one = all(_count_amounts(sample) == 1 for sample in value.field.samples)
            return (
                Contest(value, f"two amounts: {value.text!r}", is_in_doubt=True) if is_one_of_two and was_one else None
            )
        if self._is_read(text) or is_struck(new):
            return None
        is_new = self._is_new(own)
        if self._share_single_slot(own, new) or (is_numeric and self._is_rival_amount(value, own, new, text, is_new)):
            return Contest(value, f"{value.text!r} and {shorten(text)!r}", is_numeric or is_new)
        return None

    def _displacement(self, value: Value, own: Element, new: Element, is_numeric: bool) -> Contest | None:
        """The value itself comes from a new slot."""
        if not self.slots.is_unknown(new):
            return None
        if is_numeric and is_struck(own):
            return Contest(value, f"{value.text!r} struck out", is_in_doubt=True)
        # Every record had one such element without a class, and the new one has been read in its place.
        if own == new and self.slots.region.slots.get(own.tag) == 1 and own.parent is not None:
            for other in own.parent.select(":scope > :not([class])"):
                is_usual = other.tag == own.tag and other != own
                if is_usual and (text := self.texts[other]) and not self._is_read(text):
                    return Contest(value, f"{value.text!r} and {shorten(text)!r}", is_in_doubt=True)
        return None

    def _is_rival_amount(self, value: Value, own: Element, new: Element, text: str, is_new: bool) -> bool:
        mine, theirs = with_one_digit(self.texts[own]), with_one_digit(text)
        is_related = is_struck(own) or not _class_words(own).isdisjoint(_class_words(new))
        if not value.is_money:
            return mine == theirs and (is_related or self.slots.is_unknown(own))
        amount = with_one_digit(value.text)
        is_only_amount = len(theirs) <= len(mine) + _SPARE_CHARACTERS and (is_money(text) or mine == theirs)
        return amount in theirs and (is_new or is_related or is_only_amount)

    def _share_single_slot(self, own: Element, new: Element) -> bool:
        """Whether both are of a slot that each record had once. Under unlike parents, they only share a style."""
        parents = [each.parent for each in (own, new) if type(each.parent) is Element]
        if len({slots_of(parent) for parent in parents}) > 1:
            return False
        shared = self.slots.surplus.intersection(slots_of(own), slots_of(new))
        return any(
            self.slots.region.slots[slot] == 1 and (slot[0] != "." or is_meaningful(slot[1:])) for slot in shared
        )

    def _is_read(self, text: str) -> bool:
        return any(
            text in value.text or (value.text in text and 2 * len(value.text) > len(text)) for value in self.values
        )

    def _is_new(self, element: Element) -> bool:
        return any(map(self.slots.is_unknown, islice(self._up_to_root(element), _NEAR_LEVELS)))

    def _up_to_root(self, element: object) -> Iterator[Element]:
        while type(element) is Element:
            yield element
            element = None if element == self.root else element.parent

    def _holder(self, text: str, element: Element) -> Element:
        """The innermost element in `element` that shows `text`. One that shows nothing else comes first."""
        while holders := [
            (shown != text, index, child)
            for index, child in enumerate(element.children)
            if type(child) is Element and text in (shown := self.texts[child])
        ]:
            element = min(holders)[2]
        return element


def _shows(text: str, value: str) -> bool:
    """Whether `value` stands in `text`, and not only as some digits of a longer number."""
    return value == text or re.search(rf"(?!(?<=\d)\d){re.escape(value)}(?!(?<=\d)\d)", text) is not None


def _count_amounts(text: str) -> int:
    return with_one_digit(text).count("0")


def _class_words(element: Element) -> set[str]:
    return {word for name in classes_of(element) for word in words_in(name) if is_meaningful(word)}
