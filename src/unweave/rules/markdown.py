"""Long texts as Markdown, which keeps their headings, lists, links and tables."""

import re
from collections.abc import Sequence
from copy import copy
from typing import Any

from msgspec.structs import replace

from unweave.core.html import Document, Element, Text
from unweave.core.links import absolute
from unweave.core.page import Page
from unweave.core.pictures import picture_of
from unweave.core.text import UNSEEN_TAGS, content_of
from unweave.rules.embedded import HTML_TAG, json_paragraphs
from unweave.rules.types import AutoField, Rule

# A field whose usual value is this long is an author's text, even if the samples had one paragraph each.
_LONG_TEXT = 100
# Any other tag around the whole text is the template's.
_TELLING_TAGS = frozenset({"pre", "table", "ul", "ol"})
_CODE_OR_LINK = re.compile(r"(?<![\\`])(`++).*?\1|(?<!\\)\]\(<?([^\s<>()]++)", re.DOTALL)


def with_markdown(fields: Sequence[AutoField]) -> list[AutoField]:
    """`fields`, with each long text read as Markdown."""
    return [replace(item, fields=with_markdown(item.fields)) if item.fields else _converted(item) for item in fields]


def _converted(item: AutoField) -> AutoField:
    is_long = item.type == "text" and item.length >= _LONG_TEXT

    def converted(rule: Rule | None) -> Rule | None:
        if rule is None:
            return None
        is_text = rule.read == "paragraphs" or (is_long and rule.read in ("text", "own") and not rule.attribute)
        read = "markdown" if is_text and not rule.within and not rule.split else rule.read
        return replace(rule, read=read, within=converted(rule.within), otherwise=converted(rule.otherwise))

    rule = converted(item.rule)
    if rule == item.rule or (item.cut and len(item.cut.words) > 2):
        return item
    # The backup may find the same words in other markup, which would count as a disagreement.
    return replace(item, rule=rule, backup=None)


def markdown_of(element: Element, stop: str = "") -> str:
    """What `element` shows, without the children that match `stop`."""
    shown = copy(element)
    for child in [*shown] if stop else ():
        if type(child) is Element and child.matches(stop):
            child.replace_with(Element("p"))
    for parent in [shown, *shown.iter_elements()]:
        if (content := content_of(parent)) != [*parent]:
            parent.clear()
            parent.extend([Text(node) if isinstance(node, str) else node for node in content])
    shown.remove(",".join(UNSEEN_TAGS))
    for image in shown.select("img"):
        image.attrs["src"] = picture_of(image) or ""
    if shown.tag not in _TELLING_TAGS:
        shown.tag = "div"
    return shown.to_markdown()


def json_markdown(value: Any) -> str | None:
    if not isinstance(value, str) or not HTML_TAG.search(value):
        return json_paragraphs(value)
    body = Document(Page(f"<body>{value.encode(errors='replace').decode()}")).tree.select("body")[0]
    return markdown_of(body) or None


def with_absolute_links(markdown: str, base: str) -> str:
    def resolved(found: re.Match[str]) -> str:
        return found[0].removesuffix(found[2]) + absolute(found[2], base) if found[2] else found[0]

    return _CODE_OR_LINK.sub(resolved, markdown)
