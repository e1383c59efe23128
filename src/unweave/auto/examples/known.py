"""Teach some fields of a template whose lists and other fields stay as they are."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.auto.discover.explore import scope_of
from unweave.auto.discover.nodes import Node
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.rules import AutoField, Rule, all_values, record_finder


def known_list(field: AutoField, scope: Scope) -> Scope:
    """The records that the list `field` has in `scope`."""
    pairs = [
        (owner, anchor)
        for owner, found in enumerate(map(record_finder(field), scope.records))
        for anchor in found.anchors
    ]
    if pairs and type(pairs[0][1]) is Element:
        inner = scope_of(
            [Node(anchor, owner) for owner, anchor in pairs], scope, field.rule.run if field.rule else None
        )
    else:
        owners = [owner for owner, _ in pairs]
        inner = Scope([record for _, record in pairs], [scope.pages[owner] for owner in owners], [], owners)
    inner.rule, inner.backup = field.rule, field.backup
    return inner


def grafted(known: Sequence[AutoField], taught: Sequence[AutoField]) -> list[AutoField]:
    """`known`, with each of `taught` in the place of its namesake, or else at the end."""
    return list(({field.name: field for field in known} | {field.name: field for field in taught}).values())


def for_longer_records(field: AutoField, before: Scope, after: Scope) -> AutoField:
    """`field`, as it must be to give the same values once its records have taken in their siblings."""

    def moved(rule: Rule | None) -> Rule | None:
        if rule is None or rule.heading:
            return rule
        values = all_values(rule)
        if [*map(values, before.records)] == [*map(values, after.records)]:
            return rule
        return Rule(f":scope > :nth-child({len(after.run.lead) + 1 if after.run else 1})", within=rule)

    return replace(field, rule=moved(field.rule), backup=moved(field.backup))
