"""The ways to describe some elements by themselves, without their ancestors. Each has a cost: its risk of failing."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from os.path import commonprefix
from typing import Literal, NamedTuple

from unweave.auto.parameters import (
    BARE_TAG,
    CLASS,
    COLUMN,
    FEATURE,
    FEATURES_READ,
    HALF,
    LARGE,
    LONGEST_SELECTOR_VALUE,
    MAIN_HEADING,
    MOST_SELECTOR_TESTS,
    MOST_SIBLING_RIVALS,
    NAMED,
    PER_LETTER,
    POSITION,
    RIVALS_COMPARED,
    SMALL,
    STEP,
    STYLE_CLASS,
    TELLING,
    TINY,
    UNEVEN,
)
from unweave.core.html import Element, Node, css_string, css_to_xpath, escape_identifier
from unweave.features.counting import commonest, spread
from unweave.features.markup import (
    CELL_TAGS,
    NAMING_ATTRIBUTES,
    classes_of,
    icon_selectors,
    is_generated,
    is_meaningful,
)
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
_STRUCK = "line-through"
_PLAIN_NAME = re.compile(r"[a-z][a-z0-9_-]*")


type Basis = frozenset[Literal["attribute", "column", "position", "record"]]
"""What a selector rests on, besides tags, ids and classes. "record" is the way down from the record."""
PLAIN: Basis = frozenset()
ON_ATTRIBUTE: Basis = frozenset({"attribute"})
ON_RECORD: Basis = frozenset({"record"})


class Step(NamedTuple):
    """A CSS selector for an element by itself, or for a path of them."""

    cost: float
    css: str
    basis: Basis = PLAIN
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
    if is_meaningful(name):
        return CLASS
    return STYLE_CLASS + SMALL if is_generated(name) else STYLE_CLASS


@remembered
def own_steps(elements: tuple[Element, ...]) -> list[Step]:
    """Selectors that match all of `elements`, the cheapest first."""
    first, tag = elements[0], tag_of(elements)
    prefix = tag.removeprefix("*")
    steps = [Step(_TELLING_TAGS.get(tag, BARE_TAG), tag, PLAIN, tag if _PLAIN_NAME.fullmatch(tag) else "")]
    for name in first.attrs:
        if name == "class" or not _PLAIN_NAME.fullmatch(name):
            continue
        values = [element.attr(name) for element in elements]
        if None not in values:
            steps += _attribute_steps(prefix, name, [value or "" for value in values])
    shared = [name for name in classes_of(first) if all(element.has_class(name) for element in elements)]
    steps += (
        Step(_cost_among(name, shared), f"{prefix}.{escape_identifier(name)}", PLAIN, _by_class(tag, name))
        for name in shared
    )
    if len(shared) > 1:
        steps.append(
            Step(
                min(map(class_cost, shared)) + LARGE,
                ".".join([prefix, *map(escape_identifier, shared[:MOST_SELECTOR_TESTS])]),
            )
        )
    return sorted(steps)


def _cost_among(name: str, classes: Sequence[str]) -> float:
    """Of two classes the longer is usually the more specific, but `price--low` beside `price` is a passing state."""
    is_modifier = any(name.startswith(other) and name[len(other) :].startswith(("-", "_")) for other in classes)
    return class_cost(name) + (TINY if is_modifier else -len(name) * PER_LETTER)


def _by_class(tag: str, name: str) -> str:
    is_plain = _PLAIN_NAME.fullmatch(tag) and escape_identifier(name) == name
    return f"{tag}[contains(concat(' ', @class, ' '), ' {name} ')]" if is_plain else ""


def _attribute_steps(tag: str, name: str, values: list[str]) -> Iterator[Step]:
    """The selector that tests the attribute `name`, if it is one that selectors may use."""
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
                ON_ATTRIBUTE,
            )
        elif name == "href":
            yield Step(BARE_TAG + TINY, f"{tag}[href]", ON_ATTRIBUTE)
    elif name == "style" and all(_STRUCK in each for each in values):
        yield Step(TELLING, f"{tag}[style*={_STRUCK}]", ON_ATTRIBUTE)
    elif is_same and name in NAMING_ATTRIBUTES:
        yield Step(NAMED, f"{tag}[{name}={css_string(value)}]", ON_ATTRIBUTE)
    elif (
        is_same
        and len(value) < LONGEST_SELECTOR_VALUE
        and len(values) > 1
        and (name in _OTHER_ATTRIBUTES or name.startswith("data-"))
    ):
        is_telling = name.startswith("data-") and is_meaningful(value)
        yield Step(TELLING if is_telling else FEATURE + LARGE, f"{tag}[{name}={css_string(value)}]", ON_ATTRIBUTE)
    elif name.startswith("data-") and not is_same:
        yield Step(STYLE_CLASS, f"{tag}[{name}]", ON_ATTRIBUTE)


@remembered
def sibling_steps(elements: tuple[Element, ...], members: frozenset[Element]) -> list[Step]:
    """Selectors that tell `elements` from their siblings, the cheapest first. `members` are all of their slot."""
    steps = own_steps(elements)
    parents = list(dict.fromkeys(filter(None, (element.parent for element in elements))))
    tag = tag_of(elements)
    rivals = spread([rival for parent in parents for rival in _rivals_in(parent, tag, members)], MOST_SIBLING_RIVALS)
    if not rivals:
        # Nothing is to be told apart, so nothing is at risk.
        return [step._replace(cost=LARGE * min(step.cost / BARE_TAG, 1)) for step in steps]
    exact = [step for step in steps if not any(rival.matches(step.css) for rival in rivals)]
    if not exact or exact[0].cost > CLASS:
        base = next(step for step in steps if "attribute" not in step.basis)
        close = [rival for rival in rivals if rival.matches(base.css)][:RIVALS_COMPARED]
        exact += (Step(cost, base.css + test) for cost, test in _distinctions(elements, close))
        exact += _positions(elements, members)
    return sorted(exact) or [steps[0]._replace(cost=POSITION)]


@remembered
def _children(parent: Node, tag: str) -> dict[Element, int]:
    """The children of `parent` with this tag, each with its place among them, from 1."""
    return {child: place for place, child in enumerate(parent.select(f":scope > {tag}"), 1)}


@remembered
def _some_children(parent: Node, tag: str) -> Sequence[Element]:
    return spread([*_children(parent, tag)], MOST_SIBLING_RIVALS)


def _rivals_in(parent: Node, tag: str, members: frozenset[Element]) -> list[Element]:
    """Each cell of a wide table has all others as rivals, and some will do. A long list has few, and all count."""
    some = [child for child in _some_children(parent, tag) if child not in members]
    is_enough = len(some) > HALF * MOST_SIBLING_RIVALS
    return some if is_enough else [child for child in _children(parent, tag) if child not in members]


@remembered
def _features(element: Element) -> dict[str, float]:
    found: dict[str, float] = {}
    for inner in islice(element.iter_elements(), FEATURES_READ):
        tag = escape_identifier(inner.tag)
        found.setdefault(tag, STEP)
        if inner.parent == element:
            found.setdefault(f"> {tag}", 2 * TINY)
        for name in classes_of(inner):
            found.setdefault(f".{escape_identifier(name)}", 0 if is_meaningful(name) else SMALL)
        for name in NAMING_ATTRIBUTES:
            if value := inner.attr(name):
                found.setdefault(f"[{name}={css_string(value)}]", 0)
        for icon in icon_selectors(inner):
            found.setdefault(icon, SMALL)
    if element.tag == "tr":
        for column in range(2, min(len(element.select(":scope > td")), MOST_SELECTOR_TESTS) + 1):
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
    for rival, features in zip(rivals[:MOST_SELECTOR_TESTS], theirs, strict=False):
        for name in classes_of(rival):
            if not any(element.has_class(name) for element in elements):
                tests[f":not(.{escape_identifier(name)})"] = -LARGE
        if _STRUCK in (rival.attr("style") or ""):
            tests[f":not([style*={_STRUCK}])"] = -LARGE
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
    fails_all = len(failing[best] | failing[second]) >= len(rivals)
    yield FEATURE + LARGE if fails_all else FEATURE + LARGE + FEATURE, both


def _positions(elements: Sequence[Element], members: frozenset[Element]) -> Iterator[Step]:
    tag = tag_of(elements)
    is_cell = tag in CELL_TAGS
    kind = "child" if is_cell or tag == "*" else "of-type"
    basis: Basis = frozenset({"column" if is_cell else "position"})
    places, from_end, counts = [], [], []
    for element in elements:
        kin = _children(element.parent, tag if kind == "of-type" else "*") if element.parent else {element: 1}
        mine = sorted(kin[member] for member in kin.keys() & members)
        places.append(mine[0])
        from_end.append(len(kin) + 1 - mine[-1])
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
    if not is_cell and share == 1:
        # Where a value is missing, these keep its neighbour from moving into its place.
        guards = [f":nth-last-{kind}({last})"] if last_share == 1 else []
        guards += [f":not(:last-{kind})"] if min(from_end) > 1 and not guards else []
        yield from (Step(cost + TINY, f"{tag}:nth-{kind}({place}){guard}", basis) for guard in guards)
    if last_share > share:
        yield Step(POSITION + UNEVEN * (1 - last_share), f"{tag}:nth-last-{kind}({last})", basis)
