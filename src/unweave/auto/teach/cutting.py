"""Cuts that leave the examples' values of the longer texts that hold them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

from unweave.auto.counting import commonest, mean
from unweave.auto.cuts import cut_text
from unweave.auto.rules import Cut
from unweave.auto.teach.spelling import Typed, is_same, marks_too, spans, written

_TOKEN = re.compile(r"\s+|[^\W\d_]+|\d+|.")
_MOST_REPEATS = 8
_CUTS_KEPT = 12


def fitting_cuts(pairs: Sequence[tuple[Typed, str]]) -> list[Cut]:
    """The cuts that give the most of the values from their texts, those with the longest words first."""
    held = [(text, found) for value, text in pairs if (found := spans(value, text))]
    cuts: dict[Cut, None] = {}
    for occurrence in (0, -1):
        lefts = [text[: found[occurrence][0]] for text, found in held]
        rights = [text[found[occurrence][1] :] for text, found in held]
        cuts |= dict.fromkeys(_cuts(lefts, rights) if any(lefts) or any(rights) else ())
    scores = {cut: sum(_merit(value, cut_text(text, cut)) for value, text in pairs) for cut in cuts}
    best = max(scores.values(), default=0)
    return [cut for cut, score in scores.items() if score == best > 0][:_CUTS_KEPT]


def uncut_share(texts: Iterable[str | None], cut: Cut | None) -> float:
    """The share of `texts` that lack a word of `cut`, as they do if the examples had that word by chance."""
    return mean(not all(word in text for word in cut.words) for text in texts if text) if cut else 0


def _merit(value: Typed, piece: str | None) -> int:
    return 0 if not piece or not is_same(value, piece) else 10 + (marks_too(written(value)) == marks_too(piece))


def _cuts(lefts: Sequence[str], rights: Sequence[str]) -> Iterator[Cut]:
    for before in _sides(lefts, -1):
        for after in _sides(rights, 1):
            words = (*before, *after)
            piece, last = len(before) - 1, len(words) - 2
            yield from (Cut(words, piece, free) for free in dict.fromkeys([piece, last, 0]))


def _sides(texts: Sequence[str], way: int) -> Iterator[tuple[str, ...]]:
    """The words that could stand on one side of the piece, in reading order. `way` is -1 for the left side."""
    filled = [text for text in texts if text]
    if not filled:
        yield ("",)
        return
    shared = [str(token) for token in commonprefix([_TOKEN.findall(text)[::way] for text in filled])]
    # Numbers in the examples' surroundings belong to other values, even if the examples share them.
    fixed = next((place for place, token in enumerate(shared) if token.isdigit()), len(shared))
    whole = "".join(shared[::way])
    sizes = [size for size in dict.fromkeys([min(fixed, 5), 3, 2, 1]) if 0 < size <= fixed]
    if fixed == len(shared) and all(text == whole for text in filled):
        yield (whole,)
    for size in sizes:
        mark = "".join(shared[:size][::way])
        yield ("", mark)[::-way]
        count, _ = commonest(text.count(mark) for text in filled)
        if 1 < count <= _MOST_REPEATS:
            yield ("", *[mark] * count)[::-way]
    yield ("",)
