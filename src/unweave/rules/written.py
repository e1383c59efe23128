"""Rules from a selector as people write it: after `--select`, or as `select` in a wrapper file.

This is the only place that looks at a selector's text to see what kind it is.
"""

import re
from typing import Any

import msgspec

from unweave.core.links import LINK_ATTRIBUTES
from unweave.rules.types import SELF, TEXT, Label, Rule

_WORDS = r"""normalize-space\(\)=(?:'([^']+)'|"([^"]+)")"""
# How format 1 spelled a rule that starts at a label.
_AT_LABEL = re.compile(
    r"\.//(?P<tag>text\(\)|[a-z][a-z0-9]*)"
    r"(?:\[contains\(@class, '(?P<in_class>[\w-]+)'\)\]|(?P<innermost>\[not\(\.//(?P=tag)\)\]))?"
    rf"\[(?P<test>{_WORDS}(?: or {_WORDS})*)\](?:/(?P<path>.+))?"
)


def written_rule(selector: str) -> Rule:
    """The rule for a CSS or XPath selector, which may end as Scrapy's do."""
    start, found, attribute = selector.partition("::attr(")
    if found and attribute.endswith(")"):
        return msgspec.structs.replace(_plain_rule(start), attribute=attribute[:-1].strip("'\" "))
    return _plain_rule(selector.removesuffix("::text"))


def with_typed_rules(stored: Any) -> Any:
    """A template or a field as JSON gives it, with each `select` of a rule replaced by the keys that it stands for."""
    if isinstance(stored, list):
        return [*map(with_typed_rules, stored)]
    if not isinstance(stored, dict):
        return stored
    rules = {key: _typed(stored[key]) for key in ("rule", "backup") if key in stored}
    return stored | rules | ({"fields": with_typed_rules(stored["fields"])} if "fields" in stored else {})


def _typed(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    rule = stored | {key: _typed(stored[key]) for key in ("within", "otherwise") if key in stored}
    # A `select` that is no text, or stands beside another selector, is left for the loader to refuse.
    if isinstance(rule.get("select"), str) and rule.keys().isdisjoint(("css", "xpath", "label")):
        selected: dict[str, Any] = msgspec.to_builtins(written_rule(rule.pop("select")))
        return selected | rule
    return rule


def _is_xpath(selector: str) -> bool:
    """Unlike CSS, XPath can start with a path, a bracket or an axis."""
    return selector.startswith(("/", "./", "..", "(", "@")) or selector == "." or "::" in selector.partition("[")[0]


def _plain_rule(selector: str) -> Rule:
    selector = selector.strip()
    if not _is_xpath(selector):
        return Rule(selector or SELF, by_position=":nth-" in selector)
    attribute = selector.rpartition("/@")[2]
    link = attribute if attribute in LINK_ATTRIBUTES else ""
    if not (found := _AT_LABEL.fullmatch(selector)):
        return Rule(xpath=selector, attribute=link)
    label = Label(
        tuple(single or double for single, double in re.findall(_WORDS, found["test"])),
        TEXT if found["tag"] == "text()" else found["tag"],
        in_class=found["in_class"] or "",
        innermost=bool(found["innermost"]),
    )
    return Rule(label=label, xpath=found["path"] or "", attribute=link)
