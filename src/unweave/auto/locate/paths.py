"""CSS selectors that lead from a record to some of its elements."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from unweave.auto.locate.steps import ON_RECORD, Step, class_cost, own_steps, sibling_steps, tag_of
from unweave.auto.parameters import (
    ANCHOR_RELIEF,
    BARE_TAG,
    ELEMENTS_FOR_SELECTORS,
    FEATURE,
    FROM_RECORD,
    LARGE,
    MAIN_HEADING,
    MARKED_ANCESTORS_TRIED,
    OWN_STEPS_TRIED,
    REACH,
    SMALL,
    STEP,
    TELLING,
    TINY,
    WHOLE_PAGE,
)
from unweave.core.html import Element, escape_identifier
from unweave.features.counting import commonest, glance, spread
from unweave.features.markup import classes_of
from unweave.features.memory import remembered
from unweave.rules import SELF


class Targets:
    """Elements to be selected, each in its record, and the ancestors that lead to them."""

    def __init__(self, pairs: Sequence[tuple[Any, Element]]) -> None:
        self.pairs = pairs
        self.chains = [_chain(record, element) for record, element in spread(pairs, ELEMENTS_FOR_SELECTORS)]
        self.in_page = not isinstance(pairs[0][0], Element)
        self._ancestors: list[frozenset[Any]] = [frozenset(element for _, element in pairs)]
        self._exact: dict[int, list[Step]] = {}

    @cached_property
    def levels(self) -> list[list[Element]]:
        """The elements, their parents and so on, for the most usual way down from the record."""
        tags = [tuple(element.tag for element in chain) for chain in self.chains]
        usual, _ = commonest(tags)
        chains = [chain for chain, own in zip(self.chains, tags, strict=True) if own == usual]
        return [list(dict.fromkeys(level)) for level in zip(*chains, strict=True)]

    def exact(self, level: int) -> list[Step]:
        """Steps that tell the ancestors at `level` from their siblings."""
        if level not in self._exact:
            self._exact[level] = sibling_steps(
                tuple(self.levels[level]), self._members(level).union(self.levels[level])
            )
        return self._exact[level]

    def _members(self, level: int) -> frozenset[Any]:
        while len(self._ancestors) <= level:
            self._ancestors.append(frozenset(node.parent for node in self._ancestors[-1] if node is not None))
        return self._ancestors[level]


def _chain(record: Any, element: Element) -> list[Element]:
    chain: list[Element] = []
    node: Any = element
    while type(node) is Element and node != record and (node.tag != "html" or not chain):
        chain.append(node)
        node = node.parent
    return chain


def short_selectors(targets: Targets) -> Iterator[Step]:
    """The elements by their own marks, alone or under a marked ancestor at any distance."""
    if not all(targets.chains):
        yield Step(0, SELF, ON_RECORD)
        return
    own = own_steps(tuple(chain[0] for chain in targets.chains))
    for step in own:
        is_weak_in_page = targets.in_page and step.cost >= TELLING
        yield Step(step.cost + WHOLE_PAGE if is_weak_in_page else step.cost, step.css)
    bare = next(step for step in own if step.css == tag_of([chain[0] for chain in targets.chains]))
    for anchor in _anchors(targets.chains):
        for step in dict.fromkeys([*own[:2], bare]):
            yield Step(anchor.cost + min(step.cost, BARE_TAG) / ANCHOR_RELIEF + STEP, f"{anchor.css} {step.css}")


def thread_selectors(targets: Targets) -> Iterator[Step]:
    """The elements by their first child, which comments share at any depth even where their own marks differ."""
    elements = [element for _, element in spread(targets.pairs, ELEMENTS_FOR_SELECTORS)]
    children = [child for element in elements if (child := element.find())]
    for step in own_steps(tuple(children))[:OWN_STEPS_TRIED] if children else ():
        css = f"{tag_of(elements)}:has(> {step.css})"
        yield Step(step.cost + FEATURE + LARGE, css)
        for anchor in _anchors(targets.chains):
            yield Step(step.cost + FEATURE + anchor.cost / ANCHOR_RELIEF, f"{anchor.css} {css}")


def _anchors(chains: Sequence[Sequence[Element]]) -> list[Step]:
    marks = [_marks(tuple(chain[1:])) for chain in glance(chains)]
    shared = [Step(cost, css) for css, cost in marks[0].items() if all(css in other for other in marks)]
    return sorted(shared)[:MARKED_ANCESTORS_TRIED]


@remembered
def _marks(ancestors: tuple[Element, ...]) -> dict[str, float]:
    marks: dict[str, float] = {}
    for distance, element in enumerate(ancestors):
        if element.tag == "body":
            break
        reach = REACH * distance
        if own_id := element.attr("id"):
            marks.setdefault(f"#{escape_identifier(own_id)}", class_cost(own_id) - SMALL + reach)
        for name in classes_of(element):
            marks.setdefault(f".{escape_identifier(name)}", class_cost(name) + reach)
        if element.tag in ("h1", "h2", "h3", "h4", "time", "cite", "address"):
            marks.setdefault(element.tag, (MAIN_HEADING if element.tag == "h1" else MAIN_HEADING + LARGE) + reach)
    return marks


def path_selectors(targets: Targets) -> Iterator[Step]:
    """The elements by the way down to them, from a marked ancestor or from the record."""
    levels = targets.levels
    if not levels:
        return
    for own in targets.exact(0)[:OWN_STEPS_TRIED]:
        exact = loose = own
        yield Step(own.cost + BARE_TAG + WHOLE_PAGE * targets.in_page, own.css, own.basis)
        for level in range(1, len(levels)):
            marks = own_steps(tuple(levels[level]))
            for mark in marks[:2]:
                if mark.cost < BARE_TAG or mark.css == "body" or "attribute" in mark.basis:
                    for below in dict.fromkeys([exact, loose]):
                        yield Step(mark.cost + below.cost + STEP, f"{mark.css} > {below.css}", below.basis)
                    yield Step(mark.cost + own.cost + LARGE + REACH * level, f"{mark.css} {own.css}", own.basis)
            step = targets.exact(level)[0]
            exact = Step(exact.cost + _risk(step), f"{step.css} > {exact.css}", step.basis | exact.basis)
            loose = Step(loose.cost + STEP + TINY, f"{marks[0].css} > {loose.css}", loose.basis)
        if not targets.in_page:
            yield from (
                Step(path.cost + FROM_RECORD, f"{SELF} > {path.css}", path.basis | ON_RECORD)
                for path in dict.fromkeys([exact, loose])
            )
            if len(levels) > 2:
                top = targets.exact(len(levels) - 1)[0]
                basis = top.basis | own.basis | ON_RECORD
                yield Step(top.cost + own.cost + FROM_RECORD + LARGE, f"{SELF} > {top.css} {own.css}", basis)


def _risk(step: Step) -> float:
    return STEP + step.risk
