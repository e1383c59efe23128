"""Lists of records: how they vary, what stands between them, and how they nest."""

import pytest
from auto.weaving import BOOK, CITIES, GENRES, assert_data, check, fill, pages, woven

import unweave


def shelf(fake, least=4, most=8):
    books = fake.books(least, most)
    return f'<ul class="books">{fill(BOOK, books)}</ul>', {"books": books}


def test_a_plain_list():
    check(shelf)


def test_one_page_is_enough_when_it_holds_a_list():
    check(shelf, samples=1)


def test_one_page_without_a_list_is_refused_with_what_to_do():
    def site(fake):
        return f'<h1>{fake.title()}</h1><p class="price">{fake.price()}</p><p>{fake.sentence()}</p>', {}

    with pytest.raises(unweave.UnweaveError, match=r"two .*pages.*examples"):
        unweave.learn(pages(site, [0]))


def test_a_list_of_exactly_twenty_on_every_sample_is_still_a_list():
    check(lambda fake: shelf(fake, 20, 20) if fake.number < 100 else shelf(fake), samples=3)


def test_a_list_of_exactly_three_on_every_sample_is_still_a_list():
    check(lambda fake: shelf(fake, 3, 3) if fake.number < 100 else shelf(fake))


def test_an_unseen_page_may_hold_one_record():
    check(lambda fake: shelf(fake) if fake.number < 100 else shelf(fake, 1, 1))


def test_most_samples_may_hold_one_record():
    check(lambda fake: shelf(fake) if fake.number % 4 == 0 else shelf(fake, 1, 1))


def test_order_and_duplicates_are_kept():
    def site(fake):
        books = fake.books(tags=lambda: fake.choices(GENRES[:5], k=fake.randint(1, 4)))
        books = [books[0], *books, books[1]]
        card = """<li class="book"><h3>{title}</h3><p class="author">{author}</p><p class="price">{price}</p>
            <ul class="tags">{tags}</ul></li>"""
        cards = fill(card, books, tags=lambda book: fill("<li>{}</li>", book["tags"]))
        return f'<ul class="books">{cards}</ul>', {"books": books}

    check(site)


def test_records_with_many_optional_parts_are_one_list():
    def site(fake):
        optional = {"subtitle": fake.title, "old_price": fake.price, "summary": fake.sentence, "date": fake.date}
        books = fake.books(8, 12, **{key: fake.maybe(make, 0.5) for key, make in optional.items()})
        card = """<article class="book"><h3>{title}</h3>[[<h4 class="subtitle">{subtitle}</h4>]]
            <p class="author">{author}</p>[[<div class="summary"><p>{summary}</p></div>]]
            <div>[[<del class="old-price">{old_price}</del>]] <b class="price">{price}</b></div>
            [[<small class="date">{date}</small>]]</article>"""
        return fill(card, books), {"books": books}

    check(site)


def test_alternatives_are_fields_of_which_one_is_filled():
    def site(fake):
        books = fake.books(price=fake.maybe(fake.price))
        for book in books:
            book["_due"] = None if book["price"] else fake.date()
        card = """<li class="book"><h3>{title}</h3><p class="author">{author}</p>
            [[<div class="buy"><b class="price">{price}</b> <button>Add to basket</button></div>]]
            [[<p class="preorder">Expected: <i>{_due}</i></p>]]</li>"""
        return f"<ul>{fill(card, books)}</ul>", {"books": books}

    check(site)


def test_adverts_between_records_are_left_out():
    def site(fake):
        books = fake.books(6, 9)
        cards = [fill(BOOK, book) for book in books]
        for _ in range(2):
            advert = f'<li class="ad"><small>Advert</small><a href="/go?{fake.code()}">{fake.sentence()}</a></li>'
            cards.insert(fake.randint(1, len(cards) - 1), advert)
        return f"<ul>{''.join(cards)}</ul>", {"books": books}

    check(site)


