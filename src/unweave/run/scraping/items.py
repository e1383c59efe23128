"""The things that a list's records stand for, each once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from unweave.core.errors import Problem
from unweave.core.schema import Record
from unweave.sources.crawler import page_key

_WORD = re.compile(r"\w+")
_CUT_WORD = re.compile(r"\w* ?(?:\.\.\.|…)\W*$")


@dataclass(slots=True)
class Item:
    """A record of a list, or with no `data` a list page that could not be read."""

    source: str
    data: Record | None
    url: str | None = None
    """The address of its own page."""
    name: str = ""
    text: str = ""
    starts_section: bool = False
    problems: Sequence[Problem] = ()
    is_astray: bool = False
    """Whether its link redirects to the page of something else."""


class Items:
    """Items in the order in which they came. Equal records of one page are kept, unless they have one link."""

    def __init__(self) -> None:
        self.found: list[Item] = []
        self.failures: list[Item] = []
        self._by_link: defaultdict[str, list[Item]] = defaultdict(list)
        self._paths_with_text: set[tuple[str, str]] = set()
        self._texts: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self.found)

    def add(self, items: Iterable[Item], total: int | None = None) -> int:
        """Take the records of one page, and return how many were new. No section starts past the list's `total`."""
        before = len(self)
        texts: Counter[str] = Counter()
        for item in items:
            if item.starts_section and len(self) == total:
                break
            if item.url is None:
                texts[item.text] += 1
            if self._is_new(item) if item.url else texts[item.text] > self._texts[item.text]:
                self.found.append(item)
        self._texts.update({text: max(count - self._texts[text], 0) for text, count in texts.items()})
        return len(self) - before

    def _is_new(self, item: Item) -> bool:
        key = page_key(item.url or "")
        # A query may only tell on which page the link stood. Then all that the record says is the same.
        path_with_text = key.partition("?")[0], item.text
        if path_with_text in self._paths_with_text or any(_is_one_item(item, other) for other in self._by_link[key]):
            return False
        self._by_link[key].append(item)
        self._paths_with_text.add(path_with_text)
        return True


def _is_one_item(first: Item, second: Item) -> bool:
    """Of two records with one link. A pinned item differs in its rank or badge, and two orders of a buyer in most."""
    pairs = [
        (value, other)
        for name, value in (first.data or {}).items()
        if value and (other := (second.data or {}).get(name))
    ]
    agreeing = sum(value == other for value, other in pairs)
    return is_one_name(first.name, second.name) and len(pairs) - agreeing <= max(agreeing, 1)


def words_of(text: str) -> str:
    """`text` as it is compared: its words in lower case, each between spaces, without one that an ellipsis cuts."""
    return f" {' '.join(_WORD.findall(_CUT_WORD.sub('', text).casefold()))} "


def is_one_name(first: str, second: str) -> bool:
    """Whether one is the other, perhaps cut short or with a badge."""
    first, second = words_of(first), words_of(second)
    return first in second or second in first
