"""What a saved wrapper says when a site gains something that its samples lacked."""

import pickle
from dataclasses import replace

import msgspec
import pytest
from shop import MAKERS, NOUNS, framed, product_html, products, run, save, shelf_html, shelf_tools, shelves, tool

import unweave

FIRST = [{"name": each["name"], "price": each["price"], "maker": each["maker"]} for each in shelf_tools(1)[:2]]
SHELVES = unweave.learn(shelves(range(1, 4)), examples=[{"source": "shelf-1.html", "data": {"tools": FIRST}}])
PRODUCTS = unweave.learn(
    products(range(1, 4)),
    examples=[{"source": "product-1.html", "data": {name: tool(1)[name] for name in ("name", "price", "weight")}}],
)
TOOLS = shelf_tools(9)
PRICE = TOOLS[2]["price"]
SALES = [
    '<{tag} class="{name}">{old}</{tag}><{tag} class="{name} now">1.50</{tag}>',
    '<{tag} class="{name} was">{old}</{tag}><{tag} class="{name} now">£1.50</{tag}>',
    '<del><{tag} class="{name}">{old}</{tag}></del><ins><{tag} class="{name}">£1.50</{tag}></ins>',
    '<{tag} class="{name}"><s>{old}</s> <b>£1.50</b></{tag}>',
    '<{tag} class="{name}">{old}</{tag}><{tag} class="{name}">£1.50</{tag}>',
    '<{tag} class="{name}">{old}</{tag}><strong>£1.50</strong>',
    '<{tag} class="{name}">{old}</{tag}><em class="{name}-today">Today only £1.50</em>',
    '<{tag} class="{name}" style="text-decoration:line-through">{old}</{tag}><mark>Now £1.50</mark>',
]


def codes(result):
    return [problem.code for problem in result.problems]


def prices(result):
    return [record["price"] for record in result.data["tools"]]


def shelf_with(markup):
    return shelf_html(9).replace(f'<span class="cost">{PRICE}</span>', markup)


@pytest.mark.parametrize("sale", SALES)
def test_a_sale_withholds_that_price_and_keeps_the_others(sale):
    result = SHELVES.result(shelf_with(sale.format(tag="span", name="cost", old=PRICE)))
    assert [(problem.code, problem.field) for problem in result.problems] == [("competing_value", "tools.price")]
    assert prices(result) == [None if each["price"] == PRICE else each["price"] for each in TOOLS]


@pytest.mark.parametrize("sale", SALES)
def test_a_sale_on_a_page_about_one_thing(sale):
    old = tool(9)["price"]
    page = product_html(9).replace(f'<p class="price">{old}</p>', sale.format(tag="p", name="price", old=old))
    result = PRODUCTS.result(page)
    assert "competing_value" in codes(result)
    assert (result.data["name"], result.data["price"]) == (tool(9)["name"], None)


@pytest.mark.parametrize(
    "markup",
    [
        f'<span class="cost">{PRICE}</span><span class="post">Delivery from £4.99</span>',
        f'<del>£120.00</del><span class="cost">{PRICE}</span>',
        f'<span class="cost">{PRICE}</span><span>Only 4 left</span>',
    ],
)
def test_a_new_slot_that_leaves_the_price_right_is_only_a_notice(markup):
    result = SHELVES.result(shelf_with(markup))
    assert (codes(result), [notice.code for notice in result.notices]) == ([], ["new_content"])
    assert prices(result) == [each["price"] for each in TOOLS]


def test_a_new_state_or_a_change_of_the_frame_is_nothing_to_tell():
    page = shelf_html(9).replace('"card"', '"card odd"').replace("</header>", '<b class="hot">From £2.00</b></header>')
    result = SHELVES.result(page)
    assert (result.problems, result.notices) == ([], ())


def test_a_new_labelled_row_is_a_notice():
    result = PRODUCTS.result(product_html(9).replace("</dl>", "<dt>Voltage:</dt><dd>12 V</dd></dl>"))
    assert not result.problems
    assert "Voltage" in result.notices[0].message


def test_notices_are_no_key_of_the_line_and_reach_the_summary(tmp_path):
    pages = [
        replace(page, content=page.content.replace("</h3>", '</h3><i class="left">4 left</i>'))
        for page in shelves([8, 9])
    ]
    result = pickle.loads(pickle.dumps(SHELVES.result(pages[0])))
    assert list(msgspec.to_builtins(result)) == ["source", "template", "data", "problems"]
    assert result.notices
    SHELVES.save(tmp_path / "w.json")
    for command in ("extract", "check"):
        done = run(command, "-w", tmp_path / "w.json", save(pages, tmp_path / "pages"))
        assert done.returncode == 0
        assert "Notice on 2 pages" in done.stderr
        assert "4 left" in done.stderr


def with_rule(select):
    content = msgspec.json.decode(SHELVES.dumps())
    content["templates"][0]["fields"][0]["rule"] = {"select": select}
    return unweave.Wrapper.loads(msgspec.json.encode(content).decode())


