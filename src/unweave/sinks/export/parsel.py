"""A wrapper as a Python module of parsel selectors: one function for a page, and one for each kind of record."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from unweave.core.errors import InputError
from unweave.core.method import Template
from unweave.core.schema import FieldPath
from unweave.rules import AutoField, AutoTemplate, Rule, alternatives
from unweave.sinks.export.bundle import bundle
from unweave.sinks.export.selectors import NotExportable, literal, portable_css, selection, tag_of
from unweave.sinks.names import Names

_HEAD = '''"""Selectors exported from an unweave wrapper. They need only parsel, and do not check that a page fits.

In a Scrapy spider: yield {function}(response.text, response.url)
"""'''


def to_parsel(templates: Sequence[Template]) -> tuple[str, list[str]]:
    """The module's source, and a sentence for each field that could not be exported."""
    module = _Module()
    for template in templates:
        if not isinstance(template, AutoTemplate):
            raise InputError("Only a wrapper of the default method has selectors. Learn one without --method.")
        module.add_page(template, "extract" if len(templates) == 1 else f"extract_{template.name}")
    code = "\n\n\n".join(module.functions.values())
    imports, helpers = bundle(code)
    head = _HEAD.format(function=next(iter(module.functions)))
    return f"{head}\n\n{imports}\n\n\n{code}\n\n\n# Helpers\n\n{helpers}\n", module.notes


@dataclass(frozen=True)
class _Scope:
    """The variable that a rule selects from, and its element's tag if that is known."""

    name: str
    tag: str | None


class _Module:
    def __init__(self) -> None:
        self.functions: dict[str, str] = {}
        self.notes: list[str] = []
        self._names = Names()

    def add_page(self, template: AutoTemplate, wish: str) -> None:
        name = self._reserve(wish)
        body = self._dictionary(template.fields, _Scope("page", "html"), ())
        page = "holder = place = page" if _has_headings(template.fields) else "page"
        self.functions[name] = (
            f'def {name}(html: str, url: str = "") -> dict:\n'
            f"    {page} = parse(html)\n    base = base_url(page, url)\n    return {body}"
        )

    def _reserve(self, wish: str) -> str:
        """A free name for a function, which keeps its place in the module while those that it calls are added."""
        name = self._names.claim(re.sub(r"\W+", "_", wish, flags=re.ASCII).rstrip("_"))
        self.functions[name] = ""
        return name

    def _dictionary(self, fields: Sequence[AutoField], scope: _Scope, path: FieldPath) -> str:
        lines = []
        for field in fields:
            try:
                code = f"{self._nested(field, scope, path) if field.fields else _leaf(field, scope)},"
            except NotExportable as reason:
                code = f"{'[]' if field.many else None},  # Not exported: {reason}."
                self.notes.append(f"The field {'.'.join((*path, field.name))} is not exported: {reason}.")
            lines.append(f"        {literal(field.name)}: {code}\n")
        return f"{{\n{''.join(lines)}    }}"

    def _nested(self, field: AutoField, scope: _Scope, path: FieldPath) -> str:
        rules = [*alternatives(field.rule), *alternatives(field.backup)]
        found = " or ".join(_records(rule, scope) for rule in rules)
        tags = {None if rule.within else _tag_of_record(rule) for rule in rules} or {scope.tag}
        inner = _Scope("node", tags.pop() if len(tags) == 1 else None)
        has_headings = _has_headings(field.fields)
        name = self._reserve(f"read_{field.name}")
        body = self._dictionary(field.fields, inner, (*path, field.name))
        self.functions[name] = f"def {name}(node, base{', holder, place' * has_headings}):\n    return {body}"
        if not rules:
            return "[]" if field.many else f"{name}({scope.name}, base{', holder, place' * has_headings})"
        if has_headings:
            # A record may be a copy, so its heading is sought from the element that was selected.
            places = " or ".join(_records(rule, scope, whole=False) for rule in rules)
            records = f"records({name}(item, base, {scope.name}, at) for item, at in zip({found}, {places}))"
        else:
            records = f"records({name}(item, base) for item in {found})"
        return records if field.many else f"next(iter({records}), None)"


