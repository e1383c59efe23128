"""Turn located roles into the named fields of a template, the most telling first."""

from unweave.auto.present.furniture import importance
from unweave.auto.present.list_names import list_names
from unweave.auto.present.names import Namer
from unweave.auto.present.words import plural, unique
from unweave.auto.reading import each_of
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import AutoField, Rule
from unweave.core.links import LINK_ATTRIBUTES

Unnamed = tuple[list[str], AutoField]
"""A field, with the names that it could have."""


def fields_of(scope: Scope) -> list[AutoField]:
    namer = Namer(scope)

    def place(role: Role) -> tuple[bool, bool, bool, int]:
        kind = 3 if role.is_unseen else 0 if not role.attribute else 1 if role.attribute in LINK_ATTRIBUTES else 2
        return role is not namer.title, role is not namer.link, 2 * len(role.values) < len(scope.records), kind

    found = [(namer.names(role), _value_field(role)) for role in sorted(scope.roles, key=place)]
    if scope.headings:
        found += _heading_fields(scope.headings)
    lists = sorted(scope.lists, key=importance, reverse=True)
    listed = [_list_field(inner, is_main=not scope.anchors and inner is lists[0]) for inner in lists]
    # The main list is what a user looks for first, so it chooses its name before the values do.
    choosing = [*listed[:1], *found, *listed[1:]]
    for name, (_, item) in zip(unique(choices for choices, _ in choosing), choosing, strict=True):
        item.name = name
    return [item for _, item in (*found, *listed)]


def _value_field(role: Role) -> AutoField:
    label = "" if role.is_unseen else role.label
    return AutoField(name="", many=role.read == "lines", label=label, rule=role.rule, backup=role.backup, cut=role.cut)


def _heading_fields(headings: Scope) -> list[Unnamed]:
    if headings.rule is None:
        return []
    namer = Namer(headings)
    in_group = {"text": "group", "title": "group", "category": "group", "url": "group_url"}
    return [
        (
            [in_group.get(name, name) for name in namer.names(role)],
            AutoField(name="", rule=Rule(headings.rule.select, heading=True, within=role.rule), cut=role.cut),
        )
        for role in headings.roles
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
