"""Elements that their own markup identifies: as one of a kind, or as page furniture."""

from collections.abc import Sequence

from unweave.auto.counting import mean, spread
from unweave.auto.discover.nodes import Node
from unweave.auto.markup import classes_of, words_in
from unweave.auto.roles import Scope
from unweave.core.html import Element, escape_identifier

_FURNITURE_TAGS = frozenset({"nav", "select", "textarea", "dialog"})
_FURNITURE_ROLES = frozenset({"navigation", "menu", "menubar", "search", "contentinfo", "dialog", "toolbar"})
_FURNITURE_WORDS = frozenset(
    """ad ads adv advert advertisement adverts adsense cookie cookies consent dropdown facet facets filter filters login
    modal nav navbar navigation newsletter pager pagination paginator paging share sharing signin signup social
    toolbar topbar""".split()  # noqa: SIM905
)
# Around a page these are its frame, but inside a record they hold the record's own data.
_FRAME_WORDS = frozenset(
    {"footer", "masthead", "menu", "related", "recommended", "recommendations", "trending", "popular"}
)


def own_selector(elements: Sequence[Element]) -> str:
    """A selector of the id or the classes that all `elements` share, or ""."""
    first = elements[0]
    tag = escape_identifier(first.tag)
    if (own_id := first.attr("id")) and all(element.attr("id") == own_id for element in elements):
        return f"{tag}#{escape_identifier(own_id)}"
    shared = [name for name in classes_of(first) if all(element.has_class(name) for element in elements)]
    if not shared:
        return "h1" if tag == "h1" else ""
    return ".".join([tag, *map(escape_identifier, shared)])


def is_furniture(nodes: Sequence[Node], scope: Scope) -> bool:
    """Whether the markup calls these nodes a menu, a pager, an advert or the like."""
    some = spread(nodes, 5)
    is_page = not scope.anchors
    if mean(_is_named_furniture(node.element, is_page) for node in some) < 0.6:
        return False
    # "has-nav" and "with-ads" name what is beside the content, on an element that holds the content too.
    if is_page:
        return not any(
            node.element.select_one("h1, main") or len(node.text) > 0.5 * _page_length(node) for node in some[:2]
        )
    return all(node.element != scope.records[node.owner] for node in some)


def _page_length(node: Node) -> int:
    body = node.element.closest("body") or node.element
    return len(Node(body, node.owner).text)


def _is_named_furniture(element: Element, is_page: bool) -> bool:
    if element.tag in _FURNITURE_TAGS or element.attr("role") in _FURNITURE_ROLES:
        return True
    words = {word for name in (*classes_of(element), element.attr("id") or "") for word in words_in(name)}
    if is_page and element.closest("article") is None and (element.tag == "footer" or words & _FRAME_WORDS):
        return True
    return bool(words & _FURNITURE_WORDS)
