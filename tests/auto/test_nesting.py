"""Lists inside records, and what belongs to which level."""

from auto.weaving import check, check_often, fill

EDITION = '<li class="edition"><h3>{title}</h3><p><b>Year:</b> {year}<br><b>Price:</b> {price}</p></li>'


def editions_of(fake, least=2, most=4):
    return fake.records(least, most, title=fake.title, year=fake.year, price=fake.price)


def test_a_missing_field_is_not_filled_from_an_inner_record_with_the_same_label():
    def site(fake):
        book = fake.record(title=fake.title, author=fake.person, editor=fake.maybe(fake.person), price=fake.price)
        book |= {"editions": editions_of(fake)} | ({"price": None} if fake.number % 3 == 1 else {})
        html = """<h1>{title}</h1><p><b>Author:</b> {author}<br>[[<b>Editor:</b> {editor}<br>]]
            [[<b>Price:</b> {price}]]</p><ol>{editions}</ol>"""
        return fill(html, book, editions=fill(EDITION, book["editions"])), book

    check(site)


def test_the_header_of_an_optional_inner_table_is_no_data():
    def site(fake):
        def table(book):
            rows = fill("<tr><td>{year}</td><td>{price}</td></tr>", book["_editions"])
            return rows and f"<table><thead><tr><th>Year</th><th>Price</th></tr></thead><tbody>{rows}</tbody></table>"

        books = fake.records(
            title=fake.title, author=fake.person, _editions=lambda: fake.records(0, 3, year=fake.year, price=fake.price)
        )
        card = '<div class="book"><h2>{title}</h2><p class="author">{author}</p>{table}</div>'
        return fill(card, books, table=table), {"books": books}

    check(site)


def test_runs_of_a_heading_and_label_lines_are_records_and_not_free_text():
    def site(fake):
        data = fake.record(title=fake.title, city=fake.city)
        data["_talks"] = fake.records(
            2, 5, title=fake.title, summary=fake.sentence, date=fake.date, host=fake.maybe(fake.person)
        )
        talk = "<h2>{title}</h2><p><b>Summary:</b> {summary}<br><b>Date:</b> {date}<br>[[<b>Host:</b> {host}<br>]]</p>"
        html = '<h1>{title}</h1><p class="city">{city}</p><section>{talks}</section>'
        return fill(html, data, talks=fill(talk, data["_talks"])), data

    check(site)


def test_a_run_starts_at_its_heading_and_not_at_an_optional_field():
    def site(fake):
        optional = {"_seats": fake.maybe(fake.count, 0.7), "_price": fake.maybe(fake.price, 0.7)}
        courses = fake.records(2, 5, title=fake.title, _start=fake.date, **optional, _code=fake.code)
        run = """<h2>{title}</h2><div class="course-start">{_start}</div>[[<div class="course-seats">{_seats}</div>]]
            [[<div class="course-price">{_price}</div>]]<div class="course-code">{_code}</div>"""
        data = {"title": fake.title(), "_courses": courses}
        return f"<h1>{data['title']}</h1><section>{fill(run, courses)}</section>", data

    check_often(site, draws=range(40, 50))


def authors_site(fake, has_books):
    def books(author):
        book = '<div class="book"><h3>{title}</h3><p class="code">{code}</p><ol class="editions">{editions}</ol></div>'
        html = fill(book, author["books"], editions=lambda book: fill(EDITION.replace("h3", "h4"), book["editions"]))
        return html and f'<section class="books">{html}</section>'

    def some_books():
        return fake.records(1, 3, title=fake.title, code=fake.code, editions=lambda: editions_of(fake, 1, 3))

    authors = fake.records(2, 5, _name=fake.person, _city=fake.city, books=lambda: some_books() if has_books() else [])
    html = fill("<div><h2>{_name}</h2><p>{_city}</p>{books}</div>", authors, books=books)
    return f"<section>{html}</section>", {"_authors": authors}


def test_records_without_an_inner_list_stay_in_the_list_of_those_with_one():
    check(lambda fake: authors_site(fake, lambda: fake.random() < 0.7))


def test_a_page_on_which_no_record_has_the_optional_inner_list_still_fits():
    def site(fake):
        authors = fake.records(2, 4, _name=fake.person, city=fake.city, editions=list)
        for author in authors[1:] if fake.number < 100 else []:
            author["editions"] = editions_of(fake, 1, 3)
        edition = """<li class="edition"><h3 class="title">{title}</h3><div class="facts"><p class="year">{year}</p>
            <p class="price">{price}</p></div></li>"""
        card = """<div class="author"><h2>{_name}</h2><p class="city">{city}</p>
            [[<ol class="editions">{editions}</ol>]]</div>"""
        return fill(card, authors, editions=lambda author: fill(edition, author["editions"])), {"authors": authors}

    check(site)


def test_a_record_without_the_inner_table_is_no_part_of_its_neighbour():
    def site(fake):
        def table(book):
            rows = fill("<tr><td>{title}</td><td>{editor}</td><td>{pages}</td></tr>", book["_parts"])
            head = "<tr><th>Title</th><th>Editor</th><th>Pages</th></tr>"
            return rows and f"<table><thead>{head}</thead><tbody>{rows}</tbody></table>"

        def parts():
            return fake.records(0, 3, title=fake.title, editor=fake.person, pages=fake.count)

        books = fake.records(2, 5, title=fake.title, year=fake.year, price=fake.maybe(fake.price, 0.7), _parts=parts)
        card = """<li class="book"><h2>{title}</h2><div class="year">{year}</div>
            [[<div class="price">{price}</div>]]{table}</li>"""
        return f"<ol>{fill(card, books, table=table)}</ol>", {"_books": books}

    check_often(site, exactly=False)
