"""Which of the words that texts share are the template's, and which they share by chance or as one value."""

from collections.abc import Sequence
from itertools import pairwise

from unweave.auto.discover.skeletons import Stretch, are_single, is_single_value
from unweave.auto.parameters import HALF, NEARLY_ALL
from unweave.features.counting import glance, mean
from unweave.features.labels import COLONS

# Words such as "with" or "about" also stand inside names. Longer ones do not recur there.
_LONGEST_LINKING_WORD = 6
# With fewer distinct values than this, shared words may be chance, so only labels and units count.
ENOUGH_VALUES = 5
MARKS = " ,.:：;|·•-–—/»›()[]（）"
_SEPARATORS = frozenset("|·•()[];—–-/»›~@=（）")
# These end a value even without a space. The pilcrow is a heading's link to itself.
_CLOSING_MARKS = frozenset("),]:¶")


def fixed_words(stretches: list[Stretch], distinct: int, is_title: bool) -> tuple[str, ...]:
    """The stretches that are the template's beyond doubt. The others stay part of the pieces around them."""
    if len(stretches) < 2:
        return ("", "")
    (start, first), (end, _), last = stretches[0], stretches[-1], stretches[-2][1]
    is_sure = distinct >= ENOUGH_VALUES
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
    return (
        mean(bool(value) and (value[at].isdigit() or is_single_value(value)) for value in glance(values)) >= NEARLY_ALL
    )


def _divides(words: str, before: Sequence[str], after: Sequence[str], is_sure: bool, is_title: bool) -> bool:
    bare = words.strip()
    if min(mean(map(bool, before)), mean(map(bool, after))) < NEARLY_ALL:
        return False
    if bare.endswith(COLONS) and len(bare) > 2:
        return not is_title
    if bare[0] in _SEPARATORS or bare[-1] in _SEPARATORS:
        stands_alone = " " in words or bare in "()|（）"
        return stands_alone and (is_sure or bare in "|·•" or are_single(before) or are_single(after))
    is_phrase = bare.strip(MARKS).islower() and words.endswith(" ")
    if is_title or not is_phrase:
        return False
    return is_sure and (
        are_single(before)
        or are_single(after)
        or bare in ("by", "in", "at", "on", "from")
        or len(bare) > _LONGEST_LINKING_WORD
    )


def _opens(words: str, values: Sequence[str], is_sure: bool, is_title: bool) -> bool:
    bare = words.strip()
    if not bare or mean(map(bool, values)) < HALF:
        return False
    if bare.endswith((*COLONS, " by")) or bare.casefold() == "by":
        return True
    if not any(map(str.isalpha, bare)):
        return bare[-1] in _SEPARATORS | {"#", ","} and (words.endswith(" ") or bare[-1] in "(#[")
    if not words.endswith((" ", "#", "(")) and bare[-1].isascii():
        return False
    is_lead_in = bare.split()[-1].islower() or bare[-1] in _SEPARATORS or bare == "Of"
    is_phrase = len(bare.split()) > 1 and any(word.islower() for word in bare.split())
    return are_single(values) or (is_sure and (is_phrase or (is_lead_in and not is_title)))


def _closes(words: str, values: Sequence[str], is_sure: bool, is_title: bool) -> bool:
    bare = words.strip()
    if not bare or mean(map(bool, values), default=1) < HALF:
        return False
    if not any(map(str.isalpha, bare)):
        return bare[0] in _CLOSING_MARKS or (bare[0] in _SEPARATORS and words.startswith(" "))
    if bare.endswith(COLONS) and words.startswith(" "):
        return True
    if bare[0] in _SEPARATORS:
        return is_sure or bare[0] in "|·"
    if bare[0].isupper() and (is_title or (not is_sure and " " in bare)):
        # A name after a year or a number, which the samples share by chance.
        return False
    is_word = words.startswith(" ") or not bare[0].isascii()
    is_ordinal = _are_numbers(values, 0) and mean(" " not in value for value in values) >= NEARLY_ALL
    # "3 days ago" is a date, and not a count of something.
    return is_word and (is_ordinal or are_single(values)) and bare.split()[-1] != "ago"
