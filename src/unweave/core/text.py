"""The text that a reader sees."""

import re
from collections.abc import Iterable, Mapping

from unweave.core.html import Element, Node, Text

# Elements whose content is never read as text.
UNSEEN_TAGS = frozenset({"script", "style", "template", "noscript", "svg", "iframe", "noembed", "noframes"})
# Elements that end a word, as a line break does.
BREAKING_TAGS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section
    select summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)

# While text is put together, these mark its layout. All are white space to Python, so `collapse` needs no word of them.
_BR, _LINE, _PARAGRAPH, _PRE_START, _PRE_END = "\x1d", "\u2028", "\u2029", "\x1e", "\x1f"
EDGES = {
    **dict.fromkeys(BREAKING_TAGS, (_PARAGRAPH, _PARAGRAPH)),
    **dict.fromkeys(("li", "dt", "dd", "tr", "thead", "tbody", "tfoot", "option"), (_LINE, _LINE)),
    **dict.fromkeys(("td", "th", "button", "select"), (" ", " ")),
    "br": (_BR, ""),
    "pre": (_PRE_START, _PRE_END),
}
"""The marks before and after the text of each element that ends a word."""

_NOT_PLAIN = ",".join(sorted(UNSEEN_TAGS | BREAKING_TAGS))
_PREFORMATTED = re.compile(f"{_PRE_START}([^{_PRE_END}]*){_PRE_END}?")
_PARAGRAPH_END = re.compile(rf"{_PARAGRAPH}|{_BR}[^\S{_BR}]*+{_BR}")
_LINE_END = re.compile(f"[{_BR}{_LINE}]")
_LINE_END_IN_PRE = re.compile(f"{_BR}|[{_LINE}{_PARAGRAPH}{_PRE_START}]+\n?")


def collapse(text: str) -> str:
    """`text` with each run of white space as one space, and none at the ends."""
    text = text.strip()
    # Most text is tidy already, and the space is the only white space that counts as printable.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def text_of(element: Element) -> str:
    """The text inside `element`, on one line: words are neither glued across blocks nor broken at inline tags."""
    return collapse(element.text if _is_plain(element) else marked_text(element))


def text_of_nodes(nodes: Iterable[Node]) -> str:
    """The text of a run of siblings, read as `text_of` reads an element's children."""
    return collapse(marked_text(nodes))


def paragraphs_of(nodes: Iterable[Node]) -> str:
    """The words of `text_of_nodes`, with a blank line between paragraphs, and with the lines of lists and `<pre>`."""
    return laid_out(marked_text(nodes))


def laid_out(marked: str) -> str:
    """Text that has the marks of `EDGES`, as paragraphs and lines."""
    paragraphs = []
    for place, part in enumerate(_PREFORMATTED.split(marked)):
        if place % 2:
            paragraphs.append(_LINE_END_IN_PRE.sub("\n", part).lstrip("\n").rstrip())
            continue
        for paragraph in _PARAGRAPH_END.split(part):
            paragraphs.append("\n".join(filter(None, map(collapse, _LINE_END.split(paragraph)))))
    return "\n\n".join(filter(None, paragraphs))


def marked_text(nodes: Iterable[Node], known: Mapping[Element, str] = {}) -> str:
    """The text of `nodes` with the marks of `EDGES`. `known` has the answer for the children of some elements."""
    pieces: list[str] = []
    # A stack, since pages nest too deeply for recursion.
    pending: list[Node | str] = [*nodes]
    pending.reverse()
    while pending:
        node = pending.pop()
        if type(node) is Text:
            pieces.append(node.data)
        elif type(node) is str:
            pieces.append(node)
        elif type(node) is Element and (tag := node.tag) not in UNSEEN_TAGS:
            if edges := EDGES.get(tag):
                pieces.append(edges[0])
                pending.append(edges[1])
            if known and node in known:
                pieces.append(known[node])
            elif _is_plain(node):
                pieces.append(node.text)
            else:
                pending += reversed(node.children)
    return "".join(pieces)


def _is_plain(element: Element) -> bool:
    # The long selector is compiled anew for each tree, so it is spared where there is no element to test.
    return element.find() is None or element.select_one(_NOT_PLAIN) is None
