"""A page that is JSON, such as a saved answer of an API.

Its tree holds the JSON in a script, where rules read it as they read any script. The body is an outline of its keys,
so that templates are told apart and checked as those of HTML are.
"""

import json
import re
from html import escape
from itertools import islice
from typing import Any
from zlib import crc32

from unweave.core.page import Page

SCRIPT_ID = "json-page"

_FIRST_BYTES = 100
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# So much of the JSON shows its shape.
_ITEMS_OUTLINED = 3
_KEYS_OUTLINED = 50
_LEVELS_OUTLINED = 4
_BRAILLE = 0x2800


def read_json(page: Page) -> tuple[str, Any] | None:
    """The text of `page` and its value, if that is an object or an array of JSON."""
    try:
        return (text, json.loads(text, strict=False, parse_int=str)) if (text := _text_like_json(page)) else None
    except ValueError, RecursionError:
        return None


def json_fault(page: Page) -> str | None:
    """What is wrong with a page that starts as only JSON does, and is none."""
    if _JSON_START.match(text := _text_like_json(page)) and "</body>" not in text:
        try:
            json.loads(text, strict=False, parse_int=str)
        except json.JSONDecodeError as error:
            return f"{error.msg.removesuffix(' at').lower()} at line {error.lineno}, column {error.colno}"
        except RecursionError:
            return "values nested too deeply"
    return None


def _text_like_json(page: Page) -> str:
    """The text of `page` if it starts with a bracket, or else ""."""
    content = page.content
    if isinstance(content, bytes):
        if not content[:_FIRST_BYTES].lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe").startswith((b"{", b"[")):
            return ""
        content = content.decode(json.detect_encoding(content), "replace")
    content = content.removeprefix("\ufeff")
    return content if content[:_FIRST_BYTES].lstrip().startswith(("{", "[")) else ""


def outline(value: Any, levels: int = _LEVELS_OUTLINED) -> str:
    """HTML with an element for each key. A value is a digest without letters, so that no example is found there."""
    if isinstance(value, dict):
        pairs = islice(value.items(), _KEYS_OUTLINED if levels else 0)
        return "".join(f'<div class="{escape(key)}">{outline(inner, levels - 1)}</div>' for key, inner in pairs)
    if isinstance(value, list):
        return "".join(outline(item, levels) for item in value[:_ITEMS_OUTLINED] if not isinstance(item, list))
    return "".join(chr(_BRAILLE + byte) for byte in crc32(ascii(value).encode()).to_bytes(4))
