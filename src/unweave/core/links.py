"""Links as a browser would follow them."""

from urllib.parse import urljoin

LINK_ATTRIBUTES = frozenset({"href", "src", "poster", "data-src", "data-original", "data-lazy-src", "data-href"})


def absolute(link: str, base: str) -> str:
    """`link` resolved against `base`. It stays as it is where there is no base, or it is malformed."""
    link = link.strip()
    if not base or link.startswith(("https://", "http://")):
        return link
    try:
        return urljoin(base, link)
    except ValueError:
        return link
