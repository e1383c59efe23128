"""The source of the interpreter, gathered so that exported code stands alone and still reads as unweave does."""

import ast
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from unweave.core.wording import numbered

_RUNTIME = f"{__package__}.runtime"
_FOR_TOOLS = re.compile(r"  # (?:type:|noqa).*")


class _Name(NamedTuple):
    """A name in a module, or with none the module itself."""

    module: str
    name: str | None


class _Module(NamedTuple):
    lines: list[str]
    definitions: dict[str, ast.stmt]
    imports: dict[str, _Name]


def bundle(code: str, left_out: Container[str]) -> tuple[str, str]:
    """The imports and the definitions that `code` needs from the runtime module, at first or second hand.

    The code never calls into the modules that are `left_out`.
    """
    names: dict[_Name, str] = {}
    own = {node.name for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)}
    pending = [(_RUNTIME, node.id) for node in _global_names(ast.parse(code)) if node.id not in own]
    for module, name in pending:
        if (origin := _origin(module, name, left_out)) and origin not in names:
            # Two modules may each have their own thing of one name.
            names[origin] = next(
                free for free in numbered(origin.name or name) if free not in own and free not in names.values()
            )
            if _is_ours(origin.module) and origin.name:
                definition = _read(origin.module).definitions[origin.name]
                pending += ((origin.module, node.id) for node in _uses(definition))
    modules = _in_order_of_import({origin.module for origin in names if _is_ours(origin.module)})
    sources = (
        _source(module, definition, names, left_out)
        for module in modules
        for definition in dict.fromkeys(
            node for name, node in _read(module).definitions.items() if _Name(module, name) in names
        )
    )
    return _import_lines(names), "\n\n\n".join(sources)


def _is_ours(module: str) -> bool:
    return module.startswith("unweave.")


def _origin(module: str, name: str, left_out: Container[str]) -> _Name | None:
    """Where a name of `module` is defined. The runtime stands in for what needs a library. None is a built-in."""
    if module in left_out:
        return _Name(_RUNTIME, "not_needed")
    has_stand_in = name in _read(_RUNTIME).definitions
    if name in _read(module).definitions:
        return _Name(_RUNTIME if has_stand_in else module, name)
    origin = _read(module).imports.get(name)
    if origin and origin.name and _is_ours(origin.module):
        return _origin(origin.module, origin.name, left_out)
    is_replaced = origin and has_stand_in and origin.module.startswith(("msgspec", "turbohtml"))
    return _Name(_RUNTIME, name) if is_replaced else origin


def _in_order_of_import(modules: set[str]) -> list[str]:
    """The runtime, and then each of `modules` after those that it imports."""
    ordered, seen = [_RUNTIME], {_RUNTIME}

    def add(module: str) -> None:
        seen.add(module)
        for origin in _read(module).imports.values():
            if _is_ours(origin.module) and origin.module not in seen:
                add(origin.module)
        ordered.append(module)

    for module in sorted(modules):
        if module not in seen:
            add(module)
    return [module for module in ordered if module in modules]


def _source(module: str, definition: ast.stmt, names: dict[_Name, str], left_out: Container[str]) -> str:
    """`definition` with the names that it has in the export, and without its own imports from unweave."""
    start = min(node.lineno for node in (definition, *getattr(definition, "decorator_list", ())))
    lines = {number: _read(module).lines[number - 1] for number in range(start, (definition.end_lineno or 0) + 1)}
    for node in sorted(_uses(definition), key=lambda node: -node.col_offset):
        if (origin := _origin(module, node.id, left_out)) and origin in names:
            line = lines[node.lineno].encode()
            lines[node.lineno] = names[origin].join(
                part.decode() for part in (line[: node.col_offset], line[node.end_col_offset :])
            )
    if isinstance(definition, ast.FunctionDef | ast.ClassDef):
        new_name = f" {names[_Name(module, definition.name)]}"
        lines[definition.lineno] = lines[definition.lineno].replace(f" {definition.name}", new_name, 1)
    for inner in _our_imports(definition):
        lines = {n: line for n, line in lines.items() if not inner.lineno <= n <= (inner.end_lineno or 0)}
    return "\n".join(_FOR_TOOLS.sub("", line) for line in lines.values())


def _import_lines(names: dict[_Name, str]) -> str:
    plain, named = [], defaultdict[str, list[str]](list)
    for (module, name), local in names.items():
        spelled = (name or module) + ("" if local == (name or module) else f" as {local}")
        if name is None:
            plain.append(f"import {spelled}")
        elif not _is_ours(module):
            named[module].append(spelled)
    return "\n".join(
        [*sorted(plain), *(f"from {each} import {', '.join(sorted(named[each]))}" for each in sorted(named))]
    )


@cache
def _our_imports(node: ast.AST) -> list[ast.ImportFrom]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.ImportFrom) and _is_ours(inner.module or "")]


@cache
def _uses(definition: ast.stmt) -> list[ast.Name]:
    return [*_global_names(definition)]


def _global_names(node: ast.AST, bound: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """The names in `node` that no function around them binds."""
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node
    inner = bound
    if isinstance(node, ast.FunctionDef | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        inner = bound.union(_bound_in(node))
    for child in ast.iter_child_nodes(node):
        is_outside = isinstance(node, ast.FunctionDef) and child not in node.body
        yield from _global_names(child, bound if is_outside else inner)


def _bound_in(function: ast.AST) -> Iterator[str]:
    for node in ast.walk(function):
        match node:
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()) | ast.MatchAs(name=str(name)):
                yield name
            case ast.FunctionDef(name=name) if node is not function:
                yield name


@cache
def _read(module: str) -> _Module:
    """The top-level names of `module`. It is read, not run, so parsel need not be installed."""
    spec = find_spec(module)
    assert spec and spec.origin
    text = Path(spec.origin).read_text("utf-8")
    tree, found = ast.parse(text), _Module(text.split("\n"), {}, {})
    for node in tree.body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.TypeAlias(name=ast.Name(id=name)):
                found.definitions[name] = node
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                found.definitions.update((each.id, node) for each in _global_names(target))
            case ast.Import():
                found.imports.update((each.asname or each.name, _Name(each.name, None)) for each in node.names)
    # What a function imports from another library stays in that function, so that only its users need it.
    for inner in (*(node for node in tree.body if isinstance(node, ast.ImportFrom)), *_our_imports(tree)):
        found.imports.update((each.asname or each.name, _Name(inner.module or "", each.name)) for each in inner.names)
    return found
