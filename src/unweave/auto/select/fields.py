"""Turn located slots into the named fields of a template, the most telling first."""

from unweave.auto.select.boilerplate import importance
from unweave.auto.select.list_names import list_names
from unweave.auto.select.names import Namer
from unweave.auto.select.words import plural, unique
from unweave.auto.slots import Scope, Slot
from unweave.core.links import LINK_ATTRIBUTES
from unweave.rules import AutoField, Rule, each_of

Unnamed = tuple[list[str], AutoField]
"""A field, with the names that it could have."""


def fields_of(scope: Scope) -> list[AutoField]:
    namer = Namer(scope)

    def place(slot: Slot) -> tuple[bool, bool, bool, int]:
        kind = 3 if slot.is_unseen else 0 if not slot.attribute else 1 if slot.attribute in LINK_ATTRIBUTES else 2
        return slot is not namer.title, slot is not namer.link, 2 * len(slot.values) < len(scope.records), kind

    found = [(namer.names(slot), _value_field(slot)) for slot in sorted(scope.slots, key=place)]
    if scope.headings:
        found += _heading_fields(scope.headings)
    lists = sorted(scope.lists, key=importance, reverse=True)
    listed = [_list_field(inner, is_main=not scope.anchors and inner is lists[0]) for inner in lists]
    # The main list is what a user looks for first, so it chooses its name before the values do.
    choosing = [*listed[:1], *found, *listed[1:]]
    for name, (_, item) in zip(unique(choices for choices, _ in choosing), choosing, strict=True):
        item.name = name
    return [item for _, item in (*found, *listed)]


def _value_field(slot: Slot) -> AutoField:
    label = "" if slot.is_unseen else slot.label
    return AutoField(name="", many=slot.read == "lines", label=label, rule=slot.rule, backup=slot.backup, cut=slot.cut)


def _heading_fields(headings: Scope) -> list[Unnamed]:
    if headings.rule is None:
        return []
    namer = Namer(headings)
    in_group = {"text": "group", "title": "group", "category": "group", "url": "group_url"}
    return [
        (
            [in_group.get(name, name) for name in namer.names(slot)],
            AutoField(name="", rule=Rule(heading=True, within=slot.rule).selecting_as(headings.rule), cut=slot.cut),
        )
        for slot in headings.slots
    ]


def _rename_echoes(fields: list[AutoField], name: str, scope: Scope) -> None:
    """Mend names that only repeat the list's: "genres" holds names, and "comments" holds replies."""
    is_links = bool(scope.label) and {item.name for item in fields} <= {"title", "text", "url"}
    for item in fields:
        echoes = name in (item.name, plural(item.name))
        if item.fields:
            better = "replies" if echoes and name in ("comments", "posts") else item.name
        elif item.rule and item.rule.attribute in LINK_ATTRIBUTES:
            continue
        else:
            better = "name" if echoes or (is_links and item.name != "url") else item.name
        if all(other.name != better for other in fields):
            item.name = better


def _list_field(scope: Scope, is_main: bool) -> Unnamed:
    fields = fields_of(scope)
    only = fields[0]
    if len(fields) > 1 or only.many or only.rule is None or only.rule.heading:
        records = AutoField(name="", many=True, label=scope.label, rule=scope.rule, backup=scope.backup, fields=fields)
        names = list_names(scope, is_main)
        _rename_echoes(fields, names[0], scope)
        return names, records
    rule = scope.rule and each_of(scope.rule, only.rule)
    return list_names(scope, False, only.name), AutoField(
        name="", many=True, label=scope.label, rule=rule, cut=only.cut
    )
