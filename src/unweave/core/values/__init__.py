"""The types of values: inferred from a column, and converted on request."""

from unweave.core.values.convert import convert_record, typed_fields
from unweave.core.values.infer import infer_type, is_single_value

__all__ = ["convert_record", "infer_type", "is_single_value", "typed_fields"]
