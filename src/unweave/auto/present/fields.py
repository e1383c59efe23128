"""Turn located roles into the fields of a template."""

from msgspec.structs import replace

from unweave.auto.roles import Role, Scope
from unweave.auto.rules import SELF, AutoField, Rule


def fields_of(scope: Scope) -> list[AutoField]:
    fields = [_value_field(role) for role in scope.roles]
    if scope.headings and scope.headings.rule:
        for role in scope.headings.roles:
            rule = Rule(scope.headings.rule.select, heading=True, within=role.rule)
            fields.append(AutoField(name="", rule=rule, cut=role.cut))
    fields += map(_list_field, scope.lists)
    return [replace(item, name=f"f{n}") for n, item in enumerate(fields)]


def _value_field(role: Role) -> AutoField:
    return AutoField(
        name="", many=role.read == "lines", label=role.label, rule=role.rule, backup=role.backup, cut=role.cut
    )


def _list_field(scope: Scope) -> AutoField:
    fields = fields_of(scope)
    if (
        len(fields) == 1
        and not fields[0].many
        and scope.rule
        and not scope.rule.otherwise
        and (inner := fields[0].rule)
    ):
        rule = (
            replace(inner, select=scope.rule.select)
            if inner.select == SELF and not scope.run
            else replace(scope.rule, within=inner)
        )
        return AutoField(name="", many=True, label=scope.label, rule=rule, cut=fields[0].cut)
    return AutoField(name="", many=True, label=scope.label, rule=scope.rule, fields=fields)
