"""Columns asked for by name, and the ways to mend the default table."""

import csv
import json
import subprocess
import sys

import pytest
from auto.weaving import BOOK, GENRES, fill, framed, pages, woven

import unweave


def labelled(labels):
    def site(fake):
        data = fake.record(title=fake.title, price=fake.price, code=fake.code, maker=fake.company)
        data["thrift"] = f"{fake.randint(18, 45)} city / {fake.randint(25, 55)} hwy"
        lines = "".join(f"<tr><th>{label}</th><td>{data[key]}</td></tr>" for key, label in labels.items())
        return f'<h1>{data["title"]}</h1><p class="price">{data["price"]}</p><table>{lines}</table>', data

    return site


def listing(fake):
    books = fake.books(tags=fake.several(GENRES, 1, 3))
    card = BOOK.replace("</li>", '<ul class="tags">{tags}</ul></li>')
    genre, links = fake.genre(), "".join(f'<li><a href="/{each}">{each}</a></li>' for each in fake.sample(GENRES, 6))
    cards = fill(card, books, tags=lambda book: fill("<li>{}</li>", book["tags"]))
    html = framed(
        f'<h1 class="category">{genre}</h1><ul>{cards}</ul>', before=f'<nav class="menu"><ul>{links}</ul></nav>'
    )
    return html, {"genre": genre, "books": books}


def learned_data(site, **options):
    wrapper = unweave.learn(pages(site, range(8)), **options)
    page, expected = woven(site, 100)
    return wrapper.extract(page), expected, "\n".join(wrapper.notes)


@pytest.mark.parametrize(
    ("code", "maker"), [("Référence", "Marque"), ("Артикул", "Производитель"), ("Item no.", "Make")]
)
def test_a_name_finds_its_label_in_any_language_and_the_order_is_kept(code, maker):
    site = labelled({"maker": maker, "code": code, "thrift": "MPG"})
    found, data, _ = learned_data(site, fields=["sku", "name", "fuel_economy", "brand"])
    expected = {"sku": data["code"], "name": data["title"], "fuel_economy": data["thrift"], "brand": data["maker"]}
    assert list(found.items()) == list(expected.items())


def test_a_name_that_no_vocabulary_has_finds_its_label():
    found, data, _ = learned_data(labelled({"maker": "Cooper", "code": "Cask mark"}), fields="cask_mark,cooper")
    assert found == {"cask_mark": data["code"], "cooper": data["maker"]}


def test_a_fact_that_the_pages_do_not_state_is_empty_and_named():
    found, data, notes = learned_data(labelled({"maker": "Brand"}), fields="price,phone")
    assert found == {"price": data["price"], "phone": None}
    assert "phone stays empty" in notes
    assert "price is the column price, such as '$" in notes


def test_on_a_list_the_names_are_fields_of_the_records():
    found, data, _ = learned_data(listing, fields="cost,name,tags")
    assert found == {"records": [{"cost": b["price"], "name": b["title"], "tags": b["tags"]} for b in data["books"]]}


def test_an_example_mends_one_name_and_leaves_the_others():
    value = woven(listing, 0)[1]["books"][0]["author"]
    found, data, notes = learned_data(listing, fields="title,zorp", examples={"zorp": value})
    assert found == {"records": [{"title": book["title"], "zorp": book["author"]} for book in data["books"]]}
    assert "zorp stays empty" not in notes


def test_several_sites_give_one_table(tmp_path):
    def other_shop(fake):
        data = fake.record(title=fake.title, price=fake.price, code=fake.code)
        html = """<!DOCTYPE html><div id="w"><h2 class="nom">{title}</h2><b class="prix">{price}</b>
            <dl><dt>Référence<dd>{code}</dl></div>"""
        return fill(html, data), data

    expected = set()
    for name, site in (("a", listing), ("b", other_shop)):
        for number in range(6):
            page, data = woven(site, number)
            (tmp_path / f"{name}{number}.html").write_text(page.content, "utf-8")
            expected |= {(each["title"], each["price"], each.get("code", "")) for each in data.get("books", [data])}
    sheet = tmp_path / "all.csv"
    command = [sys.executable, "-m", "unweave", "extract", tmp_path, "--fields", "name,price,sku", "-o", sheet]
    subprocess.run(command, check=True)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:5] == ["source", "template", "name", "price", "sku"]
    assert {(row["name"], row["price"], row["sku"]) for row in rows} == expected


def test_the_summary_names_a_list_that_was_left_out_and_keep_brings_back_only_that():
    default, _, notes = learned_data(listing)
    name = notes.partition("The list '")[2].partition("'")[0]
    assert f"The list {name!r} has about 6 records a page" in notes
    found, _, _ = learned_data(listing, keep=[name])
    assert len(found.pop(name)) == 6
    assert found == default


def test_keep_refuses_a_name_that_no_candidate_has():
    with pytest.raises(unweave.InputError, match=r"No candidate is called 'books.pryce'.*books.price"):
        learned_data(listing, keep="books.pryce")


def test_explain_lists_every_candidate_with_its_score_and_features():
    _, _, notes = learned_data(listing, explain=True)
    lines = notes.splitlines()
    [at] = [at for at, line in enumerate(lines) if " books.price " in line]
    assert lines[at].split()[0] == "kept"
    assert float(lines[at].split()[1]) > 0.5
    assert lines[at + 1].count("=") == 4
    assert any(line.startswith("  left out") for line in lines)


@pytest.mark.parametrize("is_list", [True, False])
def test_the_user_may_say_what_a_row_is(is_list):
    wrapper = unweave.learn(pages(listing, range(8)), is_list=is_list)
    assert any(field.get("main") for field in json.loads(wrapper.dumps())["templates"][0]["fields"]) == is_list


@pytest.mark.parametrize("options", [{"all_fields": True}, {"method": "match"}])
def test_fields_refuses_what_it_cannot_go_with(options):
    with pytest.raises(unweave.InputError, match="--fields"):
        learned_data(listing, fields="price", **options)


def test_the_weights_are_small_plain_data():
    from unweave.auto.select.model import WEIGHTS

    assert len(WEIGHTS.read_bytes()) < 1_000_000
    assert json.loads(WEIGHTS.read_bytes()).keys() >= {"worth", "names"}
