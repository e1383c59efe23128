"""Sitemaps, as sitemaps.org defines them: XML, a feed in RSS or Atom, or a text with an address on each line."""

import zlib
from typing import NamedTuple
from xml.etree import ElementTree

from unweave.sources.crawler.job import is_address
from unweave.sources.limits import MIB

# The protocol's limit, after unpacking.
MAX_SITEMAP_BYTES = 50 * MIB
_ENTRIES = {
    "urlset": "*/{*}loc",
    "sitemapindex": "*/{*}loc",
    "rss": "channel/item/link",
    "RDF": "{*}item/{*}link",
    "feed": "{*}entry/{*}link",
}


class Sitemap(NamedTuple):
    urls: list[str]
    is_index: bool = False
    """Whether `urls` are further sitemaps rather than pages."""


def read_sitemap(body: bytes) -> Sitemap:
    """The sitemap in `body`, which may be gzipped. Raises ValueError."""
    body = _unpacked(body).lstrip()
    lines = body[:1024].decode("utf-8-sig", "replace").split()
    if lines and is_address(lines[0]):
        return Sitemap([line.strip() for line in body.decode("utf-8-sig", "replace").splitlines() if line.strip()])
    try:
        root = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(str(error)) from error
    kind = root.tag.rpartition("}")[2]
    if kind not in _ENTRIES:
        raise ValueError(f"its root is <{kind}>")
    entries = [entry for entry in root.iterfind(_ENTRIES[kind]) if entry.get("rel", "alternate") == "alternate"]
    urls = [url for entry in entries if (url := (entry.get("href") or entry.text or "").strip())]
    return Sitemap(urls, kind == "sitemapindex")


def _unpacked(body: bytes) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        body = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, MAX_SITEMAP_BYTES + 1)
    except zlib.error:
        raise ValueError("it is not valid gzip data") from None
    if len(body) > MAX_SITEMAP_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_SITEMAP_BYTES // MIB} MiB")
    return body
