"""An even sample of any number of pages, which does not depend on their order.

Pages are ranked by a digest of their content. The lowest ranks are as good as a random draw, and are the same in
every run.
"""

from bisect import insort
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha1

from unweave.core.html import Document
from unweave.core.page import Page
from unweave.wrapper import Shape, shape_of

# Enough to meet every common template of a site, while the pages and their shapes stay within a small memory.
SAMPLE_PAGES = 200
SAMPLE_BYTES = 48_000_000


@dataclass(order=True)
class Sample:
    """A page to learn from. Its tree is not kept, as it is ten times the page's size."""

    digest: bytes
    page: Page = field(compare=False)

    @cached_property
    def shape(self) -> Shape:
        return shape_of(Document(self.page))

    def shaped(self, document: Document) -> Sample:
        """This sample, with its shape taken from a tree that is already built."""
        self.shape = shape_of(document)
        return self


def digest_of(page: Page) -> bytes:
    content = page.content.encode(errors="replace") if isinstance(page.content, str) else page.content
    return sha1(content, usedforsecurity=False).digest()


def even_sample(pages: Iterable[Page]) -> tuple[list[Sample], bool]:
    """The distinct pages of the lowest ranks, and whether those are all of them."""
    kept: dict[bytes, Page] = {}
    ranks: list[bytes] = []
    size = 0
    lowest_dropped: bytes | None = None
    for page in pages:
        digest = digest_of(page)
        if digest in kept:
            kept[digest] = _preferred(kept[digest], page)
        elif lowest_dropped is None or digest < lowest_dropped:
            kept[digest] = page
            insort(ranks, digest)
            size += len(page.content)
            while len(ranks) > SAMPLE_PAGES or size > SAMPLE_BYTES:
                lowest_dropped = ranks.pop()
                size -= len(kept.pop(lowest_dropped).content)
    return [Sample(digest, kept[digest]) for digest in ranks], lowest_dropped is None


def fetch(pages: Iterable[Page], digests: Container[bytes]) -> list[Sample]:
    """The pages with these `digests`."""
    found: dict[bytes, Page] = {}
    for page in pages:
        if (digest := digest_of(page)) in digests:
            found[digest] = _preferred(found.get(digest, page), page)
    return sorted(Sample(digest, page) for digest, page in found.items())


def _preferred(first: Page, second: Page) -> Page:
    """One of two pages with the same content, whichever of them came first."""
    return min(first, second, key=lambda page: (page.url or "", page.encoding or ""))
