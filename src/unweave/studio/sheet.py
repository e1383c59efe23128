"""One template as it stands after some edits, with its examples and what it gives for its pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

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
    _records: dict[Document, Record] = field(default_factory=dict)
    _parts: dict[str, dict[Document, Record]] = field(default_factory=dict)
    _verdicts: dict[Document, Verdict] = field(default_factory=dict)

    def edited(self, fields: Sequence[AutoField], examples: Sequence[Example]) -> Sheet:
        said = [record for example in examples for record in (example.data, example.wrong)]
        return Sheet(replace(self.template, fields=tied_to(said, fields)), examples, self.documents, self.candidates)

    def profiled(self, path: FieldPath) -> Sheet:
        """This sheet, which must be new, after the field at `path` is described from what it finds now."""
        profile([field_at(self.template.fields, path)], values_at([*self.records_with(path).values()], path[:-1]))
        return self

    # The rules run only as far as is asked, since an edit is shown before all its effects are known.

    def record(self, document: Document) -> Record:
        """What the rules find on a page."""
        if document not in self._records:
            self._records[document] = self.template.extract(document)[0] or {}
        return self._records[document]

    def records_with(self, path: FieldPath) -> dict[Document, Record]:
        """What they find on all pages, for just the field of the page that `path` starts with."""
        if path[0] not in self._parts:
            part = AutoTemplate(fields=[field_at(self.template.fields, path[:1])])
            self._parts[path[0]] = {document: part.extract(document)[0] or {} for document in self.documents}
        return self._parts[path[0]]

    def verdict(self, document: Document) -> Verdict:
        """What is left of a page's record after the checks, as a run would give it."""
        if not self.template.fields:
            return Verdict(self.template, {}, [])
        if document not in self._verdicts:
            self._verdicts[document] = route([self.template], document)
        return self._verdicts[document]
