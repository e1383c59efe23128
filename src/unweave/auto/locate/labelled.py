"""XPath selectors that find elements by the template's words beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from unweave.auto.locate.paths import Targets
from unweave.auto.parameters import (
    BESIDE_LENGTH,
    BEYOND_CHANCE,
    FEATURE,
    LABEL_LEVELS_TRIED,
    LABEL_RELIEF,
    LABEL_SIBLINGS_TRIED,
    LABELLED_SECTION_LENGTH,
    LARGE,
    MARKED_LABEL,
    MOST_SPELLINGS,
    PAIR_WORDS,
    PLAIN_WORDS,
    SHARED_WORD_LINE_LENGTH,
    SMALL,
    SURE,
    TINY,
)
from unweave.core.html import Element, Node, Text
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS, collapse
from unweave.features.counting import glance
from unweave.features.labels import COLONS, could_be_label, label_key, leading_label
from unweave.features.markup import HEADING_TAGS, classes_of, is_meaningful
from unweave.features.memory import remembered
from unweave.features.texts import ELLIPSES
from unweave.rules import TEXT, Label

_LABEL_TAGS = HEADING_TAGS | {"th", "dt", "label", "b", "strong", "legend", "caption"}
_NEVER_LABELS = UNSEEN_TAGS | {"head"}
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")


class Labelled(NamedTuple):
    cost: float
    start: Label
    xpath: str
    """The way from the label to the elements."""
    label: str
    """The words, if they stand close enough to name the value."""


def labelled_selectors(targets: Targets, many: bool, known: str = "", is_read: bool = True) -> Iterator[Labelled]:
    """Selectors by the words before, or inside, the elements or their near ancestors.

    `known` is the label of their section. If the elements' own text `is_read`, all of it is never the label.
    """
    if not targets.levels:
        return
    values = {collapse(element.text) for element in glance(targets.levels[0])} if is_read else set()
    own_size = _size(targets.levels[0])
    for level, all_elements in enumerate(targets.levels[:LABEL_LEVELS_TRIED]):
        are_items = many and not level
        firsts = {element.parent: element for element in reversed(all_elements)}.values() if are_items else all_elements
        elements = glance([*firsts])
        # What else the ancestor shows. With little, words beside the ancestor are beside the value too.
        besides = (
            (_size(all_elements) - own_size) / len(all_elements)
            if many
            else _size(elements[:1]) - _size(targets.levels[0][:1])
        )
        found = [*_after_label(elements, are_items, known)]
        if not are_items and besides < LABELLED_SECTION_LENGTH:
            found += _by_words(elements, known, values)
        down, risk = _way_down(targets, level) if found else ([], 0)
        for cost, start, xpath, label in found:
            is_close = besides <= BESIDE_LENGTH + len(label) and (
                cost < SURE or (level < 2 and _is_pair(elements[0], label))
            )
            path = "/".join(filter(None, [xpath, *down]))
            if not is_close:
                yield Labelled(cost + risk + LARGE, start, path, "")
                continue
            yield Labelled(cost + risk, start, path, label)
            if len(targets.levels) - level <= LABEL_LEVELS_TRIED:
                # An inner list may use the same label, and only the way down from the record tells them apart.
                way, way_risk = _way_down(targets, len(targets.levels), level + 1)
                placed = replace(start, parent="/".join(["./html" if targets.in_page else ".", *way]))
                yield Labelled(cost + risk + LARGE + way_risk / LABEL_RELIEF, placed, path, label)


def _size(elements: Sequence[Element]) -> int:
    return sum(map(_length, elements))


@remembered
def _length(element: Node) -> int:
    return len(collapse(element.text))


def _way_down(targets: Targets, level: int, end: int = 0) -> tuple[list[str], float]:
    """The XPath steps from the ancestors at `level` to those at `end`, and their risk."""
    steps = [targets.exact(below)[0] for below in reversed(range(end, level))]
    return [step.xpath for step in steps], sum(TINY + step.risk for step in steps)


def _name(elements: Sequence[Element]) -> str:
    tag = elements[0].tag
    return tag if _PLAIN_TAG.fullmatch(tag) and all(element.tag == tag for element in elements) else "*"


def _holder(elements: Sequence[Element]) -> Label:
    """A label for `elements`, as yet without words. It has a quick first test, because reading every block is slow."""
    name = _name(elements)
    shared = [word for word in classes_of(elements[0]) if all(element.has_class(word) for element in elements)]
    if shared and name in ("div", "span", "li", "p", "*", "section"):
        return Label((), name, in_class=max(shared, key=is_meaningful))
    may_nest = name in ("div", "td", "tr", "table")
    return Label((), name, innermost=may_nest and not any(element.select_one(name) for element in elements))


def _spaced(text: str) -> str:
    """`text` as XPath's normalize-space gives it, which keeps no-break spaces."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def _spellings(texts: Sequence[str]) -> tuple[str, ...]:
    spellings = tuple(dict.fromkeys(map(_spaced, texts)))
    stem = re.fullmatch(r"([A-Za-z ]{4,}?)(s?):", spellings[0]) if len(spellings) == 1 else None
    # "Author:" becomes "Authors:" on the first page that has two.
    return (f"{stem[1]}:", f"{stem[1]}s:") if stem and (stem[2] or stem[1].endswith(("or", "er"))) else spellings


