"""Archive formats. Each module has `read(stream, source, allowance)`, which yields pages, or members to unpack.

A reader raises where the archive breaks off, after yielding what came before.
"""

from typing import IO, NamedTuple


class Member(NamedTuple):
    """A file in an archive. Its stream is open until the next member is asked for."""

    name: str
    stream: IO[bytes]
