"""The one scorer of rules: a rule's own cost, plus a charge for its faults on the samples."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from unweave.auto.locate.candidates import Candidate
from unweave.auto.parameters import ANY_FAULT, MISSED, OTHER_MATCHES_READ, USELESS, WRONG
from unweave.rules import Place, Rule, alternatives, finder, reader

type Faults = Callable[[Candidate, float], float]
"""What a candidate's faults cost. It may give infinity as soon as they reach the limit that it is given."""


class Charge(NamedTuple):
    """Some faults of a rule, or an `other` cost that the samples reveal."""

    wrong: float = 0
    missed: float = 0
    other: float = 0


def fault_cost(wrong: float, missed: float, among: int) -> float:
    """The charge for a rule that gives `wrong` values, and none for `missed` ones, `among` so many."""
    return ANY_FAULT + (WRONG * wrong + MISSED * missed) / among if wrong or missed else 0


def best_of(candidates: Iterable[Candidate], faults: Faults) -> Candidate | None:
    """Of `candidates`, the cheapest first, the one whose cost and faults are least. Its cost then includes them."""
    listed = list(candidates)
    # A faultless rule is quick to find, since the first fault ends a trial, and it bounds the search for a better one.
    faultless = next((each for each in listed if each.cost >= USELESS or faults(each, ANY_FAULT) == 0), None)
    best, least = None, min(faultless.cost, USELESS) if faultless else USELESS
    for candidate in listed:
        if candidate.cost >= least:
            break
        total = candidate.cost + faults(candidate, least - candidate.cost)
        if total < least:
            best, least = candidate._replace(cost=total), total
    return best or (faultless if faultless and faultless.cost < USELESS else None)


class Matches:
    """What rules find in the records of one scope. Its slots try many of the same selectors and elements."""

    def __init__(self, records: Sequence[Place]) -> None:
        self.records = records
        self._places: dict[str, dict[int, list[Place]]] = {}
        self._values: dict[Rule, dict[Place, str | None]] = {}

    def finder(self, rule: Rule) -> Callable[[int], list[Place]]:
        """A function that gives the first few places of `rule` in the record with some index."""
        find, known = finder(rule), self._places.setdefault(rule.selector, {})

        def places(index: int) -> list[Place]:
            if index not in known:
                known[index] = find(self.records[index])[: 1 + OTHER_MATCHES_READ]
            return known[index]

        return places

    def reader(self, rule: Rule) -> Callable[[Place], str | None]:
        read, known = reader(rule), self._values.setdefault(rule.selecting_as(Rule()), {})

        def value(place: Place) -> str | None:
            if place not in known:
                known[place] = read(place) or None
            return known[place]

        return value

    def values(self, rule: Rule) -> dict[int, str]:
        """The value of `rule` in each record that has one."""
        found: dict[int, str] = {}
        for choice in alternatives(rule):
            find, read = self.finder(choice), self.reader(choice)
            for index in range(len(self.records)):
                if index not in found and (places := find(index)) and (value := read(places[0])):
                    found[index] = value
        return dict(sorted(found.items()))


def total_of(charges: Iterable[Charge], among: int, limit: float) -> float:
    """The cost of `charges` `among` so many values, or infinity as soon as it reaches `limit`."""
    wrong = missed = other = total = 0.0
    for own_wrong, own_missed, own_other in charges:
        wrong, missed, other = wrong + own_wrong, missed + own_missed, other + own_other
        if (total := fault_cost(wrong, missed, among) + other) >= limit:
            return inf
    return total
