"""Distinct names for columns, tables, sheets and functions."""

from collections.abc import Iterable
from itertools import chain

from unweave.core.wording import numbered


class Names:
    """Hands out names that differ even where letter case does not count, as in SQLite and Excel."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in reserved}

    def claim(self, *wishes: str) -> str:
        """The first of `wishes` that is free, or the last one with a number."""
        name = next(name for name in chain(wishes, numbered(wishes[-1])) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name
