"""What one training set asks of the same elements again and again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import cast

from unweave.core.html import Element, Text
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS, collapse

_spaced_texts: dict[Element, str] = {}
_forgetters: list[Callable[[], None]] = [_spaced_texts.clear]
_one_at_a_time = RLock()


def remembered[**Arguments, Answer](function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """`function`, with its answers kept until the training set ends."""
    cached = cache(function)
    _forgetters.append(cached.cache_clear)
    return cast(Callable[Arguments, Answer], cached)


@contextmanager
def learning_memory() -> Iterator[None]:
    """Forget at the end, because an element keeps its whole page in memory."""
    with _one_at_a_time:
        try:
            yield
        finally:
            for forget in _forgetters:
                forget()


@remembered
def seen_text(element: Element) -> str:
    """What `text_of` gives. With that, a descent would read each text once for each of its ancestors."""
    if element not in _spaced_texts:
        # Children come before their parents, since pages nest too deeply for recursion.
        for inner in reversed([element, *element.iter_elements()]):
            _spaced_texts[inner] = "".join(_pieces(inner))
    return collapse(_spaced_texts[element])


def _pieces(element: Element) -> Iterator[str]:
    for node in element:
        if type(node) is Text:
            yield " " if node.data.isspace() else node.data
        elif type(node) is Element and (tag := node.tag) not in UNSEEN_TAGS:
            yield f" {_spaced_texts[node]} " if tag in BREAKING_TAGS else _spaced_texts[node]
