from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unweave.core.schema import Field
from unweave.core.values import convert_record, infer_type, is_single_value, kind_of, typed_fields


def converted(*column):
    kind, format = infer_type(column)
    fields = [Field(name="value", type=kind, format=format)]
    return kind, [convert_record({"value": value}, fields)[0]["value"] for value in column]


@pytest.mark.parametrize(
    ("column", "kind", "values"),
    [
        (["7", "-12", "−3", "+4"], "integer", [7, -12, -3, 4]),
        (["1,320", "12,000,000"], "integer", [1320, 12_000_000]),
        (["1.320", "845"], "integer", [1320, 845]),
        (["12,34,567", "1,000"], "integer", [1_234_567, 1000]),
        (["1\u202f320", "1'500", "١٢", "３４"], "integer", [1320, 1500, 12, 34]),
        (["1.320,00", "1.320"], "decimal", [1320.0, 1320]),
        (["1,320.00", "1.320", ".5"], "decimal", [1320.0, 1.32, 0.5]),
        (["0.125", "1.250"], "decimal", [0.125, 1.25]),
        (["12%", "-3,5 %", "%40"], "percentage", [12, -3.5, 40]),
        (["$1,320", "$2,450"], "money", [1320, 2450]),
        (["1.320 €", "24.500 €"], "money", [1320, 24500]),
        (["-£5.00", "£-6.50", "£.99"], "money", [-5.0, -6.5, 0.99]),
        (["1 299,- kr", "Rs.500", "12€50", "3,5 zł", "R$ 1.000,10"], "money", [1299, 500, 12.5, 3.5, 1000.1]),
        (["04/05/2020", "25/12/2020"], "date", ["2020-05-04", "2020-12-25"]),
        (["04/05/97", "12/25/03"], "date", ["1997-04-05", "2003-12-25"]),
        (["01.02.2024", "Fr, 2. 2. 2024"], "date", ["2024-02-01", "2024-02-02"]),
        (["Monday, May 4th, 2020", "Sept. 5, 2021", "2020-01-02"], "date", ["2020-05-04", "2021-09-05", "2020-01-02"]),
        (["mar., 5 de abril de 2022", "1 de enero de 2020"], "date", ["2022-04-05", "2020-01-01"]),
        (["1er août 2019", "3 févr. 2020"], "date", ["2019-08-01", "2020-02-03"]),
        (["Feb-09-02", "30-Jul-61", "5 May 97"], "date", ["2002-02-09", "1961-07-30", "1997-05-05"]),
        (["5 апреля 2020 г."], "date", ["2020-04-05"]),
        (["2020年4月5日", "2020年4月6日(月)", "2020년 4월 7일"], "date", ["2020-04-05", "2020-04-06", "2020-04-07"]),
        (["2 listopada 2020", "3 stycznia 2021"], "date", ["2020-11-02", "2021-01-03"]),
        (["2. listopada 2020.", "3. siječnja 2021."], "date", ["2020-10-02", "2021-01-03"]),
        (
            ["09:05", "2:30 PM", "12 a.m.", "14h30", "23:59:01"],
            "time",
            ["09:05", "14:30", "00:00", "14:30", "23:59:01"],
        ),
        (["2020-04-05T10:00:00.5Z"], "datetime", ["2020-04-05T10:00:00.500000+00:00"]),
        (["May 4, 2020 at 2:30 pm EDT", "May 3, 2020"], "datetime", ["2020-05-04T14:30:00-04:00", "2020-05-03"]),
        (["Tue, 05 Apr 2022 10:00:00 +0200"], "datetime", ["2022-04-05T10:00:00+02:00"]),
        (["https://shop.example/a", "/b?page=2", "c.html"], "url", ["https://shop.example/a", "/b?page=2", "c.html"]),
        (["/covers/1.jpg?w=80", "2.png"], "image", ["/covers/1.jpg?w=80", "2.png"]),
    ],
)
def test_a_column_is_typed_by_all_its_values(column, kind, values):
    assert converted(*column) == (kind, values)


@pytest.mark.parametrize(
    "column",
    [
        [],
        ["1,320", "2,451"],
        ["1,5", "1.5"],
        ["5.250%", "6%"],
        ["5.250", "6"],
        ["£10.125", "£12.250"],
        ["$12.375", "$14.500"],
        ["3.10", "3.9", "3.1"],
        ["£35 million", "£2 million"],
        ["12.-14. Mai"],
        ["12./13. Mai"],
        ["May 12, 14"],
        ["10 May - 12"],
        ["1,659 €", "1,729 €"],
        ["KWD 12.500", "KWD 3.250"],
        ["02134", *map(str, range(10000, 10100))],
        ["9780141439518", "9780141439519"],
        ["+4930123456"],
        ["0.1234567890123456789"],
        ["10²", "3½"],
        ["04/05/2020", "01/02/2021"],
        ["19/04/25", "19/05/28", "19/05/03"],
        ["2 listopada 2020"],
        ["1.2.10", "1.13.11"],
        ["31 February 2020"],
        ["May 10-12"],
        ["1402/05/12"],
        ["3:45", "4:10"],
        ["10:00-12:00"],
        ["$12 - $19"],
        ["($5.00)"],
        ["5 kg", "12 ft"],
        ["https://shop.example/ is our address"],
        ["3", "none", "many"],
    ],
)
def test_what_is_ambiguous_or_would_lose_something_stays_text(column):
    assert converted(*column) == ("text", column)


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        ("€5", "EUR"),
        ("$5", "$"),
        ("US $5", "USD"),
        ("$5 CAD", "CAD"),
        ("CHF 5", "CHF"),
        ("5 руб.", "RUB"),
        ("5円", "JPY"),
        ("5\xa0F\u202fCFA", "CFA"),
    ],
)
def test_money_has_its_currency_beside_it(text, currency):
    record, _ = convert_record({"price": text, "title": "5"}, [Field(name="price", type="money"), Field(name="title")])
    assert list(record.items()) == [("price", 5), ("price_currency", currency), ("title", "5")]


