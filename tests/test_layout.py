"""Imports point only down the layout."""

import ast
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
