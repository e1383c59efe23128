"""Step 1: compare all samples at once, and group their nodes into slots."""

from unweave.auto.discover.explore import discover

__all__ = ["discover"]
