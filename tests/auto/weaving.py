"""Weave invented data into pages, and check that the default method gets it back.

A site is a function from a `Fake` to the HTML of one page and the data in it. In that data, a key that starts with an
underscore may come out under any name, and every other key must come out as it is.
"""

import random
import re
from html import escape
from pprint import pformat

import unweave

ORIGIN = "https://example.org"
_words = str.split
ADJECTIVES = _words("""
    Amber Bitter Broken Copper Distant Dusky Early Faded Gentle Hidden Hollow Ivory Lonely Narrow Northern Pale
    Quiet Restless Salted Silent Stolen Sunken Tangled Wild
""")
NOUNS = _words("""
    Anchor Bridge Candle Compass Ferry Garden Harbour Island Kettle Lantern Meadow Mirror Orchard Pilgrim Quarry
    River Saddle Shadow Thicket Tower Valley Voyage Window Winter
""")
FIRST_NAMES = _words("Ada Bram Cleo Dov Esme Finn Greta Hugo Ines Jonas Kim Lars Mira Noor Otto Pia Rafael Sana")
LAST_NAMES = _words("Voss Oke Marsh Iller Pratt Roake Tolley Wick Amari Brandt Costa Dunne Eriksen Fofana Gill Haas")
CITIES = _words("Bergen Cork Dijon Evora Ghent Graz Kyoto Leeds Lund Malaga Nantes Osaka Porto Quito Tartu Turin")
GENRES = _words("Adventure Biography Comedy Crime Drama Fantasy History Horror Mystery Poetry Romance Science Travel")
MONTHS = _words("January February March April May June July August September October November December")
WORDS = _words("""
    a about across after always and before boat brings careful carries children coast cold come dark days each
    evening every family far fields finds follows friends from gives grows hills home house keeps known late learns
    leaves letters long makes morning never night often old opens over people rain returns road sea slowly small
    stories strange summer takes the their through town turns under until waits walks water when while with work
    years young
""")


class Fake(random.Random):
    """The values of one page. The same `number` always gives the same values."""

    def __init__(self, number, site=0):
        super().__init__(f"{site}/{number}")
        self.number = number

    def title(self):
        first, second = self.sample(NOUNS, 2)
        shape = self.choice(["{0} {1}", "The {0} {1}", "{1} of the {0} {2}", "{0} {1} {2}"])
        return shape.format(self.choice(ADJECTIVES), first, second)

    def person(self):
        return f"{self.choice(FIRST_NAMES)} {self.choice(LAST_NAMES)}"

    def company(self):
        return f"{self.choice(LAST_NAMES)} {self.choice(['Press', 'Books', 'House', 'Editions', 'Media'])}"

    def city(self):
        return self.choice(CITIES)

    def genre(self):
        return self.choice(GENRES)

    def price(self):
        return f"${self.randint(3, 199)}.{self.randint(0, 99):02}"

    def count(self):
        return str(self.randint(12, 980))

    def year(self):
        return str(self.randint(1950, 2024))

    def date(self):
        return f"{self.randint(1, 28)} {self.choice(MONTHS)} {self.year()}"

    def iso_date(self):
        return f"{self.year()}-{self.randint(1, 12):02}-{self.randint(1, 28):02}"

    def code(self):
        return f"B{self.randrange(16**7):07X}"

    def url(self):
        return f"{ORIGIN}/{self.choice(NOUNS).lower()}/{self.randint(1000, 99999)}"

    def image(self):
        return f"{ORIGIN}/media/{self.randrange(16**8):08x}.jpg"

    def sentence(self):
        return " ".join(self.sample(WORDS, self.randint(10, 18))).capitalize() + "."

    def maybe(self, make, share=0.65):
        """A maker of values that are sometimes missing."""
        return lambda: make() if self.random() < share else None

    def several(self, choices, least=1, most=4):
        """A maker of lists of different values."""
        return lambda: self.sample(choices, self.randint(least, most))

    def record(self, **makers):
        return {key: make() for key, make in makers.items()}

    def records(self, least=4, most=8, /, **makers):
        return [self.record(**makers) for _ in range(self.randint(least, most))]

    def books(self, least=4, most=8, /, **makers):
        return self.records(least, most, **{"title": self.title, "author": self.person, "price": self.price} | makers)


