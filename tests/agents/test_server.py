"""The server, through the official package's own client."""

import asyncio
import csv
import json
import os
from pathlib import Path

import pytest
from local_site import serve
from mcp import Client, StdioServerParameters
from shop import SHELL, command, product_html, products, run, save, shelf_html, shelf_tools, table_html, tool

from unweave import Page
from unweave.mcp import build_server

EXAMPLES = [{"data": {"what": tool(1)["name"], "cost": tool(1)["price"]}}]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    save(products(range(6)), tmp_path / "shared/pages")
    save(products(range(6)), tmp_path / "shared-not")
    monkeypatch.chdir(tmp_path / "shared")


def call(name, may_fetch=False, **arguments):
    """The tool's answer, or the text of its error."""

    async def session():
        async with Client(build_server([Path.cwd()], may_fetch)) as client:
            result = await client.call_tool(name, arguments)
            return result.content[0].text if result.is_error else result.structured_content

    return asyncio.run(session())


def test_an_agent_learns_extracts_and_checks_over_standard_input_and_output():
    program, *arguments = command("mcp", "shared")

    async def session():
        async with Client(
            StdioServerParameters(command=program, args=arguments, cwd="..", env=dict(os.environ))
        ) as client:
            listed = (await client.list_tools()).tools
            calls = [
                ("learn_wrapper", {"output": "w.json", "examples": EXAMPLES}),
                ("extract_data", {"output": "out/a.csv", "wrapper": "w.json"}),
                ("check_wrapper", {"wrapper": "w.json"}),
            ]
            return listed, [await client.call_tool(name, {"pages": ["pages"]} | more) for name, more in calls]

    listed, results = asyncio.run(session())
    assert all(
        one.description and all("description" in each for each in one.input_schema["properties"].values())
        for one in listed
    )
    learned, extracted, checked = (result.structured_content for result in results)
    assert [(one["name"], one["type"]) for one in learned["templates"][0]["fields"]] == [
        ("what", "text"),
        ("cost", "money"),
    ]
    assert (extracted["records"], len(extracted["first"]), checked["drift"]) == (6, 3, False)
    rows = csv.DictReader(Path("out/a.csv").read_text("utf-8").splitlines())
    assert [row["cost"] for row in rows] == [tool(number)["price"] for number in range(6)]


def test_fields_by_name_give_one_table_of_list_pages_and_others():
    save([Page(table_html(number), source=f"{number}.html") for number in range(1, 5)], Path("tables"))
    answer = call("extract_data", pages=["pages", "tables"], fields=["maker", "price"], output="a.csv", types=True)
    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8").splitlines()))
    assert list(rows[0]) == ["source", "template", "maker", "price", "price_currency", "problems"]
    items = [*map(tool, range(6)), *(item for number in range(1, 5) for item in shelf_tools(number))]
    assert [(row["maker"], float(row["price"])) for row in rows] == [
        (one["maker"], float(one["price"][1:])) for one in items
    ]
    assert answer["records"] == len(items)


def test_answers_stay_small():
    save([Page(shelf_html(number, 200), source=f"{number}.html") for number in range(1, 9)], Path("shelves"))
    seen, written = call("inspect_pages", pages=["shelves"]), call("extract_data", pages=["shelves"], output="a.jsonl")
    assert shelf_tools(1)[0]["price"] in json.dumps(seen, ensure_ascii=False)
    assert written["records"] == 1600
    assert max(len(json.dumps(answer)) for answer in (seen, written)) < 4000


def test_problems_drift_and_changes_are_told():
    call("learn_wrapper", pages=["pages"], output="w.json", examples=EXAMPLES)
    call("extract_data", pages=["pages"], wrapper="w.json", output="old.jsonl")
    save([*products([1], price="£1.00"), *(Page(SHELL, source=f"{name}.html") for name in "ab")], Path("pages"))
    assert call("extract_data", pages=["pages"], wrapper="w.json", output="new.jsonl")["problems"][0]["pages"] == 2
    assert call("check_wrapper", pages=["pages"], wrapper="w.json")["drift"]
    assert [one["new"] for one in call("compare_runs", old="old.jsonl", new="new.jsonl")["first"]] == ["£1.00"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pages": ["../shared-not"]}, "leads outside"),
        ({"pages": ["linked"]}, "linked/away leads outside"),
        ({"pages": ["-"]}, "does not exist"),
        ({"pages": ["file://pages"]}, "Expected a path"),
        ({"examples": [EXAMPLES[0] | {"source": "../shared-not/product-1.html"}]}, "leads outside"),
        ({"output": "../w.json"}, "leads outside"),
        ({"output": "linked/away/w.json"}, "leads outside"),
        ({"output": ".settings/w.json"}, "hidden"),
        ({"output": "mine.json"}, "no file is ever overwritten"),
        ({"examples": [{"data": {"name": "On no page"}}]}, "On no page"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_trace(tmp_path, arguments, cause):
    Path("linked").mkdir()
    Path("linked/away").symlink_to(tmp_path / "shared-not")
    Path("mine.json").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert cause in call("learn_wrapper", **{"pages": ["pages"], "output": "w.json"} | arguments)
    assert (sorted(tmp_path.rglob("*")), Path("mine.json").read_text()) == (before, "mine")


def test_it_fetches_only_with_leave():
    call("learn_wrapper", pages=["pages"], output="w.json", examples=EXAMPLES)
    with serve({"/a": product_html(9)}) as site:
        arguments = {"pages": [f"{site.url}/a"], "wrapper": "w.json", "output": "a.csv"}
        assert ("--allow-fetch" in call("extract_data", **arguments), site.requests) == (True, [])
        assert call("extract_data", may_fetch=True, **arguments)["first"][0]["data"]["what"] == tool(9)["name"]


def test_the_home_folder_is_shared_only_if_named():
    done = run("mcp", env=os.environ | {"HOME": str(Path.cwd())}, input="")
    assert (done.returncode, "Name the folders" in done.stderr) == (2, True)
