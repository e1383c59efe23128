"""What discovery finds, and the later steps work on: the roles of a template, and the scopes that hold them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from unweave.auto.rules import Cut, Reading, Rule, Run
from unweave.core.html import Element


class Furniture(IntEnum):
    """What the markup around a role says about its being part of the page's furniture."""

    NO = 0
    LIKELY = 1
    ELSEWHERE = 2
    """It is about other pages, as "related items" are."""
    CERTAIN = 3


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a value stands: an element, or loose text in it between two of its children."""

    element: Element
    is_loose: bool = False
    after: Element | None = None
    before: Element | None = None


@dataclass(eq=False)
class Role:
    """The values that one spot of the template produced, by the index of their record."""

    spots: dict[int, Spot]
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
    furniture: Furniture = Furniture.NO
    is_unseen: bool = False
    """It comes from the page's head or its JSON, not from what the reader sees."""
    rule: Rule | None = None
    backup: Rule | None = None
    cost: float = 0
    """How likely `rule` is to fail on pages not yet seen. Only its size beside others means anything."""
    cut: Cut | None = None
    hints: list[str] = field(default_factory=list)
    """Names that other places of the page give to the same values."""

    @property
    def element(self) -> Element:
        """The element of its first value. A role that `is_unseen` has none."""
        return next(iter(self.spots.values())).element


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
    headings: Scope | None = None
    label: str = ""
    section: str = ""
    furniture: Furniture = Furniture.NO
    roles: list[Role] = field(default_factory=list)
    lists: list[Scope] = field(default_factory=list)
    rule: Rule | None = None
    backup: Rule | None = None

    def nested(self) -> Iterator[Scope]:
        """This scope and all inside it."""
        yield self
        for inner in (*self.lists, *filter(None, [self.headings])):
            yield from inner.nested()
