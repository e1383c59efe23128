"""One search of a page or record for all the labels that its rules start from, where each rule would read it all.

`.//dt[normalize-space()='Price']/...` takes a child step from every element. The same step from only the parents of
matching nodes gives the same result, and one pass finds those parents for all labels of a kind.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from unweave.core.html import Element, Node, XPath, compiled_xpath, xpath_string

_LABEL = r"""normalize-space\(\)=(?:'([^']+)'|"([^"]+)")"""
_AT_LABEL = re.compile(
    r"\.//(?P<node>text\(\)|[a-z][a-z0-9]*)"
    r"(?P<narrow>\[contains\(@class, '(?P<word>[\w-]+)'\)\]|\[not\(\.//[a-z]+\)\]|)"
    rf"\[(?P<test>{_LABEL}(?: or {_LABEL})*)\]"
)


class _Search(NamedTuple):
    """Finds the parents of one kind of label. `css` lets the parser's index of tags find the candidates."""

    css: str
    parents: XPath


class Shortcut(NamedTuple):
    search: _Search
    from_parents: XPath


def shortcuts(selects: Iterable[str], in_page: bool) -> dict[str, Shortcut]:
    """A shortcut for each of `selects` that starts at a label and gains by one."""
    kinds: defaultdict[tuple[str, ...], list[re.Match[str]]] = defaultdict(list)
    for start in filter(None, map(_AT_LABEL.match, selects)):
        kinds[start.group("node", "narrow", "word")].append(start)
    found: dict[str, Shortcut] = {}
    for (node, narrow, word), starts in kinds.items():
        # With nothing to share, only the index of tags can help, and only a whole page has one.
        if len(starts) == 1 and (node == "text()" or not in_page):
            continue
        test = _any_of({start["test"] for start in starts})
        if node == "text()":
            search = _Search("", XPath(f".//text(){narrow}{test}/.."))
        else:
            search = _Search(f"{node}[class*='{word}']" if word else node, XPath(f"$tagged{narrow}{test}/.."))
        found |= {each.string: Shortcut(search, compiled_xpath(f"$parents/{each.string[3:]}")) for each in starts}
    return found


def _any_of(tests: set[str]) -> str:
    """Predicates that pass what any of `tests` does, and perhaps a part of a label, at the cost of about two tests."""
    if len(tests) == 1:
        return f"[{min(tests)}]"
    labels = "".join(f"|{single or double}" for test in sorted(tests) for single, double in re.findall(_LABEL, test))
    return f"[normalize-space()][contains({xpath_string(labels)}, normalize-space())]"


class Scanned:
    """Stands for a page or record as the scope of rules, and remembers each search for labels."""

    def __init__(self, scope: Node | Scanned, shortcuts: dict[str, Shortcut]) -> None:
        node = scope.node if isinstance(scope, Scanned) else scope
        self.node: Node = node
        self.select, self.select_one, self.iter_elements = node.select, node.select_one, node.iter_elements
        self._shortcuts = shortcuts
        self._parents: dict[_Search, Any] = {}

    def evaluate(self, select: str, path: XPath) -> Any:
        """What `path`, which is `select` compiled, gives for the node."""
        if select not in self._shortcuts:
            return path(self.node)
        search, from_parents = self._shortcuts[select]
        if search not in self._parents:
            tagged: list[Element] = self.select(search.css) if search.css else []
            self._parents[search] = search.parents(self.node, tagged=tagged)
        parents = self._parents[search]
        # A variable holds only elements, which the content of a <template> is not.
        return from_parents(self.node, parents=parents) if set(map(type, parents)) <= {Element} else path(self.node)
