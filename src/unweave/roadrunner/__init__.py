"""RoadRunner: V. Crescenzi and G. Mecca, "Automatic Information Extraction from Large Websites", JACM 51(5), 2004.

The paper's definitions and algorithm, for study, are in `unweave.roadrunner.study`.
"""

from unweave.core.method import Learned, TrainingSet
from unweave.roadrunner.template import MatchTemplate

__all__ = ["MatchTemplate", "learn"]


def learn(training_set: TrainingSet) -> Learned:
    """Infer one grammar for all the pages, or raise LearnError with the mismatch that prevents it."""
    from unweave.roadrunner.method import learn_grammar  # Extraction should not pay for loading the learner.

    return learn_grammar(training_set)
