"""What teaching says about examples that are wrong, and about the examples that it lacks."""

import pytest
import shop
from shop import product_html, products, shelf_html, shelf_tools, shelves, tool

import unweave
from unweave import Page
from unweave.core.errors import LearnError


def line(number, **data):
    return {"source": f"product-{number}.html", "data": data}


def notes_with(wrapper, words):
    return [note for note in wrapper.notes if words in note]


@pytest.mark.parametrize("names_page", [True, False])
def test_an_example_that_is_on_no_page_is_an_error_with_the_nearest_text(names_page):
    name = tool(2)["name"]
    slip = name[:-2] + "xx"
    with pytest.raises(LearnError) as raised:
        unweave.learn(products(range(4)), examples=[line(2, title=slip)] if names_page else {"title": slip})
    assert str(raised.value) == (
        f"The example {slip!r} for title is not on product-2.html. The nearest text there is {name!r}."
    )


def test_the_error_names_the_field_inside_a_record():
    first = shelf_tools(1)[0]
    example = {"source": "shelf-1.html", "data": {"tools": [{"name": first["name"], "cost": first["price"] + "9"}]}}
    with pytest.raises(LearnError, match=rf"for tools\.cost is not on shelf-1\.html\..* is '{first['price']}'"):
        unweave.learn(shelves(range(3)), examples=[example])


@pytest.mark.parametrize("part", ["Kett", "1"])
def test_a_piece_of_a_word_or_of_a_number_is_not_the_value(part):
    pages = [Page(f"<h1>Kettle</h1><p>{number}1.15</p>", source=f"product-{number}.html") for number in (2, 3)]
    with pytest.raises(LearnError, match="is not on"):
        unweave.learn(pages, examples=[line(2, value=part)])


@pytest.mark.parametrize(
    ("mistake", "remark"),
    [
        (tool(3)["maker"], "on product-3.html contradicts the others"),
        (tool(3)["weight"], "on product-3.html contradicts the others"),
        ("Lost Oar", "is not on product-3.html"),
    ],
)
def test_an_example_that_contradicts_the_rest_is_named_and_left_out(mistake, remark):
    examples = [*(line(number, name=tool(number)["name"]) for number in range(3)), line(3, name=mistake)]
    wrapper = unweave.learn(products(range(6)), examples=examples)
    assert wrapper.extract(product_html(9)) == {"name": tool(9)["name"]}
    [note] = notes_with(wrapper, "left out")
    assert note.startswith(f"The example {mistake!r} for name {remark}")


def test_a_value_from_the_wrong_record_is_named_and_left_out():
    tools = [{"name": item["name"], "cost": item["price"], "by": item["maker"]} for item in shelf_tools(1)]
    typed = [*tools[:3], tools[3] | {"cost": tools[5]["cost"]}]
    wrapper = unweave.learn(shelves(range(4)), examples=[{"source": "shelf-1.html", "data": {"tools": typed}}])
    assert wrapper.extract(shelf_html(1)) == {"tools": tools}
    [note] = notes_with(wrapper, "left out")
    assert f"{tools[5]['cost']!r} for tools.cost" in note


def test_a_null_that_contradicts_the_rest_is_named():
    examples = [*(line(number, name=tool(number)["name"]) for number in range(3)), line(3, name=None)]
    [note] = notes_with(unweave.learn(products(range(6)), examples=examples), "left out")
    assert "no name on product-3.html" in note


def test_a_field_that_no_rule_gives_stays_empty_unless_it_is_the_only_one():
    fields = ["name", "price", "maker", "weight", "story"]
    odd = [line(number, odd=tool(number)[field]) for number, field in enumerate(fields)]
    with pytest.raises(LearnError, match="No one rule gives the examples for odd"):
        unweave.learn(products(range(6)), examples=odd)
    wrapper = unweave.learn(products(range(6)), examples=[*odd, line(5, name=tool(5)["name"])])
    assert wrapper.extract(product_html(9)) == {"odd": None, "name": tool(9)["name"]}
    assert notes_with(wrapper, "No one rule gives the examples for odd, so it stays empty")


def test_good_examples_get_no_remark():
    examples = [line(number, name=tool(number)["name"], weight=int(tool(number)["weight"])) for number in range(3)]
    assert notes_with(unweave.learn(products(range(6)), examples=examples), "left out") == []


@pytest.mark.parametrize("told", [{"not": {"price": "£1000"}}, {"data": {"price": None}}], ids=["not", "null"])
def test_a_rule_that_gives_a_denied_value_is_not_taken(told):
    def sold_out(number):
        return product_html(number, '<aside><p class="price">£1000</p></aside>', price="")

    pages = [*products(range(5)), Page(sold_out(5), source="product-5.html")]
    example = line(1, name=tool(1)["name"], price=tool(1)["price"])
    wrapper = unweave.learn(pages, examples=[example, {"source": "product-5.html", **told}])
    assert [wrapper.extract(page)["price"] for page in (sold_out(9), product_html(9))] == [None, tool(9)["price"]]


def test_the_page_to_label_next_is_one_where_the_rules_find_too_little():
    example = {"name": tool(1)["name"], "price": tool(1)["price"]}
    wrapper = unweave.learn([*products(range(5)), *products([5], price="")], examples=example)
    assert notes_with(wrapper, "label next is product-5.html, which lacks values for price")
    assert notes_with(unweave.learn(products(range(5)), examples=example), "no page needs labelling")


def test_the_page_to_label_next_may_be_one_with_an_odd_value():
    pages = [*products(range(5)), *products([5], price="Ask at the counter")]
    wrapper = unweave.learn(pages, examples={"price": tool(1)["price"]})
    assert notes_with(wrapper, "label next is product-5.html, where price is unlike the examples")


def test_the_short_form_finds_its_page_and_the_summary_goes_to_standard_error(tmp_path):
    folder = shop.save(shelves(range(4)), tmp_path / "pages")
    third = shelf_tools(2)[3]
    pairs = ["--example", f"tools.name={third['name']}", "--example", f"tools.cost={third['price']}"]
    done = shop.run("learn", folder, *pairs, "--select", "tools.by=.by", "-o", tmp_path / "shop.json")
    assert (done.returncode, done.stdout) == (0, "")
    assert "tools.cost comes from the text of span.cost." in done.stderr
    tools = [{"name": item["name"], "cost": item["price"], "by": item["maker"]} for item in shelf_tools(9)]
    assert unweave.load(tmp_path / "shop.json").extract(shelf_html(9)) == {"tools": tools}
