"""Units of input that a worker can read by itself."""

import io
import os
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from unweave.core.errors import InputError
from unweave.core.page import Page
from unweave.sources import remote
from unweave.sources.archives import Unpacking
from unweave.sources.checks import unreadable
from unweave.sources.limits import MAX_PAGE_BYTES, Allowance
from unweave.sources.names import escaped
from unweave.sources.unpack import pages_in


@dataclass(frozen=True, slots=True)
class File:
    """A local path or a remote URL. `source` names it where its location does not, as for standard input."""

    location: str
    url: str | None = None
    source: str | None = None
    takes_json: bool = False

    def pages(self) -> Generator[Page]:
        """The page that it is, or the pages that it holds, which are its JSON if it has no HTML. Never empty."""
        failures: list[Page] = []
        unpacking = Unpacking(Allowance(0), self.takes_json, self._attached)
        with closing(self._read(unpacking)) as pages:
            for page in pages:
                if not page.problem:
                    yield from (*failures, page)
                    yield from pages
                    return
                failures.append(page)
        yield from replace(self, takes_json=True).pages() if unpacking.has_passed_json else failures

    def _read(self, unpacking: Unpacking) -> Generator[Page]:
        source = self.source or escaped(remote.shown(self.location))
        try:
            with self._open() as (stream, size):
                unpacking.allowance = Allowance(size)
                for page in pages_in(stream, source, unpacking):
                    yield replace(page, url=self.url) if self.url and not page.url else page
        except OSError as error:
            reason = error.strerror or type(error).__name__
            yield unreadable(source, "unreadable", f"Expected a page, but the file cannot be read: {reason}.")

    def _attached(self, name: str) -> bytes | None:
        folder = self.location.rpartition("/")[0] if remote.is_remote(self.location) else Path(self.location).parent
        # The HAR file names it, not the user, so it may not lead elsewhere.
        if Path(location := f"{folder}/{name}").is_symlink():
            return None
        with suppress(OSError), File(location)._open() as (stream, _):
            return stream.read(MAX_PAGE_BYTES + 1)
        return None

    @contextmanager
    def _open(self) -> Iterator[tuple[io.BufferedReader, int]]:
        if remote.is_remote(self.location):
            with remote.open_file(self.location) as opened:
                yield opened
        else:
            with Path(self.location).open("rb") as stream:
                yield stream, os.fstat(stream.fileno()).st_size


@dataclass(frozen=True, slots=True)
class Part:
    """A batch of files of one page each, or one archive. It is small, pickles, and can be read again and again."""

    files: tuple[File, ...]
    is_archive: bool = False

    def __iter__(self) -> Iterator[Page]:
        for file in self.files:
            yield from file.pages()

    def anchored(self) -> Part:
        """The same files as a worker in another working directory finds them, under the names that the user gave."""
        return replace(self, files=tuple(map(_anchored, self.files)))

    def local_folders(self) -> set[Path]:
        return {Path(file.location).parent for file in self.files if not remote.is_remote(file.location)}


def _anchored(file: File) -> File:
    if remote.is_remote(file.location):
        return file
    if file.source is not None:
        raise InputError(f"Workers cannot read {file.source}. Save it in a file that they share.")
    return replace(file, location=str(Path(file.location).absolute()), source=escaped(file.location))
