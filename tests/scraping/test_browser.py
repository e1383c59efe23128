"""Lists that scripts build, in a real browser."""

import shutil
import time

import pytest
from kettle_shop import (
    assert_joined,
    card,
    facts,
    in_pages,
    kettles,
    listing,
    own_pages,
    page,
    scripted_shop,
)
from local_site import serve

import unweave

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")

KETTLES = kettles(21)
FIRST = KETTLES[:6]
SCROLLING = """let next = 2, isBusy = false;
addEventListener("scroll", () => {
  if (isBusy || next > last || innerHeight + scrollY < document.body.scrollHeight - 50) return;
  isBusy = true;
  setTimeout(async () => { await append(next++); isBusy = false; }, next == 3 ? 1500 : 0);
});"""
LOAD_MORE = """let next = 2;
more.onclick = async () => { await append(next++); more.hidden = next > last; };"""
TURNING = """let shown = 0;
const turn = async () => { list.innerHTML = (await batch(++shown)).join(""); on.disabled = shown == last; };
on.onclick = turn; turn();"""
DROPPING = """(async () => {
  const all = (await Promise.all([1, 2, 3, 4].map(batch))).flat(), view = list.parentElement.appendChild(box);
  const draw = () => {
    const start = Math.floor(view.scrollTop / 250);
    list.style = `box-sizing: border-box; margin: 0; height: ${all.length * 250}px; padding-top: ${start * 250}px`;
    list.innerHTML = all.slice(start, start + 5).join("");
  };
  view.append(list); view.onscroll = draw; draw();
})();"""
AFTER_CONSENT = """for (const button of consent.querySelectorAll("button")) button.onclick = async () => {
  document.cookie = `consent=${button.innerText}; path=/`; consent.remove();
  for (let number = 1; number <= last; number++) await append(number);
};"""
CONSENT = "<div id=consent role=dialog>We use cookies. <button>Accept</button> <button>Reject</button></div>"
SHOPS = {
    "scrolling, with a slow batch": scripted_shop(KETTLES, SCROLLING, FIRST),
    "load more": scripted_shop(KETTLES, LOAD_MORE, FIRST, "<button id=more>Load more</button>"),
    "a shell whose next is a script": scripted_shop(KETTLES, TURNING, below="<button id=on>Weiter</button>"),
    "rows that are dropped": scripted_shop(
        KETTLES, DROPPING, below="<div id=box style='height:900px;overflow:auto'></div>"
    ),
}


def scrape(site, **options):
    return unweave.scrape(f"{site.url}/kettles/", delay=0, watch=lambda _: None, **options)


@pytest.mark.parametrize("kind", SHOPS)
def test_each_item_once_and_joined(kind):
    with serve(SHOPS[kind]) as site:
        rows = scrape(site)
    assert_joined(rows, KETTLES)
    assert not rows.shortfalls
    assert not [path for path in site.paths if path.endswith(".jpg")]


def test_a_next_that_is_a_form():
    pages = in_pages(KETTLES)

    def listed(number):
        form = f"<form method=post action=/turn/{number + 1}><button>Next page</button></form>"
        return listing(pages[number - 1], form if number < len(pages) else "")

    routes = {"/kettles/": listed(1), "/turn/2": listed(2), "/turn/4": listed(4), "/shown": listed(3)}
    with serve(routes | {"/turn/3": (303, {"Location": "/shown"}, "")} | own_pages(KETTLES)) as site:
        assert_joined(scrape(site), KETTLES)


def test_consent_is_refused_and_the_browser_keeps_to_the_hosts_and_the_pace():
    with serve({}) as other, serve({}) as site:
        strays = f"fetch('{other.url}/track').catch(() => {{}}); fetch('/away').catch(() => {{}});"
        site.routes |= scripted_shop(
            KETTLES, strays + AFTER_CONSENT, below=f"{CONSENT}<script src={other.url}></script>"
        )
        site.routes |= {"/away": (302, {"Location": other.url}, ""), "/robots.txt": "User-agent: *\nCrawl-delay: 0.2"}
        rows = scrape(site, details=False, headers={"X-Key": "secret"})
    assert len(list(rows)) == len(KETTLES)
    assert not other.requests
    assert other.url.removeprefix("http://") in " ".join(rows.notes)
    batches = [request for request in site.requests if request.path.startswith("/api")]
    assert {(each.headers["Cookie"], each.headers["X-Key"]) for each in batches} == {("consent=Reject", "secret")}
    assert batches[-1].time - batches[0].time >= 0.2 * (len(batches) - 1)


def test_a_consent_page_before_the_list():
    def behind_consent(path):
        has_answered = "seen=1" in site.requests[-1].headers.get("Cookie", "")
        return listing(FIRST) if has_answered else (302, {"Location": "/consent"}, "")

    routes = {
        "/kettles/": behind_consent,
        "/consent": "<p>May we set cookies?</p><form method=post action=/answer><button>Accept</button></form>",
        "/answer": (303, {"Location": "/kettles/", "Set-Cookie": "seen=1; Path=/"}, ""),
    }
    with serve(routes | own_pages(FIRST)) as site:
        assert_joined(scrape(site), FIRST)


def test_a_batch_that_fails_is_not_the_end():
    routes = SHOPS["load more"] | {f"/api?page={number}": (503, {}, "") for number in (3, 4, 5)}
    with serve(routes | {"/api?page=2": lambda path: time.sleep(1) or routes["*"](path)}) as site:
        rows = scrape(site, details=False)
    [shortfall] = rows.shortfalls
    assert "may go on after 12 items" in shortfall and "503" in shortfall


def test_items_whose_own_pages_are_shells_and_a_crawl_of_them(tmp_path):
    listed = kettles(4)
    shells = {
        each["path"]: page("Spout", f"<div id=app></div><script>app.innerHTML = `{facts(each)}`</script>")
        for each in listed
    }
    cards = "".join(map(card, listed))
    home = page("Kettles", f"<ul id=cards></ul><script>cards.innerHTML = `{cards}`</script>")
    with serve({"/kettles/": home, **shells}) as site:
        assert_joined(scrape(site), listed)
        unweave.crawl(f"{site.url}/kettles/", tmp_path / "a.warc", follow="/product/", delay=0)
    assert_joined(unweave.join(unweave.read(tmp_path / "a.warc")), listed)


def test_without_a_browser_the_error_says_how_to_get_one(monkeypatch):
    monkeypatch.setenv("UNWEAVE_BROWSER", "/nowhere/chromium")
    for kind in ("load more", "a shell whose next is a script"):
        with serve(SHOPS[kind]) as site, pytest.raises(unweave.UnweaveError, match="playwright install chromium"):
            scrape(site)


def test_no_render_says_that_the_list_goes_on():
    with serve(SHOPS["load more"]) as site:
        assert "--no-render" in scrape(site, render=False, details=False).shortfalls[0]
