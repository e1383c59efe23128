"""The rules that might find a slot, with the cheap ones to make first."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from unweave.auto.locate.labelled import labelled_selectors
from unweave.auto.locate.paths import Targets, path_selectors, short_selectors, thread_selectors
from unweave.auto.locate.steps import PLAIN, Basis
from unweave.auto.parameters import (
    ELEMENTS_FOR_SELECTORS,
    LARGE,
    MARKED_LABEL,
    SMALL,
    STEP,
    TINY,
)
from unweave.auto.slots import Location, Slot
from unweave.core.html import Element
from unweave.features.counting import spread
from unweave.features.labels import COLONS, leading_label
from unweave.features.markup import LAZY_SOURCES, element_before
from unweave.features.memory import seen_text
from unweave.rules import Label, Reading, Rule

_STYLE_TAGS = frozenset({"a", "b", "strong", "i", "em", "font", "span", "u", "small", "nobr", "p"})


class Candidate(NamedTuple):
    cost: float
    rule: Rule
    label: str = ""
    basis: Basis = PLAIN


def selecting(pairs: Sequence[tuple[Any, Element]], rule: Rule, many: bool = False, label: str = "") -> list[Candidate]:
    """`rule` with each selector that might find these elements in their records."""
    targets = Targets(pairs)
    steps = [*short_selectors(targets), *path_selectors(targets)]
    if rule.thread:
        steps += thread_selectors(targets)
    found = [
        Candidate(cost, replace(rule, css=css, by_position="position" in basis or "column" in basis), "", basis)
        for cost, css, basis, _ in steps
    ]
    is_read = rule.read == "text" and not rule.attribute
    found += (
        Candidate(cost, replace(rule, label=start, xpath=xpath), words)
        for cost, start, xpath, words in labelled_selectors(targets, many, label, is_read)
    )
    return found


def value_candidates(slot: Slot, records: Sequence[Any]) -> list[Candidate]:
    """The rules that might give the values of `slot`, the cheapest first."""
    found = [
        item._replace(cost=item.cost + surcharge)
        for surcharge, base, element_at in _readings(slot, records)
        if (
            pairs := [
                (records[index], element)
                for index, location in slot.locations.items()
                if (element := element_at(location))
            ]
        )
        for item in selecting(pairs, base, label=slot.section)
    ]
    found += _labelled_lines(slot)
    if slot.attribute in LAZY_SOURCES:
        found = [
            item._replace(rule=replace(item.rule, otherwise=replace(item.rule, attribute="src"))) for item in found
        ]
    return cheapest_first(found)


def cheapest_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    distinct: dict[Rule, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        distinct.setdefault(candidate.rule, candidate)
    return list(distinct.values())


def _readings(slot: Slot, records: Sequence[Any]) -> Iterator[tuple[float, Rule, Callable[[Location], Element | None]]]:
    """The ways to read the value, each with the element that it starts from."""
    some = spread(list(slot.locations.items()), ELEMENTS_FOR_SELECTORS)
    locations = [location for _, location in some]
    is_whole = (
        not slot.attribute
        and slot.read == "text"
        and all(not location.is_loose or seen_text(location.element) == slot.values[index] for index, location in some)
    )
    if is_whole or not locations[0].is_loose:
        rule = Rule(attribute=slot.attribute, read=slot.read, stop="" if is_whole else slot.stop)
        yield 0, rule, lambda location: location.element
        if is_whole and _fills_its_parent(some, slot, records):
            # On another page the link or the bold face may be missing, or there may be two of them.
            yield -2 * TINY if locations[0].element.attr("class") is None else SMALL, rule, _parent
        if is_whole and locations[0].element.tag == "a":
            yield -STEP, Rule(read="after"), _label_before
        # Loose text may fill its element in these records, and stand beside other things in the rest.
        if not (locations[0].is_loose and slot.stop):
            return

    def loose(read: Reading) -> Rule:
        return Rule(read=read, stop=slot.stop)

    yield SMALL, loose("own"), lambda location: location.element
    if 2 * sum(location.after is None for location in locations) > len(locations):
        yield STEP, loose("start"), lambda location: location.element
    else:
        yield STEP, loose("after"), lambda location: location.after
    if 2 * sum(location.before is not None for location in locations) > len(locations):
        yield LARGE, loose("before"), lambda location: location.before


def _parent(location: Location) -> Element | None:
    parent = location.element.parent
    return parent if type(parent) is Element else None


def _fills_its_parent(locations: Sequence[tuple[int, Location]], slot: Slot, records: Sequence[Any]) -> bool:
    return all(
        location.element.tag in _STYLE_TAGS
        and location.element != records[index]
        and (parent := _parent(location)) is not None
        and parent.tag != "body"
        and seen_text(parent) == slot.values[index]
        for index, location in locations
    )


def _labelled_lines(slot: Slot) -> Iterator[Candidate]:
    """Loose text that starts with its own label, such as a line between two line breaks."""
    labels = {
        leading_label(slot.values[index]) if location.is_loose else "" for index, location in slot.locations.items()
    }
    if len(labels) == 1 and (label := labels.pop()):
        yield Candidate(MARKED_LABEL + SMALL, Rule(label=Label((label,), match="start")), label)


def _label_before(location: Location) -> Element | None:
    label = element_before(location.element)
    return label if label is not None and label.text.strip().endswith(COLONS) else None
