"""The trained model, which is plain data: boosted trees, and linear models over words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import repeat
from math import exp, sumprod
from typing import Any

import msgspec

from unweave.features.counting import grouped

WEIGHTS = files(__package__) / "weights.json"
_FEATURE, _THRESHOLD, _BELOW, _ABOVE, _MEAN = range(5)


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 50)))


class Trees(msgspec.Struct):
    """A leaf is a number, and a branch a list: feature, threshold, two subtrees and, for explanations, their mean."""

    features: list[str]
    trees: list[Any]

    def __call__(self, features: Mapping[str, float]) -> float:
        row = [features.get(name, 0) for name in self.features]
        total = 0.0
        for node in self.trees:
            while type(node) is list:
                # Learning spends much of its time on this line, and figures are quicker than their names.
                node = node[2] if row[node[0]] <= node[1] else node[3]
            total += node
        return probability(total)

    def contributions(self, features: Mapping[str, float]) -> Counter[str]:
        """How far the branches on each feature moved the log odds."""
        moved: Any = Counter()
        for node in self.trees:
            while type(node) is list:
                name = self.features[node[_FEATURE]]
                child = node[_BELOW] if features.get(name, 0) <= node[_THRESHOLD] else node[_ABOVE]
                moved[name] += (child[_MEAN] if type(child) is list else child) - node[_MEAN]
                node = child
        return moved  # type: ignore[no-any-return]


class Linear(msgspec.Struct):
    """A logistic regression, which gives log odds."""

    bias: float
    weights: dict[str, float]

    def __call__(self, features: Mapping[str, float]) -> float:
        return self.bias + sumprod(self.weights.values(), map(features.get, self.weights, repeat(0)))


class WordScores(msgspec.Struct):
    """How far each word raised or lowered the share of good examples, on the average site that has it."""

    scores: dict[str, float]

    def __call__(self, words: Iterable[str]) -> dict[str, float]:
        """Features for each group of words, which is what stands before a word's first colon."""
        known = grouped(filter(self.scores.__contains__, words), lambda word: word.partition(":")[0])
        return {
            f"{group}_words_{summary.__name__}": summary(self.scores[word] for word in own)
            for group, own in known.items()
            for summary in (min, max, sum)
        }


class Model(msgspec.Struct):
    """One part for each question, in the order in which `scoring` asks them."""

    words: WordScores
    """Do the words of a column's markup speak for a fact?"""
    wanted_words: WordScores
    worth: Trees
    wanted: Trees
    main: Trees
    facts: dict[str, Linear]
    name_words: WordScores
    """Are the words of a name such as people choose?"""
    names: Trees
    keep: Trees
    asked: Trees


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Model)
