"""An invented blog, whose index pages and articles share their frame and much of their markup."""

import random

from shop import MAKERS, WORDS, tool

from unweave import Page


def post(number):
    rng = random.Random(number)
    paragraphs = [" ".join(rng.choices(WORDS, k=rng.randint(20, 45))).capitalize() for _ in range(rng.randint(3, 6))]
    return tool(number)["name"], f"{1 + number % 28} May 2031", MAKERS[number % len(MAKERS)], paragraphs


def entry(number, heading, paragraphs, body_class, is_linked):
    title, date, author, text = post(number)
    title = f'<a href="/posts/{number}">{title}</a>' if is_linked else title
    return (
        f'<article class="post"><{heading} class="title">{title}</{heading}>'
        f'<div class="meta"><time class="published">{date}</time> <span class="author">{author}</span></div>'
        f'<div class="{body_class}">{"".join(f"<p>{each}</p>" for each in text[:paragraphs])}</div></article>'
    )


def framed(content, masthead, source):
    return Page(
        f'<html><head><title>Shed Notes</title></head><body><header class="top"><{masthead} class="site">Shed Notes'
        f'</{masthead}><nav><a href="/">Home</a> <a href="/about">About</a></nav></header><main>{content}</main>'
        '<footer class="bottom"><p>All posts are invented</p></footer></body></html>',
        source=source,
    )


def index(number, masthead="p", heading="h2", body_class="content", size=5):
    entries = "".join(entry(100 + 10 * number + at, heading, 1, body_class, is_linked=True) for at in range(size))
    return framed(entries, masthead, f"index-{number}")


def article(number, masthead="p", heading="h1", is_linked=False):
    return framed(entry(number, heading, None, "content", is_linked), masthead, f"article-{number}")
