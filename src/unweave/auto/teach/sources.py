"""The spots of a template that the examples of a single value may come from, and the rules for each."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from unweave.auto.counting import spread
from unweave.auto.embedded import TYPE_STEP
from unweave.auto.locate.candidates import Candidate, value_candidates
from unweave.auto.locate.costs import ANY_FAULT, MISSED, NAMED, TRUSTED
from unweave.auto.reading import Place, finder
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import Rule
from unweave.auto.teach.cases import Case
from unweave.auto.teach.sightings import Sighting, kindred
from unweave.auto.teach.trial import CUT, Texts
from unweave.core.links import LINK_ATTRIBUTES

# People copy what they see, so a place that no reader sees must be that much better.
_UNSEEN = 1.5
# A path in JSON is about as safe as a plain class, a little less with each step, and less without its object's type.
_JSON = 2.0
_PER_JSON_STEP = 0.1
_UNTYPED = 0.5
# Rules are made from so many places of a role, and then tried on the rest.
_SPOTS_READ = 5


@dataclasses.dataclass
class Source:
    """One spot of the template, with what is `seen` there by the index of the record.

    Making its rules takes longer than trying them, so that waits until they are asked for.
    """

    seen: dict[int, Sighting]
    scope: Scope
    missing: float
    """The share of the examples that stand only elsewhere."""
    known: list[Role]
    """The discovered roles there that no likelier source has."""

    @property
    def first(self) -> Sighting:
        return next(iter(self.seen.values()))

    @property
    def is_unseen(self) -> bool:
        """Whether it is a copy for machines, rather than what a reader sees."""
        first = self.first
        if first.attribute:
            return first.attribute not in LINK_ATTRIBUTES
        return first.body_element is None

    @property
    def least_cost(self) -> float:
        """What its best rule would cost with luck. Hardly any costs less than one by an id or a naming attribute."""
        is_part = not any(sighting.is_whole for sighting in self.seen.values())
        return NAMED + _UNSEEN * self.is_unseen + CUT * is_part + (self.missing and ANY_FAULT + MISSED * self.missing)

    def shows(self, texts: Texts) -> bool:
        """Whether it has these `texts` in the examples' records."""
        return all(texts[number] == sighting.text for number, sighting in self.seen.items())

    @cached_property
    def candidates(self) -> list[Candidate]:
        first, records = self.first, self.scope.records
        if first.json:
            found = [*_json_candidates(first.json, first.text, records[next(iter(self.seen))])]
        else:
            found = [item for role in self._roles() for item in value_candidates(_thinned(role), records)]
        return [item._replace(cost=item.cost + _UNSEEN) for item in found] if self.is_unseen else found

    def _roles(self) -> list[Role]:
        """The discovered roles, and a role of only these places if none of those has them all."""
        first, seen = self.first, self.seen
        spots = {number: sighting.spot for number, sighting in seen.items() if sighting.spot}
        texts = {number: sighting.text for number, sighting in seen.items()}
        if any(spots.items() <= role.spots.items() and texts.items() <= role.values.items() for role in self.known):
            return self.known
        stop = ", ".join(sorted({part for sighting in seen.values() for part in sighting.stop.split(", ") if part}))
        section = next((role.section for role in _roles_at(seen, self.scope)), "")
        return [*self.known, Role(spots, texts, first.attribute, first.read, stop, section=section)]


def sources_of(name: str, scope: Scope, given: Sequence[Case]) -> Iterator[Source]:
    """Where the values for `name` in the `given` examples may come from, the likeliest first."""
    found = [case.index.find(case.values(name)[0]) for case in given]
    taken: set[Role] = set()
    for group in kindred(found):
        seen = {case.number: sighting for case, sighting in zip(given, group, strict=True) if sighting}
        attribute = next(iter(seen.values())).attribute
        known = [role for role in _roles_at(seen, scope) if role.attribute == attribute and role not in taken]
        taken.update(known)
        yield Source(seen, scope, (sum(map(bool, found)) - len(seen)) / len(given), known)


def _roles_at(seen: dict[int, Sighting], scope: Scope) -> list[Role]:
    elements = [(number, sighting.spot.element) for number, sighting in seen.items() if sighting.spot]
    return [
        role
        for role in scope.roles
        if any(number in role.spots and role.spots[number].element == element for number, element in elements)
    ]


def _thinned(role: Role) -> Role:
    return dataclasses.replace(role, spots=dict(spread(list(role.spots.items()), _SPOTS_READ)))


def _json_candidates(rule: Rule, text: str, record: Place) -> Iterator[Candidate]:
    cost = _JSON + _PER_JSON_STEP * len(rule.json)
    yield Candidate(cost, rule)
    if str(rule.json[0]).startswith(TYPE_STEP):
        yield Candidate(cost + _UNTYPED, replace(rule, json=rule.json[1:]))
    values = finder(rule)(record)
    if text in values[1:]:
        yield Candidate(2 * TRUSTED, replace(rule, json=(*rule.json, values.index(text))))
