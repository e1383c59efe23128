"""Name fields from what the page says about them, or else from what their values are."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from unweave.auto.parameters import FEW, MOST
from unweave.auto.select.kinds import LONG, NUMBER, PLAIN, VAGUE, value_name
from unweave.auto.select.words import class_name, key_name, label_name, names_fact, snake_case
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element
from unweave.core.links import LINK_ATTRIBUTES
from unweave.features.counting import mean
from unweave.features.markup import HEADINGS, NAMING_ATTRIBUTES, marks_of, page_title, words_in
from unweave.features.memory import seen_text
from unweave.features.texts import SENTENCE_LENGTH, look
from unweave.rules import Cut

_ANCESTORS_READ = 4
PEERS_READ = 8
# A title differs in this share of the records that have it.
_TITLE_DISTINCT = 0.4
# The evidence for a title, and against it.
_IS_HEADING, _IS_CALLED_TITLE, _IS_LINK = 3, 2, 2
_IS_CALLED_OTHERWISE, _IS_FIGURES = -4, -3
_FULL_TITLE_LENGTH = 15
# No former price is this many times the present one.
_DEEPEST_DISCOUNT = 20
# An ancestor still names a value if it adds no more than a label or a unit to it.
_NEAR_GROWTH = 1.3
_NEAR_ADDITION = 12
_PROPER_NAME = re.compile(r"[A-Z]\w+,?( [A-Z][\w.'-]*){1,2}")
_VOCABULARIES = ("itemprop", "property")
_STRUCK = "del, s, strike"
_RANGE_MARKS = frozenset("-–—~")


class Namer:
    """The names that the slots of one scope could have, the best first."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.texts = [slot for slot in scope.slots if not slot.attribute and not slot.is_unseen]
        self.kinds = {slot: value_name(list(slot.values.values())) for slot in scope.slots}

    def names(self, slot: Slot) -> list[str]:
        if slot.is_unseen:
            name = "page_title" if slot.label == "page title" else key_name(slot.label) or PLAIN
            return [name, f"meta_{name}"]
        return [name for name in (self._attribute_names(slot) if slot.attribute else self._text_names(slot)) if name]

    @cached_property
    def title(self) -> Slot | None:
        """The field that says what a record is: its heading, or else the text of its main link."""
        merits = {slot: self._title_merit(slot) for slot in self.texts}
        best = max(merits, key=merits.__getitem__, default=None)
        return best if best and merits[best] > 0 else None

    @cached_property
    def link(self) -> Slot | None:
        """The link that leads to a record's own page."""
        links = [
            slot for slot in self.scope.slots if slot.attribute == "href" and not slot.is_unseen and self.scope.anchors
        ]
        own = (slot for slot in links if self.title and _is_caption(self.title, slot))
        common = [slot for slot in links if len(slot.values) >= MOST * len(self.scope.records)]
        return next(own, max(common, key=lambda slot: len(set(slot.values.values())), default=None))

    def _title_merit(self, slot: Slot) -> float:
        values, element = list(slot.values.values()), slot.element
        heading = element.closest(HEADINGS)
        if not self.scope.anchors:
            if slot.cut and len(slot.cut.words) > 2:
                return 0
            is_main = heading is not None and heading.tag == "h1" and not slot.label
            return 2 * is_main or (not slot.label and self._share_of_page_title(slot))
        variety = len(set(values)) / len(values)
        is_common = len(values) >= MOST * len(self.scope.records) and variety >= _TITLE_DISTINCT
        length = mean(map(len, values))
        if (
            not is_common
            or self.kinds[slot] not in (PLAIN, LONG, "domain")
            or slot.label
            or length > 2 * SENTENCE_LENGTH
        ):
            return 0
        classes = self._class_names(slot)
        is_named = any(name in ("title", "name", "headline") for name in classes)
        is_other = not is_named and any(map(names_fact, classes))
        is_figures = mean(look(value) != "words" for value in values) > MOST
        is_link = element.closest("a[href]") is not None
        merit = _IS_HEADING * (heading is not None) + _IS_CALLED_TITLE * is_named + _IS_LINK * is_link
        merit += _IS_CALLED_OTHERWISE * is_other + _IS_FIGURES * is_figures
        # Of equals, the title is the first that is long enough to be one.
        return merit and merit + min(length / _FULL_TITLE_LENGTH, 1) + variety - FEW * self.texts.index(slot)

    def _share_of_page_title(self, slot: Slot) -> float:
        """How much of the title in the page's head the text is, if every such title holds it."""
        pairs = [
            (value, page_title(slot.locations[page].element))
            for page, value in slot.values.items()
            if page in slot.locations
        ]
        is_quoted = self.kinds[slot] in (PLAIN, LONG) and all(value in title for value, title in pairs)
        return is_quoted and mean(len(value) / len(title) for value, title in pairs)

    def _text_names(self, slot: Slot) -> list[str]:
        label, header, kind = label_name(slot.label), snake_case(slot.header), self.kinds[slot]
        hints = [key_name(hint) for hint in slot.hints if hint != "page title"]
        given, classes = [*self._given_names(slot)], self._class_names(slot)
        if slot is self.title:
            return [header, *(name for name in (*given, *hints, *classes) if name in ("name", "title")), "title"]
        known = [kind] * (kind not in VAGUE)
        if kind == "price" and self._is_former_price(slot):
            known, classes = ["old_price"], [name for name in classes if name != "price"]
        if slot.cut and len(slot.cut.words) > 2:
            # The markup names the whole text, which says little about a piece.
            whole = [*given[:1], *hints[:1], *classes]
            names = [label, *known, *self._piece_names(slot, slot.cut), header, *whole]
            if len(slot.cut.words) == 3 and slot.cut.words[1].strip() in _RANGE_MARKS and kind in ("price", NUMBER):
                return [f"{next(filter(None, [label, header, *whole, kind]))}_{('min', 'max')[slot.cut.piece]}"]
        else:
            # A date or a price is no name, though it may borrow the style of one.
            classes = [name for name in classes if not (kind in ("date", "price") and name in ("name", "title"))]
            facts = [name for name in classes if names_fact(name)]
            plain = [name for name in classes if "_" not in name]
            names = [label, header, *given[:1], *hints[:1], *facts, *known, *plain, *[kind] * (kind == LONG), *classes]
        best = [name for name in dict.fromkeys(names) if name]
        qualified = [f"{best[0]}_{name}" for name in known if name != best[0]]
        is_name = kind == PLAIN and mean(map(bool, map(_PROPER_NAME.fullmatch, slot.values.values()))) > MOST
        return [*best, *qualified] or ["name" if is_name else kind]

    def _piece_names(self, slot: Slot, cut: Cut) -> list[str]:
        if cut.words[1:-1] == (" ",):
            return [("amount", "unit")[cut.piece]]
        whole = next((other for other in self.texts if other.rule == slot.rule), slot)
        if whole is self.title and not cut.piece:
            return ["name"]
        return [("city", "state")[cut.piece]] if self.kinds[whole] == "location" and len(cut.words) == 3 else []

    def _is_former_price(self, slot: Slot) -> bool:
        """Whether the price is struck out, or only some records have it and it exceeds the one that they all have."""
        if slot.element.closest(_STRUCK):
            return True
        prices = [other for other in self.texts if self.kinds[other] == "price"]
        usual = max(prices, key=lambda other: len(other.values))
        pairs = [(_digits(value), _digits(usual.values.get(index, ""))) for index, value in slot.values.items()]
        is_dearer = all(price < former < _DEEPEST_DISCOUNT * price for former, price in pairs)
        return is_dearer and not slot.label and len(slot.values) < len(usual.values)

    def _attribute_names(self, slot: Slot) -> list[str]:
        attribute = slot.attribute
        text = next((other for other in self.texts if _is_caption(other, slot)), None)
        caption = self.names(text)[0] if text else ""
        own = [label_name(slot.label), *self._given_names(slot), *self._class_names(slot)]
        if attribute in LINK_ATTRIBUTES:
            kind = "url" if attribute == "href" else "image"
            captions = {seen_text(location.element) for location in islice(slot.locations.values(), PEERS_READ)}
            fixed = snake_case(captions.pop()) if len(captions) == 1 and not text else ""
            qualified = [name if name.endswith(kind) else f"{name}_{kind}" for name in (caption, fixed, *own) if name]
            return [kind, *qualified] if slot is self.link or kind == "image" else qualified or ["link"]
        if attribute == "id" or attribute.startswith("data-"):
            return [snake_case(attribute.removeprefix("data-")) or "id"]
        is_title = self.title is None and bool(self.scope.anchors) and self.kinds[slot] in (PLAIN, LONG)
        if attribute == "alt":
            return ["title"] * is_title + ["image_alt"]
        if attribute == "title" and is_title and slot.element.closest("a"):
            return ["title"]
        if attribute == "datetime":
            return ["datetime", f"{caption}_datetime"]
        return [f"{caption}_full"] if caption and attribute != "content" else [*own, self.kinds[slot]]

    def _near(self, slot: Slot) -> list[Element]:
        """The value's element, and the ancestors in its record that show little else."""
        index, location = next(iter(slot.locations.items()))
        most = _NEAR_GROWTH * len(seen_text(location.element)) + _NEAR_ADDITION
        near = []
        for element in islice([location.element, *location.element.ancestors], _ANCESTORS_READ):
            is_record = element == self.scope.records[index]
            if (
                type(element) is not Element
                or len(seen_text(element)) > most
                or (is_record and len(self.scope.slots) > 2)
            ):
                break
            near.append(element)
            if is_record:
                break
        return near

    def _given_names(self, slot: Slot) -> Iterator[str]:
        for element in self._near(slot):
            for attribute in NAMING_ATTRIBUTES:
                value = next(iter((element.attr(attribute) or "").split()), "")
                if value == "name" and (thing := element.closest("[itemscope][itemprop]")):
                    value = thing.attr("itemprop") or ""
                if name := snake_case(value.rpartition(":")[2]) if attribute in _VOCABULARIES else class_name(value):
                    yield name

    def _class_names(self, slot: Slot) -> list[str]:
        near = self._near(slot)
        peers = [location.element for location in islice(slot.locations.values(), PEERS_READ)]
        return names_in(near, peers) if near else []


def _digits(price: str) -> float:
    return float("".join(filter(str.isdecimal, price)) or 0)


def _is_caption(text: Slot, attribute: Slot) -> bool:
    index = next((index for index in text.locations if index in attribute.locations), None)
    if index is None or (text.cut and text.cut.piece != text.cut.free):
        return False
    location, holder = text.locations[index], attribute.locations[index].element
    return (
        location.element == holder
        or holder in location.element.ancestors
        or (holder.parent == location.element and not location.is_loose)
    )


def names_in(near: Sequence[Element], peers: Sequence[Element]) -> list[str]:
    """Names from the classes and ids of `near`, those of a known kind of fact first. `peers` play the first's slot."""
    above = (node for node in islice(near[-1].ancestors, 2 * _ANCESTORS_READ) if type(node) is Element)
    context = frozenset(word for node in above for mark in marks_of(node) for word in words_in(mark))
    marks = [mark for mark in marks_of(near[0]) if all(mark in marks_of(peer) for peer in peers)]
    marks += (mark for element in near[1:] for mark in marks_of(element))
    names = dict.fromkeys(name for mark in marks if (name := class_name(mark, context)))
    return sorted(names, key=lambda name: not names_fact(name))
