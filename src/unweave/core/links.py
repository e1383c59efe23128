"""Links as a browser would follow them."""

import re
from functools import lru_cache
from urllib.parse import urljoin

LINK_ATTRIBUTES = frozenset({"href", "src", "poster", "data-src", "data-original", "data-lazy-src", "data-href"})

VISIT_PARAMETERS = r"utm_\w+|(?:g|fb)clid|j?session_?id|(?:php)?sess_?id"
"""A pattern for the parameters that tell of a session or a campaign, and never of the page."""

# A browser that saves a complete page points its pictures at a local folder, which the site does not have.
SAVED_BESIDE = re.compile(r"(?:\./)?[^/:]+_files/[^/]+$")
# A way to a folder, and a rest in which resolving changes nothing. A page's links share a few such ways.
_PLAIN_LINK = re.compile(r"(/{0,2}|(?:\.\.?/)+)((?:[\w%+,=@~-][\w%+,=@~.-]*+/?)++(?:\?[^\s#]+)?(?:#\S+)?)", re.ASCII)
_joined = lru_cache(maxsize=32)(urljoin)


def absolute(link: str, base: str) -> str:
    """`link` resolved against `base`. It stays as it is where there is no base, or it is malformed."""
    link = link.strip()
    if not base or link.startswith(("https://", "http://")) or SAVED_BESIDE.match(link):
        return link
    try:
        if plain := _PLAIN_LINK.fullmatch(link):
            return f"{_joined(base, plain[1] + '_')[:-1]}{plain[2]}"
        return urljoin(base, link)
    except ValueError:
        return link
