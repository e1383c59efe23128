"""Tables, reports and exports out."""

from typing import TYPE_CHECKING

from unweave.core.lazy import lazy_exports
from unweave.sinks.formats import check_output, default_table, write
from unweave.sinks.health import failure_to_read, is_of_another_template
from unweave.sinks.kinds import Kinds
from unweave.sinks.outline import outline_of
from unweave.sinks.union import is_one_table, row_fields

__all__ = [
    "Kinds",
    "check_output",
    "default_table",
    "failure_to_read",
    "is_of_another_template",
    "is_one_table",
    "outline_of",
    "row_fields",
    "to_pandas",
    "to_polars",
    "write",
]

if TYPE_CHECKING:
    from unweave.sinks.frames import to_pandas, to_polars
else:
    __getattr__ = lazy_exports(__name__, {"frames": ["to_pandas", "to_polars"]})
