"""The editing model, without HTTP."""

from pathlib import Path

import pytest
import shop

import unweave
from unweave import Page, UnweaveError
from unweave.studio import open_workbench
from unweave.studio.cells import Place
from unweave.studio.edits import Add, Correct, Delete, Keep, Move, Reject, Rename
from unweave.studio.picking import Selection
from unweave.studio.view import pick_of, state_of

BOOKSHOP = Path(__file__).parents[2] / "examples" / "bookshop" / "pages"


def opened(pages, wrapper=None):
    return open_workbench(pages, wrapper)[0]


def page_named(bench, name):
    return next(page for page, document in enumerate(bench.documents) if name in document.page.source)


def clicked(bench, page, selector, index=0, part=""):
    """The place of an element's text, or of a `part` of it."""
    tree = bench.document(page).tree
    element = tree.select(selector)[index]
    node = list(tree.iter_elements()).index(element)
    return bench.pick(page, node).offers(Selection(node, part))[0].place


def table(bench):
    return {document.page.source: bench.verdict(page).data for page, document in enumerate(bench.documents)}


def extracted(pages, wrapper):
    return {result.source: result.data for result in unweave.extract(pages, wrapper)}


def with_prices(*, struck=()):
    """Product pages, and a wrapper whose rule for the price falls for a price that is struck out."""
    old = '<div class="offers"><del class="price">£1000</del></div>'
    pages = [
        Page(shop.product_html(number).replace("</h1>", "</h1>" + old * (number in struck)), source=f"{number}.html")
        for number in range(8)
    ]
    return pages, unweave.learn(pages, selectors={"price": ".price"})


@pytest.fixture
def books():
    return opened(unweave.read(BOOKSHOP))


def test_the_table_starts_as_the_method_without_labels_fills_it(books):
    assert table(books) == extracted(unweave.read(BOOKSHOP), None)
    assert not books.has_unsaved_edits


def test_a_click_adds_a_field_and_leaves_the_others_as_they_are(books):
    page = page_named(books, "amos")
    before, rules = table(books), books.sheet(page).template.fields
    outcome = books.edit(page, Add(clicked(books, page, ".facts dd", -1, "United States"), "country"))
    assert outcome.message == "Added country: 10 values on 10 of 10 pages."
    assert books.verdict(page_named(books, "kenji")).data["country"] == "Japan"
    assert [field.rule for field in books.sheet(page).template.fields if field.name != "country"] == [
        field.rule for field in rules
    ]
    books.edit(page, Delete([("country",)]))
    assert table(books) == before
    assert books.wrapper().examples == ()


def test_a_click_joins_the_innermost_list_around_it(books):
    page, before = page_named(books, "amos"), table(books)
    books.edit(page, Delete([("books", "editions", "format")]))
    outcome = books.edit(page, Add(clicked(books, page, "tbody td:first-child", 3), "format"))
    assert outcome.path == ("books", "editions", "format")
    assert table(books) == before


def test_one_click_gives_a_list_of_single_values(books):
    page, before = page_named(books, "amos"), table(books)
    books.edit(page, Delete([("books", "genres")]))
    books.edit(page, Add(clicked(books, page, ".genres li", 2), "genres", "many"))
    assert table(books) == before


def test_a_table_can_be_built_from_nothing():
    bench = opened(shop.shelves(range(4)))
    bench.edit(0, Keep([]))
    with pytest.raises(UnweaveError, match="no fields"):
        bench.wrapper()
    bench.edit(0, Add(clicked(bench, 0, ".label", 1), "name", "records", "tools"))
    bench.edit(0, Add(clicked(bench, 0, ".cost", 4), "price"))
    [unseen] = shop.shelves([9])
    wanted = [{"name": tool["name"], "price": tool["price"]} for tool in shop.shelf_tools(9)]
    assert bench.wrapper().extract(unseen) == {"tools": wanted}


def test_one_page_that_teaches_nothing_opens_with_an_empty_table():
    bench = opened([Page("<h1>Amber Kettle</h1><p class='price'>£5</p>")])
    assert state_of(bench, 0)["columns"] == []
    bench.edit(0, Add(clicked(bench, 0, "p"), "price"))
    assert bench.wrapper().extract("<h1>Keen Rasp</h1><p class='price'>£7</p>") == {"price": "£7"}


def test_a_click_finds_a_record_that_is_a_run_of_siblings():
    def glossary(number):
        return "".join(
            f"<dt>{tool['name']}</dt><dd><i>{tool['story'][:40]}</i> <b>{tool['price']}</b></dd>"
            for tool in shop.shelf_tools(number)
        )

    bench = opened([Page(f"<h1>Tools</h1><dl>{glossary(number)}</dl>") for number in range(4)])
    before = table(bench)
    place = clicked(bench, 0, "b", 3)
    [cell] = pick_of(bench, 0, Selection(place.node))["cells"]
    list_name, position, name = cell["at"]
    assert position == 3
    bench.edit(0, Delete([(list_name, name)]))
    bench.edit(0, Add(place, name))
    assert table(bench) == before


