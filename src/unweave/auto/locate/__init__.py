"""Step 2: for each slot, find the simplest rule that selects its nodes in the samples."""

from unweave.auto.locate.candidates import Candidate, cheapest_first, selecting, value_candidates
from unweave.auto.locate.choose import best_of, locate, locate_list

__all__ = ["Candidate", "best_of", "cheapest_first", "locate", "locate_list", "selecting", "value_candidates"]
