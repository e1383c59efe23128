"""Classes that mislead, and data that the page does not show as text."""

import json

from auto.weaving import BOOK, ORIGIN, check, fill, framed


def test_classes_that_carry_state_do_not_split_a_list():
    def site(fake):
        books = fake.books()
        states = [f"book {('odd', 'even')[at % 2]}{' active' * (fake.random() < 0.2)}" for at in range(len(books))]
        states[0] += " first"
        cards = [fill(BOOK.replace('"book"', f'"{state}"'), book) for state, book in zip(states, books, strict=True)]
        return f"<ul>{''.join(cards)}</ul>", {"books": books}

    check(site)


def test_a_class_with_the_number_of_the_page_is_not_relied_on():
    def site(fake):
        data = fake.record(title=fake.title, author=fake.person, date=fake.date)
        html = """<article class="post-{number} category-{genre}"><h1>{title}</h1>
            <p class="author author-{number}">{author}</p><p class="date">{date}</p></article>"""
        return fill(html, data, number=str(fake.randint(1000, 9999)), genre=fake.genre().lower()), data

    check(site)


def test_a_class_may_be_the_data():
    def site(fake):
        books = fake.books(rating=lambda: fake.choice(["One", "Two", "Three", "Four", "Five"]))
        stars = '<p class="star-rating {rating}">' + '<i class="icon-star"></i>' * 5 + "</p></li>"
        return f"<ul>{fill(BOOK.replace('</li>', stars), books)}</ul>", {"books": books}

    check(site)


def test_an_ancestor_may_vary():
    def site(fake):
        data = fake.record(title=fake.title, author=fake.person, price=fake.price)
        html = fill('<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p>', data)
        return fake.choice(["{}", '<div class="wide">{}</div>', "<section><div>{}</div></section>"]).format(html), data

    check(site)


def test_links_and_pictures_are_absolute():
    def site(fake):
        books = fake.records(title=fake.title, url=fake.url, image=fake.image, price=fake.price)
        card = '<li class="book"><img src="{image}" alt=""><h3><a href="{url}">{title}</a></h3><p>{price}</p></li>'
        return f"<ul>{fill(card, books).replace(ORIGIN, '..')}</ul>", {"books": books}

    check(site)


def test_a_record_may_itself_be_the_link():
    def site(fake):
        books = fake.records(title=fake.title, url=fake.url, price=fake.price)
        return fill('<a class="book" href="{url}"><h3>{title}</h3><p>{price}</p></a>', books), {"books": books}

    check(site)


def test_the_exact_date_behind_a_vague_one():
    def site(fake):
        posts = fake.records(title=fake.title, _date=fake.iso_date)
        card = '<div class="post"><h3>{title}</h3><time datetime="{_date}">{ago} years ago</time></div>'
        return fill(card, posts, ago=lambda post: 2026 - int(post["_date"][:4])), {"posts": posts}

    check(site, exactly=False)


def test_a_fact_in_a_content_attribute():
    def site(fake):
        books = fake.books(sku=fake.code)
        card = BOOK.replace("</li>", '<meta itemprop="sku" content="{sku}"></li>')
        return f"<ul>{fill(card, books)}</ul>", {"books": books}

    check(site)


def test_an_identifier_in_a_data_attribute_is_a_field_but_a_position_is_not():
    def site(fake):
        books = fake.books(asin=fake.code)
        card = BOOK.replace("<li ", '<li data-index="{index}" data-asin="{asin}" ')
        return f"<ul>{fill(card, books, index=books.index)}</ul>", {"books": books}

    check(site)


def test_the_id_of_a_row_is_a_field():
    def site(fake):
        rows = fake.records(id=lambda: str(fake.randint(10**6, 10**7)), _title=fake.title, price=fake.price)
        return f"""<table>{fill('<tr id="{id}"><td>{_title}</td><td>{price}</td></tr>', rows)}</table>""", {
            "_rows": rows
        }

    check(site)


