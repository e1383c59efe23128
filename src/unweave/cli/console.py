"""Messages for the person at the terminal."""

import re
import sys
from collections.abc import Iterable

EXIT_PROBLEMS = 3

# Control characters, marks that turn the direction of writing, and the stray bytes of a file name.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with whatever a terminal would obey written as an escape, since much of it comes from pages."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(lines: Iterable[str]) -> None:
    """Print a summary on standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def show_text(text: str) -> None:
    """Print what a command was asked for on standard output, which is always UTF-8."""
    sys.stdout.buffer.write(printable(text).encode() + b"\n")
    sys.stdout.buffer.flush()
