"""Find the places where an example's value stands: in text, in an attribute, or in embedded JSON."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, NamedTuple

from unweave.auto.examples.extents import extents
from unweave.auto.examples.occurrences import Occurrence
from unweave.auto.examples.spelling import (
    Clicked,
    Typed,
    ends,
    is_exact,
    is_same,
    letters,
    letters_of_each,
    needle,
    occurrences,
    spans,
    written,
)
from unweave.auto.slots import Location
from unweave.core.html import Element, Text
from unweave.core.links import LINK_ATTRIBUTES, absolute
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.features.markup import own_selector
from unweave.rules import JSON_LD, SELF, TYPE_STEP, Place, Rule, flattened, json_text, objects, parse_json, type_of

# A digit or a common word stands in hundreds of places. So many are looked at, and the best few kept.
_PLACES_READ = 600
_PLACES_KEPT = 60
_NOT_DATA = frozenset({"style", "d", "srcset", "data-srcset", "onclick", "onmousedown", "width", "height"})
# No cut would find a value again in a longer text, and a longer attribute is a picture or a program.
_LONGEST_TEXT = 20_000
_LONGEST_ATTRIBUTE = 5000
# Far beyond real data, and far below Python's recursion limit.
_DEEPEST_JSON = 30
_OTHER_JSON = "script[type$=json]"


class _Leaf(NamedTuple):
    """A value in the JSON of the script that `select` finds."""

    select: str
    path: tuple[str, ...]
    holders: tuple[dict[str, Any], ...]
    text: str


class _Haystack:
    """The letters of many texts in one string, so that one search finds the texts that hold some."""

    def __init__(self, texts: Sequence[str]) -> None:
        parts = letters_of_each(texts)
        self._letters, self._stops = "".join(parts), [*accumulate(map(len, parts))]

    def ranges(self, sought: str, skipped: int = 0) -> list[tuple[int, int]]:
        """For each place of `sought`, the indexes of the texts in which it starts and ends."""
        head, tail = (sought, sought) if sought in self._letters else ends(sought)
        found = (
            (bisect_right(self._stops, start), bisect_right(self._stops, end + len(tail) - 1))
            for start in (occurrences(head, self._letters) if sought else ())
            if start >= skipped and (end := self._letters.find(tail, start)) >= 0
        )
        return list(dict.fromkeys(found))

    def holding(self, sought: str) -> list[int]:
        return [first for first, last in self.ranges(sought) if first == last]


class Index:
    """The values of one page or record, ready to be searched."""

    def __init__(self, root: Place, base_url: str, clicks: Mapping[Clicked, Element]) -> None:
        self._root, self._base_url, self._clicks = root, base_url, clicks
        self._found: dict[tuple[type, Typed], list[Occurrence]] = {}

    def find(self, value: Typed) -> list[Occurrence]:
        """Where `value` stands: first the places that hold nothing else, and then the shortest."""
        key = type(value), value
        if key not in self._found:
            if isinstance(value, Clicked):
                found = [*self._at_click(value)]
            else:
                found = [*self._in_text(value), *self._in_attributes(value), *self._in_json(value)]
            found.sort(key=lambda occurrence: 0 if occurrence.is_whole else len(occurrence.text))
            self._found[key] = found[:_PLACES_KEPT]
        return self._found[key]

    def shown_in(self, value: Typed) -> list[Element]:
        """The elements whose own text has `value`, or its start. That takes far less than to `find` it."""
        if isinstance(value, Clicked):
            return [self._clicks[value]] if value in self._clicks else []
        starts = (first.parent for first, _ in islice(self._text_ranges(value), _PLACES_KEPT))
        return [element for element in starts if type(element) is Element]

    def nearest(self, value: Typed) -> tuple[float, str]:
        """The text that is most like `value`, after its likeness from 0 to 1."""
        matcher = SequenceMatcher(b=written(value))
        best = 0.0, ""
        for node in self._texts[0]:
            matcher.set_seq1(text := collapse(node.data))
            # The quick ratios are upper bounds of the slow one.
            if matcher.real_quick_ratio() > best[0] and matcher.quick_ratio() > best[0]:
                best = max(best, (matcher.ratio(), text))
        return best

    def _holds(self, occurrence: Occurrence, value: Typed) -> bool:
        """Whether the text of `occurrence` has `value`. This also settles whether it `is_whole`."""
        text = occurrence.text
        occurrence.is_whole = is_same(value, text, self._base_url)
        return occurrence.is_whole or (len(text) < _LONGEST_TEXT and bool(spans(value, text)))

    def _at_click(self, value: Clicked) -> Iterator[Occurrence]:
        if (element := self._clicks.get(value)) is None:
            return
        if value.attribute:
            found = Occurrence(collapse(element.attr(value.attribute) or ""), False, Location(element), value.attribute)
            yield from [found] if self._holds(found, value) else ()
            return
        nodes = _seen_texts(element)
        ranges = _Haystack([node.data for node in nodes]).ranges(needle(value), len(letters(value.before)))
        for first, last in ranges[:1] or ([(0, len(nodes) - 1)] if nodes else []):
            yield from self._around(value, [(nodes[first], nodes[last])])

    def _in_text(self, value: Typed) -> Iterator[Occurrence]:
        return self._around(value, islice(self._text_ranges(value), _PLACES_READ))

    def _around(self, value: Typed, ranges: Iterable[tuple[Text, Text]]) -> Iterator[Occurrence]:
        seen: set[tuple[Location | None, str]] = set()
        for first, last in ranges:
            for occurrence in extents(first, last):
                if (occurrence.location, occurrence.read) not in seen and self._holds(occurrence, value):
                    seen.add((occurrence.location, occurrence.read))
                    yield occurrence
                    # Otherwise go on: marks at the ends, such as a currency sign, may have elements of their own.
                    if occurrence.is_whole and isinstance(value, str | Clicked) and is_exact(value, occurrence.text):
                        break

    def _text_ranges(self, value: Typed) -> Iterator[tuple[Text, Text]]:
        nodes, haystack = self._texts
        if not (sought := needle(value)):
            yield from ((node, node) for node in nodes if written(value).strip() in node.data)
        for first, last in haystack.ranges(sought):
            # Letters in the middle of a word or a number are not worth reading around.
            if first != last or not isinstance(value, str) or self._holds(Occurrence(nodes[first].data), value):
                yield nodes[first], nodes[last]

    def _in_attributes(self, value: Typed) -> Iterator[Occurrence]:
        may_be_link = self._base_url and "/" in written(value)
        texts, haystack = self._resolved_attributes if may_be_link else self._plain_attributes
        for text in (texts[index] for index in haystack.holding(needle(value))):
            if self._holds(found := Occurrence(collapse(text)), value):
                for element, name in self._attributes[text][:_PLACES_KEPT]:
                    yield Occurrence(found.text, found.is_whole, Location(element), name)

    def _in_json(self, value: Typed) -> Iterator[Occurrence]:
        leaves, haystack = self._leaves
        for leaf in (leaves[index] for index in haystack.holding(needle(value))):
            if self._holds(occurrence := Occurrence(json_text(leaf.text) or "", holders=leaf.holders), value):
                occurrence.json = Rule(leaf.select, json=leaf.path)
                yield occurrence

    def _elements(self, tags: frozenset[str] | None = None) -> list[Element]:
        return [] if isinstance(self._root, dict) else list(self._root.iter_elements(tags, include_self=True))

    @cached_property
    def _texts(self) -> tuple[list[Text], _Haystack]:
        nodes = [] if isinstance(self._root, dict) else _seen_texts(self._root)
        return nodes, _Haystack([node.data for node in nodes])

    @cached_property
    def _attributes(self) -> dict[str, list[tuple[Element, str]]]:
        """The elements and names of the attributes, by their text. Most texts are there many times."""
        found = defaultdict(list)
        for element in self._elements():
            for name in element.attrs:
                if name not in _NOT_DATA and (text := element.attr(name)) and len(text) < _LONGEST_ATTRIBUTE:
                    found[text].append((element, name))
        return found

    @cached_property
    def _plain_attributes(self) -> tuple[list[str], _Haystack]:
        texts = list(self._attributes)
        return texts, _Haystack(texts)

    @cached_property
    def _resolved_attributes(self) -> tuple[list[str], _Haystack]:
        resolved = [
            absolute(text, self._base_url) if any(name in LINK_ATTRIBUTES for _, name in places) else text
            for text, places in self._attributes.items()
        ]
        return list(self._attributes), _Haystack(resolved)

    @cached_property
    def _leaves(self) -> tuple[list[_Leaf], _Haystack]:
        found: list[_Leaf] = []
        if isinstance(self._root, dict):
            _add_leaves(found, SELF, self._root)
        for script in self._elements(frozenset({"script"})):
            if script.matches(JSON_LD):
                for item in objects([parse_json(script)]):
                    _add_leaves(found, JSON_LD, item, (TYPE_STEP + type_of(item),), (item,))
            elif script.matches(_OTHER_JSON):
                for item in flattened([parse_json(script)]):
                    _add_leaves(found, own_selector([script]) or _OTHER_JSON, item)
        return found, _Haystack([leaf.text for leaf in found])


def _seen_texts(root: Place) -> list[Text]:
    unseen = {node for element in root.iter_elements(UNSEEN_TAGS, include_self=True) for node in element.descendants}
    return [node for node in root.descendants if type(node) is Text and node.data.strip() and node not in unseen]


def _add_leaves(
    found: list[_Leaf], select: str, item: Any, path: tuple[str, ...] = (), holders: tuple[dict[str, Any], ...] = ()
) -> None:
    if isinstance(item, dict):
        inside = (*holders, item)
        for key, value in item.items() if len(path) < _DEEPEST_JSON else ():
            # The objects of a graph are roots of their own.
            for part in () if key == "@graph" else flattened(value) if isinstance(value, list) else (value,):
                _add_leaves(found, select, part, (*path, key), inside)
    elif path and (text := item if isinstance(item, str) and "&" not in item else json_text(item)):
        found.append(_Leaf(select, path, holders, text))
