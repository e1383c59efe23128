"""All that a page says about what a column is, sorted by where it says so."""

from collections import Counter
from collections.abc import Callable, Iterable

from unweave.auto.parameters import HALF, NEIGHBOUR_LEVELS
from unweave.auto.select.tables import Column, Evidence
from unweave.auto.select.vocabulary import Mentions, fact_kinds, held_by, marked_by, named_by, stems
from unweave.features.counting import glance
from unweave.features.markup import is_utility

# The words that tell a value's fact stand early in it.
_VALUE_START = 80


def gather_evidence(column: Column) -> dict[str, Evidence]:
    """An attribute shares the label and the markup of the text beside it, and a value those of its copies."""
    around, listed = column.around, column.table.around
    others = (each for each in column.table.columns if not each.attribute and each is not (column.caption or column))
    # A list's heading names its values only if they are all that its records show.
    fills_list = column.table.outer is not None and all(each.whole is column or column.whole is each for each in others)
    captioned = [column, column.caption] if column.caption else [column]
    parents = around.path[len(column.wrappers) :][: NEIGHBOUR_LEVELS - 1]
    copies = [text for copy in column.copies for text in (*_keys(copy), *_labels(copy))]
    return {
        "label": _evidence((text for each in captioned for text in _labels(each)), named_by),
        "key": _evidence(_keys(column), named_by),
        "marks": _evidence((mark for each in captioned for mark in _marks(each)), marked_by),
        "parent": _evidence((mark for each in parents for mark in each.marks if not is_utility(mark)), marked_by),
        "before": _evidence([around.before, around.tooltip], named_by),
        "after": _evidence([around.after], named_by),
        "icon": _evidence(around.icon.split(), marked_by),
        "heading": _evidence([around.heading, column.section], named_by),
        "list": _evidence([column.table.label, listed.before, listed.heading] if fills_list else [], named_by),
        "caption": _evidence([around.caption], named_by),
        "copies": _evidence(copies, named_by),
        "copy_marks": _evidence((mark for copy in column.copies for mark in _marks(copy)), marked_by),
        "values": _in_values(column),
    }


def _labels(column: Column) -> list[str]:
    return [] if column.is_unseen else [column.label, column.header]


def _keys(column: Column) -> list[str]:
    """What the page declares it as, for machines."""
    if column.is_unseen:
        steps = column.label.split()
        return [" ".join(steps[-2:]), *steps[-1:]]
    own = [column.attribute.removeprefix("data-")] if column.attribute.startswith(("data-", "id")) else []
    return [*(each.declared.rpartition(":")[2] for each in column.wrappers), *own]


def _marks(column: Column) -> list[str]:
    return [mark for each in column.wrappers for mark in each.marks if not is_utility(mark)]


def _evidence(texts: Iterable[str], lookup: Callable[[str], Mentions]) -> Evidence:
    distinct = [text for text in dict.fromkeys(texts) if stems(text)]
    facts: Mentions = {}
    for text in distinct:
        for fact, share in lookup(text).items():
            if fact_kinds()[fact]:
                facts[fact] = max(share, facts.get(fact, 0))
    return Evidence(distinct, frozenset(stem for text in distinct for stem in stems(text)), facts)


def _in_values(column: Column) -> Evidence:
    """The words that most values share, and the share of the values that have a word of each fact."""
    starts = [value[:_VALUE_START] for value in glance(column.some_values)]
    shared = Counter(stem for start in starts for stem in set(stems(start)))
    facts = Counter(fact for start in starts for fact in held_by(start))
    for fact in held_by(" ".join(column.cut_words[column.piece :][:2])):
        facts[fact] = len(starts)
    usual = frozenset(stem for stem, count in shared.items() if count > max(1, HALF * len(starts)))
    return Evidence([], usual, {fact: count / len(starts) for fact, count in facts.items() if 4 * count > len(starts)})
