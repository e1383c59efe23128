"""What an export has in place of unweave's libraries: the parser's nodes on lxml's tree, and plain data classes.

This module is never imported. An export carries the source of these definitions, and of the interpreter that runs on
them, so the docstrings are written for the reader of an export.
"""

import dataclasses
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Any

from lxml import etree  # type: ignore[import-untyped]
from parsel import Selector
from parsel.csstranslator import HTMLTranslator

from unweave.core.json_pages import SCRIPT_ID
from unweave.core.links import absolute
from unweave.core.rendering import render
from unweave.rules import Cut, Label, Records, Rule, Run, Thread, Visit, record_reader  # noqa: F401


class Struct:
    """The base of the rules, which makes data classes of them."""

    def __init_subclass__(cls, frozen: bool = False, kw_only: bool = False, **_: Any) -> None:
        dataclasses.dataclass(frozen=frozen, kw_only=kw_only)(cls)


def replace(struct: Any, **changes: Any) -> Any:
    return dataclasses.replace(struct, **changes)


@dataclasses.dataclass
class AutoField:
    """One key of a record. With `many` it holds a list, and with `fields` records."""

    name: str
    rule: Rule | None = None
    backup: Rule | None = None
    cut: Cut | None = None
    many: bool = False
    thread_number: str | None = None
    fields: Sequence[AutoField] = ()


def page_reader(fields: Any) -> Callable[[str, str], dict[str, Any]]:
    """A function that gives `fields` for a page's HTML and its address."""
    read = record_reader(fields)

    def read_page(html: str, url: str) -> dict[str, Any]:
        document: Any = Document(html, url)
        return read(Records([document.tree]), Visit(document))[0]

    return read_page


class Document:
    """A page in lxml's tree, but as in a browser each table has a <tbody>, and tags such as <source> hold nothing."""

    def __init__(self, html: str, url: str) -> None:
        is_json = html.lstrip("\ufeff \t\r\n").startswith(("{", "["))
        closed = "<p>" if is_json else re.sub(r"(?i)<(source|track|embed|wbr)(?:[\s/][^<>]*)?>", r"\g<0></\1>", html)
        root = Selector(closed.replace("\r\n", "\n"), type="html").root
        for row in root.xpath("//table/tr"):
            if (body := row.getprevious()) is None or body.tag != "tbody":
                row.addprevious(body := row.makeelement("tbody"))
            body.append(row)
        if is_json:
            root.append(Element("script", {"id": SCRIPT_ID}, [Text(html.removeprefix("\ufeff"))]).raw)
        tree: Any = Root(root)
        render(tree)
        self.tree = tree
        address = url or root.xpath("string(//link[@rel='canonical'][contains(@href, '://')]/@href)")
        self.base_url = absolute(root.xpath("string(//base/@href)"), address)


class Node:
    """A node of lxml's tree. There a text is the `text` of its parent or the `tail` of the element before it."""

    def __init__(self, raw: Any, part: str = "") -> None:
        self.raw, self.part = raw, part

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self.raw, self.part) == (other.raw, other.part)

    def __hash__(self) -> int:
        return hash(self.raw)

    def __iter__(self) -> Iterator[Node]:
        if self.raw.text and not self.part:
            yield Text(self.raw, "text")
        yield from with_tails(() if self.part else self.raw)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.children)

    def __getitem__(self, index: int) -> Node:
        return self.children[index]

    @property
    def children(self) -> list[Node]:
        return [*iter(self)]

    @property
    def text(self) -> str:
        return getattr(self.raw, self.part) or "" if self.part else str(self.raw.xpath("string()"))

    @property
    def parent(self) -> Node | None:
        raw = self.raw if self.part == "text" else self.raw.getparent()
        return None if raw is None else node_of(raw)

    @property
    def ancestors(self) -> Iterator[Node]:
        node = self
        while (parent := node.parent) is not None:
            yield (node := parent)

    @property
    def next_siblings(self) -> Iterator[Node]:
        if not self.part and self.raw.tail:
            yield Text(self.raw, "tail")
        yield from with_tails(self.raw if self.part == "text" else self.raw.itersiblings())

    @property
    def next_sibling(self) -> Node | None:
        return next(self.next_siblings, None)

    @property
    def previous_siblings(self) -> Iterator[Node]:
        if self.part == "text":
            return
        if self.part:
            yield node_of(self.raw)
        for raw in self.raw.itersiblings(preceding=True):
            yield from reversed([*with_tails([raw])])
        if (parent := self.raw.getparent()) is not None and parent.text:
            yield Text(parent, "text")

    def iter_elements(self, tags: Collection[str] = ()) -> Iterator[Any]:
        return map(node_of, self.raw.iterdescendants(*tags or [etree.Element]))

    def find(self) -> Element | None:
        return next(self.iter_elements(), None)

    def xpath(self, path: str) -> Any:
        found = self.raw.xpath(path, smart_strings=False)
        return [each if isinstance(each, str) else node_of(each) for each in found] if type(found) is list else found

    def select(self, css: str) -> list[Any]:
        found = css_path(css, "descendant-or-self::")(self.raw)
        return [node_of(raw) for raw in found if raw is not self.raw or type(self) is Root]

    def select_one(self, css: str) -> Element | None:
        return next(iter(self.select(css)), None)

    def __copy__(self) -> Node:
        if self.part:
            return self
        twin = deepcopy(self.raw)
        twin.tail = None
        return node_of(twin)


