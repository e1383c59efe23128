"""Find the list that example records belong to, and the record of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from unweave.auto.counting import mean
from unweave.auto.discover.explore import scope_of
from unweave.auto.discover.likeness import likeness
from unweave.auto.discover.nodes import Node
from unweave.auto.locate.choose import locate_list
from unweave.auto.reading import finder
from unweave.auto.roles import Scope
from unweave.auto.rules import Rule
from unweave.auto.teach.cases import Case, leaves, listed
from unweave.auto.teach.sightings import Index, Sighting
from unweave.auto.teach.spelling import Typed, letters, needle
from unweave.core.html import Element
from unweave.core.schema import Record

# A discovered list that holds this share of the examples' values is theirs, and nothing else is tried.
_CONVINCING = 0.95
# A list made from the examples alone must hold this much more of them than one that all the pages show.
_FOR_DISCOVERY = 0.15
_ALIKE = 0.4
_RECORDS_READ = 12


@dataclass
class Match:
    """A list, with the examples for its records. `share` is how many of their values it holds."""

    scope: Scope
    cases: list[Case]
    share: float


def match_list(name: str, scope: Scope, cases: Sequence[Case]) -> Match | None:
    """The list that best holds the example records under `name`, with its rule."""
    matches = sorted((_match(name, inner, cases) for inner in _discovered(scope)), key=_merit, reverse=True)
    if not matches or matches[0].share < _CONVINCING:
        matches += (
            _match(name, inner, cases) for inner in (*_around_values(name, scope, cases), *_in_json(name, scope, cases))
        )
        matches.sort(key=lambda match: match.share - _FOR_DISCOVERY * bool(match.scope.rule), reverse=True)
    for match in matches[:3]:
        if match.share and match.scope.rule is None:
            known = _without_denied(name, match, cases)
            locate_list(known, scope.records)
            match.scope.rule, match.scope.backup = known.rule, known.backup
        if match.share and match.scope.rule:
            return match
    return None


def _merit(match: Match) -> tuple[float, float]:
    return round(match.share, 2), len(match.scope.records)


def _discovered(scope: Scope) -> Iterator[Scope]:
    """The lists in `scope`, and those inside their records as if they stood there directly."""
    for inner in scope.lists:
        yield replace(inner, rule=None)
        if inner.records == inner.anchors:
            for deeper in _discovered(inner):
                yield replace(deeper, owners=[inner.owners[owner] for owner in deeper.owners])


def _match(name: str, inner: Scope, cases: Sequence[Case]) -> Match:
    matched: list[Case] = []
    found = total = 0.0
    for case in cases:
        if not (wanted := case.values(name)):
            continue
        texts = {
            number: _letters_of(inner.records[number])
            for number, owner in enumerate(inner.owners)
            if owner == case.number
        }
        for data in wanted:
            total += 1
            if best := _best_record(data, inner, texts, case):
                share, record = best
                found += share
                matched.append(record)
                del texts[record.number]
    # What is wrong for the page is wrong for each of its records.
    for case in cases:
        if wrong := _merged(case.wrong_values(name)):
            known = {each.number: each for each in matched}
            for number in (number for number, owner in enumerate(inner.owners) if owner == case.number):
                if number not in known:
                    matched.append(Case(number, inner.records[number], case.document, {}, outer=case))
                (known.get(number) or matched[-1]).wrong = wrong
    return Match(inner, matched, found / (total or 1))


def _merged(records: Sequence[Any]) -> Record:
    names = {name: None for record in records if isinstance(record, dict) and len(record) == 1 for name in record}
    return {
        name: [
            value
            for record in records
            if isinstance(record, dict) and len(record) == 1
            for value in listed(record.get(name))
        ]
        for name in names
    }


def _letters_of(record: Any) -> str:
    if isinstance(record, dict):
        return letters(str(record))
    values = [element.attr(name) or "" for element in record.iter_elements(include_self=True) for name in element.attrs]
    return letters(record.text) + "|" + letters(" ".join(values))


def _best_record(data: Record, inner: Scope, texts: dict[int, str], outer: Case) -> tuple[float, Case] | None:
    """The record that holds the most of an example's values, and of equals the first."""
    values = [value for value in leaves(data) if outer.index.find(value)]
    # The end of a link is the same whether it is relative or absolute.
    sought = [needle(value)[-24:] for value in values]
    counts = {number: sum(part in text for part in sought) for number, text in texts.items()}
    most = max(counts.values(), default=0)
    cases = [
        Case(number, inner.records[number], outer.document, data, complete=outer.complete, outer=outer)
        for number in [number for number, count in counts.items() if count == most > 0][:_RECORDS_READ]
    ]
    scored = [(mean(_presence(case.index, value) for value in values), case) for case in cases]
    best = max(scored, key=lambda pair: pair[0], default=None)
    return best if best and best[0] >= 0.4 else None


