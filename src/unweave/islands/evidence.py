"""What marked texts show about each island: its values, what stands on either side, and what is no delimiter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from unweave.islands.marked import MarkedText
from unweave.islands.scanning import END, START

# Long enough for a few tags with their attributes. No delimiter is longer.
LONGEST_CONTEXT = 500

_TOKEN = re.compile(r"[^\W\d]+|\d+|\S|\n")


@dataclass(frozen=True)
class Occurrence:
    """One marked value. `before` and `after` reach as far as the neighbouring marked values, and `beyond` further."""

    before: str
    value: str
    after: str
    beyond: str


@dataclass
class Evidence:
    """One island's share of the paper's subproblems, with the stretches of text that precede no value of it."""

    occurrences: list[Occurrence] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    """What a search for this island's left delimiter must pass over."""
    elsewhere: list[str] = field(default_factory=list)
    """The rest of the marked records, which a distinctive left delimiter does not occur in either."""
    outside: list[str] = field(default_factory=list)
    """The text between the records of completely marked texts."""


def common_prefix[Sliceable: (str, tuple[str, ...])](sequences: Sequence[Sliceable]) -> Sliceable:
    first, last = min(sequences), max(sequences)
    return first[: next((at for at, item in enumerate(first) if item != last[at]), None)]


def leading_tokens(context: str, count: int) -> tuple[str, ...]:
    """The first words and signs of `context`, for comparing surroundings. All numbers are alike."""
    return tuple("0" if token[0].isdigit() else token[0] for token in islice(_TOKEN.finditer(context), count))


def gather_evidence(examples: Sequence[MarkedText], width: int) -> list[Evidence]:
    islands = [Evidence() for _ in range(width)]
    for example in examples:
        _add_example(islands, example)
    return islands


def _add_example(islands: Sequence[Evidence], example: MarkedText) -> None:
    text = START + example.text + END
    marks = [(row, index, start + len(START), end + len(START)) for row, index, (start, end) in example.marks()]
    previous_row, previous_index, previous_end = -1, -1, 0
    for number, (row, index, start, end) in enumerate(marks):
        next_start = marks[number + 1][2] if number + 1 < len(marks) else len(text)
        gap, value, beyond = text[previous_end:start], text[start:end], text[end : end + LONGEST_CONTEXT]
        islands[index].occurrences.append(Occurrence(gap[-LONGEST_CONTEXT:], value, beyond[: next_start - end], beyond))
        islands[0].passed.append(value)
        short_of_value = gap.rstrip(" ")[:-1]
        if row == previous_row and ... not in example.rows[row][previous_index:index]:
            for other, evidence in enumerate(islands):
                stretches = evidence.passed if previous_index < other <= index else evidence.elsewhere
                stretches.append(short_of_value if other == index else gap)
        elif row != previous_row and example.complete:
            for other, evidence in enumerate(islands):
                evidence.outside.append(short_of_value if other == index else gap)
        previous_row, previous_index, previous_end = row, index, end
    if example.complete:
        for evidence in islands:
            evidence.outside.append(text[previous_end : -len(END)])
