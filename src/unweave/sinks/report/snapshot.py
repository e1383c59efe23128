"""A copy of a page that runs nothing and loads nothing, with values highlighted in place."""

import re
from copy import copy
from importlib.resources import files

from unweave.core.html import Document, Element, Text
from unweave.core.links import absolute
from unweave.core.pictures import picture_of

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'"
"""A second guard: were anything to slip through, the browser would still refuse to run or load it."""
ONLINE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline' http: https:; img-src data: http: https:; "
    "font-src data: http: https:; form-action 'none'"
)
NUMBER_ATTRIBUTE = "data-unweave-node"

# Hidden inputs hold session tokens, and a report is made to be passed around.
_REMOVED = """
    applet, audio, base, embed, frame, frameset, iframe, link, math, meta, noembed, noframes, noscript, object,
    plaintext, script, source, svg, template, track, video, xmp, input[type=hidden i], input[type=password i]
"""
# Only attributes that affect the look are kept, so no list of harmful ones has to be complete.
_KEPT_ATTRIBUTES = frozenset(
    """align bgcolor border cellpadding cellspacing checked class color colspan dir face height hidden id lang media
    nowrap open placeholder role rowspan selected size span start style text type valign value width""".split()  # noqa: SIM905
)
_HOLD_NO_MARK = frozenset({"unweave-mark", "option", "style", "textarea", "title"})
# A longer value fills its element, and seeking it would take a pattern as long.
_LONGEST_MARK = 2000
_ON_THE_WEB = re.compile(r"https?://", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\(?:0{0,4}([46][1-9a-f]|[57][0-9a])(?![0-9a-f])\s?|([g-z]))", re.IGNORECASE)
_CSS_REQUEST = re.compile(
    r"""@import[^;]*;?|(?:url|src)\((?!\s*["']?data:image/)[^)]*\)?|image-set(?=\()""", re.IGNORECASE
)


class Snapshot:
    """Show its `html()` in an iframe with the `sandbox` attribute.

    With `numbered`, each element carries its index in `document.tree.iter_elements()`, for tools that take clicks.
    An `online` copy still runs nothing, but loads its pictures and styles from the web.
    """

    def __init__(self, document: Document, *, numbered: bool = False, online: bool = False) -> None:
        self._base = document.base_url if online else None
        self._tree = copy(document.tree)
        self._twins = dict(zip(document.tree.iter_elements(), self._tree.iter_elements(), strict=True))
        for element in self._tree.select(_REMOVED):
            if not (online and element.matches("link[rel~=stylesheet i]")):
                element.extract()
        self._labelled: set[tuple[str, int]] = set()
        self._kept = set(self._tree.iter_elements())
        for number, (original, element) in enumerate(self._twins.items()):
            if element in self._kept:
                loading = _loading_attributes(original, document.base_url) if online else {}
                _disarm(element, keeps_styles=online)
                for name, value in loading.items():
                    element.attrs[name] = value
                if numbered:
                    element.attrs[NUMBER_ATTRIBUTE] = str(number)

    def highlight(self, element: Element, value: str, name: str, hue: int, key: str = "") -> bool:
        """Mark `value` in an element of the original page, under `name`. False if that is no part of what is shown.

        A `key` tells fields of the same name apart, in `data-unweave-field`.
        """
        twin = self._twins[element]
        if twin not in self._kept or twin.closest("body") is None:
            return False
        mark = _narrowed(twin, value)
        if mark.attr("data-unweave-field") is None:
            mark.attrs["style"] = f"--unweave-hue: {hue}; {mark.attr('style') or ''}"
        _add_name(mark, "data-unweave-field", key or name)
        _add_name(mark, "title", name)
        if not self._labelled:
            mark.attrs["data-unweave-first"] = ""
        # A label on every value would bury the page. The others have the colour, and the name as a tooltip.
        if (name, hue) not in self._labelled:
            self._labelled.add((name, hue))
            _add_name(mark, "data-unweave-label", name)
        return True

    def html(self) -> str:
        """The whole document. Its doctype is kept, since old pages are laid out by old rules."""
        tree = copy(self._tree)
        if (head := tree.select_one("head")) is not None:
            if self._base and _ON_THE_WEB.match(self._base):
                head.insert(0, Element("base", {"href": self._base}))
            policy = POLICY if self._base is None else ONLINE_POLICY
            head.insert(0, Element("meta", {"http-equiv": "Content-Security-Policy", "content": policy}))
            head.append(Element("style", None, [Text(files(__package__).joinpath("snapshot.css").read_text("utf-8"))]))
        return tree.serialize()


def _add_name(element: Element, attribute: str, name: str) -> None:
    names = (element.attr(attribute) or "").split(" · ")
    element.attrs[attribute] = " · ".join(dict.fromkeys(filter(None, [*names, name])))


def _loading_attributes(element: Element, base: str) -> dict[str, str]:
    """The attributes with which `element` loads its picture or style sheet."""
    if element.tag == "link":
        address, kept = element.attr("href"), {"rel": element.attr("rel") or ""}
    elif element.tag == "img":
        address, kept = picture_of(element), {}
    else:
        return {}
    address = absolute(address, base) if address else ""
    return kept | {"href" if kept else "src": address} if _ON_THE_WEB.match(address) else {}


def _disarm(element: Element, keeps_styles: bool) -> None:
    description, source = element.attr("alt"), element.attr("src") or ""
    is_link = element.tag == "a" and element.attr("href") is not None
    for name in [name for name in element.attrs if name not in _KEPT_ATTRIBUTES]:
        del element.attrs[name]
    if not keeps_styles and (style := element.attr("style")):
        element.attrs["style"] = _without_requests(style)
    if is_link:
        element.attrs["data-unweave-link"] = ""
    elif element.tag == "style" and not keeps_styles:
        element.set_text(_without_requests(element.text))
    elif element.tag == "img":
        element.attrs["alt"] = description or " "
        if re.match(r"data:image/(?:png|jpeg|gif|webp|avif);", source):
            element.attrs["src"] = source


def _without_requests(css: str) -> str:
    css = _ESCAPED_LETTER.sub(lambda match: match[2] or chr(int(match[1], 16)), css)
    # The space keeps what stood on both sides from joining into a new request, or into an end tag.
    return _CSS_REQUEST.sub(lambda match: " " if match[0].startswith("@") else " none", css)


def _narrowed(element: Element, value: str) -> Element:
    """A new element around `value` if one text node holds it, and otherwise the whole element."""
    if len(value) > _LONGEST_MARK:
        return element
    pattern = re.compile(r"\s+".join(map(re.escape, value.split())))
    for node in element.descendants:
        if type(node) is Text and _is_unmarked(node) and (match := pattern.search(node.data)):
            mark = Element("unweave-mark", None, [Text(match[0])])
            node.replace_with(Text(node.data[: match.start()]), mark, Text(node.data[match.end() :]))
            return mark
    return element


def _is_unmarked(node: Text) -> bool:
    return isinstance(node.parent, Element) and node.parent.tag not in _HOLD_NO_MARK
