"""How the addresses of a list's pages differ: in one number, which counts pages or records."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NAME = re.compile(r"pag(?:e|ed|ina|enr|enum|enumber|eno|eindex)?|pg|pn|p|seite|strona|strana|sida|sayfa")
_OFFSET_NAME = re.compile(r"offset|start|from|skip|begin|first|startindex|limitstart")
_CURSORS = ("cursor", "after")
_SIZE_NAME = re.compile(r"size|limit$|per.?page|count|rows", re.IGNORECASE)
# What the first page's address lacks: "page/2/", "page-2.html", "-p2", "_2".
_PAGE_SUFFIX = re.compile(r"[-_/,]*([a-z]*)[-_/=:]?(\d{1,9})", re.IGNORECASE)
_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:s?html?|php|aspx?)$|/+$")
_WORD = re.compile(r"[a-z]+")


class Step(NamedTuple):
    """The one number in which two addresses differ. `old` is None where the first has none."""

    name: str
    old: int | None
    new: int

    @property
    def counts_pages(self) -> bool:
        return bool(_PAGE_NAME.fullmatch(self.name))

    @property
    def counts_records(self) -> bool:
        return bool(_OFFSET_NAME.fullmatch(self.name))

    @property
    def length(self) -> int:
        first = 0 if self.counts_records else 1
        return self.new - (first if self.old is None else self.old)


def step_between(current: str, other: str) -> Step | None:
    """The number by which `other` differs from `current`, if it differs in nothing else but the size of a page."""
    try:
        here, there = urlsplit(current), urlsplit(other)
    except ValueError:
        return None
    old, new = dict(parse_qsl(here.query)), dict(parse_qsl(there.query))
    changed = [name for name in old | new if old.get(name) != new.get(name) and not _SIZE_NAME.search(name)]
    old_path, new_path = _ENDING.sub("", here.path), _ENDING.sub("", there.path)
    if old_path != new_path:
        return None if changed else _step_in_path(old_path, new_path)
    if len(changed) != 1:
        return None
    [name] = changed
    if not _NUMBER.fullmatch(new.get(name, "")) or not _NUMBER.fullmatch(old.get(name, "0")):
        return None
    return Step(_last_word(name), int(old[name]) if name in old else None, int(new[name]))


def names_a_page(url: str) -> bool:
    """Whether a parameter of `url` is a page's number, an offset or a cursor."""
    names = [_last_word(name) for name, _ in parse_qsl(url.partition("?")[2])]
    return any(_PAGE_NAME.fullmatch(name) or _OFFSET_NAME.fullmatch(name) or name in _CURSORS for name in names)


def is_year(number: str) -> bool:
    return re.fullmatch(r"(?:19|20)\d\d", number) is not None


def following(previous: str, current: str) -> str | None:
    """The address that is as far from `current` as that is from `previous`."""
    step = step_between(previous, current)
    if step is None or step.length < 1:
        return None
    for number in reversed(list(_NUMBER.finditer(current))):
        guess = f"{current[: number.start()]}{step.new + step.length}{current[number.end() :]}"
        if int(number[0]) == step.new and (found := step_between(current, guess)) and found.name == step.name:
            return guess
    return None


def has_same_path(first: str, second: str) -> bool:
    """Whether two addresses have one path, but for its numbers."""
    first, second = (_NUMBER.sub("", _ENDING.sub("", urlsplit(url).path)) for url in (first, second))
    return first == second


def _step_in_path(old: str, new: str) -> Step | None:
    if new.startswith(old) and not (old[-1:].isdigit() and new[len(old)].isdigit()):
        suffix = _PAGE_SUFFIX.fullmatch(new, len(old))
        return Step(suffix[1].lower(), None, int(suffix[2])) if suffix else None
    if _NUMBER.split(old) != _NUMBER.split(new):
        return None
    pairs = zip(_NUMBER.finditer(old), _NUMBER.finditer(new), strict=True)
    changed = [(before, after) for before, after in pairs if before[0] != after[0]]
    if len(changed) != 1:
        return None
    [(before, after)] = changed
    return Step(_last_word(old[: before.start()].rstrip("/").rpartition("/")[2]), int(before[0]), int(after[0]))


def _last_word(text: str) -> str:
    words: list[str] = _WORD.findall(text.lower())
    return words[-1] if words else ""
