"""Files in object stores and on servers, through fsspec."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from unweave.core.errors import InputError, UnweaveError
from unweave.core.extras import require
from unweave.sources.responses import without_password

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


def is_remote(location: str) -> bool:
    return _SCHEME.match(location) is not None


def is_web(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def shown(location: str) -> str:
    """`location` without the password or the signature that a URL may hold."""
    return without_password(location).partition("?")[0] if is_remote(location) else location


def find(location: str) -> dict[str, str] | list[str]:
    """The files that a URL names outright or by a pattern, or those under a folder by their paths inside it."""
    if is_web(location):
        return [location]
    try:
        system, path = _file_system(location)
        # The store's own paths lack the scheme, and may lack the host.
        prefix = location.rstrip("/").removesuffix(path.rstrip("/"))
        locate = system.unstrip_protocol if prefix == location.rstrip("/") else prefix.__add__
        if system.isfile(path):
            return [location]
        if system.isdir(path):
            return {name[len(path) :].lstrip("/"): locate(name) for name in system.find(path)}
        matches = [locate(name) for name in sorted(system.glob(path)) if system.isfile(name)]
    except UnweaveError:
        raise
    except Exception as error:  # Each store's client has errors of its own.
        raise InputError(f"Cannot read {shown(location)}: {without_password(str(error))}") from error
    if not matches:
        raise InputError(f"{shown(location)} does not exist.")
    return matches


@contextmanager
def open_file(location: str) -> Iterator[tuple[io.BufferedReader, int]]:
    """A stream of the file, and its size. Failure to open it is an OSError."""
    system, path = _file_system(location)
    try:
        size = system.size(path) or 0
        # Not every web server hands out ranges, and only a zip file needs them.
        streamed = is_web(location) and not shown(location).lower().endswith((".zip", ".wacz"))
        file = system.open(path, "rb", **({"block_size": 0} if streamed else {}))
    except FileNotFoundError as error:
        raise OSError(error.errno, "it was not found") from error
    except Exception as error:  # The client's own message may quote a signed URL.
        raise OSError(None, type(error).__name__) from error
    with file:
        yield io.BufferedReader(_Raw(file)), size


def _file_system(location: str) -> tuple[Any, str]:
    try:
        system, path = require("fsspec", "remote").url_to_fs(location)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot read {shown(location)}: {without_password(str(error))}") from error
    return system, path


class _Raw(io.RawIOBase):
    """The little that all of fsspec's files have in common, in the shape that a BufferedReader needs."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return int(self._file.tell())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(offset, whence)
        return self.tell()

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
