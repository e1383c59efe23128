"""The parts of a page that hold its data, and the slots that the samples had there, whether read or left out.

A slot is known by a CSS class, or by its tag where it has no class. Counting those is quick enough for every page.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, cast

from unweave.core.html import Document, Element, Node, Text, XPath, escape_identifier
from unweave.core.schema import Field, Record, Region, page_lists, values_at
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.features.labels import LONGEST_LABEL
from unweave.features.markup import classes_of, is_generated, without_numbers
from unweave.rules import AutoField, AutoTemplate, alternatives, finder

# A page's own values are watched with their surroundings, as far as these have no more elements than this.
_LARGEST_SURROUNDINGS = 150
# The nearest part around a value that a selector can name may be larger, as there is no other.
_LARGEST_PARENT = 600
# So many records must agree before a count of elements without a class is taken for a rule of the template.
_CONVINCING_RECORDS = 5
# A slot holds the template's own words if this share of its texts stands on several pages.
_RECURRING_SHARE = 0.8
_MOST_WORDS_OF_A_SLOT = 60
_SECTION_TAGS = frozenset({"main", "article", "section", "table", "dl", "ul", "ol", "form", "body"})
_CLASSES = XPath("descendant-or-self::*/@class")


class _Occurrence(NamedTuple):
    """A region on one sample page."""

    roots: Sequence[Element]
    records: int
    values: frozenset[str]


def record_regions(template: AutoTemplate, documents: Sequence[Document], data: Sequence[Record]) -> None:
    """Give `template` the region of its pages' own values, and each of its lists that of its records."""
    pages = list(zip(documents, data, strict=True))
    values = [frozenset(texts_in(record)) for record in data]
    for path, field in page_lists(template.fields):
        samples = [
            _Occurrence([root], len(records), own)
            for (document, record), own in zip(pages, values, strict=True)
            if (records := values_at([record], path)) and (root := list_root(field, document))
        ]
        field.region = _region(samples, ()) if samples else None
    selectors = _root_selectors(template.fields, documents)
    samples = [
        _Occurrence(page_roots(selectors, each.tree), 1, own) for each, own in zip(documents, values, strict=True)
    ]
    template.region = _region(samples, selectors) if selectors else None


def list_root(field: Field, document: Document) -> Element | None:
    """The smallest element that holds all records of a list, and room for more."""
    for rule in alternatives(field.rule if isinstance(field, AutoField) else None):
        if not rule.json and (anchors := [place for place in finder(rule)(document.tree) if type(place) is Element]):
            above_last = set(anchors[-1].ancestors)
            shared = [each for each in anchors[0].ancestors if each in above_last and type(each) is Element]
            # A table's headings belong to its rows.
            roomy = (each for each in shared if each.tag == "table" or _has_room(each))
            return next(roomy, shared[0] if shared else None)
    return None


def _has_room(element: Element) -> bool:
    return element.tag != "tbody" and element.select_one(":scope > * + *") is not None


def page_roots(selectors: Sequence[str], tree: Node) -> list[Element]:
    return _outermost([root for selector in selectors if (root := tree.select_one(selector)) is not None])


def classes_in(roots: Iterable[Element]) -> Counter[str]:
    """How many elements inside `roots` have each value of `class`."""
    return Counter(chain.from_iterable(cast(list[str], _CLASSES(root)) for root in roots))


def class_counts(values: Mapping[str, int]) -> dict[str, int]:
    """How many elements have each class, as a slot, if so many have these `values` of `class`."""
    counts: dict[str, int] = {}
    for classes, count in values.items():
        for slot in class_slots(classes):
            counts[slot] = counts.get(slot, 0) + count
    return counts


def slots_of(element: Element) -> tuple[str, ...]:
    classes = element.attr("class")
    return (element.tag,) if classes is None else class_slots(classes)


def selector_of(element: Element) -> str:
    """A selector for `element` and its like, without the classes that count or change."""
    tag = escape_identifier(element.tag)
    if element.attr("class") is None:
        return f"{tag}:not([class])"
    steady = [name for name in classes_of(element) if name == without_numbers(name)]
    return ".".join([tag, *map(escape_identifier, steady)]) if steady else ""


def words_of(element: Element) -> str:
    """The text of `element` as a region lists it."""
    return without_numbers(collapse(element.text))


