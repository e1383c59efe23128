"""Several templates with the same fields."""

import csv

import openpyxl
import pyarrow.parquet
import pytest
from runs import failed, query

from unweave import Result
from unweave.core.method import Template
from unweave.core.schema import Field
from unweave.run.common_types import unify_types
from unweave.sinks import write
from unweave.sinks.frames import to_polars

LISTED = [Field(name="name"), Field(name="price", type="money"), Field(name="maker", filled=0)]
NORTH = Template(name="north", fields=[Field(name="records", many=True, main=True, fields=LISTED)])
SOUTH = Template(name="south", fields=[LISTED[0], Field(name="price", type="integer"), Field(name="maker", many=True)])
RECORDS = [{"name": name, "price": 2.5, "price_currency": "GBP", "maker": None} for name in ("Awl", "Saw")]
RESULTS = [
    Result("n.html", "north", {"records": RECORDS}),
    failed("x.html"),
    Result("s.html", "south", {"name": "Axe", "price": 7, "maker": ["Kim", "Lee"]}),
]
HEADER = ["source", "template", "name", "price", "price_currency", "maker", "problems"]


def test_list_pages_and_pages_about_one_thing_share_a_table(tmp_path):
    notes = write(RESULTS, path := tmp_path / "a.csv", [SOUTH, NORTH], types=True)
    assert list(csv.reader(path.read_text().splitlines())) == [
        HEADER,
        ["n.html", "north", "Awl", "2.5", "GBP", "", ""],
        ["n.html", "north", "Saw", "2.5", "GBP", "", ""],
        ["s.html", "south", "Axe", "7", "", '["Kim", "Lee"]', ""],
    ]
    assert notes == ["The table has no row for 1 page that gave no data."]


def test_typed_formats_have_the_same_table_with_one_type_for_each_column(tmp_path):
    for ending in (".parquet", ".xlsx"):
        write(RESULTS, tmp_path / f"a{ending}", [SOUTH, NORTH], types=True)
    table = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pydict()
    assert (list(table), table["price"], table["maker"]) == (HEADER, [2.5, 2.5, 7.0], [[], [], ["Kim", "Lee"]])
    assert [row[3] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active.values] == ["price", 2.5, 2.5, 7]
    with pytest.warns(UserWarning, match="no data"):
        assert to_polars(RESULTS, [SOUTH, NORTH], types=True).to_dict(as_series=False) == table


def test_table_picks_one_site(tmp_path):
    write(RESULTS, path := tmp_path / "a.csv", [SOUTH, NORTH], types=True, table="south")
    assert [row["name"] for row in csv.DictReader(path.read_text().splitlines())] == ["Axe"]


def test_a_column_converts_on_all_sites_or_on_none():
    def site(name, sku, price, filled=1):
        return Template(name=name, fields=[Field(name="sku", type=sku), Field(name="price", type=price, filled=filled)])

    sites = [site("north", "integer", "money"), site("south", "text", "text", filled=0)]
    assert unify_types(sites) == ["sku stays text with --types, as its type differs: integer on north, text on south."]
    assert [[field.type for field in one.fields] for one in sites] == [["text", "money"]] * 2


@pytest.mark.parametrize("key", [None, "name"])
def test_a_database_has_the_table_as_a_view(tmp_path, key):
    for _ in range(2):
        write(RESULTS, path := tmp_path / "a.db", [SOUTH, NORTH], types=True, key=key)
    assert query(path, "SELECT * FROM records ORDER BY name") == [
        ("n.html", "north", "Awl", 2.5, "GBP", "[]"),
        ("s.html", "south", "Axe", 7, None, '["Kim","Lee"]'),
        ("n.html", "north", "Saw", 2.5, "GBP", "[]"),
    ]
