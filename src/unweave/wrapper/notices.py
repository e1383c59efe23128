"""Text that is new in the region of a page's data, and that no field reads. It leaves the data right."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from unweave.core.errors import Problem
from unweave.core.html import Element
from unweave.core.schema import FieldPath, Record, Region
from unweave.core.text import UNSEEN_TAGS, collapse, text_of
from unweave.core.wording import shorten
from unweave.features.markup import without_numbers
from unweave.features.texts import SENTENCE_LENGTH, has_letters_or_digits
from unweave.wrapper.new_slots import NewSlots
from unweave.wrapper.regions import selector_of, texts_in

_UNSEEN = ",".join(sorted(UNSEEN_TAGS))
# Enough texts to show what a new slot holds.
_QUOTED_TEXTS = 3
# Several tests in a row read the same new element.
_text_of = lru_cache(maxsize=1)(text_of)


class ReadText:
    """The text that some records hold."""

    def __init__(self, records: Sequence[Record], region: Region) -> None:
        self._values = dict.fromkeys(texts_in(list(records)))
        self._joined = collapse(" ".join(self._values)) if len(records) == 1 else ""
        self._fixed = region.words

    def lacks(self, element: Element) -> bool:
        """Whether `element` shows text that is neither in the records nor among the template's own words."""
        return not (self._holds(_text_of(element)) or all(map(self._holds, map(collapse, element.stripped_strings))))

    def _holds(self, text: str) -> bool:
        if text in self._values or text in self._joined or not has_letters_or_digits(text):
            return True
        return without_numbers(text) in self._fixed and any(map(str.isalpha, text))


@dataclass
class Notices:
    """One page's. `texts` has the first few of each new slot, by its selector, with the path of its region."""

    texts: dict[str, tuple[FieldPath, list[str]]] = field(default_factory=dict)

    def add_slot(self, path: FieldPath, element: Element, slots: NewSlots) -> bool:
        """Note a new `element`, unless it is a whole known part in a new state, such as "active"."""
        if slots.is_unknown(element) and not slots.is_added(element) and len(_text_of(element)) >= SENTENCE_LENGTH:
            return False
        self._add(path, element)
        return True

    def add_words(self, path: FieldPath, new: Sequence[Element], records: Sequence[Record], region: Region) -> None:
        """Note the elements that have `new` words in the place of fixed ones."""
        if new:
            read = ReadText(records, region)
            for element in new:
                if shown_text(element) and read.lacks(element):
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
        if len(texts) < _QUOTED_TEXTS and (text := _text_of(element)) not in texts:
            texts.append(text)


def shown_text(element: Element) -> str:
    return "" if element.closest(_UNSEEN) else _text_of(element)
