"""The protocol of a method: it learns a template from samples, and the template extracts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from unweave.core.errors import Problem
from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.schema import Count, Field, FieldPath, Record, Region

type Ending = Literal["page", "element", "any"]


class Checks(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the samples of a template looked like. Each page is compared with it."""

    pages: Count = 0
    """How many sample pages it was learned from."""
    fingerprint: Sequence[str] = ()
    """CSS selectors for slots where the samples held data. They tell this template's pages from others."""
    single: str = ""
    """A CSS selector that each sample matched once, and the pages of a template with the same slots several times."""
    frame: Sequence[str] = ()
    """CSS selectors for slots where all samples held the same words, as other pages of the site may too."""
    frame_length: Count = 0
    """How many characters all such slots held."""
    headings: dict[str, list[str]] = {}
    """The cells of the main table's first row, by that row's CSS selector."""
    ending: Ending = "any"
    """What the source of the samples closed last: the page, with `</body>` or `</html>`, or another element."""
    region: Region | None = None
    """Of the page's own values."""


class Template(Checks, kw_only=True, dict=True, tag_field="method"):
    """What was learned about one kind of page. Each method has a tagged subclass."""

    name: str = "page"
    fields: Sequence[Field]

    def extract(self, document: Document) -> tuple[Record | None, list[Problem]]:
        """The page's data, with a key for each of `fields`, and what the method itself found wrong."""
        raise NotImplementedError

    def validate(self) -> None:
        """Raise ValueError if hand edits have left this template unusable."""

    def remarks(self) -> list[str]:
        """Lines that `show` prints under the schema."""
        return []


RECORDS = "records"
"""The list that holds the fields asked for by name, on a page that is a list."""


@dataclass(frozen=True)
class Choice:
    """Which columns a user wants, if not those that the model would choose."""

    all_fields: bool = False
    fields: Sequence[str] = ()
    """Exactly these, by any name."""
    keep: Sequence[str] = ()
    """These too, by the names that they have among all candidates."""
    explain: bool = False
    is_list: bool | None = None
    """Whether each page is a list or about one thing, if the user knows."""


class Candidate(NamedTuple):
    """A column that could be chosen. `Choice.keep` takes its `path`, joined by dots."""

    path: FieldPath
    is_kept: bool
    score: float
    sample: str


@dataclass(frozen=True)
class TrainingSet:
    """What a method learns from.

    `documents` are readable pages of one template, in an order that depends on their content alone. An example comes
    with its page, or with None where it names no source.
    """

    documents: Sequence[Document]
    examples: Sequence[tuple[Document | None, Example]] = ()
    choice: Choice = field(default_factory=Choice)
    known: Sequence[Field] = ()
    """Fields that the default method learned before. Their lists stay, and so do those that no example names."""


@dataclass
class Learned:
    """A template, with sentences for the summary that the user reads after learning."""

    template: Template
    notes: list[str] = field(default_factory=list)
    main_is_decided: bool = False
    """Whether the method has flagged the main list, or found that there is none. Otherwise it is guessed."""
    candidates: Sequence[Candidate] = ()
    """The kept ones and then the others, the best first."""


class Method(Protocol):
    def __call__(self, training_set: TrainingSet, /) -> Learned:
        """Learn a template, or raise LearnError."""
