"""What kind of thing one value is, from its text alone."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from unweave.core.values import dates, numbers
from unweave.core.values.readings import Readings

type ValueKind = Literal[
    "empty", "image", "url", "email", "phone", "number", "money", "percentage", "date", "time", "measure", "words"
]
"""A `measure` is a number with a few words, such as "5 kg" or "Room 12". A `date` may be partial, or an age."""

READERS: dict[str, Callable[[str], Readings[Any]]] = {
    "decimal": numbers.read_number,
    "money": numbers.read_money,
    "percentage": numbers.read_percentage,
    "date": dates.read_date,
    "time": dates.read_time,
    "datetime": dates.read_datetime,
}
# A date with its weekday, time and zone fits in this. The cap also bounds the work of every pattern here.
LONGEST_VALUE = 64
# In "Room 12" there are at most so many letters for each digit.
_LETTERS_PER_DIGIT = 3

_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_URL = re.compile(r"(?:https?://|ftp://|//\w|www\.\w|mailto:|data:image/)\S+", re.IGNORECASE)
_PATH = re.compile(r"\.{0,2}/\S*|[\w./-]*\?\w\S*|[^\s?]+\.(?:s?html?|php|aspx?|jsp|cgi|pdf)(?:[?#]\S*)?", re.IGNORECASE)
_IMAGE = re.compile(r"^data:image/|\.(?:jpe?g|png|gif|webp|avif|svg|bmp)(?:$|[?#/@!])", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"\+?(?:\d{1,3}[-. ]?)?(?:\(\d{1,5}\)[-. ]?)?\d{1,5}(?:[-.]\d{2,8}| \d{2,8}|/\d{4,8}){1,4}")
_PHONE_DIGITS = range(7, 16)
_DIGITS_AND_MARKS = re.compile(r"[-+−]?\d+(?:[.,]\d+)*(%?)")


def kind_of(text: str) -> ValueKind:
    """The kind of one value. `infer_type` says what a whole column can be converted to."""
    if not text:
        return "empty"
    if kind := _single_kind(text):
        return kind
    if is_link(text):
        return "image" if is_image(text) else "url"
    if len(text) > LONGEST_VALUE:
        return "words"
    if _EMAIL.fullmatch(text):
        return "email"
    digits = len(_DIGIT.findall(text))
    return "measure" if text[0].isdigit() or digits * _LETTERS_PER_DIGIT > len(_LETTER.findall(text)) else "words"


def is_single_value(text: str) -> bool:
    """Whether all of `text` is one number, price, date, time, phone number or URL, which no cut may divide."""
    return bool(_single_kind(text) or _URL.fullmatch(text))


def is_link(text: str) -> bool:
    # Sites leave spaces in addresses, but a sentence that begins with one is no address.
    if " " in text:
        last_word = text.rpartition(" ")[2].removesuffix(".")
        return bool(_URL.match(text) and re.search(r"[/.?=&]", last_word))
    return bool(_URL.match(text) or _PATH.fullmatch(text) or is_image(text))


def is_image(link: str) -> bool:
    return _IMAGE.search(link) is not None


def _single_kind(text: str) -> ValueKind | None:
    return _numeric_kind(text) if len(text) <= LONGEST_VALUE and _DIGIT.search(text) else None


# Learning asks about the same short texts at every step.
@lru_cache(maxsize=1 << 15)
def _numeric_kind(text: str) -> ValueKind | None:
    if plain := _DIGITS_AND_MARKS.fullmatch(text):
        return "percentage" if plain[1] else "date" if text.count(".") == 2 and dates.read_date(text) else "number"
    if numbers.read_number(text):
        return "number"
    if numbers.read_money(text):
        return "money"
    if numbers.read_percentage(text):
        return "percentage"
    if dates.is_clock(text):
        return "time"
    if dates.read_datetime(text) or dates.is_partial_date(text) or dates.is_age(text):
        return "date"
    return "phone" if _PHONE.fullmatch(text) and len(_DIGIT.findall(text)) in _PHONE_DIGITS else None
