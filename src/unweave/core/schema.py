"""The shape of a template's data, which every method describes in the same way."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

type Record = dict[str, Any]
type FieldPath = tuple[str, ...]
type Share = Annotated[float, Meta(ge=0, le=1)]
type Count = Annotated[int, Meta(ge=0, le=2**53)]
type ThreadNumber = Literal["position", "depth", "parent"]

THREAD_NUMBERS: tuple[ThreadNumber, ...] = ("position", "depth", "parent")
TYPES = ("text", "url", "image", "integer", "decimal", "money", "percentage", "date", "time", "datetime")


class Region(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the samples had in the part of the page that holds some data, whether a field reads it or not."""

    roots: Sequence[str] = ()
    """CSS selectors for the parts around a page's own values. A list's rule finds its part."""
    slots: dict[Annotated[str, Meta(pattern=r"^\.?[^\s.]|^\.\.")], Count] = {}
    """Each `.class`, and each tag without a class, with how often every record had it, or 0 if that varied."""
    fixed: Sequence[str] = ()
    """CSS selectors for the slots that held only the template's `words`."""
    words: Sequence[str] = ()

    def __hash__(self) -> int:
        return hash((len(self.slots), len(self.words)))


class Statistics(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the samples held in one field. Checks and repair compare with it, and extraction does not read it."""

    filled: Share = 1.0
    """The share of the samples' records that had a value."""
    seen: Count = 0
    """How many values, or records, the samples held."""
    distinct: Count = 0
    """How many of those values differed."""
    length: Count = 0
    """Their median length."""
    value_kind: str = ""
    """What all of them were, such as "number" or "link"."""
    samples: Sequence[str] = ()
    common: Sequence[str] = ()
    """Values that many records shared, and that no other field of theirs had."""
    place: str = ""
    """The last tags on the way to it, each with its position among its siblings."""
    region: Region | None = None
    """Of a list of records."""


class Link(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How each record of a main list leads to a page of its own."""

    css: Sequence[str] = ()
    """Selectors for the link inside a record, of which the first that finds one counts."""
    field: str = ""
    """In records that are no elements: the field that holds the address, or its path in their JSON."""
    to: Sequence[str] = ()
    """The templates of those pages."""


class Field(Statistics, kw_only=True):
    """One key of a record. A method adds to this what it needs to find the value.

    Without `fields` the value is a string, or with `many` a list of strings. With `fields` it is a record, or with
    `many` a list of records.
    """

    name: str
    many: bool = field(default=False, name="list")
    main: bool = False
    """Whether this list's records are the rows of the page's table. A page without such a list is about one thing."""
    own_page: Link | None = None
    """Of a main list that was scraped."""
    type: str = "text"
    format: str = ""
    """How the values of this type are written, such as the decimal mark or the order of day and month."""
    taught_as: str = ""
    """The key that stands for this field in the wrapper's examples, so that `name` is free to change."""
    thread_number: ThreadNumber | None = None
    """Set if it numbers the records of a thread. No page states such a value, and it is an integer, not a string."""
    fields: Sequence[Field] = ()

    @property
    def kind(self) -> str:
        """What it holds, in the words of `show`."""
        if self.fields:
            return "list" if self.many else "record"
        return f"list of {self.type}" if self.many else self.type


def stated[F: Field](fields: Sequence[F]) -> list[F]:
    """Those of `fields` whose values come from the page, and so can be described, checked and compared."""
    return [each for each in fields if not each.thread_number]


def walk(fields: Sequence[Field], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Field]]:
    """Every field with its path of names, each before the fields inside it."""
    for child in fields:
        yield (*path, child.name), child
        yield from walk(child.fields, (*path, child.name))


def page_lists(fields: Sequence[Field], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Field]]:
    """The lists of records that stand in no other list. Only these can be the main one."""
    for child in fields:
        if not child.many:
            yield from page_lists(child.fields, (*path, child.name))
        elif child.fields:
            yield (*path, child.name), child


def main_list(fields: Sequence[Field]) -> Field | None:
    """The list that pages with these `fields` are about, or None if each is about one thing."""
    return next((field for _, field in page_lists(fields) if field.main), None)


def main_path(fields: Sequence[Field]) -> FieldPath:
    """The path of the main list, which is empty if there is none."""
    return next((path for path, field in page_lists(fields) if field.main), ())


def paths_called(name: str, paths: Collection[str]) -> list[str]:
    """The dotted `paths` that a user may mean by `name`: the one that it spells out, or else those that end in it."""
    return [name] if name in paths else [path for path in paths if path.endswith(f".{name}")]


def gather(records: Sequence[Record], name: str) -> list[Any]:
    """What `records` hold under `name`, with lists flattened and missing values left out."""
    found: list[Any] = []
    for record in records:
        value = record.get(name)
        if isinstance(value, list):
            found += value
        elif value is not None:
            found.append(value)
    return found


def values_at(records: Sequence[Record], path: FieldPath) -> list[Any]:
    """What `records` hold at the end of `path`, through any lists on the way."""
    found = list(records)
    for name in path:
        found = gather(found, name)
    return found
