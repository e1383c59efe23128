import pytest
from shop import BOT_WALL, name_of, product_html, products, shelf_html, shelf_tools, shelves, tool

import unweave

# One sample lacks a price, so no single page is suspect for lacking one.
PRODUCTS = unweave.learn([*products(range(11)), product_html(11, price=None)])
SHELVES = unweave.learn(shelves(range(4)))


def check(pages, wrapper=PRODUCTS, **demands):
    return unweave.extract(pages, wrapper).check(**demands)


def field(value):
    return name_of(PRODUCTS.extract(product_html(1)), tool(1)[value])


def drifted(report):
    return {each.field: each.drift for each in report.fields if each.drift}


def test_one_odd_page_raises_no_alarm_unless_none_is_accepted():
    pages = [*products(range(20, 24)), BOT_WALL.format(1)]
    assert (check(pages).drift, check(pages).bad_pages) == (False, 1)
    assert check(pages, max_bad=0).reasons == ["1 of 5 pages had problems."]


def test_a_run_of_only_bad_pages_or_none_is_drift():
    assert check([BOT_WALL.format(1)]).drift
    assert check([]).drift


def test_a_fill_rate_that_collapses_is_drift_though_no_page_has_a_problem():
    report = check(products(range(20, 40), price=None))
    assert (report.drift, report.bad_pages) == (True, 0)
    assert drifted(report) == {field("price"): "filled in 0% of the records, against 92% in the samples"}
    assert not check(products([20], price=None)).drift


def test_values_that_have_all_become_the_same_are_drift():
    report = check(products(range(20, 30), name="Please sign in"))
    assert drifted(report) == {field("name"): "always 'Please sign in', though it varied in the samples"}


def test_lists_that_have_shrunk_are_drift():
    wrapper = unweave.learn([shelf_html(number, size=20) for number in range(3)])
    [drift] = drifted(check([shelf_html(number, size=1) for number in range(10, 18)], wrapper)).values()
    assert "1.0 items long on average, against 20.0" in drift


def test_required_fields_and_a_least_number_of_records():
    assert list(check(products([20], price=None), required=[field("price")]).problems) == ["required"]
    assert list(check(shelves([9]), SHELVES, min_records=7).problems) == ["few_records"]
    assert not check(shelves([9]), SHELVES, min_records=6).drift


def test_a_required_field_may_be_named_by_the_end_of_its_path():
    price = shelf_tools(9)[0]["price"]
    name = name_of(SHELVES.extract(shelf_html(9))["tools"][0], price)
    report = check([shelf_html(9).replace(price, "")], SHELVES, required=[name])
    assert report.problems["required"].first.field == f"tools.{name}"


@pytest.mark.parametrize(("demands", "cause"), [({"required": ["prize"]}, "no field"), ({"min_records": 1}, "no list")])
def test_a_demand_that_could_never_fail_is_refused(demands, cause):
    with pytest.raises(unweave.UnweaveError, match=cause):
        check(products([20]), **demands)
