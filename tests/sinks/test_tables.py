import csv
import gzip
import json
import os
import stat
from datetime import date, datetime

import openpyxl
import pyarrow.parquet
import pytest
from runs import query
from shop import NOUNS, product_html, shelf_tools, tool

import unweave
from unweave.core.errors import InputError, Problem, UnweaveError
from unweave.core.extras import require
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Field
from unweave.core.values import convert_record
from unweave.sinks import write
from unweave.sinks.frames import to_pandas, to_polars
from unweave.upkeep import Tally

EDITIONS = Field(name="editions", many=True, fields=[Field(name="isbn"), Field(name="price", type="money")])
BOOK = [Field(name="name"), Field(name="pages", type="integer"), Field(name="out", type="date")]
BOOKS = Field(name="books", many=True, main=True, fields=[*BOOK, Field(name="tags", many=True), EDITIONS])
AUTHOR = Template(name="author", fields=[Field(name="name"), BOOKS, Field(name="agent", fields=[Field(name="city")])])
EVENT = Template(name="event", fields=[Field(name="source")])
BROKEN = Result("x.html", None, None, [Problem("empty", None, "It is empty.")])
ENDINGS = [".jsonl", ".jsonl.gz", ".json", ".csv", ".xlsx", ".parquet", ".sqlite"]


def book(name, pages="90", *isbns):
    editions = [{"isbn": isbn, "price": "£2.50"} for isbn in isbns]
    return {"name": name, "pages": pages, "out": "5 April 2020", "tags": ["a; b", "c"], "editions": editions}


def author(name, *books, types=False, problems=()):
    data = {"name": name, "books": list(books), "agent": {"city": "Åre"}}
    return Result(f"{name}.html", "author", convert_record(data, AUTHOR.fields)[0] if types else data, list(problems))


def run(types=False):
    return [
        author("Ann", book("Salt", "90", "01", "02"), book("Wax", None), types=types),
        author("Bo", types=types),
        BROKEN,
    ]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_json_formats_hold_the_same_objects(tmp_path, capfd):
    for name in ("a.jsonl", "a.json", "a.jsonl.gz"):
        write(run(), tmp_path / name, [AUTHOR])
    write(run(), None, [AUTHOR])
    text = capfd.readouterr().out
    assert (
        text
        == (tmp_path / "a.jsonl").read_text("utf-8")
        == gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).decode()
    )
    lines = [json.loads(line) for line in text.splitlines()]
    assert lines == json.loads((tmp_path / "a.json").read_bytes())
    problem = {"code": "empty", "field": None, "message": "It is empty."}
    assert lines[2] == {"source": "x.html", "template": None, "data": None, "problems": [problem]}


def test_csv_holds_the_main_list_with_its_page_and_says_what_it_left_out(tmp_path):
    notes = write([*run(), Result("e.html", "event", {"source": "radio"})], tmp_path / "a.csv", [EVENT, AUTHOR])
    salt, wax, bo = rows_of(tmp_path / "a.csv")
    assert salt == {
        "source": "Ann.html", "author_name": "Ann", "agent_city": "Åre", "name": "Salt", "pages": "90",
        "out": "5 April 2020", "tags": '["a; b", "c"]', "problems": "",
    }  # fmt: skip
    assert (wax["pages"], bo["author_name"], bo["name"]) == ("", "Bo", "")
    assert "leaves out event, author.books.editions" in notes[0]
    assert "1 page that gave no data" in notes[1]


