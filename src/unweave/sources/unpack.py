"""The pages in a stream of bytes. Its first bytes say what it is, so names need not."""

import io
import re
from collections.abc import Iterator
from importlib import import_module

from unweave.core.errors import UnweaveError
from unweave.core.page import Page
from unweave.core.wording import counted
from unweave.sources.archives import Unpacking
from unweave.sources.checks import checked, is_own_json, unreadable
from unweave.sources.limits import MAX_PAGE_BYTES, UnpacksTooFar
from unweave.sources.names import is_listed_json

_SNIFFED_BYTES = 4096
_COMPRESSIONS = {
    "gzip": re.compile(rb"\x1f\x8b\x08"),
    "bz2": re.compile(rb"BZh[1-9]1AY&SY"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
    "compression.zstd": re.compile(rb"\x28\xb5\x2f\xfd"),
}
_MAIL_HEADER = rb"[\w-]+:.*\n(?:[ \t].*\n)*+"
# The module of `archives` that reads each format. It is imported on first use, to keep the start quick.
_ARCHIVES = {
    "warc": re.compile(rb"WARC/\d\.\d"),
    "zip": re.compile(rb"PK(?:\x03\x04|\x05\x06)"),
    "tar": re.compile(rb".{257}ustar[\0 ]", re.DOTALL),
    # The NULs are those of UTF-16, as PowerShell saves it.
    "har": re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{[\s\0]*"\0?l\0?o\0?g\0?"[\s\0]*:[\s\0]*\{'),
    # A long title or address comes before the type, so headers may fill all that is looked at.
    "mhtml": re.compile(
        rb"(?:\xef\xbb\xbf)?\s*(?:(?:%b)*?Content-Type:\s*(?:multipart/related|text/html)" % _MAIL_HEADER
        + rb"|(?=From:|MIME-Version:)(?=(?s:.){%d})(?:%b)*+.*\Z)" % (_SNIFFED_BYTES // 2, _MAIL_HEADER),
        re.IGNORECASE,
    ),
}
# A gzipped page in a gzipped tar file takes four layers. A file that holds itself would take them without end.
MAX_LAYERS = 6


def pages_in(stream: io.BufferedReader, source: str, unpacking: Unpacking, layers: int = 0) -> Iterator[Page]:
    """The pages in `stream`, and a last, unreadable one if it breaks off or holds none."""
    count = 0
    try:
        for page in _unpack(stream, source, unpacking, layers):
            count += 1
            yield page
    except UnweaveError:
        raise
    except UnpacksTooFar as error:
        if layers:
            raise
        yield unreadable(source, "too_large", f"Expected pages, but {error}. The rest was not read.")
    except Exception as error:  # Each decoder has errors of its own for damaged input, and documents few of them.
        reason = str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__
        after = f" after {counted(count, 'page')}" if count else ""
        yield unreadable(source, "damaged", f"Expected a whole file, but it is cut short or damaged{after}: {reason}.")
    else:
        if not count and not layers:
            yield unreadable(source, "empty", "Expected pages of HTML in this archive, but found none.")


def _unpack(stream: io.BufferedReader, source: str, unpacking: Unpacking, layers: int) -> Iterator[Page]:
    if layers > MAX_LAYERS:
        raise UnpacksTooFar(f"it is packed in more than {MAX_LAYERS} layers")
    head = stream.peek(_SNIFFED_BYTES)[:_SNIFFED_BYTES]
    if compression := _match(_COMPRESSIONS, head):
        with import_module(compression).open(stream) as unpacked:
            yield from _unpack(unpacking.allowance.meter(unpacked), source, unpacking, layers + 1)
    elif archive := _match(_ARCHIVES, head):
        reader = import_module(f"unweave.sources.archives.{archive}")
        for found in reader.read(stream, source, unpacking):
            if isinstance(found, Page):
                yield found
            else:
                unpacking.attachments = found.attachments
                member = unpacking.allowance.meter(found.stream)
                if not (is_listed_json(found.name, ()) and is_own_json(member.peek(_SNIFFED_BYTES))):
                    yield from pages_in(member, f"{source}/{found.name}", unpacking, layers + 1)
    else:
        yield checked(Page(_read_page(stream), source=source))


def _match(signatures: dict[str, re.Pattern[bytes]], head: bytes) -> str | None:
    return next((name for name, signature in signatures.items() if signature.match(head)), None)


def _read_page(stream: io.BufferedReader) -> bytes:
    """The content, up to one byte past the limit. Most pages fit the first read, which spares a buffer that large."""
    usual_size = MAX_PAGE_BYTES // 32
    content = stream.read(usual_size)
    return content + stream.read(MAX_PAGE_BYTES + 1 - usual_size) if len(content) == usual_size else content