def texts_in(value: object) -> Iterator[str]:
    """The strings at any depth of extracted data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            # Most are strings, and a generator for each would double the time.
            if isinstance(inner, str):
                yield inner
            elif inner:
                yield from texts_in(inner)


@lru_cache(maxsize=1 << 14)
def class_slots(classes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys("." + without_numbers(name) for name in classes.split()))


def _region(samples: Sequence[_Occurrence], roots: Sequence[str]) -> Region:
    counts = []
    for sample in samples:
        bare = Counter(each.tag for root in sample.roots for each in root.select(":not([class])"))
        counts.append(bare + Counter(class_counts(classes_in(sample.roots))))
    slots = {}
    for slot, pages in sorted(Counter(slot for own in counts for slot in own).items()):
        # A class that was made for one page will not come again.
        if pages > 1 or len(samples) == 1 or not is_generated(slot.removeprefix(".")):
            slots[slot] = _steady_count(slot, counts, samples)
    fixed, words = _fixed_words(samples)
    return Region(roots=roots, slots=slots, fixed=fixed, words=words)


def _steady_count(slot: str, counts: Sequence[Counter[str]], samples: Sequence[_Occurrence]) -> int:
    """How often each record has `slot`, or 0 if that varies."""
    each, *others = {own[slot] / sample.records for own, sample in zip(counts, samples, strict=True)}
    is_convincing = sum(sample.records for sample in samples) >= _CONVINCING_RECORDS or (each == 1 and slot[0] == ".")
    return int(each) if not others and each.is_integer() and is_convincing else 0


def _fixed_words(samples: Sequence[_Occurrence]) -> tuple[list[str], list[str]]:
    """Selectors for the slots that hold labels or other words of the template, and those words."""
    texts: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    unfit = {""}
    for number, sample in enumerate(samples):
        for element in (element for root in sample.roots for element in root.select("*")):
            selector = selector_of(element)
            if selector in unfit:
                continue
            text = collapse(element.text)
            if len(text) > LONGEST_LABEL or text in sample.values or element.tag in UNSEEN_TAGS:
                unfit.add(selector)
            elif text and any(type(node) is Text and node.data.strip() for node in element):
                texts[selector].append((without_numbers(text), number))
    fixed, words = [], set[str]()
    for selector in sorted(texts.keys() - unfit):
        pages = Counter(text for text, _ in set(texts[selector]))
        recurring = sum(pages[text] > 1 for text, _ in texts[selector])
        has_letters = any(character.isalpha() for text in pages for character in text)
        if has_letters and len(pages) <= _MOST_WORDS_OF_A_SLOT and recurring >= _RECURRING_SHARE * len(texts[selector]):
            fixed.append(selector)
            words.update(pages)
    return fixed, sorted(words)


def _root_selectors(fields: Sequence[AutoField], documents: Sequence[Document]) -> list[str]:
    """Selectors for the surroundings of the page's own values. Each field is sought until a sample has it."""
    pending = [field.rule for field in fields if field.rule and not field.fields and not field.rule.json]
    selectors: set[str] = set()
    for document in documents:
        found = {rule: _first_in_body(finder(rule)(document.tree)) for rule in pending}
        elements = [element for element in found.values() if element is not None]
        holders = set.intersection(*(set(element.ancestors) for element in elements)) if elements else set()
        selectors.update(filter(None, (_surroundings(element, holders, document) for element in elements)))
        if not (pending := [rule for rule, element in found.items() if element is None]):
            break
    return sorted(selectors)


def _first_in_body(places: Sequence[object]) -> Element | None:
    return next((place for place in places[:1] if type(place) is Element and place.closest("body")), None)


def _surroundings(element: Element, holders: Container[Node], document: Document) -> str:
    """A selector for the largest small part around `element`. Above the `holders` of all values lies the frame."""
    best = ""
    for ancestor in element.ancestors:
        if type(ancestor) is not Element or (best and ancestor.tag == "body"):
            break
        if len(ancestor.select("*")) > (_LARGEST_SURROUNDINGS if best else _LARGEST_PARENT):
            break
        best = _own_selector(ancestor, document) or best
        if best and ancestor in holders:
            break
    return best


def _own_selector(element: Element, document: Document) -> str:
    tag = escape_identifier(element.tag)
    names = [("#", element.attr("id") or ""), *((".", name) for name in classes_of(element))]
    options = [tag + sign + escape_identifier(name) for sign, name in names if name and name == without_numbers(name)]
    if element.tag in _SECTION_TAGS:
        options.append(tag)
    return next((option for option in options if document.tree.select_one(option) == element), "")


def _outermost(elements: Sequence[Element]) -> list[Element]:
    distinct = dict.fromkeys(elements)
    return [each for each in distinct if len(distinct) == 1 or not any(above in distinct for above in each.ancestors)]
