"""Lines of a label and a value, which share their markup."""

import pytest
from auto.weaving import GENRES, check, fill

LINES = {
    "definitions": ("<dl>{}</dl>", "<dt>{label}</dt><dd>{value}</dd>"),
    "rows": ("<table>{}</table>", "<tr><th>{label}</th><td>{value}</td></tr>"),
    "plain rows": ("<table>{}</table>", "<tr><td>{label}:</td><td>{value}</td></tr>"),
    "items": ("<ul>{}</ul>", "<li><b>{label}:</b> {value}</li>"),
    "spans": ("<div>{}</div>", '<div class="row"><span class="k">{label}</span> <span class="v">{value}</span></div>'),
    "breaks": ("<p>{}</p>", "<b>{label}:</b> {value}<br>"),
    "text": ("<div>{}</div>", "<p>{label}: {value}</p>"),
    "text and breaks": ("<p>{}</p>", "{label}: {value}<br>"),
}


def credits_of(fake, style, share=1.0, shuffled=False):
    people = {key: fake.maybe(fake.person, share)() for key in ("director", "writer", "producer", "composer")}
    lines = [{"label": key.title(), "value": value} for key, value in people.items() if value]
    if shuffled:
        fake.shuffle(lines)
    around, line = LINES[style]
    return around.format(fill(line, lines)), people


def film(fake, style, **options):
    title, (html, people) = fake.title(), credits_of(fake, style, **options)
    return f"<h1>{title}</h1>{html}", {"title": title, **people}


@pytest.mark.parametrize("style", LINES)
def test_a_label_names_its_value_and_is_no_part_of_it(style):
    check(lambda fake: film(fake, style))


@pytest.mark.parametrize("style", LINES)
def test_lines_may_be_missing_and_come_in_any_order(style):
    check(lambda fake: film(fake, style, share=0.75, shuffled=True))


@pytest.mark.parametrize("style", LINES)
def test_a_line_that_no_sample_lacked_does_not_pull_its_neighbour_into_its_place(style):
    def site(fake):
        data = fake.record(title=fake.title, price=fake.price, publisher=fake.company, city=fake.city)
        data |= fake.record(editor=fake.maybe(fake.person, fake.number < 100), translator=fake.person)
        lines = [{"label": key.title(), "value": value} for key, value in data.items() if value and key != "title"]
        around, line = LINES[style]
        return f"<h1>{data['title']}</h1>{around.format(fill(line, lines))}", data

    check(site)


def test_a_label_with_nothing_after_it_gives_null():
    def site(fake):
        data = fake.record(
            title=fake.title, editor=fake.maybe(fake.person, 0.5), translator=fake.person, year=fake.year
        )
        html = """<h1>{title}</h1><p><b>Editor:</b> [[{editor}]]<br>
            <b>Translator:</b> {translator}<br><b>Year:</b> {year}</p>"""
        return fill(html, data), data

    check(site)


def test_a_label_that_ends_another_is_not_taken_for_it():
    def site(fake):
        data = fake.record(title=fake.title, list_price=fake.maybe(fake.price), price=fake.price, year=fake.year)
        html = """<h1>{title}</h1><ul>[[<li><b>List Price:</b> {list_price}</li>]]
            <li><b>Price:</b> {price}</li><li><b>Year:</b> {year}</li></ul>"""
        return fill(html, data), data

    check(site)


def test_a_label_may_have_several_values():
    def site(fake):
        data = fake.record(title=fake.title, genres=fake.several(GENRES), director=fake.person, year=fake.year)
        html = """<h1>{title}</h1><dl><dt>Director</dt><dd>{director}</dd>
            <dt>Genres</dt>{genres}<dt>Year</dt><dd>{year}</dd></dl>"""
        return fill(html, data, genres=fill("<dd>{}</dd>", data["genres"])), data

    check(site)


def test_two_pairs_in_each_row():
    def site(fake):
        data = fake.record(title=fake.title, author=fake.person, editor=fake.person, year=fake.year, pages=fake.count)
        html = """<h1>{title}</h1><table><tr><th>Author</th><td>{author}</td><th>Editor</th><td>{editor}</td></tr>
            <tr><th>Year</th><td>{year}</td><th>Pages</th><td>{pages}</td></tr></table>"""
        return fill(html, data), data

    check(site)


def test_the_same_label_under_two_headings_is_two_fields():
    def site(fake):
        data = fake.record(title=fake.title, _from=fake.city, _leaves=fake.date, _to=fake.city, _arrives=fake.date)
        html = """<h1>{title}</h1>
            <h2>Departure</h2><dl><dt>City</dt><dd>{_from}</dd><dt>Date</dt><dd>{_leaves}</dd></dl>
            <h2>Arrival</h2><dl><dt>City</dt><dd>{_to}</dd><dt>Date</dt><dd>{_arrives}</dd></dl>"""
        return fill(html, data), data

    check(site)


@pytest.mark.parametrize("style", LINES)
def test_lines_inside_the_records_of_a_list(style):
    def site(fake):
        html, films = "", []
        for _ in range(fake.randint(3, 6)):
            title, (lines, people) = fake.title(), credits_of(fake, style, share=0.75)
            html += f'<div class="film"><h3>{title}</h3>{lines}</div>'
            films.append({"title": title, **people})
        return html, {"films": films}

    check(site, samples=4)


def test_a_label_in_the_singular_or_plural_is_one_field():
    def site(fake):
        data = fake.record(title=fake.title, _genres=fake.several(GENRES, 1, 3), year=fake.year)
        label = "Genre" if len(data["_genres"]) == 1 else "Genres"
        genres = ", ".join(f"<span>{genre}</span>" for genre in data["_genres"])
        html = "<h1>{title}</h1><p><b>{label}:</b> {genres}</p><p><b>Year:</b> {year}</p>"
        return fill(html, data, label=label, genres=genres), data

    check(site)
