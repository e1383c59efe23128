import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from shop import product_html, products, save, shelf_html, shelf_tools, shelves, tool

import unweave
from unweave.core.errors import InputError


def line(number, source=None, names=("name", "price")):
    return {"source": source or f"product-{number}.html", "data": {name: tool(number)[name] for name in names}}


def expected(number, *names):
    return {name: tool(number)[name] for name in names or ("name", "price")}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return save(products(range(4)), tmp_path / "pages")


@pytest.mark.parametrize(
    "source", ["pages/product-1.html", "./pages/product-1.html", "product-1.html", r"C:\pages\product-1.html"]
)
def test_an_example_finds_its_page_however_the_path_is_written(folder, source):
    wrapper = unweave.learn(unweave.read("pages"), examples=[line(1, source)])
    assert wrapper.extract(product_html(9)) == expected(9)


def test_an_example_may_name_a_file_that_is_not_among_the_samples(folder):
    save(products([7]), folder.with_name("more"))
    wrapper = unweave.learn(folder, examples=[line(7, "more/product-7.html")])
    assert wrapper.templates[0].pages == 5


def test_a_source_that_is_nowhere_or_ambiguous_is_an_error(folder):
    with pytest.raises(InputError, match=r"lost\.html, which is neither"):
        unweave.learn(folder, examples=[line(1, "lost.html")])
    save([unweave.Page(product_html(8), source="product-1.html")], folder / "inner")
    with pytest.raises(InputError, match="several different pages"):
        unweave.learn(folder, examples=[line(1)])


def test_a_value_alone_finds_its_page_among_hundreds():
    wrapper = unweave.learn(products(range(400)) + shelves(range(1, 4)), examples=expected(321))
    assert wrapper.extract(product_html(999)) == expected(999)


def test_each_kind_of_page_is_taught_by_its_own_examples():
    shelf = {"source": "shelf-1.html", "data": {"tools": [{"cost": shelf_tools(1)[0]["price"]}]}}
    wrapper = unweave.learn(products(range(3)) + shelves(range(1, 4)), examples=[line(1), shelf])
    assert wrapper.extract(product_html(9)) == expected(9)
    assert wrapper.extract(shelf_html(9)) == {"tools": [{"cost": item["price"]} for item in shelf_tools(9)]}


@pytest.mark.parametrize(
    "write",
    [
        lambda lines: "".join(json.dumps(each, ensure_ascii=False) + "\r\n\r\n" for each in lines).encode("utf-8-sig"),
        lambda lines: "\n".join(json.dumps(each, ensure_ascii=False) for each in lines).encode("utf-16"),
        lambda lines: "\n".join(json.dumps(each, indent=2) for each in lines).encode(),
        lambda lines: json.dumps([each | {"template": "product", "problems": []} for each in lines]).encode(),
    ],
    ids=["notepad", "powershell", "indented", "edited output"],
)
def test_examples_files_as_people_save_them(folder, write):
    path = folder.with_name("examples.jsonl")
    path.write_bytes(write([line(1), line(2)]))
    assert unweave.learn(folder, examples=path).extract(product_html(9)) == expected(9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no values"),
        (b'{"data": {"a": "1"}}\n{"data": {"a": }}', "line 2, column 16"),
        (b'\n\n{"price": "1"}', "line 3, 'price' is no key of an example"),
        (b'{"data": {"a": [["1"]]}}', "list of lists"),
        (b'{"data": {"a": ["1", {"b": "2"}]}}', "mixes values and records"),
        (b'{"data": "1"}', "Expected `object`"),
        ('{"data": {"a": "£1"}}'.encode("cp1252"), "save the file as UTF-8"),
    ],
)
def test_a_bad_examples_file_is_refused_with_the_place(folder, content, cause):
    path = folder.with_name("examples.jsonl")
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        unweave.learn(folder, examples=path)


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from([*tool(1).values()]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "b", ""]), inner, max_size=2),
    max_leaves=4,
)
RECORDS = st.dictionaries(st.sampled_from("ab"), VALUES, max_size=2)
LINES = st.fixed_dictionaries(
    {"data": RECORDS | VALUES},
    optional={"source": st.just("product-1.html") | VALUES, "not": RECORDS, "complete": st.booleans()},
)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(LINES, min_size=1, max_size=2))
def test_any_examples_give_a_wrapper_that_loads_or_one_of_our_errors(lines):
    try:
        wrapper = unweave.learn(products(range(2)), examples=lines)
    except unweave.UnweaveError:
        return
    assert unweave.Wrapper.loads(wrapper.dumps()).result(product_html(9)) == wrapper.result(product_html(9))


def test_learning_again_keeps_examples_renames_deletions_and_selectors(folder):
    examples = [line(1, "pages/product-1.html", names=("name", "price", "weight"))]
    content = json.loads(unweave.learn(folder, examples=examples, selectors={"story": ".story"}).dumps())
    template = content["templates"][0]
    template["name"], template["fields"][1]["name"] = "tool", "prix"
    del template["fields"][2]
    old = unweave.Wrapper.loads(json.dumps(content))
    new = unweave.learn(products(range(10, 14)), previous=old, examples=[line(11, names=["maker"])])
    result = new.result(product_html(9))
    assert (result.template, result.data) == (
        "tool",
        expected(9, "name", "story", "maker") | {"prix": tool(9)["price"]},
    )
    assert [list(example.data) for example in new.examples] == [["name", "prix"], ["maker"]]


def test_learning_again_keeps_the_names_when_the_examples_pages_are_gone():
    old = unweave.learn(products(range(4)), examples=[line(1)])
    new = unweave.learn(products(range(10, 14)), previous=old)
    assert new.extract(product_html(9)) == expected(9)
    assert any("product-1.html is gone" in note for note in new.notes)


def test_a_selector_adds_a_field_that_is_checked_like_the_others():
    wrapper = unweave.learn(
        products(range(6)), examples=expected(1, "name"), selectors={"price": "//p[@class='price']"}
    )
    assert wrapper.extract(product_html(9)) == expected(9)
    assert [problem.field for problem in wrapper.result(product_html(9, price=None)).problems] == ["price"]


@pytest.mark.parametrize(("selectors", "cause"), [({"a": "p >"}, "'p >'"), ({"a": ".none"}, "selects nothing")])
def test_a_useless_selector_is_an_error(selectors, cause):
    with pytest.raises(InputError, match=cause):
        unweave.learn(products(range(3)), selectors=selectors)
