"""Files that the first release wrote must load, and give the same data, in every later one. Never write them anew."""

import csv
import json
from pathlib import Path

import pytest
from shop import MAKERS, framed, product_html, shelf_tools, tool, values

import unweave


def catalogue(number):
    """The data of a page with a text to cut, records that are runs of siblings, and a list in each."""
    return {
        "title": tool(number)["name"],
        "author": MAKERS[number % len(MAKERS)],
        "date": f"2031-05-{10 + number % 19}",
        "kits": [
            {
                "name": kit["name"],
                "price": kit["price"],
                "parts": [
                    {"part": part["name"], "weight": part["weight"]}
                    for part in shelf_tools(number * 10 + index, 1 + (number + index) % 3)
                ],
            }
            for index, kit in enumerate(shelf_tools(number, 3 + number % 3))
        ],
    }


def catalogue_html(number):
    data, kits = catalogue(number), ""
    for kit in data["kits"]:
        parts = "".join("<li><b>{part}</b><i>{weight}</i></li>".format(**part) for part in kit["parts"])
        kits += f'<h2>{kit["name"]}</h2><p class="price">{kit["price"]}</p><ul class="parts">{parts}</ul>'
    byline = f'<p class="byline">Posted by {data["author"]} on {data["date"]}</p>'
    return framed("Ironmongery", f'<h1>{data["title"]}</h1>{byline}<div class="kits">{kits}</div>')


def extracted(file):
    return unweave.load(Path(__file__).with_name(file)).extract(catalogue_html(50))


def test_a_taught_file_with_cuts_runs_and_nested_lists():
    assert extracted("format-1.json") == catalogue(50)


def test_a_file_learned_without_labels():
    assert values(extracted("format-1-unlabelled.json")) == values(catalogue(50))


def test_a_file_of_match():
    title, author, date, *kits = values(catalogue(50))
    assert values(extracted("format-1-match.json")) == [title, f"Posted by {author} on {date}", *kits]


def test_a_file_of_islands():
    kits = [{"name": kit["name"], "price": kit["price"]} for kit in catalogue(50)["kits"]]
    assert extracted("format-1-islands.json") == catalogue(50) | {"kits": kits}


@pytest.mark.parametrize("file", ["format-1.json", "format-1-islands.json"])
def test_the_examples_in_a_file_teach_again(file):
    pages = [unweave.Page(catalogue_html(number), source=f"catalogue-{number}.html") for number in range(1, 7)]
    again = unweave.learn(pages, previous=unweave.load(Path(__file__).with_name(file)))
    assert again.extract(catalogue_html(50)) == extracted(file)


def with_parts(number):
    """A page about one thing, with a short list beside it."""
    row = '<li class="part"><b class="code">{weight}</b><i class="fee">{price}</i></li>'
    rows = "".join(row.format(**each) for each in shelf_tools(number, 1 + number % 3))
    return product_html(number, extra=f'<ul class="parts">{rows}</ul>')


def table(wrapper, page, folder):
    unweave.extract([page], wrapper).write(folder / "table.csv")
    return list(csv.DictReader((folder / "table.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("file", ["format-1.json", "format-1-unlabelled.json", "format-1-islands.json"])
def test_a_list_page_still_has_a_row_for_each_record_also_once_saved_again(file, tmp_path):
    wrapper = unweave.load(Path(__file__).with_name(file))
    for each in (wrapper, unweave.Wrapper.loads(wrapper.dumps())):
        rows = table(each, catalogue_html(50), tmp_path)
        assert [row["price"] for row in rows] == [kit["price"] for kit in catalogue(50)["kits"]]


def test_a_page_about_one_thing_still_has_one_row(tmp_path):
    wrapper = unweave.load(Path(__file__).with_name("format-1-aside.json"))
    for each in (wrapper, unweave.Wrapper.loads(wrapper.dumps())):
        assert [row["price"] for row in table(each, with_parts(50), tmp_path)] == [tool(50)["price"]]


def test_a_file_edited_as_the_first_manual_allowed():
    content = json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8"))
    title, _, date, kits = content["templates"][0]["fields"]
    title["name"] = "heading"
    for key in ("cut", "look", "taught_as"):
        del date[key]
    date |= {"rule": {"select": "p.hours"}, "type": "string"}
    stock = {"name": "stock", "rule": {"select": "p.stock"}, "filled": 0.5}
    content["templates"][0] |= {"name": "kit", "fields": [kits, title, date, stock]}
    result = unweave.Wrapper.loads(json.dumps(content)).result(catalogue_html(50))
    data = {"kits": catalogue(50)["kits"], "heading": tool(50)["name"], "date": "Open every day", "stock": None}
    assert (result.template, result.data, result.problems) == ("kit", data, [])
