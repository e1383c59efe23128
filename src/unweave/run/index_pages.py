"""An index whose entries have the markup of the pages that it leads to, as a blog's does.

Both kinds of page have the same slots. The index has each of them several times, with a short text, and an article has
them once, with a long one.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from unweave.run.sampling import Sample
from unweave.wrapper import Shape

_LEAST_ARTICLES = 2
_USUAL_ENTRIES = 3
# An index holds little but its entries.
_SHARE_OF_ENTRIES = 0.6
# An article is so many times as long as an entry. A page with one shorter entry is the last page of the index.
_LONGER = 2
# In characters. Among a few words, one more value would double the length.
_SHORTEST_ARTICLE = 200
# Pages that share more single values than a heading and a breadcrumb are about one thing, with a list beside it.
_MOST_SHARED_VALUES = 2


def articles_among(samples: Sequence[Sample]) -> list[Sample]:
    """The `samples` that are articles, if the others are their index."""
    varying = _varying_slots([sample.shape for sample in samples])
    shared = {slot for slot in varying if all(sample.shape.counts.get(slot) == 1 for sample in samples)}
    if len(shared) > _MOST_SHARED_VALUES:
        return []
    once = Counter(slot for sample in samples for slot, count in sample.shape.counts.items() if count == 1)
    for slot in sorted(varying):
        if _LEAST_ARTICLES <= once[slot] < len(samples) and (articles := _articles_by(slot, samples, varying, shared)):
            return articles
    return []


def _articles_by(slot: str, samples: Sequence[Sample], varying: set[str], shared: set[str]) -> list[Sample]:
    """The articles, if each entry and each article has `slot` once. All pages have the `shared` slots once."""
    indexes = [sample.shape for sample in samples if sample.shape.counts.get(slot, 0) > 1]
    if not indexes or median(shape.counts[slot] for shape in indexes) < _USUAL_ENTRIES:
        return []
    single = [sample for sample in samples if sample.shape.counts.get(slot) == 1]
    unrepeated = {own for own in varying if any(sample.shape.counts.get(own, 0) <= 1 for sample in single)}
    in_entries = (
        _length(shape, {own for own in unrepeated if shape.counts.get(own) == shape.counts[slot]}) for shape in indexes
    )
    if sum(in_entries) < _SHARE_OF_ENTRIES * sum(_length(shape, varying) for shape in indexes):
        return []
    entry = median(_length(shape, varying - shared) / shape.counts[slot] for shape in indexes)
    article = median(_length(sample.shape, varying - shared) for sample in single)
    if article < max(_LONGER * entry, _SHORTEST_ARTICLE) and not _differ(single, indexes):
        return []
    of_index = set.intersection(*({*shape.contents} for shape in indexes)) & varying
    of_index = {own for own in of_index if 2 * sum(own in each.shape.contents for each in single) < len(single)}
    articles = [sample for sample in single if of_index.isdisjoint(sample.shape.contents)]
    return articles if len(articles) >= _LEAST_ARTICLES else []


def _differ(single: Sequence[Sample], indexes: Sequence[Shape]) -> bool:
    """Whether the articles have a title beyond those of the index, which may show them whole."""
    of_indexes = {slot for shape in indexes for slot in shape.titles}
    return all(sample.shape.titles > of_indexes for sample in single)


def _varying_slots(shapes: Sequence[Shape]) -> set[str]:
    checksums: defaultdict[str, set[int]] = defaultdict(set)
    for shape in shapes:
        for slot, content in shape.contents.items():
            checksums[slot].add(content.checksum)
    everywhere = set(checksums).intersection(*(shape.contents for shape in shapes))
    return {slot for slot, found in checksums.items() if len(found) > 1 or slot not in everywhere}


def _length(shape: Shape, slots: set[str]) -> float:
    """How many characters stand at `slots`."""
    return sum(content.weight**2 for slot, content in shape.contents.items() if slot in slots)
