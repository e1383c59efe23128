"""Labelled facts, groups under headings, and few samples."""

import pytest
from auto.weaving import NOUNS, Fake, check, fill, framed

import unweave

PAIRS = {
    "cells": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "headed cells": ("<table><tr><th>Feature</th><th>Value</th></tr>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "row headings": ("<table><thead><tr><th>Feature<th>Value</thead>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "blocks": ("<div>{}</div>", '<div class="spec"><div class="k">{}</div><div class="v">{}</div></div>'),
    "spans": ("<ul>{}</ul>", "<li><span>{}</span> <span>{}</span></li>"),
    "a grid": ('<div class="grid">{}</div>', '<div class="k">{}</div><div class="v">{}</div>'),
    "terms": ("<dl>{}</dl>", "<div><dt>{}</dt><dd>{}</dd></div>"),
}


def check_all(site, samples=8):
    return check(site, samples, exactly=False, all_fields=True)


@pytest.mark.parametrize("markup", PAIRS)
@pytest.mark.parametrize("sections", [1, 3])
def test_each_label_is_a_field_where_most_differ_from_page_to_page(markup, sections):
    def site(fake):
        data = {"maker": fake.company(), "origin": fake.city(), "designer": fake.person()}
        pairs = [(name.title(), value) for name, value in data.items()]
        pairs += [
            (f"{noun} {fake.choice(NOUNS).lower()}", fake.count()) for noun in fake.sample(NOUNS, fake.randint(6, 9))
        ]
        fake.shuffle(pairs)
        frame, line = PAIRS[markup]
        parts = [
            frame.format("".join(line.format(*pair) for pair in pairs[part::sections])) for part in range(sections)
        ]
        return f"<h1>{fake.title()}</h1>" + "".join(
            f"<section><h2>{fake.title()}</h2>{part}</section>" for part in parts
        ), data

    check_all(site, 5)


def with_groups(data):
    """Each item of any list, with the texts of the records that hold it."""
    if isinstance(data, str):
        return [{data}]
    if isinstance(data, list):
        return [found for item in data for found in with_groups(item)]
    own = {value for value in data.values() if isinstance(value, str)}
    return [own, *(own | inner for value in data.values() if isinstance(value, list) for inner in with_groups(value))]


GROUPS = {
    "headings": ("<h3>{}</h3><ul>{}</ul>", "<ul>{1}</ul>"),
    "bold lines": ("<p><strong>{}:</strong></p><ul>{}</ul>", "<ul>{1}</ul>"),
    "boxes": ('<div class="group"><h4>{}</h4><ul>{}</ul></div>', '<div class="group"><ul>{1}</ul></div>'),
    "items": ('<li class="heading">{}</li>{}', "{1}"),
}


@pytest.mark.parametrize("markup", GROUPS)
@pytest.mark.parametrize("has_plain_pages", [False, True])
def test_the_items_of_a_group_keep_its_heading(markup, has_plain_pages):
    def recipe(number):
        fake = Fake(number)
        names = fake.sample(
            ["For the dough", "For the filling", "For the sauce", "To serve", "Topping"], fake.randint(2, 3)
        )
        is_plain = has_plain_pages and number % 3 == 0
        groups = {name: [fake.title() for _ in range(fake.randint(2, 5))] for name in names[: 1 if is_plain else 3]}
        html = "".join(
            GROUPS[markup][is_plain].format(name, fill("<li>{}</li>", items)) for name, items in groups.items()
        )
        tag = "ul" if markup == "items" else "div"
        page = framed(f'<h1>{fake.title()}</h1><{tag} class="ingredients">{html}</{tag}>')
        return page, [(item, "" if is_plain else name) for name, items in groups.items() for item in items]

    wrapper = unweave.learn([recipe(number)[0] for number in range(8)], all_fields=True)
    for page, items in map(recipe, range(100, 106)):
        found = with_groups(wrapper.result(page).data)
        for item, heading in items:
            assert any(item in texts and (not heading or {heading, f"{heading}:"} & texts) for texts in found)


@pytest.mark.parametrize("changes", ["nothing", "prices", "order"])
def test_snapshots_of_one_listing_give_its_records(changes):
    def site(fake):
        books = Fake(0).records(9, 9, _title=Fake(1).title, _author=Fake(2).person, _price=Fake(3).price)
        if changes == "prices":
            books = [book | {"_price": fake.price()} for book in books]
        if changes == "order":
            fake.shuffle(books)
        card = '<li><h3>{_title}</h3><span class="author">{_author}</span> <b>{_price}</b></li>'
        return f"<h1>Books on {fake.date()}</h1><ul>{fill(card, books)}</ul>", {"_books": books}

    check_all(site, 3)


def test_the_first_of_several_pictures_is_a_value_too():
    def site(fake):
        books = fake.records(
            _title=fake.title, _price=fake.price, pictures=lambda: [fake.image() for _ in range(fake.randint(1, 4))]
        )
        card = '<article><ul class="gallery">{slides}</ul><h3>{_title}</h3><b>{_price}</b></article>'
        html = fill(card, books, slides=lambda book: fill('<li><img src="{}"></li>', book["pictures"]))
        return html, {"_books": [{"_title": book["_title"], "_picture": book["pictures"][0]} for book in books]}

    check_all(site, 3)


def test_a_value_that_one_of_two_samples_leaves_empty_is_a_field():
    def site(fake):
        data = {"_title": fake.title(), "_author": fake.person() if fake.number else None, "_date": fake.iso_date()}
        return fill("<h1>{_title}</h1><div><p>[[{_author}]]</p><p>{_date}</p></div>", data), data

    check_all(site, 2)