class Root(Node):
    """The page, which unlike lxml's root stands above <html>."""

    def iter_elements(self, tags: Collection[str] = ()) -> Iterator[Any]:
        return map(node_of, self.raw.iter(*tags or [etree.Element]))

    def xpath(self, path: str) -> Any:
        return super().xpath(f"/{path}" if path.startswith("./") else path)


class Comment(Node):
    def __iter__(self) -> Iterator[Node]:
        return iter(())

    @property
    def data(self) -> str:
        return self.raw.text or ""

    @property
    def text(self) -> str:
        return ""


class Text(Node):
    def __init__(self, raw: Any, part: str = "") -> None:
        if not part:
            raw, part, data = Element("p").raw, "text", raw
            add_text(raw, None, data)
        super().__init__(raw, part)

    @property
    def data(self) -> str:
        return self.text


class Element(Node):
    def __init__(self, tag: str, attrs: Mapping[str, str] | None = None, children: Iterable[Node] = ()) -> None:
        super().__init__(etree.HTMLParser().makeelement(tag, attrs))
        for child in children:
            self.append(child)

    @property
    def tag(self) -> str:
        return str(self.raw.tag)

    @property
    def attrs(self) -> Any:
        return self.raw.attrib

    def attr(self, name: str) -> str | None:
        return self.raw.get(name)  # type: ignore[no-any-return]

    def has_class(self, name: str) -> bool:
        return name in self.raw.get("class", "").split()

    def matches(self, css: str) -> bool:
        return bool(css_path(css, "self::")(self.raw))

    def closest(self, css: str) -> Element | None:
        return next((node for node in (self, *self.ancestors) if type(node) is Element and node.matches(css)), None)

    def append(self, node: Node) -> None:
        if node.part:
            add_text(self.raw, next(self.raw.iterchildren(reversed=True), None), node.text)
        else:
            self.raw.append(node.raw)

    def replace_with(self, text: Text) -> None:
        self.raw.tail = text.data + (self.raw.tail or "")
        self.extract()

    def extract(self) -> Element:
        if (parent := self.raw.getparent()) is not None:
            add_text(parent, self.raw.getprevious(), self.raw.tail or "")
            self.raw.tail = None
            parent.remove(self.raw)
        return self


def node_of(raw: Any) -> Node:
    node: Node = Node.__new__(Element if isinstance(raw.tag, str) else Comment)
    node.raw, node.part = raw, ""
    return node


def with_tails(raws: Iterable[Any]) -> Iterator[Node]:
    for raw in raws:
        yield node_of(raw)
        if raw.tail:
            yield Text(raw, "tail")


def add_text(parent: Any, before: Any, text: str) -> None:
    """Put `text` after the child `before`, or at the start of `parent`."""
    holder, part = (parent, "text") if before is None else (before, "tail")
    # lxml parses these characters, but will not be given them.
    setattr(holder, part, re.sub(r"[\0-\10\13-\37\ufffe\uffff]", " ", (getattr(holder, part) or "") + text))


@cache
def css_path(css: str, axis: str) -> Any:
    return etree.XPath(HTMLTranslator().css_to_xpath(css, prefix=axis))


def compiled_xpath(path: str) -> Callable[[Node], Any]:
    return lambda node: node.xpath(path)


def selectors_with(sheet: str, declarations: Mapping[str, str]) -> list[str]:
    """The selectors of the rules in a style sheet that make one of `declarations`, but not those under `@media`."""
    wanted = "|".join(rf"(?:^|;)\s*{name}\s*:\s*{value}\b" for name, value in declarations.items())
    rules = re.findall(r"([^{};]+)\{((?:[^{}]++|\{[^{}]*+\})*+)\}", re.sub(r"(?s)/\*.*?\*/", "", sheet))
    return [selector for selector, block in rules if "{" not in block and re.search(wanted, block, re.IGNORECASE)]


def _compose(root: Element) -> None:
    """Show a shadow tree before its host's children."""
    root.raw.drop_tag()


def currencies() -> Collection[str]:
    return CURRENCIES  # type: ignore[name-defined, no-any-return]  # noqa: F821


def not_needed(*_: Any) -> Any:
    raise NotImplementedError("No exported rule needed this part of unweave. Export the changed wrapper again.")


class Scanned:
    """Here each rule searches for its own label, so nothing is of this class."""


def shortcuts(rules: Iterable[Rule], in_page: bool) -> dict[str, Any]:
    return {}


XPath = Any
