"""A learner for finite delimiter languages. The paper shows that one can exist, but gives none.

Each delimiter gets its candidates from its own subproblem. Marks alone seldom decide among them, so a search then
changes one delimiter at a time, towards the consistent wrapper that finds most tuples like the marked ones.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeAlias

from unweave.core.errors import LearnError
from unweave.islands.candidates import Language, is_telling, left_candidates, right_candidates
from unweave.islands.evidence import Evidence, gather_evidence
from unweave.islands.likeness import Likeness
from unweave.islands.marked import MarkedDocument, MarkedText
from unweave.islands.scanning import END, START, Island, Row, Span
from unweave.islands.wrappers import IslandWrapper

# An alternative must earn about as much as one more record does.
_ALTERNATIVE_COST = 0.3
# Scores this close are a tie, which the more natural delimiter wins.
_TIE = 0.02
# The search has nearly always settled after two rounds.
_MOST_ROUNDS = 5
# The search runs each wrapper over the unmarked texts, and this many records of each show how records vary.
_MOST_ROWS = 150

_Choice: TypeAlias = tuple[int, ...]
"""An index into the options for each of L1, R1, ..., Ln, Rn, then for `openers` and for `least`."""


class Inconsistent(LearnError):
    """No wrapper was found that agrees with the marks. The best one gets `value` wrong, in example number `index`."""

    def __init__(self, index: int, value: str) -> None:
        super().__init__(index, value)
        self.index, self.value = index, value

    def __str__(self) -> str:
        return f"No delimiters agree with all the marks: {self.value!r} in example {self.index} stands in the way."


class Learner:
    """The paper's WIM. It takes examples one at a time, and keeps its guess until one of them contradicts it.

    `unmarked` texts of the same kind help it to generalise. With `is_html`, it prefers delimiters of whole tags.
    """

    def __init__(self, unmarked: Iterable[str] = (), *, is_html: bool = False) -> None:
        self.guess: IslandWrapper | None = None
        self._examples: list[MarkedText] = []
        self._unmarked = list(unmarked)
        self._is_html = is_html

    def add(self, example: MarkedText | MarkedDocument) -> IslandWrapper | None:
        """The guess after `example`, or None while some island has no marked value.

        Raises Inconsistent, and forgets the example, if no wrapper agrees with it and the earlier ones.
        """
        marked = example.as_text() if isinstance(example, MarkedDocument) else example
        examples = [*self._examples, marked]
        width = _width(examples)
        if width and len({index for known in examples for _, index, _ in known.marks()}) == width:
            if self.guess is None or any(marked.errors(list(self.guess.spans(marked.text)))):
                self.guess = induce(examples, self._unmarked, is_html=self._is_html)
        self._examples = examples
        return self.guess


def induce(
    examples: Sequence[MarkedText], unmarked: Sequence[str] = (), *, is_html: bool = False, first_only: bool = False
) -> IslandWrapper:
    """A wrapper that agrees with all `examples`. Raises Inconsistent if it finds none.

    With `first_only`, only the first tuple of each text counts.
    """
    evidence = gather_evidence(examples, _width(examples))
    if not evidence or not all(island.sightings for island in evidence):
        raise LearnError("Every island needs at least one marked value.")
    for number, example in enumerate(examples):
        ends = {end for _, _, (_, end) in example.marks()}
        if touching := next((span for _, _, span in example.marks() if span[0] in ends), None):
            raise Inconsistent(number, example.text[slice(*touching)])
    search = _Search(examples, unmarked, evidence, is_html, first_only)
    wrapper = search.wrapper(max(map(search.climb, search.starts()), key=search.score))
    for number, example in enumerate(examples):
        for start, end in search.errors(example, wrapper):
            raise Inconsistent(number, example.text[start:end])
    return wrapper


def _width(examples: Sequence[MarkedText]) -> int:
    widths = {len(row) for example in examples for row in example.rows}
    if len(widths) > 1:
        raise ValueError(f"all marked tuples must have one length, but they have {sorted(widths)}")
    return max(widths, default=0)


class _Search:
    def __init__(
        self,
        examples: Sequence[MarkedText],
        unmarked: Sequence[str],
        evidence: Sequence[Evidence],
        is_html: bool,
        first_only: bool,
    ) -> None:
        self.examples = examples
        self.first_only = first_only
        self.width = len(evidence)
        settled = {example.text for example in examples if example.complete}
        texts = dict.fromkeys([*(example.text for example in examples), *unmarked])
        self.open_texts = [text for text in texts if text not in settled]
        self.likeness = Likeness(evidence, self.open_texts, is_html)
        everything = START + (END + START).join(texts) + END
        self.natural: list[Language] = []
        self.options: list[list[Language]] = []
        for island in evidence:
            lefts, rights = left_candidates(island, is_html), right_candidates(island, is_html)
            self.options += [_rarest_first(lefts, everything), rights]
            self.natural += [lefts[0], rights[0]]
        self.scores: dict[_Choice, tuple[int, float]] = {}

    def starts(self) -> list[_Choice]:
        """The most natural delimiters, and the most specific ones, which marks contradict least often."""
        natural = [options.index(language) for options, language in zip(self.options, self.natural, strict=True)]
        return [(*natural, 0, 0), (0,) * (len(self.options) + 2)]

    def climb(self, choice: _Choice) -> _Choice:
        sizes = [*map(len, self.options), self.width, self.width]
        for _ in range(_MOST_ROUNDS):
            before = choice
            for place, size in enumerate(sizes):
                choice = self.best([(*choice[:place], option, *choice[place + 1 :]) for option in range(size)])
            if choice == before:
                break
        # A label or tag that never occurs outside a record can begin one whose first value is missing.
        if self.width > 1 and choice[-2] == 0 and is_telling(self.options[2][choice[2]]):
            choice = self.best([(*choice[:-2], 1, choice[-1]), choice])
        return choice

    def best(self, choices: Sequence[_Choice]) -> _Choice:
        """The first of the choices that tie for the best score."""
        agreement, worth = max(map(self.score, choices))
        return next(choice for choice in choices if self.score(choice) >= (agreement, worth - _TIE))

    def score(self, choice: _Choice) -> tuple[int, float]:
        """Agreement with the marks comes before everything else."""
        if choice not in self.scores:
            wrapper = self.wrapper(choice)
            errors = sum(1 for example in self.examples for _ in self.errors(example, wrapper))
            self.scores[choice] = -errors, self.worth(wrapper)
        return self.scores[choice]

    def worth(self, wrapper: IslandWrapper) -> float:
        found = sum(
            self.likeness.worth(number, row)
            for number, text in enumerate(self.open_texts)
            for row in islice(wrapper.spans(text), 1 if self.first_only else _MOST_ROWS)
        )
        return found - _ALTERNATIVE_COST * sum(len(island.left + island.right) for island in wrapper.islands)

    def errors(self, example: MarkedText, wrapper: IslandWrapper) -> Iterable[Span]:
        rows: list[Row] = []
        last_mark = max((span for _, _, span in example.marks()), default=(0, 0))
        for row in wrapper.spans(example.text):
            rows.append(row)
            is_past_marks = not example.complete and not example.wrong and next(filter(None, row)) > last_mark
            if self.first_only or is_past_marks:
                break
        return example.errors(rows)

    def wrapper(self, choice: _Choice) -> IslandWrapper:
        languages = [options[index] for options, index in zip(self.options, choice, strict=False)]
        return IslandWrapper(tuple(map(Island, languages[::2], languages[1::2])), choice[-2] + 1, choice[-1] + 1)


def _rarest_first(languages: Sequence[Language], text: str) -> list[Language]:
    """The rarer a left delimiter is, the less likely it pulls a neighbour into the place of a missing value.

    Of languages that occur in just the same places, only the first is kept.
    """
    by_places: dict[tuple[int, ...], Language] = {}
    for language in languages:
        places = tuple(word.end() for word in re.finditer("|".join(map(re.escape, language)), text))
        by_places.setdefault(places, language)
    return [by_places[places] for places in sorted(by_places, key=lambda places: (len(by_places[places]), len(places)))]
