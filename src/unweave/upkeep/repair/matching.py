"""Which field of a newly learned template is which field of the old one."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from unweave.core.schema import Field
from unweave.upkeep.repair.columns import Column
from unweave.upkeep.repair.earlier import agreements
from unweave.upkeep.repair.shortlists import shortlists
from unweave.upkeep.repair.similarity import label_words, name_words, similarity, telling_words

# A pair needs this many points, and must lead any rival with other values by the margin.
LEAST_POINTS = 2.0
_MARGIN = 0.4
# Statistics of a few pages mislead, and a column that learning calls by the field's own name is seldom another fact.
_LEAST_UNDER_SAME_NAME = 0.0
# The same values for the same records outweigh all other signs together.
_SAME_AS_EARLIER = 12.0
# A field is compared with at most so many columns, which keeps the time linear in a wide table.
_MOST_COMPARED = 60
_MOST_COMPARED_LISTS = 12

type _Points = dict[Column, dict[Column, float]]


@dataclass
class Match:
    """`new` is None where nothing fits, or where the `rivals` fit equally well. `inner` matches a record's fields."""

    old: Field
    new: Field | None = None
    points: float = 0.0
    rivals: Sequence[Field] = ()
    inner: list[Match] = field(default_factory=list)


def match_fields(old: Sequence[Column], new: Sequence[Column]) -> list[Match]:
    """A match for each of `old`. The records of both come from the new pages."""
    filled = [column for column in new if column.values]
    matches = _match_columns([each for each in old if not each.inner], [each for each in filled if not each.inner])
    lists, new_lists = ([each for each in columns if each.inner] for columns in (old, filled))
    for column, others in zip(lists, shortlists(lists, new_lists, _clues, _MOST_COMPARED_LISTS), strict=True):
        best = max((_match_records(column, other) for other in others), key=lambda match: match.points, default=None)
        if best and _is_convincing(best):
            matches[column] = best
    return [matches.get(column) or Match(column.field) for column in old]


def _match_records(old: Column, new: Column) -> Match:
    inner = match_fields(old.inner, new.inner)
    return Match(old.field, new.field, sum(match.points for match in inner), inner=inner)


def _is_convincing(match: Match) -> bool:
    """Any two lists have a link or a title in common, so a fair part of the fields must have been found."""
    return 3 * sum(bool(inner.new or inner.rivals) for inner in match.inner) >= len(match.inner) and match.points > 0


def _match_columns(old: Sequence[Column], new: Sequence[Column]) -> dict[Column, Match]:
    points = _points(old, new)
    chosen: dict[Column, Column] = {}
    owners: dict[Column, Column] = {}
    # The surest go first, and each takes a rival away from the others.
    for first, second in sorted(((a, b) for a in old for b in points[a]), key=lambda pair: -points[pair[0]][pair[1]]):
        if first not in chosen and second not in owners:
            chosen[first], owners[second] = second, first
    matches = {}
    for first, best in chosen.items():
        if rivals := [other.field for other in points[first] if _is_rival(first, best, other, points, owners)]:
            matches[first] = Match(first.field, rivals=[best.field, *rivals])
        else:
            matches[first] = Match(first.field, best.field, points[first][best])
    return matches


def _points(old: Sequence[Column], new: Sequence[Column]) -> _Points:
    """For each old column, the new ones that have enough points."""
    compared = {
        first: dict.fromkeys(others, 0.0)
        for first, others in zip(old, shortlists(old, new, _clues, _MOST_COMPARED), strict=True)
    }
    for (first, second), share in agreements(old, new).items():
        compared[first][second] = _SAME_AS_EARLIER * share
    return {
        first: {
            second: total
            for second, bonus in row.items()
            if (total := bonus + similarity(first, second)) >= _least_points(first.field, second.field)
        }
        for first, row in compared.items()
    }


def _least_points(old: Field, new: Field) -> float:
    return _LEAST_UNDER_SAME_NAME if old.name == new.name and name_words(old) else LEAST_POINTS


def _is_rival(first: Column, best: Column, other: Column, points: _Points, owners: dict[Column, Column]) -> bool:
    """Whether `first` might as well have `other`. If another field has that, it would get `best` in exchange."""
    loss = points[first][best] - points[first][other]
    if owner := owners.get(other):
        loss += points[owner][other] - points[owner].get(best, 0.0)
    if other is best or loss >= _MARGIN or other.is_copy_of(best):
        return False
    # A copy of another field's column is spoken for.
    return owner is not None or not any(
        points[holder].get(other, 0.0) > points[first][other] + _MARGIN and other.is_copy_of(taken)
        for taken in points[first]
        if (holder := owners.get(taken))
    )


def _clues(column: Column) -> Iterator[Hashable]:
    """What a field may have in common with its new column, and few others do."""
    item = column.field
    yield from name_words(item)
    yield from label_words(item)
    for inner in column.inner:
        yield from _clues(inner)
    if not column.inner:
        yield item.place
        yield item.type, item.value_kind, item.length.bit_length()
        yield from telling_words(item)
        yield from column.words
