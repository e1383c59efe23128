"""Find templates inside text: "Posted by Kim on 5 April" is two fields."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unweave.auto import parameters
from unweave.auto.discover.shared_words import shared_words
from unweave.auto.discover.template_words import MARKS, Belief, Evidence, template_words
from unweave.auto.parameters import HALF, NEARLY_ALL, USUALLY
from unweave.auto.slots import Scope, Slot
from unweave.core.values import is_single_value, kind_of, starts_with_magnitude
from unweave.features.counting import commonest, glance, mean, spread
from unweave.features.labels import COLONS, leading_label
from unweave.features.markup import HEADINGS
from unweave.rules import Cut, cut_text

_TEXT_ATTRIBUTES = ("", "title", "aria-label", "alt", "class", "style")
_COUNT = re.compile(r"\d[\d.,\s]*\S{0,2}")
_QUANTITY = re.compile(r"[\d,.]*\d[.,]\d+ ([^\W\d_]{3}\D*)")
_PHRASE_END = re.compile(r"[,;|·()]| - ")

type Words = list[tuple[str, Belief]]


def cut_slots(scope: Scope) -> None:
    """Replace each slot of `scope` whose text has a template by its pieces. In doubt, the whole stays beside them."""
    scope.slots = [piece for slot in scope.slots for piece in _pieces(slot)]


def _pieces(slot: Slot) -> list[Slot]:
    if slot.attribute not in _TEXT_ATTRIBUTES or slot.read == "lines" or slot.is_unseen or not slot.values:
        return [slot]
    values = list(slot.values.values())
    is_title = slot.element.closest(HEADINGS) is not None
    found = _class_words(values) if slot.attribute == "class" else _words_in(values, is_title)
    words = tuple(text for text, _ in found)
    if not any(words):
        return [slot]
    # Words inside the value only say where to cut. A label outside says that all of it is one fact.
    outer_label = "" if slot.label.rstrip(":： ") in values[0] else slot.label.rstrip(":： ")
    count = len(words) - 1
    if outer_label and words == ("", words[-1]) and len(set(values)) < parameters.TEXTS_BEYOND_CHANCE:
        # The next page may well have another unit.
        return [slot] if words[-1].strip()[0].isalpha() else [_whole(slot, found)]
    free = max(range(count), key=lambda piece: _fitness(values, words, piece)) if count > 1 else 0
    pieces = [_piece(slot, Cut(words, piece, free), outer_label) for piece in range(count)]
    is_name = is_title or bool(outer_label) or slot.element.closest("a") is not None
    may_be_one_fact = count > 1 and (is_name or _are_of_one_kind(pieces))
    is_sure = all(belief is Belief.YES for text, belief in found if text) and not may_be_one_fact
    return pieces if is_sure else [_whole(slot, found), *pieces]


def _piece(slot: Slot, cut: Cut, outer_label: str) -> Slot:
    values = _cut_values(slot, cut)
    own = _piece_label(cut.words[cut.piece], cut.words[cut.piece + 1], values)
    label = f"{outer_label} {own}".strip() or (slot.label if cut.piece == 0 else "")
    return replace(slot, values=values, cut=cut, label=label)


def _whole(slot: Slot, found: Words) -> Slot:
    """`slot` without the words at its ends that are the template's beyond doubt."""
    start, end = (text if belief is Belief.YES else "" for text, belief in (found[0], found[-1]))
    start = start or _label_with_space(found[0][0])
    if len(found) > 2:
        # A noun or a bracket at an end belongs to the nearest piece alone.
        start = start if start.rstrip().endswith(COLONS) or not any(map(str.isalpha, start)) else ""
        end = "" if any(map(str.isalpha, end)) and end.strip()[0].isalpha() else end
    if ("(" in start) != (")" in end) and len(found) > 2:
        start, end = ("" if "(" in start else start), ("" if ")" in end else end)
    if not (start or end):
        return slot
    cut = Cut((start, end))
    return replace(slot, values=_cut_values(slot, cut), cut=cut, label=slot.label or start.strip(MARKS))


