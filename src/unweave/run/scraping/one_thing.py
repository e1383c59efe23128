"""Pages that are about one thing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from urllib.parse import urlsplit

from unweave.core.html import Document, Element, Text
from unweave.core.method import Template
from unweave.core.page import Page
from unweave.features.labels import COLONS
from unweave.rules import JSON_LD, objects, parse_json, type_of
from unweave.run.grouping import is_close
from unweave.run.learning import learn
from unweave.run.scraping.site import Site
from unweave.sources.crawler import Mode, page_key, requested
from unweave.wrapper import profile, shape_of

_THING = re.compile(r"(?:^|[/:])(?:product|book|recipe|movie|jobposting|event|newsarticle|blogposting)$", re.IGNORECASE)
_COLLECTION = re.compile(r"ItemList|CollectionPage|SearchResultsPage")
# So many other pages of its kind show which parts of a page are the template.
_SIBLINGS = 3
_TEMPLATE_PARTS = "nav, footer, aside, button, label, th, dt, h2, h3, script, style, header:not(:has(h1))"
_ALPHABETS = ("0123456789", "aeiou", "AEIOU")
_SHIFT = str.maketrans("".join(_ALPHABETS), "".join(each[1:] + each[0] for each in _ALPHABETS))


def declares_one_thing(document: Document) -> bool:
    """Whether the page's metadata describes a single product, recipe or the like, and no collection."""
    tree = document.tree
    types = [*map(type_of, objects(map(parse_json, tree.select(JSON_LD))))]
    if (heading := tree.select_one("h1")) and (item := heading.closest("[itemtype]")):
        types.append(item.attr("itemtype") or "")
    return sum(bool(_THING.search(name)) for name in types) == 1 and not any(map(_COLLECTION.search, types))


def are_of_one_kind(page: Page, other: Page) -> bool:
    return not other.problem and is_close(shape_of(Document(other)), [shape_of(Document(page))])


def siblings_of(page: Page, site: Site, is_rendered: bool) -> list[Page]:
    """A few other pages of the same kind, from those that `page` links to, or its category does."""
    mode: Mode | None = "render" if is_rendered else None
    urls = list(islice(_alike_links(page, page, site), _SIBLINGS))
    if not urls and (above := _category_of(page, site)):
        urls = list(islice(_alike_links(page, site.visit(above, mode).page, site), _SIBLINGS))
    return [other for url in urls if are_of_one_kind(page, other := site.visit(url, mode).page)]


def learn_things(pages: Iterable[Page], fields: Sequence[str]) -> list[Template]:
    """The templates of `pages`, each of which is about one thing. There may be just one. Raises LearnError."""
    readable = list(islice((page for page in pages if not page.problem), 2))
    if len(readable) != 1:
        return list(learn(pages, fields=fields, is_list=False).templates)
    [first] = readable
    [template, *_] = learn([first, _twin_of(first)], fields=fields, is_list=False).templates
    profile(template.fields, [template.extract(Document(first))[0] or {}])
    return [template]


def _twin_of(page: Page) -> Page:
    """A page with other values in the same markup, since only a comparison tells values from the template."""
    tree = Document(page).tree
    for node in list(tree.descendants):
        if (
            isinstance(node, Text)
            and isinstance(holder := node.parent, Element)
            and not holder.closest(_TEMPLATE_PARTS)
        ):
            label, value = _label_and_value(node.data)
            shifted = value.translate(_SHIFT)
            node.data = label + (shifted if shifted != value else value[::-1])
    for picture in tree.select("img[src]"):
        if not picture.closest(_TEMPLATE_PARTS):
            picture.attrs["src"] = re.sub(r"(?=\.\w+$)|$", "-2", picture.attr("src") or "", count=1)
    return Page(tree.html, url=page.url)


def _label_and_value(text: str) -> tuple[str, str]:
    found = re.match(rf"\s*[^\d{''.join(COLONS)}]{{1,30}}[{''.join(COLONS)}]", text)
    return (found[0], text[found.end() :]) if found else ("", text)


def _links(page: Page, site: Site, css: str) -> list[str]:
    document = Document(page)
    urls = (requested(link.attr("href") or "", document) for link in document.tree.select(css))
    return [url for url in dict.fromkeys(urls) if url and site.may_fetch(url)]


def _alike_links(page: Page, holder: Page, site: Site) -> Iterator[str]:
    own = page.url or ""
    for url in _links(holder, site, "a[href]:not(:is(header, footer) *)"):
        is_other = urlsplit(url).path != urlsplit(own).path or urlsplit(own).query
        if is_other and page_key(url) != page_key(own) and _form_of(url) == _form_of(own):
            yield url


def _form_of(url: str) -> tuple[object, ...]:
    """What the addresses of one kind of page share: depth, first folder, ending and the names in the query."""
    parts = urlsplit(url)
    steps = parts.path.strip("/").split("/")
    first = steps[0] if len(steps) > 1 or parts.query else bool(steps[0])
    return len(steps), first, re.findall(r"\.\w+$", parts.path), re.findall(r"(\w+)=", parts.query)


def _category_of(page: Page, site: Site) -> str | None:
    crumbs = _links(page, site, ":is([class*=crumb i], [aria-label*=crumb i]) a[href]")
    return next((url for url in reversed(crumbs) if page_key(url) != page_key(page.url or "")), None)
