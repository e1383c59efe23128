"""What the samples say about each field, such as its type and length."""

from collections import Counter
from collections.abc import Sequence

from unweave.core.schema import Field, Record, gather, stated
from unweave.core.wording import shorten
from unweave.wrapper.value_kinds import common_kind, pattern_of

_SAMPLE_VALUES = 3
# A field has common values if so many of them make up this share of it, as the names of categories do.
_MOST_COMMON_VALUES = 12
_COMMON_SHARE = 0.6


def profile(fields: Sequence[Field], records: Sequence[Record]) -> None:
    """Fill in `fields` from the `records` that they extracted from the samples."""
    for field in stated(fields):
        values = gather(records, field.name)
        field.filled = _share(sum(bool(record.get(field.name)) for record in records), len(records))
        field.seen = len(values)
        if field.fields:
            profile(field.fields, values)
        elif values:
            _describe(field, values)
    _find_common_values([field for field in fields if not field.fields and not field.many], records)


def _find_common_values(fields: Sequence[Field], records: Sequence[Record]) -> None:
    counts = [Counter(gather(records, field.name)) for field in fields]
    holders = Counter(value for own in counts for value in own)
    for field, own in zip(fields, counts, strict=True):
        common = {
            value: count
            for value, count in own.most_common(_MOST_COMMON_VALUES)
            if count > 1 and holders[value] == 1 and pattern_of(str(value)) == "a"
        }
        field.common = sorted(common) if common and sum(common.values()) >= _COMMON_SHARE * own.total() else ()


def _describe(field: Field, values: Sequence[str]) -> None:
    from unweave.core.values import infer_type  # Extraction needs this module, but no types unless asked.

    distinct = list(dict.fromkeys(values))
    field.type, field.format = infer_type(values)
    field.distinct = len(distinct)
    field.length = sorted(map(len, values))[len(values) // 2]
    field.value_kind = common_kind(distinct)
    # Neighbours in a list are often alike, so these are taken from far apart.
    spread = distinct[:: max(1, len(distinct) // _SAMPLE_VALUES)]
    field.samples = [shorten(value) for value in spread[:_SAMPLE_VALUES]]


def _share(part: int, whole: int) -> float:
    """In hundredths, but only all gives 1 and only none gives 0."""
    if part == 0:
        return 0.0
    return 1.0 if part == whole else min(max(round(part / whole, 2), 0.01), 0.99)
