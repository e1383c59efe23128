"""The helpers that exported code calls: the default method's ways of reading, on lxml's tree.

This module is never imported. An export carries the source of the definitions that it uses, with that of whatever
they import from unweave, so their docstrings are written for the reader of an export.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple
from urllib.parse import urljoin

from parsel import Selector, SelectorList

from unweave.core.links import SAVED_BESIDE
from unweave.core.text import BREAKING_TAGS, UNSEEN_TAGS
from unweave.rules import cut_text, follow, json_text

Found = Selector | SelectorList[Selector]


def parse(html: str) -> Selector:
    """lxml's tree, but as in a browser each table has a <tbody>, and tags such as <source> hold nothing."""
    closed = re.sub(r"(?i)<(source|track|embed|wbr)(?:[\s/][^<>]*)?>", r"\g<0></\1>", html)
    page = Selector(closed.replace("\r\n", "\n"), type="html")
    for row in page.root.xpath("//table/tr"):
        if (body := row.getprevious()) is None or body.tag != "tbody":
            row.addprevious(body := row.makeelement("tbody"))
        body.append(row)
    return page


def base_url(page: Selector, url: str) -> str:
    """The address that the page's links are relative to."""
    url = url or page.css("link[rel=canonical][href*='://']::attr(href)").get("")
    return link(page.css("base::attr(href)").get("").strip(), url) or url


def link(value: str | None, base: str) -> str | None:
    if not value or value.startswith(("http://", "https://")) or SAVED_BESIDE.match(value):
        return value
    try:
        return urljoin(base, value)
    except ValueError:
        return value


def collapse(text: str) -> str:
    return " ".join(text.split())


def first(found: Found) -> Any:
    """The first match, as an element of lxml or a string."""
    return next((one.root for one in found), None) if isinstance(found, list) else found.root


def is_element(node: Any) -> bool:
    return isinstance(getattr(node, "tag", None), str)


def words(nodes: Iterable[Any]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, str):
            yield node
        elif is_element(node) and node.tag not in UNSEEN_TAGS:
            gap = " " * (node.tag in BREAKING_TAGS)
            yield from (gap, *words(node.xpath("node()")), gap)


def text(found: Found) -> str | None:
    """The text that a reader sees in the first match."""
    node = first(found)
    return collapse("".join(words(node.xpath("node()") if is_element(node) else [node]))) or None


def attribute(found: Found, name: str) -> str | None:
    node = first(found)
    return collapse(node.get(name, "") if is_element(node) else node or "") or None


def own_text(found: Found, without: str = "") -> str | None:
    """The text of the first match, without the children that match a CSS selector."""
    if not is_element(element := first(found)):
        return text(found)
    stops = matches(element, without)
    return collapse("".join(words(" " if node in stops else node for node in element.xpath("node()")))) or None


def loose_text(found: Found, where: str, stop: str = "") -> str | None:
    """The text at the "start" of the first match, or "after" or "before" it, up to a line break or `stop`."""
    if not is_element(element := first(found)):
        return text(found)
    axis = {"start": "child", "after": "following-sibling", "before": "preceding-sibling"}[where]
    step = -1 if where == "before" else 1
    stops, line = matches(element if where == "start" else element.getparent(), stop), []
    for node in element.xpath(f"{axis}::node()")[::step]:
        if is_element(node) and (node.tag in BREAKING_TAGS or node in stops):
            break
        line.append(node)
    return collapse("".join(words(line[::step]))) or None


def matches(element: Any, css: str) -> set[Any]:
    return {match.root for match in Selector(root=element, type="html").css(css)} if css else set()


def lines(found: Iterable[Selector]) -> Iterator[str]:
    """The texts between the line breaks of all matches."""
    for match in found:
        nodes = ("\0" if is_element(node) and node.tag == "br" else node for node in match.root.xpath("node()"))
        yield from map(collapse, "".join(words(nodes)).split("\0"))


class Cut(NamedTuple):
    """The words before, between and after the pieces of a text. The `free` piece may hold such words itself."""

    words: tuple[str, ...]
    piece: int = 0
    free: int = 0


def piece(value: str | None, words: tuple[str, ...], number: int = 0, free: int = 0) -> str | None:
    """One piece of a text that has `words` before, between and after its pieces."""
    return value and cut_text(value, Cut(words, number, free))  # type: ignore[arg-type]


