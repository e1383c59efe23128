"""All that the model sees, as named numbers. To add a feature, add it to a function here and train again."""

from unweave.auto.select.copies import find_copies
from unweave.auto.select.evidence import gather_evidence
from unweave.auto.select.features import markup, values
from unweave.auto.select.features.names import meaning_of, name_words, of_name, of_request
from unweave.auto.select.features.page import Page, of_caption, of_order
from unweave.auto.select.features.rivals import compare_facts, of_company, of_contents, of_rivals, of_standing
from unweave.auto.select.tables import Column, Table

__all__ = [
    "add_features",
    "compare_facts",
    "meaning_of",
    "name_words",
    "of_company",
    "of_contents",
    "of_name",
    "of_request",
    "of_rivals",
    "of_standing",
]


def _captions(column: Column) -> list[str]:
    """The words of a control come back in every record."""
    shown = column.caption or column
    return [
        column.around.caption,
        *(shown.some_values[:3] if len(set(shown.some_values)) <= 3 and shown.kind == "words" else ()),
    ]


def add_features(pages: Table) -> None:
    """Give each column and list of `pages` the features that need no model."""
    columns = pages.all_columns()
    for column in columns:
        column.kind = values.column_kind(column)
    find_copies(columns)
    page = Page(pages)
    for table in pages.nested():
        of_list = page.of_list(table) | {
            f"list_{name}": share for name, share in markup.of_parts(table.around).items() if share
        }
        table.features = page.features | of_list | markup.of_region(table.around) | page.of_place(table.around)
        for place, column in enumerate(table.columns):
            column.place, column.evidence = place, gather_evidence(column)
        for column, order in of_order(table):
            column.words = markup.words_of(column)
            column.features = {
                **values.of_text(column),
                **values.of_numbers(column),
                **values.of_variety(column),
                **values.of_links(column, page.host),
                **markup.of_region(column.around),
                **markup.of_parts(column.around, _captions(column)),
                **markup.of_element(column),
                **markup.of_slot(column),
                **markup.of_whole_and_parts(column),
                **markup.of_vocabulary(column),
                **page.of_place(column.around),
                **page.of_agreement(column),
                **page.features,
                **of_list,
                **order,
            }
    for column in columns:
        column.features |= of_caption(column)
