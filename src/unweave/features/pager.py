"""The control that leads to more of a list.

No one sign is sure: "next" also moves a carousel, an arrow also ends a menu's entry, and a 2 is also a filter. So each
sign has a weight, and the signs of all links to one address count together.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from unweave.core.html import Document, Element, Text
from unweave.core.links import absolute
from unweave.core.text import is_hidden, text_of
from unweave.features.navigation import captions_of, mark_words, says, says_only
from unweave.features.page_numbers import Step, is_year, names_a_page, step_between

_WEIGHTS = {
    "rel is next": 4,
    "says only next": 3.5,
    "follows the current number": 3,
    "address has the next page number": 3,
    "address has a higher offset": 2,
    "address has a higher number": 1,
    "is marked as next": 2,
    "says next": 1,
    "says more": 2,
    "is an arrow": 2,
    "stands in a pager": 1.5,
    "is a script": 1,
    "ends in an arrow": 1,
    "address names a page": 1,
    "address skips pages": -2,
    "is marked as another page": -2,
    "leads to another page": -3,
}
_ENOUGH = 3

_CONTROLS = (
    "a, button, link[rel~=next i], input:is([type=submit i], [type=image i], [type=button i]), [role=button],"
    "[onclick], :is(li, span, div):is([class*=next i], [id*=next i], [class*=more i], [id*=more i], [data-page]),"
    "[class*=page i][tabindex]"
)
_DISABLED = "[disabled], [aria-disabled=true], [class~=disabled i], [class*=-disabled i]:not([class*=':']), template"
_CALENDAR = ":is(div, table):is([class*=calendar i], [id*=calendar i], [class*=datepicker i]):not(:has(h1, article))"
_TYPED = "textarea, input:is([type=email i], [type=password i], [type=tel i])"
_LINKS_OF_A_PAGE = 10
_ARROW = re.compile(r"[>›»→⟩〉❯▶►▸⇒⟶➔➜➡＞≫]{1,2}\ufe0f?")
_BACK_ARROW = re.compile(r"[<‹«←⟨〈❮◀◄◂⇐⟵＜≪]{1,2}\ufe0f?")
_NUMBER = re.compile(r"[\W_]*(\d{1,6})(?: ?[-–] ?\d{1,6})?[\W_]*")
_PRESSABLE = "a[href], button, input, [onclick], [data-page]"
_PAGER_MARK = re.compile(r"pagin|pager|paging|pagenav|pagelink|^pages$")
_SLIDER_WORDS = frozenset({"carousel", "slider", "slick", "swiper", "owl", "gallery", "lightbox", "splide"})
_FILTER_WORDS = frozenset({"filter", "filters", "facet", "facets", "menu", "dropdown"})
_CURRENT_WORDS = frozenset({"current", "active", "selected"})
_OTHER_PAGE_WORDS = frozenset({"prev", "previous", "last", "first"})
# A pager's container is at most so many levels above its links.
_PAGER_DEPTH = 4
_LONGEST_CAPTION = 40
# A button that so many records have belongs to them, as "show more" under each description does.
_REPEATED = 3


class Control(NamedTuple):
    """`url` is None where the control is a script or a form. One that `lengthens` keeps what the list has shown."""

    element: Element
    url: str | None
    lengthens: bool = False
    is_in_pager: bool = False


def next_control(document: Document) -> Control | None:
    """The way to the next page of the list in `document`. A link is preferred to what must be pressed."""
    address = document.page.url or document.base_url
    signs: defaultdict[str | Element, set[str]] = defaultdict(set)
    controls: dict[str | Element, Control] = {}
    steps: dict[str | Element, int] = {}
    for element in document.tree.select(_CONTROLS):
        url = (link := _target_of(element)) and absolute(link, document.base_url)
        if url is None and _is_part_of_another(element):
            continue
        step = step_between(address, url) if url and address else None
        found = _signs(element, url, step)
        if not found or (url and url.partition("#")[0] == address) or not _is_usable(element):
            continue
        if _is_in_pager(element):
            found.add("stands in a pager")
        key = url or element
        signs[key] |= found if url else found | {"is a script"}
        controls.setdefault(key, Control(element, url, "says more" in found, "stands in a pager" in found))
        steps[key] = step.length if step else 0
    pressed_for_more = [key for key, control in controls.items() if control.lengthens and not control.url]
    scores = {key: sum(_WEIGHTS[sign] for sign in found) for key, found in signs.items()}
    likely = [key for key in scores if scores[key] >= _ENOUGH and not _is_repeated(key, pressed_for_more)]
    links = [key for key in likely if isinstance(key, str)]
    # Of links that are alike, a sidebar's come after the list's. Of buttons, a filter's come before the list's.
    best = max(links or reversed(likely), key=lambda key: (scores[key], -steps[key]), default=None)
    return None if best is None else controls[best]


def _target_of(element: Element) -> str | None:
    link = (element.attr("href") or "").strip()
    is_script = not link or link.startswith("#") or link.lower().startswith("javascript:")
    return None if is_script else link


def _is_part_of_another(element: Element) -> bool:
    """Whether `element` only holds the real control, or stands inside it."""
    return element.tag not in ("a", "button") and bool(element.closest("a, button") or element.select_one(_CONTROLS))


def _signs(element: Element, url: str | None, step: Step | None) -> set[str]:
    found = {*_signs_of_markup(element), *_signs_of_address(url, step)}
    for caption in captions_of(element):
        if len(caption) <= _LONGEST_CAPTION and (sign := _sign_of_caption(caption, element, url)):
            found.add(sign)
    # Where a site says so itself, its numbers may count as they please.
    if found & {"rel is next", "says only next"}:
        found -= {"address skips pages", "is marked as another page"}
    return found


def _signs_of_markup(element: Element) -> Iterator[str]:
    marks = mark_words(element, *element.select("i, span, svg")[:2], *_wrappers(element)[:1])
    if "next" in (element.attr("rel") or "").lower().split():
        yield "rel is next"
    if "next" in marks:
        yield "is marked as next"
    elif marks & _OTHER_PAGE_WORDS:
        yield "is marked as another page"
    if _follows_current(element):
        yield "follows the current number"


def _sign_of_caption(caption: str, element: Element, url: str | None) -> str | None:
    words = caption.split()
    if says(caption, "next"):
        if says_only(caption, "next", "page"):
            return "says only next"
        return "says next" if says(" ".join(words[:3]), "next") else None
    if says(caption, "more"):
        # A link that says "More" and no more is mostly a menu's, or a teaser's.
        return "says more" if _lengthens(element, caption) and not (url and len(words) == 1) else None
    if says(caption, "other_page"):
        return "leads to another page"
    arrow = _BACK_ARROW if element.closest("[dir=rtl i]") else _ARROW
    if arrow.fullmatch(caption):
        return "is an arrow"
    return "ends in an arrow" if len(words) <= 3 and arrow.fullmatch(words[-1]) else None


def _signs_of_address(url: str | None, step: Step | None) -> Iterator[str]:
    if step is None:
        if url and names_a_page(url):
            yield "address names a page"
    elif step.length < 1:
        # Where the first page has no number, the second may be number 1.
        yield "address names a page" if step.old is None else "leads to another page"
    elif step.counts_pages:
        yield "address has the next page number" if step.length == 1 else "address skips pages"
    else:
        yield "address has a higher offset" if step.counts_records else "address has a higher number"


def _lengthens(element: Element, caption: str) -> bool:
    """Whether a control that says "more" means more of the list, and not of a text, a menu or a filter."""
    if element.closest("header, aside, [aria-expanded], [aria-haspopup]") or _words_around(element) & _FILTER_WORDS:
        return False
    # "Load more kettles" is one, and "Learn more" is not.
    return says_only(caption, "more", "page", "results") or says_only(" ".join(caption.split()[:2]), "more", "page")


def _wrappers(element: Element) -> list[Element]:
    """The elements around `element` that hold nothing else, from the inside."""
    found = []
    for outer in islice(element.ancestors, 2):
        if not isinstance(outer, Element) or len(outer.select(":scope > *")) > 1 or _has_own_text(outer):
            break
        found.append(outer)
    return found


def _has_own_text(element: Element) -> bool:
    return any(type(child) is Text and child.data.strip() for child in element.children)


def _follows_current(element: Element) -> bool:
    """Whether `element` shows a number, and the one before it is the page's own."""
    text = element.attr("value") or "" if element.tag == "input" else element.text
    if not (number := _NUMBER.fullmatch(text.strip()[:_LONGEST_CAPTION])):
        return False
    if is_year(number[1]) and not _is_in_pager(element):
        return False
    entry = [element, *_wrappers(element)][-1]
    for before in islice(entry.previous_siblings, 4):
        text = before.data if type(before) is Text else text_of(before) if type(before) is Element else ""
        if numbers := re.findall(r"\d+", text):
            is_adjacent = len(text) <= _LONGEST_CAPTION and int(numbers[-1][:9]) == int(number[1]) - 1
            return is_adjacent and (not isinstance(before, Element) or _is_current(before, entry))
    return False


