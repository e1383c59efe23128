"""Turn the chosen columns into the fields of a template."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from unweave.auto.select.tables import Column, Origins, Table
from unweave.auto.slots import Scope
from unweave.core.schema import FieldPath
from unweave.rules import AutoField, Rule, each_of

type Names = Mapping[Column | Table, str]
"""Columns and lists with their names, in the order of the output."""


def fields_of(
    table: Table, origins: Origins, names: Names, main: Table | None = None, tidy: bool = True
) -> list[AutoField]:
    """With `tidy`, records that hold only one value, or only one list, make no level of their own."""
    fields = []
    own = {*table.columns, *table.lists}
    for part in filter(own.__contains__, names):
        if isinstance(part, Column):
            fields.append(value_field(part, origins, names[part]))
        elif inner := fields_of(part, origins, names, tidy=tidy):
            whole = list_field(origins.scopes[part], names[part], inner, main=part is main)
            fields.append(_tidied(whole, origins.scopes[part]) if tidy and len(inner) == 1 else whole)
    return fields


def path_of(part: Column | Table, names: Names) -> FieldPath:
    """Where it stands among all candidates."""
    steps: Sequence[Column | Table] = [*part.table.lineage(), part] if isinstance(part, Column) else part.lineage()
    return tuple(names[step] for step in steps)


def value_field(column: Column, origins: Origins, name: str) -> AutoField:
    slot, headings = origins.slots[column], origins.scopes[column.table].headings
    if column.is_heading and headings and headings.rule:
        rule = Rule(heading=True, within=slot.rule).selecting_as(headings.rule)
        return AutoField(name=name, rule=rule, cut=slot.cut)
    label = "" if slot.is_unseen else slot.label
    return AutoField(
        name=name,
        many=column.is_many,
        label=label,
        rule=_with_fallback(column, origins),
        backup=slot.backup,
        cut=slot.cut,
    )


def list_field(scope: Scope, name: str, fields: list[AutoField], main: bool) -> AutoField:
    return AutoField(
        name=name, many=True, main=main, label=scope.label, rule=scope.rule, backup=scope.backup, fields=fields
    )


def list_of_values(scope: Scope, only: AutoField, name: str) -> AutoField | None:
    if only.many or only.rule is None or only.rule.heading or scope.rule is None:
        return None
    return AutoField(name=name, many=True, label=scope.label, rule=each_of(scope.rule, only.rule), cut=only.cut)


def _tidied(whole: AutoField, scope: Scope) -> AutoField:
    [only], rule = whole.fields, whole.rule
    if rule is None or rule.thread:
        return whole
    if not only.fields:
        return list_of_values(scope, only, whole.name) or whole
    can_join = only.rule and not (rule.json or rule.otherwise or only.rule.thread)
    if can_join and not any(field.rule and field.rule.heading for field in only.fields):
        return replace(whole, rule=replace(rule, within=only.rule), backup=None, fields=only.fields)
    return whole


def _with_fallback(column: Column, origins: Origins) -> Rule | None:
    """Read the page's metadata where the markup fails, if every sample had the same value in both."""
    rule = origins.slots[column].rule
    if rule is None or rule.otherwise or rule.is_link or column.is_unseen or column.cut_words or column.table.outer:
        return rule
    twins = (copy for copy in column.copies if copy.is_unseen and not copy.cut_words and copy.table is column.table)
    twin = next((copy for copy in twins if copy.values == column.values and len(copy.values) == len(copy.pages)), None)
    return replace(rule, otherwise=origins.slots[twin].rule) if twin else rule
