"""Outliers among the samples, hostile text, large pages, and the same wrapper every time."""

import os
import random
import subprocess
import sys
from html import escape
from pathlib import Path

import pytest
from auto.weaving import GENRES, check, fill, framed, pages, woven

import unweave

ERROR_PAGE = framed("<h1>Page not found</h1><p>The page may have moved. Try the search.</p>")
BOT_WALL = "<html><title>Just a moment...</title><body><h1>Checking your browser</h1><p>Ray 7f3a9c</p></body></html>"
SHELL = '<html><head><script src="/app.js"></script></head><body><div id="root"></div></body></html>'


def book_site(fake):
    book = fake.record(title=fake.title, price=fake.price, editor=fake.maybe(fake.person), year=fake.year)
    book["tags"] = fake.sample(GENRES, fake.randint(1, 4))
    book["reviews"] = fake.records(1, 4, author=fake.person, date=fake.date, _text=fake.sentence)
    html = """<h1>{title}</h1><p class="price large bold">{price}</p>
        <dl>[[<dt>Editor</dt><dd>{editor}</dd>]]<dt>Year</dt><dd>{year}</dd></dl>
        <ul class="tags">{tags}</ul>{reviews}"""
    review = '<div class="review box"><b class="author">{author}</b> <i class="date">{date}</i><p>{_text}</p></div>'
    return fill(html, book, tags=fill("<li>{}</li>", book["tags"]), reviews=fill(review, book["reviews"])), book


def test_pages_without_data_give_none():
    wrapper = unweave.learn(pages(book_site, range(8)))
    for page, code in (ERROR_PAGE, "error_page"), (BOT_WALL, "error_page"), (SHELL, "javascript_shell"):
        with pytest.raises(unweave.Mismatch) as caught:
            wrapper.extract(page)
        assert (caught.value.data, [problem.code for problem in caught.value.problems]) == (None, [code])


def test_the_order_of_the_samples_does_not_matter():
    samples, rng = pages(book_site, range(8)), random.Random(0)
    assert len({unweave.learn(rng.sample(samples, len(samples))).dumps() for _ in range(4)}) == 1


def test_the_hash_seed_does_not_matter():
    script = (
        "import unweave; from auto.random_sites import RandomSite; from auto.weaving import pages\n"
        "for seed in range(6): print(unweave.learn(pages(RandomSite(seed), range(5))).dumps())"
    )
    paths = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": paths}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def test_quotes_and_brackets_in_labels_stay_text():
    labels = [
        "Editor's pick",
        'Size (12")',
        """Reader's "own" copy""",
        "Stock [a]",
        "x') or ('1'='1",
        "Path \\ {0} <b>",
    ]

    def site(fake):
        data = {f"_{at}": fake.maybe(fake.person, 0.8)() for at in range(len(labels))}
        lines = [
            f"<dt>{escape(label)}:</dt><dd>{data[f'_{at}']}</dd>" for at, label in enumerate(labels) if data[f"_{at}"]
        ]
        fake.shuffle(lines)
        data["title"] = fake.title()
        return f"<h1>{data['title']}</h1><dl>{''.join(lines)}</dl>", data

    check(site)


@pytest.mark.parametrize("attribute", ["class", "id", "itemprop", "data-testid"])
def test_quotes_and_brackets_in_attributes_stay_text(attribute):
    names = ["o'clock", 'say"so', "w-[50%]", "md:w-1/2", "a,p", "back\\slash", "2col", "x]>*[y"]

    def site(fake):
        data = {f"_{at}": fake.maybe(fake.person, 0.85)() for at in range(len(names))}
        lines = [
            f'<p {attribute}="{escape(name)}">{data[f"_{at}"]}</p>' for at, name in enumerate(names) if data[f"_{at}"]
        ]
        data["title"] = fake.title()
        return f"<h1>{data['title']}</h1><div>{''.join(lines)}</div>", data

    check(site)


def test_odd_tag_names_stay_text():
    def site(fake):
        data = fake.record(title=fake.title, _author=fake.person, _city=fake.city, price=fake.price)
        html = "<h1>{title}</h1><div><o:p>{_author}</o:p></div><div><x.y>{_city}</x.y></div><p><a'b>{price}</a'b></p>"
        return fill(html, data), data

    check(site)


def test_nesting_beyond_what_a_browser_keeps_is_reported():
    wrapper = unweave.learn(pages(book_site, range(4)))
    with pytest.raises(unweave.Mismatch, match="nested"):
        wrapper.extract(framed("<div>" * 5000 + "Deep"))


def test_deeply_nested_replies_do_not_crash():
    def site(fake):
        title = fake.title()
        replies = "".join(f'<ul><li class="reply"><b>{fake.person()}</b><p>{fake.sentence()}</p>' for _ in range(60))
        return f"<h1>{title}</h1>{replies}{'</li></ul>' * 60}", {"title": title}

    page, data = woven(site, 100)
    assert unweave.learn(pages(site, range(2))).extract(page)["title"] == data["title"]


def test_an_error_page_and_a_bot_wall_among_the_samples_spoil_nothing():
    check(book_site, outliers=[ERROR_PAGE, BOT_WALL])


def test_a_shell_among_few_samples_spoils_nothing():
    check(book_site, samples=4, outliers=[SHELL])


def test_a_sample_that_comes_several_times_spoils_nothing():
    check(book_site, outliers=pages(book_site, [0] * 6))


def test_data_under_hundreds_of_ancestors():
    def site(fake):
        html, book = book_site(fake)
        return "<div>" * 450 + html + "</div>" * 450, book

    check(site, samples=5)


def test_pages_that_are_mostly_scripts_and_styles():
    def site(fake):
        html, book = book_site(fake)
        state = f'{{"id": "{fake.code()}", "html": "<p class=price>$1.00</p>"}},' * 20_000
        head = f"<title>Foxglove</title><style>{'.a{color:red}' * 20_000}</style>"
        return framed(html, head, after=f"<script>window.state = [{state}]</script>"), book

    check(site, samples=4, exactly=False)


def test_the_title_in_the_head_is_no_label_for_the_body():
    def site(fake):
        data = fake.record(title=fake.title, _code=fake.code, _author=fake.person)
        data["_books"] = fake.records(2, 4, title=fake.title, _city=fake.city, price=fake.price)
        books = fill("<div><h2>{title}</h2><p>{_city}</p><div>{price}</div></div>", data["_books"])
        html = fill("<h1>{title}</h1><p>{_code}</p><div>{_author}</div><section>{books}</section>", data, books=books)
        return framed(html, head=f"<title>Foxglove{' (2 in basket)' * (fake.number >= 100)}</title>"), data

    check(site)