def _has_headings(fields: Sequence[AutoField]) -> bool:
    """A field without a rule only groups others, which stand in the same record."""
    return any(field.rule.heading if field.rule else _has_headings(field.fields) for field in fields)


def _tag_of_record(rule: Rule) -> str | None:
    return "unweave-run" if rule.run else tag_of(rule)


def _records(rule: Rule, scope: _Scope, *, whole: bool = True) -> str:
    """Code for the records of `rule`, or unless `whole` for the elements that stand for them."""
    if rule.within is None:
        return _places(rule, scope, as_records=whole)
    outer = _Scope(f"in_{scope.name}", _tag_of_record(rule))
    inner = " or ".join(_records(choice, outer, whole=whole) for choice in alternatives(rule.within))
    return f"[item for {outer.name} in {_places(rule, scope, as_records=True)} for item in {inner}]"


def _places(rule: Rule, scope: _Scope, *, as_records: bool = False) -> str:
    """Code for all that `rule` itself points at."""
    path = ", ".join(map(literal, rule.json))
    if rule.json and rule.kind == "self":
        return f"follow([{scope.name}], [{path}])"
    if rule.heading:
        return f"above(place, {selection('holder', rule, None)})"
    found = selection(scope.name, rule, scope.tag)
    if rule.json:
        return f"in_json({found}, {path})"
    if as_records and (run := rule.run):
        return f"runs({found}, {literal(run.tags)}, {run.longest}{f', lead={literal(run.lead)}' * bool(run.lead)})"
    return f"rows({found})" if as_records and tag_of(rule) == "tr" else found


def _leaf(field: AutoField, scope: _Scope) -> str:
    if field.rule is None:
        return "[]" if field.many else "None"
    if field.many:
        return " or ".join(_all_values(field, rule, scope) for rule in alternatives(field.rule))
    return _finished(field, _one_value(field.rule, scope))


def _one_value(rule: Rule, scope: _Scope) -> str:
    choices = []
    for choice in alternatives(rule):
        is_scope = choice.kind == "self" and not (choice.json or choice.heading or choice.within)
        found = scope.name if is_scope else _places(choice, scope)
        if choice.within:
            inner = _Scope(f"inner_{scope.name}", tag_of(choice))
            choices.append(f"next(({_one_value(choice.within, inner)} for {inner.name} in {found}), None)")
        else:
            choices.append(f"json_value({found})" if choice.json else _reading(choice, found))
    return " or ".join(choices)


def _all_values(field: AutoField, rule: Rule, scope: _Scope) -> str:
    found = _places(rule, scope, as_records=rule.within is not None)
    if rule.read == "lines":
        found, value = f"lines({found})", "item"
    elif rule.within:
        value = _one_value(rule.within, _Scope("item", _tag_of_record(rule)))
    else:
        value = "json_text(item)" if rule.json else _reading(rule, "item")
    if rule.split and rule.read != "lines":
        found, value = f"split(({value} for item in {found}), {literal(rule.split)})", "item"
    return f"values({_finished(field, value)} for item in {found})"


def _reading(rule: Rule, found: str) -> str:
    if rule.attribute:
        return f"attribute({found}, {literal(rule.attribute)})"
    if rule.read in ("text", "lines"):
        return f"text({found})"
    stop = f", {literal(portable_css(rule.stop))}" if rule.stop else ""
    return f"own_text({found}{stop})" if rule.read == "own" else f"loose_text({found}, {literal(rule.read)}{stop})"


def _finished(field: AutoField, value: str) -> str:
    if cut := field.cut:
        return f"piece({value}, {literal(cut.words)}{f', {cut.piece}, free={cut.free}' * bool(cut.piece or cut.free)})"
    return f"link({value}, base)" if field.rule and field.rule.is_link else value
