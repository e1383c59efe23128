"""`--method match`, from pages to a wrapper file."""

import json

import pytest

import unweave
from unweave import Page, UnweaveError, Wrapper
from unweave.roadrunner.study import NoCommonGrammar, match, schema_of, tokenize


def learn(*pages):
    return unweave.learn([Page(page, source=f"{number}.html") for number, page in enumerate(pages, 1)], method="match")


def schema(*pages):
    return schema_of(match(map(tokenize, pages)))


def band(name, email, **albums):
    listed = "".join(
        f"<li><i>{title}</i><p>{''.join(f'<b>{year}</b>' for year in years)}</p></li>\n"
        for title, years in albums.items()
    )
    return f"<h1>{name}</h1><div>{f'<tt>{email}</tt>' if email else ''}</div><h2>Albums</h2><ul>{listed}</ul>"


BANDS = [
    band("The Owls", "owls@example.org", Dusk=[1971], Dawn=[1974, 1990]),
    band("Moths", None, Lamp=[1980], Wool=[1982], Dust=[1999]),
    band("Newts", "newts@example.org", Pond=[2004]),
]


@pytest.fixture(scope="module")
def bands():
    return learn(*BANDS)


def test_an_unseen_page_comes_back_as_nested_data(bands):
    assert Wrapper.loads(bands.dumps()).extract(band("Bats &amp;\n Cats", None, Cave=[2001, 2001, 2010])) == {
        "A": "Bats & Cats",
        "B": None,
        "list_1": [{"C": "Cave", "D": ["2001", "2001", "2010"]}],
    }


def test_the_order_of_the_pages_does_not_matter():
    assert unweave.learn(BANDS, method="match").dumps() == unweave.learn(BANDS[::-1], method="match").dumps()


def test_fields_can_be_renamed_and_deleted_in_the_file(bands):
    file = json.loads(bands.dumps())
    name, _, albums = file["templates"][0]["fields"]
    name["name"], albums["name"] = "band", "albums"
    del albums["fields"][0]
    file["templates"][0]["fields"] = [albums, name]
    assert Wrapper.loads(json.dumps(file)).extract(BANDS[2]) == {"albums": [{"D": ["2004"]}], "band": "Newts"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"label": "A"', '"label": "Q"', "label 'Q'"),
        ('")?"', '"</p>"', "out of place"),
        ('"</html>"', '"<p>"', "never closes"),
    ],
)
def test_a_damaged_file_is_refused(bands, old, new, message):
    with pytest.raises(UnweaveError, match=message):
        Wrapper.loads(bands.dumps().replace(old, new))


def test_a_page_outside_the_language_says_what_was_expected(bands):
    with pytest.raises(unweave.Mismatch, match=r"Expected .*▶ <i>.*found .*▶ <em>Pond") as raised:
        bands.extract(BANDS[2].replace("i>Pond</i", "em>Pond</em"))
    assert raised.value.data is None


def test_show_prints_the_schema_and_the_grammar(bands):
    assert "A(B)?(C(D)+)+" in str(bands)
    assert "<div>(<tt>#PCDATA</tt>)?</div>" in str(bands)
    assert "Not rich" not in str(bands)


def test_show_says_which_page_to_add():
    wrapper = learn(*BANDS[:2])
    assert 'B was always "owls@example.org". Add a page with another value.' in str(wrapper)
    assert wrapper.extract(BANDS[0])["B"] == "owls@example.org"
    shown = str(learn(band("Owls", None, Dusk=[1], Dawn=[2]), band("Moths", None, Lamp=[3], Wool=[4])))
    assert "exactly 2 of the items that begin with <li>, at B to E. If they are a list, add a page" in shown
    assert 'taken for template: "Albums"' in shown


def test_show_notices_a_fixed_number_of_records_that_are_several_siblings():
    pages = ["<dl>" + "".join(f"<dt>{term}</dt><dd>{term * 2}</dd>" for term in terms) for terms in ("abc", "def")]
    assert "exactly 3 of the items that begin with <dt>, at A to F" in str(learn(*pages))


