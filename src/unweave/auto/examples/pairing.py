"""Pair example records with the records of a list."""

from collections.abc import Container, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from unweave.auto.examples.cases import Case, clicked_in, leaves, listed
from unweave.auto.examples.index import Clicks
from unweave.auto.examples.spelling import Clicked, Given, letters_of_each, letters_sought
from unweave.auto.parameters import LEAST_SHARE_OF_EXAMPLE, PART_OF_TEXT, TEXT_END_LENGTH
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.core.schema import Record
from unweave.features.counting import grouped, mean
from unweave.rules import Place, Rule, records_of

# Of the records that have the most of an example's letters, so many are searched for its values.
_RECORDS_SEARCHED = 12
_CLICK_MARK = "data-unweave-clicks"


@dataclass
class Match:
    """A list, with the examples for its records. `share` is how many of their values it holds."""

    scope: Scope
    cases: list[Case]
    share: float

    def lacking(self) -> list[tuple[Case, Given]]:
        """The values that the examples' records do not hold themselves."""
        return [(case, value) for case in self.cases for value in leaves(case.data) if not case.index.find(value)]


def paired(name: str, inner: Scope, cases: Sequence[Case], most: int | None = None) -> Match:
    """Find the example records under `name`, or the first `most` of each case, among the records of `inner`."""
    matched: list[Case] = []
    shares = []
    for case in cases:
        records, taken = _Records(inner, case), set[int]()
        for data in case.values(name)[:most]:
            share, record = records.best(data, apart_from=taken)
            shares.append(share)
            if record:
                matched.append(record)
                taken.add(record.number)
        matched += records.denying(case.wrong_values(name))
    return Match(inner, matched, mean(shares))


def without_denied(name: str, match: Match, cases: Sequence[Case]) -> Scope:
    """The list as its rule must find it: without the records that the examples deny."""
    inner = match.scope
    named = {case.number for case in match.cases if case.data}
    closed = {case.number for case in cases if name in case.data and (case.complete or not case.values(name))}
    denied = {number for number, owner in enumerate(inner.owners) if owner in closed and number not in named}
    has_one_field = all(len(each.data) <= 1 for each in match.cases)
    for case in cases:
        for data in case.wrong_values(name):
            if isinstance(data, dict) and (len(data) > 1 or has_one_field):
                _, record = _Records(inner, case).best(data, apart_from=named)
                denied.update([record.number] if record else ())
    # A rule for records in JSON has no way to leave some out.
    if not denied or not inner.anchors:
        return inner
    # The records of other pages may be of the denied kind too, so only the judged pages can say what is right.
    judged = {inner.owners[number] for number in denied} | closed
    kept = sorted({number for number, owner in enumerate(inner.owners) if owner in judged} - denied | named)
    anchors, owners = [inner.anchors[number] for number in kept], [inner.owners[number] for number in kept]
    return replace(inner, anchors=anchors, owners=owners, judged=judged)


