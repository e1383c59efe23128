"""Messages for the person at the terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping

import click

from unweave.core.wording import counted
from unweave.run import Progress, unwatched
from unweave.sources import Pages
from unweave.upkeep import ProblemTally

EXIT_PROBLEMS = 3
# Fewer pages are done before a bar could be read.
_PAGES_WORTH_A_BAR = 100

# Control characters, marks that turn the direction of writing, and the stray bytes of a file name.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with whatever a terminal would obey written as an escape that JSON and Python both read."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def say(lines: Iterable[str]) -> None:
    """Print a summary on standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def show_text(text: str) -> None:
    """Print what a command was asked for on standard output, which is always UTF-8."""
    sys.stdout.buffer.write(printable(text).encode() + b"\n")
    sys.stdout.buffer.flush()


def progress_over(pages: Iterable[object]) -> Progress:
    """A progress bar for each pass over `pages`, if standard error is a terminal."""
    if not sys.stderr.isatty() or not isinstance(pages, Pages):
        return unwatched
    parts = pages.parts()
    total = None if any(part.is_archive for part in parts) else sum(len(part.files) for part in parts)
    if total is not None and total < _PAGES_WORTH_A_BAR:
        return unwatched

    def with_bar[T](items: Iterable[T], label: str, /) -> Iterator[T]:
        with click.progressbar(iter(items), total, label, show_pos=True, file=sys.stderr) as bar:
            yield from bar

    return with_bar


def passed_over(pages: Pages) -> list[str]:
    if not pages.passed_over:
        return []
    return [f"Passed over {counted(pages.passed_over, 'file')} not named like a page. Name one to have it read."]


def problem_lines(problems: Mapping[str, ProblemTally]) -> list[str]:
    """A line for each kind of problem, with its first case."""
    return [
        f"  {code} on {counted(found.pages, 'page')}, first {found.source}: {found.first.message}"
        for code, found in problems.items()
    ]
