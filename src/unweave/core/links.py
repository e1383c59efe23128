"""Links as a browser would follow them."""

import re
from urllib.parse import urljoin

LINK_ATTRIBUTES = frozenset({"href", "src", "poster", "data-src", "data-original", "data-lazy-src", "data-href"})

# A browser that saves a complete page points its pictures at a local folder, which the site does not have.
_SAVED_BESIDE = re.compile(r"(?:\./)?[^/:]+_files/[^/]+$")


def absolute(link: str, base: str) -> str:
    """`link` resolved against `base`. It stays as it is where there is no base, or it is malformed."""
    link = link.strip()
    if not base or link.startswith(("https://", "http://")) or _SAVED_BESIDE.match(link):
        return link
    try:
        return urljoin(base, link)
    except ValueError:
        return link
