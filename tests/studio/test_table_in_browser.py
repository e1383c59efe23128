"""The table and the saving of the studio, in headless Chromium."""

import csv
import json
from pathlib import Path

import shop
from playwright.sync_api import expect

import unweave
from unweave import Page

SELECTORS = {"name": "h1", "price": ".price", "maker": "dd", "story": ".story"}


def products_with_four_fields():
    pages = shop.products(range(4))
    return pages, unweave.learn(pages, examples={"name": shop.tool(0)["name"]}, selectors=SELECTORS)


def test_several_columns_are_kept_or_deleted_at_once(open_studio):
    studio = open_studio(*products_with_four_fields())
    studio.tab.get_by_label("Select name").check()
    studio.heading("maker").click(modifiers=["Shift"])
    studio.press("Keep only these")
    expect(studio.headings).to_have_text(["name", "price", "maker"])
    for name in ("name", "maker"):
        studio.heading(name).click(modifiers=["Control"])
    studio.press("Delete these")
    expect(studio.headings).to_have_text(["price"])
    studio.press("Undo")
    expect(studio.headings).to_have_text(["name", "price", "maker"])


def test_a_column_is_moved_by_dragging_or_from_its_menu(open_studio, tmp_path):
    studio = open_studio(*products_with_four_fields())
    maker, name = (studio.heading(each).bounding_box() for each in ("maker", "name"))
    studio.drag(maker["x"] + maker["width"] - 3, name["x"], maker["y"] + 5)
    expect(studio.headings).to_have_text(["maker", "name", "price", "story"])
    studio.click(studio.heading("price"))
    studio.press("Move right")
    studio.press("Save")
    assert list(unweave.load(tmp_path / "shop.json").extract(shop.product_html(9))) == [
        "maker",
        "name",
        "story",
        "price",
    ]


def test_every_row_is_reached_by_scrolling(open_studio):
    pages = [Page(shop.shelf_html(number, 70), source=f"shelf-{number}.html") for number in range(3)]
    example = {"source": "shelf-0.html", "data": {"tools": [{"name": tool["name"]} for tool in shop.shelf_tools(0)]}}
    studio = open_studio(pages, unweave.learn(pages, examples=[example]))
    names = [tool["name"] for number in range(3) for tool in shop.shelf_tools(number, 70)]
    assert studio.cells("name").count() < len(names)
    while studio.tab.evaluate("table.scrollTop + table.clientHeight < table.scrollHeight - 1"):
        studio.tab.evaluate("table.scrollBy(0, table.clientHeight), new Promise(requestAnimationFrame)")
        studio.settle()
    expect(studio.cells("name")).to_have_text(names)


def test_a_csv_is_the_table_of_the_tab_with_its_inner_lists(open_studio):
    books = list(unweave.read(Path(__file__).parents[2] / "examples" / "bookshop" / "pages"))[:4]
    studio = open_studio([*shop.products(range(8)), *books])
    studio.click(studio.tab.get_by_role("tab").filter(has_text="4"))
    rows = list(csv.DictReader(studio.download("CSV").splitlines()))
    assert {row["source"] for row in rows} == {page.source for page in books}
    assert len(rows[0]) == studio.headings.count() + len(["source", "problems"])
    isbns = studio.cells("isbn").all_text_contents()
    assert len(isbns) > 5 and set(isbns) <= {row["isbn"] for row in rows}


def test_a_csv_has_a_second_list_in_its_cells(open_studio):
    def page(number):
        makers = "".join(f"<p><b>{name}</b> <i>{len(name)}</i></p>" for name in shop.MAKERS[number : number + 3])
        return Page(shop.shelf_html(number).replace("</main>", f"<div>{makers}</div></main>"), source=f"{number}.html")

    data = {
        "tools": [{"name": tool["name"]} for tool in shop.shelf_tools(0)],
        "staff": [{"who": name, "age": str(len(name))} for name in shop.MAKERS[:3]],
    }
    pages = [*map(page, range(4))]
    studio = open_studio(pages, unweave.learn(pages, examples=[{"source": "0.html", "data": data}]))
    rows = list(csv.DictReader(studio.download("CSV").splitlines()))
    assert [row["name"] for row in rows[-6:]] == [tool["name"] for tool in shop.shelf_tools(3)]
    assert json.loads(rows[-1]["staff_who"]) == shop.MAKERS[3:6]


def test_saving_over_another_file_asks_first(open_studio, tmp_path):
    (tmp_path / "shop.json").write_text("mine")
    studio = open_studio(*products_with_four_fields())
    studio.press("Save")
    expect(studio.tab.get_by_role("dialog")).to_contain_text("Replace it?")
    assert (tmp_path / "shop.json").read_text() == "mine"
    studio.press("Replace")
    assert unweave.load(tmp_path / "shop.json").templates

    (tmp_path / "shop.json").write_text("mine again")
    studio.press("Save")
    studio.press("Save as shop-2.json")
    assert (tmp_path / "shop.json").read_text() == "mine again" and unweave.load(tmp_path / "shop-2.json").templates


def test_a_double_click_on_add_is_one_click(open_studio):
    studio = open_studio(*products_with_four_fields())
    for name, is_slow in (("quick", False), ("slow", True)):
        studio.click(studio.sample.locator("dd").last)
        studio.tab.get_by_label("Name of the field").fill(name)
        studio.tab.get_by_role("button", name="Add", exact=True).hover()
        for count in (1, 2):
            studio.tab.mouse.down(click_count=count)
            studio.tab.mouse.up(click_count=count)
            if is_slow or count == 2:
                studio.settle()
        expect(studio.message).to_contain_text(f"Added {name}:")
        expect(studio.tab.get_by_role("dialog")).to_be_hidden()


def test_a_column_that_is_left_out_is_one_click_away_or_found_by_name(open_studio):
    pages = shop.products(range(6))
    studio = open_studio(pages, unweave.learn(pages, examples={"name": shop.tool(0)["name"]}))
    studio.press("Add a column")
    offered = studio.tab.locator(".columns button")
    expect(offered.filter(has_text=shop.tool(0)["name"])).to_have_count(0)
    studio.click(offered.filter(has_text=shop.MAKERS[0]))
    expect(studio.tab.locator("td.changed")).to_have_text(shop.MAKERS[:6])

    studio.press("Add a column")
    studio.tab.get_by_label("Find a column").fill("price")
    studio.tab.keyboard.press("Enter")
    expect(studio.cells("price")).to_have_text([shop.tool(number)["price"] for number in range(6)])