def in_json(scripts: Iterable[Selector], *path: str | int) -> list[Any]:
    """What stands at `path` in the JSON of `scripts`, with numbers as they are written."""
    documents = []
    for script in scripts:
        try:
            documents.append(json.loads(script.root.text or "", strict=False, parse_float=str, parse_int=str))
        except ValueError:
            continue
    return follow(documents, path)


def json_value(found: Sequence[Any]) -> str | None:
    return json_text(found[0]) if found else None


def values(found: Iterable[str | None]) -> list[str]:
    return [value for value in found if value]


def split(texts: Iterable[str | None], mark: str) -> list[str]:
    return [part.strip() for whole in texts if whole for part in whole.split(mark)]


def records(found: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """The records that have a value. The others are spacers and adverts."""
    return [record for record in found if any(record.values())]


def joined(nodes: Sequence[Any], anchor: Any) -> Selector:
    """Copies of some elements and texts, in a new element."""
    root = anchor.makeelement("unweave-run")
    for node in nodes:
        if not isinstance(node, str):
            root.append(deepcopy(node))
            root[-1].tail = None
            continue
        spaced = re.sub(r"[\s\0-\x1f\ufffe\uffff]", " ", node)  # lxml parses these, but will not be given them.
        if len(root):
            root[-1].tail = (root[-1].tail or "") + spaced
        else:
            root.text = (root.text or "") + spaced
    return Selector(root=root, type="html")


def tag_of(node: Any) -> str | None:
    """The tag of a node, or None if a reader cannot see it."""
    if is_element(node):
        return None if node.tag in UNSEEN_TAGS else str(node.tag)
    return "#text" if isinstance(node, str) and node.strip() else None


def runs(found: Iterable[Selector], tags: Sequence[str], longest: int, lead: Sequence[str] = ()) -> list[Selector]:
    """Records made of siblings. Each begins with the `lead` tags before a match, and reaches to the next record.

    The last one takes at most `longest` further elements, and only those with one of the `tags`.
    """
    anchors = [match.root for match in found]
    made: dict[Any, Any] = dict.fromkeys(anchors)
    for parent in {anchor.getparent() for anchor in anchors}:
        nodes = parent.xpath("node()")
        places = [index for index, node in enumerate(nodes) if node in made]
        edges = [*(run_start(nodes, place, list(lead)) for place in places), run_end(nodes, places[-1], tags, longest)]
        for place, start, end in zip(places, edges, edges[1:], strict=False):
            made[nodes[place]] = joined(nodes[start:end], parent)
    return list(made.values())


def run_start(nodes: Sequence[Any], start: int, lead: list[str]) -> int:
    for index in reversed(range(start)):
        if tag := tag_of(nodes[index]):
            while lead and lead[-1] != tag:
                lead.pop()
            if not lead:
                break
            lead.pop()
            start = index
    return start


def run_end(nodes: Sequence[Any], anchor: int, tags: Sequence[str], room: int) -> int:
    for index in range(anchor + 1, len(nodes)):
        tag = tag_of(nodes[index])
        room -= tag not in (None, "#text")
        if tag and (tag not in tags or room < 0):
            return index
    return len(nodes)


def rows(found: Sequence[Selector]) -> list[Selector]:
    """Table rows with a cell in every column, so that rowspan and colspan shift no value."""
    whole: dict[Any, Selector] = {}
    for section in {match.root.getparent() for match in found}:
        hanging: dict[int, tuple[Any, int]] = {}
        for number, row in enumerate(section.xpath("self::*[tr/*[@rowspan or @colspan]]/tr")):
            own, cells = row.xpath("td|th"), list[Any]()
            while len(cells) < 100 and ((is_hanging := hanging.get(len(cells), (None, 0))[1] > number) or own):
                if not is_hanging:
                    hanging[len(cells)] = own[0], number + span(own.pop(0), "rowspan")
                cell = hanging[len(cells)][0]
                cells += [cell, *[row.makeelement("td")] * (span(cell, "colspan") - 1)][: 100 - len(cells)]
            whole[row] = Selector(root=row.makeelement("tr", row.attrib), type="html")
            whole[row].root.extend(map(deepcopy, cells + own))
    return [whole.get(match.root, match) for match in found]


def span(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value[:5]), 1), 1000) if value.isdecimal() else 1


def above(place: Selector, headings: SelectorList[Selector]) -> SelectorList[Selector]:
    """The last of `headings` before `place`."""
    by_element = {heading.root: heading for heading in headings}
    node = place.root
    while node is not None and node not in by_element:
        earlier = node.getprevious()
        node = node.getparent() if earlier is None else [*earlier.iter()][-1]
    return SelectorList([] if node is None else [by_element[node]])
