"""Finding the fields of a wrapper again among the columns of redesigned pages."""

from unweave.upkeep.repair.earlier import related_results
from unweave.upkeep.repair.mending import Redesign, mend, new_fields
from unweave.upkeep.repair.pairing import likely_pairs

__all__ = ["Redesign", "likely_pairs", "mend", "new_fields", "related_results"]
