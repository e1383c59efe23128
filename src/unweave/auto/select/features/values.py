"""Features of a column's values."""

import re
from collections import Counter
from itertools import pairwise
from math import log1p
from statistics import median, pstdev

from unweave.auto.parameters import HALF
from unweave.auto.select.copies import number_in
from unweave.auto.select.tables import Column, Features
from unweave.core.links import LINK_ATTRIBUTES
from unweave.core.values import kind_of
from unweave.features.counting import commonest, glance, grouped, mean
from unweave.features.texts import ELLIPSES, SENTENCE_LENGTH

KINDS = ("link", "image", "email", "money", "percent", "date", "time", "phone", "number", "code", "measure")
TEXT_KINDS = ("words", "sentence", "prose")

_HOST = re.compile(r"(?:https?:)?//([^/]+)")
_CODE = re.compile(r"(?=\S*\d)[\w./#:-]{3,40}")
_SHORT_NAMES = {"url": "link", "percentage": "percent"}
_SHAPES = {
    "has_currency": re.compile(r"[$€£¥₹₽₩₺₫₴]"),
    "is_year": re.compile(r"^\W?(?:1[89]|20)\d\d\W?$"),
    "has_year": re.compile(r"\b(?:19|20)\d\d\b"),
    "is_score": re.compile(r"^\D{0,12}\d[.,]\d\d?\b"),
    "has_cents": re.compile(r"\d[.,]\d\d\b"),
    "is_iso_date": re.compile(r"^\d{4}-\d\d-\d\d"),
    "has_clock": re.compile(r"\d:\d\d"),
    "is_host": re.compile(r"^(?:https?://)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}\b"),
    "is_proper_name": re.compile(r"^[A-ZÀ-ÞА-Я][\w.'-]+,?(?: [A-ZÀ-ÞА-Я][\w.'-]*){1,2}$"),
    "starts_with_mark": re.compile(r"^[^\w$€£¥\"“«]"),
    "starts_with_digit": re.compile(r"^\d"),
    "ends_sentence": re.compile(r"[.!?。]$"),
    "ends_with_mark": re.compile(r"[,:;|(/–-]$"),
    "has_comma": re.compile(r"\D[,，、]"),
    "has_colon": re.compile(r"\D[:：](?!/)"),
    "has_divider": re.compile(r" [|·•»>/–—-] "),
    "has_bracket": re.compile(r"[(\[（]"),
    "is_initial": re.compile(r"^[^\W\d]$"),
    "has_paragraphs": re.compile(r"\n"),
    "has_code": re.compile(r"[{}<>=_]"),
}
_LINK_SHAPES = {
    "has_query": re.compile(r"\?\w"),
    "has_fragment": re.compile(r"#\w"),
    "holds_address": re.compile(r"=(?:https?|%2F|/)"),
    "is_contact_link": re.compile(r"^(?:mailto|tel):"),
    "is_icon_file": re.compile(r"\.(?:svg|gif|ico)\b"),
    "has_long_number": re.compile(r"\d{4}"),
    "has_slug": re.compile(r"\w-\w+-\w"),
}
# A shape shows in the first so many characters.
_START = 200
_PROSE_LENGTH = 4 * SENTENCE_LENGTH


def column_kind(column: Column) -> str:
    """The kind of most of its values. Words are told apart by their length, and from codes."""
    if column.attribute in LINK_ATTRIBUTES:
        return "link" if column.attribute == "href" else "image"
    kind, _ = commonest(map(_kind, glance(column.some_values)))
    length = column.length
    if kind == "words" and length >= SENTENCE_LENGTH and not column.is_many:
        return "prose" if length >= _PROSE_LENGTH else "sentence"
    return kind


def _kind(value: str) -> str:
    first = value.partition("\n")[0][:_PROSE_LENGTH]
    kind = kind_of(first)
    return "code" if kind in ("measure", "words") and _CODE.fullmatch(first) else _SHORT_NAMES.get(kind, kind)


def of_text(column: Column) -> Features:
    values = column.some_values
    starts, lengths = [value[:_START] for value in glance(values)], [len(value) for value in values]
    joined = "".join(starts)
    shapes = _SHAPES | _LINK_SHAPES if column.is_address else _SHAPES
    return {
        **{f"kind_{kind}": column.kind == kind for kind in (*KINDS, *TEXT_KINDS)},
        **{name: mean(bool(shape.search(start)) for start in starts) for name, shape in shapes.items()},
        "kind_purity": commonest(map(_kind, glance(values)))[1],
        "length": log1p(mean(lengths)),
        "shortest": log1p(min(lengths)),
        "length_spread": pstdev(lengths) / (mean(lengths) or 1),
        "word_count": log1p(mean(start.count(" ") for start in starts)),
        "digits": mean(map(str.isdigit, joined)),
        "letters": mean(map(str.isalpha, joined)),
        "capitals": mean(map(str.isupper, joined)),
        "starts_in_lower_case": mean(start[:1].islower() for start in starts),
        "is_cut_short": mean(value.rstrip("] ").endswith(ELLIPSES) for value in values),
    }


def of_numbers(column: Column) -> Features:
    if column.kind not in ("number", "money", "measure", "percent", "code"):
        return {}
    numbers = [*map(number_in, column.some_values)]
    in_order = [*map(number_in, [*column.values.values()][: len(numbers)])]
    return {
        "magnitude": log1p(median(numbers)),
        "largest": log1p(max(numbers)),
        "counts_up": mean(after == before + 1 for before, after in pairwise(in_order)),
    }


def of_variety(column: Column) -> Features:
    """How the values spread over records and pages."""
    values, page_count = column.values, len(column.table.root.pages)
    on_pages = [{values[index] for index in own} for own in grouped(values, column.pages.__getitem__).values()]
    pages_with = Counter(value for own in on_pages for value in own)
    return {
        "filled": len(values) / len(column.pages),
        "value_count": log1p(len(values)),
        "pages_filled": len(on_pages) / page_count,
        "distinct": len(pages_with) / len(values),
        "distinct_count": log1p(len(pages_with)),
        "commonest_share": commonest(values.values())[1],
        "distinct_in_page": pages_with.total() / len(values),
        "values_in_page": log1p(pages_with.total() / len(on_pages)),
        "on_most_pages": sum(n for n in pages_with.values() if n > max(1, HALF * page_count)) / pages_with.total(),
    }


def host_of(link: str) -> str:
    found = _HOST.match(link)
    return ".".join(found[1].split(".")[-2:]) if found else ""


def of_links(column: Column, own_host: str) -> Features:
    if not column.is_address:
        return {}
    links = column.some_values
    return {
        "leaves_site": mean(host_of(link) not in ("", own_host) for link in links),
        "host_variety": len(set(map(host_of, links))) / len(links),
        "path_variety": len({link.partition("?")[0].partition("#")[0] for link in links}) / len(links),
        "path_depth": mean(_HOST.sub("", link).partition("?")[0].strip("/").count("/") for link in links),
    }
