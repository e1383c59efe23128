"""Each fact comes once, boilerplate is left out, and nesting mirrors the data."""

import re

from auto.weaving import BOOK, GENRES, check, check_often, fill, framed, pages, woven

import unweave

DETAILS = (
    '<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p><p class="description">{description}</p>'
)


def book_of(fake):
    return fake.record(title=fake.title, author=fake.person, price=fake.price, description=fake.sentence)


def test_copies_for_mobile_and_popovers_come_once():
    def site(fake):
        books = fake.books()
        card = """<li class="book"><h3>{title}</h3><p class="author">{author}</p>
            <p class="price d-none d-md-block">{price}</p><p class="price d-md-none">{price}</p>
            <div class="popover" hidden><strong>{title}</strong> <em>{author}</em></div></li>"""
        return f"<ul>{fill(card, books)}</ul>", {"books": books}

    check(site)


def test_copies_in_the_head_come_once():
    def site(fake):
        book = book_of(fake)
        head = """<title>{title} by {author} | Foxglove</title><meta property="og:title" content="{title}">
            <meta name="description" content="{description}"><meta name="author" content="{author}">"""
        return framed(fill(DETAILS, book), fill(head, book)), book

    check(site)


def test_a_link_and_a_title_that_a_card_repeats_come_once():
    def site(fake):
        books = fake.records(title=fake.title, url=fake.url, image=fake.image, price=fake.price)
        card = """<div class="book"><a href="{url}"><img src="{image}" alt="{title}"></a>
            <h3><a href="{url}">{title}</a></h3><p>{price}</p><a href="{url}">Read more</a></div>"""
        return fill(card, books), {"books": books}

    check(site)


def test_two_fields_that_often_agree_are_not_copies():
    def site(fake):
        films = fake.records(title=fake.title, director=fake.person)
        for film in films:
            film["writer"] = film["director"] if fake.random() < 0.7 else fake.person()
        card = (
            '<div class="film"><h3>{title}</h3><p class="director">{director}</p><p class="writer">{writer}</p></div>'
        )
        return fill(card, films), {"films": films}

    check(site)


def paged_site(fake):
    books, at = fake.books(), fake.number + 1
    links = "".join(f'<li><a href="/page/{to}">{to}</a></li>' for to in range(max(1, at - 2), at + 3))
    pager = f'<ul class="pagination">{links}<li><a rel="next" href="/page/{at + 1}">Next</a></li></ul>'
    return f"<ul>{fill(BOOK, books)}</ul>{pager}", {"books": books}


def test_a_pager_is_left_out():
    check(paged_site)


def test_all_fields_brings_boilerplate_back():
    page, _ = woven(paged_site, 100)
    data = unweave.learn(pages(paged_site, range(8)), all_fields=True).extract(page)
    assert "https://example.org/page/102" in str(data)


def test_the_summary_says_how_many_fields_were_left_out():
    notes = " ".join(unweave.learn(pages(paged_site, range(8))).notes)
    assert re.search(r"\d+ (\w+ )?fields?[^.]* left out|[Ll]eft out \d+", notes), notes


def test_a_menu_that_changes_with_the_page_is_left_out():
    def site(fake):
        book = book_of(fake)
        links = "".join(f'<li><a href="/{genre.lower()}">{genre}</a></li>' for genre in fake.sample(GENRES, 6))
        return framed(fill(DETAILS, book), before=f'<nav class="side-menu"><ul>{links}</ul></nav>'), book

    check(site)


def test_share_buttons_in_records_are_left_out():
    def site(fake):
        posts = fake.records(title=fake.title, url=fake.url, date=fake.date)
        card = """<div class="post"><h2><a href="{url}">{title}</a></h2><p class="date">{date}</p>
            <a class="share" href="https://social.example/share?u={url}">Share</a></div>"""
        return fill(card, posts), {"posts": posts}

    check(site)


def test_a_mark_on_a_record_is_data():
    def site(fake):
        books = fake.books(_mark=fake.maybe(lambda: "Sponsored", 0.25))
        card = BOOK.replace("<h3>", '[[<span class="badge">{_mark}</span>]]<h3>')
        return f"<ul>{fill(card, books)}</ul>", {"books": books}

    check(site)


def test_the_heading_of_a_list_is_kept():
    def site(fake):
        data = {"_genre": fake.genre(), "books": fake.books()}
        return f"<h1>{data['_genre']}</h1><ul>{fill(BOOK, data['books'])}</ul>", data

    check(site)


