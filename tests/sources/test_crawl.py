"""Real crawls of a server on loopback."""

import gzip
import signal
import subprocess
import sys
import threading
import time
from itertools import pairwise

import pytest
from click.testing import CliRunner
from local_site import links, serve
from warcio.archiveiterator import ArchiveIterator

from unweave.cli.crawl import crawl
from unweave.sources import read


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "site.warc.gz"


def run(archive, *arguments):
    return CliRunner().invoke(crawl, ["--delay", "0", "-o", str(archive), *arguments])


def contents(archive, site):
    return {page.source.removeprefix(site.url): page.problem and page.problem.code for page in read(archive)}


def calendar(path):
    return links(f"/day/{int(path.rpartition('/')[2]) + 1}") if path.startswith("/day/") else (404, {}, "")


def test_a_crawl_stays_on_the_site_and_obeys_robots(archive):
    with serve({}) as other, serve({}) as site:
        site.routes |= {
            "/robots.txt": (200, {"Content-Type": "text/plain"}, "User-agent: unweave\nDisallow: /private"),
            "/": links(
                "/a#top", "a", "/old", "/private", "/sneak", "/away", other.url, "/data", "/x.pdf", "mailto:a@b"
            ),
            "/a": links("/", "http://[broken"),
            "/old": (301, {"Location": "/new"}, ""),
            "/new": links("/new"),
            "/sneak": (302, {"Location": "/private"}, ""),
            "/away": (302, {"Location": other.url}, ""),
            "/data": (200, {"Content-Type": "application/zip"}, "data"),
        }
        outcome = run(archive, site.url)
    assert outcome.exit_code == 0, outcome.output
    assert contents(archive, site) == {"/": None, "/a": None, "/new": None}
    assert site.paths == ["/", "/a", "/old", "/new", "/sneak", "/away", "/data"]
    assert not other.requests
    assert all(request.headers["User-Agent"].startswith("unweave/") for request in site.requests)
    assert "robots.txt forbids" in outcome.stderr


def test_failures_are_retried_then_recorded_and_tried_again_on_resuming(archive):
    answers = [(429, {"Retry-After": "1"}, "<p>Slow down"), "<p>Here"]
    routes = {
        "/": links("/busy", "/slow", "/gone", "/loop"),
        "/busy": lambda _: answers.pop(0),
        "/slow": lambda _: time.sleep(2) or "<p>Late",
        "/loop": (302, {"Location": "/loop"}, ""),
    }
    with serve(routes) as site:
        outcome = run(archive, site.url, "--timeout", "0.5")
        assert outcome.exit_code == 3
        assert "did not answer in time" in outcome.stderr
        failures = {"/slow": "fetch_failed", "/gone": "http_status", "/loop": "fetch_failed"}
        assert contents(archive, site) == {"/": None, "/busy": None, **failures}
        first, second = (request.time for request in site.requests if request.path == "/busy")
        assert second - first >= 1

        routes |= dict.fromkeys(failures, "<p>Mended")
        site.requests.clear()
        assert run(archive, site.url, "--resume").exit_code == 0
    assert site.paths == list(failures)
    assert list(contents(archive, site).values()) == [None] * 5


def test_an_endless_calendar_ends_at_the_limit_and_crawl_delay_is_kept(archive):
    routes = {"/robots.txt": "User-agent: *\nCrawl-delay: 0.1", "/": links("/day/1", "/a"), "/a": "<p>a", "*": calendar}
    with serve(routes) as site:
        outcome = run(archive, site.url, "--limit", "5")
    assert list(contents(archive, site)) == ["/", "/day/1", "/a", "/day/2", "/day/3"]
    assert "Stopped at the limit" in outcome.stderr
    assert all(later.time - earlier.time >= 0.1 for earlier, later in pairwise(site.requests[1:]))


def test_a_sitemap_and_a_pattern(tmp_path):
    def sitemap(root, entry, *paths):
        entries = "".join(f"<{entry}><loc>{site.url}{path}</loc></{entry}>" for path in paths)
        return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()

    with serve({"/book/1": links("/book/2", "/about"), "/book/2": "<p>b"}) as site:
        site.routes["/map.xml"] = (200, {"Content-Type": "text/xml"}, sitemap("sitemapindex", "sitemap", "/map.gz"))
        packed = gzip.compress(sitemap("urlset", "url", "/book/1", "/help"))
        site.routes["/map.gz"] = (200, {"Content-Type": "application/gzip"}, packed)
        run(tmp_path / "a.warc", "--sitemap", f"{site.url}/map.xml", "--follow", "/book/")
    assert (tmp_path / "a.warc").read_bytes().startswith(b"WARC/")
    assert list(contents(tmp_path / "a.warc", site)) == ["/book/1", "/book/2"]


