"""Read a page that an author laid out, such as one of a manual, as its title and its text.

Sections, notes, tables and listings nest there as the author pleased, so what the descent finds in them is chance.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from unweave.auto.discover.constants import is_called_a_fact
from unweave.auto.discover.wholes import has_records
from unweave.auto.parameters import HALF, NEARLY_ALL, SOME
from unweave.auto.slots import Location, Scope, Slot
from unweave.core.html import Element
from unweave.features.counting import commonest, glance, mean
from unweave.features.markup import HEADINGS, is_within, own_selector, page_title
from unweave.features.memory import seen_text
from unweave.features.texts import SENTENCE_LENGTH

_PARAGRAPHS = "p, pre, div.para"
# A template has a few places for paragraphs, and most pages use each. An author uses many, or several rarely.
_MANY_PLACES = 12
_RARE_PLACES = 4


def read_manual(pages: Scope, keep_all: bool) -> None:
    """If an author laid the pages out, add their title and text, and remove the chance slots inside those."""
    paragraphs = [
        [element for element in tree.select(_PARAGRAPHS) if _length(element) >= SENTENCE_LENGTH]
        for tree in pages.records
    ]
    weights: Counter[object] = Counter()
    for element in (element for own in paragraphs for element in own):
        weights.update(dict.fromkeys((element, *element.ancestors), _length(element)))
    bodies = _bodies(pages, weights)
    if not bodies or not _is_laid_out_freely(bodies, paragraphs, weights) or _is_read(pages, bodies):
        return
    titles = {page: heading for page, body in enumerate(bodies) if (heading := _title_heading(body))}
    if not keep_all:
        in_body, in_title = set(bodies), set(titles.values())
        pages.slots = [
            slot
            for slot in pages.slots
            if slot.is_unseen
            or not (is_within(slot.element, in_title) or (is_within(slot.element, in_body) and _is_chance(slot, pages)))
        ]
        pages.lists = [
            inner for inner in pages.lists if not is_within(inner.anchors[0], in_body) or _is_regular(inner, pages)
        ]
    pages.slots[:0] = [_slot(titles, "title")] * bool(titles) + [_slot(dict(enumerate(bodies)), "body")]


def _length(element: Element) -> int:
    return len(seen_text(element))


def _bodies(pages: Scope, weights: Counter[object]) -> list[Element]:
    """The innermost element of each page that holds nearly all its paragraphs. Or []."""
    levels = [[tree.select_one("body") for tree in pages.records]]
    if None in levels[0]:
        return []
    while all(inner := [_heaviest_child(element, weights) for element in levels[-1]]):
        pairs = [(weights[child], weights[parent]) for child, parent in zip(inner, levels[-1], strict=True)]
        holds_all = mean(part >= NEARLY_ALL * whole for part, whole in pairs if whole) >= NEARLY_ALL
        if not holds_all or commonest(child.tag for child in inner if child)[1] < NEARLY_ALL:
            break
        levels.append(inner)
    # The outermost section is the author's too, unless the template has given it a name.
    is_named_outside = len(levels) > 2 and own_selector(levels[-2]) and not own_selector(levels[-1])
    return levels[-2] if is_named_outside else levels[-1]


def _heaviest_child(parent: Element, weights: Counter[object]) -> Element | None:
    children = (child for child in parent if type(child) is Element)
    return max(children, key=lambda child: (weights[child], _length(child)), default=None)


def _is_laid_out_freely(
    bodies: Sequence[Element], paragraphs: Sequence[Sequence[Element]], weights: Counter[object]
) -> bool:
    if mean(weights[body] / (_length(body) or 1) for body in bodies) < SOME:
        return False
    pages_with = Counter(
        place for body, own in zip(bodies, paragraphs, strict=True) for place in {_place(each, body) for each in own}
    )
    rare = sum(count < SOME * len(bodies) for count in pages_with.values())
    return len(pages_with) >= _MANY_PLACES or rare >= _RARE_PLACES


def _place(paragraph: Element, body: Element) -> tuple[str, ...]:
    way_up = takewhile(lambda node: node != body, (paragraph, *paragraph.ancestors))
    return tuple(node.tag for node in way_up if type(node) is Element)


def _is_read(pages: Scope, bodies: Sequence[Element]) -> bool:
    """Whether one value, such as a story, or one list of records, such as answers, already holds most of the text."""
    held = [
        sum(map(len, slot.values.values()))
        for slot in pages.slots
        if len(slot.locations) >= NEARLY_ALL * len(bodies) and not slot.has_parts
    ]
    held += (sum(len(record.text) for record in inner.records) for inner in pages.lists if has_records(inner))
    return max(held, default=0) >= HALF * sum(map(_length, bodies))


def _is_regular(inner: Scope, pages: Scope) -> bool:
    """Whether most pages have the list, and it is no run of sections or paragraphs. A recipe's ingredients stay."""
    is_brief = mean(map(_length, glance(inner.anchors))) < SENTENCE_LENGTH
    is_data = bool(inner.label) or is_brief or has_records(inner)
    return is_data and len(set(inner.owners)) >= HALF * len(pages.records)


def _is_chance(slot: Slot, pages: Scope) -> bool:
    return len(slot.values) < (SOME if is_called_a_fact(slot) else HALF) * len(pages.records)


def _title_heading(body: Element) -> Element | None:
    """The first heading, if the title in the page's head starts like it."""
    heading = body.select_one(HEADINGS)
    words = seen_text(heading).split() if heading else []
    return heading if words and words[0].strip("¶") in page_title(body) else None


def _slot(elements: dict[int, Element], name: str) -> Slot:
    shown = {page: element for page, element in elements.items() if seen_text(element)}
    locations = {page: Location(element) for page, element in shown.items()}
    return Slot(locations, {page: seen_text(element) for page, element in shown.items()}, hints=[name])
