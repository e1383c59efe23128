"""Leave out the template's own words, which are the same in every sample."""

from collections.abc import Sequence

from unweave.auto.parameters import BADGE_LENGTH, FEW_RECORDS, SOME, USUALLY
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.features.labels import COLONS, label_key
from unweave.features.markup import classes_of, is_meaningful
from unweave.features.memory import seen_text
from unweave.features.texts import SENTENCE_LENGTH, has_letters_or_digits


def drop_constants(scope: Scope) -> None:
    """Remove the slots that are part of the template, and the lists that are then empty."""
    parts: list[Slot | Scope] = [*scope.slots, *scope.lists]
    labels = {label_key(words) for part in parts for words in (part.label, part.section)}
    scope.slots = [slot for slot in scope.slots if _varies(slot, scope, labels)]
    for inner in scope.lists:
        drop_constants(inner)
        if inner.headings:
            drop_constants(inner.headings)
    scope.lists = [inner for inner in scope.lists if (inner.slots or inner.lists) and not _is_fixed(inner)]


def is_called_a_fact(slot: Slot) -> bool:
    """Whether a label, or a class such as "old-price", says that the slot is data however rare it is."""
    if slot.attribute or slot.is_unseen:
        return False
    return bool(slot.label) or any(map(is_meaningful, classes_of(slot.element)))


def _varies(slot: Slot, scope: Scope, labels: set[str]) -> bool:
    distinct = {value for value in set(slot.values.values()) if has_letters_or_digits(value)}
    keys = set(map(label_key, distinct))
    if len(keys) != 1:
        return bool(keys)
    value = min(distinct)
    if value.endswith(COLONS) or (keys <= labels and not slot.is_unseen):
        return False
    if not slot.is_unseen and slot.element.closest("th, dt, label"):
        return False
    if len(slot.values) == 1:
        return (
            len(scope.records) == 1
            or is_called_a_fact(slot)
            or (
                len(scope.records) <= FEW_RECORDS
                and (bool(scope.anchors) or slot.is_sometimes_empty or _is_written(slot, value))
            )
        )
    is_optional = len(slot.values) < USUALLY * len(scope.records)
    return len(distinct) > 1 or (
        bool(scope.anchors) and not slot.attribute and is_optional and len(value) < BADGE_LENGTH
    )


def _is_written(slot: Slot, value: str) -> bool:
    """Whether it is a text in the page's JSON-LD, such as the steps of a recipe."""
    return slot.rule is not None and bool(slot.rule.json) and len(value) >= SENTENCE_LENGTH and " " in value


def _is_fixed(inner: Scope) -> bool:
    """Whether the list is the same in all the records that have it."""
    contents: dict[int, str] = {}
    for owner, record in zip(inner.owners, inner.records, strict=True):
        contents[owner] = contents.get(owner, "") + "".join(record.text.split())
    if len(contents) < 2 or len(set(contents.values())) > 1 or not all(contents.values()):
        return False
    # The samples may be snapshots of one listing.
    first = [record for record, page in zip(inner.records, inner.pages, strict=True) if page == inner.pages[0]]
    is_table = sum(not slot.attribute and not slot.has_parts for slot in inner.slots) > 1
    return not (is_table and len(contents) == len(set(inner.pages)) and is_main_content(first, inner.anchors[0]))


def is_main_content(parts: Sequence[Element], place: Element | None = None) -> bool:
    """Whether `parts`, which stand at `place` or at the first of them, are much of their page and not of its frame."""
    place = place or parts[0]
    body = place.closest("body")
    if body is None or place.closest("nav, header, footer, aside, select, dialog"):
        return False
    return sum(len(seen_text(part)) for part in parts) >= SOME * len(seen_text(body))
