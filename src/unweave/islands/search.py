"""Choosing among candidate delimiters: a judge scores whole wrappers, and a search changes one delimiter at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from unweave.islands.candidates import Language, left_candidates, right_candidates
from unweave.islands.evidence import gather_evidence
from unweave.islands.marked import MarkedText
from unweave.islands.scanning import END, START, Island, Row, Span
from unweave.islands.similarity import Similarity
from unweave.islands.skipping import Path, with_skipped
from unweave.islands.wrappers import IslandWrapper

# Costs are in the unit of worth, in which a faultless record earns 0.4.
_ALTERNATIVE_COST = 0.3
_SKIP_COST = 0.05
# In plain text, digits and the padding of a column are shared by chance more often than not.
_BY_CHANCE = re.compile(r"\d|(?<=  ) ")
_BY_CHANCE_COST = 0.1
# Beyond a tag or two, a delimiter is likely to hold something that the samples share by chance.
_FREE_CHARACTERS = 40
_CHARACTER_COST = 0.005
# Scores this close are a tie, which the more natural delimiter wins.
_TIE = 0.02
# The search has nearly always settled after two rounds.
_MOST_ROUNDS = 4
# Each wrapper is run over the unmarked texts, and this many records of each show how records vary.
_MOST_ROWS = 150

type Score = tuple[int, float]
type _Choice = tuple[int, ...]
"""An index into the options for each of L1, R1, ..., Ln, Rn, then for `openers` and for `least`."""


class Judge:
    """Scores a wrapper: first by its agreement with the marks, then by the tuples that it finds beyond them."""

    def __init__(
        self, examples: Sequence[MarkedText], width: int, unmarked: Sequence[str], is_html: bool, first_only: bool
    ) -> None:
        self.examples, self.is_html, self.first_only = examples, is_html, first_only
        texts = dict.fromkeys([*(example.text for example in examples), *unmarked])
        settled = {example.text for example in examples if example.complete}
        self.everything = START + (END + START).join(texts) + END
        self._open_texts = [text for text in texts if text not in settled]
        self._similarity = Similarity(examples, width, self._open_texts, is_html)
        self._agreements: dict[IslandWrapper, int] = {}
        self._finds: dict[IslandWrapper, float] = {}

    def score(self, wrapper: IslandWrapper) -> Score:
        return self.agreement(wrapper), self.worth(wrapper)

    def best(self, wrappers: Sequence[IslandWrapper]) -> int:
        """The index of the first wrapper that ties for the best score."""
        most = max(map(self.agreement, wrappers))
        worths = {
            index: self.worth(wrapper) for index, wrapper in enumerate(wrappers) if self.agreement(wrapper) == most
        }
        return next(index for index, worth in worths.items() if worth >= max(worths.values()) - _TIE)

    def is_no_worse(self, wrapper: IslandWrapper, than: IslandWrapper) -> bool:
        """Whether `wrapper` extracts as well as `than`, whatever its delimiters cost."""
        return self.agreement(wrapper) >= self.agreement(than) and self._found(wrapper) >= self._found(than) - _TIE

    def agreement(self, wrapper: IslandWrapper) -> int:
        if wrapper not in self._agreements:
            self._agreements[wrapper] = -sum(1 for example in self.examples for _ in self.errors(example, wrapper))
        return self._agreements[wrapper]

    def worth(self, wrapper: IslandWrapper) -> float:
        return self._found(wrapper) - sum(_cost(island, self.is_html) for island in wrapper.islands)

    def _found(self, wrapper: IslandWrapper) -> float:
        if wrapper not in self._finds:
            self._finds[wrapper] = sum(
                self._similarity.worth(number, row)
                for number, text in enumerate(self._open_texts)
                for row in islice(wrapper.spans(text), 1 if self.first_only else _MOST_ROWS)
            )
        return self._finds[wrapper]

    def errors(self, example: MarkedText, wrapper: IslandWrapper) -> Iterator[Span]:
        rows: list[Row] = []
        last_mark = max((span for _, _, span in example.marks()), default=(0, 0))
        for row in wrapper.spans(example.text):
            rows.append(row)
            is_past_marks = not example.complete and not example.wrong and next(filter(None, row)) > last_mark
            if self.first_only or is_past_marks:
                break
        return example.errors(rows)


class Search:
    """The search among the wrappers that have the skipped islands of `paths`."""

    def __init__(self, judge: Judge, paths: Sequence[Path]) -> None:
        self.judge = judge
        self.width = len(paths)
        self.skipped = [is_skipped for path in paths for is_skipped in [True] * path.length + [False]]
        self.options: list[list[Language]] = []
        natural = []
        for evidence in gather_evidence(with_skipped(judge.examples, paths), len(self.skipped)):
            lefts = left_candidates(evidence, judge.is_html)
            by_rarity = _rarest_first(lefts, judge.everything)
            self.options += [by_rarity, right_candidates(evidence, judge.is_html)]
            natural += [by_rarity.index(lefts[0]), 0]
        # The most natural delimiters, and the most specific ones, which marks contradict least often.
        self.starts = [(*natural, 0, 0), (0,) * (len(natural) + 2)]

    def best_wrapper(self) -> IslandWrapper:
        return max((self._wrapper(self._climb(start)) for start in self.starts), key=self.judge.score)

    def _climb(self, choice: _Choice) -> _Choice:
        sizes = [*map(len, self.options), self.width, self.width]
        for _ in range(_MOST_ROUNDS):
            before = choice
            for place, size in enumerate(sizes):
                choice = self._best([(*choice[:place], option, *choice[place + 1 :]) for option in range(size)])
            if choice == before:
                break
        return choice

    def _best(self, choices: Sequence[_Choice]) -> _Choice:
        return choices[self.judge.best([self._wrapper(choice) for choice in choices])]

    def _wrapper(self, choice: _Choice) -> IslandWrapper:
        languages = [options[index] for options, index in zip(self.options, choice, strict=False)]
        islands = tuple(map(Island, languages[::2], languages[1::2], self.skipped, strict=False))
        return IslandWrapper(islands, openers=choice[-2] + 1, least=choice[-1] + 1)


def _cost(island: Island, is_html: bool) -> float:
    """What speaks against an island, however much it finds: signs that it memorises its examples."""
    words = island.left + island.right
    excess = sum(max(0, len(word) - _FREE_CHARACTERS) for word in words)
    by_chance = 0 if is_html else sum(len(_BY_CHANCE.findall(word)) for word in words)
    return (
        _ALTERNATIVE_COST * (len(words) - 2)
        + _SKIP_COST * island.skipped
        + _CHARACTER_COST * excess
        + _BY_CHANCE_COST * by_chance
    )


def _rarest_first(languages: Sequence[Language], text: str) -> list[Language]:
    """The rarer a left delimiter is, the less likely it pulls a neighbour into the place of a missing value.

    Of languages that occur in just the same places, only the first is kept.
    """
    by_places: dict[tuple[int, ...], Language] = {}
    for language in languages:
        places = tuple(word.end() for word in re.finditer("|".join(map(re.escape, language)), text))
        by_places.setdefault(places, language)
    return [by_places[places] for places in sorted(by_places, key=lambda places: (len(by_places[places]), len(places)))]
