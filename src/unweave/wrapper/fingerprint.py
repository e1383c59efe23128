"""A fingerprint: a few selectors that recognise a template's pages at a small share of the cost of parsing them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from unweave.core.html import Document, Element
from unweave.core.method import Template
from unweave.core.schema import walk
from unweave.wrapper.shape import Shape, anchor_of

# A page with this share of the fingerprint has the same layout, but for optional parts.
SAME_LAYOUT = 0.5
# Enough that no single optional part decides, and few enough to look for on every page.
_SELECTORS = 8
# These are sought only on a page that is already suspect.
_FRAME_SELECTORS = 10
# A slot may be missing on a few samples, such as those whose list is empty.
_LEAST_PRESENCE = 0.8
# A class or an id is seldom further above another.
_STEPS_ABOVE = 3
_LAST_NAME = re.compile(r"[a-z0-9]([.#][A-Za-z_][\w-]*)(?:(?: > \w+)*? > ([a-z]\w*))?$", re.ASCII)


class _Candidate(NamedTuple):
    """Sorts the best first."""

    is_in_rivals: bool
    absences: int
    lightness: float
    slot: str


class Layout(NamedTuple):
    """The share of some selectors that a page has, and how many of those have `moved`.

    An optional part takes its classes along when it is absent. A class that is there, but on another tag or under
    another parent, is therefore a sign of a redesign.
    """

    found: float
    moved: int


INTACT = Layout(1.0, 0)


def mark(template: Template, documents: Sequence[Document], shapes: Sequence[Shape], rivals: Sequence[Shape]) -> None:
    """Give `template` the fingerprint of its samples' `shapes`. Best are slots that the pages of `rivals` lack."""
    presence = Counter(slot for shape in shapes for slot in shape.contents if slot != "body")
    in_rivals = {slot for shape in rivals for slot in shape.contents}
    varying: list[_Candidate] = []
    constant: list[_Candidate] = []
    for slot, count in presence.items():
        if count >= _LEAST_PRESENCE * len(shapes):
            contents = [shape.contents[slot] for shape in shapes if slot in shape.contents]
            varies = len(shapes) == 1 or len({content.checksum for content in contents}) > 1
            weight = min(content.weight for content in contents)
            (varying if varies else constant).append(_Candidate(slot in in_rivals, len(shapes) - count, -weight, slot))
    template.fingerprint = [_tightened(slot, documents) for slot in _dependable(_best(varying, _SELECTORS), shapes)]
    template.single = _single_slot([candidate.slot for candidate in sorted(varying)], documents, shapes, rivals)
    template.frame = [_tightened(slot, documents) for slot in _best(constant, _FRAME_SELECTORS)]
    template.frame_length = round(sum(candidate.lightness**2 for candidate in constant))


def layout_of(document: Document, selectors: Sequence[str], least: float = 0.0) -> Layout:
    """Look for `selectors`. The search stops, with nothing found, once the share `least` is out of reach."""
    found, moved = len(selectors), 0
    for selector in selectors:
        if document.tree.select_one(selector) is not None:
            continue
        if (loose := _loosened(selector)) and document.tree.select_one(loose) is not None:
            moved += 1
        elif (found := found - 1) < least * len(selectors):
            return Layout(0.0, 0)
    return Layout(found / len(selectors) if selectors else 1.0, moved)


def check_selectors(template: Template) -> None:
    """Raise ValueError if a selector of the checks is no CSS selector."""
    regions = filter(None, [template.region, *(field.region for _, field in walk(template.fields))])
    of_regions = [selector for region in regions for selector in (*region.roots, *region.fixed)]
    for selector in (*template.fingerprint, *template.frame, *template.headings, *of_regions, template.single or "*"):
        try:
            Element("p").matches(selector)
        except ValueError as error:
            raise ValueError(f"the check {selector!r} is no CSS selector ({error})") from None


def _single_slot(
    slots: Sequence[str], documents: Sequence[Document], shapes: Sequence[Shape], rivals: Sequence[Shape]
) -> str:
    """One of `slots` by which an article differs from an index of such articles among the `rivals`."""
    alike = [shape for shape in rivals if sum(slot in shape.contents for slot in slots) >= SAME_LAYOUT * len(slots)]
    for slot in slots:
        is_single = all(shape.counts.get(slot) == 1 for shape in shapes)
        is_telling = is_single and any(shape.counts.get(slot, 0) > 1 for shape in alike)
        if is_telling and all(len(document.tree.select(slot)) == 1 for document in documents):
            return slot
    return ""


def _best(candidates: Sequence[_Candidate], count: int) -> list[str]:
    """The best slots. Those below one anchor take turns with the others, since they would fail together."""
    turns: Counter[str] = Counter()
    ranked: list[tuple[int, int, str]] = []
    for candidate in sorted(candidates)[: 2 * count]:
        anchor = candidate.slot.partition(" ")[0]
        ranked.append((turns[anchor], len(ranked), candidate.slot))
        turns[anchor] += 1
    return [slot for _, _, slot in sorted(ranked)[:count]]


def _dependable(slots: list[str], shapes: Sequence[Shape]) -> list[str]:
    """`slots`, without so many optional ones that a sample would fail its own check."""
    for shape in shapes:
        lacking = [slot for slot in slots if slot not in shape.contents]
        if len(lacking) > (1 - SAME_LAYOUT) * len(slots):
            return _dependable([slot for slot in slots if slot != lacking[-1]], shapes)
    return slots


def _tightened(slot: str, documents: Sequence[Document]) -> str:
    """`slot` with the path from the class or id above it, if the samples agree on that, so that a new wrapper shows."""
    anchor = slot.partition(" ")[0]
    first = next((found for document in documents if (found := document.tree.select_one(slot))), None)
    element = first and first.closest(anchor)
    steps = [slot]
    for ancestor in islice(element.ancestors if element else (), _STEPS_ABOVE):
        if not isinstance(ancestor, Element) or not ancestor.tag.isalnum():
            break
        steps.insert(0, anchor_of(ancestor) or ancestor.tag)
        if steps[0] != ancestor.tag or ancestor.tag == "body":
            break
    tight, loose = " > ".join(steps), _loosened(slot)
    is_exact = loose and all(len(each.tree.select(tight)) == len(each.tree.select(loose)) for each in documents)
    return tight if is_exact else slot


@lru_cache(maxsize=4096)
def _loosened(selector: str) -> str:
    """What is left of `selector` when tags change or wrappers are added: its last class or id, and its last tag."""
    match = _LAST_NAME.search(selector)
    return " ".join(filter(None, match.groups())) if match else ""
