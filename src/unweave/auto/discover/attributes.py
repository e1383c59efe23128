"""Data that stands in attributes, and in the controls of a form."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from unweave.auto import parameters
from unweave.auto.discover.nodes import Node, shows_value
from unweave.auto.parameters import HALF, MOST, NEARLY_ALL, USUALLY
from unweave.auto.slots import Slot
from unweave.core.html import Element
from unweave.core.pictures import picture_of
from unweave.core.text import collapse, is_hidden
from unweave.core.values import kind_of
from unweave.features.counting import glance, mean, spread
from unweave.features.markup import LAZY_SOURCES, NAMING_ATTRIBUTES, classes_of, is_generated, words_in
from unweave.features.texts import ELLIPSES
from unweave.rules import Reading

# Where HTML puts the value of an element.
_BY_TAG = {
    "a": ("href",),
    "img": ("alt",),
    "time": ("datetime",),
    "data": ("value",),
    "meter": ("value",),
    "progress": ("value",),
    "video": ("src", "poster"),
    "audio": ("src",),
}
_NOT_A_LINK = ("javascript:", "#", "data:")
# What programmers call a key.
_IDENTIFIER_WORDS = frozenset({"id", "sku", "key", "code", "uid", "guid", "isbn", "pid", "slug"})
_IDENTIFIER = re.compile(r"[\w.:-]{1,40}")
_ICON = re.compile(r"^fa-|icon")
_BAR = re.compile(r"width: ?[\d.]+%;?")


def attribute_slots(nodes: Sequence[Node], is_record: bool) -> Iterator[Slot]:
    """The slots in the attributes of `nodes`, which are whole records of a list if `is_record`."""
    some = spread(nodes, parameters.ATTRIBUTE_NODES_READ)
    present = dict.fromkeys(name for node in some for name in node.element.attrs)
    tag = nodes[0].tag
    if tag == "img" and all(_is_invisible(node.element) for node in some):
        return
    names = [name for name in (*_BY_TAG.get(tag, ()), "content") if name in present]
    names += [name for name in ("title", "aria-label") if name in present and _says_more(some, name)]
    names += _custom_attributes(
        nodes, [name for name in present if name.startswith("data-") or name == "id"], is_record
    )
    if "value" in present and all(shows_value(node.element) for node in some):
        names.append("value")
    if "class" in present and _class_is_data(nodes):
        names.append("class")
    if "style" in present and all(_BAR.fullmatch(node.element.attr("style") or "") and not node.text for node in some):
        names.append("style")
    slots = [*_picture_slots(nodes, some), *(_attribute_slot(nodes, name) for name in names)]
    if tag == "select" and any(node.element.select_one("option[selected]") for node in some):
        slots.append(Slot({node.owner: node.location for node in nodes}, {node.owner: node.text for node in nodes}))
    yield from (slot for slot in slots if slot.values)


def _slot(nodes: Sequence[Node], name: str, value_of: Callable[[Element], str | None], read: Reading = "text") -> Slot:
    slot = Slot({}, {}, attribute=name, read=read)
    for node in nodes:
        if value := collapse(value_of(node.element) or ""):
            slot.locations[node.owner], slot.values[node.owner] = node.location, value
    return slot


def _attribute_slot(nodes: Sequence[Node], name: str) -> Slot:
    def value_of(element: Element) -> str | None:
        value = (element.attr(name) or "").strip()
        return None if name in ("href", "src") and value.startswith(_NOT_A_LINK) else value

    return _slot(nodes, name, value_of)


def _picture_slots(nodes: Sequence[Node], some: Sequence[Node]) -> list[Slot]:
    """The address of the nodes' picture, as plain `src` if that is no placeholder."""
    if nodes[0].tag in ("video", "audio") or not any(_may_show_picture(node.element) for node in some):
        return []
    plain, found = _attribute_slot(nodes, "src"), _slot(nodes, "src", picture_of, "picture")
    is_lazy = any(node.element.attr(name) for node in some for name in LAZY_SOURCES)
    has_as_many = len(set(plain.values.values())) >= len(set(found.values.values()))
    return [plain if has_as_many and found.values.keys() <= plain.values.keys() and not is_lazy else found]


def _may_show_picture(element: Element) -> bool:
    if element.tag == "img" or any(map(element.attr, LAZY_SOURCES)) or "url(" in (element.attr("style") or ""):
        return True
    return any(name.startswith("data-") for name in element.attrs) and kind_of(picture_of(element) or "") == "image"


