"""What a writer is asked to write."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from unweave.core.files import Failure, replacing
from unweave.core.method import Template
from unweave.core.schema import Field
from unweave.sinks.kinds import Kinds

type Schemas = Mapping[str, Sequence[Field]]
"""The fields of the output, by the name of their template."""


@dataclass(frozen=True)
class Output:
    """The last three judge the run, so they are asked only once all its results have passed."""

    path: Path
    schemas: Schemas
    types: bool = False
    table: str | None = None
    key: str | None = None
    kinds: Kinds = field(default_factory=Kinds)
    is_one_table: bool = False
    """Whether the templates have the same fields."""
    failure: Failure = lambda: None
    has_drifted: Callable[[], bool] = lambda: False
    is_complete: Callable[[], bool] = lambda: False

    def replacing(self) -> AbstractContextManager[Path]:
        """The file to write, which takes the place of `path` unless the run was bad."""
        return replacing(self.path, failure=self.failure)


def schemas_of(templates: Sequence[Template], types: bool) -> Schemas:
    """The fields that results have. With `types` they include the currencies."""
    if not types:
        return {template.name: template.fields for template in templates}
    from unweave.core.values import typed_fields

    return {template.name: typed_fields(template.fields) for template in templates}
