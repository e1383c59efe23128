import json
from pathlib import Path
from typing import get_args

import jsonschema
import msgspec
import pytest
from shop import run

import unweave
from unweave.core.html import Document
from unweave.rules import JSON_LD, AutoField, AutoTemplate, Cut, Label, Reading, Rule, Run, Thread
from unweave.sinks.export import to_jsonschema, to_parsel

BOOKSHOP = Path(__file__).parents[2] / "examples/bookshop/pages"

PAGE = """<link rel=canonical href="https://shop.example/a/b">
<script type="application/ld+json">{"@graph": [{"@type": "Book", "offers": [{"price": 1.50}, {"price": 2}]}]}</script>
<h1 class="--title">The <b>Sa</b>lt<br>Ledger<script>1</script><!-- no --></h1>
<p id=by>Posted by Kim on 5 April</p>
<p id=line>Lead <b>Price:</b> £3 <i>each</i> <a href="../c">more</a><br>next</p>
<picture><source srcset=a.webp><img src=/a.jpg></picture><img id=saved src="page_files/b.jpg">
<div class=box><div>inner</div></div>
<dl><hr><dt>One</dt><dd>1</dd><dd>uno</dd><hr><dt>Two</dt> loose <dd>2</dd><p>After the list</p></dl>
<table>
  <tr class=group><th colspan=3>Spring
  <tr class=row><td rowspan=2>A<td colspan=2>1
  <tr class=row><td>2<td>3
  <tr class=group><th colspan=3>Autumn
  <tr class=row><td>B<td>4<td>5
  <tr class=row><td><td><td>
</table>
<table id=prices><tr><th>Price<th>Name</tr><tr><td>£2<td>Wax</table>
<ol id=talk><li><b>Kim</b> asks<ol><li><b>Otto</b> answers</li></ol> again</li><li><b>Mira</b></li></ol>
<article><p>One</p><p class=ad>Buy</p><pre>a\n b</pre></article>
<style>.trap {display: none} @media print {.shown {display: none}}</style>
<p id=shown class=shown>zł 5<sup>99</sup><i class=trap>7</i> for 2 m<sup>2</sup>
<b data-cfemail=00614062>[masked]</b></p>
<script>window.state = {stock: 7}</script><img id=lazy src=blank.gif data-src=/large.jpg>
<h2>Maps</h2><ul><li>North<li>South</ul><h2>Atlases</h2><ul><li>World</ul>"""
TERMS = Rule("dt", run=Run(("dd", "#text"), 2, ("hr",)))
BYLINE = ("Posted by ", " on ", "")


def field(name, rule, *fields, **more):
    return AutoField(name=name, rule=rule, fields=fields, **more)


EVERY_KIND = [
    field("title", Rule("h1.--title")),
    field("author", Rule("#by"), cut=Cut(BYLINE)),
    field("date", Rule("#by"), cut=Cut(BYLINE, piece=1)),
    field("own", Rule("#line", read="own", stop="b, a")),
    field("start", Rule("#line", read="start", stop="b")),
    field("after", Rule(label=Label(("Price:",), "b"), read="after", stop="a")),
    field("before", Rule("#line a", read="before", stop="b")),
    field("lines", Rule("#line", read="lines"), many=True),
    field("words", Rule("#by", split=" on "), many=True),
    field("url", Rule("#none", attribute="href", otherwise=Rule("#line a", attribute="href"))),
    field("image", Rule("picture > img", attribute="src")),
    field("saved", Rule("#saved", attribute="src")),
    field("link", Rule(xpath=".//p/a/@href", attribute="href")),
    field("price", Rule(JSON_LD, json=("@type=Book", "offers", 0, "price"))),
    field("offers", Rule(JSON_LD, json=("@type=Book", "offers")), field("price", Rule(json=("price",))), many=True),
    field("box", Rule("div.box"), field("inner", Rule("div"), many=True), field("all", Rule())),
    field("items", Rule("ul > li"), field("shelf", Rule("h2", heading=True)), field("name", Rule()), many=True),
    field("headed", TERMS, field("title", Rule("h1", heading=True)), field("term", Rule("dt")), many=True),
    field("body", Rule("article", read="paragraphs", stop=".ad")),
    field("placed", Rule(label=Label(("Price:",), "b", parent="./html/body/p"), xpath="following-sibling::i")),
    field("spare", Rule("#none"), backup=Rule("h2")),
    field("prices", Rule("#prices tr", columns=("Name", "Price")), field("name", Rule("td")), many=True),
    field("cells", Rule("#prices", within=Rule("td")), field("text", Rule()), many=True),
    field(
        "talk",
        Rule("#talk li", thread=Thread("inside")),
        field("text", Rule()),
        AutoField(name="parent", thread_number="parent"),
        many=True,
    ),
    field("shown", Rule("#shown")),
    field("stock", Rule("script", json=("state", "stock"))),
    field("picture", Rule("#lazy", attribute="src", read="picture")),
    field("within", Rule("dl", within=Rule("dd"))),
    field("firsts", msgspec.structs.replace(TERMS, within=Rule("dd")), many=True),
    field("terms", TERMS, field("text", Rule()), field("meanings", Rule(":scope > dd"), many=True), many=True),
    field(
        "rows",
        Rule("table > tbody > tr.row"),
        field("season", Rule("tr.group", heading=True)),
        *(field(f"cell_{number}", Rule(f":scope > td:nth-child({number})")) for number in (1, 2, 3)),
        many=True,
    ),
]
ALONE = ("title", "date", "stock", "picture", "firsts", "rows", "talk")


