"""From what the user names to the files that hold the pages."""

import os
import sys
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import IO
from urllib.parse import quote

from unweave.core.errors import InputError
from unweave.core.files import has_content
from unweave.core.page import Page
from unweave.sources import remote
from unweave.sources.checks import is_own_json
from unweave.sources.names import attachments_among, is_archive, is_listed, is_listed_json
from unweave.sources.parts import File, Part
from unweave.sources.responses import without_password

STANDARD_INPUT = "-"
# Enough pages that handing a part to a worker costs little beside reading it, and few enough to spread the work.
FILES_PER_PART = 64
_END_OF_A_REPORTS_TITLE = " · unweave</title>".encode()

type _Listing = dict[str, str]
"""The location of each file of a folder, by its path inside it."""


def read(*inputs: str | os.PathLike[str], url: str | None = None, json: bool = False) -> Pages:
    """The pages in files, folders, archives, URLs and standard input (`-`), in that order of arguments.

    `url` is the address of pages that do not know their own. The JSON in a folder or an archive is read with `json`, or
    if that has no HTML. A missing input raises InputError at once, while a file that cannot be read gives a Page with
    a `problem`.
    """
    for given in inputs:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"Expected a path or a URL, but got {type(given).__name__}. Unpack a list: read(*paths).")
    if url is not None and not remote.is_remote(url):
        raise InputError(f"Expected a whole address such as https://example.com/books/, but got {url!r}.")
    return Pages([os.fsdecode(given) for given in inputs], url and without_password(url), json)


def reads_file(given: str | os.PathLike[str], path: Path) -> bool:
    """Whether reading the input `given` would read the file at `path`, under whatever name."""
    name = os.fsdecode(given).removeprefix("file://")
    if not path.is_file():
        return False
    with suppress(OSError, ValueError):
        if name == STANDARD_INPUT:
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        if not Path(name).is_dir():
            return _is_among(path, [name])
        listing = dict(_walk(name))
        found = (listing[inside] for inside in listing if is_listed(inside, listing) or is_listed_json(inside, listing))
        return _is_among(path, found) and not _holds_own_json(str(path))
    return False


def is_one_of_a_series(path: Path, given: str | os.PathLike[str]) -> bool:
    """Whether `path` is a saved page or archive beside the input `given`, as `-o pages/*.html` makes of the first."""
    other = Path(given)
    is_input = is_listed(path.name, ()) or is_archive(path.name)
    if not (is_input and (other.parent, other.suffix) == (path.parent, path.suffix) and has_content(path)):
        return False
    with suppress(OSError), path.open("rb") as file:
        return _END_OF_A_REPORTS_TITLE not in file.peek()
    return False


def _is_among(path: Path, locations: Iterable[str]) -> bool:
    for location in locations if path.is_file() else ():
        with suppress(OSError, ValueError):
            if path.samefile(location.removeprefix("file://")):
                return True
    return False


def _holds_own_json(location: str) -> bool:
    with suppress(OSError), Path(location).open("rb") as file:
        return is_own_json(file.peek())
    return False


