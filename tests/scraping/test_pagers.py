"""Following a list to its true end, on a real server."""

import pytest
from kettle_shop import assert_joined, cards, in_pages, kettles, listing, numbered, own_pages, shop, window
from local_site import serve

import unweave

KETTLES = kettles(27)


def scrape(routes, **options):
    with serve(routes) as site:
        return unweave.scrape(f"{site.url}/kettles/", delay=0, watch=lambda _: None, **options), site


def link(markup):
    return lambda number, last, address: markup.format(address(number + 1), address(last)) if number < last else ""


PAGERS = {
    "rel=next": (link("<a rel=next href='{}'>Onward</a>"), lambda number: f"/kettles/?after=x{number * 7919:x}"),
    "a window of numbers": (window, lambda number: f"/kettles/page/{number}/"),
    "an offset behind an arrow": (link("<a href='{}'>›</a> <a href='{}'>»</a>"), lambda n: f"/kettles/?o={n * 6 - 6}"),
    "an unknown language": (link("<a href='{}'>Lantaŭa</a> <a href='{}'>Fino</a>"), numbered),
}


@pytest.mark.parametrize("kind", PAGERS)
def test_each_item_once_and_joined_with_no_needless_request(kind):
    rows, site = scrape(shop(KETTLES, *PAGERS[kind]))
    assert_joined(rows, KETTLES)
    assert not rows.shortfalls
    assert len(site.paths) == len(set(site.paths)) == 5 + len(KETTLES)


def test_a_pinned_item_and_a_pager_that_starts_anew_give_no_second_row():
    routes = own_pages(KETTLES)
    for number, shown in enumerate(in_pages(KETTLES[1:]), 1):
        pinned = KETTLES[0] | {"path": f"{KETTLES[0]['path']}?from={number}"}
        routes[numbered(number)] = listing([pinned, *shown], f"<a href='{numbered(number % 5 + 1)}'>Next</a>")
    routes |= {"/kettles/": routes[numbered(1)], f"{KETTLES[0]['path']}?from=1": routes[KETTLES[0]["path"]]}
    rows, _ = scrape(routes)
    assert_joined(rows, [KETTLES[0] | {"path": "?from=1"}, *KETTLES[1:]])


@pytest.mark.parametrize("pager", [window(3, 5), ""], ids=["with its pager", "without"])
def test_an_empty_page_is_not_the_end(pager):
    rows, _ = scrape(shop(KETTLES) | {numbered(3): listing([], f"<p>Nothing here.</p>{pager}")})
    assert_joined(rows, KETTLES[:12] + KETTLES[18:])


@pytest.mark.parametrize("beyond", [(404, {}, ""), "empty"])
def test_a_pager_that_always_offers_more(beyond):
    def offer(number, *_):
        return f"<a href='{numbered(number + 1)}'>Next</a>"

    def empty(path):
        return listing([], offer(int(path.rpartition("=")[2]))) if "page=" in path else (404, {}, "")

    rows, site = scrape(shop(KETTLES, offer) | {"*": empty if beyond == "empty" else beyond})
    assert_joined(rows, KETTLES)
    assert len(site.paths) <= 5 + len(KETTLES) + 4


def test_the_next_category_is_not_the_next_page():
    routes = shop(KETTLES, link("<a rel=next href='{}'>Next</a>"))
    routes[numbered(5)] = listing(KETTLES[24:], "<a rel=next href=/toasters/>Next</a>")
    rows, site = scrape(routes)
    assert_joined(rows, KETTLES)
    assert "/toasters/" not in site.paths


@pytest.mark.parametrize("heading", ["Similar items", "Aliaj varoj"])
def test_items_that_pad_the_last_page_are_no_results(heading):
    others = kettles(32)[27:]
    routes = shop(KETTLES) | own_pages(others)
    routes[numbered(5)] = listing(KETTLES[24:], f"<h2>{heading}</h2>{cards(others)}{window(5, 5)}")
    rows, _ = scrape(routes)
    assert_joined(rows, KETTLES)
    assert numbered(5) in rows.notes[0]


@pytest.mark.parametrize("statement", ["Showing 1–6 of 1,200", "<b>1200</b> kettles", "1.200 Treffer"])
def test_a_capped_pager_falls_short_of_the_stated_total(statement):
    rows, _ = scrape(shop(KETTLES, above=f"<p>{statement}</p>"), details=False)
    assert len(list(rows)) == len(KETTLES)
    [shortfall] = rows.shortfalls
    assert "total of 1,200, but its pages gave 27 items" in shortfall


def test_other_numbers_are_no_total():
    above = "<p>Page 1 of 50</p><p>48 items per page</p><p>From £20 to £90</p><label>Steel (99)</label>"
    assert not scrape(shop(KETTLES, above=above), details=False)[0].shortfalls


def test_a_list_page_that_fails_is_a_problem_and_the_list_goes_on():
    rows, _ = scrape(shop(KETTLES) | {numbered(3): (500, {}, "")})
    *joined, failed = rows
    assert_joined(joined, KETTLES[:12] + KETTLES[18:])
    assert (failed.source.endswith(numbered(3)), failed.data, failed.problems[0].code) == (True, None, "http_status")
    assert not rows.is_complete


def test_the_limit_is_said():
    with serve(shop(KETTLES)) as site, pytest.warns(UserWarning, match="limit of 8 items"):
        assert_joined(unweave.scrape(f"{site.url}/kettles/", delay=0, limit=8), KETTLES[:8])
