"""Find the list that example records belong to: a known one, a discovered one, or one made from their places."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from msgspec import structs

from unweave.auto.discover import Node, scope_of
from unweave.auto.examples.cases import Case, leaves
from unweave.auto.examples.occurrences import Occurrence, lineage, peers
from unweave.auto.examples.pairing import Match, paired, without_denied
from unweave.auto.examples.spelling import spans
from unweave.auto.locate import locate_list
from unweave.auto.parameters import (
    ALIKE_RECORDS,
    CONVINCING_SHARE,
    FOR_DISCOVERED_LIST,
    LISTS_TRIED,
    LONGEST_TAUGHT_RUN,
    TELLING_RECORDS,
)
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.features.counting import glance
from unweave.features.markup import is_within
from unweave.features.memory import seen_text
from unweave.features.similarity import jaccard, shape_of
from unweave.rules import ROOT_STEP, AutoField, Place, Rule, Run, all_values, finder, record_finder, records_of


def match_list(name: str, scope: Scope, cases: Sequence[Case]) -> Match | None:
    """The list that best holds the example records under `name`, with its rule."""
    for likely in _likeliest(name, scope, cases):
        is_whole = all(len(case.values(name)) <= TELLING_RECORDS for case in cases)
        match = likely if is_whole else paired(name, likely.scope, cases)
        if match.scope.rule is None:
            known = without_denied(name, match, cases)
            locate_list(known, scope.records)
            match.scope.rule, match.scope.backup = known.rule, known.backup
        if _rests_on_heading(match):
            wider = (paired(name, inner, cases) for inner in _widened(match, scope))
            return next((other for other in wider if other.share >= match.share), match)
        if match.scope.rule:
            return match
    return None


def match_known(known: AutoField, scope: Scope, cases: Sequence[Case]) -> tuple[Match, AutoField]:
    """The examples in the records of `known`, and that field. It changes only if a value stands in their siblings."""
    found = enumerate(map(record_finder(known), scope.records))
    owners = [(anchor, owner) for owner, records in found for anchor in records.anchors]
    rule = known.rule or Rule()
    inner = replace(_list_at(owners, scope, rule), rule=rule)
    if inner.columns != rule.columns:
        # Discovery has put the cells in another order than the rule does, so its slots are of no use.
        inner = replace(inner, records=[*records_of(inner.anchors, rule)], columns=rule.columns, slots=[], lists=[])
    match = paired(known.name, inner, cases)
    for longer in _lengthened(match, scope):
        first, backup = (each and structs.replace(each, run=longer.run, columns=()) for each in (rule, known.backup))
        fields = [_for_longer_records(field, match.scope, longer) for field in known.fields]
        return paired(known.name, longer, cases), structs.replace(known, rule=first, backup=backup, fields=fields)
    return match, known


def _for_longer_records(field: AutoField, before: Scope, after: Scope) -> AutoField:
    """`field`, as it must be to give the same values once its records have taken in their siblings."""

    def moved(rule: Rule | None) -> Rule | None:
        if rule is None or rule.heading:
            return rule
        values = all_values(rule)
        if [*map(values, before.records)] == [*map(values, after.records)]:
            return rule
        return Rule(f":scope > :nth-child({len(after.run.lead) + 1 if after.run else 1})", within=rule)

    return structs.replace(field, rule=moved(field.rule), backup=moved(field.backup))


def _likeliest(name: str, scope: Scope, cases: Sequence[Case]) -> list[Match]:
    def matching(lists: Iterable[Scope]) -> list[Match]:
        return [match for inner in lists if (match := paired(name, inner, cases, TELLING_RECORDS)).share]

    def merit(match: Match) -> float:
        """Only a list that was made has its rule already."""
        return round(match.share - (FOR_DISCOVERED_LIST if match.scope.rule else 0), 2)

    matches = matching(_discovered(scope))
    matches.sort(key=lambda match: (merit(match), _size(match)), reverse=True)
    if not matches or matches[0].share < CONVINCING_SHARE:
        made = [*_around_values(name, scope, cases), *_in_json(name, scope, cases)]
        if matches and _lacks_only_outside(matches[0]):
            # One element a page holds every value, even that of a heading above the true records.
            made = [inner for inner in made if len(set(inner.owners)) < len(inner.owners)]
            made += (inner for match in matches[:LISTS_TRIED] for inner in _lengthened(match, scope))
        matches += matching(made)
        matches.sort(key=merit, reverse=True)
    elif matches[0].scope.run:
        # The first of the siblings may be a badge that only some records have.
        plain = matching(_around_values(name, scope, cases))
        matches[:0] = (each for each in plain if _size(each) > _size(matches[0]) and each.share >= matches[0].share)
    return matches[:LISTS_TRIED]


def _size(match: Match) -> int:
    return len(match.scope.records)


def _discovered(scope: Scope) -> Iterator[Scope]:
    """The lists in `scope`, and those inside their records as if they stood there directly."""
    for inner in scope.lists:
        yield replace(inner, rule=None)
        if inner.records == inner.anchors:
            for deeper in _discovered(inner):
                yield replace(deeper, owners=[inner.owners[owner] for owner in deeper.owners])


def _lacks_only_outside(match: Match) -> bool:
    """Whether the values that the records of `match` lack stand outside its list, rather than in other records."""
    anchors = set(match.scope.anchors)
    for case, value in match.lacking():
        element = next(filter(None, (each.body_element for each in case.holder.index.find(value))), None)
        if element and is_within(element, anchors):
            return False
    return True


def _rests_on_heading(match: Match) -> bool:
    """Whether the list is found by words that the examples call a value, so that it is only one group of several."""
    rule = match.scope.rule
    words = rule.label.words if rule and rule.label else ()
    return any(spans(value, spelling) for spelling in words for _, value in match.lacking())


def _are_alike(one: Element, other: Element) -> bool:
    shapes = (shape_of(element, seen_text(element)) for element in (one, other))
    return one.tag == other.tag and jaccard(*shapes) >= ALIKE_RECORDS


def _list_at(owners: Sequence[tuple[Place, int]], scope: Scope, rule: Rule) -> Scope:
    """The list of these anchors, each with the index of its owner in `scope`. `rule` says how far records reach."""
    if owners and type(owners[0][0]) is Element:
        return scope_of([Node(anchor, owner) for anchor, owner in owners], scope, rule.run, rule.thread)
    numbers = [owner for _, owner in owners]
    return Scope([record for record, _ in owners], [scope.pages[owner] for owner in numbers], [], numbers)


def _found_by(rule: Rule, scope: Scope) -> Iterator[Scope]:
    kind = dict if rule.json else Element
    found = enumerate(map(finder(rule), scope.records))
    if owners := [(place, owner) for owner, places in found for place in places if type(place) is kind]:
        inner = _list_at(owners, scope, rule)
        yield replace(inner, rule=structs.replace(rule, columns=inner.columns))


def _grown(owners: dict[Element, int], scope: Scope, run: Run | None = None) -> Iterator[Scope]:
    """The list that a rule for some of its records finds in all of `scope`."""
    seed = Scope([], [], list(owners), list(owners.values()), judged=set(owners.values()), run=run)
    if owners:
        locate_list(seed, scope.records)
    if seed.rule:
        yield from _found_by(seed.rule, scope)


def _lengthened(match: Match, scope: Scope) -> Iterator[Scope]:
    """The list of `match`, with records that take in the siblings which hold the values that they lack."""
    inner, anchors = match.scope, set(match.scope.anchors)
    if inner.run or not anchors:
        return

    def between(siblings: Iterable[Place]) -> list[Element]:
        elements = (node for node in siblings if type(node) is Element)
        return list(islice(takewhile(lambda node: node not in anchors, elements), LONGEST_TAUGHT_RUN))

    # What stands before only some of the records is their heading.
    may_lead = all(between(anchor.previous_siblings) for anchor in glance(inner.anchors))
    after: list[str] = []
    lead: list[str] = []
    for case, value in match.lacking():
        found = case.holder.index.find(value)
        holding = {node for each in found if each.location for node in lineage(each.location.element)}
        anchor = inner.anchors[case.number]
        if not holding.isdisjoint(following := between(anchor.next_siblings)):
            after = max(after, [node.tag for node in following], key=len)
        elif may_lead and not holding.isdisjoint(preceding := between(anchor.previous_siblings)):
            farthest = next(place for place, node in enumerate(preceding) if node in holding)
            lead = max(lead, [node.tag for node in preceding[farthest::-1]], key=len)
    if after or lead:
        rule = Rule(run=Run(tuple(sorted(set(after))), len(after), tuple(lead)), thread=inner.thread)
        yield _list_at([*zip(inner.anchors, inner.owners, strict=True)], scope, rule)


def _widened(match: Match, scope: Scope) -> Iterator[Scope]:
    """The list of all elements that stand on the same path as the records of `match`."""
    anchors = match.scope.anchors
    owners = {
        peer: case.holder.number for case in match.cases for peer in peers(anchors[case.number], case.holder.place)
    }
    yield from _grown(owners, scope, match.scope.run)


def _occurrences(name: str, cases: Sequence[Case]) -> Iterator[tuple[Case, list[list[Occurrence]]]]:
    """For each example record, the places of each of its values."""
    for case in cases:
        for data in glance(case.values(name)):
            yield case, [case.index.find(value) for value in leaves(data)]


def _around_values(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Scope]:
    """The list of the smallest elements that hold each example's values, and of those that are like them."""
    owners: dict[Element, int] = {}
    for case, found in _occurrences(name, cases):
        holder = _smallest_holder(found)
        if holder is not None and holder != case.place and holder not in owners:
            siblings = [node for node in holder.parent.children if type(node) is Element] if holder.parent else []
            others = (other for other in (*siblings, *peers(holder, case.place)) if _are_alike(holder, other))
            owners |= dict.fromkeys((holder, *others), case.number)
    yield from _grown(owners, scope)


def _smallest_holder(found: Sequence[Sequence[Occurrence]]) -> Element | None:
    """The smallest element that has a place of each value that is in the page's body at all."""
    around = [
        dict.fromkeys(node for each in occurrences if (element := each.body_element) for node in lineage(element))
        for occurrences in found
    ]
    first, *others = [*filter(None, around)] or [{}]
    shared = (node for node in first if node.tag != "html" and all(node in other for other in others))
    return min(shared, key=lambda node: len(node.text), default=None)


def _in_json(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Scope]:
    """The JSON objects that hold each example's values."""
    rules: Counter[Rule] = Counter()
    for _, found in _occurrences(name, cases):
        holding = [{id(holder) for each in occurrences for holder in each.holders} for occurrences in found]
        for first in found[0] if found else ():
            shared = sum(all(id(holder) in each for each in holding) for holder in first.holders)
            if first.json and shared:
                path = first.json.json[: len(first.json.json) - len(first.holders) + shared - 1]
                rules[structs.replace(first.json, json=path or (ROOT_STEP,), read="text")] += 1
    if rules:
        yield from _found_by(max(rules, key=lambda rule: (rules[rule], len(rule.json))), scope)
