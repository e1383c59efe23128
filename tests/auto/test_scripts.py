"""Data that stands only in a page's scripts, and pages that are JSON."""

import json

import pytest
from auto.weaving import Fake, framed

import unweave
from unweave import Page
from unweave.core.html import Document
from unweave.rules import JSON_LD, Rule, one_value


def columns(records, path=(), found=None):
    found = {} if found is None else found
    for value in records:
        for key, inner in value.items() if isinstance(value, dict) else ():
            columns(inner if isinstance(inner, list) else [inner], (*path, key), found)
        if not isinstance(value, dict):
            found.setdefault(path, []).append(value)
    return found


def all_columns(pages, unseen):
    """The columns of the `unseen` pages, with a wrapper that has been through its file."""
    wrapper = unweave.Wrapper.loads(unweave.learn(pages, all_fields=True).dumps())
    return list(columns(map(wrapper.extract, unseen)).values())


def product(number):
    fake = Fake(number)
    return {"name": fake.title(), "sku": f"SK-{1000 + 7 * number}", "stock": 3 + number}


def flight(item):
    note = "A long text,\nwith é"
    stream = f"2:T{len(note.encode()):x},{note}3:{json.dumps(item)}\n"
    stream += '5:["$","div",null,{"children":["$","$L1",null,{"product":"$3","note":"$2"}]}]\n'
    chunks = [stream[:60], stream[60:]]
    return "".join(f"<script>self.__next_f.push({json.dumps([1, chunk])})</script>" for chunk in chunks)


def nuxt(item):
    payload = [["ShallowReactive", 1], {"data": 2, "self": 1}, {f"item-{item['stock']}": 3}]
    payload += [{"name": 4, "sku": 5, "stock": 6, "gone": -1}, *item.values()]
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(payload)}</script>'


FORMS = {
    "next": lambda item: (
        f"<script id=__NEXT_DATA__ type=application/json>{json.dumps({'props': {'a': item}})}</script>"
    ),
    "flight": flight,
    "nuxt": nuxt,
    "older nuxt": lambda item: (
        "<script>window.__NUXT__=(function(a,b){return {data:[{item:{sku:a,stock:b,ok:!0}}]}}"
        f'("{item["sku"]}",{item["stock"]}));</script>'
    ),
    "assigned JSON": lambda item: f"<script>window.__STATE__ = {json.dumps({'item': item})};\nstart()</script>",
    "literal": lambda item: (
        f"<script>$(function () {{ var product = {{ // the page's own\n sku: '{item['sku']}', "
        f"'stock': {item['stock']}, buy() {{}}, at: new Date(), }} }})</script>"
    ),
    "JSON.parse": lambda item: f"<script>window['state'] = JSON.parse({json.dumps(json.dumps(item))})</script>",
    "argument": lambda item: f"<script>dataLayer.push({json.dumps(item)})</script>",
    "keyed by id": lambda item: f"<script>const cache = {json.dumps({f'Item:{item["sku"]}': item})}</script>",
}


@pytest.mark.parametrize("form", FORMS)
def test_facts_in_a_script_are_candidates(form):
    def page(number):
        item = product(number)
        return framed(f"<h1>{item['name']}</h1><p class=price>£{number}.50</p>", after=FORMS[form](item))

    found = all_columns(map(page, range(4)), map(page, (10, 11)))
    assert ["SK-1070", "SK-1077"] in found
    assert ["13", "14"] in found
    assert len(found) == 4


def test_a_large_state_gives_few_candidates_and_those_near_what_is_shown():
    def page(number):
        noise = {f"flag_{name}": f"{name}{number}" for name in map(chr, range(0x100, 0x1C0))}
        state = json.dumps({"settings": noise, "token": f"{number}f" * 16, "page": {"item": product(number)}})
        return framed(f"<h1>{product(number)['name']}</h1>", after=f"<script>var state = {state}</script>")

    found = all_columns(map(page, range(4)), [page(10)])
    assert ["SK-1070"] in found
    assert ["10f" * 16] not in found
    assert len(found) < 15