def _is_current(entry: Element, neighbour: Element) -> bool:
    """Whether a pager's `entry` is marked as the current one, or is no link while its `neighbour` is one."""
    parts = [entry, *entry.select("*")]
    if mark_words(*parts) & _CURRENT_WORDS or any(part.matches("[aria-current], [disabled]") for part in parts):
        return True
    return not _can_be_pressed(entry) and _can_be_pressed(neighbour)


def _can_be_pressed(entry: Element) -> bool:
    return entry.matches(_PRESSABLE) or entry.select_one(_PRESSABLE) is not None


def _words_around(element: Element) -> set[str]:
    around = [outer for outer in islice(element.ancestors, _PAGER_DEPTH) if isinstance(outer, Element)]
    return mark_words(element, *(outer for outer in around if outer.tag not in ("body", "html")))


def _is_in_pager(element: Element) -> bool:
    return any(map(_PAGER_MARK.search, _words_around(element))) or bool(element.closest("[aria-label*=pagin i]"))


def _is_usable(element: Element) -> bool:
    is_off = element.closest("template") or any(each.matches(_DISABLED) for each in (element, *_wrappers(element)))
    if is_off or _words_around(element) & _SLIDER_WORDS or element.closest(_CALENDAR):
        return False
    if _target_of(element):
        return True
    # The "next" of a questionnaire would send it. A form around a whole page has links too.
    form = element.closest("form")
    is_questionnaire = form and form.select_one(_TYPED) and len(form.select("a[href]")) < _LINKS_OF_A_PAGE
    return not is_questionnaire and not any(map(is_hidden, (element, *_wrappers(element))))


def _is_repeated(key: str | Element, buttons: list[str | Element]) -> bool:
    if not isinstance(key, Element) or key not in buttons:
        return False
    return sum(isinstance(other, Element) and other.text == key.text for other in buttons) >= _REPEATED