def _presence(index: Index, value: Typed) -> float:
    found = index.find(value)
    return 0 if not found else 1 if found[0].is_whole else 0.97


def _without_denied(name: str, match: Match, cases: Sequence[Case]) -> Scope:
    """The list as its rule must find it: without the records that the examples deny."""
    inner = match.scope
    named = {case.number for case in match.cases if case.data}
    closed = {case.number for case in cases if name in case.data and (case.complete or not case.values(name))}
    denied = {number for number, owner in enumerate(inner.owners) if owner in closed and number not in named}
    for case in cases:
        texts = (
            {
                number: _letters_of(inner.records[number])
                for number, owner in enumerate(inner.owners)
                if owner == case.number and number not in named
            }
            if case.wrong
            else {}
        )
        for data in case.wrong_values(name):
            is_record = isinstance(data, dict) and (len(data) > 1 or all(len(each.data) <= 1 for each in match.cases))
            if is_record and (best := _best_record(data, inner, texts, case)):
                denied.add(best[1].number)
    if not denied:
        return inner
    # The records of other pages may be of the denied kind too, so only the judged pages can say what is right.
    judged = {inner.owners[number] for number in denied} | closed
    kept = [
        number
        for number, owner in enumerate(inner.owners)
        if number not in denied and (owner in judged or number in named)
    ]
    return replace(
        inner,
        anchors=[inner.anchors[number] for number in kept],
        owners=[inner.owners[number] for number in kept],
        judged=judged,
    )


def _around_values(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Scope]:
    """The list of the smallest elements that hold each example's values, and of their like siblings."""
    members: dict[Element, Case] = {}
    for case in cases:
        for data in case.values(name)[:_RECORDS_READ]:
            found = [elements for value in leaves(data) if (elements := _elements(case.index.find(value)))]
            if found and (holder := _smallest_holder(found)) and holder != case.place:
                members[holder] = case
    if not members:
        return
    seed = Scope(
        [],
        [],
        list(members),
        [case.number for case in members.values()],
        judged={case.number for case in members.values()},
    )
    for holder, case in members.items():
        for sibling in holder.parent.select(f":scope > {holder.tag}") if holder.parent and holder.tag.isalnum() else ():
            if sibling not in seed.anchors and likeness(Node(holder, 0), Node(sibling, 0)) >= _ALIKE:
                seed.anchors.append(sibling)
                seed.owners.append(case.number)
    locate_list(seed, scope.records)
    if seed.rule:
        find = finder(seed.rule)
        nodes = [
            Node(element, number)
            for number, record in enumerate(scope.records)
            for element in find(record)
            if type(element) is Element
        ]
        if nodes:
            yield replace(scope_of(nodes, scope), rule=seed.rule)


def _elements(sightings: Sequence[Sighting]) -> list[Element]:
    return [each.spot.element for each in sightings if each.spot and each.spot.element.closest("head") is None]


def _smallest_holder(found: Sequence[Sequence[Element]]) -> Element | None:
    holding = [{node for element in elements for node in (element, *element.ancestors)} for elements in found]
    shared = [
        node for element in found[0] for node in (element, *element.ancestors) if all(node in each for each in holding)
    ]
    return min(
        (node for node in shared if type(node) is Element and node.tag != "html"),
        key=lambda node: len(node.text),
        default=None,
    )


def _in_json(name: str, scope: Scope, cases: Sequence[Case]) -> Iterator[Scope]:
    """The JSON objects that hold each example's values."""
    rules = []
    for case in cases:
        for data in case.values(name)[:_RECORDS_READ]:
            found = [[each for each in case.index.find(value) if each.json] for value in leaves(data)]
            holders = [{id(holder) for each in sightings for holder in each.holders} for sightings in found]
            for first in found[0] if found and all(found) else ():
                depth = sum(all(id(holder) in each for each in holders) for holder in first.holders) - 1
                if first.json and depth > 0:
                    rules.append(Rule(first.json.select, json=first.json.json[:depth]))
    if rules:
        rule = max(dict.fromkeys(rules), key=lambda rule: (rules.count(rule), len(rule.json)))
        pairs = [
            (number, item)
            for number, record in enumerate(scope.records)
            for item in finder(rule)(record)
            if isinstance(item, dict)
        ]
        owners = [number for number, _ in pairs]
        yield Scope([item for _, item in pairs], [scope.pages[number] for number in owners], [], owners, rule=rule)
