"""How far one column says what another does."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from unweave.auto.parameters import MOST, MOST_COPIES
from unweave.auto.select.tables import Column
from unweave.auto.select.vocabulary import stems
from unweave.features.counting import glance, grouped
from unweave.features.memory import remembered
from unweave.features.texts import ELLIPSES

_NOT_WORD = re.compile(r"[\W_]+")
_ZERO_CENTS = re.compile(r"(?<=\d[.,]\d)0\b|[.,]00?\b")
_NUMBER = re.compile(r"(\d{1,3}(?:[ ,.\xa0]\d{3}){1,4}|\d{1,15})(?:[.,](\d\d?)\b)?")
_SIZE_OR_FORMAT = re.compile(r"[-_]\d+x\d+|\.\w+$")
# 4.5 is 4.47, rounded.
_ROUNDING = 0.01
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]+")
# A text that was cut short still starts like the whole, and so much of it is no chance.
_TELLING_START = 60
_WORDS_START = 300


class Overlap(NamedTuple):
    """The shares of a column's values that equal another's or stand `inside` it, and of its `words` that do."""

    equal: float
    inside: float
    words: float


class _Text(NamedTuple):
    values: frozenset[str]
    joined: str
    words: frozenset[str]


@remembered
def plain(value: str) -> str:
    """What is left of a value in any way of writing it."""
    value = _ORIGIN.sub("", value).partition("#")[0] if value.startswith(("http", "/")) else value
    return _NOT_WORD.sub("", _ZERO_CENTS.sub("", value).casefold())


def _text(values: Sequence[str], is_many: bool) -> _Text:
    items = [plain(item) for value in values for item in (value.split("\n") if is_many else [value])]
    words = frozenset(stem.lstrip("0") for value in glance(values) for stem in stems(value[:_WORDS_START]))
    return _Text(frozenset(items), "".join(items), words)


@remembered
def _in_record(column: Column, record: int) -> _Text:
    return _text([column.values[record]] if record in column.values else [], column.is_many)


@remembered
def _by_page(column: Column) -> dict[int, list[int]]:
    return grouped(column.values, column.pages.__getitem__)


@remembered
def _on_page(column: Column, page: int) -> _Text:
    return _text([column.values[record] for record in _by_page(column).get(page, ())], column.is_many)


@remembered
def _probes(column: Column) -> list[tuple[int, _Text]]:
    """A few of its values, without the words that all of them have."""
    texts = {record: _in_record(column, record) for record in glance(list(column.values))}
    fixed = frozenset.intersection(*(text.words for text in texts.values()))
    return [(record, text._replace(words=text.words - fixed or text.words)) for record, text in texts.items()]


def overlap(column: Column, other: Column) -> Overlap:
    """Columns of one list are compared record by record, and others page by page. An initial is a cut copy too."""
    equal = inside = words = 0.0
    probes = _probes(column)
    for record, own in probes:
        theirs = _in_record(other, record) if other.pages is column.pages else _on_page(other, column.pages[record])
        if theirs.joined and own.joined:
            value = column.values[record]
            is_start = (value.endswith(ELLIPSES) or (len(value) == 1 and value.isalpha())) and theirs.joined.startswith(
                own.joined
            )
            equal += own.values <= theirs.values or own.joined == theirs.joined or is_start
            inside += own.joined[:_TELLING_START] in theirs.joined
            words += len(own.words & theirs.words) / (len(own.words) or 1)
    if column.is_address != other.is_address:
        # A link may spell out its title, and is still no copy of it.
        equal = 0
    return Overlap(equal / len(probes), inside / len(probes), words / len(probes))


def same_value(column: Column, other: Column) -> float:
    """The share of the records in which both give one number, one day or one picture, however they write it."""
    kinds = {column.kind, other.kind}
    records = [record for record, _ in _probes(column) if record in other.values] if other.pages is column.pages else []
    if kinds <= {"number", "money", "measure", "percent", "code"}:
        agree = _are_one_number
    elif "date" in kinds and kinds <= {"date", "measure", "words"}:
        agree = _are_one_day
    elif "image" in kinds and kinds <= {"image", "link"}:
        agree = _are_one_picture
    else:
        return 0
    return sum(agree(column.values[record], other.values[record]) for record in records) / len(_probes(column))


def number_in(value: str) -> float:
    """A rough size of the first number in `value`, which needs no knowledge of its format."""
    found = _NUMBER.search(value[:_WORDS_START])
    return float(f"{re.sub(r'\D', '', found[1])}.{found[2] or 0}") if found else 0


def _are_one_number(one: str, other: str) -> bool:
    return isclose(number_in(one), number_in(other), rel_tol=_ROUNDING)


def _are_one_day(one: str, other: str) -> bool:
    """The day and the year are figures in any format."""
    mine, theirs = ({word.lstrip("0") for word in stems(value) if word.isdigit()} - {""} for value in (one, other))
    return len(mine & theirs) >= 2


def _are_one_picture(one: str, other: str) -> bool:
    mine, theirs = (_SIZE_OR_FORMAT.sub("", link.partition("?")[0].rpartition("/")[2]) for link in (one, other))
    return bool(mine) and mine == theirs


def find_copies(columns: Sequence[Column]) -> None:
    """Give each column those that mostly have its values. An index of the values spares comparing all pairs."""
    holders: defaultdict[tuple[int, str], list[Column]] = defaultdict(list)
    sought = {
        (column.pages[record], value) for column in columns for record, own in _probes(column) for value in own.values
    }
    for column in columns:
        for page in _by_page(column):
            for value in _on_page(column, page).values:
                if (page, value) in sought and len(holders[page, value]) <= MOST_COPIES:
                    holders[page, value].append(column)
    # A text that is cut short has no value of the tooltip that holds all of it.
    beside = grouped((column for column in columns if column.caption), lambda column: column.caption)
    for column in columns:
        probes = _probes(column)
        met = Counter(other for record, own in probes for other in holders[column.pages[record], min(own.values)])
        met.update(dict.fromkeys(beside.get(column, ()), len(probes)))
        likely = (other for other, count in met.items() if other is not column and count >= MOST * len(probes))
        column.copies = [
            other for other in likely if overlap(column, other).equal >= MOST and _is_as_many(column, other)
        ]


def _is_as_many(column: Column, other: Column) -> bool:
    """A value is no copy of a long list that happens to hold it."""
    return len(other.values) / len(_by_page(other)) <= 2 * len(column.values) / len(_by_page(column))
