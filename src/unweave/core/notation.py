"""Markup that says something which its bare letters do not: raised digits, formulas, and emoji drawn as pictures."""

import re
import unicodedata
from collections.abc import Sequence

from unweave.core.html import Element, Node

CENTS = "[class*=cents i], [class*=fraction i], [class*=decimal i]"
"""Elements whose style sets them apart from the whole part of a price, as `<sup>` does."""
FORMULA_TAGS = frozenset({"msup", "msub", "msubsup", "mfrac", "msqrt", "mroot", "mtd"})

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WHOLE_EXPONENT = re.compile(r"[-+−–]?[0-9]+")
# Unlike the letters of "1st" or "2e", and unlike the cents of "$5.99".
_OTHER_EXPONENT = re.compile(r"[-+−–]?(?:[nxk]|\d+[./]\d+|\d*[a-z](?:[-+−/]\w+)+|\d+[nxk])")
_WHOLE_AMOUNT = re.compile(r"(?<![\d.,])\d+(?:([.,' \xa0\u202f])\d{3})*$")
_SLASHES = ("/", "⁄")
# A currency's sign stands no further from the cents than this.
NEAR = 16
_TOKEN_TAGS = frozenset({"mi", "mn", "mo", "mtext"})
_FORMULAS = {"msup": "^", "msub": "_", "msubsup": "_^", "mfrac": "/"}
# A family of four, with skin tones, has so many code points.
_LONGEST_EMOJI = 11
_EMOJI = re.compile("(?:[#*0-9]\ufe0f?\u20e3|[©®\u200d\u203c-\u2bff\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f])+")
_SHORTCODE = re.compile(r":[\w+-]+:")


def emoji_of(image: Element) -> str:
    """The emoji that a picture draws, or ""."""
    alt = (image.attr("alt") or "").strip()
    return alt if (len(alt) <= _LONGEST_EMOJI and _EMOJI.fullmatch(alt)) or _SHORTCODE.fullmatch(alt) else ""


def cents(before: str, digits: str, after: str) -> str | None:
    """`digits` with a decimal mark, if they are the cents of the amount that ends `before`."""
    amount = _WHOLE_AMOUNT.search(before.rstrip()) if len(digits) == 2 and digits.isdecimal() else None
    if amount is None or not (_is_currency(amount.string[: amount.start()], -1) or _is_currency(after, 0)):
        return None
    return ("," if amount[1] == "." else ".") + digits


def _is_currency(words: str, nearest: int) -> bool:
    from unweave.core.values import currencies  # Few pages need it.

    word = (words.split() or [""])[nearest].strip(".*")
    return word in currencies() or any(unicodedata.category(char) == "Sc" for char in word)


def raised(before: str, text: str, after: str) -> str | None:
    """A superscript as text, where its letters alone would join the number or the word `before` it."""
    if after.startswith(_SLASHES) and text.isdecimal():
        return f" {text}" if before[-1:].isdecimal() else None
    if (before[-1:].isalnum() or before.endswith(")")) and _WHOLE_EXPONENT.fullmatch(text):
        return text.translate(_RAISED)
    if before[-1:].isdecimal() and _OTHER_EXPONENT.fullmatch(text):
        return f"^{text}" if len(text) == 1 else f"^({text})"
    return None


def lowered(before: str, text: str) -> str | None:
    """A subscript as text, where its digits alone would join the number `before` it."""
    return text.translate(_LOWERED) if before[-1:].isdecimal() and text.isdecimal() else None


def formula(element: Element) -> Sequence[Node | str]:
    """The children of an element of MathML, with the signs that say on one line what its layout says."""
    parts = [child for child in element if type(child) is Element]
    match element.tag:
        case "mtd":
            return [*element, " "]
        case "msqrt":
            return ["√(", *element, ")"]
        case "mroot" if len(parts) == 2:
            return [*_bracketed(parts[0]), "^(1/", parts[1], ")"]
    signs = _FORMULAS.get(element.tag, "")
    if len(parts) != len(signs) + 1:
        return [*element]
    written = _bracketed(parts[0])
    for sign, part in zip(signs, parts[1:], strict=True):
        written += [sign, *_bracketed(part)]
    # The whole part of a mixed number must not join its fraction.
    previous = next((node for node in element.previous_siblings if type(node) is Element), None)
    return [" ", *written] if previous is not None and previous.tag == "mn" else written


def _bracketed(part: Element) -> list[Node | str]:
    return [part] if part.tag in _TOKEN_TAGS or part.text.strip().isdecimal() else ["(", part, ")"]
