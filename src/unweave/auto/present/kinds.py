"""Names for values that the page does not name: what they are."""

import re
from collections.abc import Sequence
from itertools import pairwise

from unweave.auto.counting import mean, spread
from unweave.auto.discover.likeness import SENTENCE_LENGTH
from unweave.auto.present.words import snake_case
from unweave.core.values import infer_type

PLAIN = "text"
NUMBER = "number"
_VALUES_READ = 24
_MOSTLY = 0.7
_BY_TYPE = {
    "money": "price",
    "integer": NUMBER,
    "decimal": NUMBER,
    "datetime": "date",
    "percentage": "percent",
    "url": "display_url",
}
_MONTH = r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_BY_LOOK = {
    "date": re.compile(
        r"^\w+ \w+ ago$|^.{0,20}\b(19|20)\d\d\b.{0,12}\d:\d\d|^\d\d?[/.]\d\d?[/.]\d\d(\d\d)?( |$)"
        rf"|^\d\d? {_MONTH}$|^{_MONTH} \d\d?$"
    ),
    "email": re.compile(r"^[\w.+-]{1,64}@[\w.-]+$"),
    "phone": re.compile(r"^\+?[\d (]{2,8}[) ./-]{1,2}[\d .-]{6,14}$"),
    "size": re.compile(r"^[\d.,]+ ?[kKMG]i?[bB]?$"),
    "display_url": re.compile(r"^(https?://|www\.)\S|^[\w-]{1,63}(\.[\w-]{1,63}){0,4}\.[a-z]{2,6}/"),
    "domain": re.compile(r"^[\w-]{1,63}(\.[\w-]{1,63}){0,4}\.[a-z]{2,6}$"),
    "price": re.compile(r"^[$€£¥₹]\s?\d"),
    "address": re.compile(r"^\d+ [A-Z].{3,40}, .{2,40}\d{4}"),
    "location": re.compile(r"^[A-Z][\w .]{2,30}, [A-Z]{2}\b"),
}


def value_name(values: Sequence[str]) -> str:
    some = spread(values, _VALUES_READ)
    if _counts_up(values[:_VALUES_READ]):
        return "rank"
    if (kind := infer_type(some)[0]) != "text":
        return _BY_TYPE.get(kind, kind)
    if len(set(values)) == 1 and len(values) > 1:
        return snake_case(values[0]) or PLAIN
    for name, pattern in _BY_LOOK.items():
        if mean(bool(pattern.search(value)) for value in some) > _MOSTLY:
            return name
    return "description" if mean(map(len, some)) >= SENTENCE_LENGTH * _MOSTLY else PLAIN


def _counts_up(values: Sequence[str]) -> bool:
    numbers = [int(digits) for value in values if (digits := value.strip("#.)")).isdecimal() and len(digits) < 7]
    return len(numbers) == len(values) and mean(b == a + 1 for a, b in pairwise(numbers)) > _MOSTLY
