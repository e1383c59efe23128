"""The items' own pages, the command, and saved crawls."""

import csv
import json
import signal
import subprocess
import sys
import threading
from itertools import cycle

import pytest
from click.testing import CliRunner
from kettle_shop import assert_joined, cards, facts, kettles, listing, numbered, own_pages, page, shop
from local_site import serve

import unweave
from unweave.cli import main

KETTLES = kettles(15)


def scrape(site, path="/kettles/", **options):
    return unweave.scrape(site.url + path, delay=0, **options)


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)])


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_fact_on_both_pages_is_one_column_in_its_fuller_form():
    cut = [kettle | {"name": kettle["name"][:-6] + "…"} for kettle in KETTLES]
    with serve(shop(cut) | own_pages(KETTLES)) as site:
        rows = list(scrape(site))
    assert_joined(rows, KETTLES)
    assert not [value for row in rows for value in row.data.values() if "…" in str(value)]


def test_each_asked_field_comes_from_whichever_page_states_it():
    routes = shop(KETTLES) | {
        each["path"]: page(each["name"], facts(each).replace(each["price"], "")) for each in KETTLES
    }
    with serve(routes) as site:
        rows = scrape(site, fields="sku,price,isbn,name")
    expected = [
        [("sku", each["sku"]), ("price", each["price"]), ("isbn", None), ("name", each["name"])] for each in KETTLES
    ]
    assert [list(row.data.items()) for row in rows] == expected
    assert [note.split()[0] for note in rows.notes] == ["isbn"]


def test_an_item_whose_page_fails_or_leads_elsewhere_keeps_its_row_from_the_list():
    def to(path):
        return 302, {"Location": path}, ""

    paths = [kettle["path"] for kettle in KETTLES]
    routes = shop(KETTLES) | own_pages(kettles(16)[15:])
    routes |= {paths[0]: (404, {}, ""), paths[1]: to(paths[9]), paths[2]: to("/product/kettle-16"), paths[3]: to("/in")}
    routes |= {"/in": "<h1>Log in</h1><input type=password>", paths[4]: to("/moved"), "/moved": routes[paths[4]]}
    with serve(routes) as site:
        rows = list(scrape(site))
    codes = [[problem.code for problem in row.problems] for row in rows[:4]]
    assert codes == [["http_status"], ["redirected"], ["redirected"], ["sign_in"]]
    for row, kettle in zip(rows[:4], KETTLES, strict=False):
        assert {kettle["name"], kettle["price"]} <= set(map(str, row.data.values()))
        assert "KT-" not in str(row.data)
    assert_joined(rows[4:], [KETTLES[4] | {"path": "/moved"}, *KETTLES[5:]])


@pytest.mark.parametrize("heading", ["Related products", "Aliaj varoj", None])
def test_a_start_page_about_one_thing_gives_one_row(heading):
    def strip(kettle):
        return f"<h2>{heading}</h2>{cards([each for each in KETTLES if each is not kettle][:5])}" if heading else ""

    with serve({each["path"]: page(each["name"], facts(each) + strip(each)) for each in KETTLES}) as site:
        assert_joined(scrape(site, KETTLES[7]["path"]), KETTLES[7:8])
    assert len(site.paths) <= 5


def test_a_file_of_urls_gives_a_row_for_each_thing_or_for_each_item_of_all_lists(tmp_path):
    routes = shop(KETTLES) | {"/sale/": listing(kettles(18)[12:])} | own_pages(kettles(18))
    with serve(routes) as site:
        (tmp_path / "urls.txt").write_text("".join(f"{site.url}{kettle['path']}\n" for kettle in KETTLES[:5]))
        assert_joined(unweave.scrape(tmp_path / "urls.txt", delay=0), KETTLES[:5])
        assert_joined(unweave.scrape([f"{site.url}/kettles/", f"{site.url}/sale/"], delay=0), kettles(18))


def test_records_that_share_a_link_are_all_kept_and_it_is_not_followed():
    sayings = "".join(
        f"<div class=quote><p class=text>{each['description']}</p><a href=/by/{by}>Author {by}</a></div>"
        for each, by in zip(KETTLES, cycle("ABCD"))
    )
    with serve({"/kettles/": page("Sayings", sayings)}) as site:
        assert len(list(scrape(site))) == len(KETTLES)
    assert site.paths == ["/kettles/"]


