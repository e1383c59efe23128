"""The selectors that a person would write for some sites of the corpus, run with parsel, selectolax and frostwork."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import frostwork
from parsel import Selector
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser


@dataclass(frozen=True)
class Pick:
    """One field. Text that is `spread` over several nodes costs parsel more, so it is asked for only where needed."""

    css: str
    attribute: str = ""
    many: bool = False
    spread: bool = False


@dataclass(frozen=True)
class Spider:
    """The `fields` of each of a page's `records`, or of the page itself. It knows the site's encoding."""

    records: str
    fields: Mapping[str, Pick]
    encoding: str = "utf-8"


SPIDERS = {
    "lists/amazon-in-search": Spider(
        "div[data-component-type='s-search-result']",
        {
            "title": Pick("h2 > a > span"),
            "url": Pick("h2 > a", "href"),
            "image": Pick("img.s-image", "src"),
            "rating": Pick("span.a-icon-alt"),
            "price": Pick("span.a-price > span.a-offscreen"),
        },
    ),
    "lists/biermarket": Spider(
        "div.product-box",
        {
            "name": Pick("a.product-name"),
            "url": Pick("a.product-name", "href"),
            "content": Pick("span.price-unit-content"),
            "price": Pick("span.product-price"),
        },
    ),
    "lists/books-toscrape": Spider(
        "article.product_pod",
        {
            "title": Pick("h3 > a", "title"),
            "url": Pick("h3 > a", "href"),
            "price": Pick("p.price_color"),
            "image": Pick("img", "src"),
        },
    ),
    "lists/ohio-opinions": Spider(
        "#MainContent_gvResults tr[valign]:not([class])",
        {
            "case": Pick("a"),
            "url": Pick("a", "href"),
            "docket": Pick("td:nth-child(2)"),
            "judge": Pick("td:nth-child(4)"),
            "county": Pick("td:nth-child(5)"),
            "decided": Pick("td:nth-child(6)"),
        },
        "cp1252",
    ),
    "lists/quotes-toscrape": Spider(
        "div.quote", {"text": Pick("span.text"), "author": Pick("small.author"), "tags": Pick("a.tag", many=True)}
    ),
    "lists/timeshop-watches": Spider(
        "div.ty-grid-list__item",
        {
            "title": Pick("a.product-title"),
            "url": Pick("a.product-title", "href"),
            "code": Pick("span.ty-control-group__item"),
            "price": Pick("span.ty-price > span.ty-price-num"),
        },
    ),
    "lists/webdext-reddit": Spider(
        "#siteTable > div.thing",
        {
            "rank": Pick("span.rank"),
            "title": Pick("a.title"),
            "submitter": Pick("a.author"),
            "subreddit": Pick("a.subreddit"),
            "comments_url": Pick("a.comments", "href"),
        },
    ),
    "details/4pda-news": Spider(
        "",
        {"title": Pick("h1 > span"), "date": Pick("div.more-box > em.date"), "author": Pick("span.name > a")},
    ),
    "details/atlasobscura": Spider(
        "",
        {
            "name": Pick("h1.DDPage__header-title"),
            "summary": Pick("h3.DDPage__header-dek"),
            "visited": Pick("div.js-been-to-top-wrap > div.item-action-count"),
            "wanted": Pick("div.js-like-top-wrap > div.item-action-count"),
            "tags": Pick("a.itemTags__link", many=True),
        },
    ),
    "details/douban-movie": Spider(
        "",
        {
            "title": Pick("h1 > span"),
            "year": Pick("span.year"),
            "rating": Pick("strong.rating_num"),
            "cast": Pick("a[rel='v:starring']", many=True),
            "genres": Pick("span[property='v:genre']", many=True),
        },
    ),
    "details/wiktionary": Spider(
        "", {"word": Pick("h1", spread=True), "categories": Pick("#mw-normal-catlinks li > a", many=True)}
    ),
    "swde/book-christianbook": Spider(
        "",
        {
            "title": Pick("div.product-title > h1"),
            "author": Pick("div.product-author > a"),
            "edition": Pick("div.product-publisher"),
        },
    ),
    "wild-lists/elnorteno-list": Spider(
        "li.status-publish",
        {
            "title": Pick("h2.woocommerce-loop-product__title"),
            "url": Pick("a.woocommerce-loop-product__link", "href"),
            "image": Pick("img", "src"),
        },
    ),
    "wild-lists/jojiapp-blog-list": Spider(
        "li.py-4", {"title": Pick("h3", spread=True), "date": Pick("time"), "tags": Pick("a.uppercase", many=True)}
    ),
    "wild-lists/redash-forum-list": Spider(
        "tr.topic-list-item",
        {
            "title": Pick("a[itemprop='url']", spread=True),
            "url": Pick("a[itemprop='url']", "href"),
            "replies": Pick("span.posts"),
            "views": Pick("span.views"),
        },
    ),
    "wild-lists/topcv-list": Spider(
        "div.job-item-search-result",
        {"company": Pick("span.company-name"), "city": Pick("span.city-text"), "url": Pick("a", "href")},
    ),
    "wild-details/animenewsnetwork-page": Spider(
        "",
        {
            "title": Pick("h1#page_header"),
            "genres": Pick("#infotype-30 a", many=True),
            "running_time": Pick("#infotype-4 > span"),
        },
    ),
    "wild-details/hudsonvalley-event-page": Spider(
        "", {"title": Pick("h1", spread=True), "address": Pick("p.venue-address", spread=True)}
    ),
    "wild-details/lpinnova-page": Spider(
        "", {"title": Pick("h1"), "categories": Pick("span.posted_in > a", many=True)}
    ),
    "wild-details/ruwiki-person-page": Spider(
        "", {"name": Pick("h1 > span.mw-page-title-main"), "born": Pick("span.bday"), "died": Pick("span.dday")}
    ),
}


def _query(pick: Pick) -> str:
    """In the spelling of Scrapy."""
    return pick.css + (f"::attr({pick.attribute})" if pick.attribute else " ::text" if pick.spread else "::text")


def with_parsel(spider: Spider) -> Callable[[bytes], dict[str, Any]]:
    fields = [(name, _query(pick), pick) for name, pick in spider.fields.items()]

    def read(scope: Selector) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for name, css, pick in fields:
            found = scope.css(css)
            if pick.many:
                record[name] = [text.strip() for text in found.getall()]
            else:
                record[name] = ("".join(found.getall()) if pick.spread else found.get("")).strip()
        return record

    def extract(content: bytes) -> dict[str, Any]:
        page = Selector(content.decode(spider.encoding, "replace"), type="html")
        return {"records": [read(record) for record in page.css(spider.records)]} if spider.records else read(page)

    return extract


def with_selectolax(spider: Spider) -> Callable[[bytes], dict[str, Any]]:
    fields = [(name, pick.css, pick.attribute, pick.many) for name, pick in spider.fields.items()]

    def read(scope: Any) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for name, css, attribute, many in fields:
            if many:
                record[name] = [node.text().strip() for node in scope.css(css)]
            elif (node := scope.css_first(css)) is None:
                record[name] = ""
            else:
                record[name] = node.attrs.get(attribute) if attribute else node.text().strip()
        return record

    def extract(content: bytes) -> dict[str, Any]:
        # Its fastest way: UTF-8 goes in as bytes, and no mutation events are run.
        source = content if spider.encoding == "utf-8" else content.decode(spider.encoding, "replace")
        page = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
        return {"records": [read(record) for record in page.css(spider.records)]} if spider.records else read(page)

    return extract


def with_frostwork(spider: Spider) -> Callable[[bytes], dict[str, Any]] | None:
    """None if it does not support the spider's selectors. Its values keep their white space, which saves it time."""
    page = frostwork.Page()
    if spider.records:
        shapes = {name: (_query(pick), *_cardinality(pick)) for name, pick in spider.fields.items()}
        page.many("records", spider.records, {name: s if len(s) > 1 else s[0] for name, s in shapes.items()})
    else:
        for name, pick in spider.fields.items():
            (page.field_all if pick.many else page.field_join if pick.spread else page.field)(name, _query(pick))
    try:
        page.check().raise_for_status()
    except frostwork.UnsupportedSelector:
        return None
    return lambda content: page.extract(content, spider.encoding).to_dict()


def _cardinality(pick: Pick) -> tuple[str, ...]:
    return ("all",) if pick.many else ("join", "") if pick.spread else ()
