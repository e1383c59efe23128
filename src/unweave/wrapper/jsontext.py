"""JSON as people read and edit it, which wrapper files and examples files both are."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_WIDTH = 120
_INDENT = "  "
_SPACE = re.compile(r"\s*")


def read_text(path: Path) -> str:
    """The text of a JSON file, in any encoding that JSON allows. Raises ValueError with the cause."""
    try:
        raw = path.read_bytes()
        return raw.decode(json.detect_encoding(raw))
    except OSError as error:
        raise ValueError(error.strerror) from None
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start} is not {error.encoding.upper()}; save the file as UTF-8") from None


def values_in(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in `text`, with the line where it starts. Raises ValueError with the place of a mistake."""
    decoder = json.JSONDecoder(parse_constant=_refuse_constant, object_pairs_hook=_without_repeats)
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
            _one_line(value).encode()
        except json.JSONDecodeError as error:
            raise ValueError(f"line {error.lineno}, column {error.colno} is not valid JSON ({error.msg})") from None
        except UnicodeEncodeError:
            raise ValueError(f"the JSON at line {line} holds half of a surrogate pair") from None
        except RecursionError:
            raise ValueError(f"the JSON at line {line} is nested too deeply") from None
        except ValueError as error:
            raise ValueError(f"the JSON at line {line} {error}") from None
        yield line, value


def lay_out(value: Any, indent: str = "", taken: int = 0) -> str:
    """`value` as indented JSON in which whatever fits a line stays on one. `taken` columns are already used."""
    flat = _one_line(value)
    if not _is_container(value) or (indent and len(indent) + taken + len(flat) < _WIDTH):
        return flat
    inner = indent + _INDENT
    is_object = isinstance(value, dict)
    members = [(f"{_one_line(key)}: ", item) for key, item in value.items()] if is_object else [("", v) for v in value]
    lines: list[str] = []
    line_is_open = False
    for prefix, item in members:
        text = prefix + lay_out(item, inner, len(prefix))
        if line_is_open and not _is_container(item) and len(lines[-1]) + len(", ") + len(text) < _WIDTH:
            lines[-1] += ", " + text
        else:
            lines.append(inner + text)
        line_is_open = not _is_container(item)
    opening, closing = ("{", "}") if is_object else ("[", "]")
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def _one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _is_container(value: Any) -> bool:
    return isinstance(value, dict | list | tuple) and bool(value)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"holds {name}, which JSON does not allow")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"has the key {key!r} twice in one object")
        found[key] = value
    return found
