"""The forms in which Next and Nuxt write an application's state into a page."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from unweave.rules.javascript import json_at

FLIGHT_CALL = "self.__next_f.push("

_ROW = re.compile(rb"\s*([0-9a-f]*):(?:T([0-9a-f]+),)?")
_REFERENCE = re.compile(r"\$([0-9a-f]+)")
# References may share a part, or form a ring. Spelled out, a real payload grows by less than this.
_MOST_GROWTH = 20
_DEEPEST = 40


def flight_objects(scripts: Iterable[str]) -> list[Any]:
    """The properties that Next's flight data passes to components. Where they stand in its tree changes too often."""
    rows = dict(_flight_rows("".join(map(_flight_chunk, scripts)).encode(errors="replace")))
    budget = _MOST_GROWTH * sum(len(str(row)) for row in rows.values())
    found: list[Any] = []

    def data(value: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0 or depth > _DEEPEST or _is_element(value):
            return None
        if isinstance(value, dict):
            return {key: data(inner, depth + 1) for key, inner in value.items() if key != "children"}
        if isinstance(value, list):
            return [data(item, depth + 1) for item in value]
        if not isinstance(value, str) or not value.startswith("$"):
            return value
        if reference := _REFERENCE.fullmatch(value):
            return data(rows.get(reference[1]), depth + 1)
        # A dollar sign, a date or a large integer. The rest is React's own.
        return {"$": value[1:], "D": value[2:], "n": value[2:]}.get(value[1:2])

    pending = [*reversed(rows.values())]
    while pending:
        value = pending.pop()
        # The properties of a plain tag are in the page's HTML already.
        if _is_element(value) and str(value[1]).startswith("$"):
            found.append(data(value[3], 0))
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return found


def _is_element(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 3 and value[0] == "$"


def _flight_chunk(script: str) -> str:
    try:
        kind, chunk = json_at(script.partition(FLIGHT_CALL)[2])[0]
    except ValueError, TypeError:
        return ""
    return chunk if kind == "1" and isinstance(chunk, str) else ""


def _flight_rows(stream: bytes) -> Iterator[tuple[str, Any]]:
    """Each row is a line of JSON, or a text whose length in bytes stands before it."""
    start = 0
    while row := _ROW.match(stream, start):
        if row[2]:
            start = row.end() + int(row[2], 16)
            text = stream[row.end() : start].decode(errors="replace")
            yield row[1].decode(), f"${text}" if text.startswith("$") else text
            continue
        start = stream.find(b"\n", row.end()) + 1 or len(stream)
        try:
            yield row[1].decode(), json_at(stream[row.end() : start].decode(errors="replace"))[0]
        except ValueError:
            continue


def is_nuxt_payload(value: Any) -> bool:
    root = value[0] if isinstance(value, list) and value else None
    return root in (["Reactive", "1"], ["ShallowReactive", "1"]) or (
        isinstance(root, dict) and root.get("data") == "1" and "serverRendered" in root
    )


def nuxt_state(payload: list[Any]) -> Any:
    """The state in a flat array, in which objects and arrays hold the indexes of their values."""
    budget = _MOST_GROWTH * len(payload)

    def value_at(index: Any, above: tuple[str, ...]) -> Any:
        nonlocal budget
        budget -= 1
        is_index = isinstance(index, str) and index.isdecimal() and len(index) < 10 and int(index) < len(payload)
        if not is_index or budget < 0 or index in above or len(above) > _DEEPEST:
            return None
        above = (*above, index)
        match payload[int(index)]:
            case dict() as fields:
                return {key: value_at(inner, above) for key, inner in fields.items()}
            case ["Date" | "BigInt", written]:
                return written
            case ["Set", *items]:
                return [value_at(item, above) for item in items]
            case [str(kind), inner, *_] if kind.isalpha():
                return value_at(inner, above) if kind.endswith(("Reactive", "Ref")) else None
            case [*items]:
                return [value_at(item, above) for item in items]
            case plain:
                return plain

    return value_at("0", ())
