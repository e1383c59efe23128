import json

import pytest
from shop import BOT_WALL, MAKERS, framed, product_html, products, shelf_html, shelf_tools, shelves, tool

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
