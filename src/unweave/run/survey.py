"""The search of a large input for what its even sample lacks: other templates, and rare parts of known ones."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unweave.core.html import Document
from unweave.core.page import Page
from unweave.run.grouping import EVEN_PAGES, WITNESSES, Group, is_close
from unweave.run.sampling import SAMPLE_PAGES, digest_of
from unweave.wrapper.screening import stand_in, unreadable
from unweave.wrapper.shape import Shape, shape_of

# Of the spots that a group's samples lack, only the commonest few get pages of their own.
_NOVEL_SPOTS = 4


class Sighting(NamedTuple):
    """A page, the index of its group if it has one, and its spots that the group's samples hardly show."""

    digest: bytes
    group: int | None
    novel_spots: list[str]


class _Known(NamedTuple):
    representatives: Sequence[Shape]
    spots: frozenset[str]


class Surveyor:
    """Compares a page with the groups so far. It holds no page, so that it is cheap to send to a worker."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self._known = [
            _Known(
                group.representatives,
                frozenset(spot for spot, count in group.spot_counts().items() if count >= WITNESSES),
            )
            for group in groups
        ]

    def __call__(self, page: Page) -> Sighting | None:
        document = Document(page)
        if unreadable(document):
            return None
        shape = shape_of(document)
        for index, known in enumerate(self._known):
            if is_close(shape, known.representatives):
                return Sighting(digest_of(page), index, [spot for spot in shape.contents if spot not in known.spots])
        return None if stand_in(document) else Sighting(digest_of(page), None, [])


class Wanted(NamedTuple):
    """The digests of pages to add to the sample, and whether pages of no group had to be left out."""

    digests: set[bytes]
    strangers_remain: bool


def wanted_pages(sightings: Iterable[Sighting | None]) -> Wanted:
    strangers = _Lowest(SAMPLE_PAGES)
    members: defaultdict[int, _Lowest] = defaultdict(lambda: _Lowest(EVEN_PAGES))
    witnesses: defaultdict[int, defaultdict[str, _Lowest]] = defaultdict(lambda: defaultdict(_Lowest))
    for digest, group, novel_spots in filter(None, sightings):
        if group is None:
            strangers.offer(digest)
            continue
        members[group].offer(digest)
        for spot in novel_spots:
            witnesses[group][spot].offer(digest)
    chosen = [strangers, *members.values()]
    for spots in witnesses.values():
        chosen += _commonest(spots.values())
    return Wanted({digest for lowest in chosen for digest in lowest.digests}, strangers.offered > SAMPLE_PAGES)


class _Lowest:
    """The lowest few of the digests that it was offered."""

    def __init__(self, size: int = WITNESSES) -> None:
        self.size = size
        self.offered = 0
        self.digests: list[bytes] = []

    def offer(self, digest: bytes) -> None:
        self.offered += 1
        if digest not in self.digests:
            insort(self.digests, digest)
            del self.digests[self.size :]


def _commonest(spots: Iterable[_Lowest]) -> list[_Lowest]:
    # The spots of one part of a page come together, and should count once.
    by_pages = {tuple(spot.digests): spot for spot in sorted(spots, key=lambda spot: spot.offered)}
    return sorted(by_pages.values(), key=lambda spot: (-spot.offered, spot.digests))[:_NOVEL_SPOTS]
