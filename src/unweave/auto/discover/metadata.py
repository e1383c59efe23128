"""Facts in a page's head and its JSON-LD."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.auto import parameters
from unweave.auto.slots import Slot
from unweave.core.html import Document, css_string
from unweave.rules import JSON_LD, TYPE_STEP, Rule, all_values, flattened, json_ld_in, short_name, type_of

_META_NAMES = ("description", "author", "date")
_META_PREFIXES = ("og:", "article:", "product:", "book:", "music:", "video:", "citation_", "dc.")
LINE_BREAK = "\n"
"""It stands between the values of a slot that has several in one record."""


def metadata_slots(documents: Sequence[Document]) -> Iterator[Slot]:
    """Slots that need no locating, because their rule is their name."""
    rules: dict[Rule, str] = {}
    for document in documents:
        for item in json_ld_in(document.tree):
            for path in _paths(item, ()) if type_of(item) else ():
                rules[Rule(JSON_LD, json=(TYPE_STEP + type_of(item), *path))] = " ".join(map(short_name, path))
        for meta in document.tree.select("head meta[content]"):
            attribute = next((name for name in ("property", "name", "itemprop") if meta.attr(name)), "name")
            name = meta.attr(attribute) or ""
            if attribute == "itemprop" or name.lower() in _META_NAMES or name.lower().startswith(_META_PREFIXES):
                select = f"meta[{attribute}={css_string(name)}]"
                rules[Rule(select, attribute="content")] = name.partition(":")[2] or name
    # A stray tag in the head ends it early, and the title then stands in the body.
    is_stray = any(document.tree.select_one("body > title") for document in documents)
    rules[Rule("head > title, body > title" if is_stray else "head > title")] = "page title"
    rules[Rule("link[rel=canonical]", attribute="href")] = "url"
    for rule, label in rules.items():
        found = _values(rule, documents)
        if rule.json and len(found) < len(documents):
            # One template may describe a film on one page and a series on the next.
            any_type = Rule(JSON_LD, json=rule.json[1:])
            wider = _values(any_type, documents)
            if all(wider.get(page) == values for page, values in found.items()):
                rule, found = any_type, wider
        if rule.json and _values(long := replace(rule, read="paragraphs"), documents) != found:
            rule = long
        many = bool(rule.json) and any(len(set(values)) > 1 for values in found.values())
        joined = {page: LINE_BREAK.join(values) if many else values[0] for page, values in found.items()}
        if joined:
            yield Slot({}, joined, rule.attribute, "lines" if many else "text", label=label, is_unseen=True, rule=rule)


def _paths(item: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in item.items():
        for part in flattened([value]) if not key.startswith("@") else ():
            if not isinstance(part, dict) or "@value" in part:
                yield (*path, key)
            elif len(path) + 1 < parameters.DEEPEST_JSON_LD:
                yield from _paths(part, (*path, key))


def _values(rule: Rule, documents: Sequence[Document]) -> dict[int, list[str]]:
    read = all_values(rule)
    return {page: values for page, document in enumerate(documents) if (values := read(document.tree))}
