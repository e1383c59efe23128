"""`--method islands`, from examples by value to a wrapper file."""

import json

import pytest

import unweave
from unweave import Page, UnweaveError, Wrapper


def learn(pages, *examples):
    """The first pages have the examples, each a line or just its data."""
    named = [Page(page, source=f"page-{number}") for number, page in enumerate(pages)]
    lines = [line if "data" in line else {"data": line} for line in examples]
    return unweave.learn(
        named, method="islands", examples=[{"source": f"page-{n}", **line} for n, line in enumerate(lines)]
    )


def rows(wrapper, text, name="rows"):
    return [tuple(record.values()) for record in wrapper.extract(Page(text))[name]]


def records(names, *values):
    return {"rows": [dict(zip(names.split(), row, strict=True)) for row in values]}


def shop(*items, title="Teas"):
    listed = "".join(
        f'<li><h3><a href="/tea/{len(name or "")}{number}">{name}</a></h3>'
        + (f' <span class="price">{price}</span>' if price else "")
        + ' <span class="note">in stock</span></li>\n'
        for number, (name, price) in enumerate(items)
    )
    menu = '<ul><li><a href="/">Home</a></li></ul>'
    return f'<html><body>{menu}<h1>{title}</h1><ol>\n{listed}</ol><a href="/legal">Terms</a>'


TEAS = [("Assam", "4.20"), ("Sencha", "6.10"), ("Oolong", "12.00"), ("Mate", "3.00")]
SHOPS = [shop(*TEAS), shop(("Rooibos", "2.50"), ("Chai", "5.75"), title="Blends")]


@pytest.fixture(scope="module")
def teas():
    return learn(SHOPS, {"shelf": "Teas", **records("name price", *TEAS[:2])})


def test_two_records_of_one_page_are_enough(teas):
    assert teas.extract(shop(("Pu-erh", "9.90"), title="Rare")) == {
        "shelf": "Rare",
        "rows": [{"name": "Pu-erh", "price": "9.90"}],
    }


def test_a_missing_value_is_null_and_pulls_no_neighbour(teas):
    items = [("Assam", "1.00"), ("Chai", None), ("Mate", "2.00"), ("Kukicha", None)]
    assert rows(teas, shop(*items)) == items


def test_a_page_without_records_has_an_empty_list(teas):
    assert teas.result(shop()).data["rows"] == []


def test_a_page_of_another_kind_does_not_fit(teas):
    with pytest.raises(unweave.Mismatch):
        teas.extract("<table><tr><td>Something else entirely</td></tr></table>")


def test_values_are_what_a_reader_sees(teas):
    name = "<b>Gr</b>een &amp;\n  white<br>tea<script>x()</script>"
    assert rows(teas, shop((name, "1.00"))) == [("Green & white tea", "1.00")]


def test_examples_are_found_across_entities_tags_and_typographic_quotes():
    page = shop(("<b>Caf&eacute;</b> au\n lait", "1.00"), ("Monk’s blend", "2.00"), ("Plain", "3.00"))
    wrapper = learn([page], records("name price", ("Café au lait", "1.00"), ("Monk's blend", "2.00")))
    assert rows(wrapper, page) == [("Café au lait", "1.00"), ("Monk’s blend", "2.00"), ("Plain", "3.00")]


def test_examples_may_skip_records_and_give_their_keys_in_any_order():
    wrapper = learn(SHOPS, records("price name", ("3.00", "Mate"), ("6.10", "Sencha")))
    assert rows(wrapper, SHOPS[0]) == [(price, name) for name, price in TEAS]


def test_links_are_found_and_given_as_absolute_addresses():
    page = Page(SHOPS[0], url="https://tea.example/all")
    example = {"links": ["https://tea.example/tea/50", "https://tea.example/tea/61"]}
    wrapper = unweave.learn([page], method="islands", examples=example)
    assert wrapper.extract(page)["links"] == [f"https://tea.example/tea/{key}" for key in ("50", "61", "62", "43")]


