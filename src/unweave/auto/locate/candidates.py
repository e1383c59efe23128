"""The rules that might find a role, with the cheap ones to make first."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from unweave.auto.counting import spread
from unweave.auto.discover.labels import COLONS, leading_label
from unweave.auto.locate.costs import (
    LARGE,
    MARKED_LABEL,
    SMALL,
    STEP,
    TINY,
)
from unweave.auto.locate.labelled import labelled_selectors
from unweave.auto.locate.paths import Targets, path_selectors, short_selectors
from unweave.auto.markup import LAZY_SOURCES, element_before
from unweave.auto.memory import seen_text
from unweave.auto.roles import Role, Spot
from unweave.auto.rules import Reading, Rule
from unweave.core.html import Element, xpath_string

_STYLE_TAGS = frozenset({"a", "b", "strong", "i", "em", "font", "span", "u", "small", "nobr"})
_SPOTS_READ = 24


class Candidate(NamedTuple):
    cost: float
    rule: Rule
    label: str = ""


def selecting(pairs: Sequence[tuple[Any, Element]], rule: Rule, many: bool = False, label: str = "") -> list[Candidate]:
    """`rule` with each selector that might find these elements in their records."""
    targets = Targets(pairs)
    found = [Candidate(cost, replace(rule, select=css)) for cost, css in short_selectors(targets)]
    found += (Candidate(cost, replace(rule, select=css)) for cost, css in path_selectors(targets))
    found += (
        Candidate(cost, replace(rule, select=xpath), words)
        for cost, xpath, words in labelled_selectors(targets, many, label, rule.read == "text" and not rule.attribute)
    )
    return found


def value_candidates(role: Role, records: Sequence[Any]) -> list[Candidate]:
    """The rules that might give the values of `role`, the cheapest first."""
    found = [
        Candidate(cost + surcharge, rule, label)
        for surcharge, base, element_at in _readings(role, records)
        if (pairs := [(records[index], element) for index, spot in role.spots.items() if (element := element_at(spot))])
        for cost, rule, label in selecting(pairs, base, label=role.section)
    ]
    found += _labelled_lines(role)
    if role.attribute in LAZY_SOURCES:
        found = [
            item._replace(rule=replace(item.rule, otherwise=replace(item.rule, attribute="src"))) for item in found
        ]
    return cheapest_first(found)


def cheapest_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    distinct: dict[Rule, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        distinct.setdefault(candidate.rule, candidate)
    return list(distinct.values())


def _readings(role: Role, records: Sequence[Any]) -> Iterator[tuple[float, Rule, Callable[[Spot], Element | None]]]:
    """The ways to read the value, each with the element that it starts from."""
    some = spread(list(role.spots.items()), _SPOTS_READ)
    spots = [spot for _, spot in some]
    is_whole = (
        not role.attribute
        and role.read == "text"
        and all(not spot.is_loose or seen_text(spot.element) == role.values[index] for index, spot in some)
    )
    if is_whole or not spots[0].is_loose:
        rule = Rule(attribute=role.attribute, read=role.read, stop="" if is_whole else role.stop)
        yield 0, rule, lambda spot: spot.element
        if is_whole and _fills_its_parent(some, role, records):
            # On another page the link or the bold face may be missing, or there may be two of them.
            yield -2 * TINY if spots[0].element.attr("class") is None else SMALL, rule, _parent
        if is_whole and spots[0].element.tag == "a":
            yield -STEP, Rule(read="after"), _label_before
        return

    def loose(read: Reading) -> Rule:
        return Rule(read=read, stop=role.stop)

    yield SMALL, loose("own"), lambda spot: spot.element
    if 2 * sum(spot.after is None for spot in spots) > len(spots):
        yield STEP, loose("start"), lambda spot: spot.element
    else:
        yield STEP, loose("after"), lambda spot: spot.after
    if 2 * sum(spot.before is not None for spot in spots) > len(spots):
        yield LARGE, loose("before"), lambda spot: spot.before


def _parent(spot: Spot) -> Element | None:
    parent = spot.element.parent
    return parent if type(parent) is Element else None


def _fills_its_parent(spots: Sequence[tuple[int, Spot]], role: Role, records: Sequence[Any]) -> bool:
    return all(
        spot.element.tag in _STYLE_TAGS
        and spot.element != records[index]
        and (parent := _parent(spot)) is not None
        and parent.tag != "body"
        and seen_text(parent) == role.values[index]
        for index, spot in spots
    )


def _labelled_lines(role: Role) -> Iterator[Candidate]:
    """Loose text that starts with its own label, such as a line between two line breaks."""
    labels = {leading_label(role.values[index]) if spot.is_loose else "" for index, spot in role.spots.items()}
    if len(labels) == 1 and (label := labels.pop()):
        test = f"starts-with(normalize-space(), {xpath_string(label)})"
        yield Candidate(MARKED_LABEL + SMALL, Rule(f".//text()[{test}]"), label)


def _label_before(spot: Spot) -> Element | None:
    label = element_before(spot.element)
    return label if label is not None and label.text.strip().endswith(COLONS) else None