@pytest.mark.parametrize("types", [False, True])
def test_a_page_about_one_thing_is_one_row_and_its_lists_are_beside_it(tmp_path, types):
    def film(number):
        facts = "".join(f"<dt>{noun}:</dt><dd>{tool(number * 50 + at)['name']}</dd>" for at, noun in enumerate(NOUNS))
        others = "".join(f"<li><b>{each['name']}</b> <i>{each['price']}</i>" for each in shelf_tools(number, 3))
        return f"<h1>{tool(number)['story']}</h1><dl>{facts}</dl><ul class=offers>{others}</ul>"

    results = unweave.extract([film(number) for number in range(1, 5)], types=types)
    [note] = results.write(tmp_path / "a.csv")
    assert [row["kettle"] for row in rows_of(tmp_path / "a.csv")] == [tool(n * 50)["name"] for n in range(1, 5)]
    assert ".offers" in note
    results.write(tmp_path / "a.xlsx")
    films, offers = (list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx"))
    assert (len(films), len(offers), "kettle" in offers[0]) == (1 + 4, 1 + 12, False)


def test_a_list_with_fewer_values_than_its_page_is_not_the_table(tmp_path):
    def aside(number):
        items = (f"<li><b>{each['name']}</b> <i>{each['price']}</i>" for each in shelf_tools(number, 2))
        return f"<ul class=offers>{''.join(items)}</ul>"

    example = tool(1) | {"offers": [{key: each[key] for key in ("name", "price")} for each in shelf_tools(1, 2)]}
    pages = [product_html(number, extra=aside(number)) for number in range(1, 5)]
    unweave.extract(pages, unweave.learn(pages, examples=example)).write(tmp_path / "a.csv")
    assert [row["maker"] for row in rows_of(tmp_path / "a.csv")] == [tool(n)["maker"] for n in range(1, 5)]


def test_table_picks_another_list(tmp_path):
    write(run(True), tmp_path / "a.csv", [AUTHOR], types=True, table="editions")
    first = rows_of(tmp_path / "a.csv")[0]
    assert [first[name] for name in ("name", "isbn", "price", "price_currency")] == ["Salt", "01", "2.5", "GBP"]
    write(run(), tmp_path / "a.csv", [AUTHOR], table="books.tags")
    assert [row["tags"] for row in rows_of(tmp_path / "a.csv")] == ["a; b", "c", "a; b", "c", ""]
    with pytest.raises(InputError, match=r"Choose one of: author, author\.books"):
        write(run(), tmp_path / "a.csv", [AUTHOR], table="films")


TRICKY = [
    "=1+1",
    "@SUM(A1)",
    "-2+3",
    "{=A1}",
    "<r><t>a</t></r>",
    "<r>&</r>",
    "https://shop.example/",
    "'); DROP TABLE x",
    "-5",
]


def test_page_text_never_becomes_a_formula_or_sql(tmp_path):
    name = '=a"; --'
    template = Template(name=name, fields=[Field(name=name)])
    for ending in (".csv", ".xlsx", ".sqlite"):
        write([Result("a", name, {name: text}) for text in TRICKY], tmp_path / f"a{ending}", [template])
    assert [row[f"'{name}"] for row in rows_of(tmp_path / "a.csv")] == [f"'{text}" for text in TRICKY[:3]] + TRICKY[3:]
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B"]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
        (text, "s", None) for text in (name, *TRICKY)
    ]
    assert [row[2] for row in query(tmp_path / "a.sqlite", 'SELECT * FROM [=a"; --]')] == TRICKY


def test_excel_has_a_sheet_for_each_list_and_real_types(tmp_path):
    write(run(True), tmp_path / "a.xlsx", [AUTHOR], types=True)
    workbook = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert workbook.sheetnames == ["author.books", "author.books.editions", "problems"]
    assert list(workbook.active.values)[1][3:6] == ("Salt", 90, datetime(2020, 4, 5))


@pytest.mark.parametrize(("text", "kept"), [("x" * 40_000, 32_767), ("😀" * 20_000, 16_383)], ids=["letters", "emoji"])
def test_a_text_that_excel_has_to_cut_is_a_problem_of_its_page(tmp_path, text, kept):
    write(
        [author("A", book("x" * 32_767)), author("C", book(text))],
        tmp_path / "a.xlsx",
        [AUTHOR],
        tally=(tally := Tally()),
    )
    workbook = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [row[:3] for row in workbook["problems"].values][1:] == [("C.html", "too_long", "books.name")]
    assert [(len(row[3]), bool(row[-1])) for row in workbook.active.values][1:] == [(32_767, False), (kept, True)]
    assert tally.pages_with_problems == 1


def test_parquet_has_nested_typed_columns(tmp_path):
    write(run(True), tmp_path / "a.parquet", [AUTHOR], types=True)
    ann, bo, broken = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert (ann["books"][0]["pages"], ann["books"][0]["out"]) == (90, date(2020, 4, 5))
    assert ann["books"][0]["editions"][0] == {"isbn": "01", "price": 2.5, "price_currency": "GBP"}
    assert (bo["books"], broken["books"], broken["problems"][0]["code"]) == ([], None, "empty")


def test_parquet_gives_each_of_several_templates_a_column(tmp_path):
    write([Result("e.html", "event", {"source": "radio"})], tmp_path / "a.parquet", [AUTHOR, EVENT])
    [row] = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert (row["author"], row["event"]) == (None, {"source": "radio"})


def test_a_value_that_did_not_convert_is_not_lost_to_its_column(tmp_path):
    results = [author("Ann", book("Salt", "90"), book("Wax", "007"), types=True)]
    assert "author.books.pages" in write(results, tmp_path / "a.parquet", [AUTHOR], types=True, table="books")[-1]
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet")["pages"].to_pylist() == ["90", "007"]
    write(results, tmp_path / "a.db", [AUTHOR], types=True)
    assert query(tmp_path / "a.db", "SELECT pages FROM author_books") == [(90,), ("007",)]


