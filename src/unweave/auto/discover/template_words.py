"""Which of the words that texts share are the template's, and which they share by chance or as part of one value.

It goes by marks, by letter case and by the kinds of the values beside the words, so it needs no words of any language.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from unweave.auto import parameters
from unweave.auto.discover.shared_words import Stretch, are_single
from unweave.auto.parameters import HALF, MOST, NEARLY_ALL
from unweave.core.values import kind_of, starts_with_magnitude
from unweave.features.counting import commonest, glance, mean
from unweave.features.labels import COLONS

MARKS = " ,.:：;|·•-–—/»›()[]（）"
_BULLETS = frozenset("|·•")
_DASHES = frozenset("-–—~")
_SEPARATORS = _BULLETS | _DASHES | frozenset("()[];/»›@=（）")
# These end a value even without a space. The pilcrow is a heading's link to itself.
_CLOSING_MARKS = frozenset("),]:¶")


class Belief(IntEnum):
    """Whether some words are the template's. If `MAYBE`, the text is a candidate both with them and without."""

    NO = 0
    MAYBE = 1
    YES = 2


@dataclass(frozen=True)
class Evidence:
    """What is known about some texts, beside their words."""

    are_many: bool
    """So many differ that they share nothing by chance."""
    are_titles: bool


def template_words(stretches: Sequence[Stretch], evidence: Evidence) -> list[tuple[str, Belief]]:
    """The words before, between and after the pieces. Those that are not the template's stay in the pieces."""
    (start, first), (end, _), last = stretches[0], stretches[-1], stretches[-2].values
    inner = [
        (after.words, _divides(after.words, before.values, after.values, evidence))
        for before, after in pairwise(stretches[:-1])
    ]
    is_template = any(belief for _, belief in inner) or (start.strip(), end.strip()) == ("(", ")")
    if is_template and evidence.are_many:
        inner = [(words, belief or Belief.MAYBE if words == ", " else belief) for words, belief in inner]
    opening = _opens(start, first, evidence)
    if opening and any(belief is Belief.YES for _, belief in inner):
        opening = Belief.YES
    closing = _closes(end, last if not inner or inner[-1][1] else (), evidence)
    found = [
        (start if opening else "", opening),
        *(pair for pair in inner if pair[1]),
        (end if closing else "", closing),
    ]
    written = "".join(words for words, _ in found)
    has_partner = bool(inner) or any("(" in value or ")" in value for value in first)
    return _without_brackets(found) if has_partner and written.count("(") != written.count(")") else found


def _without_brackets(found: Sequence[tuple[str, Belief]]) -> list[tuple[str, Belief]]:
    start, *inner, end = [
        ("", Belief.NO) if "(" in words or ")" in words else (words, belief) for words, belief in found
    ]
    return [start, *(pair for pair in inner if pair[0]), end]


def _kind(values: Sequence[str]) -> str:
    return commonest(map(kind_of, glance(values)))[0] if values else "empty"


def _has_letters(words: str) -> bool:
    return any(map(str.isalpha, words))


def _is_unspaced(character: str) -> bool:
    """Whether it is of a script that has no spaces between words."""
    return character > "\u2fff"


def _are_names(words: str) -> bool:
    return all(word[0].isupper() for word in words.split() if word[0].isalpha())


