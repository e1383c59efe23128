"""Teach one field from its examples, and graft it into a template whose other fields stay as they are."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unweave import auto
from unweave.core.errors import LearnError
from unweave.core.examples import Example
from unweave.core.html import Document
from unweave.core.method import TrainingSet
from unweave.core.schema import FieldPath, values_at
from unweave.features.counting import spread
from unweave.rules import AutoField
from unweave.studio.cells import Cell, column
from unweave.studio.examples import about, is_met
from unweave.studio.fields import field_at, with_field
from unweave.studio.sheet import Sheet
from unweave.wrapper import profile

# Unlabelled pages tell a good rule from a lucky one. Beyond this many they mostly add to the wait.
_UNLABELLED_PAGES = 8
# So many present values of a column hold it in place while one of its cells is put right.
_STEADYING_VALUES = 3


def taught(sheet: Sheet, path: FieldPath, earlier: Sequence[Example], new: Sequence[Example]) -> Sheet:
    """`sheet` with the field at `path` learned again. Raises LearnError unless it meets the `new` examples."""
    examples = [*earlier, *(example for example in new if example not in earlier)]
    by_source = {document.page.source: document for document in sheet.documents}
    template = auto.learn(_training_set(by_source, examples, path)).template
    assert isinstance(template, auto.AutoTemplate)
    field = field_at(template.fields, path)
    changed = sheet.edited(with_field(sheet.template.fields, path, field), examples)
    for example in new:
        document = by_source[example.source]
        data, base_url = changed.records[document], document.base_url
        if field.rule is None or not all(is_met(example, leaf, data, base_url) for leaf in _leaves(field, path)):
            raise LearnError(f"No one rule gives this and the other values of {'.'.join(path)}.")
    profile([field_at(changed.template.fields, path)], values_at([*changed.records.values()], path[:-1]))
    return changed


def steadying_examples(sheet: Sheet, doubted: Cell) -> list[Example]:
    """Present values of a column, taken on trust where they differ from the `doubted` one, one from each page."""

    def trusted(document: Document) -> Iterator[Cell]:
        cells = column(sheet.template.fields, document, sheet.records[document], doubted.path)
        return (cell for cell in cells if cell.values and set(cell.values).isdisjoint(doubted.values))

    documents = sorted(sheet.documents, key=lambda document: bool(sheet.verdicts[document].problems))
    firsts = (cell for document in documents for cell in islice(trusted(document), 1))
    return [cell.holding(cell.value) for cell in islice(firsts, _STEADYING_VALUES)]


def _training_set(by_source: dict[str | None, Document], examples: Sequence[Example], path: FieldPath) -> TrainingSet:
    # The page of a kept example may be gone. One that names no page is placed by the method.
    placed = [
        (by_source.get(example.source), narrowed)
        for example in examples
        if (narrowed := about(example, path)) and (example.source is None or example.source in by_source)
    ]
    if not any(values_at([example.data], path) for _, example in placed):
        raise LearnError(f"No other value of {'.'.join(path)} is left to learn from.")
    documents, labelled = list(by_source.values()), {document for document, _ in placed}
    if None not in labelled:
        others = spread([document for document in documents if document not in labelled], _UNLABELLED_PAGES)
        documents = [document for document in documents if document in labelled or document in others]
    return TrainingSet(documents, placed)


def _leaves(field: AutoField, path: FieldPath) -> list[FieldPath]:
    return [(*path, inner.name) for inner in field.fields] or [path]
