"""Find templates inside text: "Posted by Kim on 5 April" is two fields."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unweave.auto.discover.fixed_words import ENOUGH_VALUES, MARKS, fixed_words
from unweave.auto.discover.skeletons import are_single, is_single_value, skeleton_of, stem_of
from unweave.auto.parameters import HALF, NEARLY_ALL, USUALLY
from unweave.auto.slots import Scope, Slot
from unweave.features.counting import commonest, glance, mean, spread
from unweave.features.labels import COLONS, leading_label
from unweave.features.markup import HEADING_TAGS, classes_of, is_meaningful
from unweave.features.texts import SENTENCE_LENGTH
from unweave.rules import Cut, cut_text

_VALUES_READ = 60
# A longer text is an author's.
_LONGEST_TEXT = 1.5 * SENTENCE_LENGTH
# So little before a count, such as "of" or "ca.", is no label.
_LONGEST_SIGN = 3

_QUANTITY = re.compile(r"[\d,.]*\d[.,]\d+ ([^\W\d_][^\d]*)")
_INNER_WORD = re.compile(r" [^\W\d_]|[:：]")
_COUNT = re.compile(r"[\d.,\s]+(?:[kKM+]|st|nd|rd|th)?")
_BULLETS = frozenset("|·•")


def cut_slots(scope: Scope) -> None:
    """Replace each slot of `scope` whose text has a template by its pieces."""
    scope.slots = [piece for slot in scope.slots for piece in _pieces(slot)]


def _pieces(slot: Slot) -> list[Slot]:
    if slot.attribute not in ("", "title", "aria-label", "alt", "class") or slot.read == "lines" or slot.is_unseen:
        return [slot]
    values = list(slot.values.values())
    # Words inside the value only say where to cut. A label outside says that all of it is one fact.
    outer_label = "" if slot.label.rstrip(":： ") in values[0] else slot.label
    words = (
        _class_words(slot) if slot.attribute == "class" else _template_words(values, _is_title(slot), _is_named(slot))
    )
    if outer_label and not _keeps_one_fact(values, words):
        words = (_shared_label(values), "")
    if not any(words):
        return [slot]
    count = len(words) - 1
    free = max(range(count), key=lambda piece: _freedom(slot, Cut(words, piece, piece)))
    pieces = []
    for piece in range(count):
        cut = Cut(words, piece, free)
        found = {index: value for index, text in slot.values.items() if (value := cut_text(text, cut))}
        own = _piece_label(words[piece], words[piece + 1], found)
        label = f"{outer_label.rstrip(':： ')} {own}".strip() or (slot.label if piece == 0 else "")
        pieces.append(replace(slot, values=found, cut=cut, label=label, hints=list(slot.hints)))
    if count == 1 or _is_beyond_doubt(slot, pieces, words):
        return pieces
    frame = Cut((words[0], words[-1] if "(" not in "".join(words[1:-1]) else ""))
    whole = {index: value for index, text in slot.values.items() if (value := cut_text(text, frame))}
    return [replace(slot, values=whole, cut=frame if any(frame.words) else None), *pieces]


def _is_beyond_doubt(slot: Slot, pieces: Sequence[Slot], words: tuple[str, ...]) -> bool:
    """Whether the pieces are separate facts. A dash may stand inside one name, and "6 ft 9 in" is one measure."""
    if _is_range(list(slot.values.values()), words):
        return True
    between = "".join(words[1:-1])
    is_name = _is_title(slot) or slot.element.closest("a") is not None
    is_measure = not words[0].strip(MARKS) and all(are_single([*piece.values.values()]) for piece in pieces)
    return not is_name and (not _BULLETS.isdisjoint(between) or (any(map(str.isalpha, between)) and not is_measure))


def _keeps_one_fact(values: Sequence[str], words: tuple[str, ...]) -> bool:
    """Whether cutting takes only a unit from a number, splits a range, or follows further labels."""
    if len(words) > 2:
        return _is_range(values, words) or all(word.rstrip().endswith(COLONS) for word in words[1:-1])
    cores = [cut_text(value, Cut(words)) or "" for value in values]
    return (
        len(set(values)) >= ENOUGH_VALUES
        and mean(core[:1].isdigit() or core[-1:].isdigit() for core in cores) == 1
        and all(value.endswith(words[1]) for value in values)
    )


def _shared_label(values: Sequence[str]) -> str:
    label, share = commonest(map(_label_with_space, values))
    return label if share >= NEARLY_ALL else ""


def _is_title(slot: Slot) -> bool:
    return slot.element.closest(",".join(sorted(HEADING_TAGS))) is not None


def _class_words(slot: Slot) -> tuple[str, ...]:
    lists = [value.split(" ") for value in slot.values.values()]
    fixed = [name for name in lists[0] if all(name in other for other in lists)]
    start = [name for place, name in enumerate(lists[0]) if lists[0][: place + 1] == fixed[: place + 1]]
    end = fixed[len(start) :]
    return " ".join([*start, ""]), " ".join(["", *end])


def _freedom(slot: Slot, cut: Cut) -> float:
    """How much the piece is like free text, which may hold anything."""
    values = spread(list(slot.values.values()), _VALUES_READ)
    return mean(
        sum(map(str.isalpha, piece)) * (not is_single_value(piece)) for text in values if (piece := cut_text(text, cut))
    )


def _piece_label(before: str, after: str, values: dict[int, str]) -> str:
    unit = after.strip(MARKS)
    is_count = mean(bool(_COUNT.fullmatch(value)) for value in values.values()) > USUALLY
    has_label = (
        any(words.rstrip().endswith(COLONS) for words in (before, after)) or len(before.strip(MARKS)) > _LONGEST_SIGN
    )
    if unit and is_count and after[:2].strip()[:1].isalpha() and not has_label:
        return re.split(r"[,;|·(]| - ", unit)[0].strip()
    return re.split(r"[,;|·)]| - ", before)[-1].strip(MARKS)


def _template_words(values: Sequence[str], is_title: bool = False, is_named: bool = False) -> tuple[str, ...]:
    """The words before, between and after the varying pieces of `values`. All are empty if there is no template."""
    distinct = spread(list(dict.fromkeys(values)), _VALUES_READ)
    only_label = (_shared_label(distinct) if len(distinct) > 1 or not is_title else "", "")
    if len(distinct) < 2 or mean(map(len, distinct)) > _LONGEST_TEXT:
        return only_label
    if mean(map(is_single_value, glance(distinct))) > HALF:
        return ("", "")
    if not is_named and not is_title and _are_quantities(distinct):
        return ("", " ", "")
    stretches = skeleton_of(distinct)
    if not stretches:
        return only_label
    words = fixed_words(stretches, len(distinct), is_title)
    has_words = any(_INNER_WORD.search(word) for word in words[1:-1])
    if is_named and len(words) == 2 and words[1].strip().isupper():
        # A time zone or a currency is part of the value.
        words = (words[0], "")
    if is_named and len(words) > 2 and not has_words and not _is_range(distinct, words):
        return only_label
    return words if any(words) else only_label


def _label_with_space(value: str) -> str:
    label = value[0] if value.startswith(COLONS) else leading_label(value)
    return label + " " * value.startswith(" ", len(label))


def _is_named(slot: Slot) -> bool:
    """Whether the markup calls the text one thing, so that marks alone do not divide it."""
    element = slot.element
    is_whole = slot.rule is not None and slot.rule.read == "text"
    return is_whole and (element.tag == "time" or any(map(is_meaningful, classes_of(element))))


def _is_range(values: Sequence[str], words: tuple[str, ...]) -> bool:
    pieces = [cut_text(value, Cut(words, piece)) or "" for value in glance(values) for piece in range(len(words) - 1)]
    return len(words) == 3 and words[1].strip() in "-–—~" and are_single(pieces)


def _are_quantities(values: Sequence[str]) -> bool:
    """Whether each is an amount with a unit that varies, as "2.50 metres" is."""
    units = [match[1] for value in values if (match := _QUANTITY.fullmatch(value))]
    return len(units) == len(values) and len(set(map(stem_of, units))) > 2
