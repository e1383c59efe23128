"""An invented shop with two kinds of page in one frame. The same number always gives the same page."""

import random
import subprocess
import sys

from unweave import Page

ADJECTIVES = ["Amber", "Brisk", "Copper", "Dusky", "Early", "Faded", "Gentle", "Hollow", "Ivory", "Jolly", "Keen"]
NOUNS = ["Kettle", "Lantern", "Mallet", "Needle", "Oilcan", "Pulley", "Quern", "Rasp", "Sieve", "Trowel", "Vise"]
MAKERS = ["Ada Voss", "Bram Oke", "Cleo Marsh", "Dov Iller", "Esme Pratt", "Finn Roake", "Gus Tolley", "Hana Wick"]
WORDS = ["forged", "by", "hand", "with", "a", "plain", "ash", "handle", "that", "lasts", "for", "years", "outdoors"]
BOT_WALL = "<html><head><title>One more step</title></head><body><h2>Hold on</h2><p>Request {0:08x}1</p></body></html>"
SHELL = '<html><head><script src="/app.js"></script></head><body><div id="root"></div></body></html>'


def tool(number):
    rng = random.Random(number)
    return {
        "name": f"{rng.choice(ADJECTIVES)} {rng.choice(NOUNS)} {rng.choice(NOUNS)}",
        "price": f"£{rng.randint(3, 99)}.{rng.randint(10, 99)}",
        "maker": MAKERS[number % len(MAKERS)],
        "weight": f"{rng.randint(100, 999)}",
        "story": " ".join(rng.choices(WORDS, k=30)).capitalize(),
    }


def framed(title, content):
    menu = "".join(f'<li class="m-{noun.lower()}"><a href="/{noun.lower()}">{noun}s</a></li>' for noun in NOUNS)
    return (
        f'<html><head><meta charset="utf-8"><title>{title}</title></head><body>'
        f'<header class="top"><a class="logo" href="/">Ironmongery</a><ul class="menu">{menu}</ul></header>'
        f'<main class="content">{content}</main>'
        '<footer class="bottom"><p class="hours">Open every day</p><p class="legal">All tools are invented</p></footer>'
        "</body></html>"
    )


def product_html(number, extra="", **changes):
    item = tool(number) | changes
    price = f'<p class="price">{item["price"]}</p>' if item["price"] else ""
    return framed(
        "Ironmongery",
        f'<article class="product"><h1 class="name">{item["name"]}</h1>{price}<dl class="facts"><dt>Maker:</dt>'
        f"<dd>{item['maker']}</dd><dt>Weight:</dt><dd>{item['weight']}</dd></dl>"
        f'<div class="story">{item["story"]}</div>{extra}</article>',
    )


def shelf_tools(number, size=6):
    return [tool(number * 1000 + index) for index in range(size)]


def shelf_html(number, size=6):
    cards = "".join(
        f'<li class="card"><h3 class="label">{item["name"]}</h3><span class="cost">{item["price"]}</span>'
        f'<span class="by">{item["maker"]}</span></li>'
        for item in shelf_tools(number, size)
    )
    return framed("Ironmongery", f'<ul class="tools">{cards}</ul>')


def table_html(number, columns=("name", "maker", "price")):
    head = "".join(f"<th>{column.title()}</th>" for column in columns)
    rows = ("".join(f"<td>{item[column]}</td>" for column in columns) for item in shelf_tools(number))
    return framed("Ironmongery", f'<table class="stock"><tr>{head}</tr><tr>{"</tr><tr>".join(rows)}</tr></table>')


def products(numbers, **changes):
    return [Page(product_html(number, **changes), source=f"product-{number}.html") for number in numbers]


def shelves(numbers):
    return [Page(shelf_html(number), source=f"shelf-{number}.html") for number in numbers]


def save(pages, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for page in pages:
        (folder / page.source).write_text(page.content, "utf-8")
    return folder


def values(data):
    """All the values in `data`, whatever their fields are called."""
    if isinstance(data, dict | list):
        return [value for inner in (data.values() if isinstance(data, dict) else data) for value in values(inner)]
    return [] if data is None else [data]


def name_of(data, value):
    return next(name for name, found in data.items() if found == value)


def command(*arguments):
    return [sys.executable, "-m", "unweave", *map(str, arguments)]


def run(*arguments, **options):
    """Run the command line in a process of its own."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "timeout": 120} | options
    return subprocess.run(command(*arguments), **options)
