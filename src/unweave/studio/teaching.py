"""Teach one field from its examples, in a template whose other fields stay as they are."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave import auto
from unweave.core.errors import LearnError
from unweave.core.examples import Example
from unweave.core.method import TrainingSet
from unweave.core.schema import FieldPath, values_at
from unweave.features.memory import learning_memory
from unweave.rules import AutoField
from unweave.studio.examples import about
from unweave.studio.fields import field_at, with_field
from unweave.studio.sheet import Sheet


def taught(sheet: Sheet, path: FieldPath, examples: Sequence[Example]) -> Sheet:
    """`sheet` with `examples`, from which the field at `path` is learned. Raises LearnError."""
    examples = [example for index, example in enumerate(examples) if example not in examples[:index]]
    with learning_memory(*sheet.candidates.texts):
        template = auto.learn(_training_set(sheet, examples, path)).template
    assert isinstance(template, auto.AutoTemplate)
    return sheet.edited(_merged(sheet.template.fields, template.fields, path), examples).profiled(path)


def _training_set(sheet: Sheet, examples: Sequence[Example], path: FieldPath) -> TrainingSet:
    by_source = {document.page.source: document for document in sheet.documents}
    # The page of a kept example may be gone. One that names no page is placed by the method.
    placed = [
        (by_source.get(example.source), narrowed)
        for example in examples
        if (narrowed := about(example, path)) and (example.source is None or example.source in by_source)
    ]
    if not any(values_at([example.data], path) for _, example in placed):
        raise LearnError(f"No other value of {'.'.join(path)} is left to learn from.")
    documents, labelled = list(sheet.documents), {document for document, _ in placed}
    if None not in labelled:
        documents = [
            document for document in documents if document in labelled or document in sheet.candidates.documents
        ]
    return TrainingSet(documents, placed, known=sheet.template.fields)


def _merged(old: Sequence[AutoField], learned: Sequence[AutoField], path: FieldPath) -> list[AutoField]:
    """`old` with the learned field at `path`. Where the records have grown, their other fields have new rules too."""
    new = field_at(learned, path[:1])
    if path[1:]:
        holder = field_at(old, path[:1])
        is_same_list = new.rule == holder.rule
        inner = holder.fields if is_same_list else [field_at(new.fields, (each.name,)) for each in holder.fields]
        region = holder.region if is_same_list else None
        new = replace(
            holder, rule=new.rule, backup=new.backup, region=region, fields=_merged(inner, new.fields, path[1:])
        )
    return with_field(old, path[:1], new)
