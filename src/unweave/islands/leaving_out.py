"""Learn from most of the example records, where a few of them defeat every delimiter."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from unweave.core.errors import LearnError
from unweave.core.wording import shorten
from unweave.islands.learner import Inconsistent
from unweave.islands.marking import PlacedStatement

# Each attempt is a whole search.
_MOST_ATTEMPTS = 12


@dataclass(frozen=True, eq=False)
class _Record:
    statement: PlacedStatement
    number: int

    def __str__(self) -> str:
        said = self.statement.said
        return f"{shorten(', '.join(filter(None, said.records[self.number].values())))!r} in {said.page.name}"

    def distance(self, offset: int) -> int:
        return min(abs(start - offset) for start, _ in self.statement.placed[self.number].values())


def learn_from_most[Learned](
    statements: Sequence[PlacedStatement], columns: Sequence[str], learn: Callable[[Sequence[PlacedStatement]], Learned]
) -> tuple[Learned, list[str]]:
    """What `learn` gives, and a description of each record that had to be left out. Raises its first error."""
    try:
        return learn(statements), []
    except LearnError as error:
        first_error = error
    records = [_Record(statement, number) for statement in statements for number in range(len(statement.placed))]

    def attempt(left_out: Sequence[_Record]) -> tuple[Learned, list[str]]:
        rest = [_without(statement, left_out) for statement in statements]
        if not all(any(column in placed for each in rest for placed in each.placed) for column in columns):
            raise first_error
        return learn(rest), [*map(str, left_out)]

    def likeliest_first(error: LearnError, apart_from: Sequence[_Record] = ()) -> list[_Record]:
        rest = [record for record in records if record not in apart_from]
        if not isinstance(error, Inconsistent):
            return rest
        blamed = statements[error.index]
        return sorted(rest, key=lambda record: (record.statement is not blamed, record.distance(error.start)))

    # Most of the records must stay.
    most_left_out = min((len(records) - 1) // 2, _MOST_ATTEMPTS)
    # The best wrapper may suit the odd record, and go wrong at another.
    for record in likeliest_first(first_error)[:_MOST_ATTEMPTS] if most_left_out else ():
        with suppress(LearnError):
            return attempt([record])
    blamed: list[_Record] = []
    last_error = first_error
    while len(blamed) < most_left_out:
        blamed.append(likeliest_first(last_error, blamed)[0])
        try:
            return attempt(blamed)
        except LearnError as error:
            last_error = error
    raise first_error


def _without(statement: PlacedStatement, left_out: Sequence[_Record]) -> PlacedStatement:
    numbers = {record.number for record in left_out if record.statement is statement}
    if not numbers:
        return statement
    kept = [number for number in range(len(statement.placed)) if number not in numbers]
    said = replace(statement.said, records=[statement.said.records[number] for number in kept], complete=False)
    return PlacedStatement(said, [statement.placed[number] for number in kept])
