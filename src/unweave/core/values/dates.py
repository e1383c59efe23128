"""Dates and times, read into ISO 8601.

The format of a date in digits is the order of its parts, `dmy` or `mdy`. That of a date with a month's name is its
language, because languages disagree: *listopad* is November in Polish and October in Croatian.
"""

import re
from datetime import date, datetime, time, timedelta, timezone

from unweave.core.values.readings import ANY_FORMAT
from unweave.core.values.vocabulary import BEFORE_CLOCK, DATE_FILLERS, ages, months, weekdays

# Two-digit years from here on are in the twentieth century, as in the dates of email (RFC 5322).
FIRST_SHORT_YEAR = 50
# Outside these years, four digits are likelier a part number, or a year of another calendar (Persian, Thai).
YEARS = range(1500, 2200)

_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?| ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일])")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_TOKEN = re.compile(r"\d+|[^\d\s,./'’()（）|·•-]+")
_WORD_AT_EDGE = re.compile(r"^([^\d\s,.]+)[.,]* ?(?=\d)|(?<=[\d日일.]) ?[(（]?([^\d\s()（）日일]+?)[.)）]?$")
_SPAN_OF_DAYS = re.compile(r"(?<![-/\d])\d+\.? ?[-/] ?\d")
# In "May 12, 14" and "10 May - 12" the second number may be another day. Only these forms make it a year.
_SHORT_YEAR = re.compile(r"\d(?:\.|[a-z]{2})?([-/ .]?)[^\d\s/-]+\1\d\d\.?$|[^\d\s]([-/])\d\d?\2\d\d$|['’]\d\d$")

# Abbreviations with several meanings, such as CST and IST, are left out, so their times stay text.
_ZONE_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?m\.?| ?(?P<unit>uhr|uur|h))?"
    rf"(?: ?(?P<zone>{'|'.join(_ZONE_HOURS)}))?(?: ?(?P<offset>[-+]\d\d:?\d\d))?"
)
_TIME = re.compile(_CLOCK, re.IGNORECASE)
_TIME_AFTER = re.compile(rf"(?P<date>.+?)(?:T|,? (?:(?:{BEFORE_CLOCK}|[-–|@·]) )?){_CLOCK}", re.I)
_TIME_BEFORE = re.compile(rf"{_CLOCK},? (?:(?:on|[-–|·]) )?(?P<date>.+)", re.IGNORECASE)


def read_date(text: str) -> dict[str, str]:
    """The readings of a date that has a day, a month and a year."""
    return _read_digits(text) or _read_digits(_without_weekday(text)) or _read_words(text)


def read_time(text: str) -> dict[str, str]:
    """The reading of a time of day. `3:45` has none, as it is more often a duration or a score."""
    match = _TIME.fullmatch(text)
    if not match or not (match["half"] or match["unit"] or match["zone"] or len(match["hour"]) == 2):
        return {}
    clock = _clock(match)
    return {} if clock is None else {ANY_FORMAT: clock.isoformat("auto" if match["second"] else "minutes")}


def read_datetime(text: str) -> dict[str, str]:
    """The readings of a date with a time of day, or of a date alone, since sites drop the time of older items."""
    match = _TIME_AFTER.fullmatch(text) or _TIME_BEFORE.fullmatch(text)
    if not match:
        return read_date(text)
    if (clock := _clock(match)) is None:
        return {}
    return {
        format: datetime.combine(date.fromisoformat(day), clock).isoformat()
        for format, day in read_date(match["date"]).items()
    }


def is_partial_date(text: str) -> bool:
    """Whether `text` is a month's name with only a day or a year, perhaps with a time."""
    if match := _TIME_AFTER.fullmatch(text):
        text = match["date"]
    numbers, words = _split(text)
    return len(numbers) == 1 and len(numbers[0]) in (1, 2, 4) and bool(_named_months(words))


def is_age(text: str) -> bool:
    """Whether `text` says how long ago something was."""
    return re.sub(r"\d+", "#", re.sub(r"[\s.]", "", text.lower())) in ages()


def is_clock(text: str) -> bool:
    """Whether `text` is written like a time, be it a time of day or a duration."""
    return _TIME.fullmatch(text) is not None


def _without_weekday(text: str) -> str:
    return _WORD_AT_EDGE.sub(lambda match: "" if _is_padding((match[1] or match[2]).lower()) else match[0], text)


def _is_padding(word: str) -> bool:
    return word in DATE_FILLERS or word in weekdays()


def _read_digits(text: str) -> dict[str, str]:
    if match := _YEAR_FIRST.fullmatch(text):
        return _valid({ANY_FORMAT: (match[1], match[3] or match[5], match[4] or match[6])})
    if not (match := _YEAR_LAST.fullmatch(text)):
        return {}
    first, separator, second, year = match.groups()
    if separator != ".":
        return _valid({"dmy": (year, second, first), "mdy": (year, first, second)})
    # Points are used where the day comes first, and in version numbers such as 1.2.10.
    return _valid({"dmy": (year, second, first)}) if len(year) == 4 or len(first + second) == 4 else {}


def _read_words(text: str) -> dict[str, str]:
    numbers, words = _split(text)
    if len(numbers) != 2:
        return {}
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    if len(day) > 2 or len(year) not in (2, 4) or _SPAN_OF_DAYS.search(text):
        return {}
    if len(year) == 2 and not _SHORT_YEAR.search(text):
        return {}
    return _valid({language: (year, str(month), day) for language, month in _named_months(words).items()})


def _split(text: str) -> tuple[list[str], list[str]]:
    tokens = _TOKEN.findall(text.lower())
    return [token for token in tokens if token.isdecimal()], [token for token in tokens if not token.isdecimal()]


def _named_months(words: list[str]) -> dict[str, int]:
    """The month in each language, if one word is a month and the rest is padding.

    The last candidate is tried first, because a weekday comes first and may look like a month (*mar*, Tuesday).
    """
    for index in reversed(range(len(words))):
        if words[index] in months() and all(map(_is_padding, words[:index] + words[index + 1 :])):
            return months()[words[index]]
    return {}


def _valid(candidates: dict[str, tuple[str, str, str]]) -> dict[str, str]:
    readings = {}
    for format, (written_year, month, day) in candidates.items():
        year = int(written_year)
        if len(written_year) == 2:
            year += 1900 if year >= FIRST_SHORT_YEAR else 2000
        try:
            if year in YEARS:
                readings[format] = date(year, int(month), int(day)).isoformat()
        except ValueError:
            continue
    return readings


def _clock(match: re.Match[str]) -> time | None:
    hour = int(match["hour"])
    if match["half"]:
        if hour > 12:
            return None
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    microsecond = int((match["fraction"] or "").ljust(6, "0")[:6])
    try:
        return time(hour, int(match["minute"] or 0), int(match["second"] or 0), microsecond, _zone(match))
    except ValueError:
        return None


def _zone(match: re.Match[str]) -> timezone | None:
    if offset := match["offset"]:
        if not (match["second"] or match["zone"] or "T" in match.string):
            raise ValueError("10:00-12:00 is a span of time, not an offset")
        span = timedelta(hours=int(offset[1:3]), minutes=int(offset[-2:]))
        return timezone(-span if offset[0] == "-" else span)
    hours = _ZONE_HOURS.get((match["zone"] or "").upper())
    return None if hours is None else timezone(timedelta(hours=hours))
