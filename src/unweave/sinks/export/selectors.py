"""The wrapper's selectors for parsel, which knows less CSS and XPath than the wrapper's parser."""

import re

from msgspec.structs import replace

from unweave.rules import Rule

_STRING = re.compile(r"""'[^']*'|"[^"]*"|\\.""")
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


def portable(rule: Rule | None) -> Rule | None:
    """`rule` with selectors that parsel can read. Raises NotExportable."""
    if rule is None:
        return None
    if rule.read == "markdown":
        raise NotExportable("parsel cannot write Markdown")
    if unknown := set(re.findall(r"([a-z][a-z-]*)\s*\(", _STRING.sub("_", rule.xpath))) - _XPATH_FUNCTIONS:
        raise NotExportable(f"lxml has no XPath function {min(unknown)}()")
    return replace(
        rule,
        css=_portable_css(rule.css),
        stop=_portable_css(rule.stop),
        by_position=False,
        within=portable(rule.within),
        otherwise=portable(rule.otherwise),
    )


def _portable_css(css: str) -> str:
    bare = re.sub(r"\[[^]]*\]", "", _STRING.sub("_", css))
    if unknown := set(re.findall(r":([a-z-]+)", bare)) - _PSEUDO_CLASSES:
        raise NotExportable(f"parsel has no :{min(unknown)}")
    if " of " in bare:
        raise NotExportable("parsel has no :nth-child(… of …)")
    # Its grammar is older than names that begin with two dashes.
    return re.sub(rf"{_STRING.pattern}|([.#])--", lambda match: f"{match[1]}\\--" if match[1] else match[0], css)
