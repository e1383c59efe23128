import json
from pathlib import Path

import pytest
from shop import SHELL, product_html, products, run, save, shelf_tools, shelves, tool, values

import unweave


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unweave.learn(save(products(range(6)), tmp_path / "pages")).save("w.json")


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_extract_learns_by_itself_and_gives_the_same_as_with_a_saved_wrapper():
    Path("pages/notes.txt").write_text("not a page")
    done = run("extract", "pages")
    assert done.returncode == 0
    assert [list(line) for line in lines(done)] == [["source", "template", "data", "problems"]] * 6
    assert "Passed over 1 file" in done.stderr
    assert run("learn", "pages", "-o", "again.json").returncode == 0
    assert run("extract", "-w", "again.json", "pages").stdout == done.stdout


def test_bad_pages_get_lines_of_their_own_and_the_rest_go_on():
    Path("pages/a.html").write_bytes(b"")
    Path("pages/b.html").write_bytes(b"\xff\xd8\xff\xe0" + bytes(20))
    Path("pages/c.html").write_text(SHELL)
    done = run("extract", "pages")
    codes = [[problem["code"] for problem in line["problems"]] for line in lines(done)]
    assert (done.returncode, codes) == (3, [["empty"], ["not_html"], ["javascript_shell"], *[[]] * 6])


def test_standard_input_with_types():
    [line] = lines(run("extract", "-w", "w.json", "--types", input=product_html(9)))
    assert {float(tool(9)["price"][1:]), "GBP", int(tool(9)["weight"])} <= set(values(line["data"]))


def test_converted_dates_are_no_drift():
    bookshop = Path(__file__).parents[2] / "examples/bookshop/pages"
    unweave.learn(bookshop).save("books.json")
    done = run("extract", "-w", "books.json", bookshop, "--types")
    assert (done.returncode, done.stderr) == (0, "Extracted 10 pages.\n")


def test_short_examples_name_fields_and_lists():
    save(shelves(range(1, 4)), Path("shelves"))
    first = shelf_tools(2)[1]
    done = run(
        "extract", "shelves", "--example", f"items.what={first['name']}", "--example", f"items.cost={first['price']}"
    )
    assert lines(done)[0]["data"] == {
        "items": [{"what": each["name"], "cost": each["price"]} for each in shelf_tools(1)]
    }


def test_show_prints_the_tree_and_writes_the_report():
    assert "money" in run("show", "w.json").stdout
    assert run("show", "w.json", "pages", "--html", "report.html").returncode == 0
    assert tool(1)["name"] in Path("report.html").read_text("utf-8")


def test_show_prints_the_schema_for_programs():
    first = shelf_tools(1)[0]
    unweave.learn(shelves(range(1, 4)), examples={"items": [{"cost": first["price"], "by": first["maker"]}]}).save(
        "w.json"
    )
    [template] = json.loads(run("show", "w.json", "--json").stdout)["templates"]
    [items] = template["fields"]
    assert (template["main_list"], template["pages"], items["type"], items["list"]) == ("items", 3, "record", True)
    cost = items["fields"][0]
    assert (cost["name"], cost["type"], cost["filled"], cost["samples"][0][0]) == ("cost", "money", 1, "£")


def test_export_prints_code_and_a_schema():
    assert compile(run("export", "-w", "w.json", "--to", "parsel").stdout, "shop.py", "exec").co_names
    assert "$schema" in json.loads(run("export", "-w", "w.json", "--to", "jsonschema").stdout)


def test_after_a_redesign_check_fails_and_after_repair_it_passes():
    pages = [
        unweave.Page(page.content.replace('class="', 'class="x'), source=page.source) for page in products(range(9, 15))
    ]
    save(pages, Path("new"))
    assert run("check", "-w", "w.json", "pages").returncode == 0
    done = run("check", "-w", "w.json", "new", "--json")
    assert (done.returncode, json.loads(done.stdout)["bad_pages"]) == (3, 6)
    done = run("repair", "-w", "w.json", "new", "-o", "w.json")
    assert (done.returncode, "moved" in done.stderr) == (0, True)
    assert run("check", "-w", "w.json", "new").returncode == 0


def test_extract_reports_drift_that_no_single_page_shows():
    done = run("extract", "-w", "w.json", save(products(range(9, 15), name="Please sign in"), Path("new")))
    assert (done.returncode, "always 'Please sign in'" in done.stderr) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("extract nowhere", 1, "nowhere does not exist"),
        ("extract -w nowhere.json pages", 1, "nowhere.json: No such file"),
        ("show pages/product-1.html", 1, "is not valid JSON"),
        ("learn pages/product-1.html -o w.json", 1, "examples"),
        ("extract -w w.json pages -o w.json", 2, "would be lost"),
        ("extract -w w.json pages --all", 2, "nothing is learned"),
        ("learn pages --examples table.csv -o w.json", 1, "it is a table (CSV"),
        ("extract urls.txt", 1, "a list of URLs"),
        ("extract pages --example price", 2, "a name, '=' and a value"),
    ],
)
def test_a_failure_is_one_clear_sentence_and_leaves_earlier_files_alone(arguments, status, cause):
    before = Path("w.json").read_bytes()
    Path("table.csv").write_text("source;name\npages/product-1.html;Amber Kettle\n", "utf-8-sig")
    Path("urls.txt").write_text("url\nhttps://shop.example/1\n\nhttps://shop.example/2\n")
    done = run(*arguments.split())
    assert (done.returncode, done.stdout, Path("w.json").read_bytes()) == (status, "", before)
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
