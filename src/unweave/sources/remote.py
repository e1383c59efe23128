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
_SIGNED = re.compile(r"(?:^|&)[\w-]*(?:sig|signature|credential|access_token)=", re.IGNORECASE)
# A large archive takes as long as it takes, so only a server's silence ends a read.
_SILENT_SECONDS = 300


def is_remote(location: str) -> bool:
    return _SCHEME.match(location) is not None


def is_web(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def shown(location: str) -> str:
    """`location` without the password or the signature that a URL may hold. In a store, a name may have a `?`."""
    if not is_remote(location):
        return location
    address, _, query = without_password(location).partition("?")
    return address if is_web(location) or _SIGNED.search(query) else without_password(location)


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
        # Not every web server hands out ranges.
        file = system.open(path, "rb", **({"block_size": 0} if is_web(location) else {}))
    except Exception as error:
        raise OSError(None, _reason(error)) from error
    with file:
        yield io.BufferedReader(_Raw(file, is_seekable=not is_web(location))), size


def _reason(error: Exception) -> str:
    """The client's own message may quote a signed URL, and fsspec calls any failure of a web server "not found"."""
    cause = error.__cause__ or error
    if (status := getattr(cause, "status", None)) and status != 404:
        return f"the server answered with status {status}"
    return "it was not found" if isinstance(cause, FileNotFoundError) or status else type(cause).__name__


def _web_options(location: str) -> dict[str, Any]:
    timeout = require("aiohttp", "remote").ClientTimeout(sock_connect=_SILENT_SECONDS, sock_read=_SILENT_SECONDS)
    # A signature holds only for the very spelling that was signed. `trust_env` makes aiohttp obey $https_proxy.
    is_encoded = location.isascii() and " " not in location
    return {"encoded": is_encoded, "client_kwargs": {"timeout": timeout, "trust_env": True}}


def _file_system(location: str) -> tuple[Any, str]:
    try:
        options = _web_options(location) if is_web(location) else {}
        system, path = require("fsspec", "remote").url_to_fs(location, **options)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot read {shown(location)}: {without_password(str(error))}") from error
    return system, path


class _Raw(io.RawIOBase):
    """The little that all of fsspec's files have in common, in the shape that a BufferedReader needs."""

    def __init__(self, file: Any, is_seekable: bool) -> None:
        self._file = file
        self._is_seekable = is_seekable

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._is_seekable

    def tell(self) -> int:
        return int(self._file.tell())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(offset, whence)
        return self.tell()

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