def test_attributes_are_part_of_a_tags_identity():
    assert schema('<p><b class="x">1</b><b class="y">2</b></p>', '<p><b class="y">3</b></p>') == "(A)?B"


def test_attributes_that_carry_data_are_values_and_links_are_absolute():
    wrapper = learn('<a class="x" href="/1" title="one">a</a>', '<a title="two" href="/2" class="x">b</a>')
    page = Page('<a class="x" href="3?a=1&amp;b=2" title="it\'s">c</a>', url="https://example.org/d/")
    assert Wrapper.loads(wrapper.dumps()).extract(page) == {
        "A": "https://example.org/d/3?a=1&b=2",
        "B": "it's",
        "C": "c",
    }


def test_comments_and_scripts_are_no_tokens():
    assert tokenize("<p>a<!-- 1 -->b<script>x</script></p>") == tokenize("<p> ab </p>")


def test_text_that_looks_like_the_grammars_notation_survives_the_file():
    pages = [f"<p>#PCDATA</p><p>(</p><p>&lt;b&gt; 'x'</p><b>{value}</b>" for value in "abc"]
    assert Wrapper.loads(learn(*pages[:2]).dumps()).extract(pages[2]) == {"A": "c"}


def test_a_record_may_be_several_siblings():
    def page(*terms):
        return "<dl>" + "".join(f"<dt>{term}</dt><dd>{term} means</dd>" for term in terms) + "</dl>"

    assert schema(page("a", "b"), page("c", "d", "e")) == "(AB)+"


def test_like_labels_around_an_optional_are_no_list():
    assert schema("<p><b>Size</b><i>1</i><b>Cost</b><u>2</u></p>", "<p><b>Size</b><b>Cost</b><u>3</u></p>") == "(A)?B"


def test_a_list_that_a_page_lacks_is_empty():
    pages = [
        f"<h1>{len(items)}</h1><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>" for items in ("", "a", "bc")
    ]
    assert learn(*pages).extract(pages[0]) == {"A": "0", "B": []}


def test_long_lists_and_deep_pages_do_not_exhaust_the_stack():
    def page(count):
        return "<div>" * 400 + "<ul>" + "".join(f"<li>{count}-{item}</li>" for item in range(count))

    assert len(learn(page(2500), page(5000)).extract(page(7000))["A"]) == 7000


def test_alternatives_fail_with_the_mismatch_in_both_pages():
    with pytest.raises(UnweaveError) as raised:
        learn("<p><b>in stock</b></p>", "<p><i>sold out</i></p>")
    for expected in ("1.html", "2.html", "<p> ▶ <b>in stock</b>", "<p> ▶ <i>sold out</i>", "--method auto"):
        assert expected in str(raised.value)


def test_a_mismatch_deep_inside_nested_lists_does_not_explode():
    def nested(depth, leaf, width):
        return (
            leaf
            if not depth
            else "<div>" + nested(depth - 1, "<b>x</b>", 1) * width + nested(depth - 1, leaf, width) + "</div>"
        )

    with pytest.raises(NoCommonGrammar):
        match(
            [
                tokenize(nested(12, "<i>y</i>", 0) + "<p><b>a</b></p>"),
                tokenize(nested(12, "<u>z</u>", 1) + "<p><i>a</i></p>"),
            ]
        )


@pytest.mark.parametrize(
    ("pages", "examples", "message"),
    [
        (BANDS[:1], None, "at least two"),
        (["<p>a</p>", "<p> a </p>"], None, "differ"),
        (BANDS, {"name": "Newts"}, "no examples"),
    ],
)
def test_what_cannot_be_learned_names_the_cause(pages, examples, message):
    with pytest.raises(UnweaveError, match=message):
        unweave.learn(pages, method="match", examples=examples)
