"""Distinct names for columns, tables, sheets and functions."""

from collections.abc import Iterable


class Names:
    """Hands out names that differ even where letter case does not count, as in SQLite and Excel."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in reserved}

    def claim(self, *wishes: str) -> str:
        """The first of `wishes` that is free, or the last one with a number."""
        numbered = (f"{wishes[-1]}_{number}" for number in range(2, len(self._taken) + 3))
        name = next(name for names in (wishes, numbered) for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name
