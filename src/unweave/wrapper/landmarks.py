"""Landmarks: a few selectors that recognise a template's pages at a small share of the cost of parsing them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from unweave.core.html import Document, Element
from unweave.core.method import Template
from unweave.wrapper.shape import Shape, anchor_of

# A page with this share of the landmarks has the same layout, but for optional parts.
SAME_LAYOUT = 0.5
# Enough that no single optional part decides, and few enough to look for on every page.
_LANDMARKS = 8
# These are sought only on a page that is already suspect.
_FRAME_LANDMARKS = 10
# A spot may be missing on a few samples, such as those whose list is empty.
_LEAST_PRESENCE = 0.8
# A class or an id is seldom further above another.
_STEPS_ABOVE = 3
_LAST_NAME = re.compile(r"[a-z0-9]([.#][A-Za-z_][\w-]*)(?:(?: > \w+)*? > ([a-z]\w*))?$", re.ASCII)


class _Candidate(NamedTuple):
    """Sorts the best first."""

    is_in_rivals: bool
    absences: int
    lightness: float
    spot: str


class Layout(NamedTuple):
    """The share of some landmarks that a page has, and how many of those have `moved`.

    An optional part takes its classes along when it is absent. A class that is there, but on another tag or under
    another parent, is therefore a sign of a redesign.
    """

    found: float
    moved: int


INTACT = Layout(1.0, 0)


def mark(template: Template, documents: Sequence[Document], shapes: Sequence[Shape], rivals: Sequence[Shape]) -> None:
    """Give `template` the landmarks of its samples' `shapes`. Best are spots that the pages of `rivals` lack."""
    presence = Counter(spot for shape in shapes for spot in shape.contents if spot != "body")
    in_rivals = {spot for shape in rivals for spot in shape.contents}
    varying: list[_Candidate] = []
    constant: list[_Candidate] = []
    for spot, count in presence.items():
        if count >= _LEAST_PRESENCE * len(shapes):
            contents = [shape.contents[spot] for shape in shapes if spot in shape.contents]
            varies = len(shapes) == 1 or len({content.checksum for content in contents}) > 1
            weight = min(content.weight for content in contents)
            (varying if varies else constant).append(_Candidate(spot in in_rivals, len(shapes) - count, -weight, spot))
    template.landmarks = [_tightened(spot, documents) for spot in _dependable(_best(varying, _LANDMARKS), shapes)]
    template.frame = [_tightened(spot, documents) for spot in _best(constant, _FRAME_LANDMARKS)]
    template.frame_length = round(sum(candidate.lightness**2 for candidate in constant))


def layout_of(document: Document, landmarks: Sequence[str], least: float = 0.0) -> Layout:
    """Look for `landmarks`. The search stops, with nothing found, once the share `least` is out of reach."""
    found, moved = len(landmarks), 0
    for landmark in landmarks:
        if document.tree.select_one(landmark) is not None:
            continue
        if (loose := _loosened(landmark)) and document.tree.select_one(loose) is not None:
            moved += 1
        elif (found := found - 1) < least * len(landmarks):
            return Layout(0.0, 0)
    return Layout(found / len(landmarks) if landmarks else 1.0, moved)


def check_landmarks(template: Template) -> None:
    """Raise ValueError if a landmark is no CSS selector."""
    for landmark in (*template.landmarks, *template.frame, *template.headings):
        try:
            Element("p").matches(landmark)
        except ValueError as error:
            raise ValueError(f"the landmark {landmark!r} is no CSS selector ({error})") from None


def _best(candidates: Sequence[_Candidate], count: int) -> list[str]:
    """The best spots. Those below one anchor take turns with the others, since they would fail together."""
    turns: Counter[str] = Counter()
    ranked: list[tuple[int, int, str]] = []
    for candidate in sorted(candidates)[: 2 * count]:
        anchor = candidate.spot.partition(" ")[0]
        ranked.append((turns[anchor], len(ranked), candidate.spot))
        turns[anchor] += 1
    return [spot for _, _, spot in sorted(ranked)[:count]]


def _dependable(spots: list[str], shapes: Sequence[Shape]) -> list[str]:
    """`spots`, without so many optional ones that a sample would fail its own check."""
    for shape in shapes:
        lacking = [spot for spot in spots if spot not in shape.contents]
        if len(lacking) > (1 - SAME_LAYOUT) * len(spots):
            return _dependable([spot for spot in spots if spot != lacking[-1]], shapes)
    return spots


def _tightened(spot: str, documents: Sequence[Document]) -> str:
    """`spot` with the path from the class or id above it, if the samples agree on that, so that a new wrapper shows."""
    anchor = spot.partition(" ")[0]
    first = next((found for document in documents if (found := document.tree.select_one(spot))), None)
    element = first and first.closest(anchor)
    steps = [spot]
    for ancestor in islice(element.ancestors if element else (), _STEPS_ABOVE):
        if not isinstance(ancestor, Element) or not ancestor.tag.isalnum():
            break
        steps.insert(0, anchor_of(ancestor) or ancestor.tag)
        if steps[0] != ancestor.tag or ancestor.tag == "body":
            break
    tight, loose = " > ".join(steps), _loosened(spot)
    is_exact = loose and all(len(each.tree.select(tight)) == len(each.tree.select(loose)) for each in documents)
    return tight if is_exact else spot


@lru_cache(maxsize=4096)
def _loosened(landmark: str) -> str:
    """What is left of `landmark` when tags change or wrappers are added: its last class or id, and its last tag."""
    match = _LAST_NAME.search(landmark)
    return " ".join(filter(None, match.groups())) if match else ""
