"""Pages that stand before the one that was wanted: they forward to it, frame it, ask to sign in, or await a script."""

import re
from collections.abc import Container
from urllib.parse import urlsplit

from unweave.core.html import Document, Element, Node, Text
from unweave.core.links import absolute
from unweave.core.text import UNSEEN_TAGS, collapse, text_of
from unweave.features.navigation import mark_words, says

# A notice such as "One moment, you are being taken to our new shop" is no longer than this.
_NOTICE_LENGTH = 200
# Nobody is meant to read a page that leaves within so many seconds.
_AT_ONCE = 1
_AROUND_CONTENT = frozenset({"header", "nav", "footer", "aside", "dialog"})
_REFRESH = re.compile(r"""\s*(\d*)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_SCRIPT_THAT_LEAVES = re.compile(
    r"""\s*(?:<!--)?\s*(?:(?:window|document|self|top)\.)*location"""
    r"""(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()\s*(["'])([^"']+)\1\s*\)?\s*;?\s*(?://\s*)?(?:-->\s*)?"""
)
_MAIN_FRAME = re.compile(r"main|content|body", re.IGNORECASE)
_CODE = "script:is([src], :not([type]), [type=module], [type*=javascript i])"
_CONTAINERS = ":is(div, main, section, ul, ol, tbody)"
_PLACEHOLDER_WORDS = frozenset({"loading", "loader", "spinner", "skeleton"})
_WAITING = re.compile(r"javascript|\bloading\b", re.IGNORECASE)


def forwards_to(document: Document, refresh_header: str = "") -> str | None:
    """The address to which `document` only forwards, by a refresh or a script of one line."""
    # A refresh inside <noscript> is for browsers without scripts, and mostly leads to a complaint about that.
    refreshes = [meta for meta in document.tree.select("meta[http-equiv=refresh i]") if not meta.closest("noscript")]
    # In the head, the parser ends a <noscript> at the first tag that may not stand in it, and so lets the refresh out.
    if refreshes and not _is_notice(document):
        refreshes = [meta for meta in refreshes if not meta.matches("head > noscript:not(:has(*)) ~ meta")]
    for refresh in (refresh_header, *(meta.attr("content") or "" for meta in refreshes)):
        if (found := _REFRESH.match(refresh)) and (int(found[1][:9] or 0) <= _AT_ONCE or _is_notice(document)):
            return _elsewhere(found[2], document)
    for script in document.tree.select("script:not([src])"):
        if (found := _SCRIPT_THAT_LEAVES.fullmatch(script.text)) and _is_notice(document):
            return _elsewhere(found[2], document)
    return None


def framed_pages(document: Document) -> list[str]:
    """The addresses in the frames of a page that shows nothing of its own, the main one first."""
    frames = document.tree.select("frame[src]")
    if not frames and document.tree.select_one("iframe[src]") and _is_bare(document):
        frames = [frame for frame in document.tree.select("iframe[src]") if not frame.closest("noscript")]
    # Menus and banners stand above the content, or on its left.
    frames.reverse()
    frames.sort(key=lambda frame: not _MAIN_FRAME.search(frame.attr("name") or ""))
    return [address for frame in frames if (address := _elsewhere(frame.attr("src") or "", document))]


def asks_to_sign_in(document: Document) -> bool:
    """Whether signing in is what the page is about. Many pages have a small form for it beside their content."""
    password = document.tree.select_one("input[type=password i]")
    if password is None or password.closest(",".join(_AROUND_CONTENT)):
        return False
    return any(says(text_of(title), "sign_in") for title in document.tree.select("title, h1")) or _is_notice(document)


def is_sign_in_address(url: str) -> bool:
    parts = urlsplit(url)
    return says(f"{parts.hostname} {parts.path}", "sign_in")


def has_scripts(document: Document) -> bool:
    return document.tree.select_one(f"{_CODE}, [onclick]") is not None


def is_shell(document: Document) -> bool:
    """Whether a script has yet to fill the page, which says next to nothing and keeps a place free."""
    body = document.tree.select_one("body")
    if body is None or not document.tree.select_one(_CODE) or not _is_notice(document):
        return False
    if not body.select_one("img") and not text_of(body):
        return True
    if _WAITING.search(text_of(body)) or any(_WAITING.search(each.text) for each in body.select("noscript")):
        return True
    places = [each for each in body.select(f"{_CONTAINERS}, app-root") if not each.closest(",".join(_AROUND_CONTENT))]
    return any(_is_vacant(place) or mark_words(place) & _PLACEHOLDER_WORDS for place in places)


def _is_vacant(place: Element) -> bool:
    return (place.tag != "div" or bool(place.attr("id"))) and place.find() is None and not place.text.strip()


def _elsewhere(link: str, document: Document) -> str | None:
    address = absolute(link, document.base_url)
    is_other = address and address.partition("#")[0] not in ("", document.page.url)
    return address if is_other and not address.lower().startswith(("about:", "javascript:", "data:")) else None


def _is_notice(document: Document) -> bool:
    return says_at_most(document, _NOTICE_LENGTH, outside=_AROUND_CONTENT)


def _is_bare(document: Document) -> bool:
    """A page with a heading and a video is about that video, so not even a notice may stand beside a frame."""
    return says_at_most(document, 0, outside=_AROUND_CONTENT)


def says_at_most(document: Document, characters: int, outside: Container[str] = ()) -> bool:
    """Whether the page shows no more text than this `outside` some tags. It reads only as far as it takes to know."""
    pending: list[Node] = [body] if (body := document.tree.select_one("body")) else []
    while pending and characters >= 0:
        node = pending.pop()
        if type(node) is Text:
            characters -= len(collapse(node.data))
        elif type(node) is Element and node.tag not in UNSEEN_TAGS and node.tag not in outside:
            pending += node.children
    return characters >= 0
