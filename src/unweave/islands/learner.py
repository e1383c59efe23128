"""A learner for finite delimiter languages. The paper shows that one can exist, but gives none.

Each delimiter gets its candidates from its own subproblem. Marks alone seldom decide among them, so a search then
changes one delimiter at a time, towards the consistent wrapper that finds most tuples like the marked ones.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from unweave.core.errors import LearnError
from unweave.islands.marked import MarkedDocument, MarkedText
from unweave.islands.scanning import Island, heads
from unweave.islands.search import Judge, Search
from unweave.islands.skipping import Path, find_paths
from unweave.islands.wrappers import IslandWrapper


class Inconsistent(LearnError):
    """No wrapper was found that agrees with the marks. The best one gets `value` wrong, in example number `index`.

    That value begins at the offset `start`.
    """

    def __init__(self, index: int, value: str, start: int = 0) -> None:
        super().__init__(index, value, start)
        self.index, self.value, self.start = index, value, start

    def __str__(self) -> str:
        return f"No delimiters agree with all the marks: {self.value!r} in example {self.index} stands in the way."


class Learner:
    """The paper's WIM. It takes examples one at a time, and keeps its guess until one of them contradicts it.

    `unmarked` texts of the same kind help it to generalise. With `is_html`, it prefers delimiters of whole tags.
    """

    def __init__(self, unmarked: Iterable[str] = (), *, is_html: bool = False) -> None:
        self.guess: IslandWrapper | None = None
        self._examples: list[MarkedText] = []
        self._unmarked = list(unmarked)
        self._is_html = is_html

    def add(self, example: MarkedText | MarkedDocument) -> IslandWrapper | None:
        """The guess after `example`, or None while some island has no marked value.

        Raises Inconsistent, and forgets the example, if no wrapper agrees with it and the earlier ones.
        """
        marked = example.as_text() if isinstance(example, MarkedDocument) else example
        examples = [*self._examples, marked]
        if _shows_every_island(examples) and (not self.guess or any(marked.errors([*self.guess.spans(marked.text)]))):
            self.guess = induce(examples, self._unmarked, is_html=self._is_html)
        self._examples = examples
        return self.guess


def induce(
    examples: Sequence[MarkedText], unmarked: Sequence[str] = (), *, is_html: bool = False, first_only: bool = False
) -> IslandWrapper:
    """A wrapper that agrees with all `examples`. Raises Inconsistent if it finds none.

    With `first_only`, only the first tuple of each text counts.
    """
    width = _width(examples)
    if not _shows_every_island(examples):
        raise LearnError("Every island needs at least one marked value.")
    for number, example in enumerate(examples):
        ends = {end for _, _, (_, end) in example.marks()}
        if touching := next((span for _, _, span in example.marks() if span[0] in ends), None):
            raise Inconsistent(number, example.text[slice(*touching)], touching[0])
    judge = Judge(examples, width, unmarked, is_html, first_only)
    wrapper = max((Search(judge, plan).best_wrapper() for plan in _plans(judge, width)), key=judge.score)
    for allowance in (_with_first_value_optional, _with_line_ends):
        if judge.is_no_worse(tolerant := allowance(wrapper), than=wrapper):
            wrapper = tolerant
    for number, example in enumerate(examples):
        if error := next(judge.errors(example, wrapper), None):
            raise Inconsistent(number, example.text[slice(*error)], error[0])
    return wrapper


def _plans(judge: Judge, width: int) -> list[list[Path]]:
    """Where skipped islands are tried: nowhere, before the first island, before the others, and everywhere."""
    direct = [Path({}, 0)] * width
    plans = [direct]
    for paths in find_paths(judge.examples, width, judge.everything, judge.is_html):
        plans += [[paths[0], *direct[1:]], [direct[0], *paths[1:]], paths]
    return [plan for number, plan in enumerate(plans) if plan not in plans[:number]]


def _with_first_value_optional(wrapper: IslandWrapper) -> IslandWrapper:
    """The label or tag of the second value can begin a record that lacks the first."""
    second = heads(wrapper.islands)[1:2]
    return replace(wrapper, openers=max(2, wrapper.openers)) if second and _is_labelled(second[0]) else wrapper


def _with_line_ends(wrapper: IslandWrapper) -> IslandWrapper:
    """Where a record ends with its line, so does a labelled value after which the others are missing."""
    if wrapper.islands[-1].right != ("\n",):
        return wrapper
    islands = (
        replace(island, right=tuple(sorted({*island.right, "\n"}))) if _is_labelled(island) else island
        for island in wrapper.islands
    )
    return replace(wrapper, islands=tuple(islands))


def _is_labelled(island: Island) -> bool:
    return all(any(map(str.isalpha, word)) for word in island.left)


def _shows_every_island(examples: Sequence[MarkedText]) -> bool:
    return 0 < _width(examples) == len({index for example in examples for _, index, _ in example.marks()})


def _width(examples: Sequence[MarkedText]) -> int:
    widths = {len(row) for example in examples for row in example.rows}
    if len(widths) > 1:
        raise ValueError(f"all marked tuples must have one length, but they have {sorted(widths)}")
    return max(widths, default=0)
