"""An example matches as a person would expect, wherever the page keeps the value."""

import json

import pytest
from shop import framed, tool

import unweave
from unweave import Page

ORIGIN = "https://shop.example"
UNSEEN = 9


def site(markup, **options):
    """A function from a number to a page. `markup` gives what it has beside its heading, from its tool."""

    def page(number):
        item = tool(number) | {"number": number}
        html = framed("Ironmongery", f"<h1>Tool {number}</h1>{markup(item)}")
        return Page(html, source=f"{number}.html", **options)

    return page


def taught(page, **values):
    return unweave.learn([page(number) for number in range(6)], examples=[{"source": "1.html", "data": values}])


def script(data, attributes='type="application/ld+json"'):
    return f"<script {attributes}>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    ("markup", "typed", "shown"),
    [
        ("Size&nbsp;{}&nbsp;cm", "Size 1 cm", "Size 9 cm"),
        ("\n  Size \t {}\n cm ", "Size  1cm", "Size 9 cm"),
        ("Si<b>ze</b> <i>{}</i> cm", "Size 1 cm", "Size 9 cm"),
        ("<span>$</span><b>{}</b><sup>.98</sup>", "$1.98", "$9.98"),
        ("Room {}<br>West wing", "Room 1 West wing", "Room 9 West wing"),
        ("Ada’s “No. {}” – rasp", 'Ada\'s "No. 1" - rasp', "Ada’s “No. 9” – rasp"),
        ("Cafe\u0301 {}", "Caf\u00e9 1", "Cafe\u0301 9"),
        ("ＡＢ ﬁle {}", "AB file 1", "ＡＢ ﬁle 9"),
        ("BIG RASP {}", "Big rasp 1", "BIG RASP 9"),
        ("Nuts &amp; bolts {}", "Nuts & bolts 1", "Nuts & bolts 9"),
        ("第{}章", "第1章", "第9章"),
        ("{},234.50", 1234.5, "9,234.50"),
        ("{}.234,50", 1234.5, "9.234,50"),
        ("{}&#8239;200", 1200, "9 200"),
        ("-{}7", -17, "-97"),
    ],
)
def test_a_typed_value_matches_however_the_page_spells_it(markup, typed, shown):
    page = site(lambda item: f'<p class="detail">{markup.format(item["number"])}</p>')
    assert taught(page, value=typed).extract(page(UNSEEN)) == {"value": shown}


@pytest.mark.parametrize(
    "markup",
    [
        lambda item: f"<p>Made by {item['maker']} in {item['weight']} hours</p>",
        lambda item: f"<p>{item['name']} ({item['maker']})</p>",
        lambda item: f"<p>{item['name']} | {item['price']} | {item['maker']} | {item['weight']}</p>",
        lambda item: f"<p><b>Price:</b> {item['price']}<br><b>Maker:</b> {item['maker']}<br>In stock</p>",
        lambda item: f'<img class="stamp" src="s.png" alt="{item["maker"]}">',
        lambda item: f'<div class="tool" data-maker="{item["maker"]}">{item["name"]}</div>',
        lambda item: f'<a class="more" title="More by {item["maker"]}">More</a>',
        lambda item: script({"@type": "Product", "name": item["name"], "brand": {"name": item["maker"]}}),
        lambda item: script({"@graph": [{"@type": "Site", "name": "x"}, {"@type": "Person", "name": item["maker"]}]}),
        lambda item: script({"props": {"by": [item["maker"]]}}, 'id="__NEXT_DATA__" type="application/json"'),
    ],
    ids=["sentence", "brackets", "bars", "line", "alt", "data", "part of title", "JSON-LD", "graph", "__NEXT_DATA__"],
)
def test_a_value_is_found_in_a_text_an_attribute_or_json(markup):
    page = site(markup)
    assert taught(page, maker=tool(1)["maker"]).extract(page(12)) == {"maker": tool(12)["maker"]}


@pytest.mark.parametrize(
    "markup",
    [
        lambda item: f"<p>Weighs {item['weight']} g, box of 1{item['weight']}0</p>",
        lambda item: script({"@type": "Product", "weight": int(item["weight"])}),
    ],
    ids=["text", "JSON"],
)
def test_a_number_is_found_as_a_whole_number(markup):
    page = site(markup)
    assert taught(page, grams=int(tool(1)["weight"])).extract(page(UNSEEN)) == {"grams": tool(UNSEEN)["weight"]}


