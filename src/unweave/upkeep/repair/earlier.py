"""The output of a run from before the redesign. Where a record is still there, most of its values are too."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from heapq import nlargest

from unweave.core.result import Result
from unweave.core.schema import Record
from unweave.upkeep.repair.columns import Column
from unweave.wrapper import texts_in

# So many of an earlier run's lines are kept, however long it is.
_MOST_RESULTS = 2000
# A shorter value is no key, even if it happens to be unique.
_SHORTEST_KEY = 4
# A price may have changed in some records, but a column that agrees in fewer than these does so by chance.
_LEAST_AGREEMENT = 0.5


def related_results(results: Iterable[Result], values: Set[str]) -> list[Result]:
    """Those of `results` that share the most of the new pages' `values`."""
    keys = {value for value in values if len(value) >= _SHORTEST_KEY}
    counted = ((len(keys.intersection(texts_in(result.data))), result) for result in results)
    return [
        result for _, result in nlargest(_MOST_RESULTS, (pair for pair in counted if pair[0]), lambda pair: pair[0])
    ]


def agreements(old: Sequence[Column], new: Sequence[Column]) -> dict[tuple[Column, Column], float]:
    """For columns that mostly agree in the records that both runs have, the share of those in which they do."""
    if not old or not new or not old[0].earlier:
        return {}
    filled: Counter[Column] = Counter()
    same: Counter[tuple[Column, Column]] = Counter()
    for before, now in _joined(old, new):
        holders = defaultdict(list)
        for column, text in _cells(new, now):
            holders[text].append(column)
        for column, text in _cells(old, before):
            filled[column] += 1
            same.update((column, other) for other in holders.get(text, ()))
    return {pair: share for pair, count in same.items() if (share := count / filled[pair[0]]) >= _LEAST_AGREEMENT}


def _joined(old: Sequence[Column], new: Sequence[Column]) -> Iterator[tuple[Record, Record]]:
    """Pairs of an earlier record and a new one, by the values that only one record of each run has."""
    before, now = _by_key(old, old[0].earlier), _by_key(new, new[0].records)
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for key in sorted(before.keys() & now.keys(), key=len, reverse=True):
        votes[now[key]][before[key]] += len(key)
    for number, own in votes.items():
        yield old[0].earlier[own.most_common(1)[0][0]], new[0].records[number]


def _by_key(columns: Sequence[Column], records: Sequence[Record]) -> dict[str, int]:
    holders: defaultdict[str, set[int]] = defaultdict(set)
    # A flat table repeats a page's own values in each of its rows.
    distinct = {tuple(text for _, text in _cells(columns, record)): number for number, record in enumerate(records)}
    for texts, number in distinct.items():
        for text in texts:
            holders[text].add(number)
    return {text: min(numbers) for text, numbers in holders.items() if len(numbers) == 1 and _is_key(text)}


def _is_key(text: str) -> bool:
    """Unrelated records share a price or a count by chance, but not a name, a code or an address."""
    return len(text) >= _SHORTEST_KEY and (len(text) >= 2 * _SHORTEST_KEY or (text.isalnum() and not text.isdigit()))


def _cells(columns: Sequence[Column], record: Record) -> Iterator[tuple[Column, str]]:
    return ((column, str(value)) for column in columns if (value := record.get(column.field.name)) not in (None, []))
