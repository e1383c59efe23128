"""Landmarks: a few selectors that recognise a template's pages at a small share of the cost of parsing them."""

from collections import Counter
from collections.abc import Sequence

from unweave.core.html import Document, Element
from unweave.core.method import Template
from unweave.wrapper.shape import Shape

# Enough that no single optional part decides, and few enough to look for on every page.
_LANDMARKS = 8
_FRAME_LANDMARKS = 4
# A spot may be missing on a few samples, such as those whose list is empty.
_LEAST_PRESENCE = 0.8


def mark(template: Template, shapes: Sequence[Shape], rivals: Sequence[Shape] = ()) -> None:
    """Give `template` the landmarks of its samples' `shapes`. Best are spots that the pages of `rivals` lack."""
    presence = Counter(spot for shape in shapes for spot in shape.contents if spot != "body")
    in_rivals = {spot for shape in rivals for spot in shape.contents}
    varying: list[tuple[bool, int, float, str]] = []
    constant: list[tuple[bool, int, float, str]] = []
    for spot, count in presence.items():
        if count >= _LEAST_PRESENCE * len(shapes):
            contents = [shape.contents[spot] for shape in shapes if spot in shape.contents]
            varies = len(shapes) == 1 or len({content.checksum for content in contents}) > 1
            least_weight = min(content.weight for content in contents)
            (varying if varies else constant).append((spot in in_rivals, -count, -least_weight, spot))
    template.landmarks = _spread([spot for *_, spot in sorted(varying)], _LANDMARKS)
    template.frame = _spread([spot for *_, spot in sorted(constant)], _FRAME_LANDMARKS)
    template.frame_length = round(sum(weight**2 for _, _, weight, _ in constant))


def share_found(landmarks: Sequence[str], document: Document, least: float = 0.0) -> float:
    """The share of `landmarks` that `document` has. The search stops, and gives 0, once `least` is out of reach."""
    left = len(landmarks)
    for landmark in landmarks:
        if document.tree.select_one(landmark) is None:
            left -= 1
            if left < least * len(landmarks):
                return 0.0
    return left / len(landmarks) if landmarks else 1.0


def check_landmarks(template: Template) -> None:
    """Raise ValueError if a landmark is no CSS selector."""
    for landmark in (*template.landmarks, *template.frame):
        try:
            Element("p").matches(landmark)
        except ValueError as error:
            raise ValueError(f"the landmark {landmark!r} is no CSS selector ({error})") from None


def _spread(spots: Sequence[str], count: int) -> list[str]:
    """The first `count` of `spots`, where those below one anchor take turns with the others, as they fail together."""
    turns: Counter[str] = Counter()
    ranked: list[tuple[int, int, str]] = []
    for spot in spots[: 2 * count]:
        anchor = spot.partition(" ")[0]
        ranked.append((turns[anchor], len(ranked), spot))
        turns[anchor] += 1
    return [spot for *_, spot in sorted(ranked)[:count]]