def test_a_heading_holds_for_the_records_under_it():
    def page(**groups):
        return "".join(
            f"<h2>{day}</h2><ul>{''.join(f'<li>{e}</li>' for e in events)}</ul>" for day, events in groups.items()
        )

    wrapper = learn([page(Mon=["gym", "tax"], Tue=["vet"])], records("day event", ("Mon", "gym"), ("Mon", "tax")))
    assert rows(wrapper, page(Wed=["zoo"], Fri=["bar", "bed"])) == [("Wed", "zoo"), ("Fri", "bar"), ("Fri", "bed")]


def test_records_may_put_their_values_in_different_orders():
    text = "<p><b>Ada</b><i>1</i><u>x</u></p><p><b>Bo</b><u>y</u><i>2</i></p>"
    wrapper = learn([text], records("name number mark", ("Ada", "1", "x"), ("Bo", "2", "y")))
    unseen = "<p><b>Cy</b><u>z</u><i>3</i></p><p><b>Di</b><i>4</i><u>w</u></p>"
    assert rows(wrapper, unseen) == [("Cy", "3", "z"), ("Di", "4", "w")]


def test_complete_and_not_rule_out_what_looks_like_a_record():
    page = '<p class="ad"><b>Buy</b></p><p class="hit"><b>one</b></p><p class="hit"><b>two</b></p>'
    for line in (
        {"data": {"hits": ["one", "two"]}, "complete": True},
        {"data": {"hits": ["one"]}, "not": {"hits": ["Buy"]}},
    ):
        assert learn([page], line).extract(page) == {"hits": ["one", "two"]}


LOG = """\
2031-03-01 10:00:01 INFO [web] started on port 80
2031-03-01 10:00:07 WARN [db] slow query, 3 s
2031-03-01 10:02:44 INFO [web] sent <none> to a&amp;b
2031-03-01 11:15:00 ERROR [mail] no route [retrying]
"""


def test_a_log():
    wrapper = learn(
        [LOG], records("level part message", ("INFO", "web", "started on port 80"), ("WARN", "db", "slow query, 3 s"))
    )
    assert rows(wrapper, LOG)[2:] == [
        ("INFO", "web", "sent <none> to a&amp;b"),
        ("ERROR", "mail", "no route [retrying]"),
    ]
    assert rows(wrapper, "2032-12-24 23:59:59 DEBUG [cron] tick\r\n") == [("DEBUG", "cron", "tick")]


def test_a_log_from_one_record():
    wrapper = learn([LOG], records("time level", ("10:00:01", "INFO")))
    assert rows(wrapper, "2032-12-24 23:59:59 DEBUG [cron] tick tock") == [("23:59:59", "DEBUG")]


def test_mails():
    def mail(sender, subject, extra=""):
        return f"From: {sender}\n{extra}To: desk@example.org\nSubject: {subject}\n\nHello,\nSubject: quoted\n"

    first, second = (
        {"sender": "Ada <ada@example.org>", "subject": "Order 12"},
        {"sender": "Bo <b@x.net>", "subject": "Hi"},
    )
    wrapper = learn([mail(**first), mail(**second)], first, second)
    third = {"sender": "Cy Ng <cy@example.net>", "subject": "Re: tea, or coffee?"}
    assert wrapper.extract(Page(mail(**third, extra="Cc: nobody\n"))) == third


def test_a_fixed_report():
    def report(*items):
        lines = "".join(f"{name:<16}{count:>5}{price:>10}\n" for name, count, price in items)
        return f"STOCK REPORT\n\n{lines}\nEND OF REPORT\n"

    known = [("Bolt", "120", "0.10"), ("Washer", "7", "0.02"), ("Wing nut", "35", "11.25")]
    unseen = [("Long brass pin", "1", "100.00"), ("Pin", "999", "0.01")]
    assert rows(learn([report(*known)], records("item count price", *known[:2])), report(*unseen)) == unseen


@pytest.mark.parametrize(
    "header", ["Name,City,Age,Year", "Who,Where,Old,Since", "Who,Where,Old,Since\n---,---,---,---"]
)
def test_a_header_line_is_no_record(header):
    known = [("Ada", "Leeds", "36", "1990"), ("Bo", "York", "41", "2004")]
    wrapper = learn([f"{header}\nAda,Leeds,36,1990\nBo,York,41,2004\n"], records("name city age year", *known))
    assert rows(Wrapper.loads(wrapper.dumps()), f"{header}\nCy,Bath,29,2011\n") == [("Cy", "Bath", "29", "2011")]


