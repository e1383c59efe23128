"""The words of dates, numbers and currencies in many languages.

`cldr.json` is drawn from the Unicode Common Locale Data Repository by `scripts/update_cldr.py`. Asking Babel at run
time would add 30 MB to the install, and the loading of fifty locales to each start.
"""

from functools import cache
from pathlib import Path

import msgspec

# What shops write, beyond the signs in CLDR. A sign that several currencies share stands for itself.
_COMMON_SIGNS = {
    **{sign: sign for sign in ("$", "¥", "kr", "Rs", "元", "Fr", "CFA")},
    "￥": "¥", "＄": "$", "£": "GBP", "￡": "GBP", "US$": "USD", "$US": "USD", "C$": "CAD", "CDN$": "CAD",
    "AU$": "AUD", "S$": "SGD", "RMB": "CNY", "円": "JPY", "원": "KRW", "TL": "TRY", "đ": "VND", "лв": "BGN",
    "руб": "RUB", "грн": "UAH", "euro": "EUR", "euros": "EUR", "eur": "EUR", "usd": "USD", "DM": "DEM",
    "FCFA": "CFA",  # Both the West and the Central African franc are written so.
}  # fmt: skip
# What newspapers and shops write, beyond the words in CLDR.
_COMMON_MAGNITUDES = "bn mn mm mln mil tn millions billions thousands lakh lakhs lac crore crores cr tsd 萬 百万 千万"
_COMMON_AGES = "#minsago #hrsago #secsago #wksago #yrsago #mosago"
# Words inside a date that say nothing of their own, and those that join a date to its time.
DATE_FILLERS = frozenset("st nd rd th er º ° de del of the den le el г года р року r roku".split())  # noqa: SIM905
BEFORE_CLOCK = r"at|à|um|a las|às|alle|om|в|o|kl\.?"


class _Cldr(msgspec.Struct):
    months: dict[str, list[str]]
    """For each language twelve entries, each the spellings of one month with spaces between."""
    weekdays: dict[str, str]
    magnitudes: dict[str, str]
    ages: dict[str, str]
    currencies: dict[str, str]
    """For each code, the signs that mean it alone."""


@cache
def _cldr() -> _Cldr:
    return msgspec.json.decode(Path(__file__).with_name("cldr.json").read_bytes(), type=_Cldr)


@cache
def months() -> dict[str, dict[str, int]]:
    """For each lower-case name of a month, its number in each language that has the name."""
    table: dict[str, dict[str, int]] = {}
    for language, year in _cldr().months.items():
        for number, names in enumerate(year, 1):
            for name in names.split():
                table.setdefault(name, {})[language] = number
    return table


@cache
def weekdays() -> frozenset[str]:
    """The lower-case names of weekdays."""
    return frozenset(" ".join(_cldr().weekdays.values()).split())


@cache
def magnitudes() -> frozenset[str]:
    """The lower-case words that multiply the number before them, such as "million"."""
    return frozenset(" ".join([*_cldr().magnitudes.values(), _COMMON_MAGNITUDES]).split())


@cache
def ages() -> frozenset[str]:
    """The ways to say "3 days ago", in lower case, without spaces or points and with # for the number."""
    return frozenset(" ".join([*_cldr().ages.values(), _COMMON_AGES]).split())


@cache
def currencies() -> dict[str, str]:
    """For each code or sign, the ISO 4217 code that it means, or the sign itself if it has several meanings."""
    return {sign: code for code, signs in _cldr().currencies.items() for sign in (code, *signs.split())} | _COMMON_SIGNS
