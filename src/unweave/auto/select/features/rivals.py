"""Features that compare what the first stages said about several columns and lists."""

from collections.abc import Sequence
from heapq import nlargest
from math import log1p, sqrt, sumprod

from unweave.auto.parameters import FEW, HALF, MOST_COPIES, MOST_RIVALS
from unweave.auto.select.copies import overlap, same_value
from unweave.auto.select.tables import Column, Features, Table
from unweave.features.counting import mean
from unweave.features.labels import label_key


def of_contents(table: Table) -> Features:
    """How much of what is wanted on the pages stands in a list."""
    pages = table.root
    own = _wanted_in(table)
    others = [_wanted_in(other) for other in pages.lists if other is not table]
    outside = sum(column.wanted for column in pages.columns)
    return {
        "wanted_in_list": own,
        "best_in_list": max((column.wanted for column in table.all_columns()), default=0),
        "wanted_in_other_list": max(others, default=0),
        "lead_over_other_lists": own - max(others, default=0),
        "wanted_outside_lists": outside,
        "best_outside_lists": max((column.wanted for column in pages.columns), default=0),
        "share_of_wanted": own / (own + outside + sum(others) or 1),
    }


def _wanted_in(table: Table) -> float:
    return sum(column.wanted for column in table.all_columns())


def compare_facts(pages: Table) -> None:
    """A record has one title, so a column is less likely to be that if another is likelier."""
    for table in pages.nested():
        columns = [column for column in table.columns if column.facts]
        for fact in columns[0].facts if columns else ():
            shares = {column: column.facts[fact] * sqrt(column.worth) for column in columns}
            leaders = nlargest(MOST_COPIES, shares, key=shares.__getitem__)
            for column in columns:
                rivals = (shares[other] for other in leaders if other is not column and other not in column.copies)
                column.leads[fact] = shares[column] - next(rivals, 0)


def of_standing(column: Column, main: Table | None) -> Features:
    """Where it stands beside the main list, and what the first stages said about it."""
    lineage = column.table.lineage()
    in_main = bool(lineage) and lineage[0] is main
    return {
        "worth": column.worth,
        "wanted": column.wanted,
        "page_is_list": main is not None,
        "in_main_list": in_main,
        "below_subject": len(lineage) - in_main if in_main or main is None else -1,
    }


def of_rivals(column: Column, better: Sequence[Column]) -> Features:
    """How far the `better` columns, which have named themselves already, say the same. Each counts by its worth."""
    features: Features = dict.fromkeys(("equals_better", "inside_better", "like_better"), 0)

    def raise_to(name: str, value: float) -> None:
        features[name] = max(features.get(name, 0), value)

    name = next(iter(column.names), "")
    for rival in dict.fromkeys([*better[:MOST_RIVALS], *(copy for copy in column.copies if copy.rank < column.rank)]):
        weight = min(1, rival.worth / HALF)
        own, theirs = overlap(column, rival), overlap(rival, column)
        is_same_kind = rival.kind == column.kind
        are_told_apart = _has_other_label(column, rival)
        raise_to("equals_but_other_label" if are_told_apart else "equals_better", weight * own.equal)
        raise_to(
            "same_value_but_other_label" if are_told_apart else "same_value_as_better",
            weight * same_value(column, rival),
        )
        raise_to("inside_better", weight * own.inside)
        raise_to("words_in_better", weight * own.words)
        raise_to("holds_better", weight * theirs.inside)
        raise_to("like_better", 0 if are_told_apart else weight * min(own.words, theirs.words))
        raise_to("same_kind_like_better", weight * max(own.words, theirs.words) if is_same_kind else 0)
        raise_to("same_kind_as_better", weight if is_same_kind and rival.table is column.table else 0)
        raise_to("inside_better_text", weight * own.inside if rival.kind == "prose" else 0)
        if rival.facts and _share_record(column, rival):
            same_fact = sumprod(column.facts.values(), rival.facts.values())
            raise_to("same_fact_as_better", weight * same_fact)
            raise_to("same_fact_like_better", weight * same_fact * max(own.words, theirs.words))
        if column.caption is rival or (column.around.path and _is_same_element(column, rival)):
            raise_to("same_element_as_better", weight if not column.is_address else 0)
        if name == next(iter(rival.names), None) and _share_record(column, rival):
            raise_to("same_name_as_better", weight * min(column.names[name], rival.names[name]))
            raise_to("fills_gaps_of_better", _share_apart(column, rival))
    return features | {"better_count": log1p(len(better))}


def of_company(column: Column) -> Features:
    """What the first stages said about the columns around it, and about its name."""
    columns = column.table.columns
    near = [each for each in columns[max(0, column.place - 3) : column.place + 4] if each is not column]
    return {
        "fact_lead": max(column.leads.values(), default=0),
        **{f"is_{fact}": share for fact, share in column.facts.items() if share >= FEW},
        "name_confidence": next(iter(column.names.values()), 0),
        "worth_of_neighbours": mean(each.worth for each in near),
        "worth_of_best_neighbour": max((each.worth for each in near), default=0),
        "lead_over_whole": _merit(column) - _merit(column.whole) if column.whole else 2,
        "lead_over_parts": _merit(column) - max(map(_merit, column.parts), default=-1),
        "worth_of_parts": sum(part.worth for part in column.parts if not part.attribute),
        "worth_of_caption": column.caption.worth if column.caption else -1,
        "list_is_main": next((table.main for table in column.table.lineage()), -1),
    }


def _merit(column: Column) -> float:
    return column.worth + column.wanted


def _has_other_label(column: Column, other: Column) -> bool:
    """ "Ordered" and "Shipped" are two facts, even if the samples have the same day for both."""
    labels = {
        label_key(each.label or each.header) for each in (column, other) if not each.is_unseen and not each.attribute
    }
    return len(labels) == 2 and "" not in labels


def _is_same_element(column: Column, other: Column) -> bool:
    return column.table is other.table and (column.around.position, column.around.is_loose) == (
        other.around.position,
        False,
    )


def _share_record(column: Column, other: Column) -> bool:
    """Whether both are about one record, as its values and its lists of single values are."""
    return column.table is other.table or column.table.outer is other.table or other.table.outer is column.table


def _share_apart(column: Column, other: Column) -> float:
    if column.pages is not other.pages:
        return 0
    return len(column.values.keys() - other.values.keys()) / len(column.values)