@pytest.mark.parametrize(
    ("selector", "path"),
    [
        ("td:nth-child(3)", ("books", "editions", "isbn")),
        ("dd:last-child", ("home_town",)),
        (".biography", ("biography",)),
    ],
)
def test_a_name_is_suggested_by_a_column_a_label_or_a_class(books, selector, path):
    page = page_named(books, "amos")
    books.edit(page, Delete([path]))
    assert pick_of(books, page, Selection(clicked(books, page, selector).node))["offers"][0].name == path[-1]


def test_a_link_is_offered_beside_its_text(books):
    page = page_named(books, "amos")
    offers = pick_of(books, page, Selection(clicked(books, page, "h3 a").node))["offers"]
    assert {offer.kind: offer.place.value for offer in offers} == {
        "text": "Ice Out",
        "link": "https://bookshop.example/books/ice-out",
    }


@pytest.mark.parametrize("is_picked", [False, True])
def test_a_wrong_value_is_put_right_on_all_pages_like_it(is_picked):
    bench = opened(*with_prices(struck=(3, 5)))
    assert bench.verdict(3).data["price"] == "£1000"
    edit = Correct(("price",), clicked(bench, 3, "p.price")) if is_picked else Reject(("price",))
    assert bench.edit(3, edit).message == "Learned price again: 2 cells changed on 2 pages."
    assert [data["price"] for data in table(bench).values()] == [shop.tool(number)["price"] for number in range(8)]


def test_a_wrong_value_in_a_record_is_put_right():
    old = '<del class="cost">£1000</del><span class="cost">'
    pages = shop.shelves(range(1, 5))
    pages.insert(0, Page(shop.shelf_html(0).replace('<span class="cost">', old, 1), source="shelf-0.html"))
    example = {"source": "shelf-1.html", "data": {"tools": [{"name": tool["name"]} for tool in shop.shelf_tools(1)]}}
    bench = opened(pages, unweave.learn(pages, examples=[example], selectors={"tools.price": ".cost"}))
    assert bench.verdict(0).data["tools"][0]["price"] == "£1000"
    bench.edit(0, Reject(("tools", 0, "price")))
    assert [tool["price"] for tool in bench.verdict(0).data["tools"]] == [tool["price"] for tool in shop.shelf_tools(0)]


def test_a_cell_can_be_told_to_be_empty():
    pages = shop.products(range(6))
    teaser = '<aside><del class="price">£1000</del></aside>'
    pages.append(Page(shop.product_html(6, teaser, price=""), source="product-6.html"))
    bench = opened(pages, unweave.learn(pages, selectors={"price": ".price"}))
    bench.edit(6, Correct(("price",), None))
    assert [bool(data["price"]) for data in table(bench).values()] == [True] * 6 + [False]


