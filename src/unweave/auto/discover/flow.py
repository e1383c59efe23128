"""Tell free text, whose markup is the author's, from structure, whose markup is the template's."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter

from unweave.auto.counting import commonest, mean, spread
from unweave.auto.discover.labels import COLONS, leading_label
from unweave.auto.discover.likeness import HIGHLIGHT_TAGS, SENTENCE_LENGTH
from unweave.auto.discover.nodes import Node, Row, children, grouped, has_letters_or_digits
from unweave.auto.markup import HEADING_TAGS, NAMING_ATTRIBUTES, classes_of, words_in
from unweave.auto.memory import seen_text
from unweave.auto.rules import TEXT
from unweave.core.html import Element, Text, escape_identifier
from unweave.core.values import is_single_value

_ROWS_READ = 200
# The template's markup stands in the same way in this share of the lines that have it.
_REGULAR = 0.85
# Free text makes up this share of the text of an element that is read as one value.
_PROSE_SHARE = 0.5
# No price, date or measure is longer.
_VALUE_LENGTH = 40
# Some records show a range or a note where the others show one price.
_MOSTLY = 0.75
# Fewer texts say too little about how their number of paragraphs varies.
_MANY_MESSAGES = 8
# A document repeats this many kinds of block, and each foretells the next less often than in a list's records.
_DOCUMENT_TAGS = 4
_FORESEEABLE = 0.7
_HIGHLIGHT_WORDS = frozenset({"highlight", "highlighted", "hl", "hit", "match", "term", "keyword", "searchword"})
_WORDS = re.compile(r"[^\W\d_]{2}")
_SENTENCE_GOES_ON = re.compile(r",?\s+[a-zà-ÿа-я]+\s+[a-zà-ÿа-я]")


def inline_kind(element: Element) -> str:
    """A selector for the elements that play the same part in a text."""
    classes = classes_of(element) if element.tag in ("span", "font") else []
    return f"{element.tag}.{escape_identifier(classes[0])}" if classes else escape_identifier(element.tag)


def flowing_kinds(rows: Sequence[Row]) -> set[str]:
    """The kinds of inline element that only decorate the text around them, such as highlights and links in prose."""
    rows = spread(rows, _ROWS_READ)
    counts = Counter(node.text for row in rows for node in row if node.tag == TEXT)
    if not counts:
        return set()
    # Words that many parents share are the template's.
    common = max(2, 0.3 * len(rows))

    def is_prose(node: Node) -> bool:
        text = node.text
        return node.tag == TEXT and counts[text] < common and not text.endswith(COLONS) and bool(_WORDS.search(text))

    patterns: dict[str, list[tuple[tuple[bool, bool], ...]]] = {}
    lengths: dict[str, list[int]] = {}
    members: dict[str, list[Node]] = {}
    for line in (line for row in rows for line in _lines(row)):
        prose = [False, *map(is_prose, line), False]
        inline = [(place, node) for place, node in enumerate(line) if node.tag != TEXT]
        for kind, found in grouped(inline, lambda pair: inline_kind(pair[1].element)).items():
            patterns.setdefault(kind, []).append(tuple((prose[place], prose[place + 2]) for place, _ in found))
            members.setdefault(kind, []).extend(node for _, node in found)
            lengths.setdefault(kind, []).append(sum(len(node.text) for node in line if is_prose(node)))
    return {kind for kind in patterns if _flows(members[kind], patterns[kind], mean(lengths[kind]), len(rows))}


def _lines(row: Row) -> list[Row]:
    lines: list[Row] = [[]]
    for node in row:
        if node.is_inline:
            lines[-1].append(node)
        else:
            lines.append([])
    return lines


def _flows(nodes: list[Node], patterns: list[tuple[tuple[bool, bool], ...]], prose: float, rows: int) -> bool:
    sides = [side for pattern in patterns for side in pattern]
    first = nodes[0]
    if mean(map(any, sides)) < 0.3 or mean(node.text.endswith(COLONS) for node in nodes) > 0.5:
        return False
    if any(map(first.element.attr, NAMING_ATTRIBUTES)) or getattr(first.element.parent, "tag", "") == "pre":
        return False
    usual, regularity = commonest(patterns)
    is_everywhere = len({node.row for node in nodes}) >= _REGULAR * rows
    class_words = {word for name in classes_of(first.element) for word in words_in(name)}
    if class_words & _HIGHLIGHT_WORDS or first.tag == "mark":
        return True
    is_enclosed = mean(map(all, sides)) > 0.3
    if first.tag in HIGHLIGHT_TAGS and not class_words and any(node.text for node in nodes):
        return not (is_everywhere and regularity >= _REGULAR and len(usual) == 1 and not is_enclosed)
    if is_enclosed and (prose >= SENTENCE_LENGTH or mean(map(_is_mid_sentence, spread(nodes, 12))) >= _MOSTLY):
        return True
    if class_words and first.tag != "a":
        return is_enclosed and regularity < _REGULAR
    text_share = prose / (prose + sum(len(node.text) for node in nodes) / len(patterns))
    return regularity < _REGULAR and (is_enclosed or not is_everywhere) and text_share > 0.4


def _is_mid_sentence(node: Node) -> bool:
    following = node.element.next_sibling
    return type(following) is Text and bool(_SENTENCE_GOES_ON.match(following.data))


def is_one_value(parents: Sequence[Node], rows: Sequence[Row]) -> bool:
    """Whether each parent shows one value, however its children divide it."""
    texts = [[node for node in row if node.text] for row in spread(rows, _ROWS_READ)]
    if all(len(row) <= 1 for row in texts):
        tags = {row[0].tag for row in texts if row}
        return TEXT in tags and all(row[0].tag == TEXT or _is_plain(row[0]) for row in texts if row)
    divided = [parent for parent, row in zip(spread(parents, _ROWS_READ), texts, strict=True) if len(row) > 1]
    single = mean(len(parent.text) < _VALUE_LENGTH and is_single_value(parent.text) for parent in spread(divided, 12))
    return single >= _MOSTLY and all(map(_is_spread_value, spread([row for row in texts if len(row) > 1], 8)))


def _is_plain(node: Node) -> bool:
    return len([*zip(range(2), node.element.stripped_strings, strict=False)]) == 1


def _is_spread_value(row: Row) -> bool:
    """Whether the parts stand on one line, or are not numbers of their own as the cells of a table are."""
    return all(node.is_inline for node in row) or sum(has_letters_or_digits(node.text) for node in row) == 1


def line_counts(rows: Sequence[Row]) -> list[int] | None:
    """How many lines each row has, if all are text and line breaks without labels."""
    texts = [node for row in rows for node in row if node.tag == TEXT or node.text]
    if (
        not texts
        or any(node.tag != TEXT for node in texts)
        or not any(node.tag == "br" for row in rows for node in row)
    ):
        return None
    labels = Counter(label for node in texts if (label := leading_label(node.text)))
    if sum(count for count in labels.values() if count > 1) > 0.3 * len(texts):
        return None
    return [count for row in rows if (count := sum(node.tag == TEXT for node in row))]


def is_prose(parents: Sequence[Node], rows: Sequence[Row]) -> bool:
    """Whether the parents hold paragraphs that an author wrote."""
    some = spread([row for row in rows if row], 12)
    nodes = [node for row in some for node in row]
    candidates = [node for node in nodes if node.tag in (TEXT, "p") or _is_bare_leaf(node)]
    if len(candidates) <= len(some):
        return False
    if _is_message(spread([row for row in rows if row], _ROWS_READ)):
        return True
    paragraphs = [node for node in candidates if _is_paragraph(node)]
    amount = sum(len(node.text) for node in paragraphs)
    if len(paragraphs) < 2 or amount < _PROSE_SHARE * sum(len(node.text) for node in nodes):
        return False
    kinds = grouped(
        paragraphs,
        lambda node: "" if node.tag == TEXT else node.element.attr("itemprop") or node.element.attr("class") or "",
    )
    counts = Counter(node.row for node in max(kinds.values(), key=len))
    _, regularity = commonest(tuple(node.tag for node in row) for row in some)
    is_template = regularity >= _REGULAR or mean(_starts_with_link(row) for row in some) >= _REGULAR
    if max(counts.values()) < 2 or (is_template and len(some) > 2 and max(counts.values()) < 3):
        return False
    labels = Counter(filter(None, (leading_label(node.text) for node in paragraphs)))
    is_labelled = 2 * sum(count for count in labels.values() if count > 1) > len(paragraphs)
    return (
        sum(count > 1 for count in counts.values()) >= len(some) / 5
        and not is_labelled
        and not _are_records(nodes, paragraphs)
    )


def is_document(rows: Sequence[Row]) -> bool:
    """Whether the rows are an author's headings, paragraphs and lists, in an order that no template keeps."""
    orders = [[node.tag for node in row if node.tag != TEXT] for row in spread(rows, _ROWS_READ)]
    counts = Counter(tag for order in orders for tag in order)
    repeated = {tag for tag, count in counts.items() if count >= 2 * len(orders)}
    if "p" not in repeated or repeated.isdisjoint(HEADING_TAGS) or len(repeated) < _DOCUMENT_TAGS:
        return False
    turns = Counter(pair for order in orders for pair in pairwise(order))
    foreseen = sum(max(turns[pair] for pair in pairs) for pairs in grouped(turns, itemgetter(0)).values())
    return foreseen < _FORESEEABLE * turns.total() and commonest(map(tuple, orders))[1] <= 0.5