def test_a_first_record_with_a_word_for_a_number_is_no_header():
    text = "Di,Rome,n/a\nAda,Leeds,36\nBo,York,41\n"
    wrapper = learn([text], records("name city age", ("Ada", "Leeds", "36"), ("Bo", "York", "41")))
    assert rows(wrapper, text)[0] == ("Di", "Rome", "n/a")


@pytest.mark.parametrize("denial", [{"not": {"rows": [{"item": "Total"}]}}, {"complete": True}])
def test_a_footer_that_the_examples_deny_is_known_by_its_words(denial):
    known = [("Bolt", "120", "0.10"), ("Washer", "7", "0.02"), ("Wing nut", "35", "11.25")]
    line = {"data": records("item count price", *known), **denial}
    wrapper = learn(["Bolt;120;0.10\nWasher;7;0.02\nWing nut;35;11.25\nTotal;162;11.37\n"], line)
    assert rows(wrapper, "Pin;9;0.01\nAxle;1;8.00\nTotal;10;8.01\n") == [("Pin", "9", "0.01"), ("Axle", "1", "8.00")]


def test_separated_values_with_columns_that_are_not_wanted():
    text = "Ada King,36,Oslo,red\nBo,41,Lima,blue\nCy van Dam,29,New York,green\n"
    wrapper = learn([text], {"cities": ["Oslo", "Lima"]})
    assert wrapper.extract(Page("Di Wu,50,San Jose,grey\nEd,3,Rome,pink")) == {"cities": ["San Jose", "Rome"]}


def test_single_values_that_share_a_separator():
    wrapper = learn(["ab,cd", "e,f"], {"left": "ab", "right": "cd"}, {"left": "e", "right": "f"})
    assert wrapper.extract(Page("one two,three")) == {"left": "one two", "right": "three"}


def test_bytes_in_a_legacy_encoding():
    page = shop(("Thé vert à la menthe", "1.00"), ("Crème brûlée", "2.00")).encode("cp1252")
    wrapper = learn([page], records("name price", ("Thé vert à la menthe", "1.00")))
    assert rows(wrapper, page)[1] == ("Crème brûlée", "2.00")


def test_fields_can_be_renamed_and_deleted_in_the_file(teas):
    file = json.loads(teas.dumps())
    shelf, listed = file["templates"][0]["fields"]
    shelf["name"], listed["name"] = "heading", "teas"
    del listed["fields"][0]
    assert Wrapper.loads(json.dumps(file)).extract(SHOPS[1]) == {
        "heading": "Blends",
        "teas": [{"price": "2.50"}, {"price": "5.75"}],
    }


@pytest.mark.parametrize(("key", "value"), [("wrapper", "gone"), ("islands", [7])])
def test_a_field_that_points_nowhere_is_refused_on_loading(teas, key, value):
    file = json.loads(teas.dumps())
    file["templates"][0]["fields"][0][key] = value
    with pytest.raises(UnweaveError, match="shelf"):
        Wrapper.loads(json.dumps(file))


def test_show_prints_the_delimiters(teas):
    assert "shelf: between '<h1>' and '</h1>'" in str(teas)


def test_the_order_of_the_pages_does_not_matter():
    example = records("name price", *TEAS[:2])
    one, other = (unweave.learn(pages, method="islands", examples=example) for pages in (SHOPS, SHOPS[::-1]))
    assert one.dumps() == other.dumps()


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "learns from examples"),
        ([{"shelf": "Coffees"}], "'Coffees', given for 'shelf', is not in page-0"),
        ([{"shelf": "Teas", "owner": None}], "No example has a value for 'owner'"),
        ([{"rows": [{"name": "Assam", "tags": ["4.20"]}]}], "flat tuples"),
        ([{"shelf": "Teas"}, {"shelf": ["Blends"]}], "both as"),
        ([records("start end", ("Ass", "am"))], "No delimiters for 'rows'"),
    ],
)
def test_examples_that_cannot_be_learned_name_the_cause(examples, message):
    with pytest.raises(UnweaveError, match=message):
        learn(SHOPS, *examples)


