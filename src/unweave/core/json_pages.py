"""A page that is JSON, such as a saved answer of an API.

Its tree holds the JSON in a script, where rules read it as they read any script. The body is an outline of its keys,
so that templates are told apart and checked as those of HTML are.
"""

import json
from html import escape
from itertools import islice
from typing import Any
from zlib import crc32

from unweave.core.page import Page

SCRIPT_ID = "json-page"

_FIRST_BYTES = 100
# So much of the JSON shows its shape.
_ITEMS_OUTLINED = 3
_KEYS_OUTLINED = 50
_LEVELS_OUTLINED = 4
_BRAILLE = 0x2800


def read_json(page: Page) -> tuple[str, Any] | None:
    """The text of `page` and its value, if that is an object or an array of JSON."""
    content = page.content
    if isinstance(content, bytes):
        if not content[:_FIRST_BYTES].lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe").startswith((b"{", b"[")):
            return None
        content = content.decode(json.detect_encoding(content), "replace")
    content = content.removeprefix("\ufeff")
    if not content[:_FIRST_BYTES].lstrip().startswith(("{", "[")):
        return None
    try:
        return content, json.loads(content, strict=False, parse_int=str)
    except ValueError, RecursionError:
        return None


def outline(value: Any, levels: int = _LEVELS_OUTLINED) -> str:
    """HTML with an element for each key. A value is a digest without letters, so that no example is found there."""
    if isinstance(value, dict):
        pairs = islice(value.items(), _KEYS_OUTLINED if levels else 0)
        return "".join(f'<div class="{escape(key)}">{outline(inner, levels - 1)}</div>' for key, inner in pairs)
    if isinstance(value, list):
        return "".join(outline(item, levels) for item in value[:_ITEMS_OUTLINED] if not isinstance(item, list))
    return "".join(chr(_BRAILLE + byte) for byte in crc32(ascii(value).encode()).to_bytes(4))