class _Records:
    """The records that the list `inner` has in the page or record of `outer`."""

    def __init__(self, inner: Scope, outer: Case) -> None:
        self._inner, self._outer = inner, outer
        self._numbers = [number for number, owner in enumerate(inner.owners) if owner == outer.number]

    def best(self, data: Record, apart_from: Container[int] = ()) -> tuple[float, Case | None]:
        """The record that holds the largest share of an example's values, and of equals the first."""
        values, clicks = leaves(data), clicked_in(data)
        counts = {number: sum(click in here for click in clicks) for number, here in self._clicks.items()}
        if not any(counts.values()):
            if self._inner.rule and clicks and len(clicks) >= len(values):
                number = self._beside(clicks[0])
                return 0, None if number is None else self._case(number, data)
            # The end of a link is the same whether it is relative or absolute.
            sought = [letters_sought(value)[-TEXT_END_LENGTH:] for value in values]
            counts = {
                number: sum(part in text for part in sought)
                for number, text in self._letters.items()
                if number not in apart_from
            }
        most = max(counts.values(), default=0)
        best_share, best = 0.0, None
        for number in [number for number, count in counts.items() if count == most > 0][:_RECORDS_SEARCHED]:
            case = self._case(number, data)
            share = self._share_held(case, values)
            if share > best_share and share >= LEAST_SHARE_OF_EXAMPLE:
                best_share, best = share, case
            if share == 1:
                break
        return best_share, best

    def denying(self, wrong: Sequence[Record]) -> list[Case]:
        """Cases for the wrong records that name one field. Such a record denies that value, and not a whole record."""
        cases = []
        everywhere: Record = {}
        for data in (data for data in wrong if isinstance(data, dict) and len(data) == 1):
            [(name, value)] = data.items()
            if not clicked_in(data):
                everywhere.setdefault(name, []).extend(listed(value))
            elif record := self.best(data)[1]:
                cases.append(replace(record, data={}, wrong=data))
        if everywhere:
            cases += (replace(self._case(number, {}), wrong=everywhere) for number in self._numbers)
        return cases

    def _case(self, number: int, data: Record) -> Case:
        outer, clicks = self._outer, self._clicks.get(number, {})
        return Case(number, self._inner.records[number], outer.document, data, {}, outer.complete, outer, clicks)

    def _share_held(self, case: Case, values: Sequence[Given]) -> float:
        found = [(value, case.index.find(value)) for value in values]
        # What is nowhere on the page says nothing against the record. The page is far larger, so it is searched last.
        shares = (
            (1 if here[0].is_whole else PART_OF_TEXT) if here else 0
            for value, here in found
            if here or self._outer.index.find(value)
        )
        return mean(shares) if values else 1

    def _beside(self, click: Clicked) -> int | None:
        """The record that a click outside all records speaks of: the one before it, or else the first under it."""
        if (element := self._outer.clicks.get(click)) is None:
            return None
        before = (sibling for node in (element, *element.ancestors) for sibling in node.previous_siblings)
        return next(
            (self._by_anchor[node] for node in chain(before, element.following) if node in self._by_anchor), None
        )

    @cached_property
    def _by_anchor(self) -> dict[Place, int]:
        return {self._inner.anchors[number]: number for number in self._numbers if self._inner.anchors}

    @cached_property
    def _letters(self) -> dict[int, str]:
        """Those of each record's text, and for the sake of its attributes of its markup."""
        records = [self._inner.records[number] for number in self._numbers]
        texts = [
            str(each) if isinstance(each, dict) else each.text + each.html.replace("&amp;", "") for each in records
        ]
        return dict(zip(self._numbers, letters_of_each(texts), strict=True))

    @cached_property
    def _clicks(self) -> dict[int, Clicks]:
        """The clicks that stand in each record."""
        if not self._outer.clicks:
            return {}
        if any(self._inner.records[number] != anchor for anchor, number in self._by_anchor.items()):
            return self._clicks_in_copies()
        found: dict[int, dict[Clicked, Element]] = {}
        for value, element in self._outer.clicks.items():
            anchor = next((node for node in (element, *element.ancestors) if node in self._by_anchor), None)
            if anchor is not None:
                found.setdefault(self._by_anchor[anchor], {})[value] = element
        return dict(found)

    def _clicks_in_copies(self) -> dict[int, Clicks]:
        """A record that was pieced together holds copies. So it is made once more, from elements that carry a mark."""
        inner, holder, clicks = self._inner, self._outer.place, self._outer.clicks
        marked, values = copy(holder), list(clicks)
        twins = dict(zip(_all_elements(holder), _all_elements(marked), strict=True))
        for element, indexes in grouped(range(len(values)), lambda index: clicks[values[index]]).items():
            twins[element].attrs[_CLICK_MARK] = " ".join(map(str, indexes))
        rule = Rule(run=inner.run, columns=inner.columns, thread=inner.thread)
        records = records_of([twins[anchor] for anchor in self._by_anchor], rule)
        return {
            number: {
                values[int(index)]: element
                for twin, element in zip(_all_elements(record), _all_elements(inner.records[number]), strict=False)
                for index in (twin.attr(_CLICK_MARK) or "").split()
            }
            for number, record in zip(self._by_anchor.values(), records, strict=True)
            if record.attr(_CLICK_MARK) or record.select_one(f"[{_CLICK_MARK}]")
        }


def _all_elements(place: Place) -> list[Element]:
    return list(place.iter_elements(include_self=True))
