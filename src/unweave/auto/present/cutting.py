"""Find templates inside text: "Posted by Kim on 5 April" is two fields."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from unweave.auto.counting import commonest, mean, spread
from unweave.auto.cuts import cut_text
from unweave.auto.discover.labels import COLONS, leading_label
from unweave.auto.discover.likeness import SENTENCE_LENGTH
from unweave.auto.markup import HEADING_TAGS, classes_of, is_meaningful
from unweave.auto.memory import remembered
from unweave.auto.roles import Role, Scope
from unweave.auto.rules import Cut
from unweave.core import values as types

is_single_value = remembered(types.is_single_value)

_VALUES_READ = 60
# The template's words stand in this share of the distinct values.
_NEARLY_ALL = 0.9
# With fewer distinct values than this, shared words may be chance, so only labels and units count.
_ENOUGH_VALUES = 5
_LONGEST_ATOM = 9

_TOKEN = re.compile(r"https?://\S+|[^\x00-\u2fff]|[^\W\d_][^\W_]*(?:['’.-][^\W_]+)*|\d+(?:[.,:/]\d+)*|\S")
_QUANTITY = re.compile(r"[\d,.]*\d[.,]\d+ ([^\W\d_][^\d]*)")
_INNER_WORD = re.compile(r" [^\W\d_]|[:：]")
_COUNT = re.compile(r"[\d.,\s]+(?:[kKM+]|st|nd|rd|th)?")
_SEPARATORS = frozenset("|·•()[];—–-/»›~@=（）")
_BULLETS = frozenset("|·•")
_MARKS = " ,.:：;|·•-–—/»›()[]（）"

Span = tuple[int, int]


def cut_roles(scope: Scope) -> None:
    """Replace each role of `scope` whose text has a template by its pieces."""
    scope.roles = [piece for role in scope.roles for piece in _pieces(role)]


def _pieces(role: Role) -> list[Role]:
    if role.attribute not in ("", "title", "aria-label", "alt", "class") or role.read == "lines" or role.is_unseen:
        return [role]
    values = list(role.values.values())
    # Words inside the value only say where to cut. A label outside says that all of it is one fact.
    outer_label = "" if role.label.rstrip(":： ") in values[0] else role.label
    words = (
        _class_words(role) if role.attribute == "class" else template_words(values, _is_title(role), _is_named(role))
    )
    if outer_label and not _keeps_one_fact(values, words):
        words = (_shared_label(values), "")
    if not any(words):
        return [role]
    count = len(words) - 1
    free = max(range(count), key=lambda piece: _freedom(role, Cut(words, piece, piece)))
    pieces = []
    for piece in range(count):
        cut = Cut(words, piece, free)
        found = {index: value for index, text in role.values.items() if (value := cut_text(text, cut))}
        own = _piece_label(words[piece], words[piece + 1], found)
        label = f"{outer_label.rstrip(':： ')} {own}".strip() or (role.label if piece == 0 else "")
        pieces.append(replace(role, values=found, cut=cut, label=label, hints=list(role.hints)))
    if count == 1 or _is_beyond_doubt(role, pieces, words):
        return pieces
    frame = Cut((words[0], words[-1] if "(" not in "".join(words[1:-1]) else ""))
    whole = {index: value for index, text in role.values.items() if (value := cut_text(text, frame))}
    return [replace(role, values=whole, cut=frame if any(frame.words) else None), *pieces]


def _is_beyond_doubt(role: Role, pieces: Sequence[Role], words: tuple[str, ...]) -> bool:
    """Whether the pieces are separate facts. A dash may stand inside one name, and "6 ft 9 in" is one measure."""
    if _is_range(list(role.values.values()), words):
        return True
    between = "".join(words[1:-1])
    is_name = _is_title(role) or role.element.closest("a") is not None
    is_measure = not words[0].strip(_MARKS) and all(_are_single([*piece.values.values()]) for piece in pieces)
    return not is_name and (not _BULLETS.isdisjoint(between) or (any(map(str.isalpha, between)) and not is_measure))


def _keeps_one_fact(values: Sequence[str], words: tuple[str, ...]) -> bool:
    """Whether cutting takes only a unit from a number, splits a range, or follows further labels."""
    if len(words) > 2:
        return _is_range(values, words) or all(word.rstrip().endswith(COLONS) for word in words[1:-1])
    cores = [cut_text(value, Cut(words)) or "" for value in values]
    return (
        len(set(values)) >= _ENOUGH_VALUES
        and mean(core[:1].isdigit() or core[-1:].isdigit() for core in cores) == 1
        and all(value.endswith(words[1]) for value in values)
    )


def _shared_label(values: Sequence[str]) -> str:
    label, share = commonest(map(_label_with_space, values))
    return label if share >= _NEARLY_ALL else ""


def _is_title(role: Role) -> bool:
    return role.element.closest(",".join(sorted(HEADING_TAGS))) is not None


def _class_words(role: Role) -> tuple[str, ...]:
    lists = [value.split(" ") for value in role.values.values()]
    fixed = [name for name in lists[0] if all(name in other for other in lists)]
    start = [name for place, name in enumerate(lists[0]) if lists[0][: place + 1] == fixed[: place + 1]]
    end = fixed[len(start) :]
    return " ".join([*start, ""]), " ".join(["", *end])


def _freedom(role: Role, cut: Cut) -> float:
    """How much the piece is like free text, which may hold anything."""
    values = spread(list(role.values.values()), _VALUES_READ)
    return mean(
        sum(map(str.isalpha, piece)) * (not is_single_value(piece)) for text in values if (piece := cut_text(text, cut))
    )


def _piece_label(before: str, after: str, values: dict[int, str]) -> str:
    unit = after.strip(_MARKS)
    is_count = mean(bool(_COUNT.fullmatch(value)) for value in values.values()) > 0.8
    has_label = any(words.rstrip().endswith(COLONS) for words in (before, after)) or len(before.strip(_MARKS)) > 3
    if unit and is_count and after[:2].strip()[:1].isalpha() and not has_label:
        return re.split(r"[,;|·(]| - ", unit)[0].strip()
    return re.split(r"[,;|·)]| - ", before)[-1].strip(_MARKS)


def template_words(values: Sequence[str], is_title: bool = False, is_named: bool = False) -> tuple[str, ...]:
    """The words before, between and after the varying pieces of `values`. All are empty if there is no template."""
    distinct = spread(list(dict.fromkeys(values)), _VALUES_READ)
    only_label = (_shared_label(distinct) if len(distinct) > 1 or not is_title else "", "")
    if len(distinct) < 2 or mean(map(len, distinct)) > 1.5 * SENTENCE_LENGTH:
        return only_label
    if mean(map(is_single_value, distinct[:10])) > 0.5:
        return ("", "")
    if not is_named and not is_title and _are_quantities(distinct):
        return ("", " ", "")
    tokens = {value: _tokens(value) for value in distinct}
    skeleton = _skeleton([[value[start:end] for start, end in spans] for value, spans in tokens.items()])
    readings = [
        _gaps_joined(shapes)
        for way in (1, -1)
        if skeleton
        and len(shapes := [shape for value, spans in tokens.items() if (shape := _split(value, spans, skeleton, way))])
        >= _NEARLY_ALL * len(distinct)
    ]
    if not readings:
        return only_label
    stretches = max(readings, key=lambda reading: sum(_are_single(pieces) for _, pieces in reading))
    words = _accepted(stretches, len(distinct), is_title)
    has_words = any(_INNER_WORD.search(word) for word in words[1:-1])
    if is_named and len(words) == 2 and words[1].strip().isupper():
        # A time zone or a currency is part of the value.
        words = (words[0], "")
    if is_named and len(words) > 2 and not has_words and not _is_range(distinct, words):
        return only_label
    return words if any(words) else only_label


def _label_with_space(value: str) -> str:
    label = value[0] if value.startswith(COLONS) else leading_label(value)
    return label + " " * value.startswith(" ", len(label))


def _tokens(value: str) -> list[Span]:
    """Words and marks, with each date, price or phone number as one token."""
    spans = [match.span() for match in _TOKEN.finditer(value)]
    numeric = [value[start].isdigit() for start, _ in spans]
    joined: list[Span] = []
    place = 0
    while place < len(spans):
        size = 1
        if any(numeric[place : place + 4]):
            for longer in range(min(_LONGEST_ATOM, len(spans) - place), 1, -1):
                text = value[spans[place][0] : spans[place + longer - 1][1]]
                if text[0] not in "-–(,|·" and text[-1] not in "-–,|·" and is_single_value(text):
                    size = longer
                    break
        joined.append((spans[place][0], spans[place + size - 1][1]))
        place += size
    return joined


def _stem(token: str) -> str:
    return token.removesuffix("s") if len(token) > 3 else token


def _skeleton(texts: Sequence[Sequence[str]]) -> list[str]:
    """The tokens that nearly all texts have, in their usual order."""
    counts = Counter(stem for text in texts for stem in set(map(_stem, text)) if not any(map(str.isdigit, stem)))
    shared = {stem for stem, count in counts.items() if count >= _NEARLY_ALL * len(texts)}
    sequences = [tuple(stem for stem in map(_stem, text) if stem in shared) for text in texts]
    usual, share = commonest(sequences)
    if any(stem.isalpha() for stem in usual) and share < _NEARLY_ALL:
        # Beside the template's words, a mark that comes more often in some texts is also the template's.
        shortest = min((sequence for sequence in sequences if shared <= set(sequence)), key=len, default=usual)
        if all(stem.isalpha() or stem in "|·•" for stem in shortest):
            return list(shortest)
    if share < 0.7:
        # A mark that comes any number of times, such as the comma of a list, is part of the value.
        uneven = {stem for stem in shared if commonest(sequence.count(stem) for sequence in sequences)[1] < 0.7}
        usual, share = commonest(tuple(stem for stem in sequence if stem not in uneven) for sequence in sequences)
    return list(usual) if share >= 0.7 else []


def _split(value: str, spans: Sequence[Span], skeleton: Sequence[str], way: int) -> list[str] | None:
    """`value` as gap, token, gap and so on, or None if it lacks a token. `way` is -1 to seek from the right."""
    remaining = iter(spans[::way])
    found = [
        next((span for span in remaining if _stem(value[span[0] : span[1]]) == stem), None) for stem in skeleton[::way]
    ]
    if None in found:
        return None
    edges = [0, *(edge for span in found[::way] if span for edge in span), len(value)]
    return [value[start:end] for start, end in pairwise(edges)]


def _gaps_joined(shapes: Sequence[Sequence[str]]) -> list[tuple[str, Sequence[str]]]:
    """Each stretch of fixed words, with the values of the piece after it. The last has none."""
    stretches: list[tuple[str, Sequence[str]]] = []
    words = ""
    for place, column in enumerate(zip(*shapes, strict=True)):
        usual, share = commonest(column)
        # The 5 of "4.5 out of 5 stars" is as fixed as the words around it.
        is_scale = bool(stretches) and share == 1 and usual.strip().isdecimal() and words[-1:].isalpha()
        if place % 2 or is_scale or (not usual.strip() and share >= _NEARLY_ALL):
            words += max(column, key=len) if place % 2 else usual
        else:
            filled = [gap for gap in column if gap.strip()]
            spaced_before = mean(gap.startswith(" ") for gap in filled) > 0.5
            stretches.append((words + " " * spaced_before, [gap.strip() for gap in column]))
            words = " " * (mean(gap.endswith(" ") for gap in filled) > 0.5)
    return [*stretches, (words, ())]


def _accepted(stretches: list[tuple[str, Sequence[str]]], distinct: int, is_title: bool) -> tuple[str, ...]:
    """The stretches that are the template's beyond doubt. The others stay part of the pieces around them."""
    if len(stretches) < 2:
        return ("", "")
    (start, first), (end, _), last = stretches[0], stretches[-1], stretches[-2][1]
    is_sure = distinct >= _ENOUGH_VALUES
    inner = [
        (words, _divides(words, before, after, is_sure, is_title))
        for (_, before), (words, after) in pairwise(stretches[:-1])
    ]
    is_template = any(divides for _, divides in inner) or (start.strip(), end.strip()) == ("(", ")")
    kept = [words for words, divides in inner if divides or (is_template and is_sure and words == ", ")]
    start = start if _opens(start, first, is_sure, is_title) else ""
    is_own_piece = not inner or inner[-1][1]
    end = end if _closes(end, last if is_own_piece else (), is_sure, is_title) else ""
    # A bracket goes only with its partner.
    has_partner = any("(" in value or ")" in value for _, values in stretches for value in values) or bool(inner)
    if has_partner and "".join([start, *kept, end]).count("(") != "".join([start, *kept, end]).count(")"):
        kept = [words for words in kept if "(" not in words and ")" not in words]
        start, end = ("" if "(" in start else start), ("" if ")" in end else end)
    return (start, *kept, end)


