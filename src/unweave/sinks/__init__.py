"""Tables, reports and exports out."""

from unweave.sinks.formats import check_output, default_table, write
from unweave.sinks.health import failure_to_read, is_of_another_template
from unweave.sinks.kinds import Kinds
from unweave.sinks.outline import outline
from unweave.sinks.union import is_one_table, row_fields

__all__ = [
    "Kinds",
    "check_output",
    "default_table",
    "failure_to_read",
    "is_of_another_template",
    "is_one_table",
    "outline",
    "row_fields",
    "write",
]
