"""Find the places where an example's value stands: in text, in an attribute, or in the data of a script."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from unweave.auto.examples.occurrences import Occurrence, readings_around
from unweave.auto.examples.spelling import (
    Clicked,
    Given,
    ends,
    is_exact,
    is_number,
    is_same,
    letters,
    letters_of_each,
    letters_sought,
    spans,
    starts_of,
    written,
)
from unweave.auto.parameters import (
    DEEPEST_JSON_PATH,
    LONGEST_CUT_TEXT,
    LONGEST_SEARCHED_ATTRIBUTE,
    OCCURRENCES_KEPT,
    OCCURRENCES_READ,
)
from unweave.auto.slots import Location
from unweave.core.html import Element, Text
from unweave.core.links import LINK_ATTRIBUTES, absolute
from unweave.core.pictures import picture_of
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.core.values import kind_of
from unweave.features.memory import seen_text
from unweave.rules import Place, Rule, extended, finder, flattened, json_paragraphs, script_rules

type Clicks = Mapping[Clicked, Element]
"""The clicked values that stand in one page or record, each with its element there."""

# Numbers in these are geometry, and would pass for any number.
_GEOMETRY = frozenset({"d", "points", "viewBox", "width", "height"})
_FOR_ADDRESSES_ONLY = frozenset({"style", "srcset", "data-srcset", "onclick", "onmousedown"})


class _JsonValue(NamedTuple):
    root: Rule
    path: tuple[str, ...]
    holders: tuple[dict[str, Any], ...]
    text: str


class _Letters:
    """The letters of many texts in one string, so that one search finds the texts that hold some."""

    def __init__(self, texts: Sequence[str]) -> None:
        parts = letters_of_each(texts)
        self._letters, self._stops = "".join(parts), [*accumulate(map(len, parts))]

    def ranges(self, sought: str, skipped: int = 0) -> list[tuple[int, int]]:
        """For each place of `sought` after the `skipped` letters, the indexes of its first and its last text."""
        head, tail = (sought, sought) if sought in self._letters else ends(sought)
        found = (
            (bisect_right(self._stops, start), bisect_right(self._stops, end + len(tail) - 1))
            for start in (starts_of(head, self._letters) if sought else ())
            if start >= skipped and (end := self._letters.find(tail, start)) >= 0
        )
        return list(dict.fromkeys(found))

    def holding(self, sought: str) -> list[int]:
        return [first for first, last in self.ranges(sought) if first == last]


class Index:
    """The values of one page or record, ready to be searched."""

    def __init__(self, root: Place, base_url: str, clicks: Clicks) -> None:
        self._root, self._base_url, self._clicks = root, base_url, clicks
        self._found: dict[tuple[type, Given], list[Occurrence]] = {}

    def find(self, value: Given) -> list[Occurrence]:
        """Where `value` stands: first the places that hold nothing else, and then the shortest."""
        key = type(value), value
        if key not in self._found:
            found = [*self._at_click(value)] if isinstance(value, Clicked) else [*self._anywhere(value)]
            found.sort(key=lambda occurrence: 0 if occurrence.is_whole else len(occurrence.text))
            self._found[key] = found[:OCCURRENCES_KEPT]
        return self._found[key]

    def shown_in(self, value: Given) -> list[Element]:
        """The elements whose own text has `value`, or its start. That takes far less than to `find` it."""
        if isinstance(value, Clicked):
            return [self._clicks[value]] if value in self._clicks else []
        starts = (first.parent for first, _ in islice(self._text_ranges(value), OCCURRENCES_KEPT))
        return [element for element in starts if type(element) is Element]

    def nearest(self, value: Given) -> tuple[float, str]:
        """The text or address that is most like `value`, after its similarity from 0 to 1."""
        matcher = SequenceMatcher(b=written(value))
        best = 0.0, ""
        for text in self._attributes if _is_address(value) else (collapse(node.data) for node in self._texts[0]):
            matcher.set_seq1(text)
            # The quick ratios are upper bounds of the slow one.
            if matcher.real_quick_ratio() > best[0] and matcher.quick_ratio() > best[0]:
                best = max(best, (matcher.ratio(), text))
        return best

    def _anywhere(self, value: Given) -> Iterator[Occurrence]:
        in_text = [*self._around(value, islice(self._text_ranges(value), OCCURRENCES_READ))]
        yield from in_text or self._as_shown(value, self._root)
        yield from self._in_attributes(value)
        yield from self._in_json(value)

    def _at_click(self, value: Clicked) -> Iterator[Occurrence]:
        if (element := self._clicks.get(value)) is None:
            return
        if value.attribute:
            yield from self._in_attribute(value, element, value.attribute)
        elif nodes := _seen_texts(element):
            ranges = _Letters([node.data for node in nodes]).ranges(letters_sought(value), len(letters(value.before)))
            found = [*self._around(value, [(nodes[first], nodes[last]) for first, last in ranges[:1] or [(0, -1)]])]
            yield from found or self._as_shown(value, element)

    def _as_shown(self, value: Given, root: Place) -> Iterator[Occurrence]:
        """The innermost element that reads as `value` though its text nodes do not, for hidden words or an emoji."""
        sought, holder = letters_sought(value), None
        inner = [] if isinstance(root, dict) else [root] if type(root) is Element else root.select("body")
        while sought and (found := [each for each in inner if sought in letters(seen_text(each))]):
            holder = found[0]
            inner = [child for child in holder if type(child) is Element and child.tag not in UNSEEN_TAGS]
        if holder is not None and self._holds(shown := Occurrence(seen_text(holder), False, Location(holder)), value):
            yield shown

    def _holds(self, occurrence: Occurrence, value: Given) -> bool:
        """Whether the text of `occurrence` has `value`. This also settles whether it `is_whole`."""
        text = occurrence.text
        occurrence.is_whole = is_same(value, text, self._base_url)
        return occurrence.is_whole or (len(text) < LONGEST_CUT_TEXT and bool(spans(value, text)))

    def _around(self, value: Given, ranges: Iterable[tuple[Text, Text]]) -> Iterator[Occurrence]:
        seen: set[tuple[Location | None, str]] = set()
        for first, last in ranges:
            for occurrence in readings_around(first, last):
                if (occurrence.location, occurrence.read) not in seen and self._holds(occurrence, value):
                    seen.add((occurrence.location, occurrence.read))
                    yield occurrence
                    # Otherwise go on: marks at the ends, such as a currency sign, may have elements of their own.
                    if occurrence.is_whole and not is_number(value) and is_exact(value, occurrence.text):
                        break

    def _text_ranges(self, value: Given) -> Iterator[tuple[Text, Text]]:
        nodes, searched = self._texts
        if not (sought := letters_sought(value)):
            yield from ((node, node) for node in nodes if written(value).strip() in node.data)
        for first, last in searched.ranges(sought):
            # Letters in the middle of a word or a number are not worth reading around.
            if first != last or is_number(value) or self._holds(Occurrence(nodes[first].data), value):
                yield nodes[first], nodes[last]

    def _in_attributes(self, value: Given) -> Iterator[Occurrence]:
        is_address = _is_address(value)
        # An address may be typed absolute and written relative, or the other way round.
        resolves = self._base_url and "/" in written(value)
        texts, searched = self._resolved_attributes if resolves else self._plain_attributes
        pictures: set[Location | None] = set()
        for text in (texts[index] for index in searched.holding(letters_sought(value))):
            for element, name in self._attributes[text][:OCCURRENCES_KEPT]:
                for found in self._in_attribute(value, element, name):
                    if found.read == "picture" and found.location not in pictures:
                        pictures.add(found.location)
                        yield found
                    elif found.read != "picture" and (is_address or name not in _FOR_ADDRESSES_ONLY):
                        yield found

    def _in_attribute(self, value: Given, element: Element, name: str) -> Iterator[Occurrence]:
        """The attribute itself, after the picture that it gives: the next record may keep that in another one."""
        if (element.tag in ("img", "source") or name == "style") and _is_address(value):
            parent = element.parent
            image = parent.select_one("img") if element.tag == "source" and parent is not None else None
            shown = element if image is None else image
            picture = Occurrence(picture_of(shown) or "", False, Location(shown), "src", "picture")
            if self._holds(picture, value) and picture.is_whole:
                yield picture
        if self._holds(found := Occurrence(collapse(element.attr(name) or ""), False, Location(element), name), value):
            yield found

    def _in_json(self, value: Given) -> Iterator[Occurrence]:
        values, searched = self._json_values
        for root, path, holders, text in (values[index] for index in searched.holding(letters_sought(value))):
            if self._holds(occurrence := Occurrence(collapse(text), holders=holders), value):
                rule = root
                for step in path:
                    rule = extended(rule, step)
                has_markup = "<" in str(holders[-1][path[-1]])
                occurrence.json = replace(rule, read="paragraphs") if has_markup else rule
                yield occurrence

    @cached_property
    def _texts(self) -> tuple[list[Text], _Letters]:
        nodes = [] if isinstance(self._root, dict) else _seen_texts(self._root)
        return nodes, _Letters([node.data for node in nodes])

    @cached_property
    def _attributes(self) -> dict[str, list[tuple[Element, str]]]:
        """The elements and names of the attributes, by their text. Most texts are there many times."""
        found = defaultdict(list)
        for element in () if isinstance(self._root, dict) else self._root.iter_elements(include_self=True):
            for name in element.attrs:
                if name not in _GEOMETRY and (text := element.attr(name)) and len(text) < LONGEST_SEARCHED_ATTRIBUTE:
                    found[text].append((element, name))
        return found

    @cached_property
    def _plain_attributes(self) -> tuple[list[str], _Letters]:
        texts = list(self._attributes)
        return texts, _Letters(texts)

    @cached_property
    def _resolved_attributes(self) -> tuple[list[str], _Letters]:
        def resolved(text: str, element: Element, name: str) -> str:
            if name in LINK_ATTRIBUTES:
                return absolute(text, self._base_url)
            picture = picture_of(element) if name in _FOR_ADDRESSES_ONLY else None
            return f"{text} {absolute(picture, self._base_url)}" if picture else text

        texts = [
            max((resolved(text, *place) for place in places[:2]), key=len) for text, places in self._attributes.items()
        ]
        return list(self._attributes), _Letters(texts)

    @cached_property
    def _json_values(self) -> tuple[list[_JsonValue], _Letters]:
        found: list[_JsonValue] = []
        if isinstance(self._root, dict):
            _add_json_values(found, Rule(), self._root)
        else:
            for rule in script_rules(self._root):
                for item in finder(rule)(self._root):
                    _add_json_values(found, rule, item)
        return found, _Letters([value.text for value in found])


def _is_address(value: Given) -> bool:
    text = written(value)
    return kind_of(text) in ("url", "image") or ("/" in text and " " not in text and kind_of(text) == "words")


def _seen_texts(root: Place) -> list[Text]:
    unseen = {node for element in root.iter_elements(UNSEEN_TAGS, include_self=True) for node in element.descendants}
    return [node for node in root.descendants if type(node) is Text and node.data.strip() and node not in unseen]


def _add_json_values(
    found: list[_JsonValue], root: Rule, item: Any, path: tuple[str, ...] = (), holders: tuple[dict[str, Any], ...] = ()
) -> None:
    if isinstance(item, dict):
        inside = (*holders, item)
        for key, value in item.items() if len(path) < DEEPEST_JSON_PATH else ():
            # The objects of a graph are roots of their own.
            for part in () if key == "@graph" else flattened(value) if isinstance(value, list) else (value,):
                _add_json_values(found, root, part, (*path, key), inside)
    elif path:
        is_plain = isinstance(item, str) and "&" not in item and "<" not in item
        if text := item if is_plain else json_paragraphs(item):
            found.append(_JsonValue(root, path, holders, text))
