"""How alike elements are, by their structure and the kind of their text."""

from collections import Counter
from collections.abc import Hashable, Iterable, Set
from itertools import islice

from unweave.core.html import Element
from unweave.features.markup import without_serials
from unweave.features.texts import COARSE_KINDS, coarse_kind

# The first elements of a subtree tell its kind, and reading on only costs time.
_ELEMENTS_READ = 60
_CELLS_READ = 12
RICH_FEATURES = 4
"""With this many features a structure does not recur by chance."""

type Shape = frozenset[str]
"""The features of a subtree."""
type Profile = dict[str, float]
"""The share of some shapes that have each feature."""


def shape_of(element: Element | None, text: str) -> Shape:
    """The features of an element that shows `text`, or of loose text. Those of a leaf are just its kind of text."""
    found: set[str] = set()
    cells = 0
    for inner in islice(element.iter_elements(), _ELEMENTS_READ) if element else ():
        tag, parent = inner.tag, inner.parent
        if tag in ("script", "style", "path", "br") or parent is None:
            continue
        if name := inner.attr("class"):
            found.add(without_serials(name.split(maxsplit=1)[0] if name.strip() else ""))
        if parent != element:
            found.add(f"{getattr(parent, 'tag', '')}>{tag}")
        elif tag in ("td", "th") and cells < _CELLS_READ:
            cells += 1
            found.add(f"{cells}:{tag}:{inner.attr('colspan') or 1}")
        else:
            found.add(f">{tag}")
    if len(found) < RICH_FEATURES:
        found.add(coarse_kind(text))
    return frozenset(found)


def jaccard(one: Set[Hashable], other: Set[Hashable]) -> float:
    """The share of all their members that both sets have."""
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared or 1)


def profile_of(shapes: Iterable[Shape]) -> Profile:
    listed = list(shapes)
    counts = Counter(feature for shape in listed for feature in shape)
    return {feature: count / len(listed) for feature, count in counts.items()}


def similarity(a: Profile, b: Profile) -> float:
    """`jaccard`, for features that only some of the shapes have."""
    shared = _shared(a, b)
    return round(shared / (sum(a.values()) + sum(b.values()) - shared), 6)


def overlap(a: Profile, b: Profile) -> float:
    """How much of the smaller structure the larger has, so that optional parts do not count against it."""
    a, b = ({feature: share for feature, share in each.items() if feature not in COARSE_KINDS} for each in (a, b))
    return round(_shared(a, b) / min(sum(a.values()), sum(b.values())), 6) if a and b else 0


def _shared(a: Profile, b: Profile) -> float:
    return sum(min(a[feature], b[feature]) for feature in a.keys() & b.keys())