def test_a_later_click_overrules_an_earlier_one():
    bench = opened(shop.products(range(6)))
    bench.edit(0, Add(clicked(bench, 0, "h1"), "who"))
    bench.edit(1, Correct(("who",), clicked(bench, 1, "dd")))
    assert [data["who"] for data in table(bench).values()] == shop.MAKERS[:6]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Add(Place(20, "Not on this page at all"), "ghost"), "is not on"),
        (Add(Place(10**6, "x"), "ghost"), "no such element"),
        (Rename(("born",), "biography"), "already a field"),
        (Rename(("born",), " "), "needs a name"),
        (Delete([("ghost",)]), "no field"),
        (Move(("ghost",), 0), "no field"),
        (Reject(("books", 99, "title")), "no longer"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why_and_changes_nothing(books, edit, message):
    before = books.wrapper().dumps()
    with pytest.raises(UnweaveError, match=message):
        books.edit(0, edit)
    assert (books.wrapper().dumps(), books.can_undo) == (before, False)


def test_undo_and_redo_go_through_every_state(books):
    states = [books.wrapper().dumps()]
    for edit in (Rename(("born",), "year"), Add(clicked(books, 0, "h1"), "who"), Delete([("books",)])):
        books.edit(0, edit)
        states.append(books.wrapper().dumps())
    books.mark_saved()
    for state in reversed(states[:-1]):
        books.undo(0)
        assert books.wrapper().dumps() == state
    assert books.has_unsaved_edits and not books.can_undo
    for state in states[1:]:
        books.redo(0)
        assert books.wrapper().dumps() == state
    assert not books.has_unsaved_edits


def test_a_saved_wrapper_extracts_and_learns_again_like_any_other(books, tmp_path):
    page = page_named(books, "amos")
    books.edit(page, Add(clicked(books, page, ".facts dd", -1, "United States"), "country"))
    books.edit(page, Add(clicked(books, page, "tbody td:nth-child(2)", part="2001"), "year"))
    for edit in (Rename(("books",), "works"), Rename(("country",), "land"), Delete([("biography",)])):
        books.edit(page, edit)
    books.wrapper().save(tmp_path / "shop.json")
    saved, pages = unweave.load(tmp_path / "shop.json"), unweave.read(BOOKSHOP)
    assert books.verdict(page).data["works"][2]["editions"][1]["year"] == "2016"
    assert extracted(pages, saved) == table(books)
    assert extracted(pages, unweave.learn(pages, previous=saved)) == table(books)
    assert opened(pages, saved).wrapper().dumps() == saved.dumps()


def test_the_examples_of_a_wrapper_follow_a_field_that_was_renamed_in_its_file():
    pages = shop.products(range(5))
    text = unweave.learn(pages, examples={"cost": shop.tool(2)["price"]}).dumps()
    bench = opened(pages, unweave.Wrapper.loads(text.replace('"name": "cost"', '"name": "price"')))
    bench.edit(0, Add(clicked(bench, 0, "h1"), "cost"))
    again = unweave.learn(pages, previous=bench.wrapper())
    assert again.extract(pages[4]) == {"price": shop.tool(4)["price"], "cost": shop.tool(4)["name"]}


def test_each_template_has_its_own_table_and_other_pages_have_none():
    pages = [*shop.products(range(6)), *shop.shelves(range(6)), Page(shop.BOT_WALL.format(1), source="wall.html")]
    bench = opened(pages)
    product, shelf, wall = (page_named(bench, name) for name in ("product", "shelf", "wall"))
    untouched = bench.sheet(shelf)
    bench.edit(product, Add(clicked(bench, product, "h1"), "called"))
    assert bench.sheet(shelf) is untouched
    assert table(bench) == extracted(pages, bench.wrapper())
    assert bench.groups[-1] == [wall]
    with pytest.raises(UnweaveError, match="fits no template"):
        bench.edit(wall, Add(clicked(bench, wall, "h2"), "title"))


def test_a_page_that_lacks_a_usual_value_comes_first():
    bench = opened([*shop.products(range(7)), *shop.products([7], price="")])
    assert bench.unusual_first(bench.groups[0])[0] == 7
    assert [anomaly.reason for anomaly in bench.anomalies(7)] == ["No price."]


def test_a_large_input_is_sampled_but_keeps_the_pages_of_its_examples():
    pages = shop.products(range(70))
    examples = [
        {"source": f"product-{number}.html", "data": {"name": shop.tool(number)["name"]}} for number in range(9)
    ]
    bench, notes = open_workbench(pages, unweave.learn(pages[:9], examples=examples))
    assert {example["source"] for example in examples} <= table(bench).keys()
    assert notes == [f"Showing {len(bench.documents)} of 70 pages. A download has all of them."]


def test_a_wrapper_of_another_method_or_site_is_refused():
    pages = shop.products(range(3))
    with pytest.raises(UnweaveError, match="default method"):
        opened(pages, unweave.learn(pages, method="match"))
    with pytest.raises(UnweaveError, match="None of these pages fits"):
        opened(unweave.read(BOOKSHOP), unweave.learn(pages))


def test_a_thread_is_built_by_clicks_and_keeps_its_numbers():
    def comments(number, depth=0):
        tools = shop.shelf_tools(number, 3 - depth)
        items = (
            f'<li class="comment"><b class="who">{tool["maker"]}</b><p class="said">{tool["story"]}</p>'
            f"{comments(7 * number + 1, depth + 1) if index == 0 and depth < 2 else ''}</li>"
            for index, tool in enumerate(tools)
        )
        return f'<ul class="comments">{"".join(items)}</ul>'

    bench = opened([Page(shop.framed("Talk", comments(number))) for number in range(4)])
    bench.edit(0, Keep([]))
    bench.edit(0, Add(clicked(bench, 0, ".said"), "said", "records", "comments"))
    bench.edit(0, Add(clicked(bench, 0, ".who", 1), "who"))
    found = bench.verdict(1).data["comments"]
    assert [each["depth"] for each in found] == [0, 1, 2, 1, 0, 0] and all(each["who"] for each in found)
    with pytest.raises(UnweaveError, match="cannot be changed"):
        bench.edit(0, Reject(("comments", 1, "depth")))
