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
