"""A page as it was saved or fetched, not yet parsed."""

from dataclasses import KW_ONLY, dataclass, field

from unweave.core.errors import Problem


@dataclass(frozen=True)
class Page:
    """The content of one page, with what is known about its origin.

    `url` makes links absolute, `source` names the page in the output, and `encoding` is the charset that its HTTP
    header gave. A page that could not be read has a `problem` in place of content.
    """

    content: bytes | str = field(repr=False)
    _: KW_ONLY
    url: str | None = None
    source: str | None = None
    encoding: str | None = None
    problem: Problem | None = None
