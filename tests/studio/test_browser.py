"""The studio from end to end, in headless Chromium."""

import csv
import re
import shutil
from pathlib import Path

import local_site
import pytest
import shop
from playwright.sync_api import expect, sync_playwright

import unweave
from unweave import Page

BOOKSHOP = Path(__file__).parents[2] / "examples" / "bookshop" / "pages"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium or google-chrome on PATH")

WORD_BOX = """(element, word) => {
  const text = [...element.querySelectorAll("*"), element].flatMap((each) => [...each.childNodes])
    .find((node) => node.data?.includes(word));
  const range = new Range();
  range.setStart(text, text.data.indexOf(word));
  range.setEnd(text, text.data.indexOf(word) + word.length);
  return range.getBoundingClientRect().toJSON();
}"""


class Studio:
    """What a person does in the studio. Each action waits for its answer."""

    def __init__(self, tab):
        self.tab = tab
        self.sample = tab.frame_locator("iframe:not(.loading)")
        self.message = tab.get_by_role("status")

    def settle(self):
        self.tab.wait_for_selector("body[aria-busy=false] #stage[aria-busy=false]")

    def click(self, locator):
        locator.click()
        self.settle()

    def press(self, name):
        self.click(self.tab.get_by_role("button", name=re.compile(f"^{name}( shop.json.*)?$")))

    def enter(self, text):
        self.tab.get_by_label("Name of the field").fill(text)
        self.tab.keyboard.press("Enter")
        self.settle()

    def turn_to(self, source):
        self.click(self.tab.locator("th.source span", has_text=source))

    def drag_over(self, selector, word):
        box, frame = self.sample.locator(selector).evaluate(WORD_BOX, word), self.tab.locator("#stage").bounding_box()
        scale = frame["width"] / self.tab.locator("iframe").evaluate("frame => frame.clientWidth")
        height = frame["y"] + scale * (box["top"] + box["height"] / 2)
        # Playwright's own drag waits for a timer in each frame, and none fires in a frame that runs no script.
        session = self.tab.context.new_cdp_session(self.tab)
        left, right = frame["x"] + scale * box["left"] + 1, frame["x"] + scale * box["right"] - 1
        for kind, x in (("mousePressed", left), ("mouseMoved", left), ("mouseMoved", right), ("mouseReleased", right)):
            session.send(
                "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": height, "button": "left", "clickCount": 1}
            )
        self.settle()

    def heading(self, name):
        return self.tab.locator("thead").get_by_text(name, exact=True)

    def cells(self, name):
        return self.tab.locator(f"td[data-at$='\"{name}\"]']")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def open_studio(start_studio, browser):
    errors = []
    with browser.new_context(viewport={"width": 1500, "height": 900}) as context:

        def opened(pages, wrapper=None):
            studio = Studio(context.new_page())
            studio.tab.on("pageerror", lambda error: errors.append(error))
            studio.tab.goto(start_studio(pages, wrapper))
            studio.settle()
            return studio

        yield opened
    assert errors == []


def test_pointing_lights_a_column_in_the_page_and_a_value_in_the_table(open_studio):
    studio = open_studio(unweave.read(BOOKSHOP))
    studio.turn_to("amos")
    studio.tab.locator("""th[data-at='["books","title"]']""").hover()
    lit = studio.sample.locator("[data-unweave-lit]")
    expect(lit).to_have_text(["Ice Out", "Notes for My Replacement", "Late Freight"])
    studio.sample.get_by_text("1941").hover()
    expect(studio.tab.locator("th.lit")).to_have_text(["born"])
    expect(studio.tab.locator("td.lit")).to_have_count(10)


def test_select_rename_delete_undo_save_and_download(open_studio, tmp_path):
    studio = open_studio(unweave.read(BOOKSHOP))
    studio.turn_to("amos")
    studio.drag_over(".facts dd:last-child", "United States")
    studio.enter("country")
    expect(studio.message).to_have_text("Added country: 10 values on 10 of 10 pages.")
    expect(studio.cells("country").filter(has_text="Japan")).to_have_text(["Japan"])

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

    studio.press("Download data")
    with studio.tab.expect_download() as download:
        studio.press("CSV")
    rows = csv.DictReader(download.value.path().read_text("utf-8").splitlines())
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
    expect(studio.cells("price")).to_have_text(prices)

    studio.press("Undo")
    expect(studio.cells("price").last).to_have_text("£1000")
    studio.click(studio.cells("price").last)
    studio.press("Pick the right one")
    studio.click(studio.sample.locator("p.price"))
    studio.press("Use this value")
    expect(studio.cells("price")).to_have_text(prices)


def test_pages_are_stepped_through_with_the_most_doubtful_first(open_studio):
    studio = open_studio([*shop.products(range(6)), *shop.products([6], price=""), *shop.shelves(range(5))])
    expect(studio.tab.locator("#doubts")).to_have_text("Worth a look: No price.")
    expect(studio.sample.locator("h1")).to_have_text(shop.tool(6)["name"])
    studio.press("Next page")
    expect(studio.sample.locator("h1")).not_to_have_text(shop.tool(6)["name"])
    studio.tab.locator("#pages").select_option(studio.tab.locator("option", has_text="shelf-2").get_attribute("value"))
    expect(studio.tab.locator(".current th.source")).to_have_text("shelf-2.html")
    expect(studio.sample.locator(".label").first).to_have_text(shop.shelf_tools(2)[0]["name"])


def test_a_page_runs_nothing_and_loads_only_what_is_turned_on(open_studio):
    with local_site.serve({"/look.css": (200, {"Content-Type": "text/css"}, "h1 { color: rgb(1, 2, 3) }")}) as site:
        extra = (
            '<link rel="stylesheet" href="/look.css"><link rel="prefetch" href="/next"><script src="/app.js"></script>'
            '<script>document.querySelector("h1").remove()</script><iframe src="/frame"></iframe>'
            """<img src="/photo.png" onerror="fetch('/beacon')"><meta http-equiv="refresh" content="0; url=/away">"""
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
        expect(studio.tab.locator("#popover .value")).to_contain_text("<img src=x")
        expect(studio.cells("maker").first).to_contain_text("<img src=x")
        expect(studio.tab.locator("img")).to_have_count(0)
        assert site.paths == []

        studio.click(studio.tab.get_by_label("Pictures and styles"))
        expect(studio.sample.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        assert set(site.paths) == {"/look.css", "/photo.png", "/paper.png"}
        secret = studio.tab.url.split("/")[3]
        assert not any(secret in request.headers.get("Referer", "") for request in site.requests)
