"""Names come from the page, or else from what the values are."""

import json
import re

from auto.weaving import BOOK, GENRES, check, fill, framed, pages, woven

import unweave


def test_itemprop_names_a_field():
    def site(fake):
        data = fake.record(name=fake.title, illustrator=fake.person, date_published=fake.date)
        html = """<div itemscope><h1 itemprop="name">{name}</h1><p itemprop="illustrator">{illustrator}</p>
            <p itemprop="datePublished">{date_published}</p></div>"""
        return fill(html, data), data

    check(site)


def test_a_json_ld_key_with_the_same_value_names_a_field():
    def site(fake):
        data = fake.record(_title=fake.title, illustrator=fake.person, genre=fake.genre)
        item = {"@type": "Book", "name": data["_title"], "illustrator": data["illustrator"], "genre": data["genre"]}
        head = f'<title>Foxglove</title><script type="application/ld+json">{json.dumps(item)}</script>'
        return framed(fill("<h1>{_title}</h1><p>{illustrator}</p><div>{genre}</div>", data), head), data

    check(site)


def test_an_opengraph_key_with_the_same_value_names_a_field():
    def site(fake):
        data = fake.record(title=fake.title, section=fake.genre, locality=fake.city)
        head = """<title>Foxglove</title><meta property="og:title" content="{title}">
            <meta property="article:section" content="{section}"><meta property="og:locality" content="{locality}">"""
        return framed(fill("<h1>{title}</h1><p>{section}</p><div>{locality}</div>", data), fill(head, data)), data

    check(site)


def test_a_test_id_a_class_or_an_id_names_a_field():
    def site(fake):
        data = fake.record(title=fake.title, seller=fake.company, home_port=fake.code, captain=fake.person)
        html = """<h1>{title}</h1><p class="css-1x9k2f" data-testid="seller">{seller}</p>
            <p class="mt-2 homePort">{home_port}</p><p id="captain">{captain}</p>"""
        return fill(html, data), data

    check(site)


def test_values_name_a_field_where_the_classes_are_hashed():
    def site(fake):
        items = fake.records(title=fake.title, url=fake.url, image=fake.image, price=fake.price, date=fake.date)
        card = """<div class="sc-bdVaJa"><img class="css-1dbjc4n" src="{image}"><h3 class="_3xK9z">
            <a href="{url}">{title}</a></h3><p class="jsx-2841937">{price}</p><p class="kXyZqW">{date}</p></div>"""
        return fill(card, items), {"items": items}

    check(site)


def test_utility_classes_never_become_names():
    def site(fake):
        items = fake.records(title=fake.title, price=fake.price, date=fake.date)
        card = """<div class="flex flex-col rounded-lg shadow-md"><h3 class="text-lg font-bold truncate">{title}</h3>
            <p class="tabular-nums tracking-tight">{price}</p>
            <p class="text-muted pull-right italic">{date}</p></div>"""
        return f'<div class="grid gap-4 md:grid-cols-3">{fill(card, items)}</div>', {"items": items}

    check(site)


def test_names_keep_their_script():
    def site(fake):
        data = {"title": fake.title(), "导演": fake.person(), "год_выпуска": fake.year(), "größe": fake.count()}
        html = """<h1>{title}</h1><ul><li><b>导演：</b>{导演}</li><li><b>Год выпуска:</b> {год_выпуска}</li>
            <li><b>Größe:</b> {größe}</li></ul>"""
        return fill(html, data), data

    check(site)


def test_names_are_short_unique_and_in_snake_case():
    def site(fake):
        labels = ["ISBN-13", "Weight (g)", "Weight [g]", "Number of copies that were sold in the first year", "% off"]
        data = {f"_{at}": fake.count() for at in range(len(labels))}
        rows = "".join(f"<tr><th>{label}</th><td>{data[f'_{at}']}</td></tr>" for at, label in enumerate(labels))
        data["title"] = fake.title()
        return f"<h1>{data['title']}</h1><table>{rows}</table>", data

    names = list(check(site).extract(woven(site, 100)[0]))
    assert [name for name in names if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+){0,4}", name)] == []
    assert {"isbn_13", "weight_g"} <= set(names)


def test_the_most_telling_field_comes_first():
    def site(fake):
        books = fake.records(sku=fake.code, image=fake.image, title=fake.title, url=fake.url, price=fake.price)
        card = """<div class="book" data-sku="{sku}"><img src="{image}"><p class="price">{price}</p>
            <h3><a href="{url}">{title}</a></h3></div>"""
        return fill(card, books), {"books": books}

    book = unweave.learn(pages(site, range(4))).extract(woven(site, 100)[0])["books"][0]
    assert next(iter(book)) == "title"


def test_a_group_heading_is_named_by_its_class():
    def site(fake):
        groups = {genre: fake.books(1, 4) for genre in fake.sample(GENRES, 3)}
        html = "".join(f'<li class="genre"><h2>{genre}</h2></li>{fill(BOOK, books)}' for genre, books in groups.items())
        return f"<ul>{html}</ul>", {
            "books": [book | {"genre": genre} for genre, books in groups.items() for book in books]
        }

    check(site)


def test_lists_are_named_by_their_heading_or_class():
    def site(fake):
        data = fake.record(title=fake.title, subjects=fake.several(GENRES, 2, 4))
        data["reviews"] = fake.records(2, 5, author=fake.person, _text=fake.sentence)
        reviews = fill('<div class="review"><b class="author">{author}</b><p>{_text}</p></div>', data["reviews"])
        html = "<h1>{title}</h1><h2>Subjects</h2><ul>{subjects}</ul><div>{reviews}</div>"
        return fill(html, data, subjects=fill("<li>{}</li>", data["subjects"]), reviews=reviews), data

    check(site)


def test_the_prefix_that_classes_share_is_not_their_name():
    def site(fake):
        data = fake.record(title=fake.title, venue=fake.company, speaker=fake.person)
        html = '<h1>{title}</h1><p class="review-venue">{venue}</p><p class="review-speaker">{speaker}</p>'
        return fill(html, data), data

    data = unweave.learn(pages(site, range(8))).extract(woven(site, 100)[0])
    assert [name.removeprefix("review_") for name in data] == ["title", "venue", "speaker"]


def test_a_date_in_the_style_of_a_name_is_a_date():
    def site(fake):
        data = {"title": fake.title(), "date": fake.date()}
        return fill('<h1>{title}</h1><div class="credit__name">{date}</div>', data), data

    check(site)


def test_a_struck_price_is_the_old_one():
    def site(fake):
        books = fake.records(title=fake.title, price=fake.price, old_price=fake.price)
        card = '<li class="book"><h3>{title}</h3><del>{old_price}</del> <span>{price}</span></li>'
        return f"<ul>{fill(card, books)}</ul>", {"books": books}

    check(site)


def test_the_picture_in_a_list_of_images_is_not_called_a_name():
    def site(fake):
        images = fake.records(image=fake.image, caption=fake.title)
        figure = '<li class="image"><img src="{image}"><p class="caption">{caption}</p></li>'
        return f"<ul>{fill(figure, images)}</ul>", {"images": images}

    check(site)
