"""What a writer is asked to write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from unweave.core.method import Template
from unweave.core.schema import Field

type Schemas = Mapping[str, Sequence[Field]]
"""The fields of the output, by the name of their template."""


@dataclass(frozen=True)
class Output:
    path: Path
    schemas: Schemas
    types: bool = False
    table: str | None = None
    key: str | None = None


def schemas_of(templates: Sequence[Template], types: bool) -> Schemas:
    """The fields that results have. With `types` they include the currencies."""
    if not types:
        return {template.name: template.fields for template in templates}
    from unweave.core.values import typed_fields

    return {template.name: typed_fields(template.fields) for template in templates}
