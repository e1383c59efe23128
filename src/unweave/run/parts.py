"""The parts that a page shows: its slots, and the labels and states among its texts. Samples should show them all."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from unweave.features.labels import COLONS
from unweave.wrapper import Shape

# A slot holds the template's words if one of its texts is on this share of the pages that have it, as "In stock" or
# the first label of a table is, and if this share of all its texts is on several pages.
_USUAL = 0.8


def worded_slots(shapes: Sequence[Shape]) -> frozenset[str]:
    """The slots at which a new text would be a new label or a rare state, and not just the next value."""
    pages = Counter(slot for shape in shapes for slot in shape.contents)
    texts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for shape in shapes:
        for slot, words in shape.words.items():
            texts[slot].update(words)
    return frozenset(
        slot
        for slot, counts in texts.items()
        if max(counts.values()) >= _USUAL * pages[slot]
        and sum(count for count in counts.values() if count > 1) >= _USUAL * counts.total()
    )


def parts_of(shape: Shape, worded: frozenset[str]) -> set[str]:
    words = (
        f"{slot} = {text}"
        for slot, texts in shape.words.items()
        for text in texts
        if slot in worded or text.endswith(COLONS)
    )
    return {*shape.contents, *words}
