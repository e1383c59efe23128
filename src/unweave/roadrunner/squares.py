"""Where candidate squares lie: lastDelim, findPlusSquare and findHookSquare (Figures 10 and 11).

A square is well formed, so it is a run of siblings, and every search ends with the enclosing element.
"""

from collections.abc import Iterator

from unweave.roadrunner.grammar import Hook, Node, Plus, Region, Tag, Token, first_token, last_token, same_kind


def siblings(region: Region, start: int) -> Iterator[tuple[int, bool]]:
    """For each sibling from `start` on: where it ends, and whether it holds data."""
    open_tags = 0
    holds_data = False
    for at in range(start, len(region)):
        node = region[at]
        if not isinstance(node, Tag):
            holds_data = True
        elif not node.closing:
            open_tags += 1
        elif open_tags:
            open_tags -= 1
        else:
            return
        if not open_tags:
            yield at + 1, holds_data
            holds_data = False


def preceding_siblings(region: Region, end: int) -> Iterator[tuple[int, bool]]:
    """For each sibling before `end`, nearest first: where it starts, and whether it holds data."""
    closed_tags = 0
    holds_data = False
    for at in reversed(range(end)):
        node = region[at]
        if not isinstance(node, Tag):
            holds_data = True
        elif node.closing:
            closed_tags += 1
        elif closed_tags:
            closed_tags -= 1
        else:
            return
        if not closed_tags:
            yield at, holds_data
            holds_data = False


def last_delimiter(region: Region, end: int) -> Region:
    """lastDelim: the nodes before `end`, from the closing tag of the last sibling that holds data, if one does."""
    sibling_end = end
    for start, holds_data in preceding_siblings(region, end):
        if holds_data:
            return region[sibling_end - 1 : end]
        sibling_end = start
    return ()


def first_delimiter(square: Region) -> Region:
    """The mirror image of lastDelim: the nodes up to the opening tag of the first sibling that holds data."""
    sibling_start = 0
    for end, holds_data in siblings(square, 0):
        if holds_data:
            break
        sibling_start = end
    return square[: sibling_start + 1]


def plus_square_ends(region: Region, start: int, delimiter: Region) -> Iterator[int]:
    """findPlusSquare: the ends of the well-formed squares from `start` that hold data and end with `delimiter`."""
    any_data = False
    for end, holds_data in siblings(region, start):
        any_data |= holds_data
        tail = region[max(start, end - len(delimiter)) : end]
        if any_data and len(tail) == len(delimiter) and all(map(end_alike, tail, delimiter, strict=False)):
            yield end


def plus_square_starts(region: Region, end: int, delimiter: Region) -> Iterator[int]:
    """findPlusSquare from right to left: the starts of the squares up to `end` that begin with `delimiter`."""
    any_data = False
    for start, holds_data in preceding_siblings(region, end):
        any_data |= holds_data
        head = region[start : min(end, start + len(delimiter))]
        if any_data and len(head) == len(delimiter) and all(map(begin_alike, head, delimiter, strict=False)):
            yield start


def hook_square_end(region: Region, start: int, wanted: Node) -> int | None:
    """findHookSquare: the end of the shortest well-formed square from `start` that `wanted` follows."""
    return next(
        (end for end, _ in siblings(region, start) if end < len(region) and begin_alike(region[end], wanted)), None
    )


def check_square(square: Region, before: Node) -> bool:
    """checkSquare: a square that ends like the node `before` the mismatch is the rest of a list, not an optional.

    A square without data, such as a second <br>, can be no list.
    """
    return not end_alike(square[-1], before) or all(isinstance(node, Tag) for node in square)


def can_begin(region: Region, token: Token, start: int = 0) -> bool:
    """Whether `token` can be the first that `region` accepts from `start` on."""
    for at in range(start, len(region)):
        node = region[at]
        if can_begin(node.body, token) if isinstance(node, Hook | Plus) else same_kind(node, token):
            return True
        if not isinstance(node, Hook):
            break
    return False


def begin_alike(one: Node, other: Node) -> bool:
    return same_kind(first_token(one), first_token(other))


def end_alike(one: Node, other: Node) -> bool:
    return same_kind(last_token(one), last_token(other))
