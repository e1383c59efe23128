"""Data that stands in attributes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from unweave.auto.discover.nodes import Node
from unweave.auto.parameters import MOST, NEARLY_ALL, USUALLY
from unweave.auto.slots import Slot
from unweave.core.html import Element
from unweave.core.text import collapse
from unweave.features.counting import glance, mean, spread
from unweave.features.markup import LAZY_SOURCES, classes_of, is_generated, words_in
from unweave.features.texts import ELLIPSES

# Lazy loading leaves a placeholder in `src`, so the others come first.
_IMAGE_SOURCES = (*LAZY_SOURCES, "src")
_BY_TAG = {"a": ("href",), "img": ("alt",), "time": ("datetime",), "data": ("value",), "video": ("src", "poster")}
_IDENTIFIER_WORDS = frozenset({"id", "sku", "key", "code", "uid", "guid", "isbn", "pid", "asin", "slug", "fullname"})
_IDENTIFIER = re.compile(r"[\w.:-]{1,40}")
_ICON = re.compile(r"^fa-|icon")
_NOT_A_LINK = ("javascript:", "#", "data:")
_NODES_READ = 40
# A record's position on the page is short, and its code is longer.
_POSITION_DIGITS = 2
_SHORTEST_CODE = 4


def attribute_slots(nodes: Sequence[Node], is_record: bool) -> Iterator[Slot]:
    """The slots in the attributes of `nodes`, which are whole records of a list if `is_record`."""
    some = spread(nodes, _NODES_READ)
    present = dict.fromkeys(name for node in some for name in node.element.attrs)
    tag = nodes[0].tag
    if tag == "img" and all(_is_invisible(node.element) for node in some):
        return
    names = [name for name in (*_BY_TAG.get(tag, ()), "content") if name in present]
    if tag == "img" or "data-src" in present:
        names = [name for name in _IMAGE_SOURCES if name in present][:1] + names
    names += [name for name in ("title", "aria-label") if name in present and _says_more(some, name)]
    if is_record:
        names += _identifier(nodes, [name for name in present if name == "id" or name.startswith("data-")])
    for name in names:
        slot = _slot(nodes, name)
        if slot.values:
            yield slot
    if "class" in present and _class_is_data(nodes):
        yield _slot(nodes, "class")


def _slot(nodes: Sequence[Node], name: str) -> Slot:
    slot = Slot({}, {}, attribute=name)
    for node in nodes:
        element, source = node.element, name
        if name in _IMAGE_SOURCES and not element.attr(name):
            source = "src"
        value = collapse(element.attr(source) or "")
        if value and not value.startswith(_NOT_A_LINK if name in ("href", *_IMAGE_SOURCES) else ()):
            slot.locations[node.owner], slot.values[node.owner] = node.location, value
    return slot


def _says_more(nodes: Sequence[Node], name: str) -> bool:
    """Whether the attribute holds what the element does not show: all of a cut text, or an exact date."""
    pairs = [(node.text, collapse(value)) for node in nodes if (value := node.element.attr(name))]
    if not any(text for text, _ in pairs):
        return nodes[0].tag != "a" or name == "title"
    if any(text.endswith(ELLIPSES) and value.startswith(text.rstrip(".… ")) for text, value in pairs):
        return True
    return (
        name == "title" and mean(text not in value and any(map(str.isdigit, value)) for text, value in pairs) > USUALLY
    )


def _identifier(nodes: Sequence[Node], names: Sequence[str]) -> list[str]:
    """The attribute, if there is one, that identifies each record."""

    def identifies(name: str) -> bool:
        values = [value for node in nodes if (value := node.element.attr(name))]
        if len(values) < max(2, MOST * len(nodes)) or not all(map(_IDENTIFIER.fullmatch, values)):
            return False
        # A position on the page starts again on each page, and so repeats or stays small.
        is_position = all(len(digits) <= _POSITION_DIGITS for value in values for digits in re.findall(r"\d+", value))
        is_coded = mean(any(map(str.isdigit, value)) and len(value) >= _SHORTEST_CODE for value in values) > USUALLY
        is_named = name != "id" and bool(_IDENTIFIER_WORDS & set(words_in(name)))
        numbers_only = len({re.sub(r"\d+", "", value) for value in values}) == 1
        return (
            len(set(values)) > MOST * len(values)
            and (is_named or is_coded)
            and (is_named or not (is_position and numbers_only))
        )

    found = sorted(
        filter(identifies, names), key=lambda name: (not _IDENTIFIER_WORDS & set(words_in(name)), name == "id")
    )
    return found[:1]


def _class_is_data(nodes: Sequence[Node]) -> bool:
    """Whether an element that shows no text says something by its class, as a row of stars does."""
    if (
        len(nodes) < 3
        or nodes[0].tag in ("img", "a", "td", "tr", "li")
        or any(node.holds_data() for node in glance(nodes))
    ):
        return False
    classes = [classes_of(node.element) for node in spread(nodes, _NODES_READ)]
    counts = Counter(name for names in classes for name in names)
    varying = {name for name, count in counts.items() if count < len(classes)}
    has_one = mean(len(varying.intersection(names)) == 1 for names in classes) > NEARLY_ALL
    return (
        len(varying) > 1
        and has_one
        and not any(is_generated(name) or _ICON.search(name) for name in varying)
        and len(varying) < len(classes)
    )


def _is_invisible(image: Element) -> bool:
    """Whether a picture is a spacer, or a pixel that tracks the reader."""
    style = (image.attr("style") or "").replace(" ", "")
    is_tiny = image.attr("width") in ("0", "1") or image.attr("height") in ("0", "1") or "width:1px" in style
    return not any(map(image.attr, LAZY_SOURCES)) and (is_tiny or "display:none" in style)
