"""Which of a record's links leads to the record's own page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple
from urllib.parse import urlsplit

from unweave.core.html import Element, css_string, escape_identifier
from unweave.core.schema import Link, Record
from unweave.core.text import text_of
from unweave.features.markup import HEADINGS, classes_of
from unweave.features.navigation import captions_of, mark_words
from unweave.rules import SELF
from unweave.sources.crawler import names_a_file

_ATTRIBUTES = ("href", "data-href", "data-url")
_LINKS = ",".join(f"[{name}]:not(use, link, img)" for name in _ATTRIBUTES)
_FOLDER = re.compile(r"^(?:https?://[^/]+)?\.*(/?[a-zA-Z_-]+(?:/|\.\w+\?))")
_JUDGED_RECORDS = 100
# A record's own page is its alone, while a few records share an author or a brand.
_LEAST_DISTINCT = 0.85
_LEAST_FILLED = 0.5
_LEAST_AGREEMENT = 0.9
# Following these would do something.
_ACTION = re.compile(
    r"(?:^|[/?&=_.-])(?:(?:add[-_]?to[-_]?)?(?:cart|basket|bag)|wish[-_]?list|compare|checkout|vote|reply|share|sharer"
    r"|log[-_]?in|delete|remove|unsubscribe)(?:\.\w+)?(?:$|[/?&=])",
    re.IGNORECASE,
)
_TITLE_WORDS = frozenset({"title", "name", "headline", "heading", "subject"})
_SIDE_WORDS = frozenset({"author", "user", "avatar", "brand", "category", "tag", "seller", "company"})
_ABOUT_IT = re.compile(r"\b(?:reviews?|comments?|ratings?)\b", re.IGNORECASE)
# A text of this length tells as much about a link as any can.
_TELLING_LENGTH = 30
_WEIGHTS = {
    "heading": 2.0,
    "title mark": 1.0,
    "text": 2.0,
    "repeats": 1.0,
    "picture": 0.5,
    "first": 0.5,
    "side": -2.0,
    "file": -1.0,
    "query": -0.5,
}
_LIKE_A_TITLE = 1.5


class _Candidate(NamedTuple):
    css: str
    targets: list[str | None]
    score: float


def find_link(pages: Sequence[Sequence[Element]]) -> Link | None:
    """How to find the own link in each record of some `pages`, if they have one."""
    # A pinned record stands on every page.
    distinct = {text_of(record): (record, number) for number, page in enumerate(pages) for record in page}
    records = dict([*distinct.values()][:: len(distinct) // _JUDGED_RECORDS + 1])
    # Where several selectors find the same links the first wins, and "any link" is the likeliest to go wrong later.
    found_in_any = dict.fromkeys(css for record in records for css in _selectors_in(record))
    selectors = sorted(found_in_any, key=lambda css: css in ("a", _LINKS))
    candidates = [found for css in selectors if (found := _judged(css, records))]
    filled = [each for each in candidates if sum(map(bool, each.targets)) >= _LEAST_FILLED * len(records)]
    if not filled:
        return None
    best = max(filled, key=lambda candidate: candidate.score)
    helpers = [each for each in candidates if _fills_gaps(each, best)]
    return Link(css=[best.css, *(each.css for each in sorted(helpers, key=lambda each: -each.score)[:1])])


def find_link_field(records: Sequence[Record]) -> Link | None:
    """The same by their values, for records that are no elements, such as those in a script's data."""
    names = dict.fromkeys(name for record in records for name in record)
    for name in sorted(names, key=lambda name: (name.count("."), "url" not in name.lower())):
        values = [value for record in records if isinstance(value := record.get(name), str)]
        are_links = all(value.startswith(("http://", "https://", "/")) and _leads_on(value) for value in values)
        if are_links and not any(map(names_a_file, values)) and len(set(values)) >= _LEAST_DISTINCT * len(records) > 0:
            return Link(field=name)
    return None


def link_in(record: Element, selectors: Sequence[str]) -> Element | None:
    """The first element that one of `selectors` finds in `record`, and that leads to a page."""
    for css in selectors:
        found = [record.closest(_LINKS)] if css == SELF else record.select(css)
        if link := next((each for each in found if each is not None and target_of(each)), None):
            return link
    return None


def target_of(link: Element) -> str | None:
    return target if _leads_on(target := _address_in(link)) else None


