"""The studio from end to end, in headless Chromium."""

import csv
from pathlib import Path

import local_site
import shop
from playwright.sync_api import expect

import unweave
from unweave import Page

BOOKSHOP = Path(__file__).parents[2] / "examples" / "bookshop" / "pages"


def test_pointing_lights_a_column_in_the_page_and_a_value_in_the_table(open_studio):
    studio = open_studio(unweave.read(BOOKSHOP))
    studio.turn_to("amos")
    studio.tab.locator("""th[data-at='["books","title"]']""").hover()
    lit = studio.sample.locator("[data-unweave-lit]")
    expect(lit).to_have_text(["Ice Out", "Notes for My Replacement", "Late Freight"])
    studio.sample.get_by_text("1941").hover()
    expect(studio.tab.locator("th.lit")).to_have_text(["born"])
    expect(studio.tab.locator("td.lit").first).to_have_text(studio.cells("born").first.text_content())


def test_select_rename_delete_undo_save_and_download(open_studio, tmp_path):
    studio = open_studio(unweave.read(BOOKSHOP))
    studio.turn_to("amos")
    studio.drag_over(".facts dd:last-child", "United States")
    studio.enter("country")
    expect(studio.message).to_have_text("Added country: 10 values on 10 of 10 pages.")
    studio.turn_to("kenji")
    expect(studio.tab.locator(".current td.changed")).to_have_text(["Japan"])

    studio.click(studio.heading("country"))
    studio.enter("born")
    expect(studio.message).to_contain_text("already a field")
    studio.enter("land")
    for name in ("biography", "books"):
        studio.click(studio.heading(name))
        studio.press("Delete")
        expect(studio.heading(name)).to_have_count(0)
    studio.tab.keyboard.press("Control+z")
    expect(studio.heading("books")).to_have_count(1)

    studio.press("Save")
    data = unweave.load(tmp_path / "shop.json").extract(BOOKSHOP / "kenji-aramoto.html")
    assert data["land"] == "Japan" and data["books"] and "biography" not in data

    rows = csv.DictReader(studio.download("CSV").splitlines())
    assert "Japan" in {value for row in rows for value in row.values()}


def test_a_list_is_built_from_nothing_by_two_clicks(open_studio):
    studio = open_studio(shop.shelves(range(3)))
    studio.press("Delete all fields")
    studio.click(studio.sample.locator(".label").nth(1))
    studio.tab.get_by_label("How many values").select_option("records")
    studio.enter("name")
    studio.click(studio.sample.locator(".cost").nth(2))
    studio.enter("price")
    prices = [tool["price"] for number in range(3) for tool in shop.shelf_tools(number)]
    expect(studio.cells("price")).to_have_text(prices)


def test_a_wrong_value_is_marked_or_the_right_one_picked(open_studio):
    struck = shop.product_html(5).replace("</h1>", '</h1><div><del class="price">£1000</del></div>')
    pages = [*shop.products(range(5)), Page(struck, source="product-5.html")]
    studio = open_studio(pages, unweave.learn(pages, selectors={"price": ".price"}))
    prices = [shop.tool(number)["price"] for number in range(6)]
    studio.click(studio.cells("price").last)
    studio.press("Wrong")
    expect(studio.cells("price").locator("div")).to_have_text(prices)

    studio.press("Undo")
    expect(studio.cells("price").locator("div").last).to_have_text("£1000")
    studio.click(studio.cells("price").last)
    studio.press("Pick the right one")
    studio.click(studio.sample.locator("p.price"))
    studio.press("Use this value")
    expect(studio.cells("price").locator("div")).to_have_text(prices)


def test_pages_are_stepped_through_with_the_most_unusual_first(open_studio):
    studio = open_studio([*shop.products(range(6)), *shop.products([6], price=""), *shop.shelves(range(5))])
    expect(studio.tab.locator("#anomalies")).to_have_text("Worth a look: No price.")
    expect(studio.sample.locator("h1")).to_have_text(shop.tool(6)["name"])
    studio.press("Next page")
    expect(studio.sample.locator("h1")).not_to_have_text(shop.tool(6)["name"])
    studio.click(studio.tab.get_by_role("tab", selected=False))
    studio.tab.locator("#pages").select_option(studio.tab.locator("option", has_text="shelf-2").get_attribute("value"))
    expect(studio.tab.locator(".current th.source")).to_have_text("shelf-2.html")
    expect(studio.sample.locator(".label").first).to_have_text(shop.shelf_tools(2)[0]["name"])


def test_a_page_runs_nothing_and_loads_only_what_is_turned_on(open_studio):
    with local_site.serve({"/look.css": (200, {"Content-Type": "text/css"}, "h1 { color: rgb(1, 2, 3) }")}) as site:
        extra = (
            '<link rel="stylesheet" href="/look.css"><link rel="prefetch" href="/next"><script src="/app.js"></script>'
            '<script>document.querySelector("h1").remove()</script><iframe src="/frame"></iframe>'
            """<img src="/photo.png" onerror="fetch('/beacon')"><meta http-equiv="refresh" content="30; url=/away">"""
            '<p style="background: url(/paper.png)"><a href="/away">Away</a></p>'
        )
        markup = "&lt;img src=x onerror=alert(1)&gt;"
        pages = [
            Page(shop.product_html(number, extra, maker=f"{markup} {number}"), url=f"{site.url}/{number}")
            for number in range(3)
        ]
        studio = open_studio(pages, unweave.learn(pages, selectors={"maker": "dd"}))
        studio.click(studio.sample.get_by_text("Away"))
        studio.click(studio.sample.locator("dd").first)
        expect(studio.tab.locator("#popover .value").first).to_contain_text("<img src=x")
        expect(studio.cells("maker").first).to_contain_text("<img src=x")
        expect(studio.tab.locator("img")).to_have_count(0)
        assert site.paths == []

        studio.click(studio.tab.get_by_label("Pictures and styles"))
        expect(studio.sample.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        assert set(site.paths) == {"/look.css", "/photo.png", "/paper.png"}
        secret = studio.tab.url.split("/")[3]
        assert not any(secret in request.headers.get("Referer", "") for request in site.requests)


def test_pictures_and_styles_come_from_the_site_while_they_are_turned_on(open_studio):
    picture = (
        200,
        {"Content-Type": "image/svg+xml"},
        '<svg xmlns="http://www.w3.org/2000/svg" width="77" height="5"/>',
    )
    routes = {
        "/look/main.css": (200, {"Content-Type": "text/css"}, '@import "more.css";'),
        "/look/more.css": (200, {"Content-Type": "text/css"}, "h1 { color: rgb(1, 2, 3) }"),
        **{f"/tools/{name}.svg": picture for name in ("plain", "lazy", "set")},
    }
    extra = (
        '<link rel="stylesheet" href="../look/main.css"><img src="plain.svg"><img data-lazy-src="lazy.svg">'
        '<picture><source srcset="set.svg 2x"><img></picture>'
    )
    with local_site.serve(routes) as site:
        studio = open_studio([Page(shop.product_html(n, extra), url=f"{site.url}/tools/{n}") for n in range(3)])
        studio.click(studio.tab.get_by_label("Pictures and styles"))
        expect(studio.sample.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        for index in range(3):
            expect(studio.sample.locator("img").nth(index)).to_have_js_property("naturalWidth", 77)
        studio.click(studio.tab.get_by_label("Pictures and styles"))
        expect(studio.sample.locator("h1")).not_to_have_css("color", "rgb(1, 2, 3)")
        assert set(site.paths) == set(routes)
