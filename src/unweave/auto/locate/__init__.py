"""Step 2: for each slot and list, find the simplest rule that selects its nodes in the samples."""

from unweave.auto.locate.candidates import Candidate, cheapest_first, selecting, value_candidates
from unweave.auto.locate.choose import locate
from unweave.auto.locate.lists import locate_list
from unweave.auto.locate.scoring import Charge, best_of, fault_cost, total_of

__all__ = [
    "Candidate",
    "Charge",
    "best_of",
    "cheapest_first",
    "fault_cost",
    "locate",
    "locate_list",
    "selecting",
    "total_of",
    "value_candidates",
]