def test_the_wrapper_and_the_archive_give_the_same_rows_again(tmp_path):
    table, wrapper, archive = tmp_path / "a.csv", tmp_path / "w.json", tmp_path / "a.warc.gz"
    moved = {KETTLES[0]["path"]: (301, {"Location": "/moved"}, ""), "/moved": own_pages(KETTLES)[KETTLES[0]["path"]]}
    with serve(shop(KETTLES) | moved) as site:
        start = ["scrape", f"{site.url}/kettles/", "--delay", 0]
        done = run(*start, "-o", table, "--save-wrapper", wrapper, "--archive", archive)
        assert done.exit_code == 0, done.output
        assert KETTLES[0]["name"][:20] in done.stderr
        again = run(*start, "-w", wrapper, "-o", tmp_path / "b.csv")
        site.requests.clear()
        listed = run(*start, "-w", wrapper, "--no-details")
    assert (again.exit_code, listed.exit_code, len(site.paths)) == (0, 0, 3)
    assert {tuple(json.loads(line)) for line in listed.stdout.splitlines()} == {
        ("source", "template", "data", "problems")
    }
    assert run("extract", "--join", "-w", wrapper, archive, "-o", tmp_path / "c.csv").exit_code == 0
    assert len(rows_in(table)) == len(KETTLES)
    assert rows_in(table) == rows_in(tmp_path / "b.csv") == rows_in(tmp_path / "c.csv")
    assert not list(tmp_path.glob("*.part"))


def test_a_night_on_which_the_list_breaks_off_leaves_the_table(tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("earlier")
    with serve(shop(KETTLES) | {numbered(2): (503, {}, ""), numbered(3): (503, {}, "")}) as site:
        done = run("scrape", f"{site.url}/kettles/", "--delay", 0, "-o", table)
    assert (done.exit_code, table.read_text()) == (1, "earlier")
    assert len(rows_in(tmp_path / "a.failed.csv")) == 6


def test_an_interrupted_scrape_resumes(tmp_path):
    reached, interrupted = threading.Event(), threading.Event()
    routes = shop(KETTLES)

    def stall(path):
        reached.set()
        interrupted.wait(30)
        return routes[path]

    with serve(routes | {KETTLES[12]["path"]: stall}) as site:
        arguments = ["scrape", f"{site.url}/kettles/", "--delay", "0.05", "-o", tmp_path / "a.csv"]
        with subprocess.Popen([sys.executable, "-m", "unweave", *arguments], stderr=subprocess.PIPE) as process:
            assert reached.wait(60)
            process.send_signal(signal.SIGINT)
            assert b"resume" in process.stderr.read()
        interrupted.set()
        site.requests.clear()
        assert run(*arguments).exit_code == 0
    assert KETTLES[12]["path"] in site.paths
    assert set(site.paths) <= {kettle["path"] for kettle in KETTLES[1:]}
    assert len(rows_in(tmp_path / "a.csv")) == len(KETTLES)


def test_a_saved_crawl_is_joined_or_chosen_from_without_problems(tmp_path):
    archive = tmp_path / "a.warc.gz"
    with serve(shop(KETTLES) | {"/about": page("About", "<h1>About</h1><p>We like tea.</p>")}) as site:
        unweave.crawl(f"{site.url}/kettles/", archive, follow=[r"\?page|product|about"], delay=0)
    assert_joined(unweave.join(unweave.read(archive)), KETTLES)
    matched = run("extract", archive, "--match", "/product/")
    lines = [json.loads(line) for line in matched.stdout.splitlines()]
    assert (matched.exit_code, len(lines)) == (0, len(KETTLES))
    chosen = run("extract", archive, "--template", lines[0]["template"])
    assert (chosen.exit_code, chosen.stdout.count("\n")) == (0, len(KETTLES))


def test_a_folder_of_saved_pages_is_joined_by_their_paths(tmp_path):
    local = [kettle | {"path": f"kettle-{kettle['id']}.html"} for kettle in KETTLES]
    for name, text in {"1.html": listing(local[:8]), "2.html": listing(local[8:]), **own_pages(local[:-1])}.items():
        (tmp_path / name).write_text(text, "utf-8")
    *joined, lacking = unweave.join(tmp_path)
    assert_joined(joined, local[:-1])
    assert [problem.code for problem in lacking.problems] == ["not_saved"]
