"""Which of the scored columns are kept, and in which order."""

from collections.abc import Collection, Iterable

from unweave.auto.parameters import (
    FEW,
    HALF,
    KEEP_ABOVE,
    MOST,
    NEARLY_ALL,
    PLAIN_PAGE,
    PROTECTED_ABOVE,
    WANTED_WEIGHT,
)
from unweave.auto.select.copies import overlap
from unweave.auto.select.fields import Names, path_of
from unweave.auto.select.scoring import main_of
from unweave.auto.select.tables import Column, Table
from unweave.core.schema import paths_called

# Long values go to the right, where they hide no other column.
_LATE_KINDS = {"prose": 4, "link": 5, "image": 5}


def chosen(pages: Table) -> list[Column]:
    """The columns that a person would hand over. Losing data is worse than showing junk."""
    columns, main = pages.all_columns(), main_of(pages)
    is_plain_page = len(columns) <= PLAIN_PAGE
    kept = {column for column in columns if merit(column) >= KEEP_ABOVE or _is_protected(column, is_plain_page)}
    kept -= {
        column for column in kept if _is_covered(column, kept) or _is_copy(column, kept) or _is_declared_aside(column)
    }
    if len(pages.pages) == 1 and main:
        # One page does not show which parts of its head ever change.
        kept -= {column for column in pages.columns if column.is_unseen}
    subject = main.all_columns() if main else columns
    if kept.isdisjoint(subject):
        kept.update(sorted(subject, key=lambda column: column.rank)[:1])
    return [column for column in columns if column in kept]


def called_back(asked: Collection[str], names: Names) -> set[Column]:
    """The columns that a user names by their path or its end. A list comes with all its columns but copies."""
    parts = {".".join(path_of(part, names)): part for part in names}
    columns: set[Column] = set()
    for part in (parts[path] for name in asked for path in paths_called(name, parts)):
        own = [part] if isinstance(part, Column) else part.all_columns()
        columns.update(each for each in own if not any(copy in own and copy.rank < each.rank for copy in each.copies))
    return columns


def merit(column: Column) -> float:
    """The gain from keeping it: missing a fact that everybody wants costs more than missing another."""
    return column.score * (1 + WANTED_WEIGHT * min(1, column.wanted / (column.worth or 1)))


def _is_copy(column: Column, kept: Collection[Column]) -> bool:
    if column.standing["equals_better"] < NEARLY_ALL:
        return False
    better = (other for other in kept if other.rank < column.rank and other.table is column.table)
    return any(overlap(column, other).equal == 1 and column.values.keys() <= other.values.keys() for other in better)


def _is_declared_aside(column: Column) -> bool:
    """Whether both the words before it and its markup call it an advert, or other pages' items."""
    features = column.standing
    signs = [("heading_says_advert", "mark_says_advert"), ("list_heading_says_elsewhere", "list_mark_says_elsewhere")]
    is_said = any(features.get(words, 0) >= HALF and features.get(mark, 0) > 0 for words, mark in signs)
    return is_said and not features["in_main_list"]


def _is_covered(whole: Column, kept: Collection[Column]) -> bool:
    """Whether the `kept` columns hold nearly all of a text, piece by piece."""
    parts = [part for part in whole.parts if part in kept and not part.attribute]
    covered = sum(part.length * len(part.values) for part in parts)
    return len(parts) > 1 and covered >= MOST * whole.length * len(whole.values)


def _is_protected(column: Column, is_plain_page: bool) -> bool:
    """A labelled fact of the subject, a record's identifier, or a plain page's text goes only if it is surely junk."""
    features = column.standing
    least = FEW if is_plain_page else PROTECTED_ABOVE
    if column.score < least or max(features["equals_better"], features["like_better"]) >= MOST:
        return False
    is_own_text = features["is_text"] and features["pieces"] < 2 and not column.parts
    if is_plain_page and is_own_text and not features["in_link"] and features["inside_better"] < MOST:
        return not features["is_set_aside"]
    is_labelled = is_own_text and not features["is_set_aside"] and (column.label or column.header)
    is_identifier = (
        features["in_main_list"]
        and (features["attribute_data"] or features["attribute_id"])
        and features["distinct"] >= MOST
    )
    return features["below_subject"] == 0 and bool(is_labelled or is_identifier)


def in_reading_order(names: Iterable[tuple[Column, str]]) -> list[Column]:
    """The title and its link, then what a reader sees as it stands in the page, then links, pictures and the rest."""

    return [column for column, _ in sorted(names, key=lambda pair: _place(*pair))]


def _place(column: Column, name: str) -> tuple[int, bool, int]:
    if (column.header and not column.attribute) or name in ("title", "name"):
        return 0, False, column.place
    if name == "url" and not column.is_unseen:
        return 1, False, column.place
    group = _LATE_KINDS.get(column.kind, 2 if column.features["is_text"] else 3)
    return group, column.features["filled"] < HALF, column.place
