"""Labels: the template's words that tell apart values whose markup is the same."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from unweave.auto.counting import mean
from unweave.auto.discover.likeness import is_rich
from unweave.auto.discover.nodes import Node, Row, grouped, repeats
from unweave.auto.markup import HEADING_TAGS, without_numbers
from unweave.auto.rules import TEXT
from unweave.core.text import collapse

LONGEST_LABEL = 50
COLONS = (":", "：")
# A line with more texts than this is a record, unless its label is marked as one.
_TEXTS_IN_A_LINE = 4
# How often a label is found again in the other parents. Words that are marked as labels need less proof.
_RECURRENCE = 0.45
_MARKED_RECURRENCE = 0.15
# The share of a family that must be labels, or be labelled.
_MOSTLY = 0.6

_LEADING_LABEL = re.compile(rf"[^\W\d][^:：]{{0,{LONGEST_LABEL}}}?(?::(?!//)(?<!\d:)|：)")
_LABEL_TAGS = HEADING_TAGS | {"th", "dt", "label", "legend"}


def could_be_label(text: str) -> bool:
    return 0 < len(text) <= LONGEST_LABEL and any(map(str.isalpha, text))


def leading_label(text: str) -> str:
    """The "Size:" of "Size: 5", or ""."""
    match = _LEADING_LABEL.match(text)
    return match[0] if match else ""


def label_key(label: str) -> str:
    """What "Director:" and "Directors" have in common."""
    return without_numbers(label).casefold().rstrip(":： ").replace("(s)", "").removesuffix("s")


def labelled_lines(nodes: Sequence[Node]) -> tuple[list[tuple[str, list[Node]]], list[Node]]:
    """The lines of a family by the label inside each, and those without one. All are without, if it is a list."""
    rows = len({node.row for node in nodes})
    best: dict[Node, tuple[str, bool]] = {}
    best_score = 0.0
    for find in (_first_words, _last_words):
        found = {node: label for node in nodes if (label := find(node))[0]}
        if len(found) < (2 if nodes[0].tag == TEXT else len(nodes) * _NOT_RARE):
            continue
        score = _label_score(found, rows)
        if score > best_score:
            best, best_score = found, score
    lines = grouped(best, lambda node: label_key(best[node][0]))
    # A label that stands twice in one parent belongs to a list's records.
    kept = [
        (best[line[0]][0], line)
        for line in lines.values()
        if len(line) < 1.5 * len({node.row for node in line}) and (len(line) > 1 or best[line[0]][1])
    ]
    taken = {node for _, line in kept for node in line}
    return kept, [node for node in nodes if node not in taken]


_NOT_RARE = 0.3


def _label_score(found: dict[Node, tuple[str, bool]], rows: int) -> float:
    keys = {node: label_key(label) for node, (label, _) in found.items()}
    in_row = Counter((key, node.row) for node, key in keys.items())
    if mean(in_row[key, node.row] == 1 for node, key in keys.items()) < _MOSTLY:
        return 0
    is_marked = mean(marked for _, marked in found.values()) >= _MOSTLY
    if rows == 1:
        return float(is_marked and mean(label.endswith(COLONS) for label, _ in found.values()) >= _MOSTLY)
    rows_with = Counter(key for key, _ in in_row)
    recurrence = mean((rows_with[key] - 1) / (rows - 1) for key in keys.values())
    if recurrence < (_MARKED_RECURRENCE if is_marked else _RECURRENCE):
        return 0
    # The same record on several pages also repeats its first words, but then the rest repeats too.
    recurring = [line for line in grouped(keys, keys.__getitem__).values() if len(line) > 1]
    varying = mean(len({node.text for node in line}) > 1 for line in recurring)
    return recurrence if varying >= _NOT_RARE or (is_marked and varying > 0) else 0


def _texts(node: Node) -> list[str]:
    if node.tag == TEXT:
        return [node.text]
    return list(islice(filter(None, map(collapse, node.element.stripped_strings)), _TEXTS_IN_A_LINE + 1))


def _first_words(node: Node) -> tuple[str, bool]:
    """The label that a line starts with, and whether it is marked as a label."""
    texts = _texts(node)
    if not texts:
        return "", False
    first = texts[0]
    link = node.element.select_one("a[href]") if node.tag != TEXT else None
    is_linked = node.tag == "a" or (link is not None and collapse(link.text).startswith(first))
    if (
        label := leading_label(first if len(texts) == 1 or texts[1][0] not in COLONS else first + ":")
    ) and not is_linked:
        return label, True
    if not could_be_label(first):
        return "", False
    if len(texts) == 1:
        return (first, False) if any(map(str.isdigit, first)) else ("", False)
    marker = next(node.element.iter_elements(_LABEL_TAGS), None)
    if marker is not None and collapse(marker.text).startswith(first) and (not is_linked or marker.tag == "th"):
        return first, True
    return (first, False) if len(texts) <= _TEXTS_IN_A_LINE or not is_linked else ("", False)


def _last_words(node: Node) -> tuple[str, bool]:
    """The "followers" of "<b>12</b> followers"."""
    texts = _texts(node)
    return (texts[-1], False) if len(texts) == 2 and could_be_label(texts[-1]) else ("", False)


def sections(rows: Sequence[Row], families: Sequence[Sequence[Node]]) -> list[tuple[str, list[Row]]]:
    """`rows` split at labels that stand among the children, each section with its label. Empty if there are none."""
    heads = _heads(families, len(rows))
    found: dict[str, tuple[str, list[Row]]] = {}
    for row in rows if heads else ():
        section: Row = []
        found.setdefault("", ("", []))[1].append(section)
        for node in row:
            if node in heads:
                section = []
                found.setdefault(label_key(node.text), (node.text, []))[1].append(section)
            else:
                section.append(node)
    split = [(label, filled) for label, parts in found.values() if (filled := [part for part in parts if part])]
    if sum(bool(label) for label, _ in split) < 2 or _are_groups(split, families):
        return []
    return split


def _heads(families: Sequence[Sequence[Node]], rows: int) -> set[Node]:
    heads: set[Node] = set()
    for family in families:
        short = [node for node in family if could_be_label(node.text) and node.tag not in ("a", "li", "option")]
        lines = grouped(short, lambda node: label_key(node.text)).values()
        unique = [line for line in lines if len(line) < 1.2 * len({node.row for node in line})]
        needed = max(2, rows * _NOT_RARE)
        recurring = [node for line in unique if len(line) >= needed for node in line]
        is_marked: Callable[[Node], bool] = lambda node: node.text.endswith(COLONS)  # noqa: E731
        heads.update(node for line in unique for node in line if is_marked(node))
        if family[0].tag in _LABEL_TAGS and len(recurring) >= _NOT_RARE * len(family):
            heads.update(node for line in unique for node in line)
        elif repeats(family) and len(recurring) >= _NOT_RARE * len(family) and not is_rich(family):
            heads.update(recurring)
    return heads


def _are_groups(split: Sequence[tuple[str, list[Row]]], families: Sequence[Sequence[Node]]) -> bool:
    """Whether the labels head groups of one list's records, such as the courses of a menu."""
    parts = [part for label, parts in split if label for part in parts]
    largest = max((family for family in families if family[0].tag != TEXT), key=len, default=[])
    members = set(largest)
    counts = [sum(node in members for node in part) for part in parts]
    return mean(counts) >= 2 and mean(map(bool, counts)) > _MOSTLY and is_rich(largest)
