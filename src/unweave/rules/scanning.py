"""One search of a page or record for all the labels that its rules start from, where each rule would read it all.

`.//dt[normalize-space()='Price']/...` takes a child step from every element. The same step from only the parents of
matching nodes gives the same result, and one pass finds those parents for all labels of a kind.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from unweave.core.html import Element, Node, XPath, compiled_xpath, css_string, xpath_string
from unweave.rules.types import TEXT, Label, Rule


class _Search(NamedTuple):
    """Finds the parents of one kind of label. `css` lets the parser's index of tags find the candidates."""

    css: str
    parents: XPath


class Shortcut(NamedTuple):
    search: _Search
    from_parents: XPath


def shortcuts(rules: Iterable[Rule], in_page: bool) -> dict[str, Shortcut]:
    """A shortcut for each of `rules` that starts at a label and gains by one, by the rule's selector."""
    kinds: defaultdict[str, list[tuple[Label, Rule]]] = defaultdict(list)
    for rule in rules:
        if (label := rule.label) and label.match == "whole" and not label.parent and label.tag != "*":
            kinds[label.node].append((label, rule))
    found: dict[str, Shortcut] = {}
    for node, alike in kinds.items():
        first = alike[0][0]
        # With nothing to share, only the index of tags can help, and only a whole page has one.
        if len(alike) == 1 and (first.tag == TEXT or not in_page):
            continue
        test = _any_of([label for label, _ in alike])
        if first.tag == TEXT:
            search = _Search("", XPath(f".//{node}{test}/.."))
        else:
            css = f"{first.tag}[class*={css_string(first.in_class)}]" if first.in_class else first.tag
            search = _Search(css, XPath(f"$tagged[self::{node}]{test}/.."))
        for label, rule in alike:
            path = "/".join(filter(None, ("$parents", f"{node}[{label.test}]", rule.xpath)))
            found[rule.selector] = Shortcut(search, compiled_xpath(path))
    return found


def _any_of(labels: list[Label]) -> str:
    """Predicates that pass each of `labels`, and perhaps a part of one, at the cost of about two tests."""
    if len({label.words for label in labels}) == 1:
        return f"[{labels[0].test}]"
    words = "|".join(dict.fromkeys(words for label in labels for words in label.words))
    return f"[normalize-space()][contains({xpath_string(words)}, normalize-space())]"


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
