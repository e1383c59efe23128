"""Tables of data."""

import pytest
from auto.weaving import GENRES, assert_data, check, fill, pages, woven

import unweave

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


def table(headings, rows):
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{row[heading]}</td>' for heading in headings)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def check_all(site, samples=8):
    return check(site, samples, exactly=False, all_fields=True)


def test_a_cell_that_spans_columns_stands_in_each():
    def site(fake):
        rows = fake.records(_ship=fake.title, _from=fake.city, _to=fake.city, _year=fake.year)
        rows[1]["_to"] = rows[1]["_from"]
        body = fill(
            "<tr><td>{_ship}</td>{ports}<td>{_year}</td></tr>",
            rows,
            ports=lambda row: fill(
                '<td colspan="2">{_from}</td>' if row["_from"] == row["_to"] else "<td>{_from}</td><td>{_to}</td>", row
            ),
        )
        return f"<table><tr><th>Ship<th>From<th>To<th>Year</tr>{body}</table>", {"_rows": rows}

    check_all(site)


@pytest.mark.parametrize("rowspan", ["3", "0", "9"])
def test_groups_of_rows_are_one_list(rowspan):
    def site(fake):
        books, groups = [], ""
        for genre in fake.sample(GENRES, 3):
            group = fake.records(3, 3, _title=fake.title, _price=fake.price)
            rows = fill("<tr><td>{_title}</td><td>{_price}</td></tr>", group)
            groups += "<tbody>" + rows.replace("<tr>", f'<tr><td rowspan="{rowspan}">{genre}</td>', 1) + "</tbody>"
            books += [book | {"_genre": genre} for book in group]
        return f"<table><thead><tr><th>Genre<th>Title<th>Price</thead>{groups}</table>", {"_books": books}

    check_all(site, 3)


@pytest.mark.parametrize(
    "record",
    [
        '<tr><td rowspan="2">{_code}<td>{_title}<td>{_price}<tr><td colspan="2">{_note}',
        '<tr><td rowspan="2">{_code}<td>{_title}<td>{_price}<tr><td>{_note}<td>{_author}',
        '<tbody><tr><td rowspan="3">{_code}<td>{_title}<td rowspan="3">{_price}<tr><td>{_author}<tr><td>{_note}',
    ],
)
def test_a_record_of_several_rows_comes_once(record):
    def site(fake):
        makers = {"_code": fake.code, "_title": fake.title, "_price": fake.price, "_note": fake.sentence}
        books = fake.records(**makers, **({"_author": fake.person} if "author" in record else {}))
        return f"<table><thead><tr><th>Code<th>Book<th>Price</thead>{fill(record, books)}</table>", {"_books": books}

    check_all(site)


def test_a_column_is_known_by_its_heading_wherever_it_stands():
    def site(fake):
        rows = fake.records(Team=fake.city, Year=fake.year, Goals=fake.count, Saves=fake.count, Fouls=fake.count)
        headings = ["Team", "Year", "Goals" if fake.number % 2 else "Saves"]
        if fake.number >= 100:
            headings = fake.sample([*headings, "Fouls"], 4)
        known = ("Team", "Year", "Goals", "Saves")
        return table(headings, rows), {
            "_rows": [{name.lower(): row[name] if name in headings else None for name in known} for row in rows]
        }

    wrapper = unweave.learn(pages(site, range(8)), all_fields=True)
    unseen = [woven(site, number) for number in range(100, 106)]
    assert_data([wrapper.result(page).data for page, _ in unseen], [data for _, data in unseen], exactly=False)


def test_a_heading_that_each_page_has_for_itself_is_a_place():
    def site(fake):
        day = fake.date()
        rows = fake.records(**{"Town": fake.city, day: fake.count, "Price": fake.price})
        data = [{"_town": row["Town"], "_count": row[day], "_price": row["Price"]} for row in rows]
        return table(["Town", day, "Price"], rows), {"_rows": data}

    wrapper = unweave.learn(pages(site, range(4)), all_fields=True)
    page, data = woven(site, 100)
    assert_data([wrapper.result(page).data], [data], exactly=False)


@pytest.mark.parametrize("frame", ["<h2>{}</h2>{}", "<section><h2>{}</h2>{}</section>", "<!-- {} -->{}"])
def test_tables_of_one_shape_with_other_headings_are_other_lists(frame):
    def site(fake):
        ships = fake.records(ship=fake.title, built=fake.year, crew=fake.count)
        ports = fake.records(_port=fake.city, opened=fake.year, berths=fake.count)
        parts = [frame.format(name, table(list(rows[0]), rows)) for name, rows in (("Fleet", ships), ("Ports", ports))]
        return "".join(parts), {"_ships": ships, "_ports": ports}

    check_all(site, 3)


def test_a_table_in_an_authors_text_is_a_list():
    def site(fake):
        ships = fake.records(ship=fake.title, built=fake.year, crew=fake.count)
        blocks = [f"<p>{fake.sentence()} {fake.sentence()}</p>" for _ in range(fake.randint(6, 12))]
        blocks.insert(
            fake.randrange(5), fake.choice(["{}", "<figure>{}</figure>"]).format(table(list(ships[0]), ships))
        )
        return f'<h1>{fake.title()}</h1><div class="text">{"".join(blocks)}</div>', {"_ships": ships}

    check_all(site)
