"""Simulated redesigns. Like real ones, they treat all elements of one kind alike, on every page of a site."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from zlib import crc32

from unweave.core.html import Document, Element, Text
from unweave.core.page import Page

type Step = Callable[[Sequence[Element]], None]

NEW_TAGS = {
    "div": "section",
    "section": "div",
    "article": "div",
    "p": "div",
    "span": "em",
    "ul": "ol",
    "ol": "ul",
    "b": "strong",
    "strong": "b",
    "i": "em",
    "em": "i",
    "font": "span",
    "small": "span",
    "h1": "h2",
    "h2": "h3",
    "h3": "h4",
    "h4": "h5",
}
BLOCKS = {"div", "section", "article", "p", "ul", "ol", "dl", "table", "h1", "h2", "h3", "h4"}
INLINES = {"a", "span", "b", "strong", "i", "em", "img", "time", "font", "small"}


def rename_classes(elements: Sequence[Element]) -> None:
    """Every class and id gets a hashed name."""
    for element in elements:
        for attribute in ("class", "id"):
            if names := element.attr(attribute):
                element.attrs[attribute] = re.sub(r"[^\s\d]+", lambda name: _hashed(name[0]), names)


def add_wrappers(elements: Sequence[Element]) -> None:
    """Half of the kinds of element are put inside a new one."""
    for element in _half(elements, "wrap"):
        if element.tag in BLOCKS | INLINES:
            element.wrap(Element("div" if element.tag in BLOCKS else "span"))


def change_tags(elements: Sequence[Element]) -> None:
    """Half of the kinds of element get another tag."""
    for element in _half(elements, "tag"):
        if element.tag in NEW_TAGS:
            changed = Element(NEW_TAGS[element.tag])
            for name in element.attrs:
                changed.attrs[name] = element.attr(name) or ""
            element.insert_before(changed)
            changed.extend(list(element.children))
            element.extract()


def reorder_fields(elements: Sequence[Element]) -> None:
    """Tables have their columns reversed, and half of the kinds of element have their unlike children shuffled.

    Lists and running text keep their order, and a label stays before its value.
    """
    rows = [element for element in elements if element.tag == "tr" and len(_children(element)) > 2]
    orders = [(row, _children(row)[::-1]) for row in rows]
    ordered = {_kind(element) for element in elements if _has_order(element)}
    for element in _half(elements, "order"):
        if element.tag in BLOCKS - {"table", "dl"} | {"li", "td"} and _kind(element) not in ordered:
            orders.append((element, sorted(_children(element), key=lambda child: crc32(_kind(child).encode()))))
    for element, children in orders:
        if len(children) > 1 and not _is_label(_children(element)[0]):
            element.extend(children)


REDESIGNS: dict[str, list[Step]] = {
    "classes": [rename_classes],
    "wrappers": [add_wrappers],
    "tags": [change_tags],
    "order": [reorder_fields],
    "all": [reorder_fields, change_tags, add_wrappers, rename_classes],
}


def redesigned(pages: Sequence[Page], steps: Sequence[Step]) -> list[Page]:
    trees = [Document(page).tree for page in pages]
    for step in steps:
        step([element for tree in trees for element in tree.select("body *")])
    return [replace(page, content=tree.html) for page, tree in zip(pages, trees, strict=True)]


def _hashed(name: str) -> str:
    return "".join(chr(ord("a") + int(digit, 16)) for digit in f"{crc32(name.encode()):08x}")


def _kind(element: Element) -> str:
    return element.tag + "." + re.sub(r"\d+", "", "".join((element.attr("class") or "").split()[:1]))


def _half(elements: Sequence[Element], salt: str) -> list[Element]:
    return [element for element in elements if crc32((salt + _kind(element)).encode()) >> 8 & 1]


def _children(element: Element) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element)]


def _has_order(element: Element) -> bool:
    kinds = [_kind(child) for child in _children(element)]
    has_text = any(isinstance(child, Text) and child.data.strip() for child in element.children)
    return has_text or len(set(kinds)) < len(kinds)


def _is_label(element: Element) -> bool:
    return element.text.strip().endswith((":", "："))
