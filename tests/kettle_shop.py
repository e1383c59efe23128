"""An invented shop with a list of kettles and a page for each, and the ways in which such a list goes on."""

import json
from random import Random
from urllib.parse import parse_qs, urlsplit

BRANDS = ["Aldren", "Brume", "Corvid", "Dunmore", "Ekholm"]
MODELS = ["Harbour", "Meadow", "Summit", "Willow", "Ember", "Drift", "Quarry", "Lantern", "Orchard"]
WORDS = ["boils", "quietly", "pours", "well", "keeps", "warm", "lifts", "off", "rinses", "clean", "lasts", "years"]
PER_PAGE = 6


def kettles(count):
    random = Random(7)
    return [
        {
            "id": number,
            "name": f"{random.choice(BRANDS)} {random.choice(MODELS)} Kettle K{100 + number}",
            "price": f"£{random.randint(15, 99)}.{random.randint(10, 99)}",
            "sku": f"KT-{random.randint(10_000, 99_999)}",
            "power": f"{random.randint(12, 30) * 100} W",
            "description": " ".join(random.choices(WORDS, k=25)).capitalize() + ".",
            "path": f"/product/kettle-{number}",
        }
        for number in range(1, count + 1)
    ]


def page(title, main):
    return f"""<!doctype html><html lang=en><head><meta charset=utf-8><title>{title} | Spout</title></head><body>
    <header><a href=/>Spout</a><nav><a href=/kettles/>Kettles</a> <a href=/toasters/>Toasters</a></nav></header>
    <main>{main}</main><footer>Over 5,000 products in our shop. <a href=/about>About</a></footer></body></html>"""


def card(kettle):
    return f"""<li class=card><a href="{kettle["path"]}"><img src="/small/{kettle["id"]}.jpg" alt=""></a>
    <h3 class=name><a href="{kettle["path"]}">{kettle["name"]}</a></h3><p class=price>{kettle["price"]}</p>
    <a class=buy href="/cart?add={kettle["id"]}">Add to basket</a></li>"""


def cards(listed):
    return f"<ul class=cards>{''.join(map(card, listed))}</ul>"


def listing(listed, below="", above=""):
    sortings = "<p class=sort><a href='?sort=price'>Price</a> <a href='?sort=name&page=2'>Name</a></p>"
    return page("Kettles", f"<h1>Kettles</h1>{above}{sortings}{cards(listed)}{below}")


def facts(kettle):
    return f"""<article class=product><h1>{kettle["name"]}</h1><p class=price>{kettle["price"]}</p>
    <dl><dt>SKU</dt><dd>{kettle["sku"]}</dd><dt>Power</dt><dd>{kettle["power"]}</dd></dl>
    <div class=description><p>{kettle["description"]}</p></div></article>"""


def own_pages(listed):
    return {kettle["path"]: page(kettle["name"], facts(kettle)) for kettle in listed}


def in_pages(listed):
    return [listed[start : start + PER_PAGE] for start in range(0, len(listed), PER_PAGE)]


def numbered(number):
    return f"/kettles/?page={number}"


def window(number, last, address=numbered):
    """Only the numbers near this page's, and the last."""
    shown = sorted({1, last, *range(max(number - 1, 1), min(number + 1, last) + 1)})
    entries = (f"<b>{each}</b>" if each == number else f"<a href='{address(each)}'>{each}</a>" for each in shown)
    return f"<div>{' '.join(entries)}</div>"


def shop(listed, pager=window, address=numbered, above=""):
    """The routes of a shop. `pager` is given the number of a page, that of the last, and `address`."""
    pages = in_pages(listed)
    routes = {
        address(number): listing(shown, pager(number, len(pages), address), above)
        for number, shown in enumerate(pages, 1)
    }
    return {**routes, "/kettles/": routes[address(1)], **own_pages(listed)}


def scripted_shop(listed, script, first=(), below=""):
    """A shop whose `script` gets the cards of a page by `await batch(number)`."""
    pages = in_pages(listed)

    def answer(path):
        if not path.startswith("/api"):
            return 404, {}, ""
        number = int(parse_qs(urlsplit(path).query)["page"][0])
        shown = pages[number - 1] if number <= len(pages) else []
        return 200, {"Content-Type": "application/json"}, json.dumps([card(kettle) for kettle in shown])

    start = f"""<style>.card {{ height: 250px }}</style><script>
    const last = {len(pages)}, list = document.querySelector(".cards");
    const batch = async (number) => (await fetch(`/api?page=${{number}}`)).json();
    const append = async (number) => list.insertAdjacentHTML("beforeend", (await batch(number)).join(""));
    {script}</script>"""
    return {"/kettles/": listing(first, below + start), "*": answer, **own_pages(listed)}


def assert_joined(rows, listed):
    """Each kettle has one row, in order, in which each of its facts stands once."""
    rows = list(rows)
    assert len(rows) == len(listed), [row.source for row in rows]
    assert not any(row.problems for row in rows), [row.problems for row in rows]
    for row, kettle in zip(rows, listed, strict=True):
        assert row.source.endswith(kettle["path"])
        values = list(row.data.values())
        assert [values.count(kettle[fact]) for fact in ("name", "price", "sku")] == [1, 1, 1], row.data