STAFF = [("Ada King", "555-1", "ada@example.org"), ("Bo", "555-22", "bo@example.net"), ("Cy", "555-3", "c@x.org")]
GAPPY_STAFF = [("Di", None, "di@example.net"), ("Ed Fox", "777", None), ("Gus", "1", "g@example.com")]


def as_table(people):
    cells = ("".join(f"<td>{value or ''}</td>" for value in person) for person in people)
    return "<table><tr><th>Name<th>Phone<th>Mail</tr>" + "".join(f"<tr>{row}</tr>\n" for row in cells) + "</table>"


def labelled(person):
    return [(label, value) for label, value in zip(("Name", "Phone", "Mail"), person, strict=True) if value]


def as_blocks(people):
    return "\n".join("".join(f"{label}: {value}\n" for label, value in labelled(person)) for person in people)


def as_pairs(people):
    return "".join("; ".join(map("=".join, labelled(person))) + "\n" for person in people)


@pytest.mark.parametrize("layout", [as_table, as_blocks, as_pairs])
def test_values_may_be_missing_though_no_sample_lacked_one(layout):
    wrapper = learn([layout(STAFF)], records("name phone mail", *STAFF[:2]))
    assert rows(wrapper, layout(GAPPY_STAFF)) == GAPPY_STAFF


@pytest.mark.parametrize("columns", [slice(0, 3, 2), slice(1, 2), slice(2, 3)])
def test_some_columns_of_a_table_whose_cells_look_alike(columns):
    names = " ".join(["name", "phone", "mail"][columns])
    wrapper = learn([as_table(STAFF)], records(names, *(person[columns] for person in STAFF[:2])))
    assert rows(wrapper, as_table(STAFF[::-1])) == [person[columns] for person in STAFF[::-1]]


def test_a_value_that_follows_all_the_records_that_share_it_is_refused():
    with pytest.raises(UnweaveError, match="share one 'terms'"):
        learn(SHOPS, records("name terms", ("Assam", "Terms"), ("Sencha", "Terms")))


def test_a_delimiter_that_only_memorises_is_reported():
    wrapper = learn(["<p>a(x) b(y) c(z)</p>"], {"data": {"values": ["x", "z"]}, "complete": True})
    assert any("differs in every example" in note for note in wrapper.notes)


@pytest.mark.parametrize("position", [0, 2, 4])
def test_a_record_that_defeats_every_delimiter_is_named_and_left_out(position):
    items = [*TEAS[:position], ("Chai5.75", None), *TEAS[position:]]
    typed = [*TEAS[:position], ("Chai", "5.75"), *TEAS[position:]]
    wrapper = learn([shop(*items)], {"data": records("name price", *typed), "complete": True})
    assert rows(wrapper, SHOPS[1]) == [("Rooibos", "2.50"), ("Chai", "5.75")]
    assert sum("'Chai, 5.75' in page-0, so it was left out" in note for note in wrapper.notes) == 1


def test_several_such_records_are_left_out_while_most_stay():
    odd = [("Chai", "5.75"), ("Bancha", "1.15")]
    page = shop(*TEAS, *((name + price, None) for name, price in odd))
    assert sum("left out" in note for note in learn([page], records("name price", *TEAS, *odd)).notes) == 2
    with pytest.raises(UnweaveError, match="No delimiters for 'rows'"):
        learn([page], records("name price", TEAS[0], *odd))


def test_the_keys_of_format_1_still_load():
    islands = [{"left": ["\n"], "right": [";"], "stone": True}, {"left": [";"], "right": ["\n"]}]
    template = {
        "method": "islands",
        "fields": [{"name": "cities", "list": True, "wrapper": "cities", "islands": [0]}],
        "wrappers": {"cities": {"islands": islands}},
        "strays": {"cities": [["City"]]},
        "html": False,
    }
    wrapper = Wrapper.loads(json.dumps({"format": 1, "templates": [template]}))
    assert wrapper.extract(Page("Name;City\nAda;Leeds\n")) == {"cities": ["Leeds"]}
