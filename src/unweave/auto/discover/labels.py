"""Labels: the template's words that tell apart values whose markup is the same."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from unweave.auto.discover.nodes import Node, Row, is_rich, repeats, similarity_of
from unweave.auto.parameters import (
    LABEL_RECURRENCE,
    LABEL_WORDS,
    LINE_REPEATS,
    LINE_TEXTS_READ,
    MAJORITY,
    MARKED_LABEL_RECURRENCE,
    MOST_FIELDS,
    NEARLY_ALL,
    SECTION_REPEATS,
    SOME,
    TEXTS_IN_A_LINE,
    UNIT_WORDS,
    USUALLY,
)
from unweave.core.html import Element, Text
from unweave.core.text import UNSEEN_TAGS, collapse
from unweave.core.values import is_single_value
from unweave.features.counting import glance, grouped, mean
from unweave.features.labels import COLONS, KEY_TAGS, could_be_label, label_key, leading_label
from unweave.features.markup import HEADING_TAGS, HEADINGS, without_numbers
from unweave.rules import TEXT


class _Label(NamedTuple):
    words: str
    is_marked: bool = False
    """A colon or its tag says that it is a label."""


def visible_texts(element: Element) -> Iterator[str]:
    for node in element.descendants:
        if type(node) is Text and (text := collapse(node.data)) and getattr(node.parent, "tag", "") not in UNSEEN_TAGS:
            yield text


def labelled_lines(nodes: Sequence[Node]) -> tuple[list[tuple[str, list[Node]]], list[Node]]:
    """The lines of a cluster by the label inside each, and those without one. All are without, if it is a list."""
    rows = len({node.row for node in nodes})
    texts = {
        node: [node.text] if node.tag == TEXT else [*islice(visible_texts(node.element), LINE_TEXTS_READ)]
        for node in nodes
    }
    # Records may recur on other pages, but not in most parents of one page.
    are_records = rows < MOST_FIELDS * len({node.page for node in nodes}) and _are_records(nodes, texts)
    best: dict[Node, _Label] = {}
    best_score = 0.0
    first = {node: label for node in nodes if (label := _first_words(node, texts[node]))}
    for found in (first, _recurring_words(texts, rows)):
        if nodes[0].tag in ("li", "a"):
            found = {node: label for node, label in found.items() if [label.words] != texts[node]}
        if are_records:
            found = {node: label for node, label in found.items() if label.is_marked}
        if (
            len(found) >= (2 if nodes[0].tag == TEXT else len(nodes) * SOME)
            and (score := _score(found, rows)) > best_score
        ):
            best, best_score = found, score + SOME
    kept = [
        (best[line[0]].words if _names_line(best[line[0]], texts[line[0]]) else "", line)
        for line in grouped(best, lambda node: label_key(best[node].words)).values()
        if len(line) < LINE_REPEATS * len({node.row for node in line})
        and (best[line[0]].is_marked or _is_proven(best[line[0]], line, rows))
    ]
    taken = {node for _, line in kept for node in line}
    return kept, [node for node in nodes if node not in taken]


def _are_records(nodes: Sequence[Node], texts: dict[Node, list[str]]) -> bool:
    """Whether the nodes are alike and say several things each. Two pages may then share some by chance."""
    some = glance(nodes)
    has_parts = mean(
        len(texts[node]) >= TEXTS_IN_A_LINE
        or _starts_linked(node, texts[node])
        or (node.tag != TEXT and bool(node.element.select_one("a img, a[href] ~ *")))
        for node in some
    )
    return has_parts >= USUALLY and mean(similarity_of(a, b) for a, b in pairwise(some)) >= MAJORITY


def _score(found: dict[Node, _Label], rows: int) -> float:
    keys = {node: label_key(label.words) for node, label in found.items()}
    in_row = Counter((key, node.row) for node, key in keys.items())
    if mean(in_row[key, node.row] == 1 for node, key in keys.items()) < MAJORITY:
        return 0
    is_marked = mean(label.is_marked for label in found.values()) >= MAJORITY
    if rows == 1:
        return float(mean(label.words.endswith(COLONS) for label in found.values()) >= MAJORITY)
    rows_with = Counter(key for key, _ in in_row)
    recurrence = mean((rows_with[key] - 1) / (rows - 1) for key in keys.values())
    if recurrence < (MARKED_LABEL_RECURRENCE if is_marked else LABEL_RECURRENCE):
        return 0
    # The same record on several pages also repeats its first words, but then the rest repeats too.
    recurring = [line for line in grouped(keys, keys.__getitem__).values() if len(line) > 1]
    varying = mean(len({node.text for node in line}) > 1 for line in recurring)
    return recurrence * len(found) if varying >= SOME or (is_marked and varying > 0) else 0


def _starts_linked(node: Node, texts: Sequence[str]) -> bool:
    if node.tag == TEXT or not texts:
        return False
    return node.tag == "a" or any(
        collapse(link.text).startswith(texts[0]) for link in islice(node.element.iter_elements("a"), TEXTS_IN_A_LINE)
    )


def _first_words(node: Node, texts: Sequence[str]) -> _Label | None:
    """The label that a line starts with."""
    if not texts:
        return None
    first, is_linked = texts[0], _starts_linked(node, texts)
    has_colon = len(texts) > 1 and texts[1].startswith(COLONS)
    label = leading_label(f"{first}:" if has_colon else first)
    if label and (has_colon or label == first or (not is_linked and len(label.split()) <= LABEL_WORDS)):
        return _Label(label, is_marked=label.startswith(first) or len(texts) < TEXTS_IN_A_LINE)
    if not could_be_label(first):
        return None
    if len(texts) == 1:
        masked = without_numbers(first)
        return (
            _Label(masked)
            if masked != first and len(first.split()) <= UNIT_WORDS and not is_single_value(first)
            else None
        )
    marker = next(node.element.iter_elements(KEY_TAGS), None)
    is_key = marker is not None and collapse(marker.text).startswith(first)
    if marker is not None and is_key and len(node.element.select(":scope > td")) < 2:
        return _Label(collapse(marker.text), is_marked=True)
    return None if _is_item(node, first) else _Label(first)


def _recurring_words(texts: dict[Node, list[str]], rows: int) -> dict[Node, _Label]:
    """For each node, the first of its texts that most parents hold, and only once."""
    holders = Counter(
        (text, node.row)
        for node, own in texts.items()
        for text in set(own)
        if could_be_label(text) and not text[0].isdigit()
    )
    once = Counter(text for (text, _), count in holders.items() if count == 1)
    twice = Counter(text for (text, _), count in holders.items() if count > 1)
    fixed = {text for text, count in once.items() if count >= max(2, rows / 2) and twice[text] < count / 4}
    found = {
        node: next((text for text in own if text in fixed and not _is_item(node, text)), "")
        for node, own in texts.items()
    }
    return {node: _Label(text) for node, text in found.items() if text}


def sections(rows: Sequence[Row], clusters: Sequence[Sequence[Node]]) -> list[tuple[str, list[Row]]]:
    """`rows` split at labels that stand among the children, each section with its label. Empty if there are none."""
    heads = _heads(clusters, len(rows))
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
    if sum(bool(label) for label, _ in split) < 2 or _are_groups(split, clusters):
        return []
    return split


def _heads(clusters: Sequence[Sequence[Node]], rows: int) -> set[Node]:
    heads: set[Node] = set()
    for cluster in clusters:
        tag = cluster[0].tag
        short = [node for node in cluster if could_be_label(node.text) and tag not in ("a", "li", "option", "tr")]
        lines = grouped(short, lambda node: label_key(node.text)).values()
        unique = [line for line in lines if len(line) < SECTION_REPEATS * len({node.row for node in line})]
        recurring = [node for line in unique if len(line) >= max(2, rows * SOME) for node in line]
        heads.update(node for line in unique for node in line if node.text.endswith(COLONS))
        # A heading may share a box with a fixed link, such as "See more".
        heads.update(node for node in recurring if tag != TEXT and node.element.select_one(HEADINGS))
        if len(recurring) < SOME * len(cluster):
            continue
        if tag in KEY_TAGS:
            heads.update(node for line in unique for node in line)
        elif tag in HEADING_TAGS:
            heads.update(recurring)
        elif repeats(cluster):
            bare = {
                node for line in unique if len(line) >= max(2, rows * MAJORITY) for node in line if _is_bare_label(node)
            }
            # Common tags recur as labels do, but they also stand side by side.
            places = {(node.row, node.place) for node in bare}
            if mean((row, place + 1) not in places for row, place in places) >= USUALLY:
                heads.update(bare)
    return heads


def _is_bare_label(node: Node) -> bool:
    if any(map(str.isdigit, node.text)) or leading_label(node.text):
        return False
    return node.tag == TEXT or (
        len([*islice(visible_texts(node.element), 2)]) == 1 and not node.element.select_one("a[href], img")
    )


def _are_groups(split: Sequence[tuple[str, list[Row]]], clusters: Sequence[Sequence[Node]]) -> bool:
    """Whether the labels head groups of one list's records, such as the courses of a menu."""
    parts = [part for label, parts in split if label for part in parts]
    largest = max((cluster for cluster in clusters if cluster[0].tag != TEXT), key=len, default=[])
    members = set(largest)
    counts = [sum(node in members for node in part) for part in parts]
    return mean(counts) >= 2 and mean(map(bool, counts)) > MAJORITY and is_rich(largest)


def _is_proven(label: _Label, line: Sequence[Node], rows: int) -> bool:
    """Whether unmarked words are a label: something varies beside them, or they are nearly always there."""
    is_count = "#" in label.words
    varies = len({node.text for node in line}) > 1 and (not is_count or 2 * len(line) >= rows)
    return len(line) > 1 and (varies or len(line) >= NEARLY_ALL * rows)


def _is_item(node: Node, text: str) -> bool:
    """Whether `text` is the first item of a list inside the node. Common items recur just as labels do."""
    return node.tag != TEXT and any(
        collapse(item.text) == text for item in islice(node.element.iter_elements("li"), LINE_TEXTS_READ)
    )


def _names_line(label: _Label, texts: Sequence[str]) -> bool:
    """Whether the words say what the line holds, and do not only tell it from others."""
    return (
        label.is_marked or (label.words == texts[0] and len(texts) > 1) or (len(texts) == 2 and texts[0][0].isdigit())
    )
