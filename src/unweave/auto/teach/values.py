"""Choose the rule of a field that examples give single values for."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unweave.auto.counting import spread
from unweave.auto.embedded import TYPE_STEP
from unweave.auto.locate.candidates import Candidate, value_candidates
from unweave.auto.locate.costs import ANY_FAULT, MISSED, TRUSTED
from unweave.auto.reading import Place, finder
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import AutoField, Rule, is_xpath
from unweave.auto.teach.cases import Case
from unweave.auto.teach.sightings import Sighting, kindred
from unweave.auto.teach.trial import CUT, Choice, Trial
from unweave.core.links import LINK_ATTRIBUTES

# People copy what they see, so a place that no reader sees must be that much better.
_UNSEEN = 1.5
# A path in JSON is about as safe as a plain class, a little less with each step, and less without its object's type.
_JSON = 2.0
_PER_JSON_STEP = 0.1
_UNTYPED = 0.5
# Rules are made from so many places of a role, and then tried on the rest.
_SPOTS_READ = 10


def value_field(name: str, scope: Scope, cases: Sequence[Case]) -> AutoField | None:
    """The field that gives the examples' values for `name`, or None if no rule comes close."""
    given = [case for case in cases if case.values(name)]
    choices = _choices(name, scope, given, Trial(name, scope, cases))
    if not choices:
        return None
    best, *others = choices
    field = AutoField(name=name, label=best.label, rule=best.rule, cut=best.cut)
    missed = [case for case in given if not best.values[case.number]]
    if 0 < len(missed) < len(given):
        absent = [case for case in cases if name in case.data and case not in given]
        second = value_field(name, scope, missed + absent)
        if second and second.cut == best.cut:
            return replace(field, rule=replace(best.rule, otherwise=second.rule))
    twins = [other.rule for other in others if other.texts == best.texts]
    if backup := next((twin for twin in twins if _is_independent(twin, best.rule)), None):
        return replace(field, backup=backup)
    # A copy for machines is likely to be there when the one for readers has moved, and the other way round.
    spare = next((twin for twin in twins if _is_unseen(twin) != _is_unseen(best.rule)), None)
    if spare and all(best.values.values()) and not best.rule.otherwise:
        return replace(field, rule=replace(best.rule, otherwise=spare))
    return field


def _choices(name: str, scope: Scope, given: Sequence[Case], trial: Trial) -> list[Choice]:
    found = [case.index.find(case.values(name)[0]) for case in given]
    tried: set[Role] = set()
    for group in kindred(found):
        seen = {case.number: sighting for case, sighting in zip(given, group, strict=True) if sighting}
        first = next(iter(seen.values()))
        missing = (sum(map(bool, found)) - len(seen)) / len(given)
        is_part = not any(sighting.is_whole for sighting in seen.values())
        # Making a place's rules takes longer than trying them, so none are made that could not win.
        if CUT * is_part + (missing and ANY_FAULT + MISSED * missing) >= trial.limit:
            continue
        if first.json:
            candidates = list(_json_candidates(first.json, first.text, scope.records[next(iter(seen))]))
        else:
            roles = [role for role in _roles(seen, scope) if role not in tried]
            tried.update(roles)
            candidates = [item for role in roles for item in value_candidates(_thinned(role), scope.records)]
        trial.run([item._replace(cost=item.cost + _UNSEEN * _is_unseen(item.rule)) for item in candidates])
    return trial.best_first()


def _roles(seen: dict[int, Sighting], scope: Scope) -> list[Role]:
    """The discovered roles at these places, and a role of only these places."""
    first = next(iter(seen.values()))
    spots = {number: sighting.spot for number, sighting in seen.items() if sighting.spot}
    stop = ", ".join(sorted({part for sighting in seen.values() for part in sighting.stop.split(", ") if part}))
    known = [
        role
        for role in scope.roles
        if any(number in role.spots and role.spots[number].element == spot.element for number, spot in spots.items())
    ]
    texts = {number: sighting.text for number, sighting in seen.items()}
    own = Role(spots, texts, first.attribute, first.read, stop, section=known[0].section if known else "")
    return [*(role for role in known if role.attribute == own.attribute), own]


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


def _is_unseen(rule: Rule) -> bool:
    return bool(rule.json) or rule.attribute not in ("", *LINK_ATTRIBUTES) or rule.select.split()[-1] == "title"


def _is_independent(one: Rule, other: Rule) -> bool:
    """Whether one rests on words and the other on markup, so that one change of the page spoils only one."""
    is_comparable = one.attribute == other.attribute and not one.json and ":nth-" not in one.select
    return is_comparable and is_xpath(one.select) != is_xpath(other.select)