def loaded(source):
    exec(source, namespace := {})
    return namespace


def test_the_exported_code_reads_every_kind_of_rule_as_the_wrapper_does():
    template = AutoTemplate(fields=EVERY_KIND)
    data, _ = template.extract(Document(unweave.Page(PAGE)))
    assert all(data.values())
    source, notes = to_parsel([template])
    assert (loaded(source)["extract"](PAGE), notes) == (data, [])


@pytest.mark.parametrize("item", [item for item in EVERY_KIND if item.name in ALONE], ids=lambda item: item.name)
def test_an_export_has_all_the_code_that_its_one_field_needs(item):
    template = AutoTemplate(fields=[item])
    assert loaded(to_parsel([template])[0])["extract"](PAGE) == template.extract(Document(unweave.Page(PAGE)))[0]


def test_the_exported_code_reads_a_page_of_json():
    pages = [json.dumps({"items": [{"name": f"<b>{n}{m}", "price": n * m} for m in range(4)]}) for n in range(1, 5)]
    wrapper = unweave.learn([unweave.Page(page) for page in pages], all_fields=True)
    assert loaded(to_parsel(wrapper.templates)[0])["extract"](pages[0]) == wrapper.extract(unweave.Page(pages[0]))


def test_the_fields_above_leave_out_no_part_of_a_rule():
    stored = msgspec.json.encode(EVERY_KIND).decode()
    parts = {*Rule.__struct_fields__, *Run.__struct_fields__, *get_args(Reading)} - {"text", "by_position", "markdown"}
    assert [part for part in parts if f'"{part}"' not in stored] == []


def test_the_command_exports_code_that_runs_without_unweave(tmp_path):
    wrapper = unweave.learn(unweave.read(BOOKSHOP))
    wrapper.save(tmp_path / "shop.json")
    source = run("export", "-w", tmp_path / "shop.json", "--to", "parsel").stdout
    assert "from unweave" not in source and "import unweave" not in source
    for path in BOOKSHOP.iterdir():
        assert loaded(source)["extract"](path.read_text("utf-8")) == wrapper.extract(path)


@pytest.mark.parametrize(("select", "status"), [("p b", 0), ("p > b", 3)])
def test_a_trial_names_the_field_that_lxml_reads_differently(tmp_path, select, status):
    # A browser opens a second <b> after </i>, and lxml does not.
    (tmp_path / "1.html").write_text("<h1>Salt</h1><p><i><b>bold</i> rest</b></p>")
    template = AutoTemplate(fields=[field("title", Rule("h1")), field("bold", Rule(select))])
    unweave.Wrapper([template]).save(tmp_path / "w.json")
    done = run("export", "-w", tmp_path / "w.json", "--to", "parsel", tmp_path)
    assert (done.returncode, "page.bold differs" in done.stderr) == (status, bool(status))
    assert loaded(done.stdout)["extract"]("<h1>Wax")["title"] == "Wax"


def test_text_from_a_page_stays_a_string():
    text = '"\'\'\'"""\n\\\u2028 + str(1 / 0) # {x}'
    inner = field(text, Rule("p"), cut=Cut((text, "")))
    templates = [AutoTemplate(name=name, fields=[field(text, Rule("body"), inner, many=True)]) for name in (text, "名")]
    functions = [value for name, value in loaded(to_parsel(templates)[0]).items() if name.startswith("extract")]
    assert [function("<p>a") for function in functions] == [{text: [{text: "a"}]}] * 2


@pytest.mark.parametrize("rule", [Rule("input:indeterminate"), Rule("h1", read="markdown")])
def test_a_field_that_parsel_cannot_read_is_named(rule):
    template = AutoTemplate(fields=[field("box", rule), field("title", Rule("h1"))])
    source, [note] = to_parsel([template])
    assert "box" in note and "# Not exported" in source
    assert loaded(source)["extract"]("<h1>Salt") == {"box": None, "title": "Salt"}


@pytest.mark.parametrize("types", [False, True])
def test_the_output_validates_against_its_schema(types):
    pages = list(unweave.read(BOOKSHOP))
    wrapper = unweave.learn(pages)
    schema = json.loads(to_jsonschema(wrapper.templates, types=types))
    jsonschema.Draft202012Validator.check_schema(schema)
    odd = unweave.Page(pages[0].content.replace("£".encode(), b"about ", 1))
    for page in [*pages, odd, b"", "<h1>Not found</h1>"]:
        jsonschema.validate(json.loads(msgspec.json.encode(wrapper.result(page, types=types))), schema)
    line = json.loads(msgspec.json.encode(wrapper.result(pages[0], types=types)))
    line["data"].popitem()
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(line, schema)
