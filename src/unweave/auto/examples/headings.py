"""Fields whose value stands above the records, in a heading that they share."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.auto.examples.cases import Case
from unweave.auto.examples.occurrences import kindred, peers
from unweave.auto.examples.values import value_field
from unweave.auto.locate import locate_list
from unweave.auto.slots import Scope
from unweave.rules import AutoField, Rule


def heading_field(name: str, records: Sequence[Case], outer: Scope) -> AutoField | None:
    """The field for `name` if most of the example `records` do not hold its value themselves."""
    given = [(case, case.holder, values[0]) for case in records if (values := case.values(name))]
    if 2 * sum(bool(case.index.find(value)) for case, _, value in given) >= len(given):
        return None
    for group in kindred([holder.index.find(value) for _, holder, value in given]):
        seen = [
            (case, holder, element)
            for (case, holder, _), occurrence in zip(given, group, strict=True)
            if occurrence and (element := occurrence.body_element)
        ]
        owners = {peer: holder.number for _, holder, element in seen for peer in peers(element, holder.place)}
        if not owners:
            continue
        headings = Scope(list(owners), [], list(owners), list(owners.values()), judged=set(owners.values()))
        locate_list(headings, outer.records)
        cases = [
            Case(headings.records.index(element), element, case.document, case.data, clicks=holder.clicks)
            for case, holder, element in seen
        ]
        if headings.rule and (inner := value_field(name, headings, cases)):
            return replace(inner, rule=Rule(heading=True, within=inner.rule).selecting_as(headings.rule), backup=None)
    return None
