"""Tables of data."""

from auto.weaving import GENRES, check, fill

HEAD = "<tr><th>Title</th><th>Author</th><th>Price</th></tr>"
ROW = "<tr><td>{title}</td><td>{author}</td><td>{price}</td></tr>"


def test_columns_are_named_by_their_headers():
    def site(fake):
        rows = fake.records(ship=fake.title, home_port=fake.city, year_built=fake.year, crew=fake.count)
        head = "<thead><tr><th>Ship</th><th>Home port</th><th>Year built</th><th>Crew</th></tr></thead>"
        body = fill("<tr><td>{ship}</td><td>{home_port}</td><td>{year_built}</td><td>{crew}</td></tr>", rows)
        return f"<table>{head}<tbody>{body}</tbody></table>", {"_rows": rows}

    check(site)


def test_a_header_of_plain_cells_is_no_record():
    def site(fake):
        books = fake.books()
        head = "<tr><td><b>Title</b></td><td><b>Author</b></td><td><b>Price</b></td></tr>"
        return f"<table>{head}{fill(ROW, books)}</table>", {"_books": books}

    check(site)


def test_an_empty_cell_is_null():
    def site(fake):
        books = fake.books(author=fake.maybe(fake.person))
        rows = fill(ROW, books, author=lambda book: book["author"] or fake.choice(["", "&nbsp;"]))
        return f"<table>{HEAD}{rows}</table>", {"_books": books}

    check(site)


def test_columns_of_like_numbers_are_fields_and_not_a_list():
    def site(fake):
        rows = fake.records(team=fake.city, won=fake.count, drawn=fake.count, lost=fake.count, points=fake.count)
        head = fill("<th>{}</th>", ["Team", "Won", "Drawn", "Lost", "Points"])
        body = "".join(f"<tr>{fill('<td>{}</td>', list(row.values()))}</tr>" for row in rows)
        return f"<table><tr>{head}</tr>{body}</table>", {"_rows": rows}

    check(site)


def test_a_row_across_the_table_is_a_heading_for_the_rows_under_it():
    def site(fake):
        rows, books = "", []
        for genre in fake.sample(GENRES, 3):
            group = fake.books(1, 4)
            rows += f'<tr><th colspan="3">{genre}</th></tr>{fill(ROW, group)}'
            books += [book | {"_genre": genre} for book in group]
        return f"<table>{HEAD}{rows}</table>", {"_books": books}

    check(site)


def test_a_cell_that_spans_rows_belongs_to_each_of_them():
    def site(fake):
        rows, books = "", []
        for _ in range(4):
            author, group = fake.person(), fake.records(1, 3, title=fake.title, price=fake.price)
            cells = [fill("<td>{title}</td><td>{price}</td>", book) for book in group]
            rows += f'<tr><td rowspan="{len(group)}">{author}</td>{"</tr><tr>".join(cells)}</tr>'
            books += [book | {"author": author} for book in group]
        return f"<table><tr><th>Author</th><th>Title</th><th>Price</th></tr>{rows}</table>", {"_books": books}

    check(site)


def test_a_header_of_two_rows_names_columns_by_both():
    def site(fake):
        numbers = dict.fromkeys(["home_won", "home_lost", "away_won", "away_lost"], fake.count)
        rows = fake.records(team=fake.city, **numbers)
        head = """<tr><th rowspan="2">Team</th><th colspan="2">Home</th><th colspan="2">Away</th></tr>
            <tr><th>Won</th><th>Lost</th><th>Won</th><th>Lost</th></tr>"""
        body = "".join(f"<tr>{fill('<td>{}</td>', list(row.values()))}</tr>" for row in rows)
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>", {"_rows": rows}

    check(site)


def test_a_row_may_start_with_a_header_cell():
    def site(fake):
        books = fake.books()
        rows = fill('<tr><th scope="row">{title}</th><td>{author}</td><td>{price}</td></tr>', books)
        return f"<table><thead>{HEAD}</thead><tbody>{rows}</tbody></table>", {"_books": books}

    check(site)


def test_repeated_headers_and_pager_rows_are_no_records():
    def site(fake):
        books = fake.books(7, 12)
        links = f'<a href="?p={fake.number}">Previous</a> <a href="?p={fake.number + 2}">Next</a>'
        pager = f'<tr><td colspan="3">{links}</td></tr>'
        rows = "".join(HEAD + fill(ROW, books[at : at + 5]) for at in range(0, len(books), 5))
        return f"<table>{pager}{rows}{pager}</table>", {"_books": books}

    check(site)


def test_a_cell_that_spans_columns_does_not_shift_the_later_ones():
    def site(fake):
        books = fake.records(6, 9, title=fake.title, city=fake.city, year=fake.year, price=fake.price)
        rows = ""
        for book in books:
            if fake.random() < 0.25:
                book.update(city=None, year=None)
            middle = "<td>{city}</td><td>{year}</td>" if book["city"] else '<td colspan="2"></td>'
            rows += fill("<tr><td>{title}</td>" + middle + "<td>{price}</td></tr>", book)
        head = fill("<th>{}</th>", ["Title", "City", "Year", "Price"])
        return f"<table><tr>{head}</tr>{rows}</table>", {"_books": books}

    check(site)
