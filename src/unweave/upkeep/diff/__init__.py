"""What changed between two runs."""

from unweave.upkeep.diff.comparison import Comparison, Difference, Listing
from unweave.upkeep.diff.keys import MOST_CLASHES, key_text
from unweave.upkeep.diff.noise import Noise
from unweave.upkeep.diff.reading import read_output
from unweave.upkeep.diff.renaming import renaming_to
from unweave.upkeep.diff.runs import Diff, diff

__all__ = [
    "MOST_CLASHES",
    "Comparison",
    "Diff",
    "Difference",
    "Listing",
    "Noise",
    "diff",
    "key_text",
    "read_output",
    "renaming_to",
]