BOOK = '<li class="book"><h3>{title}</h3><span class="author">{author}</span> <span class="price">{price}</span></li>'


def fill(template, data, **markup):
    """`template` with the values of a record, or once for each item of a list, where `{}` is a single value.

    A part in `[[ ]]` is left out if its value is missing. `markup` is HTML, or functions from the record to HTML.
    """
    if isinstance(data, list):
        return "\n".join(fill(template, item, **markup) for item in data)
    record = data if isinstance(data, dict) else {"": data}
    values = {key: escape(value) for key, value in record.items() if isinstance(value, str)}
    values |= {key: part(data) if callable(part) else part for key, part in markup.items()}

    def optional(match):
        return match[1] if all(values.get(key) for key in re.findall(r"{(\w*)}", match[1])) else ""

    return re.sub(r"\[\[(.*?)]]", optional, template, flags=re.DOTALL).format(values.get(""), **values)


def framed(content, head="", before="", after=""):
    """A whole page, with a site's usual header and footer."""
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">{head or "<title>Foxglove</title>"}</head><body>
<header class="site-header"><a href="/">Foxglove</a>
<nav><ul><li><a href="/new">New</a></li><li><a href="/offers">Offers</a></li>
<li><a href="/help">Help</a></li></ul></nav></header>{before}
<main>{content}</main>{after}
<footer><p>Foxglove is an invented site.</p><a href="/terms">Terms</a> | <a href="/privacy">Privacy</a></footer>
</body></html>"""


def woven(site, number):
    """Page `number` of `site`, and its data."""
    html, data = site(Fake(number))
    return unweave.Page(html if html.startswith("<!DOCTYPE") else framed(html), url=f"{ORIGIN}/page/{number}"), data


def pages(site, numbers):
    return [woven(site, number)[0] for number in numbers]


def check(site, samples=8, *, exactly=True, outliers=(), **options):
    """Learn from pages 0 and up, and demand the data of pages 100 to 105: with `exactly`, that and nothing else."""
    wrapper = unweave.learn([*pages(site, range(samples)), *outliers], **options)
    unseen = [woven(site, number) for number in range(100, 106)]
    assert_data([wrapper.extract(page) for page, _ in unseen], [data for _, data in unseen], exactly)
    return wrapper


def check_often(site, draws=range(10), **options):
    """`check` with several sets of values, for a case in which chance patterns in the samples can mislead."""
    for draw in draws:
        check(lambda fake, draw=draw: site(Fake(fake.number, draw)), **options)


def assert_data(found, expected, exactly=True):
    faults = differences(found, expected, exactly)
    assert not faults, "\n".join([*faults, "First page, expected:", _shown(expected[0]), "found:", _shown(found[0])])


def _shown(data):
    return pformat(data, width=160, sort_dicts=False)[:1200]


def differences(found, expected, exactly=True, path=""):
    """How two lists of records differ. A field must have one name in all of them."""
    if len({tuple(record) for record in found}) > 1:
        return [f"The records of {path or 'the pages'} differ in their keys."]
    faults, free = [], {key: [record[key] for record in found] for key in (found[0] if found else ())}
    for key in sorted(expected[0] if expected else (), key=lambda key: key.startswith("_")):
        column = [record[key] for record in expected]
        tried = {name: _column_differences(free[name], column, exactly, path + key) for name in free}
        fitting = [name for name in tried if tried[name] is not None]
        if not fitting:
            faults.append(f"No field holds {path}{key}: expected {column!r:.200}, found {free.get(key)!r:.200}.")
            continue
        name = min(fitting, key=lambda name: (len(tried[name]), name != key))
        faults += tried[name] + [f"{path}{key} is named {name}."] * (name != key and not key.startswith("_"))
        del free[name]
    return faults + [f"{path}{name} is not wanted: {column!r:.200}." for name, column in free.items() if exactly]


def _column_differences(found, expected, exactly, path):
    """None if these are not the same field."""
    if found == expected:
        return []
    if not all(isinstance(value, list) for value in (*found, *expected)):
        return None
    items = [[item for value in column for item in value] for column in (found, expected)]
    if [*map(len, found)] != [*map(len, expected)] or not all(isinstance(item, dict) for item in items[0] + items[1]):
        return None
    return differences(*items, exactly, path + ".")
