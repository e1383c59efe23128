"""Extracting many pages."""

from collections.abc import Iterable, Iterator

from unweave.core.result import Result
from unweave.wrapper import Wrapper


def extract(pages: Iterable[object], wrapper: Wrapper, *, types: bool = False) -> Iterator[Result]:
    """A result for each page, in order."""
    return (wrapper.result(page, types=types) for page in pages)
