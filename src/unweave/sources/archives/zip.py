"""Zip files, and so WACZ files, which are zips of WARCs."""

import io
import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

from unweave.core.page import Page
from unweave.sources.archives import Member, Unpacking
from unweave.sources.checks import unreadable
from unweave.sources.limits import MAX_PAGE_BYTES, Allowance
from unweave.sources.names import attachments_among

_SIGNATURE = b"PK\x03\x04"
_LOCAL_HEADER = struct.Struct("<4s2xHH8xI4xHH")
_ENCRYPTED, _SIZE_FOLLOWS, _UTF_8 = 0x01, 0x08, 0x800
_LONGEST_TRAILER = 24
_BLOCK = 16 * 1024


def read(stream: io.BufferedReader, source: str, unpacking: Unpacking) -> Iterator[Member | Page]:
    if stream.seekable():
        yield from _members(stream, source, unpacking)
        return
    # The list of members stands at the end, which a download or another packing reaches only once.
    with TemporaryFile() as copy:
        copyfileobj(stream, copy)
        yield from _members(copy, source, unpacking)


def _members(stream: IO[bytes], source: str, unpacking: Unpacking) -> Iterator[Member | Page]:
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile:
        stream.seek(0)
        yield from _salvage(stream, unpacking)
        raise ValueError("the zip file's closing directory is missing") from None
    members = [(_name_of(member), member) for member in archive.infolist()]
    by_name = dict(members)

    def attached(folder: str, name: str) -> bytes | None:
        if (member := by_name.get(posixpath.join(folder, name))) is None:
            return None
        with archive.open(member) as content:
            return unpacking.allowance.meter(content).read(MAX_PAGE_BYTES + 1)

    with archive:
        attachments = attachments_among(by_name)
        for name, member in members:
            if name in attachments or not unpacking.takes_member(name, by_name):
                continue
            try:
                content = archive.open(member)
            except (RuntimeError, zipfile.BadZipFile) as error:
                reason = "it needs a password" if member.flag_bits & _ENCRYPTED else str(error)
                message = f"Expected a page, but the file cannot be unpacked: {reason}."
                yield unreadable(f"{source}/{name}", "unreadable", message)
                continue
            with content:
                yield Member(name, content, partial(attached, posixpath.dirname(name)))


def _name_of(member: zipfile.ZipInfo) -> str:
    is_unmarked = not member.flag_bits & _UTF_8 and member.filename == member.orig_filename
    return _name_in(member.filename.encode("cp437" if is_unmarked else "utf-8"))


def _name_in(raw: bytes) -> str:
    """Info-ZIP and macOS write UTF-8 without saying so, and older PowerShell writes backslashes."""
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("cp437")
    return name.replace("\\", "/")


def _salvage(stream: IO[bytes], unpacking: Unpacking) -> Iterator[Member]:
    """The whole members of a zip file that was cut short, which zipfile cannot open, from the header before each."""
    listed: set[str] = set()
    while len(header := stream.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        signature, flags, method, size, name_length, extra_length = _LOCAL_HEADER.unpack(header)
        if signature != _SIGNATURE or flags & _ENCRYPTED:
            return
        name = _name_in(stream.read(name_length))
        stream.seek(extra_length, io.SEEK_CUR)
        if method == zipfile.ZIP_DEFLATED:
            content = _inflate(stream, unpacking.allowance)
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
        if unpacking.takes_member(name, listed):
            listed.add(name)
            yield Member(name, io.BytesIO(content))
        if flags & _SIZE_FOLLOWS:
            trailer = stream.read(_LONGEST_TRAILER + len(_SIGNATURE))
            if _SIGNATURE not in trailer:
                return
            stream.seek(trailer.index(_SIGNATURE) - len(trailer), io.SEEK_CUR)


def _inflate(stream: IO[bytes], allowance: Allowance) -> bytes | None:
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
