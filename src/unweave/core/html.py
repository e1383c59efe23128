"""The HTML parser. It is young, so no other module imports it."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import turbohtml
from turbohtml import Comment, Element, Node, Text, XPath
from turbohtml.convert import css_to_xpath
from turbohtml.query import escape_identifier

from unweave.core.json_pages import SCRIPT_ID, outline, read_json
from unweave.core.links import absolute
from unweave.core.page import Page

__all__ = ["Comment", "Document", "Element", "Node", "Text", "XPath", "css_to_xpath", "escape_identifier"]

# glibc hands a freed tree's memory back to the system, and faulting it in again can take as long as parsing does.
# It keeps twice the largest block that it has seen freed (mallopt(3)), so it is shown one, which is never touched.
_SPARE_BYTES = 24_000_000
bytes(_SPARE_BYTES)

_STRING_OR_DESCENDANT_TEST = re.compile(r"""('[^']*'|"[^"]*")|(?<=[\[(])(?=descendant::)""")

# A page that is XML says so in its first lines.
_HEAD_LENGTH = 1000
_EMPTY_TAG = r"""<({})((?:\s+[^\s<>=/]+\s*=\s*(?:"[^"]*"|'[^']*'))*+)\s*/>"""
_ANY_BUT_VOID = r"(?!(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)\b)[a-z][a-z\d]*+"
_RAW_TEXT = "script|style|title|textarea|iframe"


class Document:
    """A page with its tree, which is built on first use."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def _json(self) -> tuple[str, Any] | None:
        return read_json(self.page)

    @property
    def is_json(self) -> bool:
        """Whether the page is JSON rather than HTML. `core/json_pages.py` says what its tree then is."""
        return self._json is not None

    @cached_property
    def tree(self) -> turbohtml.Document:
        """The tree that a browser builds. Methods share it, so none may change it."""
        from unweave.core.rendering import render  # It builds on this module.

        if self._json:
            text, value = self._json
            tree = turbohtml.parse(outline(value), positions=False)
            tree.select("head")[0].append(
                Element("script", {"id": SCRIPT_ID, "type": "application/json"}, [Text(text)])
            )
            return tree
        tree = turbohtml.parse(
            _with_end_tags(self.page),
            encoding=self.page.encoding,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,
        )
        render(tree)
        return tree

    @cached_property
    def source_text(self) -> str:
        """The page's source, decoded but not parsed."""
        import turbohtml.detect  # noqa: F401  # It registers the web's codecs. Only one method reads source.

        content = self.page.content
        if self._json:
            return self._json[0]
        if isinstance(content, str):
            return content
        return content.decode(f"whatwg-{self.tree.encoding}").removeprefix("\ufeff")

    @cached_property
    def base_url(self) -> str:
        """The address that links are relative to, or "" where it is unknown."""
        address = self.page.url
        if not address and (canonical := self.tree.select_one("link[rel=canonical][href*='://']")):
            address = canonical.attr("href")
        base = self.tree.select_one("base[href]")
        return absolute(base.attr("href") or "" if base else "", address or "")


def _with_end_tags(page: Page) -> bytes | str:
    """The page's content, with the empty elements of XHTML closed. To HTML, `<script/>` only opens a script."""
    content = page.content
    head = content[:_HEAD_LENGTH]
    head = head if isinstance(head, str) else head.decode("latin-1")
    if "www.w3.org/1999/xhtml" not in head:
        return content
    # Most pages with the namespace are written for an HTML parser, and there only these tags swallow the page.
    is_xml = "<?xml" in head or (page.source or page.url or "").endswith((".xhtml", ".xht"))
    pattern = _EMPTY_TAG.format(_ANY_BUT_VOID if is_xml else _RAW_TEXT)
    if isinstance(content, str):
        return re.sub(pattern, r"<\1\2></\1>", content)
    return re.sub(pattern.encode(), rb"<\1\2></\1>", content)


def selectors_with(sheet: str, declarations: Mapping[str, str]) -> list[str]:
    """The selectors of the rules in a style sheet that make one of `declarations`, but not those under `@media`."""
    from turbohtml.cssom import StyleSheet

    return [
        rule.selector_text
        for rule in StyleSheet(sheet).rules
        if any((rule.style.get(name) or "").lower() == value for name, value in declarations.items())
    ]


def knows_encoding(label: str) -> bool:
    """Whether `label` names an encoding of the web. A browser ignores one that does not."""
    try:
        turbohtml.parse(b"", encoding=label)
    except LookupError, ValueError:
        return False
    return True


def compiled_xpath(path: str) -> XPath:
    """`path` as a function of a node, which takes no longer in a large page than that node's content requires."""
    # For a test that starts with this axis, the parser indexes the whole page on each call. `./` keeps it from that.
    return XPath(_STRING_OR_DESCENDANT_TEST.sub(lambda found: found[1] or "./", path))


def css_string(text: str) -> str:
    """`text` as a CSS string, so that nothing in it is read as part of a selector."""
    escaped = "".join(f"\\{ord(char):x} " if char in "'\\" or not char.isprintable() else char for char in text)
    return f"'{escaped}'"


def xpath_string(text: str) -> str:
    """`text` as an XPath string, which has no escapes."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "', \"'\", '") + "')"
