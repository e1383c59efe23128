"""One template as it stands after some edits, with its examples and what it gives for its pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.schema import FieldPath, Record, values_at
from unweave.rules import AutoField, AutoTemplate
from unweave.studio.candidates import Candidates
from unweave.studio.fields import field_at, tied_to
from unweave.wrapper import Verdict, profile, route


@dataclass(frozen=True)
class Sheet:
    """The keys of `examples` are always the present names of the fields."""

    template: AutoTemplate
    examples: Sequence[Example]
    documents: Sequence[Document]
    candidates: Candidates

    def edited(self, fields: Sequence[AutoField], examples: Sequence[Example]) -> Sheet:
        said = [record for example in examples for record in (example.data, example.wrong)]
        return Sheet(replace(self.template, fields=tied_to(said, fields)), examples, self.documents, self.candidates)

    def profiled(self, path: FieldPath) -> Sheet:
        """This sheet, which must be new, after the field at `path` is described from what it finds now."""
        profile([field_at(self.template.fields, path)], values_at([*self.records.values()], path[:-1]))
        return self

    @cached_property
    def records(self) -> dict[Document, Record]:
        """What the rules find on each page."""
        return {document: self.template.extract(document)[0] or {} for document in self.documents}

    @cached_property
    def verdicts(self) -> dict[Document, Verdict]:
        """What is left of that after the checks, as a run would give it."""
        if not self.template.fields:
            return dict.fromkeys(self.documents, Verdict(self.template, {}, []))
        return {document: route([self.template], document) for document in self.documents}
