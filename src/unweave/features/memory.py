"""What one training set asks of the same elements again and again."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import cast

from unweave.core.html import Document, Element
from unweave.core.text import collapse, content_of, marked_text

_marked_texts: dict[Element, str] = {}
_forgetters: list[Callable[[], None]] = [_marked_texts.clear]
_one_at_a_time = RLock()


def remembered[**Arguments, Answer](function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """`function`, with its answers kept until the training set ends."""
    cached = cache(function)
    _forgetters.append(cached.cache_clear)
    return cast(Callable[Arguments, Answer], cached)


@contextmanager
def learning_memory(*known_texts: Mapping[Element, str]) -> Iterator[None]:
    """Forget at the end, because an element keeps its whole page in memory.

    Who learns from the same pages many times can keep their `texts_in`, and give them as `known_texts`.
    """
    with _one_at_a_time:
        for texts in known_texts:
            _marked_texts.update(texts)
        try:
            yield
        finally:
            for forget in _forgetters:
                forget()


@remembered
def seen_text(element: Element) -> str:
    """What `text_of` gives. With that, a descent would read each text once for each of its ancestors."""
    if element not in _marked_texts:
        _read([element, *element.iter_elements()], _marked_texts)
    return collapse(_marked_texts[element])


def texts_in(document: Document) -> dict[Element, str]:
    texts: dict[Element, str] = {}
    _read(list(document.tree.iter_elements()), texts)
    return texts


def _read(elements: list[Element], texts: dict[Element, str]) -> None:
    for element in reversed(elements):
        texts[element] = marked_text(content_of(element), texts)
