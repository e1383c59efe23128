"""Find the list that example records belong to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.made_lists import are_alike, around_values, in_json, lengthened, widened
from unweave.auto.examples.pairing import Match, paired, without_denied
from unweave.auto.examples.spelling import spans
from unweave.auto.locate import locate_list
from unweave.auto.slots import Scope
from unweave.features.counting import spread
from unweave.features.markup import is_within
from unweave.rules import finder

# A discovered list that holds this share of the examples' values is theirs, and nothing else is tried.
_CONVINCING = 0.95
# A list made from the examples alone must hold this much more of them than one that all the pages show.
_FOR_DISCOVERY = 0.15
_LISTS_TRIED = 3
# The first so many example records of a page tell their list from the others.
_TELLING = 6
_RECORDS_COMPARED = 12


def match_list(name: str, scope: Scope, cases: Sequence[Case]) -> Match | None:
    """The list that best holds the example records under `name`, with its rule."""
    for likely in _likeliest(name, scope, cases):
        is_whole = all(len(case.values(name)) <= _TELLING for case in cases)
        match = likely if is_whole else paired(name, likely.scope, cases)
        if match.scope.rule is None:
            known = without_denied(name, match, cases)
            _locate(known, scope, {case.number for case in cases if name in case.data})
            match.scope.rule, match.scope.backup = known.rule, known.backup
        if _rests_on_heading(match):
            wider = (paired(name, inner, cases) for inner in widened(match, scope))
            return next((other for other in wider if other.share >= match.share), match)
        if match.scope.rule:
            return match
    return None


def _likeliest(name: str, scope: Scope, cases: Sequence[Case]) -> list[Match]:
    matches = [match for inner in _discovered(scope) if (match := paired(name, inner, cases, _TELLING)).share]
    matches.sort(key=lambda match: (round(match.share, 2), len(match.scope.records)), reverse=True)
    if not matches or matches[0].share < _CONVINCING:
        made = [*around_values(name, scope, cases), *in_json(name, scope, cases)]
        if matches and _lacks_only_outside(matches[0]):
            # One element a page holds every value, even that of a heading above the true records.
            made = [inner for inner in made if len(set(inner.owners)) < len(inner.owners)]
            made += (inner for match in matches[:_LISTS_TRIED] for inner in lengthened(match, scope))
        matches += (match for inner in made if (match := paired(name, inner, cases, _TELLING)).share)
        matches.sort(key=lambda match: match.share - _FOR_DISCOVERY * bool(match.scope.rule), reverse=True)
    return matches[:_LISTS_TRIED]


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


def _locate(known: Scope, scope: Scope, told: set[int]) -> None:
    """Give a list its rule. Discovery may have missed it on a page, so a rule may find its like there too."""
    judged = {*known.owners, *told}
    if known.judged is None and len(judged) < len(scope.records):
        lenient = replace(known, judged=judged)
        locate_list(lenient, scope.records)
        if lenient.rule:
            others = [record for number, record in enumerate(scope.records) if number not in judged]
            found = [element for elements in map(finder(lenient.rule), others) for element in elements]
            models = spread(known.anchors, _RECORDS_COMPARED)
            if all(any(are_alike(model, each) for model in models) for each in spread(found, _RECORDS_COMPARED)):
                known.rule, known.backup = lenient.rule, lenient.backup
                return
    locate_list(known, scope.records)
