"""The kind of a value, and the type of a column: inferred from its values, and converted on request."""

from unweave.core.values.convert import convert_record, typed_fields
from unweave.core.values.infer import infer_type
from unweave.core.values.kinds import ValueKind, is_single_value, kind_of
from unweave.core.values.numbers import read_number, starts_with_magnitude
from unweave.core.values.readings import ANY_FORMAT
from unweave.core.values.vocabulary import ages, currencies

__all__ = [
    "ANY_FORMAT",
    "ValueKind",
    "ages",
    "convert_record",
    "currencies",
    "infer_type",
    "is_single_value",
    "kind_of",
    "read_number",
    "starts_with_magnitude",
    "typed_fields",
]
