"""The rules of the default method, as the wrapper file stores them."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from unweave.core.schema import Field

SELF = ":scope"
TEXT = "#text"
JSON_LD = "script[type='application/ld+json']"

type Reading = Literal["text", "own", "start", "after", "before", "lines"]


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Run(_Stored, frozen=True):
    """A record made of siblings: it reaches from one selected element to the next.

    `lead` holds the tags that stand before the selected element in its record. Nothing marks the end of the last
    record, so it takes at most `longest` further siblings, and only those with one of the `tags`.
    """

    tags: tuple[str, ...]
    longest: int
    lead: tuple[str, ...] = ()


class Cut(_Stored, frozen=True):
    """One piece of a text that has a template of its own.

    `words` stand before, between and after the pieces. The `free` piece may itself hold such words, so those on its
    left are sought from the left, and those on its right from the right.
    """

    words: tuple[str, ...]
    piece: int = 0
    free: int = 0


class Rule(_Stored, frozen=True):
    """Where a value or a list stands, relative to the record that holds it."""

    select: str = SELF
    """A CSS selector, or XPath if it starts as only XPath does (see `is_xpath`)."""
    attribute: str = ""
    read: Reading = "text"
    """All of the element's `text`, its `lines`, its `own` text without the children that match `stop`, or the loose
    text at its `start`, `after` it or `before` it, as far as a line break or an element that matches `stop`."""
    stop: str = ""
    json: tuple[str | int, ...] = ()
    """A path into the JSON that the element holds. Lists are flattened, and "@type=X" keeps objects of that type."""
    split: str = ""
    """In a list of single values, the mark at which one text divides into several."""
    run: Run | None = None
    heading: bool = False
    """Select from the record that holds the list, and take the nearest match above this record."""
    within: Rule | None = None
    """Find the value inside what was selected."""
    otherwise: Rule | None = None
    """An alternative, for records in which this rule finds nothing."""


class AutoField(Field, kw_only=True):
    """A field with its rules. `backup` is independent of `rule`, and agreed with it on every sample."""

    label: str = ""
    rule: Rule | None = None
    backup: Rule | None = None
    cut: Cut | None = None
    fields: Sequence[AutoField] = ()


def is_xpath(selector: str) -> bool:
    """Whether `selector` is XPath, which unlike CSS can start with a path, a bracket or an axis."""
    return selector.startswith(("/", "./", "..", "(", "@")) or selector == "." or "::" in selector.partition("[")[0]
