"""Candidate delimiter languages for one island, the most natural first.

Each marked value has a shortest delimiter that nothing marked rules out, and values that share it have a longest
one in common. Both approach the true delimiter as examples come in. The candidates lie between the two, and beyond.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from unweave.islands.evidence import Evidence, common_prefix

type Language = tuple[str, ...]

# Two spaces are one token, because they end a column of a fixed report where one space does not.
_TOKEN = re.compile(r"\w+| {1,2}|.", re.DOTALL)
# The lengths that are tried, in tokens. A left delimiter has to tell its island from others, so it may be longer.
_LEFT_LENGTHS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 30)
_RIGHT_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 12)
# With more alternatives than this, a language that the marks do not force only memorises them.
_MOST_FREE_ALTERNATIVES = 3
_SYMBOLS = re.compile(r"[^\w\s]+")
_WHOLE_TAGS = re.compile(r"[^<>]*(?:<[^<>]*>[^<>]*)*(?:<[^<>]*)?")


def left_candidates(evidence: Evidence, is_html: bool) -> list[Language]:
    found: set[Language] = set()
    stretches: list[str] = []
    for more in (evidence.passed, evidence.elsewhere, evidence.outside):
        stretches += more
        # Read from the value outward, a left delimiter is a prefix, as a right one is.
        ruled_out = "\0".join(dict.fromkeys(stretches))[::-1]
        for contexts in _with_and_without_space(occurrence.before[::-1] for occurrence in evidence.occurrences):
            for language in _languages(contexts, contexts, ruled_out.__contains__, _LEFT_LENGTHS):
                found.add(tuple(sorted(word[::-1] for word in language)))
    return sorted(found, key=lambda language: (len(language), max(_left_rank(w, is_html) for w in language), language))


def right_candidates(evidence: Evidence, is_html: bool) -> list[Language]:
    values = {(occurrence.value + occurrence.beyond, len(occurrence.value)) for occurrence in evidence.occurrences}

    @cache
    def starts_in_a_value(word: str) -> bool:
        return any(text.find(word, 0, length + len(word) - 1) >= 0 for text, length in values)

    found: set[Language] = set()
    for contexts in _with_and_without_space(occurrence.after for occurrence in evidence.occurrences):
        extended = [
            occurrence.beyond[len(occurrence.after) - len(context) :]
            for occurrence, context in zip(evidence.occurrences, contexts, strict=True)
        ]
        found.update(_languages(contexts, extended, starts_in_a_value, _RIGHT_LENGTHS))
    return sorted(found, key=lambda language: (len(language), max(_right_rank(w, is_html) for w in language), language))


def _with_and_without_space(contexts: Iterable[str]) -> list[list[str]]:
    """Values are trimmed, so white space next to them can be part of a delimiter, or be left out of it."""
    given = list(contexts)
    return [
        given,
        [context.lstrip(" ") or context for context in given],
        [context.lstrip() or context for context in given],
    ]


def _languages(
    contexts: Sequence[str], extended: Sequence[str], is_ruled_out: Callable[[str], bool], lengths: Sequence[int]
) -> Iterator[Language]:
    """Languages that hold a prefix of each context. Where nothing in a context will do, its extension is used."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for context, extension in zip(contexts, extended, strict=True):
        shortest = _shortest_prefix(extension, is_ruled_out)
        groups[shortest].append(max(context, shortest, key=len))
    common = {shortest: common_prefix(group) for shortest, group in groups.items()}
    yield _without_redundancy(common.values())
    for length in lengths:
        yield _without_redundancy(_cut(word, length, shortest) for shortest, word in common.items())
        split = _without_redundancy(
            _cut(word, length, shortest) for shortest, group in groups.items() for word in group
        )
        if len(split) <= min(_MOST_FREE_ALTERNATIVES, len(contexts) // 2):
            yield split


def _shortest_prefix(context: str, is_ruled_out: Callable[[str], bool]) -> str:
    prefixes = (context[:length] for length in range(1, len(context)))
    return next((prefix for prefix in prefixes if not is_ruled_out(prefix)), context)


def _cut(word: str, tokens: int, shortest: str) -> str:
    """The first `tokens` tokens of `word`, or as many more as `shortest` needs. Indentation does not count."""
    counted = 0
    for token in _TOKEN.finditer(word):
        counted += counted < 2 or not token[0].isspace()
        if counted >= tokens and token.end() >= len(shortest):
            return word[: token.end()]
    return word


def _without_redundancy(words: Iterable[str]) -> Language:
    kept: list[str] = []
    for word in sorted(words):
        if not (kept and word.startswith(kept[-1])):
            kept.append(word)
    return tuple(kept)


def _left_rank(word: str, is_html: bool) -> tuple[bool, int]:
    """The shortest word that holds a whole tag or label, or begins a line. Failing that, the longest."""
    has_label = any(map(str.isalpha, word))
    is_whole = (has_label and bool(_WHOLE_TAGS.fullmatch(word))) if is_html else has_label or "\n" in word
    return not is_whole, len(word) if is_whole else -len(word)


def _right_rank(word: str, is_html: bool) -> tuple[bool, bool, int]:
    """The shortest word that is more than a space and does not stop inside a tag.

    A longer one would fail where the next value is missing. But `a - b` keeps its space, or it would cut `well-known`,
    and a run of symbols such as `]]` stays whole.
    """
    is_blank = word.isspace() if is_html else word == " "
    stops_in_tag = is_html and word.rfind("<") > word.rfind(">")
    is_spaced_off = word.startswith(" ") and "<" not in word
    is_symbols = not is_html and bool(_SYMBOLS.fullmatch(word))
    return is_blank or stops_in_tag, not is_spaced_off, -len(word) if is_symbols else len(word)
