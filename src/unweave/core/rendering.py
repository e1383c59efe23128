"""What a browser does to a page between parsing and showing it, as far as that changes the text."""

import re
from contextlib import suppress
from functools import lru_cache

from unweave.core.html import Element, Node, Text, selectors_with

_SHADOW_ROOT = "template:is([shadowrootmode], [shadowmode])"  # The second is how Chrome saves one.
_MASKED_LINK = "/cdn-cgi/l/email-protection#"
_MASKED = f"[data-cfemail], a[href*='{_MASKED_LINK}']"

_HIDING = {"display": "none", "visibility": "hidden"}
_SIMPLE_SELECTOR = re.compile(r"(?:[a-z][a-z\d]*)?[.#][a-zA-Z_][\w-]*", re.ASCII)
_SHOWING = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_NAME = re.compile(r"(?<=[.#])(?:[\w-]|\\.)+")
# The pages of a site share their style sheets.
_REMEMBERED_SHEETS = 64


def render(tree: Node) -> None:
    """Change `tree` to hold what a reader would be shown."""
    for root in reversed(tree.select(_SHADOW_ROOT)):
        _compose(root)
    for element in tree.select(_MASKED):
        _unmask(element)
    _mark_hidden(tree)


def _compose(root: Element) -> None:
    """Put a declarative shadow tree in the place of its template, and its host's children in its slots."""
    host, content = root.parent, [node for fragment in root for node in fragment]
    # One that only lays out its host's children adds nothing, and rules find those where the source has them.
    if host is None or not any(map(_shows_something, content)):
        return
    assigned: dict[str, list[Node]] = {}
    for child in host:
        if child != root and (type(child) is Element or (type(child) is Text and child.data.strip())):
            assigned.setdefault((type(child) is Element and child.attr("slot")) or "", []).append(child)
    for slot in root.select("slot"):
        if nodes := assigned.pop(slot.attr("name") or "", None):
            slot.replace_with(*nodes)
        else:
            slot.unwrap()
    root.replace_with(*(node for fragment in root for node in fragment))


def _shows_something(node: Node) -> bool:
    return any(
        (type(inner) is Element and inner.tag in ("a", "img"))
        or (type(inner) is Text and inner.data.strip() and getattr(inner.parent, "tag", "") != "style")
        for inner in (node, *node.descendants)
    )


def _unmask(element: Element) -> None:
    """Do what Cloudflare's script does for each text with an at sign."""
    with suppress(ValueError):
        if code := element.attr("data-cfemail"):
            element.replace_with(Text(_decoded(code)))
        else:
            element.attrs["href"] = "mailto:" + _decoded((element.attr("href") or "").partition(_MASKED_LINK)[2])


def _decoded(code: str) -> str:
    key, *masked = bytes.fromhex(code)
    return bytes(byte ^ key for byte in masked).decode()


def _mark_hidden(tree: Node) -> None:
    """Set `hidden` on what a simple rule of the page's own styles hides, unless another rule may show it."""
    sheets = [style.text for style in tree.select("style") if _always_applies(style)]
    hiding = ",".join(filter(None, map(_hiding_selector, sheets)))
    if not hiding or not (elements := tree.select(hiding)):
        return
    shown = [_shown_names(style.text) for style in tree.select("style")]
    for element in elements:
        names = [*(element.attr("class") or "").split(), element.attr("id")]
        may_be_shown = _SHOWING.search(element.attr("style") or "") or not all(each.isdisjoint(names) for each in shown)
        if element.tag != "body" and not may_be_shown:
            element.attrs["hidden"] = ""


def _always_applies(style: Element) -> bool:
    return (style.attr("media") or "all") in ("all", "screen") and style.closest("noscript, template") is None


@lru_cache(_REMEMBERED_SHEETS)
def _hiding_selector(sheet: str) -> str:
    if not any(value in sheet for value in _HIDING.values()):
        return ""
    selectors = (part.strip() for selector in selectors_with(sheet, _HIDING) for part in selector.split(","))
    return ",".join(filter(_SIMPLE_SELECTOR.fullmatch, selectors))


@lru_cache(_REMEMBERED_SHEETS)
def _shown_names(sheet: str) -> frozenset[str]:
    """The classes and ids in rules that show something, in any state and on any screen."""
    rules = (rule.rpartition("{") for rule in sheet.split("}"))
    showing = (selector for selector, _, declarations in rules if _SHOWING.search(declarations))
    return frozenset(name.replace("\\", "") for selector in showing for name in _NAME.findall(selector))
