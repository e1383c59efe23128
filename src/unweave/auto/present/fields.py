"""Turn located roles into the named fields of a template, the most telling first."""

from msgspec.structs import replace

from unweave.auto.present.furniture import bulk
from unweave.auto.present.names import list_names, role_names, title_role, unique
from unweave.auto.reading import each_of
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import AutoField, Rule
from unweave.core.links import LINK_ATTRIBUTES

Unnamed = tuple[list[str], AutoField]


def fields_of(scope: Scope) -> list[AutoField]:
    title = title_role(scope, scope.roles)
    roles = sorted(
        scope.roles,
        key=lambda role: (role is not title, _is_secondary(role), 2 * len(role.values) < len(scope.records)),
    )
    names = role_names(scope, roles)
    found = [(names[role], _value_field(role)) for role in roles]
    if scope.headings:
        found += _heading_fields(scope.headings)
    lists = sorted(scope.lists, key=lambda inner: -bulk(inner))
    found += (_list_field(inner, is_main=not scope.anchors and inner is lists[0]) for inner in lists)
    return [
        replace(item, name=name) for name, (_, item) in zip(unique(choices for choices, _ in found), found, strict=True)
    ]


def _is_secondary(role: Role) -> int:
    """Text comes first, then links and pictures, then what the reader does not see."""
    return 3 if role.is_unseen else 0 if not role.attribute else 1 if role.attribute in LINK_ATTRIBUTES else 2


def _value_field(role: Role) -> AutoField:
    label = "" if role.is_unseen else role.label
    return AutoField(name="", many=role.read == "lines", label=label, rule=role.rule, backup=role.backup, cut=role.cut)


def _heading_fields(headings: Scope) -> list[Unnamed]:
    if headings.rule is None:
        return []
    names = role_names(headings, headings.roles)
    return [
        (
            ["group" if name in ("text", "title") else "group_url" if name == "url" else name for name in names[role]],
            AutoField(name="", rule=Rule(headings.rule.select, heading=True, within=role.rule), cut=role.cut),
        )
        for role in headings.roles
    ]


def _list_field(scope: Scope, is_main: bool) -> Unnamed:
    fields = fields_of(scope)
    only = fields[0]
    if len(fields) > 1 or only.many or only.rule is None or only.rule.heading:
        return list_names(scope, is_main, ""), AutoField(
            name="", many=True, label=scope.label, rule=scope.rule, backup=scope.backup, fields=fields
        )
    rule = scope.rule and each_of(scope.rule, only.rule)
    return list_names(scope, False, only.name), AutoField(
        name="", many=True, label=scope.label, rule=rule, cut=only.cut
    )
