"""The words by which a site's controls and headings say what they are for, in any language of navigation.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from unweave.core.html import Element
from unweave.core.text import collapse, text_of
from unweave.features.markup import marks_of, words_in

type Meaning = Literal[
    "next", "other_page", "page", "more", "results", "related", "refuse", "accept", "close", "sign_in", "sign_out"
]

_SEPARATORS = re.compile(r"[\s_'’./?&=+-]+")
# Thai, Japanese, Chinese and Korean, in which a phrase need not stand between spaces.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
_LETTER = r"[^\W\d]"


def says(text: str, meaning: Meaning) -> bool:
    """Whether `text` holds a phrase with this `meaning`."""
    return _phrases(meaning).search(_spaced(text)) is not None


def says_only(text: str, *meanings: Meaning) -> bool:
    """Whether `text` has no words but those of these `meanings`. Numbers and signs do not count."""
    rest = _spaced(text)
    for meaning in meanings:
        rest = _phrases(meaning).sub(" ", rest)
    return re.search(_LETTER, rest) is None


def captions_of(control: Element) -> list[str]:
    """What a link or a button says, on its face and to a screen reader."""
    named = [control, *control.select("img, svg, i, span")[:3]]
    hints = [each.attr(name) for each in named for name in ("aria-label", "title", "alt")]
    face = control.attr("value") if control.tag == "input" else text_of(control)
    return [caption for text in (face, *hints) if text and (caption := collapse(text))]


def mark_words(*elements: Element) -> set[str]:
    """The words in the classes and ids of `elements`."""
    return {word for element in elements for mark in marks_of(element) for word in words_in(mark)}


def _spaced(text: str) -> str:
    return _SEPARATORS.sub(" ", text.lower())


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("navigation.toml").read_text("utf-8"))


@cache
def _phrases(meaning: Meaning) -> re.Pattern[str]:
    listed = {phrase.strip() for words in _languages().values() for phrase in words.get(meaning, "").split(",")}
    longest_first = sorted(listed - {""}, key=lambda phrase: (-len(phrase), phrase))
    spaced = [phrase.replace("*", r"\w*") for phrase in longest_first if not _UNSPACED.match(phrase)]
    unspaced = [phrase for phrase in longest_first if _UNSPACED.match(phrase)]
    return re.compile("|".join([f"(?<!{_LETTER})(?:{'|'.join(spaced)})(?!{_LETTER})", *unspaced]))
