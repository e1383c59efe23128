"""What the Python API takes for "pages", and how a caller watches a pass over them."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Protocol

from unweave.core.errors import InputError
from unweave.core.method import Template
from unweave.core.page import Page
from unweave.sources import Pages, read, reads_file


class Progress(Protocol):
    def __call__[T](self, items: Iterable[T], label: str, /) -> Iterable[T]:
        """Hand on `items`, of which there is one for each page, as `tqdm` does."""


def unwatched[T](items: Iterable[T], label: str, /) -> Iterable[T]:
    return items


def as_pages(pages: object) -> Iterable[object]:
    """`pages` as a collection, though it be one page or a folder's Path."""
    if isinstance(pages, PathLike):
        return read(pages)
    # A response of requests can be iterated too, but gives chunks of its body.
    is_one = isinstance(pages, str | bytes | bytearray | memoryview | Page) or hasattr(pages, "status_code")
    return pages if isinstance(pages, Iterable) and not is_one else [pages]


def pages_for[P](templates: Sequence[Template], pages: P) -> P | Pages:
    """`pages`, with the JSON of their folders and archives if a template was learned from such."""
    reads_json = any(getattr(template, "reads_json", False) for template in templates)
    return pages.with_json() if reads_json and isinstance(pages, Pages) else pages


def repeatable(pages: object) -> Iterable[object]:
    """`pages` as something that can be gone through twice. An iterator is kept in memory for that."""
    collection = as_pages(pages)
    return list(collection) if isinstance(collection, Iterator) else collection


def sparing(pages: Iterable[object], output: Path) -> Iterable[object]:
    """`pages`, which raise InputError if one of them is read from the file `output`."""
    refusal = InputError(f"{output} is an input too, and would be lost. Choose another name.")

    def checked(page: object) -> object:
        if isinstance(page, PathLike) and reads_file(page, output):
            raise refusal
        return page

    if not isinstance(pages, Pages):
        return map(checked, pages)
    if pages.include(output):
        raise refusal
    return pages