@pytest.mark.parametrize("written", ["../manuals/{}.pdf", "/manuals/{}.pdf", ORIGIN + "/manuals/{}.pdf"])
@pytest.mark.parametrize("typed", ["../manuals/1.pdf", "/manuals/1.pdf", ORIGIN + "/manuals/1.pdf"])
def test_a_link_may_be_typed_relative_or_absolute(written, typed):
    page = site(lambda item: f'<a href="{written.format(item["number"])}">Manual</a>', url=f"{ORIGIN}/tools/")
    assert taught(page, manual=typed).extract(page(UNSEEN)) == {"manual": f"{ORIGIN}/manuals/9.pdf"}


def test_a_long_text_is_recognised_despite_a_slip():
    page = site(lambda item: f"<p>{item['story']}. {item['name']}. {item['story']}.</p>")
    story = tool(1)["story"]
    assert tool(UNSEEN)["name"] in taught(page, text=f"{story}. {story}.").extract(page(UNSEEN))["text"]


def test_what_the_reader_sees_goes_before_its_copies():
    def markup(item):
        return f'<i data-n="{item["name"]}"></i><p class="name">{item["name"]}</p>' + script({"name": item["name"]})

    assert "name comes from the text of p.name." in taught(site(markup), name=tool(1)["name"]).notes


@pytest.mark.parametrize("departures", [{UNSEEN}, {4, UNSEEN}], ids=["only later", "also on a sample"])
def test_what_the_reader_sees_goes_before_a_copy_that_is_easier_to_select(departures):
    def page(number):
        name = tool(number)["name"]
        copy = name.split()[0] + " and more" if number in departures else name
        html = framed("Ironmongery", f'<h1>Tool {number}</h1><div class="row"><div>{name}</div></div>')
        return Page(
            html.replace("<title>", f'<meta property="og:title" content="{copy}"><title>'), source=f"{number}.html"
        )

    samples = [page(number) for number in range(40) if number != UNSEEN]
    wrapper = unweave.learn(samples, examples=[{"source": "1.html", "data": {"name": tool(1)["name"]}}])
    assert wrapper.extract(page(UNSEEN)) == {"name": tool(UNSEEN)["name"]}


@pytest.mark.parametrize(
    ("markup", "origin"),
    [
        (lambda item: f"<dl><dt>Maker:</dt><dd>{item['maker']}</dd></dl>", "the text beside 'Maker:'"),
        (lambda item: f'<p class="maker">By {item["maker"]}</p>', "part of the text of p.maker"),
        (lambda item: f'<img class="stamp" alt="{item["maker"]}">', "the alt of img.stamp"),
        (lambda item: script({"@type": "Product", "brand": item["maker"]}), "the page's JSON, at @type=Product.brand"),
    ],
)
def test_the_summary_says_where_a_value_is_taken_from(markup, origin):
    assert f"maker comes from {origin}." in taught(site(markup), maker=tool(1)["maker"]).notes


def test_unlabelled_pages_tell_a_good_rule_from_a_lucky_one():
    """On the example's page the maker is also the first fact, and also the shop's maker of the month."""

    def markup(item):
        facts = [("Maker", item["maker"]), ("Weight", item["weight"]), ("Price", item["price"])]
        turn = (item["number"] - 1) % 3
        rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts[turn:] + facts[:turn])
        return f'<p class="maker">{tool(1)["maker"]}</p><table>{rows}</table>'

    page = site(markup)
    assert taught(page, maker=tool(1)["maker"]).extract(page(11)) == {"maker": tool(11)["maker"]}


def test_a_cut_does_not_rest_on_words_that_only_the_example_has():
    page = site(lambda item: f"<p>{item['name']}, {item['maker']} (stock {item['weight']})</p>")
    assert taught(page, maker=tool(1)["maker"]).extract(page(12)) == {"maker": tool(12)["maker"]}


def test_a_value_that_two_fields_share_is_settled_by_another_example():
    def data(number):
        return {"maker": tool(number)["maker"], "seller": tool(number * number)["maker"]}

    page = site(lambda item: '<p class="a">{seller}</p><p class="b">{maker}</p>'.format(**data(item["number"])))
    examples = [{"source": f"{number}.html", "data": data(number)} for number in (1, 2)]
    assert unweave.learn([*map(page, range(6))], examples=examples).extract(page(11)) == data(11)


