"""How many records a list's page says that the list has."""

import re
from collections.abc import Iterator, Sequence

from unweave.core.html import Document, Element, Text
from unweave.core.text import BREAKING_TAGS, text_of
from unweave.features.navigation import says
from unweave.features.page_numbers import is_year

_NUMBER = r"(?<![\d.,$£€])(\d{1,3}(?:[,.'’ ]\d{3})+|\d{1,9})(?![\d+%]|[.,]\d| ?[$£€])"
_WORDS = r"[^\d$£€:|·]{1,20}?"
_RANGE = re.compile(rf"{_NUMBER} ?(?:[-–—~～]|[^\W\d]{{1,3}}) ?{_NUMBER}(?={_WORDS}{_NUMBER})")
_PART = re.compile(rf"{_NUMBER}(?: ?/ ?| [^\W\d]+ (?:[^\W\d]+ )?){_NUMBER}")
_COUNT = re.compile(rf"{_NUMBER} ?((?:[^\W\d]+ ?){{1,2}})")
_LABELLED = re.compile(rf"([^\W\d]+) ?[:(] ?{_NUMBER}\)?$")
# "Over 10,000 products", "about 400 results" and "24 items per page" are no totals.
_NO_TOTAL = re.compile(r"\b(?:over|about|than|up to|approx\w*|ca|über|plus de|más de|per|pro|par|por)\b", re.IGNORECASE)
_ELSEWHERE = (
    "a, button, select, label, aside, footer, script, style, template, title, [hidden],"
    "header:not(main *, section *, :has(h1):not(:has(nav)))"
)
_LONGEST_STATEMENT = 100
_MOST_WORDS_OF_A_COUNT = 8
# Pinned items and adverts are records that a page's own count leaves out.
_UNCOUNTED = 3


def stated_total(document: Document, records: Sequence[Element]) -> int | None:
    """The total beside `records`, as in "1–20 of 345" or "345 results". A smaller number than theirs is not one."""
    statements = list(dict.fromkeys(_statements(document, set(records))))
    subject = " ".join(text_of(heading) for heading in document.tree.select("h1")).lower()
    shown = len(records)
    parts = (total for text in statements for total in _after_part(text, shown))
    counts = (total for text in statements for total in _counts(text, subject))
    return next((total for found in (parts, counts) for total in found if total >= max(shown - _UNCOUNTED, 1)), None)


def _statements(document: Document, records: set[Element]) -> Iterator[str]:
    for node in document.tree.descendants:
        if type(node) is Text and re.search(r"\d", node.data) and isinstance(holder := node.parent, Element):
            if holder.closest(_ELSEWHERE) or not records.isdisjoint(node.ancestors):
                continue
            while holder.tag not in BREAKING_TAGS and isinstance(outer := holder.parent, Element) and _is_line(outer):
                holder = outer
            if len(text := text_of(holder)) <= _LONGEST_STATEMENT:
                yield text


def _is_line(element: Element) -> bool:
    return len(element.text) <= 4 * _LONGEST_STATEMENT and not element.select_one("a, select, button, div, p")


def _after_part(text: str, shown: int) -> Iterator[int]:
    """Totals that follow the share of them which this page shows."""
    for found in _RANGE.finditer(text):
        first, last, total = map(_value, found.groups())
        if 0 <= shown - (last - first + 1) <= _UNCOUNTED and last <= total:
            yield total
    for found in _PART.finditer(text):
        part, total = map(_value, found.groups())
        if part == shown > 1 and not says(text[: found.start()].rstrip().rpartition(" ")[2], "page"):
            yield total


def _counts(text: str, subject: str) -> Iterator[int]:
    """Numbers beside a word such as "results", or beside what the page's heading calls its records."""

    def names_records(words: str) -> bool:
        return says(words, "results") or any(len(word) > 3 and word in subject for word in words.lower().split())

    for clause in re.split(r"[|·•;]|[,.] ", text):
        if _NO_TOTAL.search(clause) or len(clause.split()) > _MOST_WORDS_OF_A_COUNT:
            continue
        # In the heading itself, "2024 Kettles" or "Top 100 films" is a name.
        is_heading = clause.strip().lower() == subject
        for number, words in reversed(_COUNT.findall(clause)):
            if says(words, "results") if is_heading else names_records(words):
                yield _value(number)
        if (found := _LABELLED.search(clause)) and names_records(found[1]) and not is_year(found[2]):
            yield _value(found[2])


def _value(number: str) -> int:
    return int(re.sub(r"\D", "", number))
