"""Choosing some of a crawl's pages, by their address or their template."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from unweave.core.errors import InputError
from unweave.core.page import Page
from unweave.core.result import Result
from unweave.sinks import is_of_another_template
from unweave.sources import as_page
from unweave.wrapper import Wrapper


def matching(patterns: Sequence[str]) -> Callable[[Page], bool]:
    """A test for pages in whose address or source one of the regular expressions is found. Without any, all pass."""
    try:
        compiled = [re.compile(pattern) for pattern in patterns]
    except re.error as error:
        raise InputError(f"{error.pattern!r} is not a regular expression: {error}.") from None
    return lambda page: (
        not compiled or any(pattern.search(name) for pattern in compiled for name in (page.url, page.source) if name)
    )


class Matching:
    """Those of `pages` that one of `patterns` matches. They can be gone through as often as `pages` can."""

    def __init__(self, pages: Iterable[object], patterns: Sequence[str]) -> None:
        self._pages = pages
        self._patterns = patterns
        self._is_chosen = matching(patterns)

    def __iter__(self) -> Iterator[Page]:
        is_empty = True
        for page in filter(self._is_chosen, map(as_page, self._pages)):
            is_empty = False
            yield page
        if is_empty:
            raise InputError(f"No page has an address that matches {' or '.join(map(repr, self._patterns))}.")


def with_template(wrapper: Wrapper, name: str) -> Wrapper:
    known = [template.name for template in wrapper.templates]
    if name not in known:
        raise InputError(f"No template is called {name!r}. Choose among: {', '.join(known)}.")
    return Wrapper([wrapper.templates[known.index(name)]])


def of_template(results: Iterable[Result], name: str) -> Iterator[Result]:
    """The results of one template, and of pages that could not be read, which may have been of it."""
    for result in results:
        if result.template == name or (result.template is None and not is_of_another_template(result)):
            yield result
