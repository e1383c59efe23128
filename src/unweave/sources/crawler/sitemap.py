"""Sitemaps, as sitemaps.org defines them."""

from typing import NamedTuple
from xml.etree import ElementTree

from unweave.sources.archives.bodies import decode_body


class Sitemap(NamedTuple):
    urls: list[str]
    is_index: bool
    """Whether `urls` are further sitemaps rather than pages."""


def read_sitemap(body: bytes) -> Sitemap:
    """The sitemap in `body`, which may be gzipped. Raises ValueError."""
    try:
        root = ElementTree.fromstring(decode_body(body, "gzip" if body.startswith(b"\x1f\x8b") else "").lstrip())
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(str(error)) from error
    kind = root.tag.rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex"):
        raise ValueError(f"its root is <{kind}>")
    return Sitemap([entry.text.strip() for entry in root.iterfind("*/{*}loc") if entry.text], kind == "sitemapindex")
