"""Apply a template inside a text, without ever losing a part of the text."""

import re

from unweave.rules.types import Cut

_COUNTED_NOUN = re.compile(r" ([^\W\d_]{3,})(.*)")
# "2 hrs 20" needs its "mins".
_MEASURE_GOES_ON = re.compile(r"(?:\d+ ?[^\W\d]{1,7}\.? )+\d+")
# The forms of a noun share so many letters, and differ in their last few.
_SHORTEST_STEM = 4
_LONGEST_INFLECTION = 3


def cut_text(text: str, cut: Cut) -> str | None:
    """The piece of `text` that `cut` asks for. Where the expected words are missing, the free piece keeps the text."""
    words, free = cut.words, cut.free
    last = len(words) - 2
    if not text.startswith(words[0]):
        # A label with no value after it has lost its trailing space.
        return text if cut.piece == free and text != words[0].rstrip() else None
    rest = text[len(words[0]) :]
    if not last:
        return _without_ending(rest, words[-1]).strip() or None
    pieces = [""] * (last + 1)
    left, right = 0, last
    ending = words[-1]
    while right > free:
        head, found, tail = rest.rpartition(_as_written(words[right], rest))
        if found:
            pieces[right], rest, ending = _without_ending(tail, ending), head, ""
        right -= 1
    while left < free:
        head, found, tail = rest.partition(_as_written(words[left + 1], rest))
        if found:
            pieces[left], rest = head, tail
        left += 1
    pieces[free] = _without_ending(rest, ending) if free == last else rest
    return pieces[cut.piece].strip() or None


def _without_ending(text: str, ending: str) -> str:
    if not ending:
        return text
    rest = text.removesuffix(ending if text.endswith(ending) else _as_written(ending, text, "$"))
    return text if _MEASURE_GOES_ON.fullmatch(rest) and ending[1:].isalpha() else rest


def _as_written(words: str, text: str, then: str = "") -> str:
    """`words` with the form that their first has in `text`, where it follows a number: "1 comment", "2 отзыва"."""
    if (words in text and not then) or not (counted := _COUNTED_NOUN.fullmatch(words)):
        return words
    noun, rest = counted.groups()
    stem = noun.removesuffix("s")[: max(_SHORTEST_STEM, len(noun) - 2)]
    found = re.search(rf"(?<=\d) {stem}[^\W\d_]{{0,{_LONGEST_INFLECTION}}}{re.escape(rest)}{then}", text)
    return found[0] if found else words.removesuffix("s") if then else words
