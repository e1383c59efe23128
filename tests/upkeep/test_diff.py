import json
import os
import pty

import pytest
from runs import SHELF, failed, item, other, shelf
from shop import run

import unweave
from unweave import InputError, Problem, Result
from unweave.sinks import write

MONDAY = [shelf("a", 1, 2), shelf("b", 3)]
TUESDAY = [shelf("a", item(1, 9, tags=["=steel", "red"])), shelf("b", 4, 3)]
CHANGES = [
    ("changed", "K-1", "stock", 10, 9),
    ("changed", "K-1", "tags", ["steel"], ["=steel", "red"]),
    ("added", "K-4"),
    ("removed", "K-2"),
]


def lines(old, new, **options):
    found = unweave.diff(old, new, **{"key": "sku"} | options)
    return [(one.change, one.key, one.field, one.old, one.new) if one.field else (one.change, one.key) for one in found]


def is_change(old, new, **options):
    return bool(lines([shelf("a", item(1, note=old))], [shelf("a", item(1, note=new))], **options))


@pytest.mark.parametrize("old", [".jsonl", ".jsonl.gz", ".json", ".csv", ".tsv", ".parquet"])
@pytest.mark.parametrize("new", [".jsonl", ".csv"])
def test_every_format_gives_the_same_changes(tmp_path, old, new):
    paths = tmp_path / f"old{old}", tmp_path / f"new{new}"
    for results, path in zip((MONDAY, TUESDAY), paths, strict=True):
        write(results, path, [SHELF], types=True)
    assert [[*map(str, line)] for line in lines(*paths)] == [[*map(str, line)] for line in CHANGES]


def test_a_pipe_gets_json_lines_and_a_terminal_a_table(tmp_path):
    paths = tmp_path / "old.jsonl", tmp_path / "new.jsonl"
    for results, path in zip((MONDAY, TUESDAY), paths, strict=True):
        write(results, path, [SHELF])
    done = run("diff", *paths)
    assert (done.returncode, "Compared by items.sku" in done.stderr) == (0, True)
    assert json.loads(done.stdout.splitlines()[2]) == {
        "change": "added", "key": "K-4", "field": None, "old": None, "new": item(4),
    }  # fmt: skip
    reader, terminal = pty.openpty()
    run("diff", *paths, stdout=terminal)
    table = [line.split() for line in os.read(reader, 4096).decode().splitlines()]
    assert table[:2] == [["change", "key", "field", "old", "new"], ["changed", "K-1", "stock", "10", "9"]]


def test_the_default_key_is_the_field_that_stays():
    def day(order):
        return [
            Result(
                "a",
                "t",
                {
                    "rows": [
                        {"rank": str(at), "price": f"£{n}{at}.50", "name": f"Tool {n}"} for at, n in enumerate(order)
                    ]
                },
            )
        ]

    assert unweave.diff(day([1, 2, 3]), day([3, 1, 4])).key == ("rows.name",)


def test_the_default_key_is_that_of_the_outermost_records_that_the_pages_are_about():
    reviews = [{"by": f"Reader {n}", "stars": "5"} for n in range(9)]
    product = item(1, name="Awl", maker="Kim", reviews=reviews)
    listing = {"title": "Tools", "items": [item(1, reviews=reviews)]}
    one, many = (unweave.diff(*[[Result("a", "t", data)]] * 2) for data in (product, listing))
    assert (one.key, many.key) == (("sku",), ("items.sku",))
    assert many.notes[-1] == "Not compared, as they stand outside the key's records: title."


def test_a_key_that_repeats_is_refused_unless_the_records_are_copies():
    assert lines([*MONDAY, shelf("c", 1)], MONDAY) == []
    with pytest.raises(
        InputError, match="new run has 1 record with the sku of a different one, such as 'K-1' in a and c"
    ):
        lines(MONDAY, [*MONDAY, shelf("c", item(1, 5))])
    assert lines(MONDAY, [*MONDAY, shelf("c", item(1, 5))], key=["sku", "stock"]) == [("added", ["K-1", 5])]


def test_sites_that_share_a_key_are_told_apart():
    def day(stock):
        return [Result("a", "north", item(1)), Result("b", "south", item(1, stock))]

    assert lines(day(5), day(6)) == [("changed", ["south", "K-1"], "stock", 5, 6)]


@pytest.mark.parametrize("form", ["https://shop.example/{1}", "{0}/{1}.html", "{1}-{0}.html"])
def test_a_record_is_removed_only_if_its_page_says_so(form):
    old = [shelf(form.format("monday", n), n, n + 10) for n in range(1, 7)]
    page = [form.format("tuesday", n) for n in range(7)]
    new = [shelf(page[1], 1), failed(page[2]), failed(page[3], 404), other(page[4]), shelf(page[5], 5, 15)]
    assert [key for _, key in lines(old, new)] == ["K-11", "K-3", "K-13"]
    assert [key for _, key in lines(old, new, complete=True)] == ["K-11", "K-3", "K-13", "K-6", "K-16"]
    assert "6 records whose page failed or was not fetched" in unweave.diff(old, new, key="sku").notes[0]