def _is_shared(texts: Sequence[str]) -> bool:
    labels = set(map(collapse, texts))
    return all(map(could_be_label, labels)) and len(set(map(label_key, labels))) == 1 and len(labels) <= MOST_SPELLINGS


def _cost(text: str, tag: str, count: int, known: str) -> float | None:
    label = collapse(text)
    if label.endswith(ELLIPSES):
        # "Loading..." is a passing state of the page.
        return None
    if label.endswith(COLONS) or tag in _LABEL_TAGS or (known and label_key(label) == label_key(known)):
        return MARKED_LABEL if count > 1 or label.endswith(COLONS) or known else PLAIN_WORDS
    if count >= BEYOND_CHANCE:
        return PLAIN_WORDS - LARGE
    return PLAIN_WORDS if count > 1 else None


def _worded_before(element: Element) -> Iterator[Node]:
    for node in islice(element.previous_siblings, LABEL_SIBLINGS_TRIED):
        if _is_worded(node):
            yield node


@remembered
def _is_worded(node: Node) -> bool:
    is_seen = type(node) is Text or (type(node) is Element and node.tag not in _NEVER_LABELS)
    return is_seen and any(map(str.isalnum, node.text))


@remembered
def _key_of(node: Node) -> str:
    return label_key(collapse(node.text))


