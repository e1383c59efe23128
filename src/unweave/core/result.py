"""What extraction gives for one page."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from unweave.core.errors import Problem
from unweave.core.schema import Record


class Result(Struct, dict=True):
    """One line of the output. `template` and `data` are None where nothing about the page is certain."""

    source: str | None
    template: str | None
    data: Record | None
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def notices(self) -> Sequence[Problem]:
        """What is new on the page and leaves its data right. A run sums these up; they are no key of the line."""
        return ()

    def with_problems(self, more: Sequence[Problem]) -> Result:
        """A copy with `more` problems, and the same notices."""
        result = Result(self.source, self.template, self.data, [*self.problems, *more])
        result.notices = self.notices
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self.source, self.template, self.data, self.problems), vars(self) or None
