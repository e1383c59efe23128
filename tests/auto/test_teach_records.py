"""One example record gives all records, under the example's names and nesting."""

import json
from pathlib import Path

import pytest
from shop import framed, product_html, products, shelf_html, shelf_tools, shelves, tool

import unweave
from unweave import Page

BOOKSHOP = Path(__file__).parents[2] / "examples" / "bookshop" / "pages"


def each(template, tools):
    return "".join(template.format(**item) for item in tools)


def records(tools):
    return [{"what": item["name"], "cost": item["price"]} for item in tools]


def pages_of(markup, count=4):
    return [Page(framed("Ironmongery", markup(number)), source=f"{number}.html") for number in range(count)]


def in_json(tools):
    return f'<script id="state" type="application/json">{json.dumps({"shelf": {"tools": tools}})}</script><p>Wait</p>'


LAYOUTS = {
    "cards": lambda tools: each("<div class='card'><h3>{name}</h3><p>{maker}</p><b>{price}</b></div>", tools),
    "table": lambda tools: (
        "<table><tr><th>Name<th>Maker<th>Price" + each("<tr><td>{name}<td>{maker}<td>{price}", tools) + "</table>"
    ),
    "two rows": lambda tools: (
        "<table>" + each("<tr class='top'><td>{name}<tr><td>{maker} <b>{price}</b>", tools) + "</table>"
    ),
    "definitions": lambda tools: "<dl>" + each("<dt>{name}<dd>{price}", tools) + "</dl>",
    "one text": lambda tools: "<ul>" + each("<li>{name} - {price} ({weight} g)", tools) + "</ul>",
    "lines": lambda tools: "<div>" + each("<a href='/{weight}'>{name}</a> {price}<br>", tools) + "</div>",
    "JSON": in_json,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("position", [0, 3])
def test_one_record_gives_all_records_of_all_pages(layout, position):
    *samples, unseen = pages_of(lambda number: layout(shelf_tools(number, 5 + number)), 5)
    wrapper = unweave.learn(samples, examples={"tools": [records(shelf_tools(1))[position]]})
    assert wrapper.extract(unseen) == {"tools": records(shelf_tools(4, 9))}


def test_one_page_and_one_record_are_enough():
    wrapper = unweave.learn(shelves([1]), examples={"tools": records(shelf_tools(1))[:1]})
    assert wrapper.extract(shelf_html(9)) == {"tools": records(shelf_tools(9))}


def test_the_output_has_the_names_order_and_nesting_of_the_examples():
    edition = {"price": "£6.50", "kind": "E-book"}
    example = {"works": [{"sold as": [edition], "tags": ["Fiction"], "name": "Ice Out"}], "who": {"born": 1941}}
    data = unweave.learn(BOOKSHOP, examples=example).extract(BOOKSHOP / "amos-thistlewood.html")
    assert list(data) == ["works", "who"] and data["who"] == {"born": "1941"}
    assert list(data["works"][1].items()) == [
        ("sold as", [{"price": "£10.00", "kind": "Paperback"}]),
        ("tags", ["Essays", "Humour"]),
        ("name", "Notes for My Replacement"),
    ]
    assert [len(work["sold as"]) for work in data["works"][:2]] == [2, 1]


def test_an_inner_list_can_be_asked_for_without_the_list_around_it():
    wrapper = unweave.learn(BOOKSHOP, examples={"editions": [{"isbn": "979-7895449991", "price": "£6.50"}]})
    editions = wrapper.extract(BOOKSHOP / "amos-thistlewood.html")["editions"]
    assert [edition["price"] for edition in editions[:3]] == ["£6.50", "£14.99", "£10.00"]


def test_a_heading_is_a_value_of_the_records_under_it():
    def groups(number):
        return [(tool(number + part)["maker"], shelf_tools(10 * number + part, 3 + part)) for part in range(3)]

    def markup(number):
        lists = (f"<dt>{maker}" + each("<dd><a>{name}</a> <b>{price}</b>", tools) for maker, tools in groups(number))
        return f"<dl>{''.join(lists)}</dl>"

    def data(number):
        return [record | {"by": maker} for maker, tools in groups(number) for record in records(tools)]

    *samples, unseen = pages_of(markup, 5)
    wrapper = unweave.learn(samples, examples=[{"source": "1.html", "data": {"tools": data(1)[:1]}}])
    assert wrapper.extract(unseen) == {"tools": data(4)}


def with_advert(number):
    card = "<li class='card{}'><h3>{{name}}</h3><b>{{price}}</b></li>"
    return f"<ul>{each(card.format(' paid'), [tool(500 + number)])}{each(card.format(''), shelf_tools(number))}</ul>"


@pytest.mark.parametrize(
    "line",
    [
        {"data": {"tools": records(shelf_tools(1))}, "complete": True},
        {"data": {"tools": records(shelf_tools(1))[:1]}, "not": {"tools": records([tool(501)])}},
    ],
    ids=["complete", "not"],
)
def test_a_kind_of_record_can_be_denied(line):
    *samples, unseen = pages_of(with_advert, 5)
    wrapper = unweave.learn(samples, examples=[{"source": "1.html", **line}])
    assert wrapper.extract(unseen) == {"tools": records(shelf_tools(4))}


def test_a_record_of_a_list_in_json_can_be_denied_without_harm():
    line = {"source": "1.html", "data": {"tools": records(shelf_tools(1))[:2]}, "complete": True}
    *samples, unseen = pages_of(lambda number: in_json(shelf_tools(number)), 5)
    assert unweave.learn(samples, examples=[line]).extract(unseen) == {"tools": records(shelf_tools(4))}


def test_a_field_without_any_value_stays_empty_and_says_so():
    wrapper = unweave.learn(products(range(3)), examples={"name": tool(1)["name"], "colour": None, "tags": []})
    assert wrapper.extract(product_html(9)) == {"name": tool(9)["name"], "colour": None, "tags": []}
    assert "colour has no example value, so it stays empty." in wrapper.notes


def test_two_layouts_whose_examples_name_the_same_fields_share_a_template():
    def compact(number):
        item = tool(number)
        html = framed("Ironmongery", f"<table><tr><th>{item['name']}<td><i class='cost'>{item['price']}</i></table>")
        return Page(html, source=f"compact-{number}.html")

    short = {name: tool(11)[name] for name in ("name", "price")}
    examples = [{"source": "product-1.html", "data": tool(1)}, {"source": "compact-11.html", "data": short}]
    wrapper = unweave.learn([*products(range(4)), *map(compact, range(10, 14))], examples=examples)
    assert len(wrapper.templates) == 1
    assert wrapper.result(compact(20)).data["price"] == tool(20)["price"]


def test_the_order_of_the_pages_does_not_change_the_wrapper():
    pages, example = shelves(range(5)), {"tools": records(shelf_tools(2))[:1]}
    assert unweave.learn(pages, examples=example).dumps() == unweave.learn(pages[::-1], examples=example).dumps()
