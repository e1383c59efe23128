"""Pages that an author laid out, and templates that only look like them."""

import re

from auto.weaving import check, fill

BLOCKS = [
    "<p>{}</p>",
    "<pre>{}</pre>",
    "<ul><li><p>{}</p></li></ul>",
    "<ol><li><p>{}</p></li></ol>",
    "<blockquote><p>{}</p></blockquote>",
    "<dl><dd><p>{}</p></dd></dl>",
    '<aside class="note"><p>{}</p></aside>',
    "<table><tr><td><p>{}</p></td></tr></table>",
]


def written(fake, blocks):
    return "".join(block.format(f"{fake.sentence()} {fake.sentence()}") for block in blocks)


def section(fake, depth=2):
    inner = "".join(section(fake, depth + 1) for _ in range(fake.randint(0, 2) if depth < 4 else 0))
    return f"<section><h{depth}>{fake.title()}</h{depth}>{written(fake, fake.sample(BLOCKS, 2))}{inner}</section>"


def text_in(html):
    return "\n\n".join(re.findall("[^<>]+(?=<)", html))


def test_a_page_of_a_manual_is_its_title_and_all_its_text():
    def site(fake):
        title = fake.title()
        body = "".join(section(fake) for _ in range(fake.randint(2, 3)))
        links = [
            f'<div class="{name}"><a href="{fake.url()}">{fake.title()}</a> <a href="{fake.url()}">Up</a></div>'
            for name in ("navheader", "navfooter")
        ]
        html = f'<!DOCTYPE html>{links[0]}<div class="chapter"><h1>{title}</h1>{body}</div>{links[1]}'
        return html, {"title": title, "_body": text_in(body)}

    check(site, samples=12, exactly=False)


def test_answers_stay_records_however_their_authors_lay_them_out():
    def site(fake):
        answers = fake.records(author=fake.person, date=fake.date, votes=fake.count)
        card = (
            '<div class="answer"><span class="author">{author}</span> <time>{date}</time> '
            '<span class="votes">{votes}</span><div class="text">{text}</div></div>'
        )
        html = fill(card, answers, text=lambda _: written(fake, [BLOCKS[0]] * 2) + section(fake, 4))
        return f'<h1>{fake.title()}</h1><div class="answers">{html}</div>', {"answers": answers}

    check(site, samples=12, exactly=False)


def test_a_heading_loses_the_mark_of_its_own_link():
    def site(fake):
        data = {"title": fake.title(), "price": fake.price()}
        return fill('<h1>{title}¶</h1><p class="price">{price}</p>', data), data

    check(site)
