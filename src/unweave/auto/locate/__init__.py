"""Step 2: for each slot, find the simplest rule that selects its nodes in the samples."""

from unweave.auto.locate.choose import locate

__all__ = ["locate"]
