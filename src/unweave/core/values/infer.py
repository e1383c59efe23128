"""The type of a column, from all its values."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from unweave.core.values import dates
from unweave.core.values.kinds import LONGEST_VALUE, READERS, is_image, is_link
from unweave.core.values.readings import ANY_FORMAT, Readings, decide_format, shared_formats

TEXT = ("text", ANY_FORMAT)

# Columns of numbers hold words such as "n/a" and "free". Past this share of the values, it is a column of words.
PLACEHOLDER_SHARE = 1 / 3
# The share of values with digits that may be of another kind, such as a range among prices.
OUTLIER_SHARE = 0.05
# Currencies that are divided into a thousand.
_THOUSANDTHS = frozenset({"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"})
# Currencies whose amounts are written with a decimal point wherever they are at home.
_WRITTEN_WITH_POINT = frozenset({"AUD", "CHF", "CNY", "GBP", "HKD", "INR", "NZD", "SGD"})

_TWO_NUMBERS = re.compile(r"\d+\.(\d+)")
_DIGIT = re.compile(r"\d")
# Counts this long are written in groups, so these are ISBNs, phone numbers and the like.
_IDENTIFIER = re.compile(r"0\d+|\+\d{7,}|\d{10,}")


def infer_type(values: Iterable[str]) -> tuple[str, str]:
    """The type and the format of a column. One that is empty, mixed or ambiguous is text."""
    column = [value for value in values if value]
    if not column:
        return TEXT
    distinct = list(dict.fromkeys(column))
    if all(map(is_link, distinct)):
        return ("image" if 2 * sum(map(is_image, distinct)) > len(distinct) else "url", ANY_FORMAT)
    if sum(1 for value in column if not _DIGIT.search(value)) > PLACEHOLDER_SHARE * len(column):
        return TEXT
    texts = [value for value in distinct if _DIGIT.search(value)]
    for kind, reader in READERS.items():
        if read := _read_column(texts, reader):
            return _settle(kind, read, texts)
    return TEXT


def _read_column(texts: Sequence[str], reader: Callable[[str], Readings[Any]]) -> dict[str, Readings[Any]]:
    """The readings of each text that has some, or nothing as soon as too many have none."""
    read = {}
    outliers = 0
    for text in texts:
        if len(text) <= LONGEST_VALUE and (readings := reader(text)):
            read[text] = readings
        elif (outliers := outliers + 1) > OUTLIER_SHARE * len(texts):
            return {}
    return read


def _settle(kind: str, read: dict[str, Readings[Any]], texts: Sequence[str]) -> tuple[str, str]:
    shortest = sorted(filter(_TWO_NUMBERS.fullmatch, texts), key=lambda text: len(text.partition(".")[2]))[:1]
    if kind == "decimal" and any(_IDENTIFIER.fullmatch(text) or may_be_version(text, shortest) for text in texts):
        return TEXT
    if kind == "time" and any(dates.is_clock(text) for text in texts if text not in read):
        return TEXT
    if kind == "date" and _may_start_with_year(list(read)):
        return TEXT
    column = list(read.values())
    format = decide_format(column)
    if format is None and shared_formats(column) == {".", ","}:
        format = _mark_beside_thousands(kind, read)
    if format is None:
        return TEXT
    if kind == "decimal" and all(isinstance(found.get(format, found.get(ANY_FORMAT)), int) for found in column):
        kind = "integer"
    return kind, format


def may_be_version(text: str, others: Iterable[str]) -> bool:
    """Whether the last zero of `text` may count, as that of 3.10 does beside 3.9. A site pads all numbers or none."""
    if not text.endswith("0") or not (own := _TWO_NUMBERS.fullmatch(text)):
        return False
    return any(len(other[1]) < len(own[1]) for other in map(_TWO_NUMBERS.fullmatch, others) if other)


def _may_start_with_year(texts: Sequence[str]) -> bool:
    """Whether dates such as 19/04/25 vary more in their last part than in their first, as if that were the year."""
    parts = [match.groups() for text in texts if (match := re.fullmatch(r"(\d\d)\D\d\d?\D([0-2]\d|3[01])", text))]
    return len(parts) == len(texts) and len({first for first, _ in parts}) < len({last for _, last in parts})


def _mark_beside_thousands(kind: str, read: dict[str, Readings[Any]]) -> str | None:
    """The decimal mark of a column whose only mark always has three digits after it, if that shows thousands."""
    marked = [text for text, readings in read.items() if ANY_FORMAT not in readings]
    plain = [text for text, readings in read.items() if ANY_FORMAT in readings]
    separators = {match[1] for text in marked if (match := re.search(r"\d([.,])\d", text))}
    if len(separators) != 1:
        return None
    separator = separators.pop()
    shows_thousands = kind == "money" and _are_large_prices(marked, separator, read[marked[0]][separator].currency)
    # 845 belongs with 1320 rather than with 1.32. Beside 6, 5.250 is as likely a rate as a count.
    has_hundreds = kind != "percentage" and any(re.search(r"\d{3}", text) for text in plain)
    if kind == "money" and any(money.currency in _THOUSANDTHS for text in marked for money in read[text].values()):
        return None
    return ({".", ","} - {separator}).pop() if has_hundreds or shows_thousands else None


def _are_large_prices(texts: Sequence[str], separator: str, currency: str) -> bool:
    """Whether the three digits after `separator` are no decimals, as they are in the price of fuel or of a share."""
    if separator == "," and all(re.match(r"\D*[$£¥₹]", text) and currency != "BRL" for text in texts):
        return True
    if separator == "." and currency in _WRITTEN_WITH_POINT:
        return False
    # Prices in thousands are round, or end in a nine, more often than not.
    return any(re.search(r"\d\d[.,]\d\d[09]", text) for text in texts) and not any(
        currency == "$" and re.search(r"\.\d\d[1-8]", text) for text in texts
    )