def test_a_group_heading_is_data_for_the_records_under_it():
    def site(fake):
        html, books = "", []
        for genre in fake.sample(GENRES, fake.randint(2, 4)):
            group = fake.books(1, 4)
            html += f'<li class="genre"><h2>{genre}</h2></li>{fill(BOOK, group)}'
            books += [book | {"_genre": genre} for book in group]
        return f"<ul>{html}</ul>", {"books": books}

    check(site)


def test_a_record_of_three_rows():
    def site(fake):
        stories = fake.records(title=fake.title, url=fake.url, author=fake.person, date=fake.date)
        rows = """<tr class="story"><td class="title"><a href="{url}">{title}</a></td></tr>
            <tr><td><span class="author">{author}</span> <span class="date">{date}</span></td></tr>
            <tr class="spacer"><td></td></tr>"""
        return f"<table>{fill(rows, stories)}</table>", {"stories": stories}

    check(site)


def test_a_record_of_a_term_and_its_definition():
    def site(fake):
        papers = fake.records(title=fake.title, url=fake.url, _text=fake.maybe(fake.sentence, 0.8))
        entry = '<dt><a href="{url}">{title}</a></dt>[[<dd>{_text}</dd>]]'
        return f"<dl>{fill(entry, papers)}</dl>", {"_papers": papers}

    check(site)


def test_a_record_that_is_a_run_ending_in_a_line_break():
    def site(fake):
        books = fake.records(title=fake.title, url=fake.url, _author=fake.person, price=fake.price)
        line = '<a href="{url}">{title}</a> <i>{_author}</i> {price}<br>'
        return f"<div>{fill(line, books)}</div>", {"_books": books}

    check(site)


def test_a_record_that_is_a_heading_and_what_follows_it():
    def site(fake):
        posts = fake.records(title=fake.title, date=fake.maybe(fake.date), _text=fake.sentence)
        return fill('<h2>{title}</h2>[[<p class="date">{date}</p>]]<p>{_text}</p><hr>', posts), {"_posts": posts}

    check(site)


def test_the_rows_of_a_grid_mean_nothing():
    def site(fake):
        books = fake.books(4, 11)
        cell = '<div class="col"><h3>{title}</h3><p class="author">{author}</p><p class="price">{price}</p></div>'
        rows = [f'<div class="row">{fill(cell, books[at : at + 3])}</div>' for at in range(0, len(books), 3)]
        return "".join(rows), {"_books": books}

    check(site)


def test_three_unlike_fields_in_a_list_element_are_not_a_list():
    def site(fake):
        jobs = fake.records(title=fake.title, _city=fake.city, date=fake.date, _pay=fake.price)
        card = '<div class="job"><h3>{title}</h3><ul><li>{_city}</li><li>{date}</li><li>{_pay}</li></ul></div>'
        return fill(card, jobs), {"jobs": jobs}

    check(site)


def test_lists_nest_three_deep():
    def site(fake):
        authors = fake.records(
            2,
            3,
            _name=fake.person,
            books=lambda: fake.records(
                1, 3, title=fake.title, editions=lambda: fake.records(1, 3, year=fake.year, price=fake.price)
            ),
        )
        edition = '<li class="edition"><span class="year">{year}</span> <span class="price">{price}</span></li>'

        def books(author):
            book = '<div class="book"><h3>{title}</h3><ul>{editions}</ul></div>'
            return fill(book, author["books"], editions=lambda book: fill(edition, book["editions"]))

        return fill('<section class="author"><h2>{_name}</h2>{books}</section>', authors, books=books), {
            "authors": authors
        }

    check(site)


def test_two_lists_with_the_same_markup_are_told_apart_by_their_headings():
    def site(fake):
        film = {"title": fake.title()}
        for key, least in ("cast", 1), ("crew", 0):
            film[key] = [fake.person() for _ in range(fake.randint(least, 4))]
        html = "<h1>{title}</h1>[[<h2>Crew</h2><ul>{crew}</ul>]]<h2>Cast</h2><ul>{cast}</ul>"
        return fill(html, film, **{key: fill("<li>{}</li>", film[key]) for key in ("cast", "crew")}), film

    check(site)