def _are_numbers(values: Sequence[str], at: int) -> bool:
    return mean(bool(value) and (value[at].isdigit() or is_single_value(value)) for value in values[:12]) >= _NEARLY_ALL


def _are_single(values: Sequence[str]) -> bool:
    return mean(map(is_single_value, spread(values, 12))) >= _NEARLY_ALL


def _divides(words: str, before: Sequence[str], after: Sequence[str], is_sure: bool, is_title: bool) -> bool:
    bare = words.strip()
    if min(mean(map(bool, before)), mean(map(bool, after))) < _NEARLY_ALL:
        return False
    if bare.endswith(COLONS) and len(bare) > 2:
        return not is_title
    if bare[0] in _SEPARATORS or bare[-1] in _SEPARATORS:
        stands_alone = " " in words or bare in "()|（）"
        return stands_alone and (is_sure or bare in "|·•" or _are_single(before) or _are_single(after))
    is_phrase = bare.strip(_MARKS).islower() and words.endswith(" ")
    if is_title or not is_phrase:
        return False
    return is_sure and (
        _are_single(before) or _are_single(after) or bare in ("by", "in", "at", "on", "from") or len(bare) > 6
    )


def _opens(words: str, values: Sequence[str], is_sure: bool, is_title: bool) -> bool:
    bare = words.strip()
    if not bare or mean(map(bool, values)) < 0.5:
        return False
    if bare.endswith((*COLONS, " by")) or bare.casefold() == "by":
        return True
    if not any(map(str.isalpha, bare)):
        return bare[-1] in _SEPARATORS | {"#", ","} and (words.endswith(" ") or bare[-1] in "(#[")
    if not words.endswith((" ", "#", "(")) and bare[-1].isascii():
        return False
    is_lead_in = bare.split()[-1].islower() or bare[-1] in _SEPARATORS or bare == "Of"
    is_phrase = len(bare.split()) > 1 and any(word.islower() for word in bare.split())
    return _are_single(values) or (is_sure and (is_phrase or (is_lead_in and not is_title)))


