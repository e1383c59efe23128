"""What a crawl must not leak, lose or mistake."""

import gzip
import time
from itertools import pairwise
from urllib.parse import quote

import pytest
from local_site import links, serve

import unweave
from unweave.sources.crawler import page_key, read_cookies, read_urls, signs_out

SIGN_IN = "<title>Sign in</title><form><input name=user><input type=password></form><a href=/help>Help</a>"
XML = {"Content-Type": "application/xml"}


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "site.warc.gz"


def contents(archive, site):
    return {page.source.removeprefix(site.url): page.problem and page.problem.code for page in unweave.read(archive)}


def test_sitemaps_of_every_form_on_a_server_that_gets_no_credentials(archive):
    with serve({"*": "<p>a"}) as site, serve({}) as other:
        other.routes |= {
            "/a.txt": (200, {"Content-Type": "text/plain"}, f"\ufeff{site.url}/text\r\n\r\n{site.url}/a.png\r\n"),
            "/a.rss": (200, XML, f"<rss><channel><item><link>{site.url}/rss</link></item></channel></rss>"),
            "/a.gz": (
                200,
                XML,
                gzip.compress(f'<feed><entry><link href="{site.url}/atom"/></entry></feed>'.encode()),
            ),
        }
        sitemaps = [other.url + path for path in other.routes]
        unweave.crawl(site.url, archive, sitemaps=sitemaps, cookies={"id": "1"}, headers={"X-Key": "2"}, delay=0)
    assert site.paths == ["/", "/text", "/a.png", "/rss", "/atom"]
    assert site.requests[-1].headers["Cookie"] == "id=1"
    assert [request.path for request in other.requests if {"Cookie", "X-Key"} & set(request.headers)] == []


def test_links_are_asked_for_as_a_browser_would_and_errors_of_any_type_count(archive):
    city = "/list?city=" + quote("Москва", encoding="cp1251")
    home = links("/list?city=Москва", "/wiki/Node.js", "/wiki/File:A.png", "/a.png", "/busy", "/a;jsessionid=1", "/a")
    routes = {
        "/": (200, {"Content-Type": "text/html; charset=windows-1251"}, home.encode("cp1251")),
        "/busy": (503, XML, "<Error/>"),
        "*": (200, {"Content-Security-Policy": "a " * 20_000}, "<p>a"),
    }
    with serve(routes) as site:
        unweave.crawl(site.url, archive, delay=0)
    good = ["/", city, "/wiki/Node.js", "/wiki/File:A.png", "/a;jsessionid=1"]
    assert contents(archive, site) == dict.fromkeys(good) | {"/busy": "http_status"}


def test_a_page_that_only_forwards_or_frames_is_not_the_content(archive):
    routes = {
        "/": '<meta http-equiv="Refresh" content="0; URL=\'script\'"><p>One moment',
        "/script": '<script>window.location.replace("/header")</script>',
        "/header": (200, {"Refresh": "5; url=/frames"}, "<p>We have moved"),
        "/frames": "<frameset><frame name=main src=/inline><frame name=menu src=/menu></frameset>",
        "/inline": "<iframe src=/content></iframe>",
        "/content": "<meta http-equiv=refresh content=300><h1>Kettles</h1><iframe src=/video></iframe>",
        "/menu": "<p>Menu",
    }
    with serve(routes) as site:
        unweave.crawl(site.url, archive, delay=0)
    assert contents(archive, site) == {"/content": None, "/menu": None}


@pytest.mark.parametrize(
    ("night", "reason"),
    [
        ({"/": links("/a", "/b", "/c"), "*": (503, {}, "Down")}, "3 of 4 pages failed"),
        ({"/login": SIGN_IN, "*": (302, {"Location": "/login"}, "")}, "redirects to a sign-in page"),
        ({"*": SIGN_IN}, "asks to sign in"),
    ],
)
def test_a_bad_night_leaves_the_good_archive(archive, night, reason):
    archive.write_text("earlier")
    with serve({"/robots.txt": "", **night}) as site, pytest.raises(unweave.BadRunError, match=reason) as caught:
        unweave.crawl(site.url, archive, cookies={"id": "expired"}, delay=0)
    assert archive.read_text() == "earlier"
    assert any(page.problem for page in unweave.read(caught.value.path))


def test_pages_for_members_or_broken_ones_do_not_block_the_rest(archive):
    members, broken = [f"/m{n}" for n in range(12)], [f"/b{n}" for n in range(12)]
    routes = {"/": links(*members, *broken, "/open"), "/open": "<p>a"}
    with serve(routes | dict.fromkeys(members, (403, {}, "")) | dict.fromkeys(broken, (500, {}, ""))) as site:
        with pytest.raises(unweave.UnweaveError, match=r"in a row failed.*resume"):
            unweave.crawl(site.url, archive, delay=0)
        assert "/b0" in site.paths
        assert unweave.crawl(site.url, archive, delay=0).saved == 2


def test_crawl_delay_holds_between_retries(archive):
    routes = {"/robots.txt": "User-agent: *\nCrawl-delay: 0.2", "/": links("/a"), "/a": (503, {}, "")}
    with serve(routes) as site:
        unweave.crawl(site.url, archive, delay=0)
    times = [request.time for request in site.requests]
    assert len(times) == 5
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.2


def test_a_browsers_cookies_go_to_their_own_site_and_no_link_signs_out(archive, tmp_path):
    cookies = tmp_path / "cookies.txt"
    cookies.write_text(
        "# Netscape HTTP Cookie File\n"
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tmine\n"
        "127.0.0.1\tFALSE\t/\tFALSE\t1\told\tgone\n"
        f".bank.example\tTRUE\t/\tFALSE\t{time.time() + 999}\tbank\tsecret\n"
    )
    home = links("/user_logout.php", "/leave", "/a") + "<a href='/u?do=7'>Abmelden</a>"
    with serve({"/": home, "/leave": (302, {"Location": "/logout"}, ""), "/a": "<p>a"}) as site:
        (tmp_path / "urls.txt").write_text(f"\ufeffurl\r\n{site.url}/\r\n\r\n# later\r\n")
        unweave.crawl(tmp_path / "urls.txt", archive, cookies=cookies, delay=0)
    assert site.paths == ["/", "/leave", "/a"]
    assert {request.headers["Cookie"] for request in site.requests} == {"id=mine"}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_urls, "https://a.example/\nshop.example/b\n", "line 2"),
        (read_urls, "\n", "found none"),
        (read_cookies, '[{"name": "id", "value": "secret"}]', "Netscape format on line 1"),
        (read_cookies, "a.example\tFALSE\t/\tFALSE\t1\tid\tsecret", "expired"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, read, text, message):
    (tmp_path / "file").write_text(text)
    with pytest.raises(unweave.InputError, match=message) as caught:
        read(tmp_path / "file")
    assert "secret" not in str(caught.value)


def test_which_addresses_sign_out():
    out = ["/?action=dologout", "/users/sign_out", "/Account/LogOff", "/konto/abmelden", "/log-out/"]
    harmless = ["/blog-outdoor", "/catalogoutlet", "/design-office", "/catalog/offers"]
    assert [path for path in out + harmless if signs_out("https://a.example" + path)] == out


def test_a_session_in_an_address_does_not_make_another_page():
    same = ["/a?x=1", "/a?PHPSESSID=9f&x=1", "/a;jsessionid=A1?x=1", f"/a?x=1&sid={'9f' * 16}", "/(S(ab12))/a?x=1"]
    assert len({page_key("https://a.example" + path) for path in same}) == 1
    assert page_key("https://a.example/story?sid=1") != page_key("https://a.example/story?sid=2")