def test_a_missing_value_does_not_pull_in_its_neighbour():
    def markup(item):
        maker = f"<li><b>Maker:</b> {item['maker']}</li>" * (item["number"] % 3 > 0)
        return f"<ul>{maker}<li><b>Price:</b> {item['price']}</li></ul>"

    page = site(markup)
    wrapper = taught(page, name="Tool 1", maker=tool(1)["maker"])
    assert wrapper.extract(page(UNSEEN)) == {"name": "Tool 9", "maker": None}


def test_a_value_with_two_layouts_gets_a_rule_for_each():
    page = site(
        lambda item: ('<p class="cost">{}</p>', '<b class="sale">{}</b>')[item["number"] % 2].format(item["price"])
    )
    examples = [{"source": f"{number}.html", "data": {"price": tool(number)["price"]}} for number in (1, 2)]
    wrapper = unweave.learn([*map(page, range(6))], examples=examples)
    assert [wrapper.extract(page(number))["price"] for number in (8, 9)] == [tool(8)["price"], tool(9)["price"]]


@pytest.mark.parametrize(
    "markup",
    [
        lambda words: "<ul class='tags'>" + "".join(f"<li>{word}</li>" for word in words) + "</ul>",
        lambda words: "<p>Tags: " + ", ".join(f"<a href='/{word}'>{word}</a>" for word in words) + "</p>",
        lambda words: "<p class='tags'>" + ", ".join(words) + "</p>",
        lambda words: "<p class='tags'>" + "<br>".join(words) + "</p>",
        lambda words: "<ul class='tags'>" + "".join(f"<li>{word} ({len(word)})</li>" for word in words) + "</ul>",
        lambda words: script({"@type": "Product", "keywords": words}),
    ],
    ids=["items", "links", "commas", "lines", "cut", "JSON"],
)
def test_the_first_items_of_a_list_of_single_values_give_all_of_it(markup):
    def tags(number):
        return [tool(10 * number + index)["maker"] for index in range(3 + number % 4)]

    page = site(lambda item: markup(tags(item["number"])))
    assert taught(page, tags=tags(1)[:2]).extract(page(11)) == {"tags": tags(11)}


def test_a_list_in_json_stands_in_for_the_markup_although_a_sample_lacks_it():
    def steps(number):
        return [tool(10 * number + index)["name"] for index in range(3)]

    def markup(item):
        number = item["number"]
        line = "<li>{}</li>" if number == UNSEEN else "<li><p class='step'>{}</p></li>"
        copy = script({"@type": "HowTo", "step": [] if number == 2 else steps(number)})
        return f"<ol>{''.join(map(line.format, steps(number)))}</ol>{copy}"

    page = site(markup)
    wrapper = unweave.learn([page(1), page(2)], examples=[{"source": "1.html", "data": {"steps": steps(1)}}])
    assert wrapper.extract(page(UNSEEN)) == {"steps": steps(UNSEEN)}


def test_a_list_of_one_item_does_not_rest_on_that_item():
    def tags(number):
        return ["Iron", *(tool(10 * number + index)["maker"] for index in range((number - 1) % 3))]

    page = site(lambda item: "".join(f"<h2><b id='{tag}'>{tag}</b></h2><p>Yes</p>" for tag in tags(item["number"])))
    assert taught(page, tags=["Iron"]).extract(page(UNSEEN)) == {"tags": tags(UNSEEN)}


def test_json_ld_is_read_whatever_its_type_and_at_a_place_in_a_list():
    def markup(item):
        trail = [{"name": name} for name in ("Home", item["maker"], item["name"])]
        return script({"@type": ("Tool", "Kit")[item["number"] % 2], "sku": item["weight"]}) + script(
            {"@type": "BreadcrumbList", "itemListElement": trail}
        )

    page = site(markup)
    wrapper = taught(page, sku=tool(1)["weight"], maker=tool(1)["maker"])
    assert wrapper.extract(page(12)) == {"sku": tool(12)["weight"], "maker": tool(12)["maker"]}


def test_a_copy_does_not_fill_in_for_a_value_that_a_page_lacks():
    def markup(item):
        lead = "" if item["number"] == UNSEEN else f"<p class='lead'>{item['name']}</p>"
        return f"{lead}<i data-summary='{item['name']}'></i>"

    page = site(markup)
    assert taught(page, title="Tool 1", lead=tool(1)["name"]).result(page(UNSEEN)).data["lead"] is None
