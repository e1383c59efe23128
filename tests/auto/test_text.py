"""One value in several nodes, and several values in one."""

from auto.weaving import LAST_NAMES, MONTHS, NOUNS, check, fill, framed, pages

import unweave


def test_a_price_spread_over_nodes_is_one_value():
    def site(fake):
        books = fake.books()
        card = '<li class="book"><h3>{title}</h3><p class="author">{author}</p><p class="price">{price}</p></li>'
        cards = fill(card, books, price=lambda book: "$<b>{}</b><sup>.{}</sup>".format(*book["price"][1:].split(".")))
        return f"<ul>{cards}</ul>", {"books": books}

    check(site)


def test_search_highlights_do_not_break_a_value():
    def site(fake):
        def marked(text):
            word = fake.choice(text.split())[:5]
            return text.replace(word, f"<em>{word}</em>") if fake.random() < 0.8 else text

        results = fake.records(title=fake.title, url=fake.url, snippet=fake.sentence)
        card = '<div class="result"><h3><a href="{url}">{title}</a></h3><p class="snippet">{snippet}</p></div>'
        html = fill(card, results, title=lambda hit: marked(hit["title"]), snippet=lambda hit: marked(hit["snippet"]))
        return html, {"results": results}

    check(site)


def test_the_paragraphs_of_a_description_are_one_value():
    def site(fake):
        paragraphs = [f"{fake.sentence()} {fake.sentence()}" for _ in range(fake.randint(1, 4))]
        data = {"title": fake.title(), "price": fake.price(), "description": "\n\n".join(paragraphs)}
        html = '<h1>{title}</h1><p class="price">{price}</p><div class="description">{text}</div>'
        return fill(html, data, text="".join(f"<p>{text}</p>" for text in paragraphs)), data

    check(site)


def test_free_text_with_any_markup_is_one_value():
    def site(fake):
        shapes = {
            "<p>{} {}</p>": " ",
            "<p><b>{}</b> {}</p>": " ",
            "<h2>{}</h2><p>{}</p>": "\n\n",
            "<ul><li>{}</li><li>{}</li></ul>": "\n",
            "<blockquote>{}<br>{}</blockquote>": "\n",
            '<p>{} <a href="/more">{}</a></p>': " ",
        }
        blocks = [(fake.choice([*shapes]), fake.sentence(), fake.sentence()) for _ in range(fake.randint(3, 7))]
        text = "\n\n".join(shapes[shape].join(pair) for shape, *pair in blocks)
        data = {"title": fake.title(), "date": fake.date(), "_body": text}
        body = "".join(shape.format(*pair) for shape, *pair in blocks)
        html = '<article><h1>{title}</h1><p class="date">{date}</p><div class="post-body">{body}</div></article>'
        return fill(html, data, body=body), data

    check(site)


def test_a_value_is_the_text_that_a_reader_sees():
    def site(fake):
        first, second = fake.sample(NOUNS, 2)
        lines = [fake.sentence() for _ in range(fake.randint(1, 4))]
        text = "<br>".join(lines).replace("ight", "<i>ight</i>").replace("old", "<b>old</b>")
        html = f"""<h1>\n  {first}&nbsp;&amp;\t{second}<!-- cached --> </h1>
            <p class="summary">{text}<script>track({fake.count()})</script></p>"""
        return html, {"title": f"{first} & {second}", "summary": "\n".join(lines)}

    check(site)


def byline_site(fake):
    posts = fake.records(
        title=fake.title, author=fake.person, date=lambda: f"{fake.randint(1, 28)} {fake.choice(MONTHS)}"
    )
    return fill('<div class="post"><h2>{title}</h2><p>Posted by {author} on {date}</p></div>', posts), {"posts": posts}


def test_a_value_without_the_expected_words_is_kept_whole():
    wrapper = unweave.learn(pages(byline_site, range(8)))
    html = """<div class="post"><h2>Pale Ferry</h2><p>Posted by Kim Voss on 5 April</p></div>
        <div class="post"><h2>Wild Garden</h2><p>Reprinted from our archive</p></div>
        <div class="post"><h2>Amber Tower</h2><p>Posted by Ada Gill on 9 May</p></div>"""
    posts = wrapper.extract(framed(html))["posts"]
    assert [value for value in posts[1].values() if value] == ["Wild Garden", "Reprinted from our archive"]


