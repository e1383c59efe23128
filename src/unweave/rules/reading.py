"""Turn a rule into a function. Learning tries rules with the same functions that extraction runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from operator import methodcaller
from typing import Any

from msgspec.structs import replace

from unweave.core.html import Element, Node, compiled_xpath
from unweave.core.pictures import picture_of
from unweave.core.text import BREAKING_TAGS, collapse, paragraphs_of, text_of, text_of_nodes
from unweave.rules.embedded import data_in, follow, json_paragraphs, json_text, objects
from unweave.rules.markdown import json_markdown, markdown_of
from unweave.rules.scanning import Scanned
from unweave.rules.siblings import records_at, rows_under
from unweave.rules.threads import without_replies
from unweave.rules.types import JSON_LD, Rule

type Place = Any
"""What a rule selects, and selects from: an element, a page's tree, a string from XPath, or a piece of JSON."""
type Finder = Callable[[Place], list[Place]]
type Reader = Callable[[Place], str | None]

# Learning tries thousands of rules once each, and a wrapper keeps its own functions.
_REMEMBERED_RULES = 2048
# The scripts of one page, which several fields read in turn. An element as the key would keep its whole tree alive.
_parsed = lru_cache(maxsize=8)(data_in)


def selector(rule: Rule) -> Finder:
    """A function that gives all that the selector of `rule` matches, in page order."""
    match rule.kind:
        case "self":
            return _itself
        case "css":
            return methodcaller("select", rule.css)
    return _xpath_finder(rule.selector)


def _itself(scope: Place) -> list[Place]:
    """The record's element. That of a page is <html>."""
    node = scope.node if type(scope) is Scanned else scope
    return [node if type(node) is Element else node.find()]


@lru_cache(_REMEMBERED_RULES)
def _xpath_finder(xpath: str) -> Finder:
    path = compiled_xpath(xpath)

    def matches(scope: Place) -> list[Place]:
        found = scope.evaluate(xpath, path) if type(scope) is Scanned else path(scope)
        return found if type(found) is list else [str(found)]

    return matches


def finder(rule: Rule) -> Finder:
    """A function that gives the places that `rule` itself points at."""
    select = selector(rule)
    if rule.columns:
        return lambda scope: rows_under(rule.columns, [row for row in select(scope) if type(row) is Element])
    if not rule.json:
        return select
    if rule.kind == "self":
        return lambda scope: follow([scope], rule.json)
    return lambda scope: follow(_parsed(tuple(each.text for each in select(scope) if type(each) is Element)), rule.json)


def reader(rule: Rule) -> Reader:
    """A function that gives the value at a place that `rule` found."""
    if rule.within:
        return one_value(rule.within)
    if rule.json:
        return {"paragraphs": json_paragraphs, "markdown": json_markdown}.get(rule.read, json_text)
    read = partial(_attribute, rule.attribute) if rule.attribute and rule.read != "picture" else _text_reader(rule)
    if rule.kind in ("self", "css"):
        return read
    return lambda place: read(place) if type(place) is Element else _loose(place)


def one_value(rule: Rule) -> Reader:
    """A function that gives the first value of `rule` in a record."""
    read = reader(rule)
    if rule.json or rule.kind != "css":
        find = finder(rule)

        def value(scope: Place) -> str | None:
            found = find(scope)
            return read(found[0]) or None if found else None
    else:
        css = rule.css

        def value(scope: Place) -> str | None:
            element = scope.select_one(css)
            return None if element is None else read(element) or None

    if rule.otherwise is None:
        return value
    otherwise = one_value(rule.otherwise)
    return lambda scope: value(scope) or otherwise(scope)


def all_values(rule: Rule) -> Callable[[Place], list[str]]:
    """A function that gives all the values of `rule` in a record."""
    find, read = finder(rule), reader(rule)
    otherwise = all_values(rule.otherwise) if rule.otherwise else lambda scope: []

    def values(scope: Place) -> list[str]:
        places = find(scope)
        if rule.read == "lines":
            return [line for place in places if type(place) is Element for line in lines_of(place)] or otherwise(scope)
        if rule.within:
            places = list(records_of([place for place in places if type(place) is Element], rule))
        found = [value for place in places if (value := read(place))]
        if rule.split:
            found = [item for value in found for part in value.split(rule.split) if (item := part.strip())]
        return found or otherwise(scope)

    return values


def records_of(anchors: Sequence[Element], rule: Rule) -> Sequence[Element]:
    """The record at each of `anchors`, which `rule` selected."""
    if rule.thread and rule.thread.replies == "inside":
        return without_replies(anchors)
    return records_at(anchors, rule.run, rule.columns)


def lines_of(element: Element) -> list[str]:
    """The text between the line breaks of `element`."""
    lines: list[list[Node]] = [[]]
    for node in element:
        if type(node) is Element and node.tag == "br":
            lines.append([])
        else:
            lines[-1].append(node)
    return [text for line in lines if (text := text_of_nodes(line))]


def json_ld_in(root: Node) -> list[dict[str, Any]]:
    """The top-level objects of the JSON-LD under `root`."""
    return list(objects(_parsed(tuple(script.text for script in root.select(JSON_LD)))))


def _attribute(name: str, element: Element) -> str | None:
    value = element.attr(name)
    return value and collapse(value)


def _loose(place: Place) -> str:
    return collapse(place if isinstance(place, str) else place.text)


def _text_reader(rule: Rule) -> Reader:
    stop = rule.stop

    def stops(node: Node) -> bool:
        return bool(stop) and type(node) is Element and node.matches(stop)

    def on_line(nodes: Iterable[Node]) -> Iterator[Node]:
        for node in nodes:
            if type(node) is Element and (node.tag in BREAKING_TAGS or stops(node)):
                return
            yield node

    match rule.read:
        case "markdown":
            return partial(markdown_of, stop=stop)
        case "picture":
            return picture_of
        case "paragraphs" if stop:
            return lambda element: paragraphs_of(Element("p") if stops(node) else node for node in element)
        case "paragraphs":
            return lambda element: paragraphs_of([element])
        case "own":
            return lambda element: text_of_nodes(Element("br") if stops(node) else node for node in element)
        case "start":
            return lambda element: text_of_nodes(on_line(element))
        case "after":
            return lambda element: text_of_nodes(on_line(element.next_siblings))
        case "before":
            return lambda element: text_of_nodes([*on_line(element.previous_siblings)][::-1])
    return text_of


def each_of(items: Rule, value: Rule) -> Rule:
    """A rule for the list of single values that `value` finds in each of `items`."""
    otherwise = items.otherwise and each_of(items.otherwise, value)
    if items.json:
        return replace(items, json=(*items.json, *value.json), read=value.read, otherwise=otherwise)
    if value.kind == "self" and not items.run and not items.thread and not value.otherwise:
        return replace(value.selecting_as(items), otherwise=otherwise)
    return replace(items, within=value, otherwise=otherwise)
