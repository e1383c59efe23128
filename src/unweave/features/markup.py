"""What an element's attributes say about its purpose."""

import re
from collections.abc import Sequence
from functools import lru_cache

from unweave.core.html import Element, Node, css_string, escape_identifier
from unweave.features.words import words_for

# Attributes that authors add to say what an element is, and that outlive a change of style.
NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test-id", "data-test", "data-qa", "data-cy", "property")
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
HEADINGS = ",".join(sorted(HEADING_TAGS))
LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")
CELL_TAGS = frozenset({"td", "th"})
HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "u", "sub", "sup", "wbr"})

_ICON_ATTRIBUTES = ("icon", "data-icon", "name", "alt", "title", "aria-label", "src", "href", "xlink:href", "d")
# So much of an icon's address or outline tells it from the others.
_ICON_LENGTH = 32
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")
_DIGITS = re.compile(r"\d+")
_SERIAL = re.compile(r"(?<![a-zA-Z])[a-fA-F]*\d[\da-fA-F]*(?![a-zA-Z])|\d+")
_GENERATED = re.compile(
    r"^(css|sc|jsx|svelte|emotion|ng|astro)-|^_|[a-zA-Z]\d+[a-zA-Z]|\d{3}|[a-z][A-Z]{2}|[A-Z]{2}[a-z]"
)
_UNPRONOUNCEABLE = re.compile(r"[^aeiouy\W\d]{5}|^[^aeiouy\W\d]{3,}$")
_UTILITY = re.compile(
    r"[:\[/!]|^-?(col|span|[mp][trblxyse]?|[wh]|d|u|fs|fw|bg|gap|min|max|text|font|flex|grid|float|pull|align|justify|"
    r"items|border|rounded|shadow|leading|tracking|space|overflow|position|order|fa|glyphicon|btn|is|has|no)-"
)
LAYOUT_WORDS = words_for("layout")


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


@lru_cache(maxsize=1 << 14)
def words_in(name: str) -> tuple[str, ...]:
    """The words of a class, an id or a key, in lower case."""
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=1 << 14)
def without_numbers(text: str) -> str:
    return _DIGITS.sub("#", text)


@lru_cache(maxsize=1 << 14)
def without_serials(name: str) -> str:
    """A class or id with "#" for each counter or hexadecimal hash in it."""
    return _SERIAL.sub("#", name)


def marks_of(element: Element) -> list[str]:
    """The classes and the id of `element`."""
    return [*classes_of(element), *(element.attr("id") or "").split()]


@lru_cache(maxsize=1 << 14)
def is_generated(name: str) -> bool:
    """Whether a build tool or a counter made this class or id, so that it may change at any time."""
    words = words_in(name)
    # "kxsDvJ" has capitals as "subTitle" does, but they do not start words.
    is_scrambled = name.isalpha() and len(name) < 9 and len(words) > 1 and min(map(len, words)) < 3
    return (
        is_scrambled
        or bool(_GENERATED.search(name))
        or any(len(word) > 4 and _UNPRONOUNCEABLE.search(word) for word in words)
    )


def is_utility(name: str) -> bool:
    """Whether a class only sets a style, as those of a CSS framework do."""
    return bool(_UTILITY.search(name))


@lru_cache(maxsize=1 << 14)
def is_meaningful(name: str) -> bool:
    """Whether a class or id says what its element holds."""
    if is_generated(name) or is_utility(name):
        return False
    return any(len(word) > 2 and not word.isdigit() and word not in LAYOUT_WORDS for word in words_in(name))


def is_struck(element: Element) -> bool:
    """Whether the markup strikes `element` out, as it does a former price."""
    return element.closest("del, s, strike, [style*=line-through], [class*=line-through], [class*=strike]") is not None


def is_within(element: Element, holders: set[Element]) -> bool:
    """Whether `element` is one of `holders`, or inside one."""
    return element in holders or not holders.isdisjoint(element.ancestors)


def element_before(node: Node) -> Element | None:
    """The nearest sibling before `node` that is an element."""
    return next((other for other in node.previous_siblings if type(other) is Element), None)


def own_selector(elements: Sequence[Element]) -> str:
    """A selector of the id or the classes that all `elements` share, or ""."""
    first = elements[0]
    tag = escape_identifier(first.tag)
    if (own_id := first.attr("id")) and all(element.attr("id") == own_id for element in elements):
        return f"{tag}#{escape_identifier(own_id)}"
    shared = [name for name in classes_of(first) if all(element.has_class(name) for element in elements)]
    if not shared:
        return "h1" if tag == "h1" else ""
    return ".".join([tag, *map(escape_identifier, shared)])


def icon_selectors(element: Element) -> list[str]:
    """Selectors by which `element` is known, if it shows no text and so may be an icon."""
    if element.text.strip() and element.tag != "svg":
        return []
    found = [f".{escape_identifier(name)}" for name in classes_of(element)]
    for name in _ICON_ATTRIBUTES:
        if value := element.attr(name):
            test = "=" if len(value) <= _ICON_LENGTH else "^=" if name == "d" else "$="
            part = value[:_ICON_LENGTH] if name == "d" else value[-_ICON_LENGTH:]
            found.append(f"[{escape_identifier(name)}{test}{css_string(part)}]")
    return found


def is_former_price(element: Element) -> bool:
    """Whether the markup calls the amount in `element` one that no longer holds."""
    words = {word for mark in marks_of(element) for word in words_in(mark)}
    return is_struck(element) or not words.isdisjoint(words_for("former_price"))


def path_of(element: Element) -> tuple[tuple[str, str], ...]:
    """The tags and first classes on the way up from `element`. Later classes often tell a state."""
    way = (node for node in (element, *element.ancestors) if type(node) is Element and node.tag not in ("body", "html"))
    return tuple((node.tag, without_serials("".join(classes_of(node)[:1]))) for node in way)
