"""Step 1: compare all samples at once, and group their nodes into slots."""

from unweave.auto.discover.explore import discover, scope_of
from unweave.auto.discover.nodes import Node

__all__ = ["Node", "discover", "scope_of"]
