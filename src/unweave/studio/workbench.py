"""The editing model: pages, a sheet for each template, and the history of both. It knows nothing of HTTP."""

from collections.abc import Mapping, Sequence
from os import PathLike

from unweave.core.errors import InputError
from unweave.core.html import Document
from unweave.studio.doubts import Doubt, doubts_about
from unweave.studio.edits import Edit, Outcome
from unweave.studio.picking import Pick
from unweave.studio.sheet import Sheet
from unweave.wrapper import Wrapper
from unweave.wrapper.verdict import Verdict


class Workbench:
    """A page is named by its index in `documents`. The `strays` are those that fit no template."""

    def __init__(self, sheets: Sequence[Sheet], strays: Mapping[Document, Verdict]) -> None:
        self.documents = [*(document for sheet in sheets for document in sheet.documents), *strays]
        self.revision = 0
        """Counts the changes, so that a view can tell that it is out of date."""
        self._sheets = self._saved = tuple(sheets)
        self._strays = strays
        self._past: list[tuple[Sheet, ...]] = []
        self._future: list[tuple[Sheet, ...]] = []

    def document(self, page: int) -> Document:
        if not 0 <= page < len(self.documents):
            raise InputError(f"There is no page {page}.")
        return self.documents[page]

    def sheet(self, page: int) -> Sheet:
        """The sheet of a page's template. A stray is shown beside the first."""
        document = self.document(page)
        return next((sheet for sheet in self._sheets if document in sheet.documents), self._sheets[0])

    def verdict(self, page: int) -> Verdict:
        document = self.document(page)
        return self._strays.get(document) or self.sheet(page).verdicts[document]

    def doubts(self, page: int) -> list[Doubt]:
        return doubts_about(self.sheet(page).template.fields, self.verdict(page))

    def doubtful_first(self) -> list[int]:
        return sorted(range(len(self.documents)), key=lambda page: -sum(doubt.weight for doubt in self.doubts(page)))

    def pick(self, page: int, node: int) -> Pick:
        return Pick(self._editable(page), self.document(page), node)

    def edit(self, page: int, edit: Edit) -> Outcome:
        """Make an edit on the sheet of `page`. One that raises changes nothing."""
        old = self._editable(page)
        outcome = edit.apply(old, self.document(page))
        self._future.clear()
        self._move_to(tuple(outcome.sheet if sheet is old else sheet for sheet in self._sheets), self._past)
        return outcome

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if self._past:
            self._move_to(self._past.pop(), self._future)

    def redo(self) -> None:
        if self._future:
            self._move_to(self._future.pop(), self._past)

    @property
    def has_fields(self) -> bool:
        return any(sheet.template.fields for sheet in self._sheets)

    @property
    def has_unsaved_edits(self) -> bool:
        return self._sheets is not self._saved

    def wrapper(self) -> Wrapper:
        """The wrapper as it stands. A template with no fields is left out."""
        if not self.has_fields:
            raise InputError("There are no fields yet. Click a value in the page to add one.")
        sheets = [sheet for sheet in self._sheets if sheet.template.fields]
        return Wrapper([sheet.template for sheet in sheets], [each for sheet in sheets for each in sheet.examples])

    def save(self, path: str | PathLike[str]) -> None:
        self.wrapper().save(path)
        self._saved = self._sheets

    def _editable(self, page: int) -> Sheet:
        if self.document(page) in self._strays:
            raise InputError("This page fits no template, so nothing can be taught on it. Go to another page.")
        return self.sheet(page)

    def _move_to(self, sheets: tuple[Sheet, ...], history: list[tuple[Sheet, ...]]) -> None:
        history.append(self._sheets)
        self._sheets = sheets
        self.revision += 1
