"""The text that a reader sees."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice, takewhile

from unweave.core.html import Element, Node, Text
from unweave.core.notation import CENTS, FORMULA_TAGS, NEAR, cents, emoji_of, formula, lowered, raised

# Elements whose content is never read as text.
UNSEEN_TAGS = frozenset(
    "script style template noscript svg iframe noembed noframes datalist rt rp annotation annotation-xml".split()  # noqa: SIM905
)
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

# Elements whose children are not simply shown one after the other.
_COMPOSING_TAGS = FORMULA_TAGS | {"select"}
_NOTATION_TAGS = frozenset({"img", "sup", "sub"})
# A selector is far faster than a walk, so it says where the walk may be cut short.
_MAY_BE_REWRITTEN = ",".join(
    [*sorted(_COMPOSING_TAGS | _NOTATION_TAGS), "[hidden],[style*=none i],[style*=hidden i]", CENTS]
)
_ENDS_WORD = ",".join(sorted(UNSEEN_TAGS | BREAKING_TAGS))
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# A hidden text of this length, if it is longer than what is shown beside it, waits for a click on "more".
_FOLDED_LENGTH = 80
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
    # A selector is compiled anew for each tree, so it is spared where there is no element to test.
    if element.find() is None:
        return collapse(element.text)
    rewritten = _rewritten_in(element)
    return collapse(_joined(_content(element, rewritten), rewritten, {}))


def text_of_nodes(nodes: Iterable[Node]) -> str:
    """The text of a run of siblings, read as `text_of` reads an element's children."""
    return collapse(marked_text(as_shown(nodes)))


def paragraphs_of(nodes: Iterable[Node]) -> str:
    """The words of `text_of_nodes`, with a blank line between paragraphs, and with the lines of lists and `<pre>`."""
    return laid_out(marked_text(as_shown(nodes)))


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


def marked_text(nodes: Sequence[Node | str], known: Mapping[Element, str] = {}) -> str:
    """The text of shown `nodes` with the marks of `EDGES`. `known` has the answer for the content of some elements."""
    unread = (node for node in nodes if type(node) is Element and node not in known)
    return _joined(nodes, {inner for node in unread for inner in _rewritten_in(node)}, known)


def _joined(nodes: Sequence[Node | str], rewritten: Container[Node], known: Mapping[Element, str]) -> str:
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
            elif node.find() is None:
                pieces.append(node.text)
            else:
                pending += reversed(_content(node, rewritten))
    return "".join(pieces)


def content_of(element: Element) -> Sequence[Node | str]:
    """The children of `element` as they are shown."""
    if element.tag == "select":
        chosen = element.select("option[selected]")
        return [*chosen] if "multiple" in element.attrs else [*(chosen[-1:] or element.select("option")[:1])]
    return formula(element) if element.tag in FORMULA_TAGS else as_shown(element)


def as_shown(siblings: Iterable[Node]) -> Sequence[Node | str]:
    """`siblings` without the hidden ones, and with text in place of emoji and of raised or lowered digits."""
    nodes = [*siblings]
    shown: list[Node | str] = []
    hidden: set[Node | str] = set()
    for place, node in enumerate(nodes):
        if type(node) is not Element:
            shown.append(node)
        elif (text := written_as(node)) is None:
            shown.append(node)
            if is_hidden(node):
                hidden.add(node)
        elif text[0] in ".," and place and type(previous := shown[-1]) is Text:
            shown[-1:] = previous.data.rstrip(), text
        else:
            shown.append(text)
    if not hidden:
        return shown
    visible = sum(_length(node) for node in shown if node not in hidden)
    # Where nothing else is shown, it is a tab, a dialog or a page that a script will uncover.
    least = max(visible, _FOLDED_LENGTH) if visible else 0
    return [node for node in shown if node not in hidden or _length(node) >= least]


def written_as(element: Element) -> str | None:
    """What `element` adds to the text around it, if that is not its own text: an emoji, an exponent, or cents."""
    tag = element.tag
    if tag == "img":
        return emoji_of(element) or None
    if tag not in _NOTATION_TAGS and not (element.attr("class") and _is_two_digits(element)):
        return None
    text, before = element.text.strip(), _near(element.previous_siblings, -1)
    after = _near(element.next_siblings, 1)
    if (tag in _NOTATION_TAGS or element.matches(CENTS)) and (decimals := cents(before, text, after)):
        return decimals
    if tag == "sub":
        return lowered(before, text)
    return raised(before, text, after) if tag == "sup" else None


def is_hidden(element: Element) -> bool:
    """Whether its own attributes hide `element`. A page's simple style rules have set `hidden` too."""
    style = element.attr("style")
    return element.attr("hidden") not in (None, "until-found") or bool(style and _HIDING_STYLE.search(style))


def _is_two_digits(element: Element) -> bool:
    return len(element) == 1 and type(only := element[0]) is Text and len(only.data.strip()) == 2


def _near(siblings: Iterable[Node], way: int) -> str:
    """The nearest few letters of the same line, in reading order. `way` is -1 for those before."""
    letters = ""
    for node in islice(siblings, NEAR):
        if len(letters.strip()) >= NEAR or getattr(node, "tag", "") in BREAKING_TAGS:
            break
        if type(node) is Text or (type(node) is Element and node.tag not in UNSEEN_TAGS):
            letters += node.text[::way]
    return re.sub(r"\s+", " ", letters)[: 2 * NEAR][::way]


def _length(node: Node | str) -> int:
    if isinstance(node, str):
        return len(node)
    is_read = type(node) is Text or (type(node) is Element and node.tag not in UNSEEN_TAGS)
    return len(collapse(node.text)) if is_read else 0


def _rewritten_in(element: Element) -> set[Node]:
    """The elements around anything in `element` for which `content_of` is not simply the children."""
    found: set[Node] = {element} if element.tag in _COMPOSING_TAGS else set()
    for inner in element.select(_MAY_BE_REWRITTEN):
        if inner.tag in _COMPOSING_TAGS or is_hidden(inner) or written_as(inner) is not None:
            found.update([inner, *takewhile(lambda outer: outer not in found, inner.ancestors)])
    return found


def _content(element: Element, rewritten: Container[Node]) -> Sequence[Node | str]:
    if element in rewritten:
        return content_of(element)
    return element.children if element.select_one(_ENDS_WORD) else [element.text]
