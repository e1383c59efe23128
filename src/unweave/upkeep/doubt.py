"""What a page with problems can be believed about. A fault of the extraction must not pass for a change of the site."""

import re
from collections.abc import Sequence

from unweave.core.errors import Problem
from unweave.core.schema import Record

# These are about converting or storing what was extracted, which itself is whole.
_CODES_WITHOUT_DOUBT = frozenset({"type", "too_long", "duplicate_key"})
_CODES_OF_ABSENCE = frozenset({"missing", "no_records"})


def casts_doubt(problems: Sequence[Problem]) -> bool:
    """Whether a page with these problems may hold more, or other, data than was extracted."""
    return any(problem.code not in _CODES_WITHOUT_DOUBT for problem in problems)


def is_all_in_doubt(problems: Sequence[Problem]) -> bool:
    """Whether a problem is about the page as a whole."""
    return casts_doubt([problem for problem in problems if problem.code and problem.field is None])


def certain_part(record: Record, problems: Sequence[Problem]) -> Record:
    """The fields of `record` that no problem of its page touches. An empty one may be the problem's doing."""
    if not casts_doubt(problems):
        return record
    if is_all_in_doubt(problems):
        return {}
    # A flat table has no more of a problem than its message, which names the field.
    named = " ".join(
        problem.field or problem.message
        for problem in problems
        if problem.code not in _CODES_WITHOUT_DOUBT | _CODES_OF_ABSENCE
    )
    return {name: value for name, value in record.items() if value not in (None, []) and not _is_named(name, named)}


def _is_named(name: str, text: str) -> bool:
    # The column `agent_city` is the field `agent.city`.
    return re.search(rf"\b{re.escape(name).replace('_', '[_.]')}\b", text) is not None
