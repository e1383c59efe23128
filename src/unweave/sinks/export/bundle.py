"""The source of the helpers that exported code calls, gathered so that it stands alone."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_RUNTIME = f"{__package__}.runtime"


class _Definition(NamedTuple):
    source: str
    uses: list[str]


class _Import(NamedTuple):
    module: str
    name: str | None


def bundle(code: str) -> tuple[str, str]:
    """The imports and the definitions that `code` needs from the runtime module, at first or second hand."""
    imports: defaultdict[str, set[str | None]] = defaultdict(set)
    sources: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()

    def include(module: str, name: str) -> None:
        # The runtime's own definition wins, so it can stand in for a class that needs a library.
        module = _RUNTIME if isinstance(_names_in(_RUNTIME).get(name), _Definition) else module
        if (module, name) in seen:
            return
        seen.add((module, name))
        match _names_in(module).get(name):
            case _Definition(source, uses):
                for used in uses:
                    include(module, used)
                sources[name] = source
            case _Import(origin, str(original)) if origin.startswith("unweave."):
                include(origin, original)
            case _Import(origin, original):
                imports[origin].add(original)

    for name in _used_names(ast.parse(code)):
        include(_RUNTIME, name)
    constants = [source for source in sources.values() if not source.startswith(("def ", "class "))]
    functions = [source for source in sources.values() if source not in constants]
    return _import_lines(imports), "\n\n\n".join(["\n".join(constants), *functions])


def _import_lines(imports: dict[str, set[str | None]]) -> str:
    plain = [f"import {module}" for module in sorted(imports) if None in imports[module]]
    named = [
        f"from {module} import {', '.join(names)}"
        for module in sorted(imports, key=lambda module: (module == "parsel", module))
        if (names := sorted(filter(None, imports[module])))
    ]
    return "\n".join([*plain, *named]).replace("\nfrom parsel", "\n\nfrom parsel")


def _used_names(node: ast.AST) -> Iterator[str]:
    """The names that `node` reads and does not bind itself."""
    inner = list(ast.walk(node))
    names = [one for one in inner if isinstance(one, ast.Name)]
    bound = {one.arg for one in inner if isinstance(one, ast.arg)}
    bound |= {one.id for one in names if isinstance(one.ctx, ast.Store)}
    return (one.id for one in names if one.id not in bound)


@cache
def _names_in(module: str) -> dict[str, _Definition | _Import]:
    """What each top-level name of `module` is. The module is read, not run, so parsel need not be installed."""
    spec = find_spec(module)
    assert spec and spec.origin
    text = Path(spec.origin).read_text("utf-8")
    names: dict[str, _Definition | _Import] = {}
    for node in ast.parse(text).body:
        match node:
            case ast.Import():
                names |= {alias.name: _Import(alias.name, None) for alias in node.names}
            case ast.ImportFrom(module=str(origin)):
                names |= {alias.name: _Import(origin, alias.name) for alias in node.names}
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                lines = text.splitlines()[node.lineno - 1 : node.end_lineno]
                source = "\n".join(line.partition("  # type:")[0].partition("  # noqa")[0] for line in lines)
                names[name] = _Definition(source, list(_used_names(node)))
    return names
