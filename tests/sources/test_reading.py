import gzip
import io
import os
import pickle
import random
import sys

import httpx
import pytest
import requests
from local_site import serve
from shop import product_html

from unweave import learn
from unweave.core.errors import InputError
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.sources import as_page, read
from unweave.sources.limits import MAX_PAGE_BYTES


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        content = f"<p>{name}".encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)


def names(pages, folder):
    return [os.path.relpath(page.source, folder) for page in pages]


def test_a_folder_gives_its_pages_in_order_and_counts_the_rest(tmp_path):
    fill(tmp_path, "b.HTM", "a.html", "é ü/c.html.gz", "notes.txt", "copy.zip", "._a.html")
    pages = read(tmp_path)
    assert [page.content.decode() for page in pages] == ["<p>a.html", "<p>b.HTM", "<p>é ü/c.html.gz"]
    assert pages.passed_over == 3


def test_the_source_is_the_path_as_given(tmp_path, monkeypatch):
    fill(tmp_path, "pages/a.html", "notes.txt")
    monkeypatch.chdir(tmp_path)
    sources = [page.source for page in read("notes.txt", "./pages/", "notes.txt")]
    assert sources == ["notes.txt", "./pages/a.html", "notes.txt"]


def test_the_folder_that_a_browser_saves_beside_a_page_is_passed_over(tmp_path):
    fill(tmp_path, "a.html", "a_files/frame.html", "b.htm", "b-Dateien/frame.html", "my_files/c.html")
    assert names(read(tmp_path), tmp_path) == ["a.html", "b.htm", "my_files/c.html"]


def test_links_and_pipes_in_a_folder_neither_loop_nor_block(tmp_path):
    fill(tmp_path, "a.html")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "broken.html").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe.html")
    assert [page.problem and page.problem.code for page in read(tmp_path)] == [None, "unreadable"]


def test_a_name_that_is_not_text_can_be_written_out(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.html")).write_text("<p>a")
    assert names(read(tmp_path), tmp_path) == ["caf\\xe9.html"]


def test_inputs_without_pages_are_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="gone does not exist"):
        read(tmp_path / "gone")
    fill(tmp_path, "notes.txt")
    with pytest.raises(InputError, match="passed over: 1"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n", "not_html"),
        (random.Random(1).randbytes(3000), "not_html"),
        (gzip.compress(b"<p>cut short</p>" * 99)[:-12], "damaged"),
        (gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1), "too_large"),
        (b"<p>a\0b</p>", None),
        ("<p>Ёлка и ёж</p>".encode("utf-16"), None),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_page_has_a_problem(tmp_path, content, code):
    (tmp_path / "a.html").write_bytes(content)
    [page] = read(tmp_path)
    assert (page.problem and page.problem.code) == code
    assert page.source.endswith("a.html")


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"<p>piped")))
    pages = read("-", url="https://kim:secret@shop.example/a")
    assert list(pages) == list(pages) == [Page(b"<p>piped", url="https://shop.example/a", source="-")]


def test_an_address_that_ends_in_a_slash_is_the_folders(tmp_path):
    fill(tmp_path, "books/a b.html")
    assert [page.url for page in read(tmp_path, url="https://shop.example/")] == [
        "https://shop.example/books/a%20b.html"
    ]
    assert [page.url for page in read(tmp_path, url="https://shop.example/find")] == ["https://shop.example/find"]


def test_parts_pickle_and_hold_the_same_pages(tmp_path):
    fill(tmp_path, "1.html", "2.html", "3.html", "4.warc", "5.html")
    pages = read(tmp_path)
    parts = pickle.loads(pickle.dumps(pages.parts(2)))
    assert [len(part.files) for part in parts] == [2, 1, 1, 1]
    assert [page for part in parts for page in part] == list(pages)


def test_remote_folders_and_patterns(tmp_path):
    fill(tmp_path, "a.html", "in/b.html.gz", "notes.txt")
    folder = tmp_path.as_uri()
    assert [page.source for page in read(folder)] == [f"{folder}/a.html", f"{folder}/in/b.html.gz"]
    assert [page.content for page in read(f"{folder}/*/*.gz")] == [b"<p>in/b.html.gz"]
    with pytest.raises(InputError, match="does not exist"):
        read(f"{folder}/gone")
    with pytest.raises(InputError, match="nosuchstore"):
        read("nosuchstore://bucket/a.html")


def test_objects_become_pages(tmp_path):
    fill(tmp_path, "a.html")
    assert as_page(b"<p>a") == Page(b"<p>a")
    assert as_page("<p>a") == Page("<p>a")
    assert as_page(Page("plain text")) == Page("plain text")
    assert as_page(tmp_path / "a.html") == Page(b"<p>a.html", source=str(tmp_path / "a.html"))
    for wrong, hint in [("pages/a.html", "unweave.read"), (tmp_path, "not a single page"), (5, "got int")]:
        with pytest.raises(InputError, match=hint):
            as_page(wrong)


@pytest.mark.parametrize("get", [requests.get, httpx.get])
def test_responses_bring_their_address_charset_and_status(get):
    routes = {
        "/koi": (200, {"Content-Type": 'text/html; charset="KOI8-R"'}, "<p>да".encode("koi8-r")),
        "/bare": (200, {"Content-Type": "text/html"}, "<p>да"),
        "/odd": (200, {"Content-Type": "text/html; charset=none"}, "<p>да"),
    }
    with serve(routes) as site:
        for path in routes:
            page = as_page(get(site.url + path))
            assert (page.url, Document(page).tree.text) == (site.url + path, "да")
        assert "404" in as_page(get(f"{site.url}/gone")).problem.message


def test_a_refresh_for_browsers_without_scripts_does_not_make_a_page_a_forward():
    complaint = '<noscript><title>Sorry</title><meta http-equiv="refresh" content="0;URL=/no-scripts"></noscript>'
    pages = [
        product_html(number, story="Forged by hand. " * 20).replace("<head>", f"<head>{complaint}")
        for number in range(4)
    ]
    assert learn(pages).templates[0].pages == 4
