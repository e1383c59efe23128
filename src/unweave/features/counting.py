"""Small statistics that every step of learning uses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

# So many items show what is usual among any number.
_GLANCE = 12


def mean(numbers: Iterable[float], default: float = 0.0) -> float:
    """The mean of `numbers`. Of truth values, it is the share that are true."""
    listed = list(numbers)
    return sum(listed) / len(listed) if listed else default


def commonest[Value: Hashable](values: Iterable[Value]) -> tuple[Value, float]:
    """The most frequent of `values`, which must not be empty, and its share."""
    counts = Counter(values)
    [(value, count)] = counts.most_common(1)
    return value, count / counts.total()


def spread[Item](items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most `most` of `items`, evenly spaced, the first and the last among them."""
    if len(items) <= most:
        return items
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]


def glance[Item](items: Sequence[Item]) -> Sequence[Item]:
    """Enough of `items` for a test that would be slow on all."""
    return spread(items, _GLANCE)


def grouped[Item, Key: Hashable](items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
