"""A name for a template, from what its pages say they are."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from urllib.parse import urlsplit

from unweave.auto.markup import classes_of, is_generated
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.wrapper.profile import main_list

_FALLBACK = "page"
_ASKED_PAGES = 3
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"([A-Za-z]{3,30})"')
_WORD = re.compile(r"[a-z]{3,20}")
_KIND_CLASS = re.compile(r"(?:single[-_]|page[-_])?([a-z]{4,20})(?:[-_](?:page|details?|view|title|name))?")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
# What pages of every kind call themselves or their parts.
_VAGUE = re.compile(
    r"web_?(site|page)|breadcrumb|organization|navigation|search_action|list|image|header|footer|sidebar"
    r"|^(main|content|container|wrapper|wrap|inner|outer|row|col|page|body|section|title|heading|head|top|clearfix"
    r"|left|right|center|flex|grid|block|box|hero|text|info|logo|index|html|www)$"
)


def name_for(template: Template, documents: Sequence[Document], taken: Collection[str]) -> str:
    """A short name that is not among those `taken`."""
    if records := main_list(template):
        name = f"{records.name}_page"
    else:
        asked = documents[:_ASKED_PAGES]
        votes = Counter(name for document in asked for name in dict.fromkeys(_self_descriptions(document)))
        agreed = (name for name, total in votes.items() if total == len(asked) and not _VAGUE.search(name))
        name = next(agreed, _FALLBACK)
    return next(free for number in count(1) if (free := f"{name}_{number}" if number > 1 else name) not in taken)


def _self_descriptions(document: Document) -> Iterator[str]:
    """Words for the kind of page, the most deliberate first."""
    tree = document.tree
    for script in tree.select("script[type='application/ld+json']"):
        if match := _SCHEMA_TYPE.search(script.text):
            yield _WORD_START.sub("_", match[1]).lower()
    if meta := tree.select_one("meta[property='og:type']"):
        yield from _WORD.findall((meta.attr("content") or "").lower())[-1:]
    heading = tree.select_one("h1")
    if heading and (item := heading.closest("[itemtype]")):
        yield from (word.lower() for word in re.findall(r"/([A-Za-z]{3,30})$", item.attr("itemtype") or ""))
    for selector in ("article[class]", "main[class]", "main > [class]", "body[class]", "h1"):
        if holder := heading and heading.closest(selector):
            classes = [name.lower() for name in classes_of(holder) if not is_generated(name)]
            yield from (match[1] for name in classes[:2] if (match := _KIND_CLASS.fullmatch(name)))
    if document.base_url.startswith("http") and "[" not in document.base_url:
        yield from filter(_WORD.fullmatch, urlsplit(document.base_url).path.split("/")[1:-1])
