"""Join the slots that are one fact in several markups, such as a price with and without a reduction."""

from collections.abc import Sequence
from itertools import dropwhile, permutations, takewhile

from msgspec.structs import replace

from unweave.auto.parameters import EXCLUSIVE_RECORDS, MOST, NEAR_LEVELS, NEARLY_ALL
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.core.text import BREAKING_TAGS
from unweave.core.values import kind_of
from unweave.features.counting import commonest, glance, mean
from unweave.features.labels import label_key
from unweave.features.markup import (
    LAYOUT_WORDS,
    classes_of,
    is_former_price,
    is_generated,
    marks_of,
    without_serials,
    words_in,
)
from unweave.features.words import words_for
from unweave.rules import Rule

_AMOUNTS = frozenset({"money", "number"})


def join_variants(scope: Scope) -> None:
    """Make one slot of those that take turns at one place of the template. All have their rules by now."""
    slots = sorted((slot for slot in scope.slots if slot.locations and slot.rule), key=lambda slot: -len(slot.values))
    traits = {slot: _Traits(slot, scope) for slot in slots}
    joined: set[Slot] = set()
    optional = [slot for slot in slots if len(slot.values) < len(scope.records)]
    for slot, other in permutations(optional, 2):
        if slot not in joined and other not in joined and _take_turns(traits[slot], traits[other], scope):
            _fall_back(slot, other)
            joined.add(other)
    scope.slots = [slot for slot in scope.slots if slot not in joined]
    prices = [traits[slot] for slot in slots if slot not in joined and traits[slot].kind in _AMOUNTS]
    for reduced in (price for price in prices if price.is_reduced):
        if regular := next((price for price in prices if _is_reduced_from(reduced, price)), None):
            _fall_back(reduced.slot, regular.slot)


class _Traits:
    """What the first few values of a slot and their markup say about it."""

    def __init__(self, slot: Slot, scope: Scope) -> None:
        self.slot = slot
        kind, share = commonest(map(kind_of, glance(list(slot.values.values()))))
        self.kind = kind if share >= MOST else "words"
        ways = [_way_up(slot, index, scope) for index in glance(list(slot.locations))]
        self.holders = {_path(way[depth:]) for way in ways for depth in range(min(NEAR_LEVELS, len(way)) + 1)}
        # A link or a bold face around a text leaves it at the same place.
        self.places = {_path([*dropwhile(lambda element: element.tag not in BREAKING_TAGS, way)]) for way in ways}
        self.cell = _path(ways[0][-1:]) if ways[0] and ways[0][-1].tag == "td" else ()
        self.units = {
            word for value in glance(list(slot.values.values())) for word in words_in(value) if word.isalpha()
        }
        self.words = {
            word
            for element in ways[0][:2]
            for mark in marks_of(element)
            for word in words_in(mark)
            if not is_generated(mark)
        }
        is_amount = self.kind in _AMOUNTS and not slot.attribute
        self.is_former = is_amount and mean(any(map(is_former_price, way[:2])) for way in ways) >= MOST
        is_inserted = any(element.tag == "ins" for element in ways[0])
        self.is_reduced = (
            is_amount and not self.is_former and (is_inserted or bool(self.words & words_for("reduced_price")))
        )


def _way_up(slot: Slot, index: int, scope: Scope) -> list[Element]:
    element, record = slot.locations[index].element, scope.records[index]
    way = takewhile(lambda node: node != record, (element, *element.ancestors))
    return [node for node in way if type(node) is Element]


def _path(way: Sequence[Element]) -> tuple[tuple[str, str, int], ...]:
    """A place of the template, whatever state the later classes on the way to it tell."""
    return tuple(
        (
            element.tag,
            without_serials("".join(classes_of(element)[:1])),
            sum(type(node) is Element for node in element.previous_siblings) if element.tag == "td" else 0,
        )
        for element in way
    )


def _take_turns(one: _Traits, other: _Traits, scope: Scope) -> bool:
    a, b = one.slot, other.slot
    if a.attribute != b.attribute or "lines" in (a.read, b.read) or not a.values.keys().isdisjoint(b.values):
        return False
    if a.label and b.label and label_key(a.label) != label_key(b.label):
        # "Sale price" is a variant of "Price", but "Rent" is another fact.
        shares_word = not set(words_in(a.label)).isdisjoint(words_in(b.label))
        if one.kind != "money" or not (shares_word or one.is_reduced or other.is_reduced):
            return False
    if (
        one.cell != other.cell
        or one.kind != other.kind
        or one.is_former != other.is_former
        or one.holders.isdisjoint(other.holders)
    ):
        return False
    fill_all = len(a.values) + len(b.values) >= NEARLY_ALL * len(scope.records)
    # So many records would have both, if they were two optional facts.
    expected_together = len(a.values) * len(b.values) / len(scope.records)
    if one.kind == "measure" and one.units.isdisjoint(other.units):
        return False
    if one.kind in ("words", "number") and not a.attribute:
        # Any two texts of two layouts of a record take turns, so their markup must call them the same.
        return (
            fill_all
            and expected_together >= EXCLUSIVE_RECORDS
            and bool((one.words & other.words) - LAYOUT_WORDS or one.places & other.places)
        )
    if one.kind == "words":
        return False
    return fill_all or (one.kind == "money" and expected_together >= EXCLUSIVE_RECORDS)


def _is_reduced_from(reduced: _Traits, regular: _Traits) -> bool:
    """Whether `regular` is what the buyer pays, except where `reduced` stands beside it."""
    mine, theirs = reduced.slot.values, regular.slot.values
    return (
        reduced.kind == regular.kind == "money"
        and not (regular.is_reduced or regular.slot.attribute)
        and reduced.cell == regular.cell
        and not reduced.holders.isdisjoint(regular.holders)
        and mine.keys() < theirs.keys()
    )


def _fall_back(slot: Slot, other: Slot) -> None:
    """Let `slot` take the values of `other` in the records where it has none."""
    slot.rule, slot.backup = _chained(slot.rule, other.rule), None
    slot.values = dict(sorted((other.values | slot.values).items()))
    slot.locations |= {index: location for index, location in other.locations.items() if index not in slot.locations}


def _chained(rule: Rule | None, last: Rule | None) -> Rule | None:
    return replace(rule, otherwise=_chained(rule.otherwise, last)) if rule else last
