"""The wrapper's selectors as calls of parsel, which knows less CSS and XPath than the wrapper's parser."""

import re

from unweave.rules import Rule

_STRING = re.compile(r"""'[^']*'|"[^"]*"|\\.""")
_BRACKETED = re.compile(r"\[[^][]*\]|\([^()]*\)")
_PSEUDO_CLASSES = frozenset(
    """scope root not has is where empty first-child last-child only-child first-of-type last-of-type only-of-type
    nth-child nth-last-child nth-of-type nth-last-of-type""".split()  # noqa: SIM905
)
# Those of XPath 1.0, and the operators and node tests that also stand before a bracket.
_XPATH_FUNCTIONS = frozenset(
    """last position count id local-name namespace-uri name string concat starts-with contains substring-before
    substring-after substring string-length normalize-space translate boolean not true false lang number sum floor
    ceiling round text node comment and or div mod""".split()  # noqa: SIM905
)


class NotExportable(Exception):
    """The message says why, and holds nothing from the wrapper but a word of the selector's language."""


def literal(value: object) -> str:
    """`value` as Python source. All text of a wrapper enters the code through here."""
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    written = repr(value)
    return f'"{written[1:-1]}"' if isinstance(value, str) and '"' not in value else written


def selection(scope: str, rule: Rule, scope_tag: str | None) -> str:
    """Code for the matches of `rule` in `scope`, an element with the tag `scope_tag`, or None if that is unknown."""
    select = rule.selector
    if rule.kind == "self":
        return f"SelectorList([{scope}])"
    if rule.kind != "css":
        if unknown := set(re.findall(r"([a-z][a-z-]*)\s*\(", _STRING.sub("_", select))) - _XPATH_FUNCTIONS:
            raise NotExportable(f"lxml has no XPath function {min(unknown)}()")
        return f"{scope}.xpath({literal(select)})"
    select = portable_css(select)
    # parsel's search includes the scope itself, unlike a browser's.
    outline = _outline(select)
    may_match_scope = not re.search(r"[ >+~,]|^:scope", outline) and (
        scope_tag is None or tag_of(rule) in (None, scope_tag)
    )
    return f"{scope}.css({literal(f':scope {select}' if may_match_scope and scope_tag != 'html' else select)})"


def portable_css(select: str) -> str:
    """`select` as parsel can read it. Raises NotExportable."""
    bare = re.sub(r"\[[^]]*\]", "", _STRING.sub("_", select))
    if unknown := set(re.findall(r":([a-z-]+)", bare)) - _PSEUDO_CLASSES:
        raise NotExportable(f"parsel has no :{min(unknown)}")
    if " of " in bare:
        raise NotExportable("parsel has no :nth-child(… of …)")
    # Its grammar is older than names that begin with two dashes.
    return re.sub(rf"{_STRING.pattern}|([.#])--", lambda match: f"{match[1]}\\--" if match[1] else match[0], select)


def tag_of(rule: Rule) -> str | None:
    """The tag of what a selector matches, if it names one."""
    outline = _outline(rule.selector)
    last = re.split(r"/|::" if rule.kind in ("xpath", "label") else r"[ >+~]", outline)[-1]
    match = re.match(r"[a-z][a-z0-9-]*", last)
    return match[0] if match and not re.search("[,|]", outline) else None


def _outline(select: str) -> str:
    """`select` without its strings and brackets."""
    outline, count = _STRING.sub("_", select.strip()), 1
    while count:
        outline, count = _BRACKETED.subn("", outline)
    return outline
