import base64
import gzip
import io
import json
import random
import tarfile
import zipfile
import zlib
from compression import zstd
from email.message import EmailMessage

import brotli
import pytest
from local_site import serve

from unweave.core.html import Document
from unweave.sources import limits, read

HTML = "Content-Type: text/html"
PAGES = [f"<html><p>{random.Random(number).randbytes(300).hex()}</p>".encode() for number in range(6)]


def record(path, block, kind="response", extra=""):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <http://shop.example{path}>\r\n{extra}"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(path, body, *headers, status="200 OK", extra=""):
    return record(path, "\r\n".join([f"HTTP/1.1 {status}", *(headers or [HTML]), "", ""]).encode() + body, extra=extra)


def warc(pages, pack=bytes):
    return b"".join(pack(response(f"/{number}", page)) for number, page in enumerate(pages))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, packing=""):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{packing}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def har(contents):
    entries = [
        {"request": {"url": f"http://shop.example/{number}"}, "response": {"status": 200, "content": content}}
        for number, content in enumerate(contents)
    ]
    return json.dumps({"log": {"entries": entries}}).encode()


def as_files(pages):
    return {f"site/{number}.html": page for number, page in enumerate(pages)}


FORMATS = {
    "warc": warc,
    "warc.gz": lambda pages: warc(pages, gzip.compress),
    "whole.warc.gz": lambda pages: gzip.compress(warc(pages)),
    "zip": lambda pages: zipped(as_files(pages)),
    "stored.zip": lambda pages: zipped(as_files(pages), zipfile.ZIP_STORED),
    "tar": lambda pages: tarred(as_files(pages)).rstrip(b"\0") + bytes(2048),
    "tar.gz": lambda pages: tarred(as_files(pages), "gz"),
    "tar.xz": lambda pages: tarred(as_files(pages), "xz"),
    "har": lambda pages: har(
        {"mimeType": "text/html", "encoding": "base64", "text": base64.b64encode(page).decode()} for page in pages
    ),
}


@pytest.fixture
def pages_of(tmp_path):
    def pages_of(content, name="archive"):
        (tmp_path / name).write_bytes(content)
        return list(read(tmp_path / name))

    return pages_of


def codes(pages):
    return [page.problem and page.problem.code for page in pages]


@pytest.mark.parametrize("format", FORMATS)
def test_an_archive_is_known_by_its_content(pages_of, format):
    assert [page.content for page in pages_of(FORMATS[format](PAGES))] == PAGES


@pytest.mark.parametrize("format", FORMATS)
def test_a_truncated_archive_gives_whole_pages_and_reports_the_rest(pages_of, format):
    content = FORMATS[format](PAGES)
    for length in range(len(content) * 4 // 10, len(content) * 7 // 10, 7):
        pages = pages_of(content[:length])
        whole = [page.content for page in pages if not page.problem]
        assert whole and whole == PAGES[: len(whole)]
        # Nothing tells a WARC that was cut between two records from a shorter one.
        is_between_records = "warc" in format and len(FORMATS[format](whole)) - length in range(5)
        assert is_between_records or codes(pages)[-1] == "damaged"


@pytest.mark.parametrize("format", FORMATS)
def test_no_damage_raises(pages_of, format):
    chance = random.Random(format)
    for _ in range(40):
        content = bytearray(FORMATS[format](PAGES[:2]))
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.randrange(256)
        assert pages_of(content)


def chunked(body):
    return b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in (body[:9], body[9:], b""))