@pytest.mark.parametrize(
    "markup",
    [
        '<li class="top"><h3 class="label">Top Vise</h3><span class="cost">£5.00</span><span class="by">Al</span></li>',
        '<li><h3 class="label">Top Vise</h3><span class="cost">£5.00</span><span class="by">Al</span></li>',
        '<li class="by"><h3 class="label">Top Vise</h3><span class="cost">£5.00</span><span class="by">Al</span></li>',
        '<li class="pick"><h3 class="pick-label">Top Vise</h3><span class="pick-cost">£5.00</span></li>',
    ],
)
def test_a_record_in_other_markup_is_reported(markup):
    result = with_rule("li.card").result(shelf_html(9).replace('<ul class="tools">', f'<ul class="tools">{markup}'))
    assert codes(result) == ["skipped_records"]
    assert "Top Vise" in result.problems[0].message
    assert len(result.data["tools"]) == len(TOOLS)


def test_an_advert_between_the_records_is_no_record():
    advert = '<li class="advert"><h3>Join our club</h3><a href="/club">and save £5</a></li>'
    assert (
        not with_rule("li.card")
        .result(shelf_html(9).replace('</li><li class="card">', f'</li>{advert}<li class="card">', 1))
        .problems
    )


def test_a_badge_inside_a_value_is_reported():
    result = SHELVES.result(shelf_html(9).replace("</h3>", ' <i class="badge">New</i></h3>'))
    assert [(problem.code, problem.field) for problem in result.problems] == [("competing_value", "tools.name")]


def rows(number):
    return [
        each | {"maker": MAKERS[index % 3], "shelf": NOUNS[(number + index) % 4]}
        for index, each in enumerate(shelf_tools(number))
    ]


def bare_table(number, *columns):
    cells = ("".join(f"<td>{row.get(column, column)}</td>" for column in columns) for row in rows(number))
    return unweave.Page(framed("Stock", f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"), source=str(number))


COLUMNS = ("name", "maker", "shelf", "price", "weight")
TABLE = unweave.learn(
    [bare_table(number, *COLUMNS) for number in range(3)],
    examples=[{"source": "0", "data": {"rows": [{name: row[name] for name in COLUMNS} for row in rows(0)[:3]]}}],
)


@pytest.mark.parametrize(
    ("columns", "moved"),
    [
        (("name", "maker", "shelf", "weight", "price"), {"price", "weight"}),
        (("name", "shelf", "maker", "price", "weight"), {"maker", "shelf"}),
        (("maker", "name", "shelf", "price", "weight"), {"maker", "name"}),
        (("name", "maker", "shelf", "in stock", "price", "weight"), {"price", "weight"}),
    ],
)
def test_cells_without_headings_that_change_places_are_withheld(columns, moved):
    result = TABLE.result(bare_table(9, *columns))
    assert {problem.field for problem in result.problems} == {f"rows.{name}" for name in moved}
    assert result.data["rows"][0] == {name: None if name in moved else rows(9)[0][name] for name in COLUMNS}


def test_a_cell_added_at_the_end_moves_nothing():
    assert TABLE.extract(bare_table(9, *COLUMNS, "in stock")) == TABLE.extract(bare_table(9, *COLUMNS))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_download_that_broke_off_loses_its_last_value(encoding):
    page = shelf_html(9)
    assert not SHELVES.result(page.encode(encoding)).problems
    result = SHELVES.result(page[: page.index(PRICE) + 2].encode(encoding))
    assert (codes(result), prices(result)) == (["damaged"], [TOOLS[0]["price"], TOOLS[1]["price"], None])


def test_a_download_is_reported_wherever_it_broke_off():
    page = shelf_html(9)
    assert all(codes(SHELVES.result(page[:end])) == ["damaged"] for end in range(20, page.index("</body>"), 23))


def test_what_a_server_appends_to_a_whole_page_is_no_damage():
    assert not SHELVES.result(shelf_html(9) + f"\n<!-- {'cached ' * 200} -->\n").problems


def test_pages_that_never_close_their_body_are_whole_after_an_element():
    def opened(number):
        return shelf_html(number).removesuffix("</body></html>")

    wrapper = unweave.learn([opened(number) for number in range(3)])
    assert not wrapper.result(opened(9)).problems
    assert codes(wrapper.result(opened(9).partition(PRICE)[0] + "£1")) == ["damaged"]


def test_a_new_element_that_cuts_the_last_run_of_siblings_short_is_reported():
    def page(number):
        run = '<h2 class="label">{name}</h2><p class="cost">{price}</p><div class="grams">{weight}</div>'
        return framed("Ironmongery", "".join(run.format(**each) for each in shelf_tools(number, 3 + number % 6)))

    wrapper = unweave.learn([*map(page, range(1, 4))], all_fields=True)
    last = f"{TOOLS[-1]['price']}</p>"
    result = wrapper.result(page(9).replace(last, f"{last}<mark>Last one</mark>"))
    assert (codes(wrapper.result(page(9))), codes(result)) == ([], ["competing_value"])
