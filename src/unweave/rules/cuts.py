"""Apply a template inside a text, without ever losing a part of the text."""

from unweave.rules.types import Cut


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
        head, found, tail = rest.rpartition(words[right])
        if found:
            pieces[right], rest, ending = _without_ending(tail, ending), head, ""
        right -= 1
    while left < free:
        head, found, tail = rest.partition(words[left + 1])
        if found:
            pieces[left], rest = head, tail
        left += 1
    pieces[free] = _without_ending(rest, ending) if free == last else rest
    return pieces[cut.piece].strip() or None


def _without_ending(text: str, ending: str) -> str:
    if text.endswith(ending):
        return text.removesuffix(ending)
    # "1 comment" beside "2 comments"
    return text.removesuffix(ending[:-1]) if ending.endswith("s") else text
