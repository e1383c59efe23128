"""Which files of a folder or an archive are read, going by their names."""

import os
import posixpath
import re
from collections.abc import Collection, Container

_PACKED = r"(?:\.(?:gz|bz2|xz|zst))?$"
_PAGE = re.compile(rf"\.(?:[xs]?html?|mht(?:ml)?){_PACKED}", re.IGNORECASE)
_RECORDING = re.compile(rf"\.(?:warc|har){_PACKED}", re.IGNORECASE)
_BUNDLE = re.compile(rf"\.(?:zip|wacz|tgz|tar{_PACKED})$", re.IGNORECASE)
_JSON = re.compile(rf"(?<!datapackage)(?<!datapackage-digest)\.json{_PACKED}", re.IGNORECASE)
# Playwright keeps each body of a HAR file beside it, named by its SHA-1.
ATTACHMENT = re.compile(r"[0-9a-f]{40}(?:\.\w+)?")
# What browsers append, in their several languages, to name the folder of a page's pictures and frames.
_ASSETS = re.compile(r"(.+)[-_.](?:files?|Dateien|fichiers|archivos|arquivos|bestanden|pliki|filer|soubory|elemei)")


def is_archive(name: str) -> bool:
    return bool(_RECORDING.search(name) or _BUNDLE.search(name))


def is_listed(path: str, paths: Container[str]) -> bool:
    """Whether the file at `path`, one of the `paths` under some folder, is read. Their separator is a slash.

    A zip or tar file is not, since it is often a copy of the pages beside it.
    """
    return bool(_PAGE.search(path) or _RECORDING.search(path)) and _is_in_view(path, paths)


def is_listed_json(path: str, paths: Container[str]) -> bool:
    """The same where JSON counts as pages. The `datapackage` files of a WACZ only describe it."""
    return _JSON.search(path) is not None and _is_in_view(path, paths)


def attachments_among(paths: Collection[str]) -> set[str]:
    """Those of `paths` that a HAR file beside them gives as its pages, under their addresses."""
    folders = {posixpath.dirname(path) for path in paths if path.lower().endswith(".har")}
    if not folders:
        return set()
    return {
        path for path in paths if posixpath.dirname(path) in folders and ATTACHMENT.fullmatch(posixpath.basename(path))
    }


def _is_in_view(path: str, paths: Container[str]) -> bool:
    steps = path.split("/")
    if any(step.startswith(".") and step not in (".", "..") for step in steps):
        return False
    folders = ("/".join(steps[:depth]) for depth in range(1, len(steps)))
    return not any(_holds_assets(folder, paths) for folder in folders)


def escaped(path: str) -> str:
    """`path` with the bytes that are not text escaped, so that it can be written out."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def _holds_assets(folder: str, paths: Container[str]) -> bool:
    match = _ASSETS.fullmatch(folder)
    return match is not None and any(match[1] + ending in paths for ending in (".html", ".htm", ".HTML", ".HTM"))
