"""The same page under two names, such as `monday/2.html` and `tuesday/2.html`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix
from pathlib import PurePath
from typing import NamedTuple

_FILE_NAME = re.compile(r"[^/\\]*\Z")


class Renaming(NamedTuple):
    """One start, or one end, of a name in place of another."""

    old: str = ""
    new: str = ""
    is_at_end: bool = False

    def apply(self, source: str) -> str:
        if self.is_at_end:
            return source.removesuffix(self.old) + self.new if source.endswith(self.old) else source
        return self.new + source.removeprefix(self.old) if source.startswith(self.old) else source


def common_renaming(pairs: Sequence[tuple[str, str]], unpaired: tuple[str, str] | None = None) -> Renaming:
    """The renaming that explains most `pairs`, each the old and the new page of some record.

    Where the runs share no record, the folders of an `unpaired` page of each must do. An address is never renamed:
    a record that is now at another one has moved.
    """
    if not pairs and unpaired and "://" not in unpaired[0]:
        return Renaming(_FILE_NAME.sub("", unpaired[0]), _FILE_NAME.sub("", unpaired[1]))
    votes = Counter(renaming for old, new in pairs for renaming in _explanations(old, new))
    # Where a record that moved to the next page has as many votes, the renaming that keeps the file's name wins.
    return max(votes, key=lambda renaming: (votes[renaming], -len(renaming.old)), default=Renaming())


def renaming_to(source: str, earlier: Iterable[str]) -> Renaming:
    """The renaming that gives `source` from the `earlier` page that has its file's name, and most of its path."""
    name = PurePath(source).name
    namesakes = (one for one in earlier if one.endswith(name) and PurePath(one).name == name)
    likeliest = max(namesakes, key=lambda one: len(commonprefix([one[::-1], source[::-1]])), default=source)
    return next(_explanations(likeliest, source))


def _explanations(old: str, new: str) -> Iterator[Renaming]:
    if old == new or "://" in old:
        yield Renaming()
        return
    end = len(commonprefix([old[::-1], new[::-1]]))
    yield Renaming(old[: len(old) - end], new[: len(new) - end])
    start = len(commonprefix([old, new]))
    if _FILE_NAME.fullmatch(old[start:]):
        yield Renaming(old[start:], new[start:], is_at_end=True)