def _says_more(nodes: Sequence[Node], name: str) -> bool:
    """Whether the attribute holds what the element does not show: all of a cut text, or an exact date."""
    pairs = [(node.text, collapse(value)) for node in nodes if (value := node.element.attr(name))]
    if not any(text for text, _ in pairs):
        return nodes[0].tag != "a" or name == "title"
    if any(text.endswith(ELLIPSES) and value.startswith(text.rstrip(".… ")) for text, value in pairs):
        return True
    return mean(text not in value and any(map(str.isdigit, value)) for text, value in pairs) > USUALLY and (
        name == "title" or nodes[0].tag != "a"
    )


def _custom_attributes(nodes: Sequence[Node], names: Sequence[str], is_record: bool) -> list[str]:
    """Of `names`, the one that identifies each record, and a few that hold a fact which is not shown."""
    keys = [name for name in names if _identifies(nodes, name)] if is_record else []
    keys.sort(key=lambda name: (not _IDENTIFIER_WORDS & set(words_in(name)), name == "id"))
    # Elsewhere they are nearly all for scripts and trackers, but for the number behind a row of stars or a map.
    if not is_record and (not names or nodes[0].tag in ("a", "img") or any(node.text for node in glance(nodes))):
        return []
    facts = [name for name in names if name not in (*keys, "id") and _holds_fact(nodes, name, is_record)]
    return keys[:1] + facts[: parameters.MOST_CUSTOM_ATTRIBUTES]


def _values(nodes: Sequence[Node], name: str) -> list[str]:
    return [value for node in nodes if (value := node.element.attr(name))]


def _identifies(nodes: Sequence[Node], name: str) -> bool:
    values = _values(nodes, name)
    if len(values) < max(2, MOST * len(nodes)) or not all(map(_IDENTIFIER.fullmatch, values)):
        return False
    if len(set(values)) <= MOST * len(values):
        return False
    if name != "id" and _IDENTIFIER_WORDS & set(words_in(name)):
        return True
    is_coded = mean(any(map(str.isdigit, value)) and len(value) >= parameters.SHORTEST_CODE for value in values)
    return is_coded > USUALLY and not _counts_up(values)


def _counts_up(values: Sequence[str]) -> bool:
    """Whether these are the positions of the records on their pages."""
    numbers = [re.findall(r"\d{1,9}", value)[-1:] for value in values]
    steps = pairwise(numbers)
    is_small = all(len(number[0]) <= parameters.POSITION_DIGITS for number in numbers if number)
    return is_small and mean(bool(one and two) and int(two[0]) - int(one[0]) == 1 for one, two in steps) > HALF


def _holds_fact(nodes: Sequence[Node], name: str, is_record: bool) -> bool:
    values = _values(nodes, name)
    if (
        name in NAMING_ATTRIBUTES
        or len(set(values)) < 2
        or _counts_up(values)
        or _IDENTIFIER_WORDS & set(words_in(name))
    ):
        return False
    some = glance(nodes)
    if mean(value in node.text for node in some if (value := node.element.attr(name))) > HALF:
        return False
    kinds = ("number", "money", "date", "url") if is_record else ("number",)
    return all(kind_of(value) in kinds for value in glance(values)) and set(values) != {"0", "1"}


def _class_is_data(nodes: Sequence[Node]) -> bool:
    """Whether an element that shows no text says something by its class, as a row of stars does."""
    if nodes[0].tag in ("img", "a", "td", "tr", "li") or any(node.holds_data() for node in glance(nodes)):
        return False
    classes = [classes_of(node.element) for node in spread(nodes, parameters.ATTRIBUTE_NODES_READ)]
    counts = Counter(name for names in classes for name in names)
    varying = {name for name, count in counts.items() if count < len(classes)}
    has_one = mean(len(varying.intersection(names)) == 1 for names in classes) > NEARLY_ALL
    is_chosen = not any(is_generated(name) or _ICON.search(name) for name in varying)
    return 1 < len(varying) < len(classes) and has_one and is_chosen


def _is_invisible(image: Element) -> bool:
    """Whether a picture is a spacer, or a pixel that tracks the reader."""
    is_tiny = not {image.attr("width"), image.attr("height")}.isdisjoint(("0", "1"))
    is_tiny = is_tiny or "width:1px" in (image.attr("style") or "").replace(" ", "")
    return (is_tiny or is_hidden(image)) and picture_of(image) in (None, image.attr("src"))
