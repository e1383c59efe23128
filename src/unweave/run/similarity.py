"""Whether two pages come from one template.

Shared markup tells sites apart. It cannot tell a site's lists from its articles, as most of it is the frame around
both. For that, set aside the text that the pages share and ask where the rest stands: one template puts different
words at the same slots, and two templates put them at different ones.
"""

from typing import NamedTuple

from unweave.wrapper import Shape

# Counted as agreement, so that tiny pages do not part over one optional line.
_GRANTED_MARKS = 3
_GRANTED_WEIGHT = 4.0
# An article may end in the very cards of a list page. So if their titles stand at different slots, and they agree at
# no more slots than a card has, pages are of one template only if that is this much of their text.
_CARD_SLOTS = 10
_UNTITLED_TEXT = 0.65


class Similarity(NamedTuple):
    """Shares from 0 to 1: of both pages' `markup`, of their differing `text`, and of the first page's `own_text`."""

    markup: float
    text: float
    own_text: float


def shared_markup(first: Shape, second: Shape) -> float:
    shared = len(first.marks & second.marks)
    return (shared + _GRANTED_MARKS) / (len(first.marks) + len(second.marks) - shared + _GRANTED_MARKS)


def shared_words(first: Shape, second: Shape) -> float:
    """The share of their texts that both pages have, wherever they stand."""
    return len(first.checksums & second.checksums) / (len(first.checksums | second.checksums) or 1)


def similarity(first: Shape, second: Shape) -> Similarity:
    at_same_slots = only_first = 0.0
    same_slots = 0
    for slot, content in first.contents.items():
        other = second.contents.get(slot)
        if other is None:
            only_first += content.weight
        elif other.checksum != content.checksum:
            at_same_slots += (content.weight + other.weight) / 2
            same_slots += 1
    only_second = sum(content.weight for slot, content in second.contents.items() if slot not in first.contents)
    may_share_cards = same_slots <= _CARD_SLOTS and _titles_differ(first, second)
    if may_share_cards and at_same_slots < _UNTITLED_TEXT * (at_same_slots + only_first + only_second):
        return Similarity(shared_markup(first, second), 0.0, 0.0)
    return Similarity(
        markup=shared_markup(first, second),
        text=(at_same_slots + _GRANTED_WEIGHT) / (at_same_slots + _GRANTED_WEIGHT + (only_first + only_second) / 2),
        own_text=at_same_slots / (at_same_slots + only_first) if only_first else 1.0,
    )


def _titles_differ(first: Shape, second: Shape) -> bool:
    return first.titles != second.titles and first.titles.isdisjoint(second.titles)
