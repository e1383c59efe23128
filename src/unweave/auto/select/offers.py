"""The names that a page offers for a column: its labels, keys and classes, and the common facts that they name."""

import re
import unicodedata
from collections.abc import Container, Iterator

from unweave.auto.parameters import LIKELY_FACTS, LONGEST_NAME, MOST_NAME_WORDS, SHORTEST_CLASS_WORD
from unweave.auto.select.tables import Column
from unweave.auto.select.vocabulary import fact_kinds, named_by
from unweave.features.labels import COLONS
from unweave.features.markup import LAYOUT_WORDS, is_generated, is_utility, words_in

_FILLER = frozenset({"the", "a", "an", "and", "this", "of", "as", "on", "at", "is", "in", "from", "to", "for"})
_WORDED = ("label", "key", "before", "list", "heading", "copies")
_MARKED = ("marks", "parent", "copy_marks")
_SUFFIXES = {"link": "url", "image": "image"}


def offered_names(column: Column) -> list[str]:
    guesses = sorted(column.facts, key=column.facts.__getitem__, reverse=True)[:LIKELY_FACTS]
    return list(dict.fromkeys([*supported_names(column), *guesses]))


def supported_names(column: Column) -> list[str]:
    """The page's own words for it, and the common facts that the page mentions and that are of its kind."""
    evidence = column.evidence
    worded = [label_name(text) for source in _WORDED for text in evidence[source].texts if not _is_phrase(column, text)]
    marked = [
        name
        for source in _MARKED
        for mark in evidence[source].texts
        for name in class_names(mark, column.table.shared_words)
    ]
    facts = [fact for each in evidence.values() for fact in sorted(each.facts) if _may_be(column, fact)]
    if suffix := _SUFFIXES.get(column.kind):
        words = filter(None, (*worded, *map(label_name, evidence["caption"].texts), *marked))
        qualified = [name if name.endswith(suffix) else f"{name}_{suffix}" for name in words]
        names = [suffix, *facts, *qualified, *([] if column.attribute == "href" else worded)]
    else:
        is_flag = len(set(column.values.values())) == 1 < len(column.values)
        flags = [label_name(column.some_values[0])] if is_flag else []
        units = [*map(label_name, evidence["after"].texts)] if column.kind == "number" else []
        names = [*worded, *marked, *facts, *flags, *units]
    return list(dict.fromkeys(filter(None, names)))


def _is_phrase(column: Column, text: str) -> bool:
    """Whether `text` is no label, but the words around the value in a sentence, as "Posted by" is, that name a fact."""
    is_cut_off = text == column.label and bool(column.cut_words) and not text.endswith(COLONS)
    return is_cut_off and any(
        share == 1 and column.kind in fact_kinds()[fact] for fact, share in named_by(text).items()
    )


def _may_be(column: Column, fact: str) -> bool:
    """Words, measures and codes are loose kinds: a price or a date that is written oddly has one of them."""
    kinds = fact_kinds()[fact]
    return column.kind in kinds or (column.kind in ("words", "measure", "code") and kinds.isdisjoint(_SUFFIXES))


def snake_case(text: str) -> str:
    """`text` as a name, in its own script."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text.replace("(s)", "s").replace("%", " percent "))
    text = re.sub(r"^#", "number ", re.sub("['’]", "", text))
    words = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text).lower().split()
    if len(words) > MOST_NAME_WORDS:
        words = [word for word in words if word not in _FILLER]
    while len(words) > 1 and words[-1] in _FILLER:
        words.pop()
    name = "_".join(list(dict.fromkeys(words))[:MOST_NAME_WORDS])
    return name if any(map(str.isalpha, name)) and name not in _FILLER else ""


def label_name(label: str) -> str:
    """The name in a label, or "" if it is a sentence."""
    name = snake_case(label)
    is_sentence = len(label.split()) > MOST_NAME_WORDS + 2 or len(name.encode()) > LONGEST_NAME * (1 + name.count("_"))
    return "" if is_sentence else name


def class_names(mark: str, context: Container[str] = ()) -> Iterator[str]:
    """The name in a class or an id, without words of styling, and without those that its `context` has too."""
    if is_utility(mark):
        return
    # Build tools keep the author's name beside their hash: "Card_price__3xK9z", "styles__Price-sc-1a2b".
    parts = [part for part in re.split(r"__|--", mark.partition("-sc-")[0]) if part and not is_generated(part)]
    words = [word for part in parts for word in words_in(part) if word not in LAYOUT_WORDS and word.isalpha()]
    if words and len(words[-1]) >= SHORTEST_CLASS_WORD:
        has_qualifier = len(words) > 1 and len(words[-2]) >= SHORTEST_CLASS_WORD and words[-2] not in context
        yield "_".join(words[-2:]) if has_qualifier else words[-1]


def plural(name: str) -> str:
    if name.endswith(("s", "staff", "cast", "crew")) or not name.isascii():
        return name
    if re.search(r"[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("x", "ch", "sh")) else "s")
