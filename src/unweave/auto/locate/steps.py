"""The ways to describe some elements by themselves, without their ancestors. Each has a cost: its risk of failing."""

import re
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from unweave.auto.locate.costs import (
    BARE_TAG,
    CLASS,
    COLUMN,
    FEATURE,
    LARGE,
    MAIN_HEADING,
    NAMED,
    POSITION,
    SMALL,
    STEP,
    STYLE_CLASS,
    TELLING,
    TINY,
    UNEVEN,
)
from unweave.core.html import Element, css_string, css_to_xpath, escape_identifier
from unweave.features.counting import commonest, spread
from unweave.features.markup import CELL_TAGS, NAMING_ATTRIBUTES, classes_of, is_generated, is_meaningful
from unweave.features.memory import remembered

_TELLING_TAGS = {"h1": MAIN_HEADING} | dict.fromkeys(("time", "address", "cite", "h2", "h3", "h4", "article"), TELLING)
_OTHER_ATTRIBUTES = (
    "rel",
    "role",
    "name",
    "itemtype",
    "width",
    "size",
    "color",
    "colspan",
    "align",
    "valign",
    "target",
)
_PLAIN_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_DESCENDANTS_READ = 40
_RIVALS_READ = 30
_MOST_RIVALS = 200
# These keep a selector readable.
_MOST_TESTS = 4
_LONGEST_VALUE = 40


class Basis(Flag):
    """What a selector rests on, besides tags, ids and classes."""

    ATTRIBUTE = auto()
    COLUMN = auto()
    POSITION = auto()
    FROM_RECORD = auto()


_PLAIN = Basis(0)


class Step(NamedTuple):
    """A CSS selector for an element by itself, or for a path of them."""

    cost: float
    css: str
    basis: Basis = _PLAIN
    short_xpath: str = ""
    """The same step in XPath, where that can be said more briefly than a translation would."""

    @property
    def xpath(self) -> str:
        return self.short_xpath or css_to_xpath(self.css, prefix="")

    @property
    def risk(self) -> float:
        """Its cost as one step of a path. One that is named, or has no rivals, adds none."""
        return self.cost if self.cost > NAMED else 0


def tag_of(elements: Sequence[Element]) -> str:
    tag = elements[0].tag
    return escape_identifier(tag) if all(element.tag == tag for element in elements) else "*"


def class_cost(name: str) -> float:
    return CLASS if is_meaningful(name) else STYLE_CLASS + SMALL * is_generated(name)


def own_steps(elements: Sequence[Element]) -> list[Step]:
    """Selectors that match all of `elements`, the cheapest first."""
    first, tag = elements[0], tag_of(elements)
    prefix = tag.removeprefix("*")
    steps = [Step(_TELLING_TAGS.get(tag, BARE_TAG), tag)]
    for name in first.attrs:
        if name == "class" or not _PLAIN_NAME.fullmatch(name):
            continue
        values = [element.attr(name) for element in elements]
        if None not in values:
            steps += _attribute_steps(prefix, name, [value or "" for value in values])
    shared = [name for name in classes_of(first) if all(element.has_class(name) for element in elements)]
    # Of two classes, the later and longer one is usually the more specific.
    steps += (
        Step(class_cost(name) - len(name) / 1000, f"{prefix}.{escape_identifier(name)}", _PLAIN, _by_class(tag, name))
        for name in shared
    )
    if len(shared) > 1:
        steps.append(
            Step(
                min(map(class_cost, shared)) + LARGE, ".".join([prefix, *map(escape_identifier, shared[:_MOST_TESTS])])
            )
        )
    return sorted(steps)


def _by_class(tag: str, name: str) -> str:
    is_plain = _PLAIN_NAME.fullmatch(tag) and escape_identifier(name) == name
    return f"{tag}[contains(concat(' ', @class, ' '), ' {name} ')]" if is_plain else ""


def _attribute_steps(tag: str, name: str, values: list[str]) -> Iterator[Step]:
    value = values[0]
    is_same = len(set(values)) == 1
    if name == "id" and is_same and value:
        # On one sample alone, a number in an id may belong to that page.
        is_doubtful = is_generated(value) or (len(values) == 1 and any(map(str.isdigit, value)))
        yield Step(STYLE_CLASS if is_doubtful else NAMED, f"{tag}#{escape_identifier(value)}")
    elif name in ("id", "href") or (name in NAMING_ATTRIBUTES and not is_same):
        start = re.match(r"\D*" if name != "href" else r"(?:[^?#\d]*[/?=])?", commonprefix(values))
        if start and len(start[0]) > 2 and len(values) > 1 and not re.fullmatch(r"https?://", start[0]):
            yield Step(
                TELLING if name != "href" else FEATURE + SMALL,
                f"{tag}[{name}^={css_string(start[0])}]",
                Basis.ATTRIBUTE,
            )
        elif name == "href":
            yield Step(BARE_TAG + TINY, f"{tag}[href]", Basis.ATTRIBUTE)
    elif is_same and name in NAMING_ATTRIBUTES:
        yield Step(NAMED, f"{tag}[{name}={css_string(value)}]", Basis.ATTRIBUTE)
    elif (
        is_same
        and len(value) < _LONGEST_VALUE
        and len(values) > 1
        and (name in _OTHER_ATTRIBUTES or name.startswith("data-"))
    ):
        is_telling = name.startswith("data-") and is_meaningful(value)
        yield Step(TELLING if is_telling else FEATURE + LARGE, f"{tag}[{name}={css_string(value)}]", Basis.ATTRIBUTE)
    elif name.startswith("data-") and not is_same:
        yield Step(STYLE_CLASS, f"{tag}[{name}]", Basis.ATTRIBUTE)


