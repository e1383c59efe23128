"""Where a value, as a reader sees it, may stand in the source of a page."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from html import unescape

from unweave.core.html import Document
from unweave.core.links import LINK_ATTRIBUTES
from unweave.islands.reading import clean_link, source_of
from unweave.islands.scanning import Span

_MARKUP = r"<(?:script|style)\b.*?</(?:script|style)\s*>|<!--.*?-->|</?[a-z][^<>]*>"
_VISIBLE_PIECE = re.compile(rf"{_MARKUP}|(?P<entity>&#?\w+;?)|(?P<text>[^<&\s]+|\S)", re.IGNORECASE | re.DOTALL)
_SOURCE_PIECE = re.compile(r"(?P<entity>&#?\w+;)|(?P<text>[^&\s]+|&)")
_PLAIN_PIECE = re.compile(r"(?P<text>\S+)")
_LINK = re.compile(
    rf"""\s(?:{"|".join(sorted(LINK_ATTRIBUTES))})\s*=\s*(?:"\s*([^"]+?)\s*"|'\s*([^']+?)\s*'|([^\s"'>]+))""",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(/?)([a-z]\w*)[^<>]*>", re.IGNORECASE)
# People type plain quotes and hyphens for a page's typographic ones.
_AS_TYPED = str.maketrans("‘’“”–—", "''\"\"--")
# No opening tag that matters is longer than this.
_LONGEST_TAG = 500


class SearchablePage:
    """A page's source, in which values are found whatever their entities, white space and inline tags."""

    def __init__(self, document: Document, is_html: bool) -> None:
        self.document = document
        self.text = source_of(document, is_html)
        self.is_html = is_html
        self._found: dict[str, dict[Span, bool]] = {}

    @property
    def name(self) -> str:
        return self.document.page.source or self.document.page.url or "its page"

    def find(self, value: str) -> list[Span]:
        """Every span that reads as `value`, in text order."""
        return list(self.occurrences(value))

    def occurrences(self, value: str) -> dict[Span, bool]:
        """Those spans, each with whether it is a link or in sight, and not elsewhere in a tag, script or comment."""
        if value not in self._found:
            visible, *hidden = ({self._balanced(span) for span in reading.find(value)} for reading in self._readings)
            links = {span for span, link in self.links.items() if link == value}
            spans = sorted(visible.union(links, *hidden))
            self._found[value] = {span: span in visible or span in self.links for span in spans}
        return self._found[value]

    @cached_property
    def links(self) -> dict[Span, str]:
        """The span of each link attribute's value, with the address that it stands for."""
        found = _LINK.finditer(self.text) if self.is_html else ()
        return {link.span(group): clean_link(link[group], self.document) for link in found if (group := link.lastindex)}

    @cached_property
    def _readings(self) -> list[_Reading]:
        pieces = (_VISIBLE_PIECE, _SOURCE_PIECE) if self.is_html else (_PLAIN_PIECE,)
        return [_Reading(self.text, piece) for piece in pieces]

    def _balanced(self, span: Span) -> Span:
        """`span` with the adjacent tags whose partners it holds, so that `<b>Red</b> wine` starts at its `<b>`."""
        start, end = span
        unclosed: list[str] = []
        for closing, name in _TAG.findall(self.text, start, end) if self.is_html else ():
            if not closing:
                unclosed.append(name)
            elif name in unclosed:
                unclosed.remove(name)
            else:
                opening = _TAG.fullmatch(self.text, self.text.rfind("<", max(0, start - _LONGEST_TAG), start), start)
                if opening and opening.groups() == ("", name):
                    start = opening.start()
        while (tag := _TAG.match(self.text, end)) and tag[1] and tag[2] in unclosed:
            unclosed.remove(tag[2])
            end = tag.end()
        return start, end


class _Reading:
    """The characters of a text that `pieces` keeps, without any white space, and the way back to their offsets."""

    def __init__(self, text: str, pieces: re.Pattern[str]) -> None:
        kept = []
        self.offsets = [0]
        self.sources: list[Span] = []
        for piece in pieces.finditer(text):
            read = "".join(unescape(piece[0]).split()) if piece.lastgroup == "entity" else piece[0]
            if piece.lastgroup and read:
                kept.append(read)
                self.offsets.append(self.offsets[-1] + len(read))
                self.sources.append(piece.span())
        self.text = "".join(kept).translate(_AS_TYPED)

    def find(self, value: str) -> Iterator[Span]:
        wanted = "".join(value.split()).translate(_AS_TYPED)
        at = self.text.find(wanted)
        while wanted and at >= 0:
            yield self._source(at)[0], self._source(at + len(wanted) - 1)[1]
            at = self.text.find(wanted, at + 1)

    def _source(self, at: int) -> Span:
        """The source of one character: itself, or its entity."""
        number = bisect_right(self.offsets, at) - 1
        start, end = self.sources[number]
        if end - start != self.offsets[number + 1] - self.offsets[number]:
            return start, end
        start += at - self.offsets[number]
        return start, start + 1
