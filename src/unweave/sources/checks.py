"""What makes a page unreadable before it is parsed."""

import re
from dataclasses import replace

from unweave.core.errors import Problem
from unweave.core.html import knows_encoding
from unweave.core.page import Page
from unweave.sources.limits import MAX_PAGE_BYTES, MAX_TAGS, MIB

_SIGNATURES = {
    (b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture",
    (b"RIFF",): "a picture or a recording",
    (b"%PDF-",): "a PDF document",
    (b"PK\x03\x04", b"\x1f\x8b"): "compressed data",
}
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# The control codes that no text holds. NUL is not among them, since real pages have stray ones.
_CONTROL_CODE = re.compile(rb"[\x01-\x08\x0b\x0e-\x1a\x1c-\x1f]")
# A tenth of random bytes are such codes.
_BINARY_SHARE = 0.04
_SNIFFED_BYTES = 2048
_BLANK_BYTES = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*+")
_ADDRESS_LINE = re.compile(rb"""\s*(?:\xef\xbb\xbf)?["']?https?://[^\s<]+[^<]*""")
_OWN_JSON = re.compile(
    rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*(?:"format":\s*\d+,\s*"templates"|"source":[^\n]*?,\s*"(?:template|data)"):'
)
_BLANK_TEXT = re.compile(r"[\s\0\ufeff]*+")


def unreadable(source: str | None, code: str, message: str, url: str | None = None) -> Page:
    """The stand-in for a page that could not be read."""
    return Page(b"", url=url, source=source, problem=Problem(code, None, message))


def too_large(source: str | None) -> Page:
    message = f"Expected a page of at most {MAX_PAGE_BYTES // MIB} MiB, but found a larger one."
    return unreadable(source, "too_large", message)


def checked(page: Page) -> Page:
    """`page`, or its stand-in if it is empty, too large or not text."""
    if page.problem:
        return page
    content = page.content
    if len(content) > MAX_PAGE_BYTES:
        return too_large(page.source)
    if _BLANK_TEXT.fullmatch(content) if isinstance(content, str) else _BLANK_BYTES.fullmatch(content):
        return unreadable(page.source, "empty", "Expected a page of HTML, but it is empty.", page.url)
    if isinstance(content, bytes) and (kind := _binary_kind(content[:_SNIFFED_BYTES])):
        return unreadable(page.source, "not_html", f"Expected a page of HTML, but found {kind}.", page.url)
    if isinstance(content, bytes) and _lists_addresses(content[:_SNIFFED_BYTES]):
        message = (
            "Expected a page of HTML, but found a list of URLs. To have them fetched, give them as arguments, "
            "as in `unweave extract $(cat urls.txt)`."
        )
        return unreadable(page.source, "not_html", message, page.url)
    if len(content) > MAX_TAGS and (content.count("<") if isinstance(content, str) else content.count(b"<")) > MAX_TAGS:
        message = f"Expected a page of at most {MAX_TAGS:,} tags, but found more."
        return unreadable(page.source, "too_large", message, page.url)
    if page.encoding is not None and not knows_encoding(page.encoding):
        return replace(page, encoding=None)
    return page


def is_own_json(head: bytes) -> bool:
    """Whether a file starts like a wrapper, an output or examples, which often lie among the pages."""
    return _OWN_JSON.match(head) is not None


def _lists_addresses(head: bytes) -> bool:
    if b"<" in head:
        return False
    lines = [line for line in head.replace(b"\0", b"").lstrip(b"\xff\xfe").splitlines() if line.strip()[:1] not in b"#"]
    # One line may be a heading, and the last may be cut.
    found = sum(_ADDRESS_LINE.fullmatch(line) is not None for line in lines)
    return 2 * found >= len(lines) and found >= max(len(lines) - 2, 1) and not head.lstrip().startswith((b"{", b"["))


def _binary_kind(head: bytes) -> str | None:
    for signatures, kind in _SIGNATURES.items():
        if head.startswith(signatures):
            return kind
    if head.startswith(_UTF_16_MARKS) or len(_CONTROL_CODE.findall(head)) <= _BINARY_SHARE * len(head):
        return None
    return "binary data"
