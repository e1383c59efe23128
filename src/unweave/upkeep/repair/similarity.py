"""How much a column of the redesigned pages resembles a field of the old wrapper.

The old pages may be gone, and none of their values may recur. What is left is the field's statistics: a few samples,
its type, how long, how varied and how often present its values were, and its label, its name and its place.
"""

import re
from collections.abc import Iterator
from math import log, log2

from unweave.core.schema import Field
from unweave.core.text import collapse
from unweave.core.values import kind_of
from unweave.features.counting import mean
from unweave.features.markup import HEADING_TAGS, is_meaningful, words_in
from unweave.features.similarity import jaccard
from unweave.rules import AutoField
from unweave.upkeep.repair.columns import Column, pattern_pairs, words_of

# What each sign is worth at its full strength. `benchmarks/repair_points.py` fits these to simulated redesigns.
POINTS = {
    "same values": 1.7,
    "same words": 1.8,
    "same pattern": 2.1,
    "same type": 0.2,
    "other kind": -2.7,
    "odd values": -1.9,
    "length doubled": -1.7,
    "other variety": -2.9,
    "other fill": -3.4,
    "one for many": -2.2,
    "same name": 2.0,
    "same numbered name": 0.3,
    "same label": 1.3,
    "other label": -2.4,
    "one label": -1.2,
    "same source": 0.2,
    "other attribute": -1.6,
    "both headings": 1.4,
    "one heading": -1.1,
    "same place": 1.8,
    "old rule agrees": 3.6,
    # A rule that counts siblings finds a neighbour as readily as its own value.
    "old position agrees": 0.9,
}

type Signs = Iterator[tuple[str, float]]

# Any column of counts has numbers of fewer digits than this, so that finding them again says nothing.
_TELLING_DIGITS = 3
# Where a field has only such numbers, they count half.
_NO_EVIDENCE = 0.5
# Texts longer than this differ too much from page to page for their length to tell more.
_LONG_TEXT = 500
_NUMBERED = re.compile(r"_\d+(?= |$)")


def similarity(old: Column, new: Column) -> float:
    """Points for `new` being the old field. `old` holds what the old rule finds on the new pages."""
    return sum(POINTS[sign] * strength for sign, strength in signs(old, new))


def value_similarity(old: Field, new: Column) -> float:
    """Points for the values alone."""
    return sum(POINTS[sign] * strength for sign, strength in _signs_of_values(old, new))


def signs(old: Column, new: Column) -> Signs:
    """Each sign that the pair shows, with its strength."""
    yield from _signs_of_values(old.field, new)
    yield from _signs_of_names(old.field, new.field)
    yield from _signs_of_markup(old.field, new.field)
    if isinstance(old.field, AutoField) and old.field.rule and old.field.rule.by_position:
        yield "old position agrees", old.agreement(new)
    else:
        yield "old rule agrees", old.agreement(new)
    if old.field.place and old.field.place == new.field.place and not old.values:
        yield "same place", 1


def _signs_of_values(old: Field, new: Column) -> Signs:
    if not old.samples or not new.values:
        return
    known = [value for value in map(collapse, (*old.samples, *old.common)) if _is_telling(value)]
    yield "same values", mean((value in new.shown for value in known), default=_NO_EVIDENCE)
    yield "same words", mean((word in new.words for word in telling_words(old)), default=_NO_EVIDENCE)
    closest = (max(jaccard(pattern_pairs(sample), each) for each in new.patterns) for sample in old.samples)
    yield "same pattern", mean(closest)
    yield "other kind", mean(kind_of(sample) not in new.kinds for sample in old.samples)
    yield "odd values", new.odd_share(old.value_kind)
    yield "length doubled", abs(log2(_length(old) / _length(new.field)))
    yield "other variety", abs(_variety(old) - _variety(new.field))
    yield "other fill", abs(old.filled - new.field.filled)
    if old.type == new.field.type:
        yield "same type", 1
    if old.many != new.field.many:
        yield "one for many", 1


def _signs_of_names(old: Field, new: Field) -> Signs:
    is_numbered = _NUMBERED.search(old.name) or _NUMBERED.search(new.name)
    yield "same numbered name" if is_numbered else "same name", jaccard(name_words(old), name_words(new))
    mine, theirs = label_words(old), label_words(new)
    if mine and theirs:
        yield "same label" if mine == theirs else "other label", 1
    elif mine or theirs:
        yield "one label", 1


def _signs_of_markup(old: Field, new: Field) -> Signs:
    if old.place and _is_heading(old) != _is_heading(new):
        yield "one heading", 1
    elif _is_heading(old):
        yield "both headings", 1
    if isinstance(old, AutoField) and isinstance(new, AutoField) and old.rule and new.rule:
        if (old.rule.attribute, old.rule.json) != (new.rule.attribute, new.rule.json):
            yield "other attribute", 1
        elif old.cut == new.cut:
            yield "same source", 1


def telling_words(field: Field) -> set[str]:
    return {word for value in (*field.samples, *field.common) for word in words_of(value) if _is_telling(word)}


def label_words(field: Field) -> list[str]:
    return words_of(field.label.casefold()) if isinstance(field, AutoField) else []


def name_words(field: Field) -> set[str]:
    """The words of the name that the user or learning gave the field, and of the one that it was taught by."""
    names = (_NUMBERED.sub("", name) for name in (field.name, field.taught_as))
    return {word for name in names for word in words_in(name) if is_meaningful(word)}


def _is_heading(field: Field) -> bool:
    """Whether the value stands in a heading, or in a link inside one."""
    return any(step.partition(":")[0] in HEADING_TAGS for step in field.place.split(" > ")[-2:])


def _is_telling(text: str) -> bool:
    return len(text) >= _TELLING_DIGITS or not text.isdigit()


def _length(field: Field) -> int:
    return min(field.length, _LONG_TEXT) + 2


def _variety(field: Field) -> float:
    # On a log scale the share of distinct values depends little on how many were seen.
    return log(field.distinct + 1) / log(field.seen + 1) if field.distinct > 0 and field.seen > 0 else 0.0
