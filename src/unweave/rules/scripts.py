"""The rules that lead to the bodies of data in a page's scripts."""

import re
from collections.abc import Container

from msgspec.structs import replace

from unweave.core.html import css_string, xpath_string
from unweave.rules.embedded import ROOT_STEP, TYPE_STEP, objects_of_program, type_of
from unweave.rules.payloads import FLIGHT_CALL
from unweave.rules.reading import Place, json_ld_in
from unweave.rules.types import JSON_LD, JSON_PAGE, Rule

_PROGRAMS = "script:not([src]):is(:not([type]), [type=''], [type*=script], [type=module])"
# A shorter name is a minifier's, and changes with each build.
_SHORTEST_NAME = 3


def script_rules(root: Place, passed_over: Container[str] = ()) -> list[Rule]:
    """A rule for each body of data in the scripts under `root`, but for the programs whose text is `passed_over`."""
    if root.select_one(JSON_PAGE):
        return [Rule(JSON_PAGE, json=(ROOT_STEP,))]
    rules = [Rule(JSON_LD, json=(TYPE_STEP + type_of(item),)) for item in json_ld_in(root)]
    for script in root.select(f"script[type*=json]:not({JSON_LD})"):
        stem, *digits = re.split(r"\d", script.attr("id") or "", maxsplit=1)
        own = (
            f"[id{'^=' if digits else '='}{css_string(stem)}]" if stem else f"[type={css_string(script.attr('type'))}]"
        )
        rules.append(Rule(f"script{own}", json=(ROOT_STEP,)))
    for script in root.select(_PROGRAMS):
        text = script.text
        if FLIGHT_CALL in text:
            rules.append(_in_scripts_with(FLIGHT_CALL, ROOT_STEP))
        elif "{" in text and text not in passed_over:
            names = (name for name in objects_of_program(text) if len(name) >= _SHORTEST_NAME)
            rules += (_in_scripts_with(_as_assigned(name, text), name) for name in names)
    return list(dict.fromkeys(rules))


def extended(rule: Rule, *steps: str | int) -> Rule:
    """`rule`, going on by `steps`."""
    path = tuple(step for step in (*rule.json, *steps) if step != ROOT_STEP)
    return replace(rule, json=path or (ROOT_STEP,))


def _as_assigned(name: str, script: str) -> str:
    """`name` with the sign after it, so that scripts which only use the name need not be read."""
    found = re.search(rf"""{re.escape(name)}(?:["']\])?(?: ?=(?!=)|\()""", script)
    return found[0] if found else name


def _in_scripts_with(words: str, step: str) -> Rule:
    return Rule(xpath=f".//script[contains(., {xpath_string(words)})]", json=(step,))
