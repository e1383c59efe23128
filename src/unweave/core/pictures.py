"""The address of the picture that an element shows, wherever the page has put it."""

import re
from collections.abc import Iterable, Iterator

from unweave.core.html import Element

# Scripts that load pictures late keep the address under names such as these.
_LAZY_NAME = re.compile(r"(?:data-)?(?:[\w-]*(?:src|lazy|original|ima?ge?|background|bg)[\w-]*|url|echo)")
_ADDRESS = re.compile(r"(?!data:|[{\[#])(?:\S*/\S|[^\s?]+\.[a-zA-Z]{3,4}(?:\?|$))")
_FILE_NAME = re.compile(r"(/[^/.?]{4,})[^/]*$")
_CANDIDATE = re.compile(r"[\s,]*+(\S+?)(?:,+(?=\s|$)|(?=\s|$)\s*+(?:(\d+(?:\.\d+)?)[wx])?[^,]*)")
_BACKGROUND = re.compile(r"""background(?:-image)?\s*:[^;]*?url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))""", re.IGNORECASE)


def picture_of(element: Element) -> str | None:
    """The address of the picture that `element` shows."""
    parent = element.parent
    sources = parent.select("source") if type(parent) is Element and parent.tag == "picture" else []
    srcsets = (source.attr("data-srcset") or source.attr("srcset") or "" for source in sources)
    return _picture_in(((name, element.attr(name) or "") for name in element.attrs), srcsets)


def _picture_in(attributes: Iterable[tuple[str, str]], sources: Iterable[str]) -> str | None:
    """The address in an element's `attributes`, or in the `srcset`s of the `sources` beside it in a `<picture>`.

    `src` comes late, because it holds a placeholder wherever a script is to fill it in.
    """
    written = dict(attributes)
    lazy = [name for name in written if name not in ("src", "srcset") and _LAZY_NAME.fullmatch(name)]
    source = written.get("src", "")
    srcsets = [*(written[name] for name in lazy if name.endswith("set")), written.get("srcset", ""), *sources]
    found = [
        *(written[name] for name in lazy if not name.endswith("set")),
        # A placeholder is no size of the picture that the sets offer.
        source if (file := _FILE_NAME.search(source)) and any(file[1] in srcset for srcset in srcsets) else "",
        *map(_largest, srcsets),
        source,
    ]
    addresses = (*map(str.strip, found), *_backgrounds(written.get("style", "")))
    return next((address for address in addresses if _ADDRESS.match(address)), None)


def _largest(srcset: str) -> str:
    candidates = _CANDIDATE.findall(srcset)
    return str(max(candidates, key=lambda candidate: float(candidate[1] or 1))[0]) if candidates else ""


def _backgrounds(style: str) -> Iterator[str]:
    return ("".join(quoted).strip() for quoted in _BACKGROUND.findall(style))
