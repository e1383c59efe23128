import json

import pytest
from shop import (
    ADJECTIVES,
    BOT_WALL,
    MAKERS,
    NOUNS,
    framed,
    product_html,
    products,
    run,
    save,
    shelf_html,
    shelf_tools,
    shelves,
    tool,
)

import unweave


def renamed(wrapper):
    """With names that no page could suggest."""
    content = json.loads(wrapper.dumps())
    pending = [field for template in content["templates"] for field in template["fields"]]
    for number, field in enumerate(pending):
        field["name"] = f"mine_{number}"
        pending += field.get("fields", [])
    return unweave.Wrapper.loads(json.dumps(content))


def new_product(number, weight=True, extra=""):
    item = tool(number)
    weight_row = f"<tr><th>Weight</th><td>{item['weight']}</td></tr>" * weight
    return framed(
        "Ironmongery",
        f'<div class="x1"><p class="x2">{item["story"]}</p><table>{weight_row}<tr><th>Maker</th><td>{item["maker"]}'
        f'</td></tr></table><b class="x3">{item["price"]}</b><h2 class="x4">{item["name"]}</h2>{extra}</div>',
    )


def new_shelf(number):
    card = '<div class="y1"><i class="y2">{maker}</i><div><b class="y3">{price}</b></div><h4>{name}</h4></div>'
    return framed("Ironmongery", "".join(card.format(**item) for item in shelf_tools(number)))


def kinds(changes):
    return sorted(change.kind for change in changes if change.kind not in ("same", "moved"))


def test_two_redesigned_templates_keep_their_names_and_nesting_though_no_page_recurs():
    old = renamed(unweave.learn(products(range(6)) + shelves(range(1, 4))))
    new, changes = unweave.repair(old, [*map(new_product, range(20, 26)), *map(new_shelf, range(20, 23))])
    assert old.result(new_product(9)).problems
    assert new.result(new_product(9)) == old.result(product_html(9))
    assert new.result(new_shelf(9)) == old.result(shelf_html(9))
    assert kinds(changes) == []


def test_what_is_gone_stays_named_and_empty_and_what_is_new_is_only_reported():
    old = renamed(unweave.learn(products(range(6))))
    pages = [new_product(n, weight=False, extra=f'<time class="x5">2031-05-{n}</time>') for n in range(20, 26)]
    new, changes = unweave.repair(old, pages)
    assert kinds(changes) == ["gone", "new"]
    before = old.extract(product_html(20))
    assert new.extract(pages[0]) == {name: None if v == tool(20)["weight"] else v for name, v in before.items()}


def test_a_field_with_two_equal_candidates_is_left_empty():
    def page(number, people):
        return framed(
            "Ironmongery", f'<h1>{tool(number)["name"]}</h1><p class="price">{tool(number)["price"]}</p>{people}'
        )

    old = renamed(unweave.learn([page(n, f'<div class="who">{MAKERS[n]}</div>') for n in range(8)]))
    pages = [page(n + 20, f'<h5 class="a">{MAKERS[n]}</h5><h6 class="b">{MAKERS[n - 3]}</h6>') for n in range(8)]
    new, changes = unweave.repair(old, pages)
    assert "doubtful" in kinds(changes)
    assert not set(new.extract(pages[0]).values()) & set(MAKERS)


def test_a_template_without_pages_stays_as_it_was():
    old = unweave.learn(products(range(6)) + shelves(range(1, 4)))
    new, _ = unweave.repair(old, map(new_product, range(20, 26)))
    assert new.extract(shelf_html(9)) == old.extract(shelf_html(9))


def test_pages_of_another_kind_repair_nothing():
    with pytest.raises(unweave.UnweaveError, match="hardly any"):
        unweave.repair(unweave.learn(products(range(6))), [BOT_WALL.format(number) for number in range(3)])


def taught(pages, records):
    return unweave.learn(pages, examples=[{"source": pages[0].source, "data": {"items": records}}])


