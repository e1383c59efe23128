"""The codings of an HTTP body, undone without unpacking more than a page may hold, or passing a cut one."""

import re
import zlib
from collections.abc import Callable

from unweave.core.errors import UnweaveError
from unweave.core.extras import require
from unweave.sources.limits import MAX_PAGE_BYTES

_PAST_LIMIT = MAX_PAGE_BYTES + 1
_PLAIN_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z][-a-zA-Z >]")
_CHUNK_START = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_CHUNK_END = re.compile(rb"\r?\n")
_CLOSING_TAG = re.compile(rb"</html\s*>", re.IGNORECASE)
_SEARCHED_END_BYTES = 1024


def body_as_sent(body: bytes, header: Callable[[str], str | None]) -> bytes:
    """A recorded `body` as it was before the server packed it for the wire. Raises ValueError."""
    transfer, content = (header("Transfer-Encoding") or "").lower(), header("Content-Encoding") or ""
    if "chunked" in transfer:
        body = _joined_chunks(body)
    elif (length := (header("Content-Length") or "").strip()).isdecimal():
        require_length(body, int(length))
    return decode_body(body, f"{content} {transfer}")


def require_length(body: bytes, length: int) -> None:
    """Raise ValueError if `body` is cut short. Recorders that rewrite a page keep its old length, so its end counts."""
    if len(body) < length and not _CLOSING_TAG.search(body[-_SEARCHED_END_BYTES:]):
        raise ValueError(f"only {len(body):,} of its {length:,} bytes were recorded")


def _joined_chunks(body: bytes) -> bytes:
    """Some crawlers store the joined chunks under the original header. warcio's reader would pass a cut body too."""
    if not _CHUNK_START.match(body):
        return body
    joined, at = bytearray(), 0
    while start := _CHUNK_START.match(body, at):
        if not (size := int(start[1], 16)):
            return bytes(joined)
        joined += body[start.end() : start.end() + size]
        if start.end() + size > len(body) or not (end := _CHUNK_END.match(body, start.end() + size)):
            break
        at = end.end()
    if not _CLOSING_TAG.search(joined[-_SEARCHED_END_BYTES:]):
        raise ValueError("its body breaks off before the last chunk")
    return bytes(joined)


def decode_body(body: bytes, content_encoding: str) -> bytes:
    """`body` as it was before the server packed it, cut off soon after the limit. Raises ValueError."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        # Crawlers that drive a browser store the unpacked body under the original header.
        if coding not in _DECODERS or not body or _PLAIN_MARKUP.match(body):
            continue
        try:
            body, is_whole = _DECODERS[coding](body)
        except UnweaveError as error:
            raise ValueError(f"its body is packed with {coding}. {error}") from error
        except Exception as error:  # The three libraries share no base class.
            raise ValueError(f"its body is not valid {coding} data") from error
        if len(body) > MAX_PAGE_BYTES:
            break
        if not is_whole:
            raise ValueError(f"its {coding} body is cut short")
    return body


def _inflate(body: bytes) -> tuple[bytes, bool]:
    # Some servers send "deflate" without the header that it should have.
    has_header = body.startswith(b"\x1f\x8b") or (
        body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    )
    inflater = zlib.decompressobj(32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return inflater.decompress(body, _PAST_LIMIT), inflater.eof


def _unbrotli(body: bytes) -> tuple[bytes, bool]:
    decoder = require("brotli", "codecs").Decompressor()
    return decoder.process(body, output_buffer_limit=_PAST_LIMIT), decoder.is_finished()


def _unzstd(body: bytes) -> tuple[bytes, bool]:
    from compression.zstd import ZstdDecompressor  # Python can be built without it.

    decoder = ZstdDecompressor()
    return decoder.decompress(body, _PAST_LIMIT), decoder.eof


_DECODERS: dict[str, Callable[[bytes], tuple[bytes, bool]]] = {
    "gzip": _inflate,
    "x-gzip": _inflate,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}
