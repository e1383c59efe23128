"""What a page has in the region of its data that no sample had."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from unweave.core.html import Element, Node, css_string, escape_identifier
from unweave.core.schema import Region
from unweave.core.text import UNSEEN_TAGS
from unweave.features.markup import is_generated
from unweave.wrapper.regions import class_counts, class_slots, classes_in, page_roots, slots_of, words_of

# Writers and icons use these anywhere, and they hold no value of their own.
_IGNORED_TAGS = UNSEEN_TAGS | {"br", "hr", "wbr", "img", "source", "picture", "path", "g", "use", "input", "tbody"}
# Matching more selectors than this takes longer than looking at each element that has a class.
_MOST_CLASS_SELECTORS = 5


@dataclass
class NewSlots:
    """The slots of one page that are `unknown` to a region, or `surplus`: more frequent than in its records."""

    region: Region
    unknown: set[str]
    surplus: set[str]
    classes: Iterable[str]
    """The values of `class` in the region."""
    _searched: dict[Element, list[Element]] = field(default_factory=dict, init=False)

    def __bool__(self) -> bool:
        return bool(self.unknown or self.surplus)

    def is_unknown(self, element: Element) -> bool:
        return not self.unknown.isdisjoint(slots_of(element))

    def is_added(self, element: Element) -> bool:
        """Whether nothing about `element` is known, so that it is no old slot in a new state."""
        return bool(slots := slots_of(element)) and self.unknown.issuperset(slots)

    def added_to(self, record: Element) -> list[Element]:
        return [each for each in self._unknown_in(record) if self.is_added(each)]

    def added_to_page(self, tree: Node) -> list[Element]:
        return [each for root in page_roots(self.region.roots, tree) for each in self.added_to(root)]

    def inside(self, record: Element, records: int = 1) -> list[Element]:
        """The new elements in what stands for so many `records`. Of a surplus, any one may be the new one."""
        found = [*self._unknown_in(record)]
        for slot in sorted(self.surplus):
            alike = [each for each in record.select(_selector(slot)) if slot in slots_of(each)]
            if len(alike) > records * self.region.slots[slot]:
                found += alike
        return list(dict.fromkeys(found))

    def _unknown_in(self, record: Element) -> list[Element]:
        if self.unknown and record not in self._searched:
            selector, values = self._unknown_tests
            self._searched[record] = [each for each in record.select(selector) if each.attr("class") in values]
        return self._searched.get(record, [])

    @cached_property
    def _unknown_tests(self) -> tuple[str, set[str | None]]:
        """A selector for at least all unknown elements, and the values of `class` that they have."""
        classes = [slot for slot in self.unknown if slot[0] == "."]
        by_class = map(_selector, classes) if len(classes) <= _MOST_CLASS_SELECTORS else ["[class]"]
        values = {value for value in self.classes if not self.unknown.isdisjoint(class_slots(value))}
        return ",".join([*by_class, *map(_selector, self.unknown.difference(classes))]), {None, *values}


def new_slots(region: Region, roots: Sequence[Element], records: int) -> NewSlots:
    """Compare `roots`, which hold so many `records`, with the samples' `region`."""
    known, classes = region.slots, classes_in(roots)
    counts = class_counts(classes)
    unknown = counts.keys() - known.keys()
    if unknown and not any(is_generated(slot[1:]) for slot in counts if slot in known):
        # These change with each page or each build, so a new one says nothing.
        unknown = {slot for slot in unknown if not is_generated(slot[1:])}
    other_tags, counted_tags, per_record = _tag_tests(region)
    unknown.update(element.tag for root in roots for element in root.select(other_tags))
    counted = [element for root in roots for element in root.select(counted_tags)] if counted_tags else []
    if len(counted) != per_record * records:
        for element in counted:
            counts[element.tag] = counts.get(element.tag, 0) + 1
    return NewSlots(region, unknown, set(_surplus(known, counts, records)), classes)


def new_words(region: Region, roots: Sequence[Element]) -> Iterator[Element]:
    """The elements that held labels or other fixed words, and now hold others."""
    if region.fixed:
        selector, known = _word_tests(region)
        for root in roots:
            for text, element in {element.text: element for element in root.select(selector)}.items():
                if text not in known and (words := words_of(element)) and words not in known:
                    yield element


def _surplus(known: Mapping[str, int], counts: Mapping[str, int], records: int) -> Iterator[str]:
    return (slot for slot, count in counts.items() if (each := known.get(slot)) and count > each * records)


def _selector(slot: str) -> str:
    """A selector for all elements of `slot`. If its class has numbers, it matches some others too."""
    if slot[0] != ".":
        return f"{escape_identifier(slot)}:not([class])"
    if "#" not in slot:
        return "." + escape_identifier(slot[1:])
    longest = max(slot[1:].split("#"), key=len)
    return f"[class*={css_string(longest)}]" if longest else "[class]"


@lru_cache(maxsize=1024)
def _tag_tests(region: Region) -> tuple[str, str, int]:
    """Among elements without a class: a selector for unknown tags, one for counted tags, and their count a record."""
    tags = {slot: count for slot, count in region.slots.items() if slot[0] != "."}
    known = ",".join(map(escape_identifier, [*tags, *sorted(_IGNORED_TAGS)]))
    counted = {tag: count for tag, count in tags.items() if count and tag not in _IGNORED_TAGS}
    return f":not([class],{known})", ",".join(map(_selector, counted)), sum(counted.values())


@lru_cache(maxsize=1024)
def _word_tests(region: Region) -> tuple[str, frozenset[str]]:
    return ",".join(region.fixed), frozenset(region.words)
