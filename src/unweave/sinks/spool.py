"""Results kept on disk, for formats that must know all of a run before they write any of it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile, gettempdir
from typing import IO

import msgspec

from unweave.core.errors import UnweaveError
from unweave.core.result import Result
from unweave.sinks.kinds import Kinds
from unweave.sinks.output import Schemas


class Spool:
    """The results, to be read any number of times, and what they turned out to hold."""

    def __init__(self, file: IO[bytes], schemas: Schemas, kinds: Kinds) -> None:
        self._file = file
        self._schemas = schemas
        self.kinds = kinds
        self.pages: Counter[str | None] = Counter()
        """How many pages each template has. Those with no data count under None."""

    def add(self, result: Result) -> None:
        self._file.write(msgspec.json.encode(result) + b"\n")
        self.pages[None if result.data is None else result.template] += 1
        if self.kinds.declared and result.data and result.template and result.template in self._schemas:
            self.kinds.observe(result.data, self._schemas[result.template], result.template)

    def __iter__(self) -> Iterator[Result]:
        self._file.seek(0)
        return map(msgspec.json.Decoder(Result).decode, self._file)


@contextmanager
def spooled(results: Iterable[Result], schemas: Schemas, types: bool, kinds: Kinds | None = None) -> Iterator[Spool]:
    """`kinds` may already know the other parts of a run, and learns about this one."""
    kinds = kinds or Kinds()
    kinds.declare(schemas, types)
    with TemporaryFile() as file:
        spool = Spool(file, schemas, kinds)
        try:
            for result in results:
                spool.add(result)
            file.flush()
        except OSError as error:
            with suppress(OSError):  # Closing tries the failed write again, and that error would hide this one.
                file.close()
            raise UnweaveError(
                f"Cannot keep the results in {gettempdir()}: {error.strerror}. TMPDIR can name another folder."
            ) from error
        yield spool
