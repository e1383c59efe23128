"""The search of a large input for what its even sample lacks: other templates, and rare parts of known ones."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unweave.core.html import Document
from unweave.core.page import Page
from unweave.run.grouping import EVEN_PAGES, PAGES_OF_A_PART, Group, is_close
from unweave.run.parts import parts_of, worded_slots
from unweave.run.sampling import SAMPLE_PAGES, digest_of
from unweave.wrapper import Shape, shape_of, stand_in, unreadable

# Of the parts that a group's samples lack, only the commonest few get pages of their own.
_NOVEL_PARTS = 8
# Memory stays bounded on a site whose every page has parts of its own.
_MOST_TRACKED_PARTS = 20_000


class Occurrence(NamedTuple):
    """A page, the index of its group if it has one, and its parts that the group's samples hardly show."""

    digest: bytes
    group: int | None
    novel_parts: list[str]


class _Known(NamedTuple):
    representatives: Sequence[Shape]
    worded: frozenset[str]
    parts: frozenset[str]


def _known(group: Group) -> _Known:
    shapes = [sample.shape for sample in group.samples]
    worded = worded_slots(shapes)
    counts = Counter(part for shape in shapes for part in parts_of(shape, worded))
    return _Known(group.representatives, worded, frozenset(part for part in counts if counts[part] >= PAGES_OF_A_PART))


class Surveyor:
    """Compares a page with the groups so far. It holds no page, so that it is cheap to send to a worker."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self._known = [*map(_known, groups)]

    def __call__(self, page: Page) -> Occurrence | None:
        document = Document(page)
        if unreadable(document):
            return None
        shape = shape_of(document)
        for index, known in enumerate(self._known):
            if is_close(shape, known.representatives):
                return Occurrence(digest_of(page), index, sorted(parts_of(shape, known.worded) - known.parts))
        return None if stand_in(document) else Occurrence(digest_of(page), None, [])


class Wanted(NamedTuple):
    """The digests of pages to add to the sample, and whether pages of no group had to be left out."""

    digests: set[bytes]
    ungrouped_remain: bool


def wanted_pages(occurrences: Iterable[Occurrence | None]) -> Wanted:
    ungrouped = _Lowest(SAMPLE_PAGES)
    members: defaultdict[int, _Lowest] = defaultdict(lambda: _Lowest(EVEN_PAGES))
    showing: defaultdict[int, defaultdict[str, _Lowest]] = defaultdict(lambda: defaultdict(_Lowest))
    for digest, group, novel_parts in filter(None, occurrences):
        if group is None:
            ungrouped.offer(digest)
            continue
        members[group].offer(digest)
        for part in novel_parts:
            if part in showing[group] or len(showing[group]) < _MOST_TRACKED_PARTS:
                showing[group][part].offer(digest)
    chosen = [ungrouped, *members.values()]
    for parts in showing.values():
        chosen += _commonest(parts.values())
    return Wanted({digest for lowest in chosen for digest in lowest.digests}, ungrouped.offered > SAMPLE_PAGES)


class _Lowest:
    """The lowest few of the digests that it was offered."""

    def __init__(self, size: int = PAGES_OF_A_PART) -> None:
        self.size = size
        self.offered = 0
        self.digests: list[bytes] = []

    def offer(self, digest: bytes) -> None:
        self.offered += 1
        if digest not in self.digests:
            insort(self.digests, digest)
            del self.digests[self.size :]


def _commonest(parts: Iterable[_Lowest]) -> list[_Lowest]:
    # The slots of one section of a page come together, and should count once.
    by_pages = {tuple(part.digests): part for part in sorted(parts, key=lambda part: part.offered)}
    return sorted(by_pages.values(), key=lambda part: (-part.offered, part.digests))[:_NOVEL_PARTS]
