"""Data that a page holds in its scripts, and paths into it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import unescape
from typing import Any

from unweave.core.html import Element
from unweave.core.text import EDGES, collapse, laid_out
from unweave.rules.javascript import json_at, named_objects
from unweave.rules.payloads import FLIGHT_CALL, flight_objects, is_nuxt_payload, nuxt_state

TYPE_STEP = "@type="
"""Starts a step that keeps the objects of one type of JSON-LD."""
ANY_ENDING = "*"
"""Ends a step that stands for all keys with its start, such as "Product:*" for "Product:17"."""
ROOT_STEP = "."
"""The step that stays where it is, for a page that is one array."""

# What hid a script from old browsers and from XML.
_WRAPPING = re.compile(r"(?:[\s;,\ufeff]|/\*.*?\*/|//[^\n]*|<!\[CDATA\[|<!--|\]\]>|-->)*+", re.DOTALL)
# Sites escape text for HTML before they write it as JSON. In `?a=1&copy=2` nothing is escaped.
_ENTITY = re.compile(r"&#?\w{1,32};")
HTML_TAG = re.compile(
    rf"<(/?)({'|'.join(EDGES)}|a|b|i|u|em|strong|span|font|img|code|small|sub|sup)(?:\s+[\w-]+=[^<>]*|\s*/?)>",
    re.IGNORECASE,
)
# The rules of several names may lead to one program.
objects_of_program = lru_cache(maxsize=64)(named_objects)


def parse_json(script: Element) -> list[Any]:
    """What one script holds."""
    return data_in([script.text])


def data_in(scripts: Sequence[str]) -> list[Any]:
    """What the texts of some scripts hold, with numbers as they are written. Of a program, that is `named_objects`."""
    flight = [script for script in scripts if script.lstrip().startswith(FLIGHT_CALL)]
    found = [value for script in scripts if not script.lstrip().startswith(FLIGHT_CALL) for value in _values_in(script)]
    return found + flight_objects(flight)


def _values_in(script: str) -> list[Any]:
    values: list[Any] = []
    start = _after_wrapping(script, 0)
    if script.startswith("{&quot;", start):
        return _values_in(unescape(script[start:]))
    while script.startswith(("{", "["), start):
        try:
            value, end = json_at(script, start)
        except ValueError:
            # Browsers never read JSON-LD, so nobody notices a comment or a comma too many.
            return values + named_objects(f"value = {script[start:]}").get("value", [])
        values.append(nuxt_state(value) if is_nuxt_payload(value) else value)
        start = _after_wrapping(script, end)
    return values or [objects_of_program(script)]


def _after_wrapping(script: str, start: int) -> int:
    wrapping = _WRAPPING.match(script, start)
    return wrapping.end() if wrapping else start


def follow(values: Iterable[Any], path: Iterable[str | int]) -> list[Any]:
    """What stands at `path` in each of `values`."""
    found = flattened(values)
    for step in path:
        if isinstance(step, int):
            found = found[step : step + 1]
        elif step.startswith(TYPE_STEP):
            wanted = short_name(step.removeprefix(TYPE_STEP))
            found = [item for item in objects(found) if type_of(item) == wanted]
        elif step.endswith(ANY_ENDING):
            pairs = (pair for item in found if isinstance(item, dict) for pair in item.items())
            found = flattened(value for key, value in pairs if key.startswith(step[:-1]))
        elif step != ROOT_STEP:
            found = flattened([item.get(step) for item in found if isinstance(item, dict)])
    return found


def flattened(values: Iterable[Any]) -> list[Any]:
    """`values` with the items of each list in its place, and without null."""
    found, pending = [], [*values][::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            value = value.get("@list") or value.get("@set") or value
        if isinstance(value, list):
            pending += reversed(value)
        elif value is not None:
            found.append(value)
    return found


def objects(values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """The top-level objects of JSON-LD, which may stand in a graph."""
    for value in flattened(values):
        if isinstance(value, dict):
            yield value
            yield from objects([value.get("@graph")])


def type_of(item: dict[str, Any]) -> str:
    return short_name(str(next(iter(flattened([item.get("@type")])), "")))


def short_name(term: str) -> str:
    """The "Product" of "https://schema.org/Product" or "schema:Product"."""
    return re.split(r"[/#:]", term)[-1]


def json_text(value: Any) -> str | None:
    """A JSON value as text, or None for an object."""
    return collapse(_written(value)) or None


def json_paragraphs(value: Any) -> str | None:
    """A JSON value that is HTML or has several lines, as a reader would see it."""
    text = _written(value)
    if not HTML_TAG.search(text):
        return laid_out(text.replace("\n", EDGES["br"][0])) or None
    return laid_out(HTML_TAG.sub(lambda tag: EDGES.get(tag[2].lower(), ("", ""))[len(tag[1])], text)) or None


def _written(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("@value")
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return ""
    # JSON can spell half of a surrogate pair, which no output could hold.
    return _ENTITY.sub(lambda entity: unescape(entity[0]), value).encode(errors="replace").decode()
