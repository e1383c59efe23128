"""The text that a reader sees."""

from collections.abc import Iterable

from unweave.core.html import Element, Node, Text

# Elements whose content is never read as text.
UNSEEN_TAGS = frozenset({"script", "style", "template", "noscript", "svg", "iframe", "noembed", "noframes"})
# Elements that end a word, as a line break does.
BREAKING_TAGS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section
    select summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_NOT_PLAIN = ",".join(sorted(UNSEEN_TAGS | BREAKING_TAGS))


def collapse(text: str) -> str:
    """`text` with each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def text_of(element: Element) -> str:
    """The text inside `element`: words are neither glued across blocks nor broken at inline tags."""
    if element.select_one(_NOT_PLAIN) is None:
        return " ".join(element.text.split())
    return text_of_nodes(element)


def text_of_nodes(nodes: Iterable[Node]) -> str:
    """The text of a run of siblings, read as `text_of` reads an element's children."""
    pieces: list[str] = []
    pending: list[Node | str] = [*nodes]
    pending.reverse()
    while pending:
        node = pending.pop()
        if type(node) is Text:
            pieces.append(node.data)
        elif type(node) is str:
            pieces.append(node)
        elif type(node) is Element and (tag := node.tag) not in UNSEEN_TAGS:
            if tag in BREAKING_TAGS:
                pieces.append(" ")
                pending.append(" ")
            if node.select_one(_NOT_PLAIN) is None:
                pieces.append(node.text)
            else:
                pending += reversed(node.children)
    return collapse("".join(pieces))
