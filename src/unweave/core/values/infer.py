"""The type of a column, from all its values."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from unweave.core.values import dates, numbers
from unweave.core.values.readings import ANY_FORMAT, Readings, decide_format, shared_formats

READERS: dict[str, Callable[[str], Readings[Any]]] = {
    "decimal": numbers.read_number,
    "money": numbers.read_money,
    "percentage": numbers.read_percentage,
    "date": dates.read_date,
    "time": dates.read_time,
    "datetime": dates.read_datetime,
}
TEXT = ("text", ANY_FORMAT)

# A date with its weekday, time and zone fits in this. The cap also bounds the work of every pattern here.
LONGEST_VALUE = 64
# Columns of numbers hold words such as "n/a" and "free". Past this share of the values, it is a column of words.
PLACEHOLDER_SHARE = 1 / 3
# The share of values with digits that may be of another kind, such as a range among prices.
STRAY_SHARE = 0.05
# Currencies that are divided into a thousand.
_THOUSANDTHS = frozenset({"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"})

_DIGIT = re.compile(r"\d")
# Counts this long are written in groups, so these are ISBNs, phone numbers and the like.
_IDENTIFIER = re.compile(r"0\d+|\+\d{7,}|\d{10,}")
_URL = re.compile(r"(?:https?://|ftp://|//\w|www\.\w|mailto:|data:image/)\S+", re.IGNORECASE)
_PATH = re.compile(r"\.{0,2}/\S*|[\w./-]*\?\w\S*|[^\s?]+\.(?:s?html?|php|aspx?|jsp|cgi|pdf)(?:[?#]\S*)?", re.IGNORECASE)
_IMAGE = re.compile(r"^data:image/|\.(?:jpe?g|png|gif|webp|avif|svg|bmp)(?:$|[?#/@!])", re.IGNORECASE)
_PHONE = re.compile(r"\+?(?:\d{1,3}[-. ]?)?(?:\(\d{1,5}\)[-. ]?)?\d{1,5}(?:[-.]\d{2,8}| \d{2,8}|/\d{4,8}){1,4}")
_PHONE_DIGITS = range(7, 16)
_DIGITS_AND_MARKS = re.compile(r"[-+−]?\d+(?:[.,]\d+)*%?")


def infer_type(values: Iterable[str]) -> tuple[str, str]:
    """The type and the format of a column. One that is empty, mixed or ambiguous is text."""
    column = [value for value in values if value]
    if not column:
        return TEXT
    distinct = list(dict.fromkeys(column))
    if all(map(_is_link, distinct)):
        is_image = 2 * sum(1 for value in distinct if _IMAGE.search(value)) > len(distinct)
        return ("image" if is_image else "url", ANY_FORMAT)
    if sum(1 for value in column if not _DIGIT.search(value)) > PLACEHOLDER_SHARE * len(column):
        return TEXT
    texts = [value for value in distinct if _DIGIT.search(value)]
    for kind, reader in READERS.items():
        if read := _read_column(texts, reader):
            return _settle(kind, read, texts)
    return TEXT


def is_single_value(text: str) -> bool:
    """Whether all of `text` is one number, price, date, time, date with a time, phone number or URL."""
    if _URL.fullmatch(text):
        return True
    if len(text) > LONGEST_VALUE or not _DIGIT.search(text):
        return False
    return bool(
        _DIGITS_AND_MARKS.fullmatch(text)
        or (_PHONE.fullmatch(text) and len(_DIGIT.findall(text)) in _PHONE_DIGITS)
        or any(reader(text) for reader in READERS.values())
        or dates.is_clock(text)
        or dates.is_partial_date(text)
    )


def _is_link(text: str) -> bool:
    # Sites leave spaces in addresses, but a sentence that begins with one is no address.
    if " " in text:
        last_word = text.rpartition(" ")[2].removesuffix(".")
        return bool(_URL.match(text) and re.search(r"[/.?=&]", last_word))
    return bool(_URL.match(text) or _PATH.fullmatch(text) or _IMAGE.search(text))


def _read_column(texts: Sequence[str], reader: Callable[[str], Readings[Any]]) -> dict[str, Readings[Any]]:
    """The readings of each text that has some, or nothing as soon as too many have none."""
    read = {}
    strays = 0
    for text in texts:
        if len(text) <= LONGEST_VALUE and (readings := reader(text)):
            read[text] = readings
        elif (strays := strays + 1) > STRAY_SHARE * len(texts):
            return {}
    return read


def _settle(kind: str, read: dict[str, Readings[Any]], texts: Sequence[str]) -> tuple[str, str]:
    if kind == "decimal" and any(map(_IDENTIFIER.fullmatch, texts)):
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
    # Whoever writes 2 for 2.000 would write 1.32 for 1.320, and 845 belongs with 1320 rather than with 1.32.
    fits_plain = plain and any(re.search(r"[.,]\d\d0" if text in marked else r"\d{3}", text) for text in read)
    # Only small prices, such as that of fuel, have three decimals, and then no sign stands before a comma.
    is_large_price = kind == "money" and any(re.search(r"\d\d[.,]\d|^[$£¥₹]\d,", text) for text in marked)
    if kind == "money" and any(money.currency in _THOUSANDTHS for text in marked for money in read[text].values()):
        return None
    return ({".", ","} - separators).pop() if fits_plain or is_large_price else None
