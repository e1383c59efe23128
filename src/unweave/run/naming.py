"""A name for a template, from what its pages say they are."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import urlsplit

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import main_list
from unweave.core.wording import numbered
from unweave.features.declared import declared_types
from unweave.features.markup import classes_of, is_generated

_FALLBACK = "page"
_ASKED_PAGES = 3
# A page with so many values beside its list is an author's or a team's, and is named for that.
_FACTS_OF_A_SUBJECT = 5
# The last word of "Recipe", "https://schema.org/Recipe" or "video.tv_show".
_TYPE_NAME = re.compile(r"(?:^|[/.:])([A-Za-z_]{3,30})$")
_WORD = re.compile(r"[a-z]{3,20}")
_KIND_CLASS = re.compile(r"(?:single[-_]|page[-_])?([a-z]{4,20})(?:[-_](?:page|details?|view|title|name))?")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# What pages of every kind call themselves or their parts.
_VAGUE = re.compile(
    r"web_?(site|page)|breadcrumb|organization|navigation|search_action|list|image|header|footer|sidebar"
    r"|^(main|content|container|wrapper|wrap|inner|outer|row|col|page|body|section|title|heading|head|top|clearfix"
    r"|left|right|center|flex|grid|block|box|hero|text|info|logo|index|html|www)$"
)


def name_for(template: Template, documents: Sequence[Document], taken: Collection[str]) -> str:
    """A short name that is not among those `taken`."""
    records = main_list(template.fields)
    if records and sum(not field.fields for field in template.fields) < _FACTS_OF_A_SUBJECT:
        name = f"{records.name}_page"
    else:
        asked = documents[:_ASKED_PAGES]
        votes = Counter(name for document in asked for name in dict.fromkeys(_self_descriptions(document)))
        agreed = (name for name, total in votes.items() if total == len(asked) and not _VAGUE.search(name))
        name = next(agreed, f"{records.name}_page" if records else _FALLBACK)
    return next(free for free in numbered(name) if free not in taken)


def _self_descriptions(document: Document) -> Iterator[str]:
    """Words for the kind of page, the most deliberate first."""
    tree = document.tree
    for declared in declared_types(tree):
        if match := _TYPE_NAME.search(declared.strip()):
            yield _WORD_START.sub("_", match[1]).lower()
    heading = tree.select_one("h1")
    for selector in ("article[class]", "main[class]", "main > [class]", "body[class]", "h1"):
        if holder := heading and heading.closest(selector):
            classes = [name.lower() for name in classes_of(holder) if not is_generated(name)]
            yield from (match[1] for name in classes[:2] if (match := _KIND_CLASS.fullmatch(name)))
    if document.base_url.startswith("http") and "[" not in document.base_url:
        yield from filter(_WORD.fullmatch, urlsplit(document.base_url).path.split("/")[1:-1])
