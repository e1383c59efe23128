"""The first step by itself, and the file of parameters."""

import ast
from collections import Counter
from pathlib import Path

from unweave import Page
from unweave.auto import parameters
from unweave.auto.discover import discover
from unweave.core.html import Document
from unweave.features.memory import learning_memory


def test_discovery_can_be_run_and_printed_alone():
    pages = [
        "<h1>Fruit</h1><ul><li>Apple<li>Pear<li>Plum</ul>",
        "<h1>Nuts</h1><ul><li>Almond<li>Pecan</ul>",
    ]
    with learning_memory():
        found = discover([Document(Page(page)) for page in pages])
    assert str(found).splitlines() == ["2 x text: Fruit | Nuts", "list of 5", "  5 x text: Apple | Pear | Plum"]


def test_no_parameter_is_defined_twice():
    nodes = ast.walk(ast.parse(Path(parameters.__file__).read_text("utf-8")))
    names = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    assert [name for name, count in names.items() if count > 1] == []