def with_json_ld(html, item):
    script = json.dumps({"@context": "https://schema.org", **item})
    return framed(html, head=f'<title>Foxglove</title><script type="application/ld+json">{script}</script>')


def test_facts_that_stand_only_in_json_ld_are_fields():
    def site(fake):
        data = fake.record(_name=fake.title, price=fake.price, sku=fake.code, _brand=fake.company)
        brand = {"@type": "Brand", "name": data["_brand"]}
        item = {"@type": "Product", "name": data["_name"], "sku": data["sku"], "brand": brand}
        return with_json_ld(fill('<h1>{_name}</h1><p class="price">{price}</p>', data), item), data

    check(site)


def test_a_cut_copy_in_json_ld_gives_way_to_the_whole_text():
    def site(fake):
        data = fake.record(_title=fake.title, _text=lambda: " ".join(fake.sentence() for _ in range(4)))
        item = {"@type": "Book", "name": data["_title"], "description": data["_text"][:90] + "..."}
        return with_json_ld(fill("<h1>{_title}</h1><div><p>{_text}</p></div>", data), item), data

    check(site)


def test_json_ld_in_a_graph_in_any_order():
    def site(fake):
        data = fake.record(
            _title=fake.title, price=fake.price, isbn=lambda: str(fake.randint(978 * 10**10, 979 * 10**10))
        )
        graph = [
            {"@type": "WebSite", "name": "Foxglove"},
            {"@type": "Book", "name": data["_title"], "isbn": data["isbn"]},
        ]
        fake.shuffle(graph)
        return with_json_ld(fill('<h1>{_title}</h1><p class="price">{price}</p>', data), {"@graph": graph}), data

    check(site)


def test_broken_json_ld_costs_nothing_else():
    def site(fake):
        data = fake.record(title=fake.title, author=fake.person, price=fake.price)
        html = fill('<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p>', data)
        return html + '<script type="application/ld+json">{"@type": "Book", "name": </script>', data

    check(site)


def test_hashed_classes_may_change_from_page_to_page():
    def site(fake):
        books = fake.records(title=fake.title, _author=fake.person, price=fake.price)
        hashes = {key: f"css-{fake.randint(1, 9)}{fake.randrange(16**5):05x}" for key in "abcd"}
        card = '<li class="{a}"><h3 class="{b}">{title}</h3><p class="{c}">{_author}</p><p class="{d}">{price}</p></li>'
        return f"<ul>{fill(card, books, **hashes)}</ul>", {"_books": books}

    check(site)


def test_pictures_are_one_field_whether_they_load_lazily_or_not():
    def site(fake):
        books = fake.records(title=fake.title, image=fake.image, price=fake.price)
        card = '<li class="book"><img {source} alt=""><h3>{title}</h3><p>{price}</p></li>'
        eager = fill(card, books[:2], source=lambda book: f'src="{book["image"]}"')
        lazy = fill(card, books[2:], source=lambda book: f'src="/blank.gif" data-src="{book["image"]}"')
        return f"<ul>{eager}{lazy}</ul>", {"books": books}

    check(site)


def test_the_full_title_replaces_a_cut_one():
    def site(fake):
        def cut(book):
            return book["title"] if len(book["title"]) < 18 else book["title"][:15] + "..."

        books = fake.records(title=fake.title, url=fake.url, price=fake.price)
        card = '<li class="book"><h3><a href="{url}" title="{title}">{cut}</a></h3><p>{price}</p></li>'
        return f"<ul>{fill(card, books, cut=cut)}</ul>", {"books": books}

    check(site)


def test_steps_that_only_one_of_two_samples_has_in_json_ld_are_kept():
    def site(fake):
        steps = [fake.sentence() for _ in range(3 * bool(fake.number))]
        data = {"title": fake.title(), "_steps": steps}
        recipe = json.dumps({"@type": "Recipe", "recipeInstructions": [{"text": step} for step in steps]})
        return fill('<h1>{title}</h1><script type="application/ld+json">{recipe}</script>', data, recipe=recipe), data

    check(site, samples=2)
