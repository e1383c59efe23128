"""The rules of the default method, as the wrapper file stores them."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from unweave.core.html import xpath_string
from unweave.core.json_pages import SCRIPT_ID
from unweave.core.links import LINK_ATTRIBUTES
from unweave.core.schema import Field

SELF = ":scope"
TEXT = "#text"
JSON_PAGE = f"script#{SCRIPT_ID}"
JSON_LD = "script[type*='ld+json']"

_WORD_TESTS = {
    "whole": "normalize-space()={}",
    "start": "starts-with(normalize-space(), {})",
    "part": "contains(., {})",
}

type Kind = Literal["self", "css", "xpath", "label"]
type Columns = tuple[str | None, ...]
type Reading = Literal["text", "paragraphs", "markdown", "own", "start", "after", "before", "lines", "picture"]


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


class Thread(_Stored, frozen=True):
    """How the records of a list show which of them answers which."""

    replies: Literal["inside", "after", "indented"]
    """They stand `inside` the record that they answer, or in an element `after` it, or are only `indented` further."""
    css: str = SELF
    """The element of a record that shows its indent. Without an `attribute`, each match is one step."""
    attribute: str = ""
    prefix: str = ""
    """What stands before the indent's number in that attribute, such as "margin-left" or "depth-"."""


class Cut(_Stored, frozen=True):
    """One piece of a text that has a template of its own.

    `words` stand before, between and after the pieces. The `free` piece may itself hold such words, so those on its
    left are sought from the left, and those on its right from the right.
    """

    words: tuple[str, ...]
    piece: int = 0
    free: int = 0


class Label(_Stored, frozen=True):
    """Words of the template, from which a rule starts."""

    words: tuple[str, ...]
    """Its spellings, with white space as XPath's `normalize-space` leaves it."""
    tag: str = TEXT
    """The tag of the element that holds the words. By default they are loose text."""
    match: Literal["whole", "start", "part"] = "whole"
    in_class: str = ""
    """A part of that element's class. It spares reading the text of all others."""
    innermost: bool = False
    """The element holds no other of its tag."""
    parent: str = ""
    """XPath from the record to the label's parent. By default it may stand anywhere."""

    @property
    def node(self) -> str:
        """An XPath step for the nodes that may hold the words."""
        in_class = f"[contains(@class, {xpath_string(self.in_class)})]" if self.in_class else ""
        innermost = f"[not(.//{self.tag})]" if self.innermost else ""
        return ("text()" if self.tag == TEXT else self.tag) + in_class + innermost

    @property
    def test(self) -> str:
        """An XPath predicate for the words."""
        return " or ".join(_WORD_TESTS[self.match].format(xpath_string(words)) for words in self.words)


class Rule(_Stored, frozen=True):
    """Where a value or a list stands, relative to the record that holds it. See `kind` for how it gets there."""

    css: str = SELF
    label: Label | None = None
    xpath: str = ""
    """A path from the `label` if there is one, or else from the record."""
    by_position: bool = False
    """It counts siblings, so after a redesign it finds a neighbour as readily as its own value."""
    attribute: str = ""
    read: Reading = "text"
    """All of the element's `text`, its `lines`, its `own` text without the children that match `stop`, or the loose
    text at its `start`, `after` it or `before` it, as far as a line break or an element that matches `stop`.
    `paragraphs` is `own` with a blank line between paragraphs, and with the lines of lists and `<pre>`.
    `markdown` also keeps headings, links and tables.
    `picture` is the address of its picture, also from `srcset`, a lazy loader's attribute or a background."""
    stop: str = ""
    json: tuple[str | int, ...] = ()
    """A path into the data that the scripts hold. Lists are flattened, "@type=X" keeps objects of that type, and "X*"
    stands for all keys that start so. In a program, the first step is the name that an object is assigned to."""
    split: str = ""
    """In a list of single values, the mark at which one text divides into several."""
    run: Run | None = None
    columns: Columns = ()
    """The headings of a table. Each row's cells are put in this order, wherever a page has those columns. None stands
    for a heading that differs from page to page."""
    thread: Thread | None = None
    heading: bool = False
    """Select from the record that holds the list, and take the nearest match above this record."""
    within: Rule | None = None
    """Find the value, or the records, inside what was selected."""
    otherwise: Rule | None = None
    """An alternative, for records in which this rule finds nothing."""

    @property
    def kind(self) -> Kind:
        """What it selects by. A rule of the kind "self" reads the record itself."""
        if self.label:
            return "label"
        if self.xpath:
            return "xpath"
        return "self" if self.css == SELF else "css"

    @property
    def selector(self) -> str:
        """All that it selects by, as one CSS selector or, for the kinds "label" and "xpath", one XPath."""
        if self.label is None:
            return self.xpath or self.css
        start = f"{self.label.parent or './'}/{self.label.node}[{self.label.test}]"
        return f"{start}/{self.xpath}" if self.xpath else start

    @property
    def is_link(self) -> bool:
        """Whether its values are addresses, which are made absolute."""
        return self.within.is_link if self.within else self.attribute in LINK_ATTRIBUTES

    def selecting_as(self, other: Rule) -> Rule:
        """This rule's way of reading, at the places that `other` selects."""
        return replace(self, css=other.css, label=other.label, xpath=other.xpath, by_position=other.by_position)


class AutoField(Field, kw_only=True):
    """A field with its rules. `backup` is independent of `rule`, and agreed with it on every sample."""

    label: str = ""
    rule: Rule | None = None
    backup: Rule | None = None
    cut: Cut | None = None
    fields: Sequence[AutoField] = ()
