import random
import re

import blog
import pytest
from shop import BOT_WALL, SHELL, framed, product_html, products, shelf_html, shelf_tools, shelves, tool, values

import unweave
from unweave.core.errors import LearnError
from unweave.run.sampling import SAMPLE_PAGES


def test_lists_and_products_part_despite_their_frame_and_new_pages_find_their_template():
    wrapper = unweave.learn(products(range(5)) + shelves(range(2)))
    assert [template.name for template in wrapper.templates] == ["product", "tools_page"]
    results = list(unweave.extract([shelf_html(9), product_html(9)], wrapper))
    assert [(result.template, result.problems) for result in results] == [("tools_page", []), ("product", [])]


def test_variants_of_one_template_stay_together():
    reviews = (
        '<section class="reviews"><h2>Reviews</h2><blockquote class="review">Good, {0} of 9</blockquote></section>'
    )
    pages = [product_html(number, extra=reviews.format(number) * (number % 2)) for number in range(6)]
    assert [template.pages for template in unweave.learn(pages).templates] == [6]


def test_an_article_that_ends_in_the_cards_of_a_list_page_is_no_list_page():
    def cards(number):
        return re.search('<ul class="tools">.*?</ul>', shelf_html(number, size=3))[0]

    wrapper = unweave.learn([*(product_html(n, extra=cards(n + 50)) for n in range(3)), *shelves(range(1, 5))])
    assert [template.pages for template in wrapper.templates] == [4, 3]


@pytest.mark.parametrize("wrapped", [1, 3])
def test_plain_pages_stay_together_though_a_stray_tag_moves_all_their_text(wrapped):
    def page(number, before=""):
        rows = "".join(f"<tr><td>{key.title()}:</td><td>{value}</td></tr>" for key, value in tool(number).items())
        return f"<body>{before}<h1>Ironmongery</h1><table>{rows}</table><address>All tools are invented</address>"

    wrapper = unweave.learn([page(number, "<center>" * (number < wrapped)) for number in range(8)])
    assert [template.pages for template in wrapper.templates] == [8]
    assert wrapper.extract(page(9)) == wrapper.extract(page(9, "<center>"))


def test_hashed_classes_that_change_from_page_to_page_make_no_templates_and_no_problems():
    def page(number):
        def hashed(match):
            return f'class="css-{random.Random(f"{number} {match[0]}").randrange(16**6):06x}"'

        return re.sub('class="(?:product|name|price|facts|story)"', hashed, product_html(number))

    wrapper = unweave.learn(map(page, range(6)))
    assert [template.pages for template in wrapper.templates] == [6]
    assert tool(9)["maker"] in values(wrapper.extract(page(9)))


def test_a_sample_without_records_shows_that_the_list_may_be_empty():
    empty = framed("Ironmongery", '<p class="empty">Nothing was found, so please try other words</p>')
    wrapper = unweave.learn([*shelves(range(3)), empty])
    assert wrapper.extract(empty) == {"tools": []}
    assert wrapper.result(product_html(9, story="A story. " * 30)).data is None


@pytest.mark.parametrize(
    "outliers",
    [
        [SHELL],
        [b"", b"GIF89a"],
        [framed("404 Not Found", "<h1>Not here</h1>")],
        [framed("Ironmongery", '<div class="oops"><h2>We have looked everywhere for that, and it is gone</h2></div>')],
        [BOT_WALL.format(number) for number in range(9)],
    ],
)
def test_outliers_among_the_samples_change_nothing(outliers):
    wrapper = unweave.learn([*products(range(3)), *outliers])
    assert wrapper.dumps() == unweave.learn(products(range(3))).dumps()
    assert any(note.startswith(("Did not learn from", "Left out")) for note in wrapper.notes)


def test_one_page_with_a_list_is_enough_alone_and_among_others():
    assert len(values(unweave.learn(shelf_html(1)).extract(shelf_html(2))["tools"])) == 18
    assert len(unweave.learn([*products(range(3)), shelf_html(1)]).templates) == 2


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ([], "no page"),
        ([SHELL, SHELL + " "], "JavaScript shell"),
        ([product_html(1)], "examples"),
        ([product_html(1), BOT_WALL.format(1)], "two or more pages of one kind"),
    ],
)
def test_what_cannot_be_learned_says_why(pages, cause):
    with pytest.raises(LearnError, match=cause):
        unweave.learn(pages)


