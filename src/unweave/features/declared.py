"""What a page declares itself to be, for search engines."""

from collections.abc import Iterator

from unweave.core.html import Node
from unweave.rules import objects, parse_json, type_of


def declared_types(tree: Node) -> Iterator[str]:
    """The types in JSON-LD, OpenGraph and microdata. Inner objects, such as a film's director, do not count."""
    types = [*map(type_of, objects(map(parse_json, tree.select("script[type='application/ld+json']"))))]
    # Beside other objects, a person is most often the page's author.
    yield from (name for name in types if name != "Person" or len(types) == 1)
    if meta := tree.select_one("meta[property='og:type']"):
        yield meta.attr("content") or ""
    if (heading := tree.select_one("h1")) and (item := heading.closest("[itemtype]")):
        yield item.attr("itemtype") or ""
