"""Fields whose values have changed places, where nothing in the markup shows it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unweave.core.errors import Problem
from unweave.core.schema import Field, FieldPath, Record, gather
from unweave.core.wording import shorten
from unweave.features.counting import glance
from unweave.wrapper.value_kinds import is_like_samples, patterns_of

# A change of the template moves the values of all records alike, so this many show it beyond chance.
_CONVINCING_RECORDS = 4
# A header or a total may be among the records, and stays as it was.
_MOST_UNMOVED = 0.25


def swapped_fields(fields: Sequence[Field], records: Sequence[Record], path: FieldPath = ()) -> Iterator[Problem]:
    """A problem for each field that holds values like those of another, which has lost them."""
    probed = glance(records)
    plain = [field for field in fields if field.samples and not field.many]
    moved = _by_pattern(plain, probed) | _by_common_values(plain, probed)
    for name, other in moved.items():
        here, there = (".".join((*path, each)) for each in (name, other))
        found = f"{shorten(gather(probed, name)[-1])!r}, which is like those of {there}"
        yield Problem("fields_moved", here, f"Expected the usual values in {here}, but found {found}.")
        if other not in moved:
            yield Problem("fields_moved", there, f"Expected the usual values in {there}, but found them in {here}.")
    for field in fields:
        if field.fields and (inner := gather(probed, field.name)):
            yield from swapped_fields(field.fields, inner, (*path, field.name))


def unusual_values(field: Field, records: Sequence[Record]) -> list[str]:
    """The values of `field` in `records` if nearly all are unlike its samples, or else none."""
    middle = records[len(records) // 2].get(field.name)
    if not field.samples or (type(middle) is str and is_like_samples(middle, field)):
        return []
    values = [value for record in records if type(value := record.get(field.name)) is str]
    unmoved = (True for value in values if is_like_samples(value, field))
    has_too_many = any(islice(unmoved, int(_MOST_UNMOVED * len(values)), None))
    return [] if has_too_many else values


def _by_pattern(fields: Sequence[Field], records: Sequence[Record]) -> dict[str, str]:
    unusual = [(field, values) for field in fields if (values := unusual_values(field, records))]
    # Three samples of a mixed field say too little for one record to contradict them.
    telling = [
        (field, values)
        for field, values in unusual
        if len(values) >= _CONVINCING_RECORDS or (field.distinct > 2 and len(patterns_of(tuple(field.samples))) == 1)
    ]
    moved = {
        field.name: other.name
        for field, values in telling
        for other, _ in telling
        if other is not field and 2 * sum(is_like_samples(value, other) for value in values) > len(values)
    }
    return _beyond_chance(moved, records)


def _by_common_values(fields: Sequence[Field], records: Sequence[Record]) -> dict[str, str]:
    moved = {}
    for loser in fields:
        if loser.common and not any(record.get(loser.name) in loser.common for record in records):
            for field in fields:
                held = gather(records, field.name)
                if 2 * sum(value in loser.common for value in held) > len(held):
                    moved[field.name] = loser.name
    return _beyond_chance(moved, records)


def _beyond_chance(moved: dict[str, str], records: Sequence[Record]) -> dict[str, str]:
    """In a few records one field may look like another by chance, but not that one like a third as well."""
    return {name: other for name, other in moved.items() if len(records) >= _CONVINCING_RECORDS or other in moved}
