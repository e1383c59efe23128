"""A wrapper as a Python module that needs only parsel: its fields, a line each, and the interpreter that reads them."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from unweave.core.errors import InputError
from unweave.core.method import Template
from unweave.core.schema import FieldPath, walk
from unweave.core.values import currencies
from unweave.rules import AutoField, AutoTemplate, Rule, alternatives
from unweave.sinks.export.bundle import bundle
from unweave.sinks.export.selectors import NotExportable, portable
from unweave.sinks.names import Names

_HEAD = '''"""Selectors exported from an unweave wrapper. They need only parsel, and do not check that a page fits.

In a Scrapy spider: yield {function}(response.text, response.url)
"""'''
_FUNCTION = """def {name}(html: str, url: str = "") -> dict:
    return _{name}()(html, url)


@cache
def _{name}():
    return page_reader({fields})"""
_INDENT = "    "


def to_parsel(templates: Sequence[Template]) -> tuple[str, list[str]]:
    """The module's source, and a sentence for each field that could not be exported."""
    functions, notes, names = {}, list[str](), Names()
    for template in templates:
        if not isinstance(template, AutoTemplate):
            raise InputError("Only a wrapper of the default method has selectors. Learn one without --method.")
        wish = "extract" if len(templates) == 1 else f"extract_{template.name}"
        name = names.claim(re.sub(r"\W+", "_", wish, flags=re.ASCII).rstrip("_"))
        functions[name] = _FUNCTION.format(name=name, fields=_fields(template.fields, (), notes))
    code = "\n\n\n".join(functions.values())
    imports, interpreter = bundle(code, _unused_modules(templates))
    interpreter += f"\n\n\nCURRENCIES = frozenset({_literal(tuple(sorted(currencies())))})"
    head = _HEAD.format(function=next(iter(functions)))
    return f"{head}\n\n{imports}\n\n\n{code}\n\n\n# How the rules above are read\n\n\n{interpreter}\n", notes


def _unused_modules(templates: Sequence[Template]) -> set[str]:
    """The parts of the interpreter that these rules never reach. Without them an export is much shorter."""
    fields = [item for template in templates for _, item in walk(template.fields) if isinstance(item, AutoField)]
    rules = [rule for item in fields for rule in (*_parts(item.rule), *_parts(item.backup))]
    is_used = {
        "unweave.core.pictures": any(rule.read == "picture" for rule in rules),
        "unweave.rules.cuts": any(item.cut for item in fields),
        "unweave.rules.embedded": any(rule.json for rule in rules),
        "unweave.rules.markdown": False,
        "unweave.rules.siblings": any(item.fields for item in fields) or any(rule.within for rule in rules),
        "unweave.rules.threads": any(item.thread_number for item in fields) or any(rule.thread for rule in rules),
    }
    return {module for module, used in is_used.items() if not used}


def _parts(rule: Rule | None) -> Iterator[Rule]:
    for each in alternatives(rule):
        yield each
        yield from _parts(each.within)


def _fields(fields: Sequence[AutoField], path: FieldPath, notes: list[str]) -> str:
    indent = _INDENT * (len(path) + 1)
    lines = "".join(f"{indent}{_INDENT}{_field(item, (*path, item.name), notes)}\n" for item in fields)
    return f"[\n{lines}{indent}]"


def _field(item: AutoField, path: FieldPath, notes: list[str]) -> str:
    try:
        rule, backup = portable(item.rule), portable(item.backup)
    except NotExportable as reason:
        notes.append(f"The field {'.'.join(path)} is not exported: {reason}.")
        return f"AutoField({_literal(item.name)}, many={item.many}),  # Not exported: {reason}."
    parts = {"rule": rule, "backup": backup, "cut": item.cut, "many": item.many, "thread_number": item.thread_number}
    arguments = [_literal(item.name), *(f"{key}={_literal(value)}" for key, value in parts.items() if value)]
    if item.fields:
        arguments.append(f"fields={_fields(item.fields, path, notes)}")
    return f"AutoField({', '.join(arguments)}),"


def _literal(value: object) -> str:
    """`value` as Python source. All text of a wrapper enters the code through here."""
    if isinstance(value, Struct):
        given = (each.name for each in structs.fields(value) if getattr(value, each.name) != each.default)
        return f"{type(value).__name__}({', '.join(f'{name}={_literal(getattr(value, name))}' for name in given)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' if len(value) == 1 else ''})"
    written = repr(value)
    return f'"{written[1:-1]}"' if isinstance(value, str) and '"' not in value else written
