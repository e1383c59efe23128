"""Pages as people really save them give the same data as clean ones, and outsized ones stop nothing."""

import gzip
import json
import re
import sys
from pathlib import Path

import pytest
from shop import product_html, products, run, save

import unweave

BOOKSHOP = Path(__file__).parents[1] / "examples/bookshop/pages"
PAGES = [path.read_text("utf-8") for path in sorted(BOOKSHOP.iterdir())]
CHARSET = '<meta charset="utf-8">'


@pytest.fixture(scope="module")
def bookshop():
    return unweave.learn(PAGES)


def declared(html, encoding):
    # Python's Shift JIS has a pound sign where a browser's has a wide one.
    return (
        html.replace("£", "&pound;")
        .replace(CHARSET, f'<meta charset="{encoding}">')
        .encode(encoding, "xmlcharrefreplace")
    )


SAVINGS = {
    "utf-8 with a mark": lambda html: html.encode("utf-8-sig"),
    "utf-16": lambda html: html.encode("utf-16"),
    "utf-16 big-endian": lambda html: f"\ufeff{html}".encode("utf-16-be"),
    "shift_jis": lambda html: declared(html, "shift_jis"),
    "gbk": lambda html: declared(html, "gbk"),
    "windows-1251": lambda html: declared(html, "windows-1251"),
    "crlf": lambda html: html.replace("\n", "\r\n").encode(),
    "upper case": lambda html: re.sub(r"</?\w+| (?:class|href|rel)=", lambda tag: tag[0].upper(), html).encode(),
    "minified": lambda html: re.sub(r">\s*\n\s*<", "><", html).encode(),
    "re-indented": lambda html: re.sub(r"</?(?:p|li|td|dt|dd|h\d)\b[^>]*>", "\n\t\\g<0>\n\t\t", html).encode(),
    "unclosed": lambda html: re.sub(r"</(?:p|li|td|th|tr|dt|dd|tbody|body|html)>", "", html).encode(),
    "nul bytes": lambda html: html.replace("<td>", "<td>\0").encode() + bytes(100),
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_a_page_gives_the_same_data_however_it_was_saved(bookshop, saved):
    data = [bookshop.extract(page) for page in PAGES]
    assert [bookshop.extract(saved(page)) for page in PAGES] == data
    assert [result.data for result in unweave.extract([*map(saved, PAGES)])] == data


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "灯台守が機械に仕事を譲るときの、長い手紙と短い助言を集めた本です。"),
        ("gbk", "这是一本关于灯塔看守人把工作交给机器时写下的长信和简短建议的书。"),
        ("windows-1251", "Книга длинных писем и коротких советов, которые смотритель маяка оставил машине."),
    ],
)
def test_a_legacy_encoding_need_not_be_declared(encoding, text):
    page = product_html(9, story=text, price="12.50").replace(CHARSET, "").encode(encoding)
    assert text in unweave.learn(products(range(4))).result(page).data.values()


def test_a_complete_page_from_a_browser_under_a_name_with_spaces_and_accents(bookshop, tmp_path):
    folder = tmp_path / "Mes pages sauvées"
    (folder / "Inês V_files").mkdir(parents=True)
    (folder / "Inês V_files/saved_resource.html").write_text("<p>An advert's frame</p>")
    note = "<!-- saved from url=(0025)https://bookshop.example/ -->\n<html"
    html = PAGES[0].replace("<html", note).replace('href="/', 'href="https://bookshop.example/')
    (folder / "Inês V.html").write_text(html, "utf-8")
    [result] = unweave.extract(unweave.read(folder), bookshop)
    assert (result.source, result.data) == (str(folder / "Inês V.html"), bookshop.extract(PAGES[0]))


OUTSIZED = {
    "bomb": (lambda: gzip.compress(b"<p> " * 2**18) * 4000, ["too_large"]),
    "text": (lambda: product_html(9, story="word " * 10_000_000).encode(), ["too_large"]),
    "tags": (lambda: product_html(9, "<a></a>" * 600_000).encode(), ["too_large"]),
    "nested": (lambda: product_html(9, "<div>" * 100_000).encode(), ["too_deep"]),
    "siblings": (lambda: product_html(9, "<span></span>" * 100_000).encode(), []),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize("options", [["-w", "w.json"], []], ids=["with a wrapper", "learning"])
def test_outsized_pages_are_refused_by_name_and_the_run_goes_on(tmp_path, options):
    import resource

    unweave.learn(save(products(range(4)), tmp_path / "pages")).save(tmp_path / "w.json")
    for name, (content, _) in OUTSIZED.items():
        (tmp_path / "pages" / f"{name}.html").write_bytes(content())
    done = run(
        "extract",
        "pages",
        *options,
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30,) * 2),
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    codes = {Path(line["source"]).stem: [problem["code"] for problem in line["problems"]] for line in lines}
    assert codes == {name: codes for name, (_, codes) in OUTSIZED.items()} | {f"product-{n}": [] for n in range(4)}
    assert done.returncode == 3
