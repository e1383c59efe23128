"""How alike nodes are, by their structure and the look of their text."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from unweave.auto.discover.nodes import Node
from unweave.features.counting import grouped, mean, spread
from unweave.features.markup import without_numbers
from unweave.features.texts import look
from unweave.rules import TEXT

# The first elements of a subtree tell its kind, and reading on only costs time.
_ELEMENTS_READ = 60
_CELLS_READ = 12
_PROFILE_NODES = 16
# With this many features a structure does not recur by chance.
RICH_FEATURES = 4
HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "u", "sub", "sup", "wbr"})

# Nodes this alike are of one kind.
ONE_KIND = 0.5
# Links or structures this alike are a list, whatever their places and classes suggest.
TWINS = 0.75
# Comparing every kind with every other is quadratic, and the large ones come first.
KINDS_TRIED = 30

_LOOKS = ("empty", "words", "number", "measure")

type Profile = dict[str, float]
"""The share of some nodes that have each feature."""


def shape(node: Node) -> frozenset[str]:
    """The features of a node's subtree. Those of a leaf are only the look of its text."""
    if node.shape is None:
        node.shape = frozenset(_features(node))
    return node.shape


def _features(node: Node) -> set[str]:
    found: set[str] = set()
    if node.tag != TEXT:
        root, cells = node.element, 0
        for element in islice(root.iter_elements(), _ELEMENTS_READ):
            tag, parent = element.tag, element.parent
            if tag in ("script", "style", "path", "br") or parent is None:
                continue
            if name := element.attr("class"):
                found.add(without_numbers(name.split(maxsplit=1)[0] if name.strip() else ""))
            if parent != root:
                found.add(f"{getattr(parent, 'tag', '')}>{tag}")
            elif tag in ("td", "th") and cells < _CELLS_READ:
                cells += 1
                found.add(f"{cells}:{tag}:{element.attr('colspan') or 1}")
            else:
                found.add(f">{tag}")
    if len(found) < RICH_FEATURES:
        found.add(look(node.text))
    return found


def likeness(one: Node, other: Node) -> float:
    a, b = shape(one), shape(other)
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared)


def profile(nodes: Sequence[Node]) -> Profile:
    some = spread(nodes, _PROFILE_NODES)
    counts = Counter(feature for node in some for feature in shape(node))
    return {feature: count / len(some) for feature, count in counts.items()}


def _shared(a: Profile, b: Profile) -> float:
    return sum(min(a[feature], b[feature]) for feature in a.keys() & b.keys())


def similarity(a: Profile, b: Profile) -> float:
    shared = _shared(a, b)
    return round(shared / (sum(a.values()) + sum(b.values()) - shared), 6)


def overlap(a: Profile, b: Profile) -> float:
    """How much of the smaller structure the larger has, so that optional parts do not count against it."""
    a, b = ({feature: share for feature, share in each.items() if feature not in _LOOKS} for each in (a, b))
    return round(_shared(a, b) / min(sum(a.values()), sum(b.values())), 6) if a and b else 0


def is_rich(nodes: Sequence[Node]) -> bool:
    return mean(len(shape(node)) for node in spread(nodes, _PROFILE_NODES)) >= RICH_FEATURES


def by_structure(nodes: Sequence[Node]) -> list[list[Node]]:
    """`nodes` in clusters of like structure, the largest first."""
    kinds: list[tuple[Profile, list[Node]]] = []
    for features, same in sorted(grouped(nodes, shape).items(), key=lambda item: -len(item[1])):
        own = dict.fromkeys(features, 1.0)
        scored = [(similarity(own, model), members) for model, members in kinds[:KINDS_TRIED]]
        score, members = max(scored, key=lambda pair: pair[0], default=(0, same))
        if score >= ONE_KIND:
            members += same
        else:
            kinds.append((own, same))
    return sorted((members for _, members in kinds), key=lambda members: -len(members))
