"""The common facts, and the words for them in several languages. Each language is a file beside this one."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

type Phrase = tuple[str, ...]
type Mentions = dict[str, float]
"""The facts that a text has a word for, each with the share of the text that this word is."""

# Scripts without spaces are read a character at a time.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
# The "s" of "was" or "pos" is no plural.
_SHORTEST_PLURAL = 4
# In a class, a shorter word of another language is more often an English word or an abbreviation.
_SHORTEST_FOREIGN_MARK = 5
_ANY_ENDING = "*"


@lru_cache(maxsize=1 << 15)
def stems(text: str) -> Phrase:
    """The words of a text, a class or a key, without case, accents and the English plural."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", text))).casefold()
    return tuple(map(_singular, _WORD.findall(unicodedata.normalize("NFC", plain))))


def _singular(word: str) -> str:
    if len(word) < _SHORTEST_PLURAL or word.endswith("ss"):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


@dataclass
class _Index:
    """Phrases by their first word, or by its start where any ending may follow."""

    phrases: defaultdict[str, list[tuple[Phrase, bool, str]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, written: str, fact: str) -> None:
        phrase, is_open = stems(written), written.endswith(_ANY_ENDING)
        if phrase:
            self.phrases[phrase[0] + _ANY_ENDING if is_open and len(phrase) == 1 else phrase[0]].append(
                (phrase, is_open, fact)
            )

    def find(self, words: Phrase) -> Mentions:
        found: Mentions = {}
        for at, word in enumerate(words):
            for key in (word, *(word[:end] + _ANY_ENDING for end in range(2, len(word) + 1))):
                for phrase, is_open, fact in self.phrases.get(key, ()):
                    here = words[at : at + len(phrase)]
                    if here == phrase or (is_open and here[:-1] == phrase[:-1] and here[-1].startswith(phrase[-1])):
                        found[fact] = max(found.get(fact, 0), len(phrase) / len(words))
        return found


def _lines(name: str) -> list[tuple[str, str]]:
    lines = files(__name__).joinpath(name).read_text("utf-8").splitlines()
    return [(fact, rest) for fact, _, rest in (line.partition(":") for line in lines if not line.startswith("#"))]


@cache
def fact_kinds() -> dict[str, frozenset[str]]:
    """The common facts, each with the kinds of value that it can have."""
    return {fact: frozenset(kinds.split()) for fact, kinds in _lines("kinds.txt")}


@cache
def _indexes() -> dict[str, _Index]:
    indexes = {use: _Index() for use in ("label", "markup", "value")}
    for language in sorted(file.name for file in files(__name__).iterdir() if re.fullmatch(r"\w\w\.txt", file.name)):
        for fact, line in _lines(language):
            names, _, values = line.partition("|")
            for name in map(str.strip, names.split(",") + ([fact] if language == "en.txt" else [])):
                indexes["label"].add(name, fact)
                if language == "en.txt" or len(name) >= _SHORTEST_FOREIGN_MARK:
                    indexes["markup"].add(name, fact)
            for value in values.split(","):
                indexes["value"].add(value.strip(), fact)
    return indexes


@lru_cache(maxsize=1 << 14)
def named_by(label: str) -> Mentions:
    """The facts that words for a reader may name, as "Référence" does `sku`."""
    return _indexes()["label"].find(stems(label))


@lru_cache(maxsize=1 << 14)
def marked_by(mark: str) -> Mentions:
    """The facts that a class or a key may name."""
    return _indexes()["markup"].find(stems(mark))


@lru_cache(maxsize=1 << 14)
def held_by(value: str) -> Mentions:
    """The facts whose values have a word of `value`, as those of `fuel` have "Diesel"."""
    return _indexes()["value"].find(stems(value))


@cache
def record_nouns() -> frozenset[str]:
    """What a class may call the records of a list, in the singular and the plural."""
    return frozenset(form.strip() for pair in _lines("records.txt") for form in pair)
