"""Which pieces of a text are candidates, in any language, and which cuts are never made."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unweave import Page
from unweave.auto.candidates import candidates
from unweave.core.html import Document
from unweave.features.memory import learning_memory
from unweave.rules import Cut, cut_text

NAMES = ["Kim Voss", "Ada Gill", "Tom Berg", "Eva Novak", "Ana Ruiz", "Li Wei", "Omar Said", "Jo Park"]
NUMBERS = ["1", "2", "5", "12", "21", "7", "24", "9"]


def offered(html):
    """The columns that discovery offers for the same place of some pages."""
    documents = [Document(Page(f"<main><div class=fact>{each}</div></main>")) for each in html]
    with learning_memory():
        return [[slot.values.get(page) for page in range(len(html))] for slot in candidates(documents).slots]


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("Posted by {} on {}", "{} April"),
        ("Verfasst von {} am {}", "{}. April"),
        ("Publié par {} le {}", "{} avril"),
        ("Publicado por {} el {}", "{} de abril de 2024"),
        ("Geschreven door {} op {}", "{} mei 2024"),
        ("Автор {} от {}", "{} апреля 2024"),
        ("由 {} 发表于 {}", "2024年4月{}日"),
        ("Von {} | {}", "vor {}0 Tagen"),
        ("{}, {}", "Nov {}, 2015"),
    ],
)
def test_a_byline_is_cut_in_any_language(line, date):
    dates = [date.format(day) for day in NUMBERS]
    found = offered([*map(line.format, NAMES, dates, strict=True)])
    assert NAMES in found
    assert dates in found


@pytest.mark.parametrize(
    "noun",
    [
        lambda n: "comment" if n == "1" else "comments",
        lambda n: "Kommentar" if n == "1" else "Kommentare",
        lambda n: "отзыв" if n[-1] == "1" else "отзыва" if n in ("2", "24") else "отзывов",
    ],
)
def test_a_counted_noun_is_template_in_all_its_forms(noun):
    assert offered([f"{n} {noun(n)}" for n in NUMBERS]) == [NUMBERS]
    assert NUMBERS in offered([f"{n} {noun(n)} · {name}" for n, name in zip(NUMBERS, NAMES, strict=True)])


def test_a_missing_piece_does_not_pull_its_neighbour_into_its_place():
    years = [str(2010 + at) for at in range(8)]
    distances = [None if at == 3 else f"{at}1000km" for at in range(8)]
    fuels = ["Diesel", "Petrol"] * 4
    found = offered([" / ".join(filter(None, row)) for row in zip(years, distances, fuels, strict=True)])
    assert all(column in found for column in (years, distances, fuels))


@pytest.mark.parametrize("form", ["from £{}", "£{} per month", "{} kg", "bis zu {} €", "Hotel {}a", "{} ft {} in"])
def test_in_doubt_the_whole_text_stays_a_candidate(form):
    texts = [form.format(n, n[::-1]) for n in NUMBERS]
    assert texts in offered(texts)


INSEPARABLE = [
    "£{} million", "{} Mio. €", "{},5 млн", "{}万", "{}.2k", "${} bn", "{} days ago", "vor {} Tagen", "il y a {} jours",
    "{}½", "{}²", "{}/2", "-{}%", "~ {}", "{}+", "&lt; {}",
]  # fmt: skip


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.lists(st.integers(2, 999), min_size=3, max_size=8, unique=True),
    st.sampled_from(INSEPARABLE),
    st.sampled_from(["{}", "Size: {}", "{} · Oslo", "({})"]),
)
def test_no_cut_leaves_a_number_without_what_gives_it_its_meaning(numbers, form, line):
    meanings = [form.format(number) for number in numbers]
    for column in offered([line.format(meaning) for meaning in meanings]):
        for value, meaning in zip(column, meanings, strict=True):
            assert meaning.replace("&lt;", "<").removesuffix(" €") in value or not re.search(r"\d", value)


def test_another_unit_is_not_taken_for_a_form_of_the_expected_one():
    assert cut_text("2 hrs 20 mins", Cut(("", " mins"))) == "2 hrs 20 mins"
    assert cut_text("5 m", Cut(("", " ms"))) == "5 m"
    assert cut_text("5 millimetres", Cut(("", " millilitres"))) == "5 millimetres"


GIF = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


@pytest.mark.parametrize(
    "form",
    [
        '<img src="{0}" srcset="{0}?w=2 2x">',
        f'<img src="{GIF}" data-lazy="{{}}" width=1 height=1>',
        '<img src="/blank.gif" data-srcset="/small.jpg 200w, {} 400w">',
        '<img srcset="{} 2x,/small.jpg">',
        '<picture><source srcset="{}"><img src="/blank.gif"></picture>',
        '<div style="height:9px;background:#eee url(&quot;{}&quot;) center"></div>',
        '<div data-bg="{}"></div>',
    ],
)
def test_a_picture_is_found_wherever_its_address_stands(form):
    addresses = [f"/covers/w_1,h_2/{n}.jpg" for n in NUMBERS]
    assert offered([*map(form.format, addresses)]) == [addresses]


def test_the_values_of_a_form_are_candidates():
    form = '<input type=hidden value="t{0}"><input name=a value="A-{0}"><select><option>x<option selected>{1}</select>'
    found = offered([*map(form.format, NUMBERS, NAMES, strict=True)])
    assert [f"A-{n}" for n in NUMBERS] in found
    assert NAMES in found
    assert [f"t{n}" for n in NUMBERS] not in found


@pytest.mark.parametrize("form", ['<i data-rating="{}"></i>', '<i style="width: {}%"></i>'])
def test_the_number_behind_a_row_of_stars_is_a_candidate(form):
    [column] = offered([*map(form.format, NUMBERS)])
    assert [value.rstrip("%") for value in column] == NUMBERS


def test_a_range_is_offered_whole_and_as_its_two_ends():
    lows, highs = [f"${n}" for n in NUMBERS], [f"${n}0" for n in NUMBERS]
    ranges = [f"{low} - {high}" for low, high in zip(lows, highs, strict=True)]
    assert offered(ranges) == [ranges, lows, highs]


def test_amounts_of_various_units_are_offered_whole_and_apart():
    amounts, units = [f"{n}.50" for n in NUMBERS], ["metres", "yards", "leagues", "nautical miles"] * 2
    whole = [f"{amount} {unit}" for amount, unit in zip(amounts, units, strict=True)]
    assert offered(whole) == [whole, amounts, units]


def test_a_label_without_spaces_is_not_cut_at_a_character_that_the_values_share():
    years = [f"民國{n}年" if n != "5" else f"民國{n}年至7年" for n in NUMBERS]
    assert years in offered([f"成立年代：{year}" for year in years])
