"""Another way into step 2: examples say which values are wanted, and the unlabelled pages which rules are lucky."""

from unweave.auto.examples.spelling import is_same
from unweave.auto.examples.teacher import teach

__all__ = ["is_same", "teach"]