class Pages:
    """Pages that can be gone through any number of times, one in memory at a time."""

    def __init__(self, inputs: list[str], url: str | None, takes_json: bool = False) -> None:
        self._url = url
        # Local inputs come first, so that a misspelt path is found before anything is fetched.
        found = {given: self._files_of(given) for given in dict.fromkeys(inputs) if not is_web_page(given)}
        found |= self._fetch([given for given in dict.fromkeys(inputs) if is_web_page(given)])
        self._found = [found[given] for given in inputs]
        self._original: Pages | None = None
        """The pages that these are a copy of, and whose scratch folder they need."""
        self._gather(takes_json)
        if not self._files:
            where = ", ".join(map(remote.shown, inputs)) or "the inputs"
            hint = f" Files passed over: {self.passed_over:,}. Name a file to have it read." if self.passed_over else ""
            raise InputError(f"Found no .html or .htm files in {where}.{hint}")

    def __iter__(self) -> Iterator[Page]:
        for file in self._files:
            yield from file.pages()

    def with_json(self) -> Pages:
        """The same inputs, with their JSON too."""
        pages = copy(self)
        pages._original = self
        pages._gather(takes_json=True)
        return pages

    def include(self, path: Path) -> bool:
        """Whether any of these pages is read from the file at `path`."""
        return _is_among(path, (file.location for file in self._files))

    def parts(self, size: int = FILES_PER_PART) -> list[Part]:
        """The same pages in the same order, as units for workers: each is one archive, or up to `size` files."""
        parts = []
        for are_archives, run in groupby(self._files, _may_hold_many):
            files, step = tuple(run), 1 if are_archives else size
            parts += [Part(files[start : start + step], are_archives) for start in range(0, len(files), step)]
        return parts

    def _gather(self, takes_json: bool) -> None:
        self.passed_over = 0
        """How many files in the folders were not taken for pages."""
        self._files: list[File] = []
        for found in self._found:
            files = self._choose(found, takes_json) if isinstance(found, dict) else found
            self._files += [replace(file, takes_json=True) for file in files] if takes_json else files

    def _files_of(self, given: str) -> list[File] | _Listing:
        if given == STANDARD_INPUT:
            return [self._spool(sys.stdin.buffer, given)]
        if remote.is_remote(given):
            found = remote.find(given)
            return found if isinstance(found, dict) else [File(name, self._url) for name in found]
        path = Path(given)
        try:
            if not given or not (path.exists() or path.is_symlink()):
                raise InputError(f"{given or 'The empty path'} does not exist.")
            if path.is_dir():
                return dict(_walk(given))
            if path.is_fifo() or path.is_char_device():
                with path.open("rb") as pipe:
                    return [self._spool(pipe, given)]
        except OSError as error:
            raise InputError(f"Cannot read {given}: {error.strerror}.") from error
        return [File(given, self._url)]

    def _choose(self, listing: _Listing, takes_json: bool) -> list[File]:
        attachments = attachments_among(listing)
        paths = [path for path in listing if listing[path] and path not in attachments]
        chosen = [path for path in paths if path.endswith("/") or is_listed(path, listing)]
        if takes_json or not chosen:
            chosen += [path for path in paths if is_listed_json(path, listing) and not _holds_own_json(listing[path])]
        self.passed_over += len(listing) - len(attachments) - len(chosen)
        return [File(listing[path], self._url_of(path)) for path in sorted(chosen)]

    def _url_of(self, path: str) -> str | None:
        """An address that ends in a slash is that of the folder, as after mirroring a site."""
        return self._url + quote(os.fsencode(path)) if self._url and self._url.endswith("/") else self._url

    @cached_property
    def _scratch(self) -> Path:
        """A private folder that lasts as long as these pages do."""
        from shutil import rmtree
        from tempfile import mkdtemp

        folder = mkdtemp(prefix="unweave-")
        weakref.finalize(self, rmtree, folder, ignore_errors=True)
        return Path(folder)

    def _spool(self, stream: IO[bytes], source: str) -> File:
        """Keep what can be read only once."""
        from shutil import copyfileobj
        from tempfile import NamedTemporaryFile

        with NamedTemporaryFile(dir=self._scratch, delete=False) as kept:
            copyfileobj(stream, kept)
        return File(kept.name, self._url, source)

    def _fetch(self, urls: list[str]) -> dict[str, list[File]]:
        if not urls:
            return {}
        from unweave.sources.crawler import fetch

        archives = fetch(urls, self._scratch)
        return {url: [File(str(path), source=without_password(url))] for url, path in zip(urls, archives, strict=True)}


def is_web_page(given: str) -> bool:
    return remote.is_web(given) and not is_archive(remote.shown(given))


def _may_hold_many(file: File) -> bool:
    """Whether `file` is named like an archive, or is a spooled copy, whose name tells nothing."""
    return is_archive(remote.shown(file.location)) or (file.source is not None and not remote.is_web(file.source))


def _walk(folder: str, inside: str = "", above: frozenset[str] = frozenset()) -> Iterable[tuple[str, str]]:
    """Each file under `folder`: its path inside it, and its location, which is empty for a pipe or a device.

    A folder that cannot be listed is given too, with a closing slash, so that it is reported like a file.
    """
    real = os.path.realpath(folder)
    if real in above:
        return
    try:
        with os.scandir(folder) as scan:
            entries = list(scan)
    except OSError:
        if not inside:
            raise
        yield inside, folder
        return
    for entry in entries:
        if os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
            yield from _walk(entry.path, f"{inside}{entry.name}/", above | {real})
        else:
            yield inside + entry.name, entry.path if entry.is_symlink() or entry.is_file() else ""