def test_a_currency_never_overwrites_a_field():
    fields = [Field(name="price", type="money"), Field(name="price_currency")]
    record, _ = convert_record({"price": "$5", "price_currency": "USD"}, fields)
    assert record == {"price": 5, "price_currency_2": "$", "price_currency": "USD"}
    assert list(record) == [field.name for field in typed_fields(fields)]


def test_a_value_that_does_not_convert_is_kept_and_reported():
    assert infer_type(["£3.50", "Free", "£4.00", "£12.00"]) == ("money", ".")
    fields = [Field(name="books", many=True, fields=[Field(name="price", type="money", format=".")])]
    record, [problem] = convert_record({"books": [{"price": "Free"}, {"price": None}, {"price": "£1.50"}]}, fields)
    assert [(book["price"], book["price_currency"]) for book in record["books"]] == [
        ("Free", None),
        (None, None),
        (1.5, "GBP"),
    ]
    assert (problem.code, problem.field) == ("type", "books.price")
    assert "Free" in problem.message


@pytest.mark.parametrize(
    ("kind", "format", "text"), [("decimal", "", "1.320"), ("date", "dmy", "12/25/2020"), ("integer", "", "007")]
)
def test_conversion_does_not_guess(kind, format, text):
    record, problems = convert_record({"value": text}, [Field(name="value", type=kind, format=format)])
    assert record == {"value": text}
    assert problems


@pytest.mark.parametrize(
    "text",
    ["1,320.00", "007", "$ 12.50", "5 April 2020", "April 5", "May 2020", "3:45", "4/25/97 10:15", "(555) 010-4477",
     "+49 30 1234567", "https://shop.example/a-b"],
)  # fmt: skip
def test_single_values(text):
    assert is_single_value(text)


@pytest.mark.parametrize("text", ["$12 - $19", "Posted on 5 April", "7,471 bytes", "4.5 (120)", "1 - 20", "Oslo", ""])
def test_texts_that_may_be_cut(text):
    assert not is_single_value(text)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_written_amounts_come_back(cents, marks):
    column = [f"{cent / 100:,.2f} €".translate(str.maketrans(",.", marks)) for cent in cents]
    assert converted(*column) == ("money", [cent / 100 for cent in cents])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.dates(date(1900, 1, 1), date(2100, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%A, %B %d, %Y", "%Y.%m.%d"]),
)
def test_dates_come_back_right_or_stay_text(days, pattern):
    column = [day.strftime(pattern) for day in days]
    assert converted(*column) in [("date", [day.isoformat() for day in days]), ("text", column)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text("0123456789٣²:./,-+ $€%TZhapmMay", max_size=20), st.sampled_from(["integer", "money", "datetime", "time"])
)
def test_no_text_raises(text, kind):
    is_single_value(text)
    converted(text)
    convert_record({"value": text}, [Field(name="value", type=kind)])


def test_a_version_that_the_samples_did_not_foretell_stays_text():
    field = Field(name="value", type="decimal", format=".", samples=["3.8", "3.9"])
    record, problems = convert_record({"value": "3.10"}, [field])
    assert record == {"value": "3.10"}
    assert problems


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("number", ["007", "1 320,50"]),
        ("money", ["12,50 €"]),
        ("percentage", ["12%", "3,5 %"]),
        ("date", ["01.02.2024", "5 avril", "3 days ago", "vor 2 Stunden", "il y a 5 min", "3天前"]),
        ("time", ["3:45"]),
        ("phone", ["+49 30 1234567"]),
        ("email", ["kim@shop.example"]),
        ("url", ["/a?b=1"]),
        ("image", ["https://shop.example/a.png"]),
        ("measure", ["5 kg", "Room 12"]),
        ("words", ["Oslo", "The 39 Steps and other stories"]),
    ],
)
def test_the_kind_of_a_value(kind, texts):
    assert {kind_of(text) for text in texts} == {kind}


# Each way to write a number, with the number that it means.
_WRITTEN = {
    "rate": lambda n: (f"{n / 1000:.3f}%" if n % 1000 else f"{n // 1000}%", n / 1000),
    "bare rate": lambda n: (f"{n % 50_000 / 1000:.3f}".removesuffix(".000"), n % 50_000 / 1000),
    "share": lambda n: (f"£{n / 1000:.3f}", n / 1000),
    "count": lambda n: (f"{n:,}", n),
    "German count": lambda n: (f"{n:,}".replace(",", "."), n),
    "German price": lambda n: (f"{n:,} €".replace(",", "."), n),
    "millions": lambda n: (f"£{n} million", n * 10**6),
}


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.integers(1, 400).map(lambda n: n * 125), min_size=1), st.sampled_from(sorted(_WRITTEN)))
def test_a_conversion_never_changes_what_a_number_means(numbers, style):
    column, meanings = zip(*map(_WRITTEN[style], numbers), strict=True)
    assert converted(*column)[1] in (list(meanings), list(column))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 21)), min_size=1, unique=True))
def test_a_conversion_never_makes_two_versions_equal(versions):
    column = [f"{major}.{minor}" for major, minor in versions]
    assert len(set(converted(*column)[1])) == len(column)
