"""Examples: values that a person says a page holds."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

type _Index = Annotated[int, Meta(ge=0)]


class Click(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The place on the page of one of an example's values, which is then taken from there and nowhere else.

    Where a field has the same value several times, its clicks go to those values in order. A click whose place no
    longer holds its value, because the page has changed, says nothing.
    """

    field: tuple[str, ...]
    """The names that lead to the value in the example."""
    value: str
    """A value in `data` or in `wrong`. "" stands for null or [], and then any element of the record will do."""
    node: _Index
    """The number of the element among all those of the page, from 0, in document order."""
    attribute: str = ""
    start: _Index | None = None
    """Where the value starts in the text or attribute, if it is only a part. Of several, the nearest is meant."""


class Example(Struct, kw_only=True, omit_defaults=True):
    """One line of an examples file, which has the shape of a line of output.

    In `data` a key that is left out says nothing, and null or [] says that there is no such value. `complete` says
    that its lists are whole, and `wrong` holds wrong values in the shape of `data`. Without a `source`, the method
    finds the page itself. It also finds the values itself, apart from those that have `clicks`.
    """

    source: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    complete: bool = False
    wrong: dict[str, Any] = field(default_factory=dict, name="not")
    clicks: tuple[Click, ...] = ()
