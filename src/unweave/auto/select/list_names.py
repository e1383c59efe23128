"""The names that a page offers for a list: its label, what its markup calls the records, or the heading above it."""

from collections.abc import Sequence

from unweave.auto.parameters import LONGEST_NOUN, NEIGHBOUR_LEVELS
from unweave.auto.select.offers import class_names, label_name, plural, snake_case
from unweave.auto.select.surroundings import Ancestor
from unweave.auto.select.tables import Table
from unweave.auto.select.vocabulary import record_nouns
from unweave.features.labels import COLONS
from unweave.features.markup import LAYOUT_WORDS, words_in

_ANY_RECORD = LAYOUT_WORDS | {"item", "list", "card", "tile", "entry"}


def offered_list_names(inner: Table, is_main: bool) -> list[str]:
    """The best first. The last is a plain name that fits any list."""
    around = inner.around
    path = around.path[: NEIGHBOUR_LEVELS + 1]
    marks = [*(each.item_type for each in path[:1]), *(mark for each in path for mark in each.marks)]
    declared = [plural(snake_case(each.declared)) for each in path[:1] if each.declared not in ("", "itemListElement")]
    plurals = [name for mark in marks for name in class_names(mark) if name.endswith("s") and name in marks]
    if is_main:
        # A longer label, or a heading, is about one page's results and not about what they are.
        label = label_name(inner.label) if len(inner.label.split()) == 1 else ""
        names = [label, *declared, _record_noun(marks), *(plurals[:1] or _own_class(path))]
    else:
        headings = map(label_name, (around.heading, around.before if around.before.endswith(COLONS) else ""))
        names = [label_name(inner.label), *declared, *plurals[:1], *headings, _record_noun(marks)]
    names.append("rows" if path and path[0].tag == "tr" else "items")
    return list(dict.fromkeys(filter(None, names)))


def _record_noun(marks: Sequence[str]) -> str:
    """In "category-filter" the noun is about something else, so only a class's last word counts."""
    words = ([word for word in words_in(mark) if word not in _ANY_RECORD] for mark in marks)
    return next((plural(own[-1]) for own in words if own and own[-1] in record_nouns()), "")


def _own_class(path: Sequence[Ancestor]) -> list[str]:
    """The plural of the records' only class, if that is one plain word."""
    marks = path[0].marks if path and len(path[0].marks) == 1 else ()
    return [plural(mark) for mark in marks if mark in class_names(mark) and len(mark) <= LONGEST_NOUN]
