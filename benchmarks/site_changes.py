"""Simulated changes that leave a site's design alone: a sale, a featured record, a broken download, a new field.

Each takes a parsed page and the elements of its wanted values by column, and gives the new source, or None where the
page has nothing to change in that way. `turn` picks one of the ways in which sites mark it up.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass

from unweave.core.html import Document, Element, Text
from unweave.core.schema import FieldPath
from unweave.core.text import text_of
from unweave.core.values import kind_of
from unweave.features.markup import is_struck

NEW_TEXT = "Only 7 left in Oakridge"
_BREAK = "\ue000"


@dataclass
class Marked:
    """A page that may be changed, with the elements of each wanted column and of its main list's records."""

    document: Document
    columns: Mapping[FieldPath, Sequence[tuple[Element, str]]]
    records: Sequence[Element]


def begin_sale(page: Marked, turn: int) -> str | None:
    """The last price of the page gets a lower one beside it."""
    prices = [
        (element, value)
        for column in page.columns.values()
        for element, value in column[-1:]
        if kind_of(value) == "money"
        and text_of(element) == value
        and element.tag not in ("td", "th", "li")
        and not is_struck(element)
    ]
    if not prices:
        return None
    old, value = prices[0]
    lower = re.sub(r"\d", lambda digit: str((int(digit[0]) + 7) % 9 + 1), value, count=1)
    new = copy(old)
    new.set_text(lower)
    match turn % 5:
        case 0:
            old.insert_after(new.add_class("now"))
            old.add_class("was")
        case 1:
            old.insert_after(Element("ins", None, [new]))
            old.wrap(Element("del"))
        case 2:
            old.clear()
            old.extend([Element("del", None, [Text(value)]), Text(" "), Element("ins", None, [Text(lower)])])
        case 3:
            old.insert_after(Element("span", {"class": "deal"}, [Text(lower)]))
        case _:
            old.attrs["style"] = "text-decoration: line-through"
            old.insert_after(Element("mark", None, [Text(f"Now {lower}")]))
    return page.document.tree.html


def feature_record(page: Marked, turn: int) -> str | None:
    """One record gets other classes."""
    if len(page.records) < 3:
        return None
    record = page.records[(0, 1, -1)[turn % 3]]
    if not (classes := record.attr("class")):
        return None
    record.attrs["class"] = " ".join(f"{name}-featured" for name in classes.split())
    return page.document.tree.html


def break_download(page: Marked, turn: int) -> str | None:
    """The source ends in the middle of a value."""
    columns = list(page.columns.values())
    element, _ = columns[turn % len(columns)][-1]
    texts = [node for node in element.descendants if type(node) is Text and len(node.data.strip()) > 1]
    if not texts:
        return None
    text = texts[0].data.strip()
    texts[0].replace_with(Text(text[: len(text) // 2] + _BREAK))
    return page.document.tree.html.partition(_BREAK)[0]


def add_field(page: Marked, turn: int) -> str | None:
    """Every record, or the page, gets a new line after one of its values."""
    columns = [column for column in page.columns.values() if not page.records or len(column) > 1]
    if not columns:
        return None
    for element, _ in columns[turn % len(columns)]:
        is_cell = element.tag in ("td", "th")
        element.insert_after(Element("td" if is_cell else "span", {"class": "remaining"}, [Text(NEW_TEXT)]))
    return page.document.tree.html


SITE_CHANGES: dict[str, Callable[[Marked, int], str | None]] = {
    "sale": begin_sale,
    "featured record": feature_record,
    "broken download": break_download,
    "new field": add_field,
}
