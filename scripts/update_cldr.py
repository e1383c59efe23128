"""Write `core/values/cldr.json` from the Unicode CLDR data that Babel ships. Needs `pip install babel`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

TARGET = Path(__file__).parents[1] / "src/unweave/core/values/cldr.json"
LOCALES = """
    en_US en_GB en_AU ar_EG bg_BG bn_BD ca_ES cs_CZ da_DK de_DE de_AT el_GR es_ES es_MX et_EE fi_FI fr_FR he_IL hi_IN
    hr_HR hu_HU id_ID it_IT ja_JP ko_KR lt_LT lv_LV ms_MY nb_NO nl_NL pl_PL pt_BR ro_RO ru_RU sk_SK sl_SI sr_RS sv_SE
    th_TH tr_TR uk_UA zh_CN kk_KZ ka_GE en_NG en_PH vi_VN
"""
# Codes that are also words or units, which a number stands beside more often than the currency.
WORDS = {"ALL", "CUP", "TOP", "AMD", "SOS", "BAM", "BOB", "GEL", "MOP", "KGS", "SSP"}
AGE_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")


def spellings(names: Iterable[str]) -> list[str]:
    """The words in `names`, in lower case. A name with a digit, such as 3月, is read as a number instead."""
    words = {word for name in names if not re.search(r"\d", name) for word in re.split(r"[-\s.’]+", name.lower())}
    return sorted(words - {"", "de", "d"})


def forms(calendar: Mapping[str, Any], key: int) -> list[str]:
    return [calendar[use][width][key] for use in ("format", "stand-alone") for width in ("wide", "abbreviated")]


def currency_signs(locales: list[Locale]) -> dict[str, str]:
    """For each currency in use, the signs that it has at home or in English and that no other currency has."""
    territories = get_global("territory_currencies")
    codes = {code for territory in territories for code in get_territory_currencies(territory)} - WORDS
    codes |= {"BGN", "HRK", "DEM", "FRF"}
    meanings = defaultdict(set)
    for code, sign in Locale("en").currency_symbols.items():
        meanings[sign].add(code)
    for locale in locales:
        for code in get_territory_currencies(locale.territory or ""):
            meanings[locale.currency_symbols.get(code, code).strip(".\u200f")].add(code)
    return {
        code: " ".join(
            sorted(
                sign for sign in meanings if meanings[sign] == {code} and re.fullmatch(r"\S+", sign) and sign != code
            )
        )
        for code in sorted(codes)
    }


def magnitudes(locale: Locale) -> list[str]:
    """The words for a thousand, a million and so on, without their final point."""
    forms = [form for width in ("short", "long") for form in locale.compact_decimal_formats[width].values()]
    patterns = {pattern.pattern for form in forms for pattern in form.values() if "0" in pattern.pattern}
    found = (re.findall(r"[^\s0'.;\u200f-]+", pattern.lower()) for pattern in patterns)
    return sorted({max(words, key=len) for words in found if words} - {"km"})


def ages(locale: Locale) -> list[str]:
    """The ways to say "3 days ago", with # for the number and without points."""
    fields = locale._data["date_fields"]
    units = [unit + width for unit in AGE_UNITS for width in ("", "-short", "-narrow")]
    patterns = {pattern for unit in units for pattern in fields[unit].get("past", {}).values() if "{0}" in pattern}
    written = {re.sub(r"[\s.]", "", pattern.lower()).replace("{0}", "#") for pattern in patterns}
    return sorted(pattern for pattern in written if not pattern.startswith(("-", "−")))


def main() -> None:
    locales = [Locale.parse(name) for name in LOCALES.split()]
    languages = defaultdict(list)
    for locale in locales:
        languages[locale.language].append(locale)
    months, weekdays = {}, {}
    for language, variants in languages.items():
        year = [spellings(name for one in variants for name in forms(one.months, month)) for month in range(1, 13)]
        if all(year):
            months[language] = [" ".join(names) for names in year]
        days = spellings(name for one in variants for day in range(7) for name in forms(one.days, day))
        weekdays[language] = " ".join(days)
    tables: dict[str, Mapping[str, object]] = {
        "months": months,
        "weekdays": weekdays,
        "magnitudes": {language: " ".join(magnitudes(variants[0])) for language, variants in languages.items()},
        "ages": {language: " ".join(ages(variants[0])) for language, variants in languages.items()},
        "currencies": currency_signs(locales),
    }
    credit = "Drawn from the Unicode CLDR. Copyright Unicode, Inc., under the Unicode License v3."
    sections = [f'"credit": "{credit}"']
    for name, table in tables.items():
        lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in table.items())
        sections.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
    TARGET.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
