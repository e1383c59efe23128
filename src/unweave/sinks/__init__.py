"""Tables, reports and exports out."""

from unweave.sinks.formats import check_output, default_table, write
from unweave.sinks.health import failure_to_read
from unweave.sinks.kinds import Kinds

__all__ = ["Kinds", "check_output", "default_table", "failure_to_read", "write"]
