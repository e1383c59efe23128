"""Merging with a key: the table `changes`, and keys that repeat."""

import gzip
import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from runs import SHELF, failed, item, other, query, shelf

from unweave import InputError, Problem
from unweave.sinks import write

ROWS = "SELECT sku, stock FROM items_page_items"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shop.sqlite"


def merge(path, *results, template=SHELF, table="changes"):
    """The changes that the run recorded."""
    before = query(path, f"SELECT count(*) FROM {table}")[0][0] if query(path, f"PRAGMA table_info({table})") else 0
    write(results, path, [template], types=True, key="sku")
    rows = query(path, f"SELECT change, key, field, old, new FROM {table}")[before:]
    return [row if row[2] else row[:2] for row in rows]


def test_a_merge_records_what_was_added_changed_and_removed(path):
    assert merge(path, shelf("a", 1, 2)) == merge(path, shelf("a", 2, 1)) == []
    assert merge(path, shelf("a", item(1, 9, tags=[]), 3)) == [
        ("changed", "K-1", "stock", 10, 9), ("changed", "K-1", "tags", '["steel"]', "[]"),
        ("added", "K-3"), ("removed", "K-2"),
    ]  # fmt: skip
    assert json.loads(query(path, "SELECT old FROM changes WHERE change = 'removed'")[0][0]) == item(2)
    assert query(path, "SELECT DISTINCT time FROM changes") == query(path, "SELECT last_seen FROM items_page")
    assert merge(path, shelf("a", item(1, 9, tags=[]), 3)) == []
    assert merge(path, shelf("a", item(1, 9, tags=[]), 2, 3)) == [("added", "K-2")]


def test_a_record_is_removed_only_if_its_page_says_so(path):
    rest = [shelf(f"more-{number}", number) for number in range(10, 20)]
    merge(path, *(shelf(name, number) for number, name in enumerate("abcd", 1)), *rest)
    assert merge(path, failed("a"), failed("b", 410), other("c"), *rest) == [("removed", "K-2")]
    assert merge(path, shelf("a"), shelf("d", 4), *rest) == [("removed", "K-1")]


def test_a_complete_run_removes_the_records_of_pages_that_it_lacks(path):
    merge(path, shelf("a", 1), shelf("b", 2), shelf("c", 3))
    write([shelf("a", 1), failed("b")], path, [SHELF], types=True, key="sku", is_complete=lambda: True)
    assert query(path, "SELECT change, key FROM changes") == [("removed", "K-3")]


def test_the_other_pages_of_a_mixed_crawl_stop_no_history(path):
    merge(path, shelf("a", 1), *map(other, "xyz"))
    assert merge(path, shelf("a", item(1, 9)), *map(other, "xyz")) == [("changed", "K-1", "stock", 10, 9)]


def test_a_drifted_run_records_nothing_and_the_next_is_compared_with_the_last_healthy_one(path):
    [items] = SHELF.fields
    varied = replace(items.fields[1], seen=20, distinct=20)
    template = replace(SHELF, fields=[replace(items, fields=[items.fields[0], varied, items.fields[2]])])
    merge(path, *(shelf(f"{n}", n) for n in range(1, 7)), template=template)
    assert merge(path, *(shelf(f"{n}", item(n, 1)) for n in range(1, 8)), template=template) == []
    healthy = [shelf("1", item(1, 9)), *(shelf(f"{n}", n) for n in range(2, 8))]
    assert merge(path, *healthy, template=template) == [("changed", "K-1", "stock", 10, 9), ("added", "K-7")]


def test_a_doubtful_value_enters_no_history(path):
    merge(path, shelf("a", 1), shelf("b", 2))
    doubt = Problem("rules_disagree", "items.stock", "Expected one value.")
    assert merge(path, shelf("a", item(1, 99), problems=[doubt]), shelf("b", 2)) == []
    assert merge(path, shelf("a", 1), shelf("b", 2)) == []


def test_a_database_of_release_0_1_goes_on_merging(path):
    """That release merged two runs into it. The second lacked K-3, and had the text 007 in a column of numbers."""
    path.write_bytes(gzip.decompress(Path(__file__).with_name("release-0.1-merged.sqlite.gz").read_bytes()))
    first_seen = query(path, "SELECT sku, first_seen FROM items_page_items")
    one = shelf("p/1.html", item(1, 11, tags=["steel", "red"]), item(2, tags=["tin", "blue"]))
    two = shelf("p/2.html", item(4, tags=["glass", "green"]), item(6, "007", tags=["zinc", "grey"]), 7)
    assert merge(path, one, two) == [("changed", "K-1", "stock", 10, 11), ("added", "K-7"), ("removed", "K-5")]
    assert query(path, "SELECT sku, first_seen FROM items_page_items")[:6] == first_seen
    assert [stock for _, stock in query(path, ROWS)] == [11, 20, 30, 40, 50, "007", 70]
    assert query(path, "PRAGMA foreign_key_check") == []


def test_the_users_own_table_called_changes_is_left_alone(path):
    query(path, "CREATE TABLE changes AS SELECT 'mine' AS note")
    merge(path, shelf("a", 1), table="unweave_changes")
    assert merge(path, shelf("a", 1, 2), table="unweave_changes") == [("added", "K-2")]
    assert query(path, "SELECT * FROM changes") == [("mine",)]


@pytest.mark.parametrize("text", ["12E4", "007", "1.50", "+5", " 5", "5.", "1" * 20])
def test_text_stays_text_in_a_column_of_numbers(path, text):
    merge(path, shelf("a", 1))
    query(path, "CREATE VIEW mine AS SELECT stock FROM items_page_items")
    merge(path, shelf("a", 1, item(2, text)))
    merge(path, shelf("a", 1, item(2, text)))
    assert query(path, "SELECT * FROM mine") == [(10,), (text,)]


def test_a_key_that_is_not_unique_is_refused(path):
    merge(path, shelf("a", 1, 2), shelf("b", 2, 3))
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"sku is not unique.* b has 'K-2' again, after one in a whose stock is '20'"):
        merge(path, shelf("a", 1, 2), shelf("b", item(2, 5), 3))
    assert path.read_bytes() == before


def test_a_rare_clash_is_a_problem_and_loses_neither_record(path):
    for _ in range(2):
        assert merge(path, shelf("a", *range(1, 20)), shelf("b", item(2, 5))) == []
        assert query(path, f"{ROWS} WHERE stock IN (5, 20)") == [("K-2", 20), (None, 5)]
        assert query(path, "SELECT source, code FROM problems") == [("b", "duplicate_key")]