@pytest.mark.parametrize(
    ("pack", "headers"),
    [
        (chunked, ["Transfer-Encoding: chunked"]),
        (lambda body: chunked(gzip.compress(body)), ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
        (zlib.compress, ["Content-Encoding: deflate"]),
        (lambda body: zlib.compress(body, wbits=-15), ["Content-Encoding: deflate"]),
        (brotli.compress, ["Content-Encoding: br"]),
        (zstd.compress, ["Content-Encoding: zstd"]),
        (bytes, ["Transfer-Encoding: chunked", "Content-Encoding: br"]),
    ],
)
def test_warc_bodies_are_unpacked(pages_of, pack, headers):
    [page] = pages_of(response("/a", pack(PAGES[0]), HTML, *headers))
    assert (page.content, page.source, page.url) == (PAGES[0], "http://shop.example/a", "http://shop.example/a")


def test_only_pages_are_taken_from_a_warc(pages_of):
    records = [
        record("/a", b"GET /a HTTP/1.1\r\n\r\n", "request"),
        response("/robots.txt", b"<p>none", status="404 Not Found"),
        response("/old", b"<p>moved", status="301 Moved"),
        response("/a.css", b"p {}", "Content-Type: text/css"),
        response("/untyped", b"<html>", "Server: plain"),
        response("/untyped.js", b"let a", "Server: plain"),
        record("/rendered", b"<p>a", "resource", f"{HTML}\r\n"),
        response("/gone", b"<p>none", status="404 Not Found"),
        response("/cut", b"<p>a", extra="WARC-Truncated: length\r\n"),
        response("/broken", gzip.compress(PAGES[0])[:99], HTML, "Content-Encoding: gzip"),
    ]
    pages = pages_of(b"".join(records))
    assert [page.source.rpartition("/")[2] for page in pages] == ["untyped", "rendered", "gone", "cut", "broken"]
    assert codes(pages) == [None, None, "http_status", "damaged", "damaged"]


def test_the_charset_of_the_header_counts_if_a_browser_knows_it(pages_of):
    content = response("/a", "<p>да".encode("koi8-r"), f"{HTML}; charset=koi8-r")
    content += response("/b", "<p>да".encode(), f"{HTML}; charset=utf8mb4")
    assert [Document(page).tree.text for page in pages_of(content)] == ["да", "да"]


def test_members_are_chosen_as_in_a_folder(pages_of, tmp_path):
    files = {"a.html.gz": gzip.compress(PAGES[0]), "b.html": b"", "b_files/c.html": PAGES[1], "logo.png": b"\x89PNG"}
    files["archive/data.warc.gz"] = warc(PAGES[2:3], gzip.compress)
    for content in (zipped(files), tarred(files)):
        sources = [page.source.removeprefix(f"{tmp_path}/") for page in pages_of(content)]
        assert sources == ["archive/a.html.gz", "archive/b.html", "http://shop.example/0"]
    assert codes(pages_of(zipped({"logo.png": b""}))) == ["empty"]


def test_a_har_file_from_windows_with_a_page_that_was_not_recorded(pages_of):
    contents = [{"mimeType": "text/html", "text": "<p>é"}, {"mimeType": "image/png"}, {"mimeType": "text/html"}]
    pages = pages_of(b"\xef\xbb\xbf" + har(contents))
    assert (pages[0].content, codes(pages)) == ("<p>é", [None, "empty"])


def test_mhtml_gives_its_first_page_with_its_address(pages_of):
    message = EmailMessage()
    message["Subject"] = "A saved page with a long title " * 4
    for text in ("<p>Grüße</p>", "<p>A frame</p>"):
        message.add_related(text, "html", cte="quoted-printable", headers=["Content-Location: https://shop.example/a"])
    content = message.as_bytes().replace(b"\n", b"\r\n")
    [page] = pages_of(content, "a.mhtml")
    assert (page.url, Document(page).tree.text.strip()) == ("https://shop.example/a", "Grüße")
    assert codes(pages_of(content[: content.index(b"<p>Gr") + 5])) == ["damaged"]


def test_an_oversized_page_is_refused_and_the_others_go_on(pages_of):
    bomb = b"<p>" + bytes(limits.MAX_PAGE_BYTES)
    assert codes(pages_of(zipped(as_files([bomb, PAGES[0]])))) == ["too_large", None]
    for coding, packed in [("gzip", gzip.compress(bomb, 1)), ("br", brotli.compress(bomb, quality=1))]:
        content = response("/a", packed, HTML, f"Content-Encoding: {coding}") + warc(PAGES[:1])
        assert codes(pages_of(content)) == ["too_large", None]


def test_an_archive_that_unpacks_too_far_is_given_up(pages_of, monkeypatch):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", limits.MIB)
    content = tarred({"a.html": PAGES[0], "zeros": bytes(8 * limits.MIB), "b.html": PAGES[1]}, "gz")
    assert codes(pages_of(content)) == [None, "too_large"]


def test_layers_and_headers_have_an_end(pages_of):
    content = PAGES[0]
    for _ in range(20):
        content = gzip.compress(content)
    assert codes(pages_of(content)) == ["too_large"]
    assert codes(pages_of(b"WARC/1.0\r\n" + b"Name: value\r\n" * 100_000)) == ["damaged"]
    assert codes(pages_of(warc(PAGES[:1]) + b"\n" * 100_000)) == [None, "damaged"]


def test_a_har_entry_has_a_limit(pages_of, monkeypatch):
    monkeypatch.setattr("unweave.sources.archives.har.MAX_ENTRY_BYTES", 4 * limits.MIB)
    contents = [{"mimeType": "text/html", "text": "a" * size * limits.MIB} for size in (3, 3, 9)]
    assert codes(pages_of(har(contents))) == [None, None, "too_large"]


def test_an_archive_on_a_web_server_is_streamed_and_its_signature_not_shown():
    with serve({"/a.warc.gz?signature=secret": warc(PAGES, gzip.compress)}) as site:
        assert [page.content for page in read(f"{site.url}/a.warc.gz?signature=secret")] == PAGES
        [missing] = read(f"{site.url}/b.warc.gz?signature=secret")
    assert (missing.source, missing.problem.code) == (f"{site.url}/b.warc.gz", "unreadable")


@pytest.mark.parametrize(
    ("body", "header"),
    [
        (PAGES[0][:99], f"Content-Length: {len(PAGES[0])}"),
        (chunked(PAGES[0])[:99], "Transfer-Encoding: chunked"),
        (chunked(PAGES[0])[:14], "Transfer-Encoding: chunked"),
    ],
)
def test_a_page_cut_short_in_a_whole_record_is_damaged(pages_of, body, header):
    rewritten = response("/b", b"<p>a</html>", HTML, "Content-Length: 99")
    assert codes(pages_of(response("/a", body, HTML, header) + rewritten)) == ["damaged", None]


def test_segments_are_joined(pages_of):
    first = response("/a", PAGES[0][:50], extra="WARC-Record-ID: <a>\r\nWARC-Segment-Number: 1\r\n")
    link = "WARC-Segment-Origin-ID: <a>\r\nWARC-Segment-Number: {}\r\n".format
    second = record("/a", PAGES[0][50:99], "continuation", link(2))
    last = record("/a", PAGES[0][99:], "continuation", link(3) + "WARC-Segment-Total-Length: 1\r\n")
    assert [page.content for page in pages_of(first + second + last)] == PAGES[:1]
    assert codes(pages_of(first + second)) == codes(pages_of(first + last)) == ["damaged"]


@pytest.mark.parametrize("interim", ["100 Continue", "103 Early Hints\r\nLink: </a.css>", "200 Connection established"])
def test_the_answer_may_follow_an_interim_response(pages_of, interim):
    block = f"HTTP/1.1 {interim}\r\n\r\nHTTP/2 200\r\n{HTML}\r\n\r\n".encode() + PAGES[0]
    assert [page.content for page in pages_of(record("/a", block))] == PAGES[:1]


def test_an_error_counts_by_what_was_asked_for(pages_of):
    content = response("/a", b"{}", "Content-Type: application/json", status="503 Busy")
    content += response("/a.png", b"<p>none", status="404 Not Found")
    assert [(page.source[-2:], page.problem.code) for page in pages_of(content)] == [("/a", "http_status")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_har_file_as_browsers_and_proxies_write_it(pages_of, encoding):
    contents = [
        {"mimeType": "text/javascript", "text": "\udca9 \ud83d"},
        {"mimeType": "text/html", "text": "<meta charset=latin1><p>\udca3 1"},
        {"mimeType": "text/html", "text": "<p>\ud83d 2"},
        {"mimeType": "text/html", "text": "<p>3", "size": 2000},
        {"mimeType": "text/html", "text": "a", "encoding": "base64"},
        {"mimeType": "x-unknown", "text": "<html>5"},
    ]
    pages = pages_of(har(contents).decode().replace('"status": 200', '"status": 304').encode(encoding))
    assert [page.problem.code if page.problem else Document(page).tree.text for page in pages] == [
        "£ 1", "\ufffd 2", "damaged", "damaged", "5",
    ]  # fmt: skip


def test_playwright_keeps_the_bodies_of_a_har_file_beside_it(pages_of, tmp_path):
    name = f"{1:040x}.html"
    contents = [{"mimeType": "text/html", "_file": file} for file in (name, "../secret.html")]
    files = {"har.har": har(contents), name: "<meta charset=latin1><p>£1".encode()}
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path / "loose")
    (tmp_path / "secret.html").write_bytes(PAGES[0])
    for pages in (pages_of(zipped(files)), list(read(tmp_path / "loose"))):
        assert codes(pages) == [None, "empty"]
        assert (pages[0].source, Document(pages[0]).tree.text) == ("http://shop.example/0", "£1")


@pytest.mark.parametrize("is_single_part", [False, True])
def test_mhtml_with_a_very_long_title(pages_of, is_single_part):
    message = EmailMessage()
    message["From"], message["Subject"] = "<Saved by Blink>", "Очень длинное название " * 99
    (message.set_content if is_single_part else message.add_related)("<p>Grüße</p>", "html", cte="quoted-printable")
    assert Document(pages_of(message.as_bytes())[0]).tree.text.strip() == "Grüße"


@pytest.mark.parametrize("raw", ["Café/é.html".encode(), "Café\\é.html".encode("cp437")])
def test_the_names_in_a_zip_file_that_does_not_state_their_encoding(pages_of, raw):
    stand_in = "x" * (len(raw) - 5) + ".html"
    [page] = pages_of(gzip.compress(zipped({stand_in: PAGES[0]}).replace(stand_in.encode(), raw)))
    assert page.source.endswith("archive/Café/é.html")


def test_a_zip_file_is_fetched_through_the_proxy_without_ranges(monkeypatch):
    with serve({}) as site, serve({"*": zipped(as_files(PAGES))}) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert [page.content for page in read(f"{site.url}/a.zip?sig=a%2Fb")] == PAGES
    assert (site.paths, proxy.paths[-1]) == ([], f"{site.url}/a.zip?sig=a%2Fb")


def test_a_name_in_a_store_may_hold_a_question_mark(tmp_path):
    (tmp_path / "book?id=1.html").write_bytes(PAGES[0])
    assert [page.source for page in read(f"file://{tmp_path}/")] == [f"file://{tmp_path}/book?id=1.html"]


def test_json_is_read_on_request_or_where_there_is_no_html(tmp_path):
    answer, output = b'{"data": [1]}', b'[\n{"source":"a","template":null}]'
    for has_html in (False, True):
        files = {"a.json": answer, "out.json": output} | as_files(PAGES[:has_html])
        zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path / "folder")
        (tmp_path / "zip").write_bytes(zipped(files))
        (tmp_path / "warc").write_bytes(
            response("/api", answer, "Content-Type: application/json") + warc(PAGES[:has_html])
        )
        for name in ("folder", "zip", "warc"):
            assert [page.content for page in read(tmp_path / name)] == (PAGES[:1] if has_html else [answer])
            assert [page.content for page in read(tmp_path / name, json=True)] == [answer, *PAGES[:has_html]]
