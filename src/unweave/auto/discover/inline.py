"""Tell running text, whose inline markup and line breaks are the author's, from the template's structure."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from unweave.auto.discover.nodes import Node, Row
from unweave.auto.parameters import (
    FEW_FIELDS,
    HALF,
    LEAST_SHARE_OF_WORDS,
    LINES_READ,
    LONGEST_LABELLED_WHOLE,
    MOST,
    REGULAR,
    SINGLE_VALUE_LENGTH,
    SOME,
    USUALLY,
)
from unweave.core.html import Element, Text, escape_identifier
from unweave.core.values import is_single_value
from unweave.features.counting import commonest, glance, grouped, mean, spread
from unweave.features.labels import COLONS, leading_label
from unweave.features.markup import HEADING_TAGS, HIGHLIGHT_TAGS, NAMING_ATTRIBUTES, classes_of, is_meaningful, words_in
from unweave.features.texts import SENTENCE_LENGTH, has_letters_or_digits
from unweave.features.words import words_for
from unweave.rules import TEXT, Reading

_UNIT_TAGS = HEADING_TAGS | {"a", "dd", "time", "address"}
_BLOCKS = "div, p, ul, table"
_WORDS = re.compile(r"[^\W\d_]{2}")
_MEASURE = re.compile(r"(\d[\d.,]{0,9} ?[^\W\d_]{1,10}\.? ?){1,3}")


def inline_kind(element: Element) -> str:
    """A selector for the elements that play the same part in a text."""
    classes = classes_of(element) if element.tag in ("span", "font") else []
    return f"{element.tag}.{escape_identifier(classes[0])}" if classes else escape_identifier(element.tag)


def decorating_kinds(rows: Sequence[Row]) -> set[str]:
    """The kinds of inline element that only decorate the text around them, such as highlights and links in prose."""
    rows = spread(rows, LINES_READ)
    counts = Counter(node.text for row in rows for node in row if node.tag == TEXT)
    if not counts:
        return set()
    # Words that many parents share are the template's.
    common = max(2, SOME * len(rows))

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
    return {kind for kind in patterns if _decorates(members[kind], patterns[kind], mean(lengths[kind]), len(rows))}


def stop_selector(rows: Sequence[Row], decorating: set[str]) -> str:
    """A selector for the inline elements at which loose text ends. It matches no kind that is `decorating`."""
    if not any(node.tag == TEXT for row in rows for node in row):
        return ""
    decorating_tags = {kind.partition(".")[0] for kind in decorating}

    def selector(kind: str) -> str:
        tag, has_class, _ = kind.partition(".")
        if tag not in decorating_tags:
            return tag
        return kind if has_class else f"{tag}:not([class])"

    kinds = {inline_kind(node.element) for row in rows for node in row if node.tag != TEXT and node.is_inline}
    return ", ".join(sorted(set(map(selector, kinds))))


def _lines(row: Row) -> list[Row]:
    lines: list[Row] = [[]]
    for node in row:
        if node.is_inline:
            lines[-1].append(node)
        else:
            lines.append([])
    return lines


def _decorates(nodes: list[Node], patterns: list[tuple[tuple[bool, bool], ...]], prose: float, rows: int) -> bool:
    sides = [side for pattern in patterns for side in pattern]
    first = nodes[0]
    if mean(map(any, sides)) < SOME or mean(node.text.endswith(COLONS) for node in nodes) > HALF:
        return False
    if any(map(first.element.attr, NAMING_ATTRIBUTES)) or getattr(first.element.parent, "tag", "") == "pre":
        return False
    _, regularity = commonest(patterns)
    is_everywhere = len({node.row for node in nodes}) >= REGULAR * rows
    class_words = {word for name in classes_of(first.element) for word in words_in(name)}
    if class_words & words_for("highlight") or first.tag == "mark":
        return True
    is_enclosed = mean(map(all, sides)) > SOME
    if first.tag in HIGHLIGHT_TAGS and not class_words and any(node.text for node in nodes):
        is_single = mean(len(pattern) == 1 for pattern in patterns) >= REGULAR
        keeps_a_side = any(mean(side) <= 1 - REGULAR for side in zip(*sides, strict=True))
        return not (is_everywhere and is_single and keeps_a_side and not is_enclosed)
    if is_enclosed and prose >= SENTENCE_LENGTH:
        return True
    if class_words and first.tag != "a":
        return is_enclosed and regularity < REGULAR
    text_share = prose / (prose + sum(len(node.text) for node in nodes) / len(patterns))
    return regularity < REGULAR and (is_enclosed or not is_everywhere) and text_share > LEAST_SHARE_OF_WORDS


def is_one_value(parents: Sequence[Node], rows: Sequence[Row]) -> bool:
    """Whether each parent shows one value, however its children divide it."""
    texts = [[node for node in row if node.text] for row in spread(rows, LINES_READ)]
    if all(len(row) <= 1 for row in texts):
        tags = {row[0].tag for row in texts if row}
        return TEXT in tags and all(row[0].tag == TEXT or _is_plain(row[0]) for row in texts if row)
    divided = [parent for parent, row in zip(spread(parents, LINES_READ), texts, strict=True) if len(row) > 1]
    single = mean(len(parent.text) < SINGLE_VALUE_LENGTH and is_single_value(parent.text) for parent in glance(divided))
    # Some records show a range or a note where the others show one price.
    return single >= MOST and all(map(_is_spread_value, glance([row for row in texts if len(row) > 1])))


def may_be_one_value(parents: Sequence[Node], rows: Sequence[Row], label: str) -> bool:
    """Whether the children may be parts of one value, as the pieces of a name or of an address are."""
    some = spread(rows, LINES_READ)
    parts = [
        [node for node in row if has_letters_or_digits(node.text) and node.text != label and not _is_label(node)]
        for row in some
    ]
    divided = [row for row in parts if len(row) > 1]
    if mean(sum(map(_is_label, row)) for row in some) > 1:
        return False
    if not divided:
        # The one value may be a link here and bold there.
        pieces = [row[0] for row in parts if row]
        return len({node.tag for node in pieces}) > 1 and all(node.is_inline for node in pieces)
    first = parents[0]
    if mean(is_single_value(parent.text) for parent in glance(parents)) >= MOST:
        return True
    # Like items are a list already.
    if (
        len({node.tag for row in parts for node in row}) == 1
        and divided[0][0].tag not in (TEXT, "div", "p")
        and first.tag not in _UNIT_TAGS
    ):
        return False
    if label.endswith(COLONS) or (label and first.tag in ("td", "dd")):
        return mean(len(parent.text) for parent in glance(parents)) <= LONGEST_LABELLED_WHOLE
    if not all(
        node.is_inline and (node.tag == TEXT or not node.element.select_one(_BLOCKS))
        for row in glance(divided)
        for node in row
    ):
        return False
    if first.tag in _UNIT_TAGS or first.element.attr("itemprop"):
        return True
    is_named = first.tag == "td" or any(map(is_meaningful, classes_of(first.element)))
    is_irregular = commonest(tuple(node.tag for node in row) for row in divided)[1] < REGULAR
    has_words = mean(any(node.tag == TEXT for node in row) for row in divided) >= HALF
    return has_words and (is_named or is_irregular) and all(node.tag != "br" for row in some for node in row)


def _is_label(node: Node) -> bool:
    following = None if node.tag == TEXT else node.element.next_sibling
    return node.text.endswith(COLONS) or (type(following) is Text and following.data.lstrip().startswith(COLONS))


def are_measures(parents: Sequence[Node], rows: Sequence[Row]) -> bool:
    """Whether each parent shows amounts with their units on one line, as "1 hr 15 mins" does."""
    is_inline = all(node.is_inline for row in glance(rows) for node in row)
    return is_inline and all(_MEASURE.fullmatch(parent.text) for parent in glance(parents))


def _is_plain(node: Node) -> bool:
    return len([*islice(node.element.stripped_strings, 2)]) == 1


def _is_spread_value(row: Row) -> bool:
    """Whether the parts stand on one line, or are not numbers of their own as the cells of a table are."""
    return all(node.is_inline for node in row) or sum(has_letters_or_digits(node.text) for node in row) == 1


def reading_of_lines(rows: Sequence[Row]) -> Reading | None:
    """How to read text with line breaks: as one value or as a list. None if each line is a field, or there are none."""
    counts = _line_counts(rows)
    if not counts:
        return None
    usual, share = commonest(counts)
    if share >= USUALLY and 1 < usual <= FEW_FIELDS and len(counts) > 1:
        return None
    is_short = mean(len(node.text) for row in rows for node in row if node.tag == TEXT) < SENTENCE_LENGTH / 2
    return "lines" if is_short and mean(counts) > FEW_FIELDS else "text"


def _line_counts(rows: Sequence[Row]) -> list[int] | None:
    """How many lines each row has, if all are text and line breaks without labels."""
    texts = [node for row in rows for node in row if node.tag == TEXT or node.text]
    if (
        not texts
        or any(node.tag != TEXT for node in texts)
        or not any(node.tag == "br" for row in rows for node in row)
    ):
        return None
    labels = Counter(label for node in texts if (label := leading_label(node.text)))
    if sum(count for count in labels.values() if count > 1) > SOME * len(texts):
        return None
    return [count for row in rows if (count := sum(node.tag == TEXT for node in row))]