def _after_label(elements: Sequence[Element], many: bool, known: str) -> Iterator[Labelled]:
    nearest = [next(_worded_before(element), None) for element in elements]
    labels = [node for node in nearest if node is not None]
    is_adjacent = len(labels) == len(elements) and _is_shared([node.text for node in labels])
    if not is_adjacent:
        key = label_key(known)
        found = (
            [next((node for node in _worded_before(element) if _key_of(node) == key), None) for element in elements]
            if known
            else []
        )
        labels = [node for node in found if node is not None]
        if not labels or len(labels) < len(elements) or not _is_shared([node.text for node in labels]):
            return
    marks = [node for node in labels if type(node) is Element]
    cost = _cost(labels[0].text, marks[0].tag if marks else "", len(labels), known)
    is_item = (
        bool(marks)
        and (marks[0].tag in ("li", "h1") or _is_link(marks[0]))
        and not labels[0].text.strip().endswith(COLONS)
    )
    if cost is None or is_item or 0 < len(marks) < len(labels):
        return
    start = replace(_holder(marks) if marks else Label((), TEXT), words=_spellings([node.text for node in labels]))
    name = _name(elements)
    holders = [parent for element in elements if type(parent := element.parent) is Element]
    label = collapse(labels[0].text) if is_adjacent else ""
    between = {_elements_between(node, element) for node, element in zip(labels, elements, strict=True)}
    if between == {0} and not many:
        yield Labelled(cost, start, "following-sibling::*[1]" + ("" if name == "*" else f"[self::{name}]"), label)
        return
    path = f"following-sibling::{_holder(elements).node if classes_of(elements[0]) else name}"
    # The elements belong to the nearest label before them.
    if not marks and labels[0].text.strip().endswith(":"):
        path += f"[preceding-sibling::text()[contains(., ':')][1][{start.test}]]"
    elif marks and any(len(holder.select(f":scope > {_name(marks)}")) > 1 for holder in holders):
        path += f"[preceding-sibling::{start.node}[1][{start.test}]]"
    yield Labelled(cost + SMALL, start, path if many else f"{path}[1]", label)
    if not many and not is_adjacent:
        yield from (Labelled(cost + FEATURE, start, f"{path}[{place}]", "") for place in (2, 3))


def _elements_between(label: Node, element: Element) -> int:
    count = 0
    for node in element.previous_siblings:
        if node == label:
            break
        count += type(node) is Element
    return count


def _by_words(elements: Sequence[Element], known: str, values: set[str]) -> Iterator[Labelled]:
    """The elements by the words that their own text starts with, or holds."""
    texts = [_spaced(element.text[:LABELLED_SECTION_LENGTH]) for element in elements]
    holder = _holder(elements)
    firsts = [_spaced(next((text for text in element.stripped_strings if text.strip()), "")) for element in elements]
    starts = [leading_label(first) or first for first in firsts]
    # The unit of an amount tells what it is, but words that other values share are chance.
    if collapse(starts[0]) in values and (len(set(starts)) == 1 or not all(start[:1].isdigit() for start in starts)):
        return
    if (
        _is_shared(starts)
        and (starts[0].endswith(COLONS) or not _is_link(elements[0]))
        and (cost := _cost(starts[0], "", len(starts), known)) is not None
    ):
        label = collapse(starts[0])
        if texts == starts:
            yield Labelled(cost, replace(holder, words=_spellings(starts)), "", label)
        elif all(text.startswith(start) for text, start in zip(texts, starts, strict=True)):
            yield Labelled(cost + 2 * TINY, replace(holder, words=(*dict.fromkeys(starts),), match="start"), "", label)
        else:
            yield Labelled(cost + 3 * TINY, replace(holder, words=(starts[0],), match="part"), "", label)
    elif len(set(texts)) > 1 and max(map(len, texts)) < SHARED_WORD_LINE_LENGTH and not elements[0].select_one("li"):
        counts = Counter(word for text in texts for word in dict.fromkeys(_stems(text)))
        shared = [word for word, count in counts.items() if count == len(texts)]
        if shared:
            cost = PLAIN_WORDS - LARGE if known else PLAIN_WORDS
            yield Labelled(cost, replace(holder, words=(max(shared, key=len),), match="part"), "", "")


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W\d_]{2,}|[^\x00-\u2fff]+|[$€£%]", text)]


def _is_link(element: Element) -> bool:
    return element.tag == "a" or (element.tag not in _LABEL_TAGS and element.select_one("a[href]") is not None)


def _is_pair(element: Element, label: str) -> bool:
    """Whether plain words name the element: they are few, and share its line or are alone with it."""
    parent = element.parent
    if parent is None or len(label.split()) > PAIR_WORDS or not label.replace(" ", "").isalpha():
        return False
    is_inline = element.tag not in BREAKING_TAGS and parent.select_one(":scope > :is(div, p, ul)") is None
    return is_inline or element.tag == "td" or _length(parent) - _length(element) <= BESIDE_LENGTH + len(label)
