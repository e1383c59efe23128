"""Numbers, percentages and amounts of money. The format of each is its decimal mark."""

import re
from typing import NamedTuple

from unweave.core.values.readings import ANY_FORMAT
from unweave.core.values.vocabulary import currencies, magnitudes

type Number = int | float

# A double, and so JavaScript and every spreadsheet, holds no more digits than this without changing them.
EXACT_DIGITS = 15

_ASCII_MARKS = str.maketrans("−–‒－＋，．％٪٫٬’\xa0\u202f\u2009", "----+,.%%.''   ", "\u200e\u200f\u061c")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|\d{{1,3}}(?P<group>[{group} '])\d{{3}}(?:(?P=group)\d{{3}})*"
    if mark == ".":
        whole += r"|\d{1,2}(?:,\d\d)+,\d{3}"  # lakhs and crores
    return re.compile(rf"(?P<sign>[-+]?)(?P<whole>{whole})?(?:[{mark}](?P<fraction>\d+))?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PERCENTAGE = re.compile(r"(.+?) ?%|([-+]?)% ?(.+)")
_MONEY = re.compile(
    r"(?P<sign>[-+]?) ?(?P<before>[^\d+-]*?) ?(?P<amount>[-+]?\.?\d(?:[\d.,' ]*\d)?)(?:[.,]--?)? ?(?P<after>\D*)"
)
# A number and its currency, where the sign stands in place of the decimal mark: 12€50.
_MONEY_AROUND_SIGN = re.compile(r"(\d+) ?€ ?(\d\d)")


class Money(NamedTuple):
    amount: Number
    currency: str


def read_number(text: str) -> dict[str, Number]:
    """The readings of a number. What would lose a leading zero or a digit has none."""
    text = text.translate(_ASCII_MARKS)
    readings = {
        mark: number
        for mark, pattern in _NUMBER.items()
        if (match := pattern.fullmatch(text)) and (number := _value(match)) is not None
    }
    if len(readings) == 2 and "." not in text and "," not in text:
        return {ANY_FORMAT: readings["."]}
    return readings


def _value(match: re.Match[str]) -> Number | None:
    whole, fraction = re.sub(r"\D", "", match["whole"] or ""), match["fraction"] or ""
    if not (whole or fraction) or len(whole + fraction.rstrip("0")) > EXACT_DIGITS:
        return None
    if len(whole) > 1 and int(whole[0]) == 0:
        return None
    return float(f"{match['sign']}{whole}.{fraction}") if fraction else int(match["sign"] + whole)


def read_percentage(text: str) -> dict[str, Number]:
    """The readings of a percentage, as the number that is written: 12% is 12."""
    match = _PERCENTAGE.fullmatch(text.translate(_ASCII_MARKS))
    return read_number(match[1] or match[2] + match[3]) if match else {}


def read_money(text: str) -> dict[str, Money]:
    """The readings of an amount with a currency before it, after it, or both (`$5 CAD`)."""
    text = text.translate(_ASCII_MARKS).rstrip("* ")  # A star points to the small print.
    if around := _MONEY_AROUND_SIGN.fullmatch(text):
        return {ANY_FORMAT: Money(float(f"{around[1]}.{around[2]}"), "EUR")}
    match = _MONEY.fullmatch(text)
    if not match or not (currency := _currency(match["before"], match["after"])):
        return {}
    amount = match["amount"]
    if amount.startswith(".") and match["before"][-1:].isalpha():
        amount = amount[1:]  # The point of "Rs.500" ends the abbreviation.
    return {mark: Money(number, currency) for mark, number in read_number(match["sign"] + amount).items()}


def starts_with_magnitude(words: str) -> bool:
    """Whether `words` would multiply a number before them, as "million" and "万円" do."""
    first = re.match(r"[^\s\d.,+/)]*", words.lstrip().lower())
    word = first[0] if first else ""
    # Scripts without spaces join the next word to it.
    return word in magnitudes() or (word[:1] > "\u3000" and word[0] in magnitudes())


def _currency(before: str, after: str) -> str | None:
    named = [_named_currency(word) for word in (before, after) if word]
    if not named or None in named:
        return None
    # A code says more than a sign that several currencies share.
    return max(named, key=lambda name: bool(name and len(name) == 3 and name.isupper()))


def _named_currency(word: str) -> str | None:
    known = currencies()
    word = word.replace(" ", "").rstrip(".")
    if found := known.get(word) or (len(word) > 1 and known.get(word.lower())):
        return found
    code = word.strip("$£€¥")
    return known.get(code) if len(code) == 3 else None
