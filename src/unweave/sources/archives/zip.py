"""Zip files, and so WACZ files, which are zips of WARCs."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator

from unweave.core.page import Page
from unweave.sources.archives import Member
from unweave.sources.checks import unreadable
from unweave.sources.limits import MAX_PAGE_BYTES, Allowance
from unweave.sources.names import is_listed

_SIGNATURE = b"PK\x03\x04"
_LOCAL_HEADER = struct.Struct("<4s2xHH8xI4xHH")
_ENCRYPTED, _SIZE_FOLLOWS = 0x01, 0x08
_LONGEST_TRAILER = 24
_BLOCK = 16 * 1024


def read(stream: io.BufferedReader, source: str, allowance: Allowance) -> Iterator[Member | Page]:
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile:
        if not stream.seekable():
            raise ValueError("a zip file inside another packing must be unpacked first") from None
        stream.seek(0)
        yield from _salvage(stream, allowance)
        raise ValueError("the zip file's closing directory is missing") from None
    with archive:
        names = set(archive.namelist())
        for member in archive.infolist():
            if not is_listed(member.filename, names):
                continue
            try:
                content = archive.open(member)
            except (RuntimeError, zipfile.BadZipFile) as error:
                reason = "it needs a password" if member.flag_bits & _ENCRYPTED else str(error)
                message = f"Expected a page, but the file cannot be unpacked: {reason}."
                yield unreadable(f"{source}/{member.filename}", "unreadable", message)
                continue
            with content:
                yield Member(member.filename, content)


def _salvage(stream: io.BufferedReader, allowance: Allowance) -> Iterator[Member]:
    """The whole members of a zip file that was cut short, which zipfile cannot open, from the header before each."""
    listed: set[str] = set()
    while len(header := stream.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        signature, flags, method, size, name_length, extra_length = _LOCAL_HEADER.unpack(header)
        if signature != _SIGNATURE or flags & _ENCRYPTED:
            return
        name = stream.read(name_length).decode(errors="replace")
        stream.seek(extra_length, io.SEEK_CUR)
        if method == zipfile.ZIP_DEFLATED:
            content = _inflate(stream, allowance)
        elif (
            method == zipfile.ZIP_STORED
            and size <= MAX_PAGE_BYTES
            and (name.endswith("/") or not flags & _SIZE_FOLLOWS)
        ):
            stored = stream.read(size)
            content = stored if len(stored) == size else None
        else:
            return
        if content is None:
            return
        if is_listed(name, listed):
            listed.add(name)
            yield Member(name, io.BytesIO(content))
        if flags & _SIZE_FOLLOWS:
            trailer = stream.read(_LONGEST_TRAILER + len(_SIGNATURE))
            if _SIGNATURE not in trailer:
                return
            stream.seek(trailer.index(_SIGNATURE) - len(trailer), io.SEEK_CUR)


def _inflate(stream: io.BufferedReader, allowance: Allowance) -> bytes | None:
    """One member, cut off soon after the limit for a page, or None if the file ends inside it."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    content = bytearray()
    while not inflater.eof:
        if not (block := stream.read(_BLOCK)):
            return None
        piece = inflater.decompress(block)
        allowance.spend(len(piece))
        if len(content) <= MAX_PAGE_BYTES:
            content += piece
    stream.seek(-len(inflater.unused_data), io.SEEK_CUR)
    return bytes(content)
