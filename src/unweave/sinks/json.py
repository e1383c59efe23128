"""JSON Lines, and JSON as one array of the same objects."""

import sys
from collections.abc import Iterable, Iterator

import msgspec

from unweave.core.result import Result
from unweave.sinks.output import Output

_encode = msgspec.json.Encoder().encode
# The default of 9 takes several times as long, for a file that is a few per cent smaller.
_GZIP_LEVEL = 4


def write(results: Iterable[Result], output: Output) -> list[str]:
    ending = output.path.suffix.lower()
    with output.replacing() as temporary, temporary.open("wb") as file:
        if ending == ".gz":
            import gzip

            with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
                packed.writelines(_lines(results))
        else:
            file.writelines(_array(results) if ending == ".json" else _lines(results))
    return []


def print_lines(results: Iterable[Result]) -> None:
    """Write JSON Lines to standard output, in UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.writelines(_lines(results))
    sys.stdout.buffer.flush()


def _lines(results: Iterable[Result]) -> Iterator[bytes]:
    return (_encode(result) + b"\n" for result in results)


def _array(results: Iterable[Result]) -> Iterator[bytes]:
    yield b"["
    for index, result in enumerate(results):
        yield (b",\n" if index else b"\n") + _encode(result)
    yield b"\n]\n"