def _is_message(rows: Sequence[Row]) -> bool:
    """Whether the rows are plain paragraphs or lines, often one and sometimes more, as people write comments."""
    plain = [[node for node in row if node.tag == TEXT or (node.tag == "p" and not node.element.attrs)] for row in rows]
    nodes = [node for row in plain for node in row]
    amount = sum(len(node.text) for node in nodes)
    if len(rows) < _MANY_MESSAGES or amount < _MOSTLY * sum(len(node.text) for row in rows for node in row):
        return False
    is_authored = mean(bool(leading_label(node.text)) or len(node.text.split()) < 4 for node in nodes) < 0.4
    lengths = Counter(map(len, plain))
    is_plain = mean(node.tag != TEXT and bool(node.element.select_one("a, b, strong")) for node in nodes) < 0.3
    return is_authored and is_plain and len(lengths) > 2 and lengths[1] >= len(rows) / 5


def _starts_with_link(row: Row) -> bool:
    first = next((node for node in row if node.text), row[0])
    link = first.element.select_one("a[href]") if first.tag != TEXT else None
    return link is not None and first.text.startswith(seen_text(link) or " ")


def _is_bare_leaf(node: Node) -> bool:
    return (
        node.tag == "div"
        and not node.element.attr("class")
        and node.element.select_one("div, p, table, ul, h1, h2, h3, h4") is None
    )


def _is_paragraph(node: Node) -> bool:
    if len(node.text) < SENTENCE_LENGTH:
        return False
    return node.tag == TEXT or sum(len(link.text) for link in node.element.select("a")) < len(node.text) / 2


def _are_records(nodes: Sequence[Node], paragraphs: Sequence[Node]) -> bool:
    """Whether the paragraphs each come with a link, as the entries of a list do."""
    links = [
        node for node in nodes if node.tag == "a" or (node.tag in HEADING_TAGS and node.element.select_one("a[href]"))
    ]
    if len(links) >= 0.8 * len(paragraphs) > 2 and mean(len(node.text) for node in links) > 10:
        return True
    starts = [children(node, 0)[0] for node in paragraphs if node.tag != TEXT]
    return (
        mean(start.tag == "a" or (start.tag != TEXT and bool(start.element.select_one("a"))) for start in starts) > 0.7
    )
