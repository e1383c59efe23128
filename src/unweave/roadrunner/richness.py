"""Signs in a grammar that its samples were not rich (Definition 4.3), and the kind of page that would help.

The true type is unknown, so these are suspicions: a constant may be a label, and a row of like cells a tuple.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from unweave.roadrunner.grammar import Hook, Node, PCData, Plus, Region, String, Tag, char_sample
from unweave.roadrunner.outline import Part
from unweave.roadrunner.squares import siblings

# HTML has these for the items of lists, so even a single one is a list that never varied.
_ITEM_TAGS = frozenset({"li", "option"})
# Like cells in a row are columns far more often than they are a list.
_CELL_TAGS = frozenset({"td", "th"})
# The most siblings that one record is expected to have.
_WIDEST_RECORD = 12
# A page's boilerplate is mostly constant text, so only some of it is quoted.
_MOST_QUOTED = 6
_LONGEST_QUOTE = 40


def poor_places(grammar: Region, parts: Sequence[Part], names: Mapping[str, str]) -> list[str]:
    """A sentence for each place where the samples show too little. `names` names the labels that are kept."""
    sentences = list(_poor_patterns(grammar, parts, names))
    if constants := list(dict.fromkeys(_constants(parts) + _texts(grammar))):
        quoted = ", ".join(map(_quote, constants[:_MOST_QUOTED]))
        if len(constants) > _MOST_QUOTED:
            quoted += f" and {len(constants) - _MOST_QUOTED} more"
        sentences.append(f"Never varied, so taken for template: {quoted}. If one is data, add a page where it differs.")
    return sentences


def _poor_patterns(region: Region, parts: Sequence[Part], names: Mapping[str, str]) -> Iterator[str]:
    positions = [at for at, node in enumerate(region) if isinstance(node, PCData | Hook | Plus)]
    part_at = dict(zip(positions, parts, strict=True))
    for item, times, start, end in _fixed_lists(region):
        inside = _kept_names([part_at[at] for at in range(start, end) if at in part_at], names)
        if inside:
            span = inside[0] if len(inside) == 1 else f"{inside[0]} to {inside[-1]}"
            yield (
                f"Not rich: every sample had exactly {times} of the items that begin with <{item.name}>, at {span}. "
                "If they are a list, add a page with more or fewer."
            )
    for part in parts:
        if part.constant and part.label in names:
            yield f"Not rich: {names[part.label]} was always {_quote(part.constant)}. Add a page with another value."
        if not isinstance(part.node, PCData):
            yield from _poor_patterns(part.node.body, part.parts, names)


def _fixed_lists(region: Region) -> Iterator[tuple[Tag, int, int, int]]:
    """Repeats with no iterator over them: how each occurrence begins, their number, and where they start and end."""
    pending = [0]
    while pending:
        first = pending.pop()
        starts = [first, *(end for end, _ in siblings(region, first))]
        shapes = [_shape(region[start:end]) for start, end in pairwise(starts)]
        inner, at = [], 0
        while at < len(shapes):
            node = region[starts[at]]
            width, times = _longest_repeat(shapes, at)
            is_whole_pattern = first == 0 and len(shapes) == 1
            if not isinstance(node, Tag):
                at += 1
            elif node.name not in _CELL_TAGS and (times > 1 or (node.name in _ITEM_TAGS and not is_whole_pattern)):
                yield node, times, starts[at], starts[at + width * times]
                at += width * times
            else:
                inner.append(starts[at] + 1)
                at += 1
        pending += reversed(inner)


def _shape(sibling: Region) -> frozenset[Node]:
    """What like siblings have in common, however their values and inner lists differ."""
    if isinstance(item := sibling[0], Tag) and item.name in _ITEM_TAGS:
        return frozenset([item])
    return frozenset(node for node in char_sample(sibling)[0] if isinstance(node, Tag))


def _longest_repeat(shapes: Sequence[frozenset[Node]], at: int) -> tuple[int, int]:
    """The width and the number of the occurrences that cover most siblings from `at` on."""
    repeats = [(1, 1)]
    for width in range(1, _WIDEST_RECORD + 1):
        times = 1
        while shapes[at + width * times : at + width * (times + 1)] == shapes[at : at + width]:
            times += 1
        if times > 1:
            repeats.append((width, times))
    return max(repeats, key=lambda repeat: repeat[0] * repeat[1])


def _kept_names(parts: Sequence[Part], names: Mapping[str, str]) -> list[str]:
    kept = []
    for part in parts:
        kept += [names[part.label]] if part.label in names else _kept_names(part.parts, names)
    return kept


def _constants(parts: Sequence[Part]) -> list[str]:
    """The constant texts inside patterns, which are likelier to be data than those of the page around them."""
    found = []
    for part in parts:
        if not isinstance(part.node, PCData) and not part.constant:
            found += _texts(part.node.body) + _constants(part.parts)
    return found


def _texts(region: Sequence[Node]) -> list[str]:
    texts = (node.value for node in region if isinstance(node, String) and not node.attribute)
    return [text for text in texts if any(map(str.isalnum, text))]


def _quote(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'
