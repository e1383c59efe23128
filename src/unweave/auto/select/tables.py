"""The candidates as the model sees them: tables of columns, as plain data that needs no page to be read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from unweave.auto.parameters import LOCATIONS_READ, NEIGHBOUR_LEVELS, VALUES_READ, WRAPPER_ADDITION
from unweave.auto.select.surroundings import Ancestor, Surroundings, surroundings_of
from unweave.auto.slots import Location, Scope, Slot
from unweave.core.html import Element
from unweave.features.counting import mean, spread
from unweave.features.declared import declared_types
from unweave.features.markup import words_in
from unweave.features.memory import seen_text

type Features = dict[str, float]


class Evidence(NamedTuple):
    """What one source, such as the labels or the classes, says about a column: its words, and the facts they name."""

    texts: list[str]
    stems: frozenset[str]
    facts: dict[str, float]


@dataclass(eq=False)
class Column:
    """One candidate. The fields after `parts` are filled in by the model's stages."""

    table: Table
    values: dict[int, str]
    pages: list[int]
    """The page of each record that `values` could have."""
    attribute: str
    label: str
    """The page's words for it, or the keys that lead to it in the page's head or JSON."""
    header: str
    section: str
    is_unseen: bool
    has_parts: bool
    is_json: bool
    is_many: bool
    is_heading: bool
    """It stands above a group of the table's records, and is data for each."""
    cut_words: tuple[str, ...]
    piece: int
    cost: float
    around: Surroundings
    caption: Column | None = None
    """For an attribute, the column of its element's text."""
    whole: Column | None = None
    """The nearest longer text that it is a piece of, or stands in."""
    parts: list[Column] = field(default_factory=list)

    place: int = 0
    """Its index in its table."""
    kind: str = ""
    copies: list[Column] = field(default_factory=list)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    features: Features = field(default_factory=dict)
    words: Features = field(default_factory=dict)
    worth: float = 0
    """How likely it is to be a fact about the page's subject, or about a record of its main list."""
    wanted: float = 0
    """How likely it is to be one that nearly every user wants."""
    facts: dict[str, float] = field(default_factory=dict)
    """How likely it is to be each of the commonest facts."""
    leads: dict[str, float] = field(default_factory=dict)
    """How much likelier it is to be each of them than any other column of its record that is no copy."""
    names: dict[str, float] = field(default_factory=dict)
    """The names that it could have, the likeliest first."""
    rank: int = 0
    """How many columns are better."""
    standing: Features = field(default_factory=dict)
    """Its `features`, and those that compare it with the better columns."""
    score: float = 0
    """How likely it is to be a fact that no better column gives."""

    @property
    def is_address(self) -> bool:
        return self.kind in ("link", "image")

    @cached_property
    def some_values(self) -> list[str]:
        return list(spread(list(self.values.values()), VALUES_READ))

    @cached_property
    def length(self) -> float:
        return mean(map(len, self.some_values))

    @cached_property
    def wrappers(self) -> list[Ancestor]:
        """Its element, and the ancestors that add no more than a label or a unit. Their markup is about the value."""
        path = self.around.path[: min(self.around.in_record, NEIGHBOUR_LEVELS + 1)]
        return [each for each in path if each.length <= path[0].length + WRAPPER_ADDITION]


@dataclass(eq=False)
class Table:
    """The pages themselves, or one list."""

    outer: Table | None
    pages: list[int]
    owners: list[int]
    label: str
    around: Surroundings = field(default_factory=Surroundings)
    texts: list[str] = field(default_factory=list)
    """What a few records show."""
    linked: float = 0
    """The share of that which stands in links."""
    controls: float = 0
    """The share of the records that hold a box to tick or choose from."""
    declared: frozenset[str] = frozenset()
    """The types that the pages declare for themselves, and "next" if they link to a next page."""
    columns: list[Column] = field(default_factory=list)
    lists: list[Table] = field(default_factory=list)

    features: Features = field(default_factory=dict)
    main: float = 0
    """How likely it is to be the list that the pages are about."""

    @property
    def root(self) -> Table:
        return self.outer.root if self.outer else self

    @cached_property
    def shared_words(self) -> frozenset[str]:
        """The words in the classes of several of its columns or of their ancestors, which tell none of them apart."""
        marks = (
            {mark for each in column.around.path for mark in each.marks}
            for column in self.columns
            if not column.attribute
        )
        counts = Counter(word for own in marks for word in {word for mark in own for word in words_in(mark)})
        return frozenset(word for word, count in counts.items() if count > 1)

    def nested(self) -> Iterator[Table]:
        yield self
        for inner in self.lists:
            yield from inner.nested()

    def all_columns(self) -> list[Column]:
        return [column for table in self.nested() for column in table.columns]

    def lineage(self) -> list[Table]:
        """This list and those around it, the outermost first. It is empty for the pages."""
        return [*self.outer.lineage(), self] if self.outer else []


