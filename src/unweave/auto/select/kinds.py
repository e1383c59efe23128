"""Names for values that the page does not name: what they are."""

import re
from collections.abc import Sequence
from itertools import pairwise

from unweave.auto.parameters import HALF, MOST
from unweave.auto.select.words import snake_case
from unweave.core.values import infer_type
from unweave.features.counting import mean, spread
from unweave.features.texts import SENTENCE_LENGTH

PLAIN = "text"
NUMBER = "number"
LONG = "description"
GUESS = "category"
VAGUE = frozenset({PLAIN, NUMBER, LONG, GUESS})
"""These say so little that any name from the page is better."""

_VALUES_READ = 24
# Short words that recur this often, in this many values, sort records into kinds.
_CATEGORY_RECURRENCE = 3
_CATEGORY_VALUES = 10
_CATEGORY_LENGTH = 30
# No name has so many words.
_SENTENCE_WORDS = 8
_RANK_DIGITS = 6
_BY_TYPE = {
    "money": "price",
    "integer": NUMBER,
    "decimal": NUMBER,
    "datetime": "date",
    "percentage": "percent",
    "url": "display_url",
}
_MONTH = r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_HOST = r"[\w-]{1,63}(\.[\w-]{1,63}){0,4}\.[a-z]{2,6}"
_NUMBERS = {"year": re.compile(r"^\(?(1[89]|20)\d\d\)?$"), "score": re.compile(r"^\d\.\d\d?$")}
_PRICE = re.compile(r"^\W?\w?[$€£¥₹]\s?\d")
_TEXTS = {
    "date": re.compile(
        r"^\w+ \w+ ago$|^.{0,20}\b(19|20)\d\d\b.{0,12}\d ?: ?\d\d|^\d\d?[/.]\d\d?[/.]\d\d(\d\d)?( |$)"
        rf"|^\W*(\w+,? )?(\d\d? {_MONTH}|{_MONTH} \d\d?)(,? \d{{4}})?\W*$"
    ),
    "email": re.compile(r"^[\w.+-]{1,64}@[\w.-]+$"),
    "phone": re.compile(r"^\+?[\d (]{2,8}[) ./-]{1,2}[\d .-]{6,14}$"),
    "size": re.compile(r"^[\d.,]+ ?[kKMG]i?[bB]?$"),
    "display_url": re.compile(rf"^(https?://|www\.)\S|^{_HOST}/"),
    "domain": re.compile(r"^[\w-]{1,63}(\.[\w-]{1,63}){0,4}\.(com|org|net|edu|gov|info|[a-z]{2})$"),
    "percent": re.compile(r"^[\d.,]+ ?%$"),
    "rating": re.compile(r"^\d(\.\d)? ?(out of |/ ?)(5|10)\b"),
    "duration": re.compile(r"^(\d+ ?(h|hrs?|hours?|m|mins?|minutes?)\.? ?){1,2}$"),
    "address": re.compile(r"^\d+ [A-Z].{3,40}, .{2,40}\d{4}"),
    "location": re.compile(r"^[A-Z][\w .]{2,30}, [A-Z]{2}\b"),
}


def value_name(values: Sequence[str]) -> str:
    some = spread(values, _VALUES_READ)
    if _counts_up(values[:_VALUES_READ]):
        return "rank"
    kind = _BY_TYPE.get(type_name := infer_type(some)[0], type_name)
    if kind == PLAIN and len(set(values)) == 1 < len(values):
        return snake_case(values[0]) or PLAIN
    for name, pattern in {NUMBER: _NUMBERS, PLAIN: _NUMBERS | _TEXTS}.get(kind, {}).items():
        if mean(bool(pattern.search(value)) for value in some) > MOST:
            return name
    if kind != PLAIN:
        return kind
    # Among prices stand words such as "free" or "sold out".
    if mean(bool(_PRICE.search(value)) for value in some) >= HALF:
        return "price"
    length = mean(map(len, some))
    if length >= SENTENCE_LENGTH * MOST or mean(len(value.split()) for value in some) >= _SENTENCE_WORDS:
        return LONG
    recurs = len(values) >= max(_CATEGORY_VALUES, _CATEGORY_RECURRENCE * len(set(values)))
    return GUESS if recurs and length < _CATEGORY_LENGTH and not any(map(str.isdigit, "".join(some))) else PLAIN


def _counts_up(values: Sequence[str]) -> bool:
    numbers = [
        int(digits) for value in values if (digits := value.strip("#.)")).isdecimal() and len(digits) <= _RANK_DIGITS
    ]
    steps = [after in (before + 1, 1) for before, after in pairwise(numbers)]
    return len(numbers) == len(values) and mean(steps) > MOST and len(set(numbers)) > 2
