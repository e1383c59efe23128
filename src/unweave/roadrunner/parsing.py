"""Parsing a page with a finished grammar (Figure 13): patterns are taken greedily, and nothing is generalised."""

from collections.abc import Sequence
from typing import NamedTuple

from unweave.core.errors import Mismatch, Problem
from unweave.roadrunner.grammar import And, Hook, PCData, Plus, Region, String, Tag, Token

type Derivation = list["str | list[Derivation]"]
"""How a region matched: a string for each #PCDATA, and for each Hook or Plus the derivations of its occurrences."""

# Enough of a page around a mismatch to find the place in its source, and little enough for one line.
_CHARACTERS_BEFORE = 50
_CHARACTERS_AFTER = 70


class Misreading(NamedTuple):
    """The furthest mismatch of a parse, shown in the grammar and in the page."""

    expected: str
    found: str


def parse(grammar: Region, tokens: Sequence[Token]) -> Derivation:
    """How `grammar` derives `tokens`. Raises Mismatch if it does not."""
    result = _Parser(tokens).parse(grammar)
    if isinstance(result, Misreading):
        raise Mismatch([Problem("mismatch", None, f"Expected {result.expected}, but found {result.found}.")])
    return result


def find_misreading(grammar: Region, tokens: Sequence[Token]) -> Misreading | None:
    """Where `tokens` leave the language of `grammar`, or None if they are in it."""
    result = _Parser(tokens).parse(grammar)
    return result if isinstance(result, Misreading) else None


def excerpt(region: Region, at: int) -> str:
    """The surroundings of node `at`, with an arrow before it."""
    before = str(And(node for node in region[max(0, at - _CHARACTERS_BEFORE) : at] if _is_shown(node)))
    after = str(And(node for node in region[at : at + _CHARACTERS_AFTER] if _is_shown(node)))
    if len(before) > _CHARACTERS_BEFORE:
        before = "…" + before[-_CHARACTERS_BEFORE:]
    if len(after) > _CHARACTERS_AFTER:
        after = after[:_CHARACTERS_AFTER] + "…"
    return f"{before} ▶ {after}".strip()


def _is_shown(node: object) -> bool:
    return not isinstance(node, Tag) or node.depth >= 0


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.furthest: tuple[int, Region, int] = (-1, (), 0)

    def parse(self, grammar: Region) -> Derivation | Misreading:
        if aligned := self.align(grammar, 0):
            derivation, end = aligned
            if end == len(self.tokens):
                return derivation
            self.note_mismatch(end, grammar, len(grammar))
        t, region, n = self.furthest
        return Misreading(excerpt(region, n), excerpt(self.tokens, t))

    def align(self, region: Region, t: int) -> tuple[Derivation, int] | None:
        derivation: Derivation = []
        for n, node in enumerate(region):
            token = self.tokens[t] if t < len(self.tokens) else None
            if isinstance(node, PCData) and isinstance(token, String | PCData) and token.attribute == node.attribute:
                derivation.append(token.value if isinstance(token, String) else str(token))
                t += 1
            elif node == token:
                t += 1
            elif isinstance(node, Hook | Plus):
                occurrences, t = self.visit(node, t)
                if not occurrences and isinstance(node, Plus):
                    return None
                derivation.append(occurrences)
            else:
                self.note_mismatch(t, region, n)
                return None
        return derivation, t

    def visit(self, node: Hook | Plus, t: int) -> tuple[list[Derivation], int]:
        occurrences = []
        while (aligned := self.align(node.body, t)) and aligned[1] > t:
            derivation, t = aligned
            occurrences.append(derivation)
            if isinstance(node, Hook):
                break
        return occurrences, t

    def note_mismatch(self, t: int, region: Region, n: int) -> None:
        if t >= self.furthest[0]:
            self.furthest = (t, region, n)
