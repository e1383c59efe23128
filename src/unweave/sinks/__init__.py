"""Tables, reports and exports out."""

from unweave.sinks.formats import check_output, write

__all__ = ["check_output", "write"]
