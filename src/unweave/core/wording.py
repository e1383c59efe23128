"""Small pieces of messages and names."""

import itertools
from collections.abc import Iterator

# Enough of a value to recognise it.
_SHOWN_LENGTH = 60


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, length: int = _SHOWN_LENGTH) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def numbered(name: str, separator: str = "_") -> Iterator[str]:
    """`name`, `name_2`, `name_3` and so on, among which to seek one that is free."""
    yield name
    yield from (f"{name}{separator}{number}" for number in itertools.count(2))
