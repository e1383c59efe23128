"""Algorithm match and its operators addPCDATA, addPlus and addHook (sections 6 and 7).

The code reads from left to right. To match from right to left it mirrors both regions, and then the result.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from unweave.core.errors import LearnError
from unweave.roadrunner import squares
from unweave.roadrunner.grammar import And, Hook, Node, PCData, Plus, Region, Tag, Token, char_sample, mirror, same_kind
from unweave.roadrunner.parsing import excerpt, find_misreading

# A prefix mark-up language needs only the first candidate square. Further ones find records of several siblings.
_MOST_CANDIDATES = 6
# Inside the class no internal matching fails, so limiting the tokens spent on failures only ends hopeless cases.
_WASTE_PER_TOKEN = 40
# Keeps the recursion, which follows the nesting of lists and optionals, far from the interpreter's limit.
_DEEPEST_RECURSION = 100
# Outside the class a later sample can widen a pattern that then misreads an earlier one, which is matched again.
_MOST_ROUNDS = 3
# Wraps both regions of a matching, so that a mismatch at either end is one between two tokens like any other.
_BOUNDARY = Tag("", depth=-1)


class NoCommonGrammar(LearnError):
    """No operator solves a mismatch. `expected` shows it in the wrapper, and `found` in sample number `index`."""

    def __init__(self, index: int, expected: str, found: str) -> None:
        super().__init__(index, expected, found)
        self.index, self.expected, self.found = index, expected, found

    def __str__(self) -> str:
        return f"No operator solves the mismatch between {self.expected} and, in sample {self.index}, {self.found}"


def match(samples: Iterable[Region], *, backward: bool = False) -> And:
    """The least expression that covers all `samples`, each a list of tokens or an expression itself.

    For a rich set of instances of a type, under a prefix mark-up encoding, it is the type's encoding (Theorem 8.1).
    Raises NoCommonGrammar where the samples are outside that class and the operators cannot reconcile them.
    """
    regions = [mirror(sample) if backward else And(sample) for sample in samples]
    if not regions:
        raise ValueError("match needs at least one sample")
    wrapper = regions[0]
    unmatched = list(range(1, len(regions)))
    for _ in range(_MOST_ROUNDS):
        for index in unmatched:
            wrapper = _match_sample(wrapper, regions[index], index, backward)
        misreadings = {
            index: misreading
            for index, region in enumerate(regions)
            for sample in char_sample(region)
            if (misreading := find_misreading(wrapper, sample))
        }
        if not (unmatched := list(misreadings)):
            return mirror(wrapper) if backward else wrapper
    raise NoCommonGrammar(unmatched[0], *misreadings[unmatched[0]])


def _match_sample(wrapper: And, sample: And, index: int, backward: bool) -> And:
    search = _Search(_WASTE_PER_TOKEN * (len(wrapper) + len(sample)))
    result = search.match(wrapper, sample)
    if result is None:
        raise NoCommonGrammar(index, *search.unsolved.show(backward))
    return result


@dataclass(slots=True)
class _Mismatch:
    """The paper's (w, s, (n, t)): node `n` of `wrapper` does not accept token `t` of `sample`.

    `done` is the wrapper before `n`, as far as it has been generalised.
    """

    done: list[Node]
    wrapper: Region
    n: int
    sample: Sequence[Token]
    t: int

    def show(self, backward: bool) -> tuple[str, str]:
        sides = [(self.wrapper, self.n), (self.sample, self.t)]
        if backward:
            sides = [(mirror(region), len(region) - at) for region, at in sides]
        return excerpt(*sides[0]), excerpt(*sides[1])


@dataclass(slots=True)
class _Step:
    """What an operator does: `node` replaces all of `done` after the first `kept`, and parsing resumes at (n, t)."""

    kept: int
    node: Node
    n: int
    t: int


@dataclass
class _Search:
    """The search for one wrapper through the state spaces of Figure 9. It never takes back an operator."""

    allowed_waste: int
    recursion: int = 0
    internal: int = 0
    unsolved: _Mismatch = field(default_factory=lambda: _Mismatch([], (), 0, (), 0))
    """The furthest external mismatch that no operator solved."""

    def match(self, wrapper: Region, other: Region) -> And | None:
        """match (Figure 12): `wrapper`, generalised until it covers `other`."""
        result: Region = (_BOUNDARY, *wrapper, _BOUNDARY.partner())
        for sample in char_sample(other):
            solved = self.solve_mismatches(result, (_BOUNDARY, *sample, _BOUNDARY.partner()), 0)
            if solved is None:
                return None
            result = solved[0]
        return And(result[1:-1])

    def solve_mismatches(self, wrapper: Region, sample: Sequence[Token], start: int) -> tuple[And, int] | None:
        """solveMismatches: `wrapper` generalised to parse `sample` from `start`, and where the parse ended.

        The paper parses again from the start after each operator. Resuming in place gives the same result.
        """
        if self.recursion >= _DEEPEST_RECURSION:
            return None
        self.recursion += 1
        done: list[Node] = []
        n, t = 0, start
        while n < len(wrapper):
            node, token = wrapper[n], sample[t]
            if isinstance(node, Hook | Plus):
                visited, end = self.visit(node, sample, t)
                if end > t or isinstance(node, Hook):
                    done.append(visited)
                    n, t = n + 1, end
                    continue
            elif same_kind(node, token):
                done.append(node if isinstance(node, Tag) or node == token else PCData(node.attribute))  # addPCDATA
                n, t = n + 1, t + 1
                continue
            mismatch = _Mismatch(done, wrapper, n, sample, t)
            step = self.apply_operator(mismatch)
            if step is None:
                self.allowed_waste -= t - start
                if not self.internal and t > self.unsolved.t:
                    self.unsolved = mismatch
                break
            done[step.kept :] = [step.node]
            n, t = step.n, step.t
        self.recursion -= 1
        return (And(done), t) if n == len(wrapper) else None

    def visit(self, node: Hook | Plus, sample: Sequence[Token], t: int) -> tuple[Hook | Plus, int]:
        """Parse the occurrences of a pattern from `t` on, and solve the mismatches inside them."""
        body = node.body
        while self.allowed_waste > 0 and squares.can_begin(body, sample[t]):
            solved = self.solve_mismatches(body, sample, t)
            if solved is None or solved[1] == t:
                break
            body, t = solved
            if isinstance(node, Hook):
                break
        return type(node)(body), t

    def apply_operator(self, m: _Mismatch) -> _Step | None:
        """applyOperator for a schema mismatch: the first of addPlus and addHook that is defined, on either side.

        An iterator after which the parsing cannot resume is the last resort. In the class there is no such iterator.
        """
        if self.allowed_waste <= 0:
            return None
        last_resort = None
        for on_wrapper in (True, False):
            for step in self.add_plus(m, on_wrapper):
                if step.n == len(m.wrapper) or squares.can_begin(m.wrapper, m.sample[step.t], step.n):
                    return step
                last_resort = last_resort or step
        return _add_hook_on_wrapper(m) or _add_hook_on_sample(m) or last_resort

    def add_plus(self, m: _Mismatch, on_wrapper: bool) -> Iterator[_Step]:
        """addPlus (Figure 11): a step for each candidate square that repeats what precedes the mismatch."""
        side, start = (m.wrapper, m.n) if on_wrapper else (m.sample, m.t)
        # Square location by delimiter search.
        delimiter = squares.last_delimiter(m.sample, m.t)
        if not delimiter:
            return
        for end in islice(squares.plus_square_ends(side, start, delimiter), _MOST_CANDIDATES):
            # Candidate square evaluation, and matching leftward.
            square, kept = self.match_leftward(side[start:end], m.done)
            if kept < len(m.done):
                square, last = self.match_rightward(square, side, end, delimiter)
                # Wrapper generalisation.
                yield _Step(kept, Plus(square), last, m.t) if on_wrapper else _Step(kept, Plus(square), m.n, last)

    def match_leftward(self, candidate: Region, done: Region) -> tuple[And, int]:
        """`candidate` matched backward with its occurrences at the end of `done`, and where the first one starts."""
        delimiter = squares.first_delimiter(candidate)
        square, end = mirror(candidate), len(done)
        while end and squares.end_alike(done[end - 1], candidate[-1]):
            starts = islice(squares.plus_square_starts(done, end, delimiter), _MOST_CANDIDATES)
            found = self.match_first(square, (mirror(done[start:end]) for start in starts))
            if found is None:
                break
            square, end = found[0], end - found[1]
        return mirror(square), end

    def match_rightward(self, square: And, side: Region, start: int, delimiter: Region) -> tuple[And, int]:
        """`square` matched with its occurrences from `start` on, and where the last one ends."""
        while start < len(side) and squares.begin_alike(side[start], square[0]):
            ends = islice(squares.plus_square_ends(side, start, delimiter), _MOST_CANDIDATES)
            found = self.match_first(square, (side[start:end] for end in ends))
            if found is None:
                break
            square, start = found[0], start + found[1]
        return square, start

    def match_first(self, square: And, occurrences: Iterable[Region]) -> tuple[And, int] | None:
        """The internal matching (section 6.2) with the first of `occurrences` that fits, and that one's length."""
        for occurrence in occurrences:
            if self.allowed_waste <= 0:
                break
            self.internal += 1
            result = self.match(square, occurrence)
            self.internal -= 1
            if result is not None:
                return result, len(occurrence)
            self.allowed_waste -= len(square) + len(occurrence)
        return None


def _add_hook_on_wrapper(m: _Mismatch) -> _Step | None:
    """addHook (Figure 10) for a pattern that the sample lacks."""
    end = squares.hook_square_end(m.wrapper, m.n, m.sample[m.t])
    return None if end is None else _hook(m, m.wrapper[m.n : end], end, m.t)


def _add_hook_on_sample(m: _Mismatch) -> _Step | None:
    """addHook for a pattern that the wrapper lacks."""
    end = squares.hook_square_end(m.sample, m.t, m.wrapper[m.n])
    return None if end is None else _hook(m, m.sample[m.t : end], m.n, end)


def _hook(m: _Mismatch, square: Region, n: int, t: int) -> _Step | None:
    return _Step(len(m.done), Hook(And(square)), n, t) if squares.check_square(square, m.sample[m.t - 1]) else None