@pytest.mark.parametrize(
    "script",
    [
        lambda items: f"<script>var state = {json.dumps({'hits': items})}</script>",
        lambda items: (
            f'<script type="application/ld+json">{json.dumps({"@type": "ItemList", "items": items})}</script>'
        ),
    ],
)
def test_objects_in_a_script_are_a_list_of_records(script):
    def page(number):
        return framed(f"<h1>Aisle {'ABCDEFGHIJK'[number]}</h1>", after=script(items(number)))

    def items(number):
        return [product(5 * number + at) | ({"stock": None} if at == 1 else {}) for at in range(3)]

    found = all_columns(map(page, range(4)), [page(10)])
    assert ["53", None, "55"] in found


@pytest.mark.parametrize(
    "script",
    [
        '{"@type": "Product", "sku": "A&amp;1&copy=2"};',
        '/*<![CDATA[*/{"@type": ["Product", "Book"], "sku": {"@value": "A&1&copy=2"}}/*]]>*/',
        '<!-- {"@graph": [{"@type": "https://schema.org/Product", "sku": {"@list": ["A&1&copy=2"]}}]} -->',
        '{"@type": "Shop"} {"@type": "schema:Product", "sku": "A&1&copy=2"}',
        '{"@type": "Product", // ours\n "sku": "A&1&copy=2",}',
        "{&quot;@type&quot;: &quot;Product&quot;, &quot;sku&quot;: &quot;A&amp;1&amp;copy=2&quot;}",
    ],
)
def test_json_ld_is_read_as_sites_write_it(script):
    tree = Document(Page(f'<script type="application/ld+json; charset=utf-8">{script}</script>')).tree
    assert one_value(Rule(JSON_LD, json=("@type=Product", "sku")))(tree) == "A&1&copy=2"


@pytest.mark.parametrize(
    "script",
    [
        "[" * 100_000,
        "var deep = " + "{a:" * 3000,
        json.dumps([["Reactive", 1], *([at + 1] * 9 for at in range(1, 30)), "x"]),
        "self.__next_f.push(" + json.dumps([1, '1:["$1","$1"]\n2:["$","$L",null,{"a":"$1"}]\n3:Tff,']) + ")",
        "self.__next_f.push(7)",
    ],
    ids=range(5),
)
def test_a_broken_or_endless_script_gives_nothing(script):
    assert one_value(Rule("script", json=("sku",)))(Document(Page(f"<script>{script}</script>")).tree) is None


def answer(number, wrapped=True):
    items = [product(5 * number + at) | {"tags": ["new", "red"][: at % 3], "on": True} for at in range(4)]
    return Page(json.dumps({"page": number, "results": items} if wrapped else items).encode())


@pytest.mark.parametrize("wrapped", [True, False])
@pytest.mark.parametrize("samples", [1, 3])
def test_the_records_of_a_json_page_are_rows(wrapped, samples):
    wrapper = unweave.learn([answer(number, wrapped) for number in range(samples)], all_fields=True)
    data = unweave.Wrapper.loads(wrapper.dumps()).extract(answer(10, wrapped), types=True)
    [rows] = [value for value in data.values() if isinstance(value, list)]
    assert [list(row.values()) for row in rows[:3]] == [
        [*product(50 + at).values(), tags, "true"] for at, tags in enumerate([[], ["new"], ["new", "red"]])
    ]


def test_other_json_does_not_fit():
    wrapper = unweave.learn([answer(number) for number in range(3)], all_fields=True)
    with pytest.raises(unweave.Mismatch):
        wrapper.extract(Page('{"access_token": "abc", "expires": 3600}'))


def test_the_method_match_refuses_json():
    with pytest.raises(unweave.LearnError, match="reads HTML"):
        unweave.learn([answer(number) for number in range(3)], method="match")


def test_records_under_their_names_are_a_list():
    def page(number):
        return Page(json.dumps({"items": {item["name"]: item for item in map(product, range(number, number + 8))}}))

    assert [f"SK-{1000 + 7 * number}" for number in range(50, 58)] in all_columns([page(0), page(10)], [page(50)])


def test_broken_json_is_refused_with_its_place():
    with pytest.raises(unweave.LearnError, match=r"trailing comma .* line 2"):
        unweave.learn([Page('{"items": [1,\n2,]}')])