def test_frames():
    results = run(True)[:2]
    pandas, polars = to_pandas(results, [AUTHOR], types=True), to_polars(results, [AUTHOR], types=True)
    assert (str(pandas["pages"].dtype), pandas["pages"][0], pandas["tags"][0]) == ("Int64", 90, ["a; b", "c"])
    assert polars["out"].to_list() == [date(2020, 4, 5), date(2020, 4, 5), None]
    with pytest.warns(UserWarning, match="no data"):
        assert to_polars([BROKEN], [AUTHOR], table="editions").is_empty()


def test_sqlite_has_a_table_for_each_list_with_foreign_keys(tmp_path):
    write([*run(), Result("e.html", "event", {"source": "radio"})], path := tmp_path / "a.sqlite", [AUTHOR, EVENT])
    joined = """SELECT a.name, b.name, e._position, e.isbn FROM author a
                JOIN author_books b ON b._parent_id = a._id JOIN author_books_editions e ON e._parent_id = b._id"""
    assert query(path, joined) == [("Ann", "Salt", 1, "01"), ("Ann", "Salt", 2, "02")]
    assert query(path, "SELECT [table] FROM pragma_foreign_key_list('author_books_tags')") == [("author_books",)]
    assert query(path, "SELECT source, event_source FROM event") == [("e.html", "radio")]
    assert query(path, "SELECT source, code FROM problems") == [("x.html", "empty")]


def test_key_merges_runs(tmp_path):
    path = tmp_path / "a.sqlite"
    write([author("Ann", book("Salt", "90", "01"), book("Wax"))], path, [AUTHOR], key="books.name")
    notes = write([author("Ann", book("Ice"), book("Salt", "95", "02"), book(None))], path, [AUTHOR], key="books.name")
    [(first,), (second,)] = query(path, "SELECT DISTINCT first_seen FROM author_books ORDER BY 1")
    assert query(path, "SELECT name, pages, first_seen, last_seen FROM author_books") == [
        ("Salt", "95", first, second), ("Wax", "90", first, first), ("Ice", "90", second, second),
        (None, "90", second, second),
    ]  # fmt: skip
    assert query(path, "SELECT isbn FROM author_books_editions") == [("02",)]
    assert query(path, "SELECT count(*) FROM author") == [(1,)]
    assert "1 new row, and 1 seen before" in notes[0]


def test_a_row_with_a_key_outlives_the_record_that_it_stood_in(tmp_path):
    path = tmp_path / "a.sqlite"
    for isbn in ("01", "02"):
        write([author("Ann", book("Salt", "90", isbn))], path, [AUTHOR], key="isbn")
    assert query(path, "SELECT isbn, _parent_id IS NULL FROM author_books_editions") == [("01", 1), ("02", 0)]
    assert query(path, "PRAGMA foreign_key_check") == []


def test_a_page_with_problems_erases_nothing_and_a_new_field_gets_a_column(tmp_path):
    path = tmp_path / "a.sqlite"
    write([author("Ann", book("Salt"))], path, [AUTHOR], key="author.name")
    wider = Template(name="author", fields=[*AUTHOR.fields, Field(name="born")])
    data = {"name": "Ann", "books": [], "agent": None, "born": "1961"}
    moved = Result("moved.html", "author", data, [Problem("missing", "books", "None.")])
    write([moved, author("Bo")], path, [wider], key="author.name")
    assert query(path, "SELECT source, agent_city, born FROM author")[:1] == [("moved.html", "Åre", "1961")]
    assert query(path, "SELECT name FROM author_books") == [("Salt",)]


@pytest.mark.parametrize(
    ("key", "message"),
    [(None, "merged with --key"), ("pages", "was merged by"), ("name", "Several fields"), ("nope", "No field")],
)
def test_merged_history_is_protected(tmp_path, key, message):
    write(run(), path := tmp_path / "a.sqlite", [AUTHOR], key="isbn")
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        write(run(), path, [AUTHOR], key=key)
    assert path.read_bytes() == before


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_failed_run_leaves_the_earlier_file(tmp_path, ending):
    def interrupted():
        yield from run()
        raise KeyboardInterrupt

    write([], path := tmp_path / f"a{ending}", [AUTHOR])
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        write(interrupted(), path, [AUTHOR])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_links_permissions_and_devices_stay_what_they_are(tmp_path):
    (target := tmp_path / "target").touch(0o600)
    (link := tmp_path / "a.jsonl").symlink_to(target)
    write(run(), link, [AUTHOR])
    write(run(), os.devnull, [AUTHOR])
    assert link.is_symlink() and target.read_bytes()
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.xls", {}, ".xlsx"),
        ("a.csv", {"key": "isbn"}, ".sqlite"),
        ("a.db", {"table": "books"}, ".csv"),
        ("no/a.csv", {}, "folder"),
    ],
)
def test_a_wrong_output_is_refused_with_the_cause(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        write(run(), tmp_path / name, [AUTHOR], **options)


def test_a_missing_extra_gives_the_install_line():
    with pytest.raises(UnweaveError, match=r"pip install '\.\[parquet\]'"):
        require("not_installed", "parquet")
