"""Other ways to read the new pages than learning chose. The old wrapper's way must be among the candidates."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeGuard

from msgspec.structs import replace

from unweave.core.schema import walk
from unweave.rules import AutoField, AutoTemplate, Cut, Rule, each_of

_WHOLE_PAGE = Rule("html")
_FIELDS_OF_SMALL_RECORD = 5


def with_alternatives(template: AutoTemplate, old_cuts: Sequence[Cut]) -> AutoTemplate:
    """`template` with each text also uncut and cut in the old ways, and each list also at other depths."""
    numbers = count()
    fields = _with_cuts(template.fields, old_cuts, numbers)
    others = [other for field in fields if field.many and field.fields for other in _other_depths(field)]
    others += [other for field in fields if field.many and field.fields for other in _as_values(field)]
    return replace(template, fields=[*fields, *(_renamed(other, numbers) for other in others)])


def cuts_in(fields: Sequence[AutoField]) -> list[Cut]:
    return list(dict.fromkeys(field.cut for _, field in walk(fields) if isinstance(field, AutoField) and field.cut))


def _with_cuts(fields: Sequence[AutoField], cuts: Sequence[Cut], numbers: Iterator[int]) -> list[AutoField]:
    found = [replace(each, fields=_with_cuts(each.fields, cuts, numbers)) if each.fields else each for each in fields]
    known = {(field.rule, field.cut) for field in fields}
    for field in fields:
        if field.rule and not field.fields:
            for cut in (None, *(cut for cut in cuts if _may_apply(cut, field))):
                if (field.rule, cut) not in known:
                    known.add((field.rule, cut))
                    found.append(_renamed(replace(field, cut=cut), numbers))
    return found


def _may_apply(cut: Cut, field: AutoField) -> bool:
    """Whether the words of `cut` stand in the field's texts, or around them."""
    around = "".join(field.cut.words) if field.cut else ""
    words = [word.strip() for word in cut.words if word.strip()]
    return bool(words) and any(all(word in around + sample for word in words) for sample in field.samples)


def _renamed(field: AutoField, numbers: Iterator[int]) -> AutoField:
    # No learned name has a space.
    return replace(field, name=f"{field.name} {next(numbers)}")


def _other_depths(outer: AutoField) -> Iterator[AutoField]:
    """A redesign may deal one list out into rows, or gather rows into one."""
    if not _is_plain_css(outer.rule):
        return
    yield AutoField(name=outer.name, many=True, rule=_WHOLE_PAGE, fields=[outer])
    if outer.rule.run:
        return
    for inner in outer.fields:
        if inner.many and inner.fields and _is_plain_css(inner.rule):
            yield replace(inner, rule=replace(outer.rule, within=inner.rule), backup=None)


def _as_values(outer: AutoField) -> Iterator[AutoField]:
    """Each field of a small record as a list of single values, which is all that a wrapper may have kept of it."""
    if _is_plain_css(outer.rule) and not outer.rule.columns and len(outer.fields) <= _FIELDS_OF_SMALL_RECORD:
        for inner in outer.fields:
            if inner.rule and not (inner.many or inner.fields or inner.rule.heading or outer.rule.thread):
                rule = each_of(outer.rule, inner.rule)
                yield replace(inner, name=outer.name, label=outer.label, many=True, rule=rule, backup=None)


def _is_plain_css(rule: Rule | None) -> TypeGuard[Rule]:
    return rule is not None and rule.kind == "css" and not (rule.json or rule.otherwise or rule.within)
