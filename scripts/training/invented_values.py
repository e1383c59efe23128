"""The facts of invented sites: what each is called, and how its values are made."""

import random
from collections.abc import Callable
from typing import NamedTuple

_SYLLABLES = [
    start + end
    for start in ["b", "br", "c", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "st", "t", "v", "w"]
    for end in ["a", "e", "i", "o", "u", "an", "er", "in", "or", "el"]
]
_SMALL_WORDS = ["the", "of", "and", "with", "for", "in", "a", "to", "is", "that"]
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_CITIES = ["Lisbon", "Oslo", "Toronto", "Nairobi", "Sydney", "Warsaw", "Lima", "Seoul", "Denver", "Madrid"]
_GIVEN_NAMES = ["Maria", "David", "Sarah", "Ahmed", "Elena", "Peter", "Yuki", "Carlos", "Anna", "Omar"]


class Values(random.Random):
    """The values of one page. `site` fixes how the whole site writes prices and dates."""

    def __init__(self, site: int, page: object) -> None:
        super().__init__(f"{site}/{page}")
        self.site = site

    def word(self) -> str:
        return "".join(self.choices(_SYLLABLES, k=self.randint(1, 3)))

    def name(self, least: int = 2, most: int = 2) -> str:
        return " ".join(self.word().title() for _ in range(self.randint(least, most)))

    def title(self) -> str:
        return self.name(1, 4) if self.site % 4 else f"{self.name(1, 1 + self.site % 8 // 4)} {self.randint(1, 900)}"

    def one_of(self, count: int, key: str) -> str:
        """One of the few values that the site has for `key`."""
        return Values(self.site, (key, self.randrange(count))).name(1, 1)

    def sentence(self) -> str:
        words = (self.choice(_SMALL_WORDS) if self.random() < 0.4 else self.word() for _ in range(self.randint(7, 22)))
        return " ".join(words).capitalize() + "."

    def price(self, least: int = 3, most: int = 199) -> str:
        form = ["${}.{:02}", "£{}.{:02}", "{},{:02} €", "€{}.{:02}", "${}", "{}.{:02}"][self.site % 6]
        return form.format(self.randint(least, most), self.randrange(100))

    def date(self) -> str:
        day, month, year = self.randint(1, 28), self.randint(1, 12), self.randint(1990, 2026)
        name = _MONTHS[month - 1]
        return [f"{day} {name} {year}", f"{year}-{month:02}-{day:02}", f"{name[:3]} {day}, {year}"][self.site % 3]

    def code(self) -> str:
        return f"{'BKX'[self.site % 3]}{'-' * (self.site % 2)}{self.randrange(10**4, 10**5)}"

    def link(self, folder: str) -> str:
        origin = "https://site.example" if self.site % 2 else ""
        return f"{origin}/{folder}/{self.word() + '-' if self.site % 3 else ''}{self.randint(100, 99999)}"


class Fact(NamedTuple):
    """`names` are all good for it, and the first is the best."""

    names: list[str]
    make: Callable[[Values], str]
    is_plain: bool = False
    """A reader knows it by its values alone."""


def _fact(names: str, make: Callable[[Values], str], is_plain: bool = False) -> Fact:
    return Fact(names.split(), make, is_plain)


FACTS = [
    _fact("price", Values.price, is_plain=True),
    _fact("price", Values.price, is_plain=True),
    _fact("date published posted released", Values.date, is_plain=True),
    _fact("description summary text", Values.sentence, is_plain=True),
    _fact("author writer", Values.name),
    _fact("brand maker", lambda values: values.one_of(12, "brand")),
    _fact("category genre section", lambda values: values.one_of(7, "category")),
    _fact("location city town", lambda values: values.choice(_CITIES)),
    _fact("company publisher seller", lambda values: f"{values.name(1, 2)} {values.choice(['Ltd', 'Media', 'House'])}"),
    _fact("sku code ref", Values.code),
    _fact("rating score", lambda values: f"{values.randint(10, 50) / 10}"),
    _fact("review_count reviews", lambda values: str(values.randint(0, 900))),
    _fact("availability stock", lambda values: values.choice(["In stock", "In stock", "Sold out"]), is_plain=True),
    _fact("year", lambda values: str(values.randint(1950, 2026)), is_plain=True),
    _fact("weight", lambda values: f"{values.randint(1, 90) / 10} kg", is_plain=True),
    _fact("color colour", lambda values: values.choice(["Red", "Black", "White", "Blue", "Green"]), is_plain=True),
    _fact("pages", lambda values: str(values.randint(40, 900))),
    _fact("phone", lambda values: f"({values.randint(200, 999)}) 555-{values.randint(1000, 9999)}", is_plain=True),
]
UNKNOWN_KINDS = [
    Values.name,
    lambda values: values.choice(_CITIES),
    lambda values: f"{values.choice(_GIVEN_NAMES)} {values.name(1, 1)}",
    Values.code,
    Values.date,
    Values.sentence,
    lambda values: values.one_of(9, "other"),
    lambda values: str(values.randint(1, 999)),
    lambda values: f"{values.randint(1, 99)} {values.one_of(1, 'unit').lower()}",
]
"""The values of facts that no vocabulary has. Only the page can name them."""
