"""A guess at the main list, for templates whose method does not say which it is."""

from collections.abc import Sequence

from unweave.core.schema import Field, page_lists, walk

# A page is about its list if that holds this share of the extracted text.
_LIST_SHARE = 0.6
# A listing has a few values beside its list, such as a query and a count. A page about one thing has dozens.
_MOST_VALUES_OF_A_LISTING = 10
# Whatever else a page holds, a list with so many times its values is what the user came for.
_DOMINANT_LIST = 5


def guess_main_list(fields: Sequence[Field]) -> None:
    """Flag the first list of records among the profiled `fields`, since the most telling fields come first."""
    lists = [field for _, field in page_lists(fields)]
    for field in lists:
        field.main = field is lists[0] and not _is_about_one_thing(fields)


def _is_about_one_thing(fields: Sequence[Field]) -> bool:
    """Whether the first list is clearly an aside, as a film's reviews are."""
    first = next((field for field in fields if field.many and field.fields), None)
    if first is None or _text_length(first.fields) >= _LIST_SHARE * _text_length(fields):
        return False
    own = [field for field in fields if field.seen and not field.fields]
    has_many_values = sum(field.filled for field in own) > _MOST_VALUES_OF_A_LISTING
    weight = _DOMINANT_LIST if has_many_values else 1
    return sum(field.seen for _, field in walk(first.fields)) < weight * sum(field.seen for field in own)


def _text_length(fields: Sequence[Field]) -> int:
    return sum(field.seen * field.length for _, field in walk(fields) if field.type not in ("url", "image"))
