"""Imports point only down the layout, and use only what a package exports."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

import unweave

ROOT = Path(unweave.__file__).parent
# From the top down. Parts on one level do not know each other.
LEVELS = [
    {"__main__"},
    {"cli"},
    {"studio", "mcp"},
    {"__init__"},
    {"run"},
    {"sinks"},
    {"upkeep"},
    {"wrapper"},
    {"sources", "auto", "roadrunner", "islands"},
    {"features"},
    {"rules"},
    {"core"},
]
# Collections of independent modules, each of which is public.
OPEN_PACKAGES = {ROOT / "core", ROOT / "features"}
LEVEL_OF = {part: level for level, parts in enumerate(LEVELS) for part in parts}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(module):
    name = module.removeprefix("unweave").lstrip(".").partition(".")[0]
    return name if name in LEVEL_OF else "__init__"


@pytest.mark.parametrize("path", sorted(ROOT.rglob("*.py")), ids=lambda path: str(path.relative_to(ROOT)))
def test_a_module_imports_only_from_its_own_part_and_those_below(path):
    own = path.relative_to(ROOT).parts[0].removesuffix(".py")
    modules = list(imported_by(path))
    parts = {part_of(module) for module in modules if module.partition(".")[0] == "unweave"} - {own}
    assert [part for part in parts if LEVEL_OF[part] <= LEVEL_OF[own]] == []
    assert path == ROOT / "core" / "html.py" or not any(module.startswith("turbohtml") for module in modules)


def is_inside_another_package(importer, name):
    steps = name.split(".")[1:]
    modules = (ROOT.joinpath(*steps[:end]).with_suffix(".py") for end in range(1, len(steps) + 1))
    module = next((each for each in modules if each.exists()), None)
    return module is not None and module.parent not in {*importer.parents, *OPEN_PACKAGES}


@pytest.mark.parametrize("path", sorted(ROOT.rglob("*.py")), ids=lambda path: str(path.relative_to(ROOT)))
def test_a_module_uses_only_what_another_package_exports(path):
    names = [name for name in imported_by(path) if name.startswith("unweave.")]
    assert [name for name in names if is_inside_another_package(path, name)] == []


@pytest.mark.parametrize("path", sorted(ROOT.rglob("__init__.py")), ids=lambda path: str(path.relative_to(ROOT)))
def test_a_package_has_all_that_it_exports(path):
    package = import_module(".".join(path.parent.relative_to(ROOT.parent).parts))
    assert [name for name in getattr(package, "__all__", ()) if not hasattr(package, name)] == []
