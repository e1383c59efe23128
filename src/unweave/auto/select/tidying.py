"""Remove the lists that selection has emptied."""

from unweave.auto.discover.lists import lifted
from unweave.auto.locate import locate_list
from unweave.auto.slots import Scope


def drop_empty_lists(scope: Scope) -> None:
    for inner in scope.lists:
        drop_empty_lists(inner)
    scope.lists = [inner for inner in scope.lists if inner.slots or inner.lists]


def unwrap_lists(scope: Scope) -> None:
    """Replace each list whose records are left with one inner list and nothing else by that list."""
    for place, outer in enumerate(scope.lists):
        unwrap_lists(outer)
        if not outer.slots and (inner := lifted(outer)):
            locate_list(inner, scope.records)
            if inner.headings:
                locate_list(inner.headings, scope.records)
            scope.lists[place] = inner if inner.rule else outer
