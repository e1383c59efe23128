"""Examples: values that a person says a page holds."""

from typing import Any

from msgspec import Struct, field


class Example(Struct, kw_only=True, omit_defaults=True):
    """One line of an examples file, which has the shape of a line of output.

    In `data` a key that is left out says nothing, and null or [] says that there is no such value. `complete` says
    that its lists are whole, and `wrong` holds wrong values in the shape of `data`. Without a `source`, the method
    finds the page itself.
    """

    source: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    complete: bool = False
    wrong: dict[str, Any] = field(default_factory=dict, name="not")
