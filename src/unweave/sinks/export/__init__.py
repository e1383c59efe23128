"""A wrapper in forms that need no unweave."""

from unweave.sinks.export.jsonschema import to_jsonschema
from unweave.sinks.export.parsel import to_parsel
from unweave.sinks.export.trial import try_parsel

__all__ = ["to_jsonschema", "to_parsel", "try_parsel"]
