import json

import pytest
from shop import (
    BOT_WALL,
    SHELL,
    framed,
    product_html,
    products,
    shelf_html,
    shelf_tools,
    shelves,
    table_html,
    tool,
    values,
)

import unweave

PRODUCTS = unweave.learn(products(range(8)))
SHELVES = unweave.learn(shelves(range(4)))


def codes(result):
    return [problem.code for problem in result.problems]


@pytest.mark.parametrize(
    ("page", "code"),
    [
        (shelf_html(1), "other_template"),
        ("<h1>A heading</h1><p>on another site</p>", "other_template"),
        (BOT_WALL.format(1), "other_template"),
        (framed("Page not found", '<h1 class="name">Sorry</h1>'), "error_page"),
        (SHELL, "javascript_shell"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "not_html"),
        (product_html(1, extra="<div>" * 100_000), "too_deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_page_that_is_no_product_gives_a_problem_and_no_data(page, code):
    result = PRODUCTS.result(page)
    assert (codes(result), result.template, result.data) == ([code], None, None)


def test_a_product_page_is_not_taken_for_an_empty_list():
    assert SHELVES.result(product_html(1, story="A long story. " * 40)).data is None


def test_a_page_that_only_speaks_of_errors_is_extracted():
    assert "Access Denied" in values(PRODUCTS.extract(product_html(9, name="Access Denied")))


def test_a_new_optional_part_raises_no_alarm():
    assert PRODUCTS.extract(product_html(9, extra='<p class="offer">Half price</p>')) == PRODUCTS.extract(
        product_html(9)
    )


def test_a_leading_field_that_was_always_there_is_missed_and_the_rest_is_kept():
    with pytest.raises(unweave.Mismatch, match="as in every sample, but found none") as caught:
        PRODUCTS.extract(product_html(9, price=None))
    assert codes(caught.value) == ["missing"]
    assert tool(9)["maker"] in values(caught.value.data)


def test_two_samples_do_not_make_a_field_required():
    assert not unweave.learn(products(range(2))).result(product_html(9, price=None)).problems


def test_a_value_of_the_wrong_look_is_reported():
    [problem] = PRODUCTS.result(product_html(9, price="Sold by the dozen")).problems
    assert problem.code == "odd_value"
    assert "a number" in problem.message
    assert "Sold by the dozen" in problem.message


@pytest.mark.parametrize("placeholder", ["N/A", "?", "—"])
def test_a_placeholder_has_no_wrong_look(placeholder):
    assert placeholder in values(PRODUCTS.extract(product_html(9, price=placeholder)))


def test_a_page_on_which_no_record_has_the_optional_inner_list_still_fits():
    def page(number, with_tools):
        part = '<li class="tool"><h3 class="label">{name}</h3><p class="cost">{price}</p><p class="g">{weight}</p></li>'
        makers = ""
        for index, item in enumerate(shelf_tools(number, size=4 + number % 3)):
            tools = "".join(part.format(**each) for each in shelf_tools(number * 10 + index, 1 + (number + index) % 3))
            listed = f'<ol class="tools">{tools}</ol>' if index and with_tools else ""
            makers += f'<div class="maker"><h2>{item["name"]}</h2><p class="staff">{item["weight"]}</p>{listed}</div>'
        return framed("Ironmongery", makers)

    wrapper = unweave.learn([page(number, with_tools=True) for number in range(1, 7)])
    assert len(values(wrapper.extract(page(9, with_tools=False)))) == 8


def test_a_variant_with_the_same_fingerprint_keeps_the_fields_that_it_has():
    page = product_html(9, price=None).replace("Maker:", "Made by").replace("Weight:", "Grams")
    result = PRODUCTS.result(page.replace('<div class="story">', '<div><div class="story">'))
    assert result.problems
    assert tool(9)["name"] in values(result.data)


def test_a_grammar_is_the_only_check_of_a_layout_for_match():
    wrapper = unweave.learn(products(range(4)), method="match")
    assert not wrapper.templates[0].fingerprint
    assert codes(wrapper.result(shelf_html(1))) == ["mismatch"]
    assert codes(wrapper.result(SHELL)) == ["javascript_shell"]


def test_a_label_that_has_slipped_into_its_value_is_reported():
    field = {"name": "origin", "label": "Origin", "rule": {"select": "p", "read": "own", "stop": "b"}}
    wrapper = unweave.Wrapper.loads(json.dumps({"format": 1, "templates": [{"method": "auto", "fields": [field]}]}))
    assert wrapper.extract("<p><b>Origin:</b> Leeds</p>") == {"origin": "Leeds"}
    assert wrapper.result("<p><i>Origin:</i> Leeds</p>").problems


def test_changed_tags_are_reported_though_the_classes_stay():
    page = shelf_html(9).replace("<span", "<em").replace("</span", "</em")
    assert "layout_changed" in codes(SHELVES.result(page))


def test_swapped_columns_are_read_by_their_headings():
    wrapper = unweave.learn([table_html(number) for number in range(3)])
    assert wrapper.extract(table_html(9, columns=("maker", "name", "price"))) == wrapper.extract(table_html(9))


def test_swapped_columns_give_no_shifted_records_where_the_rule_counts_cells():
    content = json.loads(unweave.learn([table_html(number) for number in range(3)]).dumps())
    content["templates"][0]["fields"][0]["rule"] = {"select": "tr:has(td)"}
    wrapper = unweave.Wrapper.loads(json.dumps(content))
    result = wrapper.result(table_html(9, columns=("maker", "name", "price")))
    assert "columns_moved" in codes(result)
    assert values(result.data) == []
    assert wrapper.extract(table_html(9, columns=("name", "maker", "price", "weight"))) == wrapper.extract(
        table_html(9)
    )


def test_an_empty_list_is_reported_unless_a_sample_had_one():
    result = SHELVES.result(shelf_html(9, size=0))
    assert (codes(result), list(result.data.values())) == (["no_records"], [[]])
    used_to_it = unweave.learn([*shelves(range(5)), shelf_html(8, size=0)])
    assert list(used_to_it.extract(shelf_html(9, size=0)).values()) == [[]]


def test_a_notice_is_not_taken_for_a_product_whose_optional_list_is_empty():
    def parts(number):
        row = '<li class="part"><b class="code">{weight}</b><i class="fee">{price}</i></li>'
        return f'<ul class="parts">{"".join(row.format(**each) for each in shelf_tools(number, number % 4))}</ul>'

    wrapper = unweave.learn([product_html(number, extra=parts(number)) for number in range(8)])
    assert codes(wrapper.result(framed("Ironmongery", "<h2>Back soon</h2>"))) == ["other_template"]


def test_page_text_stays_text_in_a_notebook():
    pages = [product_html(number, name=name) for number, name in enumerate(["&lt;script&gt;", "Rasp", "Sieve"])]
    results = unweave.extract(iter(pages))
    for table in (results._repr_html_(), results.wrapper._repr_html_()):
        assert "<table" in table
        assert "&lt;script&gt;" in table
        assert "<script" not in table


def test_a_preview_takes_no_page_away_from_a_stream():
    results = unweave.extract(iter(products(range(15))), PRODUCTS)
    results._repr_html_()
    assert len(list(results)) == 15