def _closes(words: str, values: Sequence[str], is_sure: bool, is_title: bool) -> bool:
    bare = words.strip()
    if not bare or mean(map(bool, values), default=1) < 0.5:
        return False
    if not any(map(str.isalpha, bare)):
        return bare[0] in _SEPARATORS | {",", ":"} and (words.startswith(" ") or bare[0] in "),]:")
    if bare.endswith(COLONS) and words.startswith(" "):
        return True
    if bare[0] in _SEPARATORS:
        return is_sure or bare[0] in "|·"
    if bare[0].isupper() and (is_title or (not is_sure and " " in bare)):
        # A name after a year or a number, which the samples share by chance.
        return False
    is_word = words.startswith(" ") or not bare[0].isascii()
    is_ordinal = _are_numbers(values, 0) and mean(" " not in value for value in values) >= _NEARLY_ALL
    # "3 days ago" is a date, and not a count of something.
    return is_word and (is_ordinal or _are_single(values)) and bare.split()[-1] != "ago"


def _is_named(role: Role) -> bool:
    """Whether the markup calls the text one thing, so that marks alone do not divide it."""
    element = role.element
    is_whole = role.rule is not None and role.rule.read == "text"
    return is_whole and (element.tag == "time" or any(map(is_meaningful, classes_of(element))))


def _is_range(values: Sequence[str], words: tuple[str, ...]) -> bool:
    pieces = [cut_text(value, Cut(words, piece)) or "" for value in values[:5] for piece in range(len(words) - 1)]
    return len(words) == 3 and words[1].strip() in "-–—~" and _are_single(pieces)


def _are_quantities(values: Sequence[str]) -> bool:
    """Whether each is an amount with a unit that varies, as "2.50 metres" is."""
    units = [match[1] for value in values if (match := _QUANTITY.fullmatch(value))]
    return len(units) == len(values) and len(set(map(_stem, units))) > 2
