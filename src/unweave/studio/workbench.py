"""The editing model: pages, a sheet for each template, and the history of both. It knows nothing of HTTP."""

from collections.abc import Mapping, Sequence

from unweave.core.errors import InputError
from unweave.core.html import Document
from unweave.studio.anomalies import Anomaly, anomalies_of
from unweave.studio.changes import Changes, changes_between
from unweave.studio.edits import Edit, Outcome
from unweave.studio.picking import Pick
from unweave.studio.sheet import Sheet
from unweave.wrapper import Verdict, Wrapper


class Workbench:
    """A page is named by its index in `documents`. The `outliers` are those that fit no template."""

    def __init__(self, sheets: Sequence[Sheet], outliers: Mapping[Document, Verdict]) -> None:
        groups = [*(sheet.documents for sheet in sheets), list(outliers)]
        self.documents = [document for group in groups for document in group]
        self.groups = [[*map(self.documents.index, group)] for group in groups if group]
        """The pages of each template, and then those that fit none."""
        self.revision = 0
        """Counts the edits, so that a view can tell that it is out of date."""
        self.changes: Changes = {}
        """What the last edit, undo or redo did to the cells."""
        self._sheets = self._saved = tuple(sheets)
        self._outliers = outliers
        self._past: list[tuple[Sheet, ...]] = []
        self._future: list[tuple[Sheet, ...]] = []

    def document(self, page: int) -> Document:
        if not 0 <= page < len(self.documents):
            raise InputError(f"There is no page {page}.")
        return self.documents[page]

    def group(self, page: int) -> list[int]:
        self.document(page)
        return next(group for group in self.groups if page in group)

    def fits(self, page: int) -> bool:
        return self.document(page) not in self._outliers

    def sheet(self, page: int) -> Sheet:
        """The sheet of a page's template."""
        if not self.fits(page):
            raise InputError("This page fits no template, so it has no table. Go to another tab.")
        return next(sheet for sheet in self._sheets if self.documents[page] in sheet.documents)

    def verdict(self, page: int) -> Verdict:
        document = self.document(page)
        return self._outliers.get(document) or self.sheet(page).verdict(document)

    def anomalies(self, page: int) -> list[Anomaly]:
        return anomalies_of(self.sheet(page).template.fields if self.fits(page) else (), self.verdict(page))

    def unusual_first(self, pages: Sequence[int]) -> list[int]:
        return sorted(pages, key=lambda page: -sum(anomaly.weight for anomaly in self.anomalies(page)))

    def pick(self, page: int, node: int) -> Pick:
        return Pick(self.sheet(page), self.document(page), node)

    def edit(self, page: int, edit: Edit) -> Outcome:
        """Make an edit on the sheet of `page`. One that raises changes nothing."""
        old = self.sheet(page)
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

    def undo(self, page: int) -> int:
        """Take back the last edit. Returns a page on which that shows, which is `page` if it can be."""
        return self._page_of(self._move_to(self._past.pop(), self._future), page) if self._past else page

    def redo(self, page: int) -> int:
        return self._page_of(self._move_to(self._future.pop(), self._past), page) if self._future else page

    @property
    def has_fields(self) -> bool:
        return any(sheet.template.fields for sheet in self._sheets)

    @property
    def has_unsaved_edits(self) -> bool:
        return self._sheets is not self._saved

    def mark_saved(self) -> None:
        self._saved = self._sheets

    def wrapper(self) -> Wrapper:
        """The wrapper as it stands. A template with no fields is left out."""
        if not self.has_fields:
            raise InputError("There are no fields yet. Click a value in the page to add one.")
        sheets = [sheet for sheet in self._sheets if sheet.template.fields]
        return Wrapper([sheet.template for sheet in sheets], [each for sheet in sheets for each in sheet.examples])

    def _move_to(self, sheets: tuple[Sheet, ...], history: list[tuple[Sheet, ...]]) -> Sheet:
        """Returns the one sheet that is different now."""
        [(before, after)] = [pair for pair in zip(self._sheets, sheets, strict=True) if pair[0] is not pair[1]]
        self.changes = changes_between(before, after)
        history.append(self._sheets)
        self._sheets = sheets
        self.revision += 1
        return after

    def _page_of(self, sheet: Sheet, preferred: int) -> int:
        return preferred if self.document(preferred) in sheet.documents else self.documents.index(sheet.documents[0])
