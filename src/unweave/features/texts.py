"""What kind of text a value is."""

import re

# Text of this length is a sentence rather than a name.
SENTENCE_LENGTH = 80
ELLIPSES = ("...", "…")
COARSE_KINDS = ("empty", "words", "number", "measure")

# A character of Chinese, Japanese or Korean says as much as three letters.
_DENSE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_DENSE_WEIGHT = 3
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")


def coarse_kind(text: str) -> str:
    """A coarse kind of text, on which the values of one field tend to agree."""
    if not text:
        return "empty"
    if len(text) >= SENTENCE_LENGTH:
        return "words"
    digits, letters = len(_DIGIT.findall(text)), len(_LETTER.findall(text))
    return "number" if digits > letters else "measure" if text[0].isdigit() or digits * 3 > letters else "words"


def has_letters_or_digits(text: str) -> bool:
    return any(map(str.isalnum, text))


def is_sentence(text: str) -> bool:
    """Whether `text` says as much as a sentence does, in any script."""
    if len(text) >= SENTENCE_LENGTH or text.isascii():
        return len(text) >= SENTENCE_LENGTH
    return len(text) + (_DENSE_WEIGHT - 1) * len(_DENSE.findall(text)) >= SENTENCE_LENGTH
