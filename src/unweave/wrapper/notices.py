"""Text that is new in the region of a page's data, and that no field reads. It leaves the data right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from unweave.core.errors import Problem
from unweave.core.html import Element
from unweave.core.schema import FieldPath, Record, Region
from unweave.core.text import collapse
from unweave.core.wording import shorten
from unweave.features.markup import without_numbers
from unweave.features.texts import SENTENCE_LENGTH, has_letters_or_digits
from unweave.wrapper.new_slots import NewSlots
from unweave.wrapper.page_texts import PageTexts
from unweave.wrapper.regions import selector_of, texts_in

# Enough texts to show what a new slot holds.
_QUOTED_TEXTS = 3


@dataclass
class ReadText:
    """The text that some `records` hold. Most pages have nothing new, so it is gathered on first use."""

    records: Sequence[Record]
    region: Region
    page_texts: PageTexts

    @cached_property
    def _values(self) -> dict[str, None]:
        return dict.fromkeys(texts_in(list(self.records)))

    @cached_property
    def _joined(self) -> str:
        return collapse(" ".join(self._values)) if len(self.records) == 1 else ""

    def lacks(self, element: Element) -> bool:
        """Whether `element` shows text that is neither in the records nor among the template's own words."""
        parts = map(collapse, element.stripped_strings)
        return not (self._holds(self.page_texts[element]) or all(map(self._holds, parts)))

    def _holds(self, text: str) -> bool:
        if text in self._values or text in self._joined or not has_letters_or_digits(text):
            return True
        return without_numbers(text) in self.region.words and any(map(str.isalpha, text))


@dataclass
class Notices:
    """One page's. `texts` has the first few of each new slot, by its selector, with the path of its region."""

    page_texts: PageTexts = field(default_factory=PageTexts)
    texts: dict[str, tuple[FieldPath, list[str]]] = field(default_factory=dict)

    def add_slot(self, path: FieldPath, element: Element, slots: NewSlots) -> bool:
        """Note a new `element`, unless it is a whole known part in a new state, such as "active"."""
        is_new_state = slots.is_unknown(element) and not slots.is_added(element)
        if is_new_state and len(self.page_texts[element]) >= SENTENCE_LENGTH:
            return False
        self._add(path, element)
        return True

    def add_words(self, path: FieldPath, new: Iterable[Element], read: ReadText) -> None:
        """Note the elements that have `new` words in the place of fixed ones."""
        for element in new:
            if self.page_texts.shown(element) and read.lacks(element):
                self._add(path, element)

    def listed(self) -> list[Problem]:
        found = []
        for selector, (path, texts) in self.texts.items():
            quoted = ", ".join(repr(shorten(text)) for text in texts)
            message = f"No field reads the new {quoted} ({shorten(selector)} in {'.'.join(path) or 'the page'})."
            found.append(Problem("new_content", selector, message))
        return found

    def _add(self, path: FieldPath, element: Element) -> None:
        selector = selector_of(element).removesuffix(":not([class])") or element.tag
        _, texts = self.texts.setdefault(selector, (path, []))
        if len(texts) < _QUOTED_TEXTS and (text := self.page_texts[element]) not in texts:
            texts.append(text)