def test_more_samples_never_make_a_wrapper_worse():
    def site(fake):
        books = fake.books(6, 9, date=fake.maybe(fake.date))
        return f"""<ul>{fill(BOOK.replace("</li>", '[[<p class="date">{date}</p>]]</li>'), books)}</ul>""", {
            "books": books
        }

    for samples in 2, 3, 5, 12, 40:
        check(site, samples)


def test_thousands_of_records():
    wrapper = unweave.learn(pages(lambda fake: shelf(fake, 1000, 1100), range(2)))
    page, data = woven(lambda fake: shelf(fake, 5000, 5000), 100)
    assert_data([wrapper.extract(page)], [data])


def test_thousands_of_records_that_are_runs_of_siblings():
    def site(fake):
        size = 3000 if fake.number else 600
        terms = fake.records(size, size, _term=fake.title, _text=fake.sentence)
        return f"<dl>{fill('<dt>{_term}</dt><dd>{_text}</dd>', terms)}</dl>", {"_terms": terms}

    page, data = woven(site, 100)
    assert_data([unweave.learn(pages(site, [0])).extract(page)], [data])


def test_a_page_with_no_records_gives_an_empty_list():
    def site(fake):
        return shelf(fake) if fake.number % 4 else ('<p class="empty">Nothing was found.</p>', {"books": []})

    check(site)


def test_one_field_may_stand_with_or_without_a_link():
    def site(fake):
        books = fake.books(author_url=fake.maybe(fake.url, 0.5))
        card = '<li class="book"><h3>{title}</h3><p class="author">{name}</p><p class="price">{price}</p></li>'

        def name(book):
            return fill('<a href="{author_url}">{author}</a>' if book["author_url"] else "{author}", book)

        return f"<ul>{fill(card, books, name=name)}</ul>", {"books": books}

    check(site)


def test_the_rows_of_a_table_used_as_a_grid_mean_nothing():
    def site(fake):
        books = fake.records(4, 11, _title=fake.title, image=fake.image, price=fake.price)
        cells = [fill('<td><img src="{image}"><br><b>{_title}</b><br>{price}</td>', book) for book in books]
        cells += ["<td>&nbsp;</td>"] * (-len(cells) % 3)
        rows = "".join(f"<tr>{''.join(cells[at : at + 3])}</tr>" for at in range(0, len(cells), 3))
        return f"<table>{rows}</table>", {"_books": books}

    check(site)


def test_a_list_of_single_values_is_a_list_of_strings_and_a_missing_one_is_empty():
    def site(fake):
        tours = fake.records(title=fake.title, price=fake.price, stops=fake.several(CITIES, 0, 4))
        card = '<div class="tour"><h3>{title}</h3>[[<ol class="stops">{stops}</ol>]]<p class="price">{price}</p></div>'
        return fill(card, tours, stops=lambda tour: fill("<li>{}</li>", tour["stops"])), {"tours": tours}

    check(site)


@pytest.mark.parametrize("model", ["Summit Kettle K{}", "Summit Kettle {}", "K{}"])
def test_the_brand_in_a_numbered_name_is_no_unit(model):
    def site(fake):
        brands = ["Aldren", "Brume", "Corvid", "Dunmore", "Ekholm", "Farrow"]
        fake.shuffle(brands)
        rows = [
            {"_name": f"{brand} {model.format(fake.randint(100, 999))}", "_price": f"£{fake.randint(15, 99)}.50"}
            for brand in brands[: fake.randint(4, 6)]
        ]
        html = "".join(f'<dt><a href="{fake.url()}">{row["_name"]}</a></dt><dd>{row["_price"]}</dd>' for row in rows)
        return f"<dl>{html}</dl>", {"_kettles": rows}

    check(site, exactly=False, all_fields=True)
