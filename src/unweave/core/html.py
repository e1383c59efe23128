"""The HTML parser. It is young, so no other module imports it."""

import re
from functools import cached_property

import turbohtml
from turbohtml import Comment, Element, Node, Text, XPath
from turbohtml.convert import css_to_xpath
from turbohtml.query import escape_identifier

from unweave.core.links import absolute
from unweave.core.page import Page

__all__ = ["Comment", "Document", "Element", "Node", "Text", "XPath", "css_to_xpath", "escape_identifier"]

# glibc hands a freed tree's memory back to the system, and faulting it in again can take as long as parsing does.
# It keeps twice the largest block that it has seen freed (mallopt(3)), so it is shown one, which is never touched.
_SPARE_BYTES = 24_000_000
bytes(_SPARE_BYTES)

_STRING_OR_DESCENDANT_TEST = re.compile(r"""('[^']*'|"[^"]*")|(?<=[\[(])(?=descendant::)""")


class Document:
    """A page with its tree, which is built on first use."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def tree(self) -> turbohtml.Document:
        """The tree that a browser builds. Methods share it, so none may change it."""
        return turbohtml.parse(
            self.page.content,
            encoding=self.page.encoding,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,
        )

    @cached_property
    def source_text(self) -> str:
        """The page's source, decoded but not parsed."""
        from turbohtml.detect import detect  # Only one method reads source, so the others do not load this.

        content = self.page.content
        if isinstance(content, str):
            return content
        return content.decode(self.page.encoding or detect(content).codec or "ascii", "replace")

    @cached_property
    def base_url(self) -> str:
        """The address that links are relative to, or "" where it is unknown."""
        address = self.page.url
        if not address and (canonical := self.tree.select_one("link[rel=canonical][href*='://']")):
            address = canonical.attr("href")
        base = self.tree.select_one("base[href]")
        return absolute(base.attr("href") or "" if base else "", address or "")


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
