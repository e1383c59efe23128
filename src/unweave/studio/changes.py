"""The cells that an edit changed."""

from collections.abc import Iterator
from typing import Any

from unweave.core.html import Document
from unweave.core.schema import FieldPath
from unweave.studio.cells import Address, column
from unweave.studio.fields import column_paths, field_at
from unweave.studio.sheet import Sheet

type Changes = dict[Document, dict[Address, Any]]
"""What each changed cell held before, by its page. A page without any is left out."""


def changes_between(before: Sheet, after: Sheet) -> Changes:
    """Renaming, moving or deleting a column changes no cell."""
    changes: Changes = {}
    for old_path, path in _learned_anew(before, after):
        for document in after.documents:
            old, new = _values(before, document, old_path), _values(after, document, path)
            for address in new | old:
                if old.get(address) != new.get(address):
                    changes.setdefault(document, {})[address] = old.get(address)
    return changes


def count_of(changes: Changes) -> int:
    return sum(map(len, changes.values()))


def _learned_anew(before: Sheet, after: Sheet) -> Iterator[tuple[FieldPath | None, FieldPath]]:
    """The columns whose rules differ, each with its earlier path unless it is new."""
    old_paths, paths = column_paths(before.template.fields), column_paths(after.template.fields)
    is_renaming = len(old_paths) == len(paths) and set(old_paths) != set(paths)
    for path in () if is_renaming else paths:
        if path not in old_paths:
            yield None, path
        elif _rules(before, path) != _rules(after, path):
            yield path, path


def _rules(sheet: Sheet, path: FieldPath) -> list[object]:
    fields = (field_at(sheet.template.fields, path[: depth + 1]) for depth in range(len(path)))
    return [(field.rule, field.backup, field.cut) for field in fields]


def _values(sheet: Sheet, document: Document, path: FieldPath | None) -> dict[Address, Any]:
    cells = column(sheet.template.fields, document, sheet.records_with(path)[document], path) if path else ()
    return {cell.address: cell.value for cell in cells if cell.value}
