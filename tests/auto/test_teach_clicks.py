"""A clicked value is taken from its place, and from nowhere else."""

import pytest
from shop import framed, shelf_tools, tool

import unweave
from unweave import Page, auto
from unweave.core.examples import Click, Example
from unweave.core.html import Document
from unweave.core.method import TrainingSet
from unweave.rules import AutoField, Rule


def page(number, markup):
    return Page(framed("Ironmongery", markup(number)), source=f"{number}.html")


def click(on, field, value, css, nth=0, **more):
    tree = Document(on).tree
    node = list(tree.iter_elements()).index(tree.select(css)[nth])
    return Click(field=tuple(field.split(".")), value=value, node=node, **more)


def taught(markup, data, *clicks, wrong=None):
    pages = [page(number, markup) for number in range(1, 7)]
    made = tuple(click(pages[0], *each[:-1], **each[-1]) for each in clicks)
    return unweave.learn(pages, examples=[Example(source="1.html", data=data, wrong=wrong or {}, clicks=made)])


@pytest.mark.parametrize(("nth", "wanted"), [(0, "9"), (1, "81"), (2, "729")])
def test_of_several_places_with_one_value_the_clicked_one_is_meant(nth, wanted):
    def markup(number):
        return f"<h1>Tool</h1><p class='n'>{number}</p><div><p class='n'>{number**2}</p></div><p>{number**3}</p>"

    wrapper = taught(markup, {"n": "1"}, ("n", "1", "h1 ~ p, h1 ~ div p", {"nth": nth}))
    assert wrapper.extract(page(9, markup)) == {"n": wanted}


@pytest.mark.parametrize(("start", "wanted"), [(5, "9"), (10, "81"), (9, "81")])
def test_a_selected_part_is_the_one_at_its_place_in_the_text(start, wanted):
    def markup(number):
        return f"<h1>{number**3}</h1><p class='pager'>Page {number} of {number**2}</p>"

    wrapper = taught(markup, {"n": "1"}, ("n", "1", ".pager", {"start": start}))
    assert wrapper.extract(page(9, markup)) == {"n": wanted}


def test_a_clicked_attribute_goes_before_the_same_text():
    def markup(number):
        return f"<h1>Tool</h1><a class='maker' title='No. {number**2}'>No. {number}</a>"

    wrapper = taught(markup, {"n": "No. 1"}, ("n", "No. 1", ".maker", {"attribute": "title"}))
    assert wrapper.extract(page(9, markup)) == {"n": "No. 81"}


def test_a_click_whose_place_lacks_the_value_says_nothing():
    def markup(number):
        return f"<h1>Tool</h1><p class='name'>{tool(number)['name']}</p>"

    name = tool(1)["name"]
    assert taught(markup, {"name": name}, ("name", name, "h1", {})).extract(page(9, markup)) == {
        "name": tool(9)["name"]
    }


def test_clicks_are_kept_in_the_wrapper_file(tmp_path):
    taught(lambda number: f"<h1>{number}</h1>", {"n": "1"}, ("n", "1", "h1", {})).save(tmp_path / "w.json")
    [example] = unweave.load(tmp_path / "w.json").examples
    assert [(each.field, each.value) for each in example.clicks] == [(("n",), "1")]


def two_rows(number):
    row = "<tr class='top'><td>{name}<td>{maker}<tr><td colspan=2><b>{weight}</b> <i>{price}</i>"
    return "<table>" + "".join(row.format(**item) for item in shelf_tools(number)) + "</table>"


def test_one_record_may_be_clicked_in_two_rows():
    third = shelf_tools(1)[2]
    wrapper = taught(
        two_rows,
        {"tools": [{"name": third["name"], "price": third["price"]}]},
        ("tools.name", third["name"], ".top td:first-child", {"nth": 2}),
        ("tools.price", third["price"], "td i", {"nth": 2}),
    )
    wanted = [{"name": item["name"], "price": item["price"]} for item in shelf_tools(9)]
    assert wrapper.extract(page(9, two_rows)) == {"tools": wanted}


def with_known(markup, known, *examples):
    documents = [Document(page(number, markup)) for number in range(1, 5)]
    template = auto.learn(TrainingSet(documents, [(documents[0], each) for each in examples], known=known)).template
    return template.extract(Document(page(9, markup)))[0]


def test_a_known_list_keeps_its_fields_and_takes_in_the_row_below():
    fields = [AutoField(name="maker", rule=Rule(":scope > td:nth-child(2)"))]
    known = [AutoField(name="tools", many=True, rule=Rule("tr.top"), fields=fields)]
    price = shelf_tools(1)[2]["price"]
    clicks = (click(page(1, two_rows), "tools.price", price, "td i", 2),)
    data = with_known(two_rows, known, Example(data={"tools": [{"price": price}]}, clicks=clicks))
    assert data == {"tools": [{"maker": item["maker"], "price": item["price"]} for item in shelf_tools(9)]}


@pytest.mark.parametrize("is_null", [True, False], ids=["null", "not"])
def test_a_click_tells_the_record_that_has_no_such_value(is_null):
    def markup(number):
        cards = (
            f"<li><h3>Tool</h3><p><b>{number}{n}</b></p>" if n % 3 else f"<li><h3>Tool</h3><s><b>{number}{n}</b></s>"
            for n in range(1, 7)
        )
        return f"<ul id='all'>{''.join(cards)}</ul>"

    first = page(1, markup)
    known = [AutoField(name="tools", many=True, rule=Rule("#all li"), fields=[AutoField(name="name", rule=Rule("h3"))])]
    right = Example(data={"tools": [{"n": "11"}]}, clicks=(click(first, "tools.n", "11", "#all b"),))
    if is_null:
        denial = Example(data={"tools": [{"n": None}]}, clicks=(click(first, "tools.n", "", "#all li", 2),))
    else:
        denial = Example(wrong={"tools": [{"n": "13"}]}, clicks=(click(first, "tools.n", "13", "#all b", 2),))
    assert [item["n"] for item in with_known(markup, known, right, denial)["tools"]] == [
        "91",
        "92",
        None,
        "94",
        "95",
        None,
    ]


@pytest.mark.parametrize("clicked", [[1], [0, 1, 2]])
def test_clicked_items_give_their_own_list(clicked):
    def names(number, role):
        return [tool(100 * role + 10 * number + index)["name"] for index in range(2 + number % 3)]

    def markup(number):
        links = ("".join(f"<a>{name}</a> " for name in names(number, role)) for role in range(3))
        rows = map("<div><h4>{}</h4>{}</div>".format, ["Makers", "Sellers", "Owners"], links, strict=True)
        return f"<div id='credits'>{''.join(rows)}</div>"

    items = {3 + index: names(1, 1)[index] for index in clicked}
    clicks = (("names", name, "#credits a", {"nth": nth}) for nth, name in items.items())
    assert taught(markup, {"names": [*items.values()]}, *clicks).extract(page(8, markup)) == {"names": names(8, 1)}
