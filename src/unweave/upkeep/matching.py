"""Which field of a newly learned template is which field of the old one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from unweave.core.schema import Field
from unweave.upkeep.similarity import Column, similarity

# A pair needs this many points, and must lead any rival with other values by the margin.
LEAST_POINTS = 2.0
_MARGIN = 0.4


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
    plain = _match_columns([each for each in old if not each.inner], [each for each in filled if not each.inner])
    matches = {match.old.name: match for match in plain}
    for column in old:
        if column.inner:
            options = [_match_records(column, other) for other in filled if other.inner]
            best = max(options, key=lambda match: match.points, default=None)
            matches[column.field.name] = best if best and _is_convincing(best) else Match(column.field)
    return [matches[column.field.name] for column in old]


def _match_records(old: Column, new: Column) -> Match:
    inner = match_fields(old.inner, new.inner)
    return Match(old.field, new.field, sum(match.points for match in inner), inner=inner)


def _is_convincing(match: Match) -> bool:
    """Any two lists have a link or a title in common, so a fair part of the fields must have been found."""
    return 3 * sum(inner.new is not None for inner in match.inner) >= len(match.inner)


def _match_columns(old: Sequence[Column], new: Sequence[Column]) -> list[Match]:
    points = [[similarity(first, second) for second in new] for first in old]
    matches = [Match(column.field) for column in old]
    taken: list[int] = []
    # The surest go first, and each takes a rival away from the others.
    for index in sorted(range(len(old)), key=lambda index: -max(points[index], default=0)):
        row = points[index]
        free = [place for place in range(len(new)) if place not in taken and row[place] >= LEAST_POINTS]
        if not free:
            continue
        best = max(free, key=row.__getitem__)
        rivals = [
            new[place].field
            for place in free
            if row[place] > row[best] - _MARGIN and not new[place].is_copy_of(new[best])
        ]
        if rivals:
            matches[index].rivals = [new[best].field, *rivals]
        else:
            matches[index].new, matches[index].points = new[best].field, row[best]
            taken.append(best)
    return matches
