"""What discovery finds, and the later steps work on: the slots of a template, and the scopes that hold them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from unweave.core.html import Element
from unweave.rules import Cut, Reading, Rule, Run, Thread

_SHOWN_VALUES = 3
_SHOWN_LENGTH = 30


@dataclass(frozen=True, slots=True)
class Location:
    """Where a value stands: an element, or loose text in it between two of its children."""

    element: Element
    is_loose: bool = False
    after: Element | None = None
    before: Element | None = None


@dataclass(eq=False)
class Slot:
    """The values that one location of the template produced, by the index of their record."""

    locations: dict[int, Location]
    values: dict[int, str]
    attribute: str = ""
    read: Reading = "text"
    stop: str = ""
    label: str = ""
    """The template's words for this value, if it has any."""
    header: str = ""
    """The words above its column, in a table."""
    section: str = ""
    """The nearest label before it, which may be that of several values."""
    is_unseen: bool = False
    """It comes from the page's head or its JSON, not from what the reader sees."""
    is_sometimes_empty: bool = False
    """Some records have its element with no text in it, so even a single value is not the template's."""
    has_parts: bool = False
    """It is a whole text or line, and other slots and lists hold parts of it."""
    rule: Rule | None = None
    backup: Rule | None = None
    cost: float = 0
    """How likely `rule` is to fail on pages not yet seen. Only its size beside others means anything."""
    cut: Cut | None = None

    @property
    def element(self) -> Element:
        """The element of its first value. A slot that `is_unseen` has none."""
        return next(iter(self.locations.values())).element

    def __str__(self) -> str:
        what = f"{len(self.values)} x {self.attribute or self.read}"
        samples = " | ".join(value[:_SHOWN_LENGTH] for value in islice(self.values.values(), _SHOWN_VALUES))
        return f"{_line(what, self.header or self.label, self.rule)}: {samples}"


@dataclass(eq=False)
class Scope:
    """The records of one list across all samples, or the pages themselves."""

    records: list[Any]
    pages: list[int]
    """The page of each record."""
    anchors: list[Element] = field(default_factory=list)
    """The element that a rule must select for each record. It differs from a record that was pieced together."""
    owners: list[int] = field(default_factory=list)
    """The record of the enclosing scope that holds each record."""
    judged: set[int] | None = None
    """The enclosing records for which `anchors` is whole, if that is not all of them."""
    run: Run | None = None
    columns: tuple[str | None, ...] = ()
    """The headings that identify the columns, if the records are rows of a table."""
    thread: Thread | None = None
    headings: Scope | None = None
    label: str = ""
    section: str = ""
    slots: list[Slot] = field(default_factory=list)
    lists: list[Scope] = field(default_factory=list)
    rule: Rule | None = None
    backup: Rule | None = None
    is_unseen: bool = False
    """Its records are objects of JSON, or pages that are JSON. The anchor of an object is its script."""

    def nested(self) -> Iterator[Scope]:
        """This scope and all inside it."""
        yield self
        for inner in (*self.lists, *filter(None, [self.headings])):
            yield from inner.nested()

    def __str__(self) -> str:
        """A line for each slot and list, so that one can see what a step has made."""
        lines = [str(slot) for slot in self.slots]
        for kind, inner in (*(("list", each) for each in self.lists), ("headings", self.headings)):
            if inner:
                lines.append(_line(f"{kind} of {len(inner.records)}", inner.label, inner.rule))
                lines += (f"  {line}" for line in str(inner).splitlines())
        return "\n".join(lines)


def _line(what: str, label: str, rule: Rule | None) -> str:
    return " ".join(filter(None, [what, label and f"[{label}]", rule.selector if rule else ""]))
