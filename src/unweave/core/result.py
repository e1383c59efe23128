"""What extraction gives for one page."""

from msgspec import Struct, field

from unweave.core.errors import Problem
from unweave.core.schema import Record


class Result(Struct):
    """One line of the output. `template` and `data` are None where nothing about the page is certain."""

    source: str | None
    template: str | None
    data: Record | None
    problems: list[Problem] = field(default_factory=list)