def listing(number, card):
    cards = "".join(card.format(**item, other=100 + int(item["weight"]) * 7 % 900) for item in shelf_tools(number))
    return unweave.Page(framed("Ironmongery", f"<section>{cards}</section>"), source=f"{number}.html")


COUNTS = '<div class="tool"><h3>{name}</h3><p class="sold">{weight}</p><p class="left">{other}</p></div>'


def counts(number):
    return [
        {"name": item["name"], "sold": item["weight"], "left": str(100 + int(item["weight"]) * 7 % 900)}
        for item in shelf_tools(number)
    ]


def test_like_columns_are_told_apart_by_their_place_where_only_the_classes_changed():
    old = taught([listing(number, COUNTS) for number in range(1, 4)], counts(1))
    rebuilt = COUNTS.replace("tool", "qa").replace("sold", "qb").replace("left", "qc")
    new, _ = unweave.repair(old, [listing(number, rebuilt) for number in range(5, 8)])
    assert new.extract(listing(9, rebuilt)) == {"items": counts(9)}


def test_rules_inside_a_record_outlive_the_rule_of_their_list():
    old = taught([listing(number, COUNTS) for number in range(1, 4)], counts(1))
    moved = '<article class="k"><p class="left">{other}</p><p class="sold">{weight}</p><h3>{name}</h3></article>'
    new, _ = unweave.repair(old, [listing(number, moved) for number in range(5, 8)])
    assert new.extract(listing(9, moved)) == {"items": counts(9)}


@pytest.mark.parametrize("file", ["before.jsonl", "before.csv"])
def test_an_earlier_run_tells_like_columns_apart(file, tmp_path):
    old = taught([listing(number, COUNTS) for number in range(1, 4)], counts(1))
    unweave.extract([listing(number, COUNTS) for number in range(4, 7)], old).write(tmp_path / file)
    redesigned = '<li class="qa"><b><i class="qb">{other}</i></b><u><i class="qc">{weight}</i></u><h4>{name}</h4></li>'
    old.save(tmp_path / "old.json")
    pages = save([listing(number, redesigned) for number in range(5, 9)], tmp_path / "pages")
    done = run("repair", "-w", tmp_path / "old.json", pages, "--earlier", tmp_path / file, "-o", tmp_path / "new.json")
    assert done.returncode == 0, done.stderr
    assert unweave.load(tmp_path / "new.json").extract(listing(9, redesigned)) == {"items": counts(9)}


@pytest.mark.parametrize("stock", ["{} left", "{}"])
def test_a_text_is_cut_as_it_was_before(stock):
    wanted = [{"name": item["name"], "stock": stock.format(item["weight"])} for item in shelf_tools(1)]
    card = '<div class="tool"><h3>{name}</h3><p class="stock">{weight} left</p></div>'
    old = taught([listing(number, card) for number in range(1, 4)], wanted)
    redesigned = '<li class="qa"><h4>{name}</h4><span class="qb">{weight} left</span></li>'
    new, _ = unweave.repair(old, [listing(number, redesigned) for number in range(5, 8)])
    assert new.extract(listing(1, redesigned)) == {"items": wanted}


def test_a_wide_table_whose_columns_were_reversed():
    def page(number, order):
        head = "".join(f"<th>{NOUNS[at % 11]} {ADJECTIVES[at // 11]}</th>" for at in order)
        rows = ("".join(f"<td>{hash((number, row, at)) % 9000}</td>" for at in order) for row in range(4))
        return framed("Stock", f'<table class="t{order[0]}x"><tr>{head}</tr><tr>{"</tr><tr>".join(rows)}</tr></table>')

    forwards = list(range(90))
    old = unweave.learn([page(number, forwards) for number in range(3)], all_fields=True)
    new, _ = unweave.repair(old, [page(number, forwards[::-1]) for number in range(3, 6)])
    assert new.extract(page(9, forwards[::-1])) == old.extract(page(9, forwards))
