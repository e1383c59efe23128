"""How much unweave will read, so that one file cannot exhaust the memory or the night."""

import io
from typing import IO, Any

MIB = 1024 * 1024
# The largest real pages are near 3 MB, and a parsed page takes some ten times its size in memory.
MAX_PAGE_BYTES = 32 * MIB
# The largest real pages have some tens of thousands, and learning takes a kilobyte of memory for each.
MAX_TAGS = 1_000_000
# An entry of a HAR file may be a video, and cannot be skipped without reading it.
MAX_ENTRY_BYTES = 4 * MAX_PAGE_BYTES
# Pages pack to a tenth or, where they are much alike, a hundredth. Bombs pack to a thousandth and less.
MAX_UNPACKED_RATIO = 300
# Up to this size an archive is read whatever its ratio, since that takes only seconds.
FREE_UNPACKED_BYTES = 1024 * MIB


class UnpacksTooFar(Exception):
    """An archive has grown past its allowance."""


class Allowance:
    """The bytes that one file may still unpack to, shared by all the layers inside it."""

    def __init__(self, packed_size: int) -> None:
        self.total = self.left = max(FREE_UNPACKED_BYTES, MAX_UNPACKED_RATIO * packed_size)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise UnpacksTooFar(f"it unpacks to more than {self.total // MIB:,} MiB, the limit for a file of its size")

    def meter(self, stream: IO[bytes] | io.BufferedIOBase) -> io.BufferedReader:
        """`stream`, with each byte that is read counted against the allowance."""
        return io.BufferedReader(_Metered(stream, self))


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes] | io.BufferedIOBase, allowance: Allowance) -> None:
        # read1 hands over what precedes a break in the stream, where read would drop it with the error.
        self._read = getattr(stream, "read1", stream.read)
        self._allowance = allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(min(len(buffer), MIB))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)
