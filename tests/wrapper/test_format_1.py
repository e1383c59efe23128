"""Files that the first release wrote must load, and give the same data, in every later one. Never write them anew."""

from pathlib import Path

import pytest
from shop import MAKERS, framed, shelf_tools, tool, values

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
