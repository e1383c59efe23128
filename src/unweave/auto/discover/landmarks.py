"""Elements that their own markup identifies: as one of a kind, or as page boilerplate."""

import re
from collections.abc import Sequence

from unweave.auto.discover.nodes import Node
from unweave.auto.slots import Boilerplate, Scope
from unweave.core.html import Element
from unweave.features.counting import spread
from unweave.features.markup import marks_of, words_in
from unweave.features.memory import seen_text

_NODES_READ = 5
_CERTAIN_TAGS = frozenset({"select", "textarea", "dialog"})
_CERTAIN_ROLES = frozenset({"navigation", "menu", "menubar", "contentinfo", "dialog"})
# Generators of manuals write "nav" and its place as one word.
_NAVIGATION = re.compile(r"nav(header|footer|links|menu)|(top|side|sub|main|doc|site)nav")
_ADVERT_WORDS = frozenset({"ad", "advert", "advertisement", "adverts", "adsense"})
_LIKELY_WORDS = frozenset(
    """ads adv cookie cookies consent dropdown facet facets filter filters login modal nav navbar navigation newsletter
    pager pagination paginator paging share sharing signin signup social toolbar topbar""".split()  # noqa: SIM905
)
# Around a page these are its frame, but inside a record or an article they hold its own data.
_FRAME_WORDS = frozenset({"footer", "menu", "breadcrumb", "breadcrumbs"})
_OTHER_PAGES_WORDS = frozenset(
    {"related", "recommended", "recommendations", "trending", "popular", "similar", "nearby"}
)
# An advert's slot is small. A larger element with that word is a classified advert, or the space beside one.
_ADVERT_LENGTH = 200


def boilerplate_in(nodes: Sequence[Node], scope: Scope) -> Boilerplate:
    """How surely the markup calls these nodes a menu, a pager, an advert or the like."""
    some = spread(nodes, _NODES_READ)
    verdicts = sorted(_named_boilerplate(node, in_page=not scope.anchors) for node in some)
    verdict = verdicts[(len(verdicts) - 1) // 2]
    if not verdict:
        return verdict
    if scope.anchors:
        return Boilerplate.NO if some[0].element == scope.records[some[0].owner] else min(verdict, Boilerplate.LIKELY)
    # "has-nav" and "with-filters" name what is beside the content, on an element that holds the content too.
    holds_content = any(
        node.element.select_one("h1, main")
        or (verdict is Boilerplate.LIKELY and 2 * len(node.text) > _page_length(node))
        for node in some[:2]
    )
    return Boilerplate.NO if holds_content else verdict


def boilerplate_around(element: Element, pages: Scope) -> Boilerplate:
    """The same for an element of a page and all its ancestors."""
    chain = (node for node in (element, *element.ancestors) if type(node) is Element)
    return max(boilerplate_in([Node(node, 0)], pages) for node in chain)


def is_navigation(element: Element) -> bool:
    return element.tag == "nav" or any(map(_NAVIGATION.fullmatch, marks_of(element)))


def _page_length(node: Node) -> int:
    return len(seen_text(node.element.closest("body") or node.element))


def _named_boilerplate(node: Node, in_page: bool) -> Boilerplate:
    element = node.element
    if element.tag in _CERTAIN_TAGS or element.attr("role") in _CERTAIN_ROLES or is_navigation(element):
        return Boilerplate.CERTAIN
    words = {word for mark in marks_of(element) for word in words_in(mark)}
    if words & _ADVERT_WORDS:
        is_slot = len(node.text) < _ADVERT_LENGTH and element.select_one("a[href], iframe") is not None
        return Boilerplate.CERTAIN if is_slot else Boilerplate.LIKELY
    if in_page and words & _OTHER_PAGES_WORDS:
        return Boilerplate.ELSEWHERE
    is_frame = in_page and (element.tag == "footer" or words & _FRAME_WORDS) and element.closest("article") is None
    return Boilerplate.LIKELY if is_frame or words & _LIKELY_WORDS else Boilerplate.NO