def test_credentials_reach_the_site_and_nothing_else(archive):
    with serve({}) as other, serve({"/a": "<p>a"}) as site:
        site.routes["/robots.txt"] = (302, {"Location": f"{other.url}/robots.txt"}, "")
        site.routes["/"] = (200, {"Set-Cookie": "id=secret4", "X-Token": "secret5"}, links("/a", "/logout"))
        start = site.url.replace("://", "://kim:secret1@")
        outcome = run(archive, start, "-H", "X-Key: secret2", "--cookie", "id=secret3; theme=dark")
    assert site.paths == ["/", "/a"]
    first, second = (request.headers for request in site.requests[1:])
    assert (first["Authorization"], first["X-Key"]) == ("Basic a2ltOnNlY3JldDE=", "secret2")
    assert (first["Cookie"], second["Cookie"]) == ("id=secret3; theme=dark", "id=secret4; theme=dark")
    assert not {"Authorization", "Cookie", "X-Key"} & set(other.requests[0].headers)
    written = gzip.decompress(archive.read_bytes()).decode() + outcome.output
    assert "secret" not in written and "a2lt" not in written


def test_everything_goes_through_the_proxy(archive):
    with serve({}) as site, serve({"*": "<p>a"}) as proxy:
        assert run(archive, site.url, "--proxy", proxy.url.replace("://", "://kim:secret@")).exit_code == 0
    assert [request.path for request in proxy.requests] == [f"{site.url}/robots.txt", f"{site.url}/"]
    assert "Proxy-Authorization" in proxy.requests[1].headers
    assert not site.requests


def test_an_interrupted_crawl_resumes(archive):
    reached, interrupted = threading.Event(), threading.Event()

    def stall(path):
        reached.set()
        interrupted.wait(30)
        return calendar(path)

    with serve({"/day/3": stall, "*": calendar}) as site:
        arguments = [f"{site.url}/day/1", "--limit", "5"]
        command = [sys.executable, "-m", "unweave", "crawl", *arguments, "-o", archive]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            assert reached.wait(30)
            process.send_signal(signal.SIGTERM)
            assert b"resume" in process.stderr.read()
        interrupted.set()
        [unfinished] = archive.parent.iterdir()
        assert unfinished != archive
        unfinished.write_bytes(unfinished.read_bytes()[:-40])
        site.requests.clear()
        assert run(archive, *arguments).exit_code == 0
    assert site.paths == ["/day/2", "/day/3", "/day/4", "/day/5"]
    assert list(contents(archive, site)) == [f"/day/{day}" for day in range(1, 6)]
    with archive.open("rb") as file:
        assert len(list(ArchiveIterator(file, check_digests="raise"))) == 6


def test_a_crawl_that_gets_nothing_leaves_the_earlier_archive(archive):
    archive.write_text("earlier")
    with serve({"/robots.txt": (503, {}, ""), "/": "<p>a"}) as site:
        outcome = run(archive, site.url)
    assert "robots.txt cannot be read" in str(outcome.exception)
    assert archive.read_text() == "earlier"
    assert sorted(path.name for path in archive.parent.iterdir()) == ["site.failed.warc.gz", "site.warc.gz"]


def test_urls_are_inputs_in_their_order(tmp_path, capfd):
    (tmp_path / "a.html").write_text("<p>file")
    routes = {
        "/old": (301, {"Location": "/new"}, ""),
        "/new": links("/more"),
        "/logo": (200, {"Content-Type": "image/png"}, ""),
    }
    with serve(routes) as site:
        pages = read(f"{site.url}/old", tmp_path / "a.html", f"{site.url}/gone", f"{site.url}/logo")
    assert [(page.url, page.problem and page.problem.code) for page in pages] == [
        (f"{site.url}/new", None),
        (None, None),
        (f"{site.url}/gone", "http_status"),
        (f"{site.url}/logo", "fetch_failed"),
    ]
    assert "/more" not in site.paths
    assert capfd.readouterr() == ("", "")