def test_a_rare_template_and_a_rare_field_in_a_large_crawl_are_found_in_any_order():
    count = 6 * SAMPLE_PAGES
    rare = [product_html(count + n, extra=f'<p class="award">{1990 + n}</p>') for n in range(12)]
    pages = [*map(product_html, range(count)), *rare, shelf_html(1), shelf_html(2)]
    wrapper = unweave.learn(pages)
    assert "1991" in values(wrapper.extract(rare[1]))
    assert tool(9000)["name"] in values(wrapper.extract(shelf_html(9)))
    random.Random(0).shuffle(pages)
    assert unweave.learn(pages, jobs=2).dumps() == wrapper.dumps()


def test_a_file_name_is_not_taken_for_a_page():
    with pytest.raises(unweave.UnweaveError, match=r"unweave\.read"):
        unweave.learn("pages/")


def test_pages_that_differ_only_in_figures_and_in_words_from_their_own_menu_are_no_bot_wall():
    units = ["Ells", "Fathoms", "Furlongs", "Perches", "Spans"]

    def converter(number):
        menu = "".join(f"<option>{unit}</option>" for unit in units)
        return f'<form><select>{menu}</select></form><b class="length">{number + 2}.5</b> <i>{units[number]}</i>'

    wrapper = unweave.learn([*products(range(3)), *map(converter, range(4))])
    assert sorted(wrapper.extract(converter(4)).values()) == ["6.5", "Spans"]


@pytest.mark.parametrize(
    ("masthead", "in_index", "in_article"), [("p", "h2", "h1"), ("h1", "h2", "h2"), ("p", "h1", "h1")]
)
@pytest.mark.parametrize(("indexes", "articles"), [(3, 8), (1, 4), (4, 2)])
def test_a_blog_has_a_template_for_its_index_and_one_for_its_articles(
    masthead, in_index, in_article, indexes, articles
):
    pages = [blog.index(number, masthead, in_index) for number in range(indexes)]
    wrapper = unweave.learn(pages + [blog.article(number, masthead, in_article) for number in range(articles)])
    index, article = (
        wrapper.result(blog.index(9, masthead, in_index)),
        wrapper.result(blog.article(9, masthead, in_article)),
    )
    assert (index.problems, article.problems, len(wrapper.templates)) == ([], [], 2)
    assert blog.post(9)[0] in article.data.values()
    assert blog.post(194)[0] in values(index.data)


def test_lists_of_one_record_stay_with_the_longer_ones():
    pages = [shelf_html(number, size=1 if number < 3 else 6) for number in range(7)]
    assert len(unweave.learn(pages).templates) == 1


def small_site(record):
    def page(number):
        cards = "".join(record.format(**each) for each in shelf_tools(number))
        content = f"<main><h1>{tool(number)['name']}</h1>{cards}</main><footer>{tool(len(record))['name']}</footer>"
        return f"<html><body>{content}</body></html>"

    return [page(len(record) + number) for number in range(3)]


def test_small_sites_in_one_folder_have_a_template_each():
    records = [
        '<div class="item"><h2>{name}</h2><span class="price">{price}</span></div>',
        '<div class="product"><h2>{name}</h2><p class="price">{price}</p><p class="sku">{weight}</p></div>',
        '<article class="card"><h3 class="title">{name}</h3><span class="price">{price}</span></article>',
        '<div class="row"><h2>{name}</h2><span class="cost">{price}</span><i>{maker}</i></div>',
    ]
    results = list(unweave.extract([page for record in records for page in small_site(record)]))
    assert not any(result.problems for result in results)
    names = [result.template for result in results]
    assert names == [name for name in dict.fromkeys(names) for _ in range(3)]


@pytest.mark.parametrize(
    ("usual", "rare"),
    [("", "<dl><dt>Voltage:</dt><dd>Low {}</dd></dl>"), ("<p class='s'>In stock</p>", "<p class='s'>Gone</p>")],
)
def test_a_label_or_a_state_on_a_few_pages_of_many_is_among_the_samples(usual, rare):
    pages = [product_html(number, extra=rare.format(number) if number < 4 else usual) for number in range(260)]
    wrapper = unweave.learn(pages, all_fields=True)
    assert any(value in ("Low 2", "Gone") for value in values(wrapper.extract(pages[2])))