def _address_in(link: Element) -> str:
    return next(filter(None, map(link.attr, _ATTRIBUTES)), "").strip()


def links_to(target: str, record: Element) -> list[Element]:
    return [link for link in (record, *record.select(_LINKS)) if _address_in(link) == target]


def _leads_on(target: str) -> bool:
    try:
        parts = urlsplit(target)
    except ValueError:
        return False
    is_page = parts.scheme in ("", "http", "https") and bool(parts.netloc or parts.path or parts.query)
    return is_page and not _ACTION.search(parts.path) and not _ACTION.search(parts.query)


def _selectors_in(record: Element) -> Iterator[str]:
    if record.closest(_LINKS):
        yield SELF
    for link in record.select(_LINKS):
        if not target_of(link):
            continue
        tag = escape_identifier(link.tag)
        if heading := link.closest(HEADINGS):
            yield f"{heading.tag} {tag}"
        yield from (f"{tag}.{escape_identifier(name)}" for name in classes_of(link)[:3])
        outer = link.parent
        if isinstance(outer, Element) and outer != record:
            yield from (f".{escape_identifier(name)} > {tag}" for name in classes_of(outer)[:2])
            yield f"{escape_identifier(outer.tag)} > {tag}"
        if (cell := link.closest("td")) and cell.parent == record:
            yield f"td:nth-of-type({record.select(':scope > td').index(cell) + 1}) {tag}"
        if folder := _FOLDER.search(link.attr("href") or ""):
            yield f"{tag}[href*={css_string(folder[1])}]"
        yield tag if link.attr("href") else _LINKS


def _judged(css: str, records: Mapping[Element, int]) -> _Candidate | None:
    """`records` come with the number of their page."""
    links = {record: link for record in records if (link := link_in(record, [css])) is not None}
    targets = {record: (target_of(link) or "").partition("#")[0] for record, link in links.items()}
    if not links or len({(records[record], target) for record, target in targets.items()}) < _LEAST_DISTINCT * len(
        links
    ):
        return None
    similarity = fmean(_similarity_to_title(link, record) for record, link in links.items())
    # A title may come again on another page, as in a list that has shifted.
    if similarity <= 0 or (similarity < _LIKE_A_TITLE and len(set(targets.values())) < _LEAST_DISTINCT * len(links)):
        return None
    return _Candidate(css, [*map(targets.get, records)], (1 + similarity) * len(links) / len(records))


def _similarity_to_title(link: Element, record: Element) -> float:
    twins = links_to(_address_in(link), record) or [link]
    marks = mark_words(*twins, *(twin.parent for twin in twins if isinstance(twin.parent, Element) and twin != record))
    signs = {
        "heading": any(twin.closest(HEADINGS) or twin.select_one(HEADINGS) for twin in twins),
        "title mark": bool(marks & _TITLE_WORDS),
        "repeats": len(twins) > 1,
        "picture": any(twin.select_one("img") for twin in twins),
        "first": link_in(record, [SELF, _LINKS]) in twins,
        "file": names_a_file(_address_in(link)),
        "query": any(_is_same_without_query(other, link) for other in record.select("a[href]")),
        "side": bool(marks & _SIDE_WORDS or _is_to_remarks(link)),
    }
    telling = min(max((len(text) for twin in twins for text in captions_of(twin)), default=0) / _TELLING_LENGTH, 1)
    return _WEIGHTS["text"] * telling + sum(_WEIGHTS[sign] for sign, is_there in signs.items() if is_there)


def _is_same_without_query(other: Element, link: Element) -> bool:
    return (link.attr("href") or "").startswith(f"{other.attr('href')}?")


def _is_to_remarks(link: Element) -> bool:
    """As "12 reviews" is."""
    return len((text := text_of(link)).split()) <= 3 and _ABOUT_IT.search(text) is not None


def _fills_gaps(other: _Candidate, best: _Candidate) -> bool:
    """Whether `other` finds the same links as `best`, and some in records of another layout too."""
    pairs = list(zip(other.targets, best.targets, strict=True))
    shared = [mine == theirs for mine, theirs in pairs if mine and theirs]
    return any(mine and not theirs for mine, theirs in pairs) and bool(shared) and fmean(shared) >= _LEAST_AGREEMENT
