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
    text = text.strip()
    # Most text is tidy already, and the space is the only white space that counts as printable.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def text_of(element: Element) -> str:
    """The text inside `element`: words are neither glued across blocks nor broken at inline tags."""
    # The long selector is compiled anew for each tree, so it is spared where there is no element to test.
    if element.find() is None or element.select_one(_NOT_PLAIN) is None:
        return collapse(element.text)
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
            if node.find() is None or node.select_one(_NOT_PLAIN) is None:
                pieces.append(node.text)
            else:
                pending += reversed(node.children)
    return collapse("".join(pieces))