@pytest.mark.parametrize("ending", [".jsonl", ".csv"])
def test_what_a_problem_touches_is_no_change(tmp_path, ending):
    odd = Problem("odd_value", "items.stock", "Expected a number in items.stock.")
    write([shelf("a", 1, 2, 3)], old := tmp_path / f"old{ending}", [SHELF])
    write(
        [shelf("a", item(1, "?", tags=[]), item(2, tags=["red"]), problems=[odd])],
        new := tmp_path / f"new{ending}",
        [SHELF],
    )
    assert lines(old, new) == [("changed", "K-2", "tags", ["steel"], ["red"])]


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("2 hours ago", "about a day ago", False),
        ("Posted 5m ago by Kim", "Posted yesterday by Kim", False),
        ("1 day, 3 hours ago", "a few seconds ago", False),
        ("5 min. ago", "just now", False),
        ("Rated 4, 3 hours ago", "Rated 5, 4 hours ago", True),
        ("/a", "/a?utm_source=x", False),
        ("vor 2 Stunden", "gestern", False),
        ("il y a 3 jours", "il y a une semaine", False),
        ("2 часа назад", "вчера", False),
        ("更新3時間前", "更新1日前", False),
        ("Posted 2 hours ago by Kim", "Posted 3 hours ago by Lee", True),
        ("Ships in 2 days", "Ships in 5 days", True),
        ("2 hours", "3 hours", True),
        ("2 hours ago", "Sold out", True),
        ("/a?id=1&utm_source=x", "/a?id=1&utm_source=y", False),
        ("/a;jsessionid=1A?id=1", "/a;jsessionid=2B?id=1", False),
        ("/a?id=1", "/a?id=2", True),
        ("a\n\nb", "a\xa0b", False),
        ("3.1", "3.10", True),
        (None, "new", True),
    ],
)
def test_noise_is_no_change(old, new, differs):
    assert is_change(old, new) == differs


@pytest.mark.parametrize("key", ["sku", "link", None])
def test_a_parameter_that_changes_on_every_fetch_is_found(key):
    def day(name, colour):
        items = [item(n, link=f"/p?id={n}&z={name}{n}", picture=f"/{n}.jpg?c=red&r={name}") for n in range(1, 5)]
        return [shelf("a", items[0] | {"picture": f"/1.jpg?c={colour}&r={name}"}, *items[1:])]

    assert [line[2] for line in lines(day("x", "red"), day("y", "blue"), key=key)] == ["picture"]


@pytest.mark.parametrize(
    ("old", "new", "tolerance", "differs"),
    [
        (12.5, 12.51, 0.01, False),
        (12.5, 12.52, 0.01, True),
        ("£1,200.00", "£1,210.00", "1%", False),
        ("1.200,00 €", "1.213,00 €", "1%", True),
        ("£12.50", "€12.50", 1, True),
        ("2020-01-01", "2020-01-02", 5, True),
    ],
)
def test_tolerance(old, new, tolerance, differs):
    assert is_change(old, new, tolerance=tolerance) == differs


def test_ignored_fields_and_the_positions_of_a_thread_are_left_out():
    assert lines(MONDAY, TUESDAY, ignore=["items.stock", "tags"]) == CHANGES[2:]
    old, new = ([shelf("a", item(1, position=n, depth=1, parent=n - 1))] for n in (3, 5))
    assert lines(old, new) == []
    assert lines([shelf("a", item(1, position=1))], [shelf("a", item(1, position=2))]) != []


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b'{"sku": "1"}\n{"sku":', {}, "line 2"),
        (b'{"sku": "\xe9"}', {}, "UTF-8"),
        (b'{"sku": "1"}', {"key": "isbn"}, "Choose a key from: source, sku"),
        (b'{"sku": "1"}', {"ignore": "prize"}, "No field is called 'prize'"),
        (b'{"sku": "1"}', {"tolerance": "some"}, "such as 0.05 or 2%"),
    ],
)
def test_bad_input_is_refused_with_the_cause(tmp_path, content, options, cause):
    (path := tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        lines(path, path, **options)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, encoding):
    (old := tmp_path / "old.csv").write_text("sku,name\n1,Café\n2,Awl\n", "utf-8")
    (new := tmp_path / "new.csv").write_text("name; sku;\r\nCafé ; 1;\r\n ;;\r\n", encoding)
    assert lines(old, new) == [("removed", "2")]