@dataclass
class Origins:
    """The way back from the model's view to what discovery found."""

    slots: dict[Column, Slot] = field(default_factory=dict)
    scopes: dict[Table, Scope] = field(default_factory=dict)


def describe(pages: Scope) -> tuple[Table, Origins]:
    origins = Origins()
    table = _table(pages, None, origins)
    table.declared = declarations(pages.records[:LOCATIONS_READ])
    _tie_wholes(origins)
    return table, origins


def declarations(trees: Sequence[Any]) -> frozenset[str]:
    types = {name.rpartition("/")[2].casefold() for tree in trees for name in declared_types(tree)}
    has_next = any(tree.select_one("[rel~=next], [class*=pagination], [class*=pager]") for tree in trees)
    return frozenset(types | {"next"} if has_next else types)


def _table(scope: Scope, outer: Table | None, origins: Origins) -> Table:
    table = Table(outer, scope.pages, scope.owners, scope.label)
    origins.scopes[table] = scope
    if outer and type(scope.records[0]) is Element:
        _read_records(table, scope, origins.scopes[outer])
    for part in (scope, scope.headings) if scope.headings and scope.headings.rule else (scope,):
        columns = {_column(slot, part, table, is_heading=part is not scope): slot for slot in part.slots if slot.values}
        _tie_captions(columns)
        table.columns += columns
        origins.slots |= columns
    table.lists = [_table(inner, table, origins) for inner in scope.lists]
    return table


def _read_records(table: Table, scope: Scope, outer: Scope) -> None:
    firsts = dict(zip(reversed(scope.owners), reversed(scope.anchors), strict=True))
    owners = spread(sorted(firsts), LOCATIONS_READ)
    table.around = _around({owner: Location(firsts[owner]) for owner in owners}, outer)
    records = spread(scope.records, VALUES_READ)
    table.texts = [seen_text(record) for record in records]
    links = (link for record in records for link in ([record] if record.tag == "a" else record.select("a, button")))
    table.linked = min(1, sum(len(seen_text(link)) for link in links) / (sum(map(len, table.texts)) or 1))
    table.controls = mean(record.select_one("select, input:not([type=hidden])") is not None for record in records)


def _around(locations: dict[int, Location], scope: Scope) -> Surroundings:
    some = spread(list(locations), LOCATIONS_READ)
    if not some:
        return Surroundings()
    anchors: list[Any] = scope.anchors or scope.records
    return surroundings_of(*([each[index] for index in some] for each in (locations, scope.records, anchors)))


def _column(slot: Slot, scope: Scope, table: Table, is_heading: bool) -> Column:
    return Column(
        table,
        slot.values,
        scope.pages,
        attribute=slot.attribute,
        label=slot.label,
        header=slot.header,
        section=slot.section,
        is_unseen=slot.is_unseen,
        has_parts=slot.has_parts,
        is_json=bool(slot.rule and slot.rule.json),
        is_many=slot.read == "lines",
        is_heading=is_heading,
        cut_words=slot.cut.words if slot.cut else (),
        piece=slot.cut.piece if slot.cut else 0,
        cost=slot.cost,
        around=_around(slot.locations, scope),
    )


def _tie_wholes(origins: Origins) -> None:
    texts = [(column, slot) for column, slot in origins.slots.items() if slot.locations and not slot.attribute]
    shown_at: dict[Any, Column] = {}
    for column, slot in sorted(texts, key=lambda pair: -pair[0].length):
        for location in slot.locations.values() if slot.has_parts or len(column.cut_words) < 3 else ():
            shown_at.setdefault(location if location.is_loose else location.element, column)
    for column, slot in origins.slots.items():
        for record, location in islice(slot.locations.items(), 1):
            anchors = [] if column.is_heading else origins.scopes[column.table].anchors[record : record + 1]
            places = chain(
                (location, location.element), location.element.ancestors, *(each.ancestors for each in anchors)
            )
            wholes = filter(None, map(shown_at.get, places))
            column.whole = next((each for each in wholes if each.length > column.length), None)
            if column.whole:
                column.whole.parts.append(column)


def _tie_captions(columns: dict[Column, Slot]) -> None:
    shown_by: dict[Element, Column] = {}
    for column, slot in columns.items():
        if not slot.attribute:
            for location in list(slot.locations.values())[:VALUES_READ]:
                element = location.element
                inner_link = None if location.is_loose else element.select_one(":scope > a")
                for holder in (element, element.closest("a, time"), inner_link):
                    if holder is not None:
                        shown_by.setdefault(holder, column)
    for column, slot in columns.items():
        if slot.attribute:
            elements = (location.element for location in list(slot.locations.values())[:VALUES_READ])
            column.caption = next(filter(None, map(shown_by.get, elements)), None)
