"""Lines of plain text that have the delimiters of a record and are none, such as the header of a table.

No delimiter can rule them out, except by memorising its examples. So they are known by their values.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from unweave.islands.learner import Inconsistent
from unweave.islands.marked import MarkedText
from unweave.islands.marking import Task
from unweave.islands.scanning import Row
from unweave.islands.template import Outlier, is_outlier, values_at
from unweave.islands.wrappers import IslandWrapper

# A header, its underline and a few totals. More than that are records of another kind, which need a delimiter.
_MOST_OUTLIERS = 6

type _Induce = Callable[[Sequence[MarkedText]], IslandWrapper]


def induce_with_outliers(task: Task, induce: _Induce) -> tuple[IslandWrapper, list[Outlier]]:
    """A wrapper for the lines of a list, and the tuples that it finds which are no records."""
    outliers: list[Outlier] = []
    try:
        wrapper = induce(task.examples)
    except Inconsistent:
        if not (excused := _with_exceptions(task.examples, induce)):
            raise
        wrapper, outliers = excused
    else:
        excused = _with_exceptions(task.examples, induce) if _alternatives(wrapper) else None
        if excused and _alternatives(excused[0]) < _alternatives(wrapper):
            wrapper, outliers = excused
    headers = (header for example in task.examples for header in _headers(example, wrapper, task.columns))
    return wrapper, list(
        dict.fromkeys([*outliers, *(header for header in headers if not is_outlier(header, outliers))])
    )


def _with_exceptions(examples: Sequence[MarkedText], induce: _Induce) -> tuple[IslandWrapper, list[Outlier]] | None:
    """A wrapper for the marked records alone, if what else it finds and the examples deny can be listed."""
    if not any(example.complete or example.wrong for example in examples):
        return None
    try:
        wrapper = induce([MarkedText(example.text, example.rows) for example in examples])
    except Inconsistent:
        return None
    outliers = list(dict.fromkeys(outlier for example in examples for outlier in _denied(example, wrapper)))
    denies_a_record = any(is_outlier(values_at(each.text, row), outliers) for each in examples for row in each.rows)
    return None if denies_a_record or len(outliers) > _MOST_OUTLIERS else (wrapper, outliers)


def _denied(example: MarkedText, wrapper: IslandWrapper) -> Iterator[Outlier]:
    for row in wrapper.spans(example.text):
        wrong = tuple(span if (index, span) in example.wrong else None for index, span in enumerate(row))
        if any(wrong):
            yield values_at(example.text, wrong)
        elif example.complete and not _is_marked(example, row):
            # The numbers of a total differ from page to page, and its words do not.
            values = values_at(example.text, row)
            words = tuple(None if _has(str.isdigit, value) else value for value in values)
            yield words if any(words) else values


def _headers(example: MarkedText, wrapper: IslandWrapper, columns: Sequence[str]) -> Iterator[Outlier]:
    """Of the rows before the first marked one, those of mere lines and the one that names the columns."""
    rows = list(wrapper.spans(example.text))
    values = [values_at(example.text, row) for row in rows]
    leading = len(list(takewhile(lambda row: not _is_marked(example, row), rows))) if example.rows else 0
    records = [record for record in values[1:] if _has(str.isalnum, *record)]
    for number, record in enumerate(values[:leading]):
        if all(record) and (not _has(str.isalnum, *record) or (not number and _is_header(record, columns, records))):
            yield record


def _is_header(first: Outlier, columns: Sequence[str], records: Sequence[Outlier]) -> bool:
    """Whether `first` holds the names that the examples gave, or only words above several columns of numbers."""
    named = sum((value or "").casefold() == name.casefold() for value, name in zip(first, columns, strict=True))
    numeric = sum(all(_has(str.isdigit, value) for value in column if value) for column in zip(*records, strict=True))
    # One word above numbers, or the same word twice, may be a record's "n/a". One name may be chance.
    return not _has(str.isdigit, *first) and len(set(first)) == len(first) and named + numeric >= 2


def _has(test: Callable[[str], bool], *values: str | None) -> bool:
    return any(map(test, "".join(filter(None, values))))


def _is_marked(example: MarkedText, row: Row) -> bool:
    return any(span == row[index] for _, index, span in example.marks())


def _alternatives(wrapper: IslandWrapper) -> int:
    return sum(len(island.left) + len(island.right) - 2 for island in wrapper.islands)
