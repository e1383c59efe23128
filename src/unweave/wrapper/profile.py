"""What the samples say about each field, such as its type and look, and so whether their pages are about a list."""

from collections.abc import Sequence

from unweave.core.method import Template
from unweave.core.schema import Field, Record, first_list, gather, walk
from unweave.core.wording import shorten
from unweave.wrapper.looks import common_look

_SAMPLE_VALUES = 3
# A page is about its list if that has so many records, and holds this share of the extracted text.
_LEAST_RECORDS = 3
_LIST_SHARE = 0.6
# A listing has a few values beside its list, such as a query and a count. A page about one thing has dozens.
_MOST_VALUES_OF_A_LISTING = 10
# Whatever else a page holds, a list with so many times its values is what the user came for.
_DOMINANT_LIST = 5


def profile(fields: Sequence[Field], records: Sequence[Record]) -> None:
    """Fill in `fields` from the `records` that they extracted from the samples."""
    for field in fields:
        values = gather(records, field.name)
        field.filled = _share(sum(bool(record.get(field.name)) for record in records), len(records))
        field.seen = len(values)
        if field.fields:
            profile(field.fields, values)
        elif values:
            _describe(field, values)


def main_list(template: Template, least_records: int = _LEAST_RECORDS) -> Field | None:
    """The list of records that a profiled template's pages are about, if they are about one."""
    found = first_list(template.fields)
    if found is None or found.seen < least_records * template.pages:
        return None
    return found if _holds_most_text(found, template.fields) else None


def is_about_one_thing(fields: Sequence[Field]) -> bool:
    """Whether a page's first list is clearly an aside, as a film's reviews are. Unlike `main_list`, doubt says no."""
    found = first_list(fields)
    if found is None or _holds_most_text(found, fields):
        return False
    # The currencies of --types were never seen, so the answer is the same with and without it.
    own = [field for field in fields if field.seen and not field.fields]
    has_many_values = sum(field.filled for field in own) > _MOST_VALUES_OF_A_LISTING
    weight = _DOMINANT_LIST if has_many_values else 1
    return sum(field.seen for _, field in walk(found.fields)) < weight * sum(field.seen for field in own)


def _holds_most_text(records: Field, fields: Sequence[Field]) -> bool:
    return _text_length(records.fields) >= _LIST_SHARE * _text_length(fields)


def _text_length(fields: Sequence[Field]) -> int:
    return sum(field.seen * field.length for _, field in walk(fields) if field.type not in ("url", "image"))


def _describe(field: Field, values: Sequence[str]) -> None:
    from unweave.core.values import infer_type  # Extraction needs this module, but no types unless asked.

    distinct = list(dict.fromkeys(values))
    field.type, field.format = infer_type(values)
    field.distinct = len(distinct)
    field.length = sorted(map(len, values))[len(values) // 2]
    field.look = common_look(distinct)
    # Neighbours in a list are often alike, so these are taken from far apart.
    spread = distinct[:: max(1, len(distinct) // _SAMPLE_VALUES)]
    field.samples = [shorten(value) for value in spread[:_SAMPLE_VALUES]]


def _share(part: int, whole: int) -> float:
    """In hundredths, but only all gives 1 and only none gives 0."""
    return float(bool(part)) if part in (0, whole) else min(max(round(part / whole, 2), 0.01), 0.99)
