"""Facts that a label or a name identifies wherever they stand.

The descent loses a fact when an ancestor differs from page to page, or passes for prose or for a list. This sweep
looks at no ancestor, so the two fail on different pages.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from unweave.auto.parameters import LABELLED_SHARE, LONGEST_FACT, USUALLY
from unweave.auto.slots import Location, Scope, Slot
from unweave.core.html import Element, escape_identifier
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.features.counting import commonest
from unweave.features.labels import COLONS, KEY_TAGS, LONGEST_LABEL, could_be_label, label_key
from unweave.features.markup import classes_of, is_meaningful, is_within, without_numbers
from unweave.features.memory import seen_text
from unweave.features.texts import has_letters_or_digits
from unweave.rules import Rule, reader, selector

_WORDED = selector(Rule(xpath="/html/body//*[text()[normalize-space()]]"))
_UNSEEN = ",".join(sorted({*UNSEEN_TAGS, "select"}))


@dataclass
class _Occurrence:
    location: Location
    value: str
    label: str = ""
    stop: str = ""


def missed_facts(pages: Scope) -> list[Slot]:
    """Slots for the facts that stand once in a page, and that no slot or list of `pages` holds."""
    worded = [_worded(tree) for tree in pages.records]
    holders = _Holders(pages)
    records = {anchor for inner in pages.lists for anchor in inner.anchors}

    def whole(element: Element) -> _Occurrence | None:
        # In a list, a name that stands once marks the first or the current record.
        is_free = element.tag == "h1" or not is_within(element, records)
        return (
            _Occurrence(Location(element), text)
            if is_free and len(text := seen_text(element)) <= LONGEST_FACT
            else None
        )

    found = []
    for key_of, share, sight in ((_label_of, LABELLED_SHARE, _after_label), (_name_of, USUALLY, whole)):
        for elements in _once_a_page(worded, key_of, share):
            occurrences = {page: seen for page, element in elements.items() if (seen := sight(element))}
            varies = len({seen.value for seen in occurrences.values()}) > 1
            if varies and len(occurrences) >= share * len(worded) and not holders.cover(occurrences):
                found.append(slot := _slot(occurrences))
                slot.has_parts = any(
                    holders.inside.get(seen.location.element)
                    for seen in occurrences.values()
                    if not seen.location.is_loose
                )
                holders.add(slot)
    return found


def _worded(tree: Any) -> list[Element]:
    """The elements that show words of their own."""
    unseen = {inner for outer in tree.select(_UNSEEN) for inner in (outer, *outer.iter_elements())}
    return [element for element in _WORDED(tree) if element not in unseen]


def _once_a_page(
    worded: Sequence[Sequence[Element]], key_of: Callable[[Element], str], share: float
) -> Iterator[dict[int, Element]]:
    by_key: dict[str, dict[int, Element]] = {}
    repeated: Counter[str] = Counter()
    for page, elements in enumerate(worded):
        keys = [*map(key_of, elements)]
        counts = Counter(keys)
        repeated.update(key for key, count in counts.items() if count > 1)
        for key, element in zip(keys, elements, strict=True):
            if key and counts[key] == 1:
                by_key.setdefault(key, {})[page] = element
    return (found for key, found in by_key.items() if len(found) >= max(2, share * len(worded)) and not repeated[key])


def _label_of(element: Element) -> str:
    text = element.text
    return label_key(words) if len(text) < 4 * LONGEST_LABEL and could_be_label(words := collapse(text)) else ""


def _name_of(element: Element) -> str:
    if element.tag == "h1":
        return "h1"
    names = filter(is_meaningful, (element.attr("itemprop") or "", element.attr("id") or "", *classes_of(element)))
    return " ".join(name for name in names if without_numbers(name) == name)


def _after_label(element: Element) -> _Occurrence | None:
    label = seen_text(element)
    is_marked = label.endswith(COLONS) or element.tag in KEY_TAGS
    parent: Any = element.parent
    while type(parent.parent) is Element and parent.text.strip() == element.text.strip():
        element, parent = parent, parent.parent
        is_marked |= element.tag in KEY_TAGS
    following = next((node for node in element.next_siblings if _is_worded(node)), None)
    if following is None or not (is_marked or _is_pair(element, following)):
        return None
    stop = escape_identifier(element.tag)
    line = reader(Rule(read="after", stop=stop))(element)
    if type(following) is Element and line in ("", value := seen_text(following)):
        is_value = following.tag not in KEY_TAGS and not value.endswith(COLONS)
        seen = _Occurrence(Location(following), value if is_value else "", label)
    else:
        seen = _Occurrence(Location(parent, is_loose=True, after=element), line or "", label, stop)
    return seen if 0 < len(seen.value) <= LONGEST_FACT else None


def _is_pair(label: Element, value: Any) -> bool:
    """Whether two siblings are alone in their parent, or among more such pairs, and the first is no link or record."""
    if (
        type(value) is not Element
        or label.tag in ("h1", "li")
        or label.closest("a, button")
        or label.select_one("a[href]")
    ):
        return False
    before = next((node for node in label.previous_siblings if _is_worded(node)), None)
    after = next((node for node in value.next_siblings if _is_worded(node)), None)
    if before is None and after is None:
        return True
    return (
        _markup(label) != _markup(value)
        and (before is None or _markup(before) == _markup(value))
        and (after is None or _markup(after) == _markup(label))
    )


def _markup(node: Any) -> tuple[str, str | None] | None:
    return (node.tag, node.attr("class")) if type(node) is Element else None


def _is_worded(node: Any) -> bool:
    return getattr(node, "tag", "") not in UNSEEN_TAGS and has_letters_or_digits(node.text)


def _slot(occurrences: dict[int, _Occurrence]) -> Slot:
    is_loose = any(seen.location.is_loose for seen in occurrences.values())
    usual = {page: seen for page, seen in occurrences.items() if seen.location.is_loose == is_loose}
    label, _ = commonest(seen.label for seen in usual.values())
    return Slot(
        {page: seen.location for page, seen in usual.items()},
        {page: seen.value for page, seen in usual.items()},
        stop=next(iter(usual.values())).stop,
        label=label,
        section=label,
    )


class _Holders:
    """The slots and lists that already hold what an element shows, or a part of it."""

    def __init__(self, pages: Scope) -> None:
        self.inside: dict[Any, set[Slot | Scope]] = {}
        self.at: dict[Any, set[Slot]] = {}
        for slot in pages.slots:
            self.add(slot)
        for inner in pages.lists:
            for anchor in inner.anchors:
                self._mark(anchor, inner)

    def add(self, slot: Slot) -> None:
        if not slot.attribute and len(set(slot.values.values())) > 1:
            for location in slot.locations.values():
                self.at.setdefault(location.element, set()).add(slot)
                self._mark(location.element, slot)

    def _mark(self, element: Element, holder: Slot | Scope) -> None:
        for node in (element, *element.ancestors):
            holders = self.inside.setdefault(node, set())
            if holder in holders:
                return
            holders.add(holder)

    def cover(self, occurrences: dict[int, _Occurrence]) -> bool:
        """Whether one of them usually has the fact. Its rule will then find the rest."""
        counts = Counter(holder for page, seen in occurrences.items() for holder in self._of(page, seen))
        return max(counts.values(), default=0) >= USUALLY * len(occurrences)

    def _of(self, page: int, seen: _Occurrence) -> set[Slot | Scope]:
        element = seen.location.element
        found = {holder for holder in self.inside.get(element, ()) if _is_part(holder, page, seen)}
        # A slot around the element has the fact too, unless it is a long text that only mentions it.
        return found | {
            slot
            for node in (element, *element.ancestors)
            for slot in self.at.get(node, ())
            if seen.value in (value := slot.values.get(page, "")) and len(value) < 2 * len(seen.value) + LONGEST_LABEL
        }


def _is_part(holder: Slot | Scope, page: int, seen: _Occurrence) -> bool:
    """Whether `holder` has a part of the value, and most of it if a label says that all of it is one fact."""
    if isinstance(holder, Slot):
        parts = [holder.values.get(page, "")]
    else:
        parts = [
            seen_text(record) for record, owner in zip(holder.records, holder.owners, strict=True) if owner == page
        ]
    held = sum(_letters(part) for part in parts if part in seen.value)
    return held >= USUALLY * _letters(seen.value) if seen.label else not seen.location.is_loose or held > 0


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