def test_wrappers_of_one_child_add_no_nesting():
    def site(fake):
        books = fake.books()
        card = """<div class="book"><div><div><h3><span>{title}</span></h3></div>
            <ul><li class="author">{author}</li></ul>
            <table><tr><td class="price">{price}</td></tr></table></div></div>"""
        return f"<section><div><div>{fill(card, books)}</div></div></section>", {"books": books}

    check(site)


def test_a_list_in_two_columns_is_one_list():
    def site(fake):
        books = fake.books(6, 10)
        half = len(books) // 2
        html = f'<ul class="left">{fill(BOOK, books[:half])}</ul><ul class="right">{fill(BOOK, books[half:])}</ul>'
        return html, {"books": books}

    check(site)


def test_a_list_that_a_banner_divides_is_one_list():
    def site(fake):
        books = fake.books(6, 10)
        banner = '<div class="banner"><p>Sign up for our newsletter</p></div>'
        return f"<ul>{fill(BOOK, books[:3])}</ul>{banner}<div><ul>{fill(BOOK, books[3:])}</ul></div>", {"books": books}

    check(site)


def test_a_whole_list_that_comes_twice_comes_out_once():
    def site(fake):
        books = fake.books()
        rows = fill("<tr><td>{title}</td><td>{author}</td><td>{price}</td></tr>", books)
        table = f'<table class="desktop"><tr><th>Title</th><th>Author</th><th>Price</th></tr>{rows}</table>'
        return f'{table}<ul class="mobile">{fill(BOOK, books)}</ul>', {"_books": books}

    check(site)


def test_related_items_are_not_taken_for_the_main_one():
    def site(fake):
        book, others = book_of(fake), fake.books(3, 4, url=fake.url, image=fake.image)
        card = """<div class="product"><a href="{url}"><img src="{image}"></a><h3><a href="{url}">{title}</a></h3>
            <p class="author">{author}</p><p class="price">{price}</p></div>"""
        related = f'<section class="related"><h2>You may also like</h2>{fill(card, others)}</section>'
        if fake.number % 3 == 1:
            book["price"] = None
        main = fill(DETAILS.replace('<p class="price">{price}</p>', '[[<p class="price">{price}</p>]]'), book)
        return f'<div class="product">{main}</div>{related}', book

    check(site)


def test_share_buttons_and_tracking_are_left_out():
    def site(fake):
        book = book_of(fake)
        clutter = f"""<div class="share"><a href="https://social.example/share?u=/page/{fake.number}">Share</a>
            <a href="mailto:?body=/page/{fake.number}">Email</a></div>
            <img src="https://stats.example/pixel.gif?id={fake.code()}" width="1" height="1">
            <form><input type="hidden" name="csrf" value="{fake.code()}"><button>Add to basket</button></form>"""
        return fill(DETAILS, book) + clutter, book

    check(site)


def test_an_advert_beside_the_data_is_left_out():
    def site(fake):
        book = book_of(fake)
        advert = f"""<div class="ad-banner"><span>Advertisement</span><a href="https://ads.example/c?{fake.code()}">
            <img src="https://ads.example/{fake.code()}.png"></a><p>{fake.sentence()}</p></div>"""
        return framed(fill(DETAILS, book), before=advert), book

    check(site)


def test_a_menu_is_left_out_though_it_has_more_text_than_the_data():
    def site(fake):
        data = fake.record(title=fake.title, pages=fake.count)
        links = "".join(f'<li><a href="/{genre.lower()}">{genre}</a></li>' for genre in fake.sample(GENRES, 5))
        menu = f'<nav class="menu"><ul>{links}</ul></nav>'
        return framed(fill("<h1>{title}</h1><p><b>Pages:</b> {pages}</p>", data), before=menu), data

    check_often(site)


def test_a_clearly_marked_field_that_one_sample_has_is_kept():
    def site(fake):
        book = book_of(fake) | {"old_price": fake.price() if fake.number in (3, 101, 104) else None}
        return fill(DETAILS + '[[<p class="old-price">{old_price}</p>]]', book), book

    check(site)


def test_the_initial_that_stands_in_for_a_portrait_is_left_out():
    def site(fake):
        books = fake.books()
        card = BOOK.replace("<h3>", '<div class="circle">{initial}</div><h3>')
        return f"<ul>{fill(card, books, initial=lambda book: book['author'][0])}</ul>", {"books": books}

    check(site)


def test_a_title_that_a_broken_head_puts_in_the_body_comes_once():
    def site(fake):
        data = {"title": fake.title(), "price": fake.price()}
        head = fill('<img src="/pixel.gif"><title>{title} | Foxglove</title>', data)
        return framed(fill('<h1>{title}</h1><p class="price">{price}</p>', data), head=head), data

    check(site)