def test_a_byline_on_a_page_of_its_own_is_two_fields():
    def site(fake):
        data = fake.record(title=fake.title, author=fake.person, date=fake.date, summary=fake.sentence)
        return fill('<h1>{title}</h1><p>Posted by {author} on {date}</p><p class="summary">{summary}</p>', data), data

    check(site)


def test_values_between_separators_are_fields():
    def site(fake):
        jobs = fake.records(title=fake.title, _company=fake.company, _city=fake.city, date=fake.date)
        return fill('<div class="job"><h3>{title}</h3><p>{_company} · {_city} · {date}</p></div>', jobs), {"jobs": jobs}

    check(site)


def test_a_word_after_a_count_is_template_in_the_singular_too():
    def site(fake):
        posts = fake.records(title=fake.title, _count=lambda: fake.choice(["1", fake.count(), fake.count()]))
        card = '<div class="post"><h3>{title}</h3><p>{_count} comment{s}</p></div>'
        return fill(card, posts, s=lambda post: "s" * (post["_count"] != "1")), {"posts": posts}

    check(site)


def test_dates_prices_names_and_addresses_are_not_cut_into_crumbs():
    def site(fake):
        offers = fake.records(
            title=fake.title,
            date=lambda: f"March {fake.randint(1, 28)}, 2024 at {fake.randint(1, 12)}:{fake.randint(10, 59)} pm",
            price=lambda: f"{fake.randint(1, 9)}.{fake.randint(100, 999)},00 €",
            _owner=lambda: ", ".join(reversed(fake.person().split())),
            address=lambda: f"{fake.count()} {fake.choice(NOUNS)} Street, {fake.city()}, OR 97{fake.randint(100, 999)}",
            phone=lambda: f"(503) 555-{fake.randint(1000, 9999)}",
        )
        card = """<div class="offer"><h3>{title}</h3><p class="date">{date}</p><p class="price">{price}</p>
            <p class="owner">{_owner}</p><p class="address">{address}</p><p class="phone">{phone}</p></div>"""
        return fill(card, offers), {"offers": offers}

    check(site)


def test_a_word_that_a_few_samples_share_by_chance_is_not_template():
    def site(fake):
        first, second = fake.sample(NOUNS, 2)
        title = f"The {first} of the {second}" if fake.number < 100 else fake.title()
        author = f"John {LAST_NAMES[fake.number]}" if fake.number < 100 else fake.person()
        data = {"title": title, "author": author, "price": fake.price()}
        return fill('<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p>', data), data

    check(site, samples=3)


def test_a_colon_in_some_titles_is_not_a_label():
    def site(fake):
        books = fake.books(title=lambda: fake.choice(["Review: ", "", ""]) + fake.title())
        card = '<div class="book"><h3>{title}</h3><p class="author">{author}</p><p class="price">{price}</p></div>'
        return fill(card, books), {"books": books}

    check(site)


def test_a_byline_is_two_fields():
    check(byline_site)


def test_a_size_and_a_date_in_one_node_are_two_fields():
    def site(fake):
        files = fake.records(
            title=fake.title,
            size=lambda: f"{fake.randint(1000, 99999):,}",
            date=lambda: f"{fake.randint(1, 12)}/{fake.randint(1, 28)}/{fake.randint(90, 99)}",
        )
        entry = "<li><h3>{title}</h3><small>size {size} bytes - {date}</small></li>"
        return f"<ul>{fill(entry, files)}</ul>", {"_files": files}

    check(site)


def test_a_labelled_measure_keeps_a_part_that_no_sample_had():
    def site(fake):
        hours, minutes = ("2", " hrs") if fake.number >= 100 else ("", ""), fake.randint(5, 55)
        data = {"title": fake.title(), "cook_time": f"{''.join(hours)} {minutes} mins".strip()}
        spans = "".join(f"<span> {part}</span>" for part in (*hours, minutes, "mins"))
        return fill("<h1>{title}</h1><dl><dt>Cook time:</dt><dd>{spans}</dd></dl>", data, spans=spans), data

    check(site, samples=3)


def test_the_scale_of_a_rating_is_no_field():
    def site(fake):
        books = fake.books(rating=lambda: f"{fake.randint(1, 4)}.{fake.randint(0, 9)} out of 5 stars")
        card = (
            '<li class="book"><h3>{title}</h3><p class="author">{author}</p><p class="price">{price}</p>'
            '<p class="rating">{rating}</p></li>'
        )
        return f"<ul>{fill(card, books)}</ul>", {"books": books}

    check(site)
