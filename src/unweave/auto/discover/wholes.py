"""Finish the slots that hold a whole text or line, once the slots of their parts have rules too."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.auto.parameters import HALF, NEARLY_ALL, PROSE_LENGTH, RECORD_FIELDS, SOME, USUALLY
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.core.text import collapse
from unweave.core.values import kind_of
from unweave.features.counting import commonest, glance, mean
from unweave.features.markup import HEADINGS, classes_of, is_meaningful, is_struck, is_within, marks_of
from unweave.features.memory import seen_text
from unweave.features.texts import is_sentence
from unweave.rules import Rule, cut_text, one_value


def has_records(scope: Scope) -> bool:
    """Whether a list's records have several texts each, and so are no paragraphs or sections of an author's."""
    regular = [
        slot
        for slot in scope.slots
        if slot.locations and not slot.attribute and len(slot.values) >= USUALLY * len(scope.records)
    ]
    texts = [slot for slot in regular if not slot.has_parts] or regular
    is_section = any(slot.element.closest(HEADINGS) and not slot.element.closest("a") for slot in texts)
    return len(texts) >= RECORD_FIELDS or (
        len(texts) > 1 and not is_section and any(classes_of(slot.element) for slot in texts)
    )


def drop_templates_as_texts(scope: Scope) -> None:
    """Remove the whole texts that turned out to be mostly lists of records and labelled facts."""
    parts = [
        (inner.anchors, sum(len(seen_text(record)) for record in inner.records))
        for inner in scope.lists
        if not inner.is_unseen and any(map(has_records, inner.nested()))
    ]
    facts = [slot for slot in scope.slots if slot.label and slot.locations and not (slot.attribute or slot.has_parts)]

    def is_template(slot: Slot) -> bool:
        holders = set(_elements(slot))
        if _is_named(_elements(slot)) and all(
            holder.select_one(":scope > :not(p, ul, ol, br)") is None for holder in holders
        ):
            return False
        others = [(_elements(fact), _length(fact)) for fact in facts if fact.label != slot.label]
        inside = (
            size
            for elements, size in (*parts, *others)
            if mean(is_within(each, holders) for each in glance(elements)) >= HALF
        )
        return sum(inside) >= HALF * _length(slot)

    scope.slots = [slot for slot in scope.slots if not (slot.has_parts and is_template(slot))]


def drop_pieces_of_texts(scope: Scope) -> None:
    """Remove the slots and lists inside an author's text that only chance has aligned."""
    texts = [slot for slot in scope.slots if slot.has_parts and _is_prose(slot)]
    holders = {element for slot in texts for element in _elements(slot)}
    if not holders:
        return
    regular = USUALLY * max(len(slot.values) for slot in texts)

    def is_inside(elements: Sequence[Element]) -> bool:
        return mean(not holders.isdisjoint(element.ancestors) for element in glance(elements)) >= USUALLY

    def is_piece(slot: Slot) -> bool:
        if slot.is_unseen or not slot.locations or slot.label:
            return False
        if next(iter(slot.locations.values())).is_loose and slot.element in holders:
            return len(slot.values) < regular
        is_brief = not any(map(is_sentence, glance(list(slot.values.values()))))
        is_rare = len(slot.values) < (HALF * regular if is_brief else regular)
        return is_rare and not _is_named(_elements(slot)) and is_inside(_elements(slot))

    def is_of_pieces(inner: Scope) -> bool:
        if inner.is_unseen or inner.columns or inner.thread or inner.label or not is_inside(inner.anchors):
            return False
        if any(map(has_records, inner.nested())) and len(set(inner.owners)) >= HALF * regular:
            return False
        is_brief = mean(is_sentence(seen_text(record)) for record in glance(inner.records)) < SOME
        are_links = any(
            slot.attribute == "href" and len(slot.values) >= NEARLY_ALL * len(inner.records) for slot in inner.slots
        )
        if is_brief or are_links or _is_named(inner.anchors):
            return len(set(inner.owners)) < HALF * regular
        return inner.anchors[0].tag != "li" or len(set(inner.owners)) < regular

    scope.slots = [slot for slot in scope.slots if not is_piece(slot)]
    scope.lists = [inner for inner in scope.lists if not is_of_pieces(inner)]


def _is_prose(slot: Slot) -> bool:
    return mean(len(value) for value in slot.values.values()) >= PROSE_LENGTH


def _is_named(elements: Sequence[Element]) -> bool:
    return all(element.attr("itemprop") or any(map(is_meaningful, marks_of(element))) for element in glance(elements))


def _elements(slot: Slot) -> list[Element]:
    return [location.element for location in slot.locations.values()]


def _length(slot: Slot) -> int:
    return sum(map(len, slot.values.values()))


def drop_needless_wholes(scope: Scope) -> None:
    """Remove the wholes that a cut has divided again, or left with just what another slot holds."""
    kept = [slot for slot in scope.slots if not slot.has_parts]
    for slot in scope.slots:
        if (
            slot.has_parts
            and not _is_several(slot)
            and not any(slot.values == other.values for other in kept if other.locations)
        ):
            kept.append(slot)
    scope.slots = [slot for slot in scope.slots if slot in kept]


def _is_several(slot: Slot) -> bool:
    """Whether it is a piece that may run across several values, or has a struck-out value beside the one that holds."""
    if slot.cut and len(slot.cut.words) > 2:
        return not slot.label and commonest(map(kind_of, glance(list(slot.values.values()))))[0] == "words"
    return not any(map(is_sentence, glance(list(slot.values.values())))) and any(
        is_struck(inner) for location in slot.locations.values() for inner in location.element.iter_elements()
    )


def keep_paragraphs(scope: Scope) -> None:
    """Let each long text keep its paragraphs. Until now, texts were compared on one line."""
    for slot in scope.slots:
        if slot.rule is None or slot.attribute or not slot.locations or slot.read not in ("text", "own"):
            continue
        if mean(map(is_sentence, glance(list(slot.values.values())))) < HALF or slot.element.closest(f"a,{HEADINGS}"):
            continue
        rule = _with_paragraphs(slot.rule)
        if rule != slot.rule and (slot.cut is None or _cuts_alike(slot, rule, scope)):
            slot.rule, slot.read = rule, "paragraphs"
            # A backup that reads one line would disagree on every text that has two.
            slot.backup = _with_paragraphs(slot.backup) if slot.backup and slot.backup.read in ("text", "own") else None


def _with_paragraphs(rule: Rule) -> Rule:
    read = "paragraphs" if rule.read in ("text", "own") and not rule.json else rule.read
    return replace(rule, read=read, otherwise=rule.otherwise and _with_paragraphs(rule.otherwise))


def _cuts_alike(slot: Slot, rule: Rule, scope: Scope) -> bool:
    value_of = one_value(rule)
    return slot.cut is not None and all(
        collapse(cut_text(value_of(scope.records[index]) or "", slot.cut) or "") == value
        for index, value in glance(list(slot.values.items()))
    )
