import json
import pickle
import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from shop import name_of, product_html, products, save, shelves, tool

import unweave
from unweave.core.errors import WrapperError
from unweave.core.schema import TYPES
from unweave.core.values.infer import READERS

TEXT = unweave.learn(products(range(6)) + shelves(range(3))).dumps()


def edited(change):
    content = json.loads(TEXT)
    change(content)
    return json.dumps(content)


def first_fields(content):
    return content["templates"][0]["fields"]


def first_statistics(content):
    return content["templates"][0]["checks"]["fields"][first_fields(content)[0]["id"]]


def test_the_fields_hold_no_statistics():
    assert {"seen", "samples"} <= first_statistics(json.loads(TEXT)).keys()
    assert not {"filled", "seen", "samples"} & first_fields(json.loads(TEXT))[0].keys()


def test_a_renamed_field_is_still_checked_unless_it_is_made_optional():
    price = name_of(unweave.Wrapper.loads(TEXT).extract(product_html(50)), tool(50)["price"])

    def problems(**keys):
        text = edited(lambda c: next(field for field in first_fields(c) if field["name"] == price).update(keys))
        return [problem.field for problem in unweave.Wrapper.loads(text).result(product_html(9, price=None)).problems]

    assert problems(name="prix") == ["prix"]
    assert problems(name="prix", filled=0.5) == []


def test_every_type_that_learning_infers_can_be_loaded():
    assert set(READERS) <= set(TYPES)


def test_the_same_pages_give_the_same_file_whatever_their_order_and_paths(tmp_path):
    pages = products(range(6)) + shelves(range(3))
    random.Random(1).shuffle(pages)
    renamed = [unweave.Page(page.content, source=f"{number}.html") for number, page in enumerate(pages)]
    assert unweave.learn(unweave.read(save(renamed, tmp_path / "größe 1"))).dumps() == TEXT


def test_a_wrapper_survives_saving_and_pickling_after_use(tmp_path):
    wrapper = unweave.Wrapper.loads(TEXT)
    data = wrapper.extract(product_html(50))
    wrapper.save(tmp_path / "w.json")
    for copy in (unweave.load(tmp_path / "w.json"), pickle.loads(pickle.dumps(wrapper))):
        assert (copy.extract(product_html(50)), copy.dumps()) == (data, TEXT)


def test_a_field_can_be_overruled_and_added_by_hand():
    def change(content):
        first_fields(content)[:] = [
            {"name": "heading", "rule": {"select": "h1"}},
            {"name": "links", "list": True, "rule": {"select": "li.m-rasp a, li.m-vise a", "attribute": "href"}},
            {"name": "maker", "rule": {"select": "//dt[.='Maker:']/following-sibling::dd[1]"}},
        ]

    data = unweave.Wrapper.loads(edited(change)).extract(product_html(50))
    assert data == {"heading": tool(50)["name"], "links": ["/rasp", "/vise"], "maker": tool(50)["maker"]}


def test_fields_can_be_renamed_and_deleted_by_hand():
    before = unweave.Wrapper.loads(TEXT).extract(product_html(50))
    price, maker = name_of(before, tool(50)["price"]), name_of(before, tool(50)["maker"])

    def change(content):
        fields = first_fields(content)
        fields[:] = [field for field in fields if field["name"] != maker]
        next(field for field in fields if field["name"] == price)["name"] = "prix"

    after = unweave.Wrapper.loads(edited(change)).extract(product_html(50))
    assert after == {"prix" if name == price else name: value for name, value in before.items() if name != maker}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads(tmp_path, encoding):
    (tmp_path / "w.json").write_text(TEXT, encoding, newline="\r\n")
    assert unweave.load(tmp_path / "w.json").dumps() == TEXT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "one JSON object"),
        (TEXT[:200], "line .*, column .* is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('{"format": 3, "anything": 1}', "upgrade unweave"),
        ('{"format": 1, "format": 1}', "'format' twice"),
        (edited(lambda c: c.update(templates=[])), "no templates"),
        (edited(lambda c: c["templates"][0].update(method="exec")), "one of auto, match, islands"),
        (edited(lambda c: c["templates"][0]["checks"].update(fingerprint=["p >"])), "no CSS selector"),
        (edited(lambda c: first_fields(c)[1].update(name=first_fields(c)[0]["name"])), "2 fields are named"),
        (edited(lambda c: first_fields(c)[1].update(nmae="x")), r"`nmae` - at `\$.templates\[0\].fields\[1\]`"),
        (edited(lambda c: first_statistics(c).update(filled=7)), r"<= 1.0 - at `\$.templates\[0\].checks.fields"),
        (edited(lambda c: first_statistics(c).update(seen=-1)), ">= 0"),
        (edited(lambda c: first_statistics(c).update(value_kind="odd")), "should be one of link"),
        (edited(lambda c: first_fields(c)[0].update(id="prix")), "no statistics for the id 'prix'"),
        (edited(lambda c: first_fields(c)[0].update(filled=7)), "<= 1"),
        (edited(lambda c: first_fields(c)[0].update(type="price")), "should be one of text"),
        (edited(lambda c: first_fields(c)[0].update(main=True)), 'cannot be "main"'),
        (edited(lambda c: first_fields(c)[0].update(name="\ud800")), "surrogate"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(WrapperError, match=cause):
        unweave.Wrapper.loads(text)


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from slots(value[key])


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["*", "money", ".."]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.randoms(use_true_random=True), JSON)
def test_any_edit_either_works_or_gets_one_of_our_errors(rng, value):
    def change(content):
        holder, key = rng.choice(list(slots(content)))
        holder[key] = value

    try:
        wrapper = unweave.Wrapper.loads(edited(change))
    except WrapperError:
        return
    assert str(wrapper)
    pages = [*products(range(50, 55)), *shelves(range(50, 55)), "<p>Another site</p>"]
    assert len(list(unweave.extract(pages, wrapper, types=True))) == unweave.extract(pages, wrapper).check().pages
