import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from local_site import serve
from playwright.sync_api import sync_playwright

import unweave
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.core.schema import Field, walk
from unweave.rules import AutoField, AutoTemplate, Rule
from unweave.sinks.report import render_report
from unweave.sinks.report.snapshot import POLICY, Snapshot
from unweave.sinks.report.table import nested_table

BOOKSHOP = Path(__file__).parents[2] / "examples/bookshop/pages"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def tree(html):
    return Document(Page(html)).tree


def busy_page(title, url):
    """A page that runs and loads something in each way that pages do."""
    return f"""<html><head><meta http-equiv=refresh content="0;url={url}/refresh"><base href="{url}/">
    <link rel=stylesheet href=link.css><script src=a.js></script>
    <style>@import "{url}/import.css"; h1 {{ background: \\75rl({url}/a.png) }}
    p {{ background: image-set("{url}/b.png" 1x) }} i {{ a: </sty@import;le><img src={url}/c.png> }}</style></head>
    <body background=body.png onload="fetch('onload')"><h1>{title}</h1>
    <p style="background: URL('{url}/d.png')"><img src=e.png srcset="f.png 2x" onerror="fetch('onerror')">
    <iframe src=frame></iframe><object data=object></object><video poster=g.png></video><input type=image src=h.png>
    <svg><image href="i.png"/></svg><noscript><img src=j.png></noscript><a href="javascript:fetch('a')">Link</a>
    <script>fetch('script')</script>"""


@pytest.mark.parametrize("method", ["auto", "match"])
def test_the_report_has_the_schema_the_table_and_a_highlighted_sample(method):
    pages = [page for page in unweave.read(BOOKSHOP) if b'class="advert"' not in page.content]
    wrapper = unweave.learn(pages, method=method)
    report = tree(render_report(wrapper, [*pages, Page(b"", source="blank.html")]))
    names = [field.name for template in wrapper.templates for _, field in walk(template.fields)]
    assert [code.text for code in report.select(".schema code")] == names
    assert "Ice Out" in report.select_one("table.nested").text
    sample = tree(report.select_one("iframe[sandbox='']").attr("srcdoc"))
    assert sample.select_one("h3 [data-unweave-field]").text == sample.select_one("h3").text
    assert "blank.html" in report.select_one("#problems").text


def test_a_value_spans_the_rows_of_the_lists_beside_it():
    editions = Field(name="editions", many=True, fields=[Field(name="year")])
    fields = [Field(name="books", many=True, fields=[Field(name="title"), editions]), Field(name="author")]
    books = [{"title": "A", "editions": [{"year": "1"}, {"year": "2"}]}, {"title": "B", "editions": []}]
    table = tree(nested_table(fields, [("a.html", {"books": books, "author": "Kim"})]))
    rows = [[(cell.text, cell.attr("rowspan")) for cell in row.select("td")] for row in table.select("tr:has(td)")]
    assert rows == [[("A", "2"), ("1", "1"), ("Kim", "3")], [("2", "1")], [("B", "1"), ("", "1")]]


def test_the_copy_holds_no_tokens():
    page = Page("<meta name=csrf content=secret><input type=HIDDEN value=secret><a href=?secret data-key=secret>a</a>")
    assert "secret" not in Snapshot(Document(page)).html()


def test_a_piece_of_a_text_is_highlighted_alone_and_the_original_is_untouched():
    document = Document(Page("<title>Kim</title><p>Posted by Kim\n Lee on 5 April"))
    before = document.tree.serialize()
    snapshot = Snapshot(document, numbered=True)
    assert snapshot.highlight(document.tree.select_one("p"), "Kim Lee", "author", 10)
    assert not snapshot.highlight(document.tree.select_one("title"), "Kim", "title", 20)
    mark = tree(snapshot.html()).select_one("[data-unweave-field=author]")
    assert mark.text == "Kim\n Lee"
    assert list(document.tree.iter_elements())[int(mark.parent.attr("data-unweave-node"))].tag == "p"
    assert document.tree.serialize() == before


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_in_a_browser_text_stays_text_and_nothing_runs_or_loads():
    with serve({}) as site, sync_playwright() as playwright:
        titles = [f"&lt;img src={site.url}/{name}&gt;&lt;/iframe&gt;&quot;{name}" for name in ("Salt", "Wax", "Ice")]
        pages = [Page(busy_page(title, site.url), source=f"<img src={site.url}/source>") for title in titles]
        wrapper = unweave.Wrapper([AutoTemplate(name="<i>", fields=[AutoField(name="<b>", rule=Rule("h1"))])])
        site.routes["/report"] = render_report(wrapper, pages)
        # The copy must be harmless by itself, without the frame's sandbox and the policy.
        site.routes["/bare"] = Snapshot(Document(pages[0])).html().replace(POLICY, "")
        tab = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        tab.goto(f"{site.url}/report")
        assert f'<img src={site.url}/Wax></iframe>"Wax' in tab.inner_text("table.nested")
        assert tab.frame_locator("iframe").locator("h1 [data-unweave-field='<b>']").is_visible()
        tab.goto(f"{site.url}/bare")
        tab.click("text=Link")
        tab.wait_for_load_state("networkidle")
    assert set(site.paths) - {"/favicon.ico"} == {"/report", "/bare"}


def test_the_command_writes_the_report(tmp_path):
    unweave.learn(unweave.read(BOOKSHOP)).save(wrapper := tmp_path / "shop.json")
    command = [sys.executable, "-m", "unweave", "show", wrapper, BOOKSHOP, "--html", tmp_path / "report.html"]
    subprocess.run(command, check=True, capture_output=True)
    assert "Ice Out" in (tmp_path / "report.html").read_text("utf-8")