def _cut_values(slot: Slot, cut: Cut) -> dict[int, str]:
    return {index: value for index, text in slot.values.items() if (value := cut_text(text, cut))}


def _words_in(values: Sequence[str], is_title: bool) -> Words:
    """The words before, between and after the varying pieces of `values`. All are empty if there is no template."""
    distinct = spread(list(dict.fromkeys(values)), parameters.TEXTS_COMPARED)
    if mean(map(is_single_value, glance(distinct))) > HALF:
        return []
    if not is_title and _have_own_units(distinct):
        return [("", Belief.NO), (" ", Belief.MAYBE), ("", Belief.NO)]
    is_comparable = len(distinct) > 1 and mean(map(len, distinct)) <= parameters.LONGEST_TEXT_CUT
    if is_comparable and len(stretches := shared_words(distinct)) > 1:
        found = template_words(stretches, Evidence(len(distinct) >= parameters.TEXTS_BEYOND_CHANCE, is_title))
        if any(text for text, _ in found):
            return found
    label, share = commonest(map(_label_with_space, distinct))
    is_label = share >= NEARLY_ALL and (len(distinct) > 1 or not is_title)
    return [(label, Belief.YES), ("", Belief.NO)] if is_label else []


def _have_own_units(values: Sequence[str]) -> bool:
    """Whether each is an amount with a unit that varies, as "2.50 metres" is."""
    units = [found[1] for value in values if (found := _QUANTITY.fullmatch(value))]
    are_various = len({unit[: parameters.STEM_LENGTH] for unit in units}) > 2
    return len(units) == len(values) and are_various and not any(map(starts_with_magnitude, units))


def _label_with_space(value: str) -> str:
    label = value[0] if value.startswith(COLONS) else leading_label(value)
    return f"{label} " if label and value.startswith(" ", len(label)) else label


def _class_words(values: Sequence[str]) -> Words:
    lists = [value.split(" ") for value in values]
    fixed = [name for name in lists[0] if all(name in other for other in lists)]
    start = [name for place, name in enumerate(lists[0]) if lists[0][: place + 1] == fixed[: place + 1]]
    return [(" ".join([*start, ""]), Belief.YES), (" ".join(["", *fixed[len(start) :]]), Belief.YES)]


def _fitness(values: Sequence[str], words: tuple[str, ...], free: int) -> tuple[float, ...]:
    """How well a piece suits to be the `free` one: no value is odd or cut apart, and it is like free text."""
    texts = spread(values, parameters.TEXTS_COMPARED)
    pieces = [[*filter(None, (cut_text(text, Cut(words, at, free)) for text in texts))] for at in range(len(words) - 1)]
    outliers = sum(round(len(found) * (1 - commonest(map(kind_of, found))[1])) for found in pieces if found)
    whole = sum(len(value) for found in pieces for value in found if is_single_value(value))
    letters = mean(0 if is_single_value(value) else sum(map(str.isalpha, value)) for value in pieces[free])
    return whole, -outliers, letters


def _piece_label(before: str, after: str, values: dict[int, str]) -> str:
    unit = after.strip(MARKS)
    is_count = mean(bool(_COUNT.fullmatch(value)) for value in values.values()) > USUALLY
    has_colon = any(words.rstrip().endswith(COLONS) for words in (before, after))
    lead_in = _PHRASE_END.split(before.rstrip(MARKS))[-1].strip(MARKS)
    has_label = has_colon or len(lead_in) > parameters.LONGEST_SIGN
    if unit and is_count and after[:2].strip()[:1].isalpha() and not has_label:
        return _PHRASE_END.split(unit)[0].strip()
    return re.split(r"[,;|·)]| - ", before)[-1].strip(MARKS)


def _are_of_one_kind(pieces: Sequence[Slot]) -> bool:
    """Whether the pieces may together be one fact: a range, or a date with its time."""
    kinds = {commonest(map(kind_of, glance([*piece.values.values()])))[0] for piece in pieces if piece.values}
    return kinds <= {"date", "time", "measure"} or kinds in ({"money"}, {"percentage"})
