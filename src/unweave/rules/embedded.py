"""JSON that a page holds in a script element."""

from collections.abc import Iterable, Iterator
from html import unescape
from json import loads
from typing import Any

from unweave.core.html import Element
from unweave.core.text import collapse

TYPE_STEP = "@type="


def parse_json(script: Element) -> Any:
    """The script's JSON with numbers as they are written, or None if it holds none."""
    return json_in(script.text)


def json_in(text: str) -> Any:
    try:
        return loads(text, strict=False, parse_float=str, parse_int=str)
    except ValueError, RecursionError:
        return None


def follow(values: Iterable[Any], path: Iterable[str | int]) -> list[Any]:
    """What stands at `path` in each of `values`."""
    found = list(flattened(values))
    for step in path:
        if isinstance(step, int):
            found = found[step : step + 1]
        elif step.startswith(TYPE_STEP):
            found = [item for item in objects(found) if type_of(item) == step.removeprefix(TYPE_STEP)]
        else:
            found = list(flattened(item.get(step) for item in found if isinstance(item, dict)))
    return found


def flattened(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, list):
            yield from flattened(value)
        elif value is not None:
            yield value


def objects(values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """The top-level objects of JSON-LD, which may stand in a graph."""
    for value in flattened(values):
        if isinstance(value, dict):
            yield value
            yield from objects([value.get("@graph")])


def type_of(item: dict[str, Any]) -> str:
    return str(next(flattened([item.get("@type")]), ""))


def json_text(value: Any) -> str | None:
    """A JSON value as text, or None for an object."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return None
    # JSON can spell half of a surrogate pair, which no output could hold.
    return collapse(unescape(value)).encode(errors="replace").decode() or None
