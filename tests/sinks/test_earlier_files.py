"""What an output may replace."""

import gzip
from pathlib import Path

import pytest
from runs import SHELF, failed, item, other, query, shelf
from shop import SHELL, products, run, save

import unweave
from unweave import BadRunError, InputError, Problem
from unweave.sinks import write

ENDINGS = [".jsonl", ".jsonl.gz", ".json", ".csv", ".xlsx", ".parquet", ".sqlite"]
GOOD = [shelf(name, number) for number, name in enumerate("abc", 1)]
MISSING = [Problem("missing", "items.stock", "Expected a value.")]


def store(results, path, **options):
    return write(results, path, [SHELF], types=True, **options)


def is_set_aside(results, path, **options):
    store(GOOD, path, **options)
    before = path.read_bytes()
    try:
        store(results, path, **options)
    except BadRunError as error:
        assert (path.read_bytes(), error.path.exists()) == (before, True)
        return True
    assert path.read_bytes() != before
    return False


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_bad_run_is_written_beside_the_earlier_output(tmp_path, ending):
    assert is_set_aside([GOOD[0], failed("b"), failed("c")], tmp_path / f"shop.v2{ending}")
    assert {file.name for file in tmp_path.iterdir()} == {f"shop.v2{ending}", f"shop.v2.failed{ending}"}


@pytest.mark.parametrize("ending", ENDINGS)
def test_other_templates_count_only_where_the_page_gave_data_before(tmp_path, ending):
    assert not is_set_aside([GOOD[0], other("x"), other("y")], tmp_path / f"mixed{ending}")
    assert is_set_aside([GOOD[0], other("b"), other("c")], tmp_path / f"redesigned{ending}")


def test_a_page_is_known_again_in_another_nights_folder(tmp_path):
    store([shelf(f"monday/{number}.html", number) for number in (1, 2, 3)], path := tmp_path / "a.csv")
    with pytest.raises(BadRunError, match="2 of 3 pages"):
        store([other("tuesday/1.html"), shelf("tuesday/2.html", 2), other("tuesday/3.html")], path)


@pytest.mark.parametrize("key", [None, "sku"])
@pytest.mark.parametrize(
    ("results", "is_bad"),
    [
        ([], True),
        ([other("x")], True),
        ([shelf("a"), shelf("b")], True),
        ([GOOD[0], shelf("b", 2, problems=MISSING), shelf("c", 3, problems=MISSING)], True),
        ([GOOD[0], failed("b")], False),
        ([shelf("a", item(1, "n/a"), problems=[Problem("type", "items.stock", "Expected a number.")])], False),
    ],
)
def test_what_a_bad_run_is(tmp_path, results, is_bad, key):
    assert is_set_aside(results, tmp_path / "shop.db", key=key) == is_bad


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_bad_run_is_written_as_usual_where_there_is_nothing_to_lose(tmp_path, ending):
    (path := tmp_path / f"a{ending}").touch()
    store([failed("a")], path)
    assert [file.name for file in tmp_path.iterdir() if file.stat().st_size] == [path.name]


def from_release_0_1(name, folder):
    packed = Path(__file__).with_name(f"release-0.1-{name}.sqlite.gz")
    (path := folder / "shop.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def test_a_single_run_of_release_0_1_is_replaced(tmp_path):
    store(GOOD, path := from_release_0_1("plain", tmp_path))
    assert query(path, "SELECT count(*) FROM items_page_items") == [(3,)]


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE TABLE notes (_id INTEGER PRIMARY KEY, source TEXT)",
        "CREATE VIEW notes AS SELECT 1",
        "CREATE INDEX mine ON items_page_items (stock)",
        "CREATE TRIGGER mine AFTER INSERT ON problems BEGIN SELECT 1; END",
        "ALTER TABLE items_page ADD COLUMN note",
        'ALTER TABLE items_page ADD COLUMN "note" TEXT',
        "ALTER TABLE problems ADD COLUMN solved",
    ],
)
def test_a_database_that_the_user_has_added_to_is_not_replaced(tmp_path, sql):
    store(GOOD, path := tmp_path / "a.db")
    query(path, sql)
    before = path.read_bytes()
    with pytest.raises(InputError, match="which unweave did not write"):
        store(GOOD, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("key", [None, "sku"])
@pytest.mark.parametrize(
    "table",
    [
        "Problems (id, title, level, answer)",
        "problems (source TEXT, code TEXT, field TEXT, message TEXT)",
        "items_page (_id INTEGER PRIMARY KEY, source TEXT)",
        None,
    ],
)
def test_a_file_of_the_users_is_never_taken_for_ours(tmp_path, table, key):
    path = tmp_path / "a.db"
    query(path, f"CREATE TABLE {table}") if table else path.write_text("my notes")
    before = path.read_bytes()
    with pytest.raises(InputError, match="did not write" if table else "not an SQLite database"):
        store(GOOD, path, key=key)
    assert path.read_bytes() == before


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unweave.learn(save(products(range(4)), Path("pages"))).save("w.json")
    save([unweave.Page(SHELL, source=f"{number}.html") for number in range(5)], Path("shells"))


@pytest.mark.parametrize(
    "arguments",
    [
        "learn pages -o pages/product-1.html",
        "repair -w w.json pages -o link",
        "show w.json . --html pages/../pages/product-1.html",
        "show w.json pages/product-2.html --html pages/product-1.html",
        "learn pages/product-2.html pages/product-3.html -o pages/product-1.html",
        "extract pages -o w.json",
        "learn pages -o mine.db",
        "extract pages -o mine",
    ],
)
def test_no_command_writes_over_an_input_a_wrapper_or_a_database(shop, arguments):
    Path("link").symlink_to("pages/product-2.html")
    for name in ("mine", "mine.db"):
        query(name, "CREATE TABLE notes (text)")
    before = (output := Path(arguments.split()[-1])).read_bytes()
    assert ("would be lost" in run(*arguments.split()).stderr, output.read_bytes()) == (True, before)


def test_a_report_beside_its_page_is_replaced(shop):
    arguments = ["show", "w.json", "pages/product-1.html", "--html", "pages/report.html"]
    assert [run(*arguments).returncode for _ in range(2)] == [0, 0]


def test_python_spares_its_inputs_too(shop):
    page = Path("pages/product-1.html").copy("saved")
    for pages in (unweave.read("saved"), iter([page])):
        with pytest.raises(InputError, match="is an input too"):
            unweave.extract(pages, unweave.load("w.json")).write("saved")
    for _ in range(2):
        unweave.extract(Path("pages"), unweave.load("w.json")).write("pages/out.csv")


@pytest.mark.parametrize(
    "command", ["extract -w w.json {} -o out.csv", "learn {} -o out.json", "repair -w w.json {} -o w.json"]
)
def test_a_command_says_that_it_set_a_bad_run_aside(shop, command):
    assert run(*command.format("pages").split()).returncode == 0
    before = (output := Path(command.split()[-1])).read_bytes()
    done = run(*command.format("pages shells").split())
    assert (done.returncode, output.read_bytes()) == (1, before)
    assert "5 of 9 pages failed" in done.stderr and output.with_stem(f"{output.stem}.failed").name in done.stderr
