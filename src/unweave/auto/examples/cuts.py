"""Cuts that leave the examples' values of the longer texts that hold them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from unweave.auto.examples.spelling import Clicked, Given, is_exact, is_same, spans, total
from unweave.auto.parameters import CUT_COST, CUT_MARK_SIZES, CUTS_TRIED, MOST_CUT_MARKS
from unweave.features.counting import commonest, mean
from unweave.rules import Cut, Rule, cut_text

_TOKEN = re.compile(r"\s+|[^\W\d_]+|\d+|.")
_PROBE = "\0"
_LEFT_SIDE, _RIGHT_SIDE = -1, 1


def fitting_cuts(pairs: Sequence[tuple[Given, str]], unlabelled: Iterable[str | None] = ()) -> list[Cut]:
    """The cuts that give the most of the values from their texts.

    First come those whose words also stand in the `unlabelled` texts, and of equals those with the longest words.
    """
    held = [(text, found) for value, text in pairs if (found := spans(value, text))]
    cuts: dict[Cut, None] = {}
    for occurrence in (0, -1) if any(len(found) > 1 for _, found in held) else (0,):
        lefts = [text[: found[occurrence][0]] for text, found in held]
        rights = [text[found[occurrence][1] :] for text, found in held]
        cuts |= dict.fromkeys(_cuts(lefts, rights) if any(lefts) or any(rights) else ())
    scores = {cut: _score(cut, pairs) for cut in cuts}
    best = max(scores.values(), default=(0, 0))
    fitting = [cut for cut, score in scores.items() if score == best > (0, 0)]
    others = list(unlabelled) if fitting else []
    return sorted(fitting, key=lambda cut: uncut_share(others, cut))[:CUTS_TRIED]


def uncut_share(texts: Iterable[str | None], cut: Cut | None) -> float:
    """The share of `texts` that lack a word of `cut`, as they do if the examples had that word by chance."""
    return mean(not _has_words(text, cut) for text in texts if text) if cut else 0


def _has_words(text: str, cut: Cut) -> bool:
    first, *inner, last = cut.words
    return text.startswith(first) and text.endswith(last) and all(word in text for word in inner)


def cut_cost(cut: Cut, rule: Rule) -> float:
    """Cutting at spaces only counts words, and the words in an address are not written for readers."""
    counts_words = any(word.isspace() for word in cut.words[1:-1])
    return CUT_COST + total((2 * CUT_COST, counts_words), (2 * CUT_COST, rule.is_link))


def _score(cut: Cut, pairs: Sequence[tuple[Given, str]]) -> tuple[int, int]:
    """How many of the values it gives, and how many of those with their punctuation."""
    pieces = ((value, text, cut_text(text, cut)) for value, text in pairs)
    right = [
        (value, piece) for value, text, piece in pieces if piece and is_same(value, piece) and _keeps(cut, value, text)
    ]
    return len(right), sum(is_exact(*pair) for pair in right)


def _keeps(cut: Cut, value: Given, text: str) -> bool:
    """Whether it gives a clicked value from its own place, since the text may have it twice."""
    if not isinstance(value, Clicked) or not (found := spans(value, text)):
        return True
    inside = found[0][0] + 1
    return _PROBE in (cut_text(text[:inside] + _PROBE + text[inside:], cut) or "")


def _cuts(lefts: Sequence[str], rights: Sequence[str]) -> Iterator[Cut]:
    afters = list(_sides(rights, _RIGHT_SIDE))
    for before in _sides(lefts, _LEFT_SIDE):
        for after in afters:
            words = (*before, *after)
            piece, last = len(before) - 1, len(words) - 2
            yield from (Cut(words, piece, free) for free in dict.fromkeys([piece, last, 0]))


def _sides(texts: Sequence[str], way: int) -> Iterator[tuple[str, ...]]:
    """The words that could stand on one side of the piece, in reading order."""
    filled = [text for text in texts if text]
    columns = zip(*(_TOKEN.findall(text)[::way] for text in filled), strict=False)
    # Numbers in the examples' surroundings belong to other values, even if the examples share them.
    shared = [tokens[0] for tokens in takewhile(lambda each: len(set(each)) == 1 and not each[0].isdigit(), columns)]
    whole = "".join(shared[::way])
    if whole and all(text == whole for text in filled):
        yield (whole,)
    for mark in dict.fromkeys("".join(shared[:size][::way]) for size in CUT_MARK_SIZES if shared):
        yield ("", mark)[::-way]
        count, _ = commonest(text.count(mark) for text in filled)
        if 1 < count <= MOST_CUT_MARKS:
            yield ("", *[mark] * count)[::-way]
    yield ("",)
