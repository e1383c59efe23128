"""A click means its place, on pages where its value alone would mislead. In headless Chromium."""

import shop
from playwright.sync_api import expect

import unweave
from unweave import Page

PAGES = range(5)


def pages_of(markup, url=None):
    return [Page(shop.framed("Ironmongery", markup(n)), source=f"{n}.html", url=url) for n in PAGES]


def emptied(open_studio, pages):
    studio = open_studio(pages)
    studio.turn_to("0.html")
    studio.press("Delete all fields")
    return studio


def column(studio, name):
    return studio.cells(name).locator("div")


def test_a_list_gets_its_link_and_a_value_from_the_row_below(open_studio):
    def link(number, index):
        # On the first page a story leads to its own discussion, as the other links of its second row do.
        return f"https://tools.example/{number}/{index}" if number else f"https://news.example/talk/0-{index}"

    def markup(number):
        rows = (
            f'<tr class="story"><td>{index + 1}.</td><td><span><a href="{link(number, index)}">{tool["name"]}</a>'
            f'</span></td></tr><tr><td></td><td class="meta"><span>{tool["weight"]} votes</span> '
            f'<a class="talk" href="/talk/{number}-{index}">discuss</a></td></tr><tr class="gap"></tr>'
            for index, tool in enumerate(shop.shelf_tools(number, 4))
        )
        return f"<table>{''.join(rows)}</table>"

    studio = emptied(open_studio, pages_of(markup, "https://news.example/"))
    studio.add(studio.sample.locator(".story a").nth(1), "title")
    studio.add(studio.sample.locator(".story a").nth(1), "url", kind="link")
    studio.drag_over(".meta span >> nth=2", shop.shelf_tools(0)[2]["weight"])
    studio.enter("votes")
    rows = [row.split(",")[1:-1] for row in studio.download("CSV").splitlines()[1:]]
    tools = [(number, *each) for number in PAGES for each in enumerate(shop.shelf_tools(number, 4))]
    assert rows == [[tool["name"], link(number, index), tool["weight"]] for number, index, tool in tools]


def test_a_selected_number_is_not_taken_from_elsewhere(open_studio):
    def markup(number):
        return (
            f'<p>Showing <b id="from">{20 * number + 1}</b></p><h1>{shop.tool(number)["name"]}</h1>'
            f'<ul class="pager"><li class="current">Sheet {number + 1} of 15</li><li><a href="#">next</a></li></ul>'
        )

    studio = emptied(open_studio, pages_of(markup))
    studio.drag_over(".current", "1")
    studio.enter("page")
    expect(column(studio, "page")).to_have_text(["1", "2", "3", "4", "5"])


def test_a_selected_part_is_that_part_on_every_page(open_studio):
    wins, entries = [3, 12, 1, 40, 7], [3, 25, 9, 61, 18]
    styles = ["Modern, Regional", "Nordic", "Grill, Seafood", "Street Food", "Creative"]

    def markup(number):
        return (
            f'<h1>{shop.NOUNS[number]}</h1><p id="prizes">{wins[number]} wins &amp; {entries[number]} entries</p>'
            f'<p id="kind" style="text-transform: uppercase">{"€" * (1 + number % 3)} · {styles[number]}</p>'
        )

    studio = emptied(open_studio, pages_of(markup))
    studio.drag_over("#prizes", "3", last=True)
    studio.enter("entries")
    expect(column(studio, "entries")).to_have_text([*map(str, entries)])
    studio.drag_over("#kind", styles[0])
    studio.enter("style")
    expect(column(studio, "style")).to_have_text(styles)


def test_mending_a_cell_changes_only_wrong_ones_and_marks_them(open_studio):
    def markup(number):
        tool = shop.tool(number)
        if number == 3:
            return f'<h1>{tool["name"]}</h1><p class="price">Sold in sets</p><p class="deal">{tool["price"]}</p>'
        return f'<h1>{tool["name"]}</h1><p class="price">{tool["price"]}</p><p>Was £{number}00</p>'

    pages = pages_of(markup)
    studio = open_studio(pages, unweave.learn(pages, selectors={"cost": ".price"}))
    studio.click(studio.cells("cost").nth(3))
    studio.press("Pick the right one")
    studio.click(studio.sample.locator(".deal"))
    studio.press("Use this value")
    expect(column(studio, "cost")).to_have_text([shop.tool(number)["price"] for number in PAGES])
    expect(studio.tab.locator("td.changed del")).to_have_text(["Sold in sets"])
    studio.turn_to("0.html")
    studio.press("1 cell changed")
    expect(studio.tab.locator(".current td.changed.chosen")).to_have_count(1)
    studio.press("Undo")
    expect(studio.tab.locator("td.changed div")).to_have_text(["Sold in sets"])


def test_several_values_are_those_of_the_clicked_list_alone(open_studio):
    def makers(number):
        return shop.MAKERS[number : number + 2 + number % 2]

    def markup(number):
        lists = {"Makers": makers(number), "Sellers": shop.MAKERS[: 2 + number][::-1], "Uses": shop.NOUNS[number:][:3]}
        rows = (
            f'<div class="row"><b>{label}</b><ul>{"".join(f"<li><a>{item}</a></li>" for item in items)}</ul></div>'
            for label, items in lists.items()
        )
        return f"<h1>{shop.tool(number)['name']}</h1>{''.join(rows)}"

    studio = emptied(open_studio, pages_of(markup))
    studio.add(studio.sample.locator(".row a").nth(1), "makers", "many")
    expect(column(studio, "makers")).to_have_text([" ".join(makers(number)) for number in PAGES])


def test_a_value_in_a_list_is_first_offered_as_a_field_of_its_records(open_studio):
    studio = emptied(open_studio, shop.shelves(PAGES))
    studio.click(studio.sample.locator(".cost").nth(2))
    expect(studio.tab.get_by_label("How many values")).to_have_value("records")
    studio.enter("price")
    expect(studio.message).to_contain_text("30 values on 5 of 5 pages")


def test_a_page_without_its_style_sheet_is_legible_and_its_photos_can_be_picked(open_studio):
    def markup(number):
        return (
            '<link rel="stylesheet" href="/light-text.css"><style>body { background: #000 }'
            ".poster { position: relative; width: 90px; height: 90px } .poster a { position: absolute; inset: 0 }"
            "img { width: 90px; height: 90px; pointer-events: none } #cookies { position: fixed; inset: 0 }</style>"
            f'<h1>{shop.tool(number)["name"]}</h1><p id="plain">Forged by hand</p><div id="cookies">Agree</div>'
            f'<div class="poster"><img src="/photos/{number}.jpg"><a href="/gallery"></a></div>'
        )

    studio = emptied(open_studio, pages_of(markup, "https://shop.example/"))
    expect(studio.sample.locator("#plain")).to_have_css("color", "rgb(242, 242, 242)")
    studio.add(studio.sample.locator(".poster a"), "photo")
    expect(column(studio, "photo")).to_have_text([f"https://shop.example/photos/{number}.jpg" for number in PAGES])