def _divides(words: str, before: Sequence[str], after: Sequence[str], evidence: Evidence) -> Belief:
    bare = words.strip()
    if min(mean(map(bool, before)), mean(map(bool, after))) < MOST:
        return Belief.NO
    if bare.endswith(COLONS) and _has_letters(bare):
        return Belief.NO if evidence.are_titles else Belief.YES
    is_beside_single = are_single(before) or are_single(after)
    if bare[0] in _SEPARATORS or bare[-1] in _SEPARATORS:
        if " " not in words and bare not in "()|（）":
            return Belief.NO
        if not _BULLETS.isdisjoint(bare) or (_has_letters(bare) and is_beside_single):
            return Belief.YES
        return Belief.MAYBE if evidence.are_many or is_beside_single else Belief.NO
    if evidence.are_titles:
        return Belief.NO
    if not _has_letters(bare):
        # The commas of a name or an address stay, but one before a date divides.
        is_beside_whole = not {_kind(before), _kind(after)}.isdisjoint(("date", "money"))
        return Belief.MAYBE if words == ", " and is_beside_whole and is_beside_single else Belief.NO
    is_word = words.endswith(" ") or (_is_unspaced(bare[-1]) and len(bare) > 1 and is_beside_single)
    if not is_word or (_are_names(bare) and not (are_single(before) and are_single(after))):
        return Belief.NO
    if _kind(after) == "date" and are_single(after) and not are_single(before):
        return Belief.YES
    if not evidence.are_many:
        return Belief.NO
    # "6 ft 9 in" is one measure, and "Museum of Art" one name.
    return Belief.YES if are_single(before) != are_single(after) else Belief.MAYBE


def _opens(words: str, values: Sequence[str], evidence: Evidence) -> Belief:
    bare = words.strip()
    if not bare or mean(map(bool, values)) < HALF:
        return Belief.NO
    if bare.endswith(COLONS):
        return Belief.YES
    if not _has_letters(bare):
        is_sign = bare[-1] in _DASHES and are_single(values) and _kind(values) != "date"
        stands_apart = bare[-1] in _SEPARATORS | {"#", ","} and (words.endswith(" ") or bare[-1] in "(#[")
        return Belief.YES if stands_apart and not is_sign else Belief.NO
    if not words.endswith((" ", "#", "(")) and not _is_unspaced(bare[-1]):
        return Belief.NO
    if are_single(values):
        # "From" and "up to" change what an amount means.
        return Belief.YES if _kind(values) == "date" or bare[-1] in "#(" else Belief.MAYBE
    is_lead_in = not _are_names(bare.split()[-1]) or bare[-1] in _SEPARATORS
    if evidence.are_titles:
        is_phrase = " " in bare and (is_lead_in or not _are_names(bare))
        return Belief.MAYBE if evidence.are_many and is_phrase else Belief.NO
    if is_lead_in and not _is_unspaced(bare[-1]):
        return Belief.YES if evidence.are_many or _are_names(" ".join(values)) else Belief.NO
    # "By" and "Von" have a capital only because they come first, but so has the "Hotel" of a name.
    return Belief.MAYBE if evidence.are_many or len(bare) <= parameters.LONGEST_SIGN else Belief.NO


def _closes(words: str, values: Sequence[str], evidence: Evidence) -> Belief:
    bare = words.strip()
    if not bare or mean(map(bool, values), default=1) < HALF:
        return Belief.NO
    if not _has_letters(bare):
        stands_apart = bare[0] in _CLOSING_MARKS or (bare[0] in _SEPARATORS and words.startswith(" "))
        return Belief.YES if stands_apart else Belief.NO
    if bare.endswith(COLONS) and words.startswith(" "):
        return Belief.YES
    if bare[0] in _SEPARATORS:
        if bare[0] in _BULLETS:
            return Belief.YES
        return Belief.NO if not evidence.are_many else Belief.MAYBE if bare[0] == "/" else Belief.YES
    # A name after a year or a number, which the samples share by chance.
    is_name = bare[0].isupper() and (evidence.are_titles or (not evidence.are_many and " " in bare))
    is_word = words.startswith(" ") or _is_unspaced(bare[0])
    is_ordinal = mean(value[:1].isdigit() and " " not in value for value in glance(values)) >= NEARLY_ALL
    if is_name or not is_word or not (is_ordinal or are_single(values)) or starts_with_magnitude(bare):
        return Belief.NO
    # What is counted becomes the field's name. A unit, a scale or a time zone is part of the value.
    is_noun = len(bare) > parameters.LONGEST_SIGN and " " not in bare
    return Belief.YES if is_noun and (is_ordinal or _kind(values) == "number") else Belief.MAYBE
