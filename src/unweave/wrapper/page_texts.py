"""The texts of one page's elements. Several checks read the same ones, which may be large."""

from unweave.core.html import Element
from unweave.core.text import UNSEEN_TAGS, text_of

_UNSEEN = ",".join(sorted(UNSEEN_TAGS))


class PageTexts(dict[Element, str]):
    """The `text_of` each element, which is read on first use."""

    def __missing__(self, element: Element) -> str:
        text = self[element] = text_of(element)
        return text

    def shown(self, element: Element) -> str:
        return "" if element.closest(_UNSEEN) else self[element]