@remembered
def sibling_steps(elements: tuple[Element, ...], members: frozenset[Element]) -> list[Step]:
    """Selectors that tell `elements` from their siblings, the cheapest first. `members` are all of their slot."""
    steps = own_steps(elements)
    parents = list(dict.fromkeys(filter(None, (element.parent for element in elements))))
    kin = [child for parent in parents for child in parent.select(f":scope > {tag_of(elements)}")]
    rivals = spread([child for child in kin if child not in members], _MOST_RIVALS)
    if not rivals:
        # Nothing is to be told apart, so nothing is at risk.
        return [step._replace(cost=LARGE * min(step.cost / BARE_TAG, 1)) for step in steps]
    exact = [step for step in steps if not any(rival.matches(step.css) for rival in rivals)]
    if not exact or exact[0].cost > CLASS:
        base = next(step for step in steps if Basis.ATTRIBUTE not in step.basis)
        close = [rival for rival in rivals if rival.matches(base.css)][:_RIVALS_READ]
        exact += (Step(cost, base.css + test) for cost, test in _distinctions(elements, close))
        exact += _positions(elements, members)
    return sorted(exact) or [steps[0]._replace(cost=POSITION)]


@remembered
def _features(element: Element) -> dict[str, float]:
    found: dict[str, float] = {}
    for inner in islice(element.iter_elements(), _DESCENDANTS_READ):
        tag = escape_identifier(inner.tag)
        found.setdefault(tag, STEP)
        if inner.parent == element:
            found.setdefault(f"> {tag}", 2 * TINY)
        for name in classes_of(inner):
            found.setdefault(f".{escape_identifier(name)}", 0 if is_meaningful(name) else SMALL)
    if element.tag == "tr":
        for column in range(2, min(len(element.select(":scope > td")), _MOST_TESTS) + 1):
            found[f"> td:nth-child({column})"] = TINY
    return found


def _distinctions(elements: Sequence[Element], rivals: Sequence[Element]) -> Iterator[tuple[float, str]]:
    """Tests of what an element holds that pass all of `elements` and fail `rivals`, or most of them."""
    if not rivals:
        return
    own, theirs = [_features(element) for element in elements], [_features(rival) for rival in rivals]
    tests: dict[str, float] = {}
    for feature, cost in own[0].items():
        if all(feature in other for other in own) and any(feature not in other for other in theirs):
            tests[f":has({feature})"] = cost
    for rival, features in zip(rivals[:_MOST_TESTS], theirs, strict=False):
        for name in classes_of(rival):
            if not any(element.has_class(name) for element in elements):
                tests[f":not(.{escape_identifier(name)})"] = -LARGE
        for feature, cost in features.items():
            if not any(feature in other for other in own):
                tests[f":not(:has({feature}))"] = cost + SMALL
    failing = {test: frozenset(rival for rival in rivals if not rival.matches(test)) for test in tests}
    ranked = sorted(tests, key=lambda test: (-len(failing[test]), tests[test]))
    if not ranked:
        return
    best = ranked[0]
    if len(failing[best]) == len(rivals):
        yield from ((FEATURE + tests[test], test) for test in ranked[:2] if failing[test] == failing[best])
        return
    second = max(ranked, key=lambda test: len(failing[test] - failing[best]))
    both = best + second if failing[second] - failing[best] else best
    yield FEATURE + LARGE + FEATURE * (len(failing[best] | failing[second]) < len(rivals)), both


def _positions(elements: Sequence[Element], members: frozenset[Element]) -> Iterator[Step]:
    tag = tag_of(elements)
    is_cell = tag in CELL_TAGS
    kind = "child" if is_cell or tag == "*" else "of-type"
    basis = Basis.COLUMN if is_cell else Basis.POSITION
    places, from_end, counts = [], [], []
    for element in elements:
        kin = element.parent.select(f":scope > {tag if kind == 'of-type' else '*'}") if element.parent else [element]
        mine = [place for place, child in enumerate(kin) if child in members]
        places.append(mine[0] + 1)
        from_end.append(len(kin) - mine[-1])
        counts.append(len(mine))
    (place, share), (last, last_share) = commonest(places), commonest(from_end)
    if max(counts) > 1:
        tests = "".join(f":{nth}-{kind}(n+{n})" for nth, n in (("nth", place), ("nth-last", last)) if n > 1)
        if tests:
            yield Step(POSITION - LARGE + UNEVEN * (2 - share - last_share), tag + tests, basis)
        return
    # Nothing that is added further down moves the first of its kind.
    cost = COLUMN if is_cell else FEATURE if place == 1 else POSITION
    xpath = f"{'*' if kind == 'child' else tag}[{place}]" if tag.isalnum() else ""
    yield Step(cost + UNEVEN * (1 - share), f"{tag}:nth-{kind}({place})", basis, xpath)
    if last_share > share:
        yield Step(POSITION + UNEVEN * (1 - last_share), f"{tag}:nth-last-{kind}({last})", basis)
