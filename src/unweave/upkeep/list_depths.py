"""A redesign may deal one list out into rows, or gather rows into one. The old nesting must be kept all the same."""

from collections.abc import Iterator
from typing import TypeGuard

from msgspec.structs import replace

from unweave.rules import AutoField, AutoTemplate, Rule

_WHOLE_PAGE = Rule("html")


def with_other_depths(template: AutoTemplate) -> AutoTemplate:
    """`template` with each of its lists also one level flatter and one level deeper."""
    others = [other for field in template.fields if field.many and field.fields for other in _other_depths(field)]
    # No learned name has a space.
    named = [replace(other, name=f"nesting {number}") for number, other in enumerate(others)]
    return replace(template, fields=[*template.fields, *named])


def _other_depths(outer: AutoField) -> Iterator[AutoField]:
    if not _is_plain_css(outer.rule):
        return
    yield AutoField(name=outer.name, many=True, rule=_WHOLE_PAGE, fields=[outer])
    if outer.rule.run:
        return
    for inner in outer.fields:
        if inner.many and inner.fields and _is_plain_css(inner.rule):
            yield replace(inner, rule=replace(outer.rule, within=inner.rule), backup=None)


def _is_plain_css(rule: Rule | None) -> TypeGuard[Rule]:
    return rule is not None and rule.kind == "css" and not (rule.json or rule.otherwise or rule.within)
