"""Island wrappers: G. Grieser and S. Lange, "Learning Approaches to Wrapper Induction", FLAIRS 2001.

The paper's definitions and the learner, for study, are in `unweave.islands.study`.
"""

from unweave.core.method import Learned, TrainingSet
from unweave.islands.template import IslandTemplate

__all__ = ["IslandTemplate", "learn"]


def learn(training_set: TrainingSet) -> Learned:
    """Learn delimiters for the values of the training set's examples, or raise LearnError."""
    from unweave.islands.method import learn_islands  # Extraction should not pay for loading the learner.

    return learn_islands(training_set)
