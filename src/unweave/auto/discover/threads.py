"""Recognise threads: comments whose replies stand inside them, after them, or are only indented."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from unweave.auto.discover.nodes import Node
from unweave.auto.parameters import (
    COMMENT_ELEMENTS_READ,
    COMMENTS_READ,
    HALF,
    LARGEST_COMMENT,
    LEAST_COMMENTS,
    MAJORITY,
    MOST,
    MOST_ALIKE_PARTS,
    NEARLY_ALL,
    UNNAMED_INDENTS,
)
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Element, Text, css_string, escape_identifier
from unweave.core.text import collapse
from unweave.core.values import kind_of
from unweave.features.counting import grouped, mean, spread
from unweave.features.markup import HEADING_TAGS, classes_of, is_within, marks_of, without_numbers
from unweave.features.memory import seen_text
from unweave.features.texts import SENTENCE_LENGTH
from unweave.rules import SELF, Thread, indent_of, parents_by_indent, parents_in

_RECORD_TAGS = frozenset({"li", "div", "article", "section", "details", "dd", "dl", "blockquote", "table", "tr"})
_LIST_TAGS = frozenset({"ul", "ol", "dl", "blockquote"})
# What markup calls a reply or its container, and the number of its level. The last are CSS frameworks' left margins.
_REPLY_NAME = re.compile(r"(?i)repl(?:y|ies)|child|indent|nest")
_COMMENT_NAME = re.compile(r"(?i)(?:\w+[-_])?(?:comment|reply)")
_INDENT_NAME = re.compile(r"(?i)depth|level|lvl|indent|nest|^(?:margin|padding)-|^(?:[mp][ls]|offset(?:-\w+)?)-$")
_INDENT_STYLE = re.compile(r"(?<![\w-])((?:margin|padding)-(?:left|right|inline-start)|width|--[\w-]+)\s*:")
_NUMBERED = re.compile(r"(\D*)\d+(?:px)?")

type Part = tuple[tuple[str, str, int], int]
"""An element that holds text: its tag, class and depth in the record, and its place among those that share them."""
type Texts = dict[Part, Element]
type Explore = Callable[[Sequence[Node], Scope, Thread], Scope]


def join_threads(pages: Scope, explore: Explore) -> None:
    """Make each thread one list, in place of the lists and slots that its levels gave. `explore` finds its slots."""
    for thread, comments in _nested_threads(pages):
        holder, nodes = _holder_of(comments, pages)
        listed = explore(nodes, holder, thread)
        place = _forget(holder, set(listed.anchors), listed)
        holder.lists.insert(place, listed)
    for scope in pages.nested():
        if scope.anchors and not scope.thread:
            scope.thread = _indented_thread(scope)


def _nested_threads(pages: Scope) -> Iterator[tuple[Thread, list[Node]]]:
    found = [
        (thread, comments)
        for alike in _kinds_at_several_depths(pages)
        for thread in (Thread("inside"), Thread("after"))
        if (comments := _comments_among(alike, thread))
    ]
    # A comment's body and byline recur as the comment does, so of as many elements the outermost go first.
    found.sort(key=lambda pair: (-len(pair[1]), pair[0].replies != "inside", -len(pair[1][0].element.text)))
    taken: set[Element] = set()
    around: set[object] = set()
    for thread, comments in found:
        if not any(node.element in around or is_within(node.element, taken) for node in comments):
            taken.update(node.element for node in comments)
            around.update(ancestor for node in comments for ancestor in node.element.ancestors)
            yield thread, comments


def _kinds_at_several_depths(pages: Scope) -> Iterator[list[Node]]:
    """Elements in page order that share a class or their first child, and stand at several depths of one page."""
    kinds: defaultdict[tuple[str, ...], list[tuple[Element, int]]] = defaultdict(list)
    uneven: set[tuple[str, ...]] = set()
    for page, tree in enumerate(pages.records):
        depths: dict[object, int] = {}
        first_depths: dict[tuple[str, ...], int] = {}
        for element in tree.select("body :has(> *)"):
            depth = depths[element] = depths.get(element.parent, 0) + 1
            tag = element.tag
            if tag not in _RECORD_TAGS and "-" not in tag:
                continue
            child = element.find() or element
            for kind in ((tag, child.tag, _first_class(child)), *((tag, name) for name in classes_of(element))):
                kinds[kind].append((element, page))
                if first_depths.setdefault(kind, depth) < depth:
                    uneven.add(kind)
    distinct = dict.fromkeys(tuple(dict.fromkeys(members)) for kind, members in kinds.items() if kind in uneven)
    return ([Node(*pair) for pair in members] for members in distinct if len(members) >= LEAST_COMMENTS)


def _first_class(element: Element) -> str:
    return without_numbers(next(iter(classes_of(element)), ""))


def _comments_among(alike: Sequence[Node], thread: Thread) -> list[Node]:
    """Those of `alike` that are the comments of a thread of this kind, if they make one."""
    elements = [node.element for node in alike]
    parents = parents_in(thread, elements, elements)
    pairs = [(parent, index) for index, parent in enumerate(parents) if parent is not None]
    if not pairs or (thread.replies == "after" and not _are_set_apart(pairs, elements)):
        return []
    members = set(elements)
    some = spread(pairs, COMMENTS_READ)
    if min(len(elements[reply].select("*")) for _, reply in some) > LARGEST_COMMENT:
        return []
    texts = {index: _texts(elements[index], members) for pair in some for index in pair}
    shared = _comment_parts(
        [(texts[parent], texts[reply]) for parent, reply in some], _is_called_comment(elements[pairs[0][1]])
    )
    if not shared or (thread.replies == "after" and not _fill_their_holders(pairs, elements)):
        return []
    # A deleted comment has lost its parts, but it still has its place among the others.
    in_thread = {index for pair in pairs for index in pair}
    holders = {elements[index].parent for index in in_thread}
    comments = [
        node
        for node in alike
        if node.element.parent in holders or len(shared & _texts(node.element, members).keys()) > HALF * len(shared)
    ]
    return comments if len(comments) >= LEAST_COMMENTS else []


def _are_set_apart(pairs: Sequence[tuple[int, int]], elements: Sequence[Element]) -> bool:
    """Whether elements after a record hold its replies, and do not merely wrap an advert or a further batch."""
    replies = {reply for _, reply in pairs}
    has_third_level = any(parent in replies for parent, _ in pairs)

    def is_marked(parent: Element, reply: Element) -> bool:
        holder = _holder_after(parent, reply)
        return holder.tag in _LIST_TAGS or any(map(_REPLY_NAME.search, marks_of(holder)))

    some = spread(pairs, COMMENTS_READ)
    return has_third_level or all(is_marked(elements[parent], elements[reply]) for parent, reply in some)


def _holder_after(parent: Element, reply: Element) -> Element:
    """The sibling of `parent` that holds `reply`."""
    return next(node for node in reply.ancestors if type(node) is Element and node.parent == parent.parent)


def _fill_their_holders(pairs: Sequence[tuple[int, int]], elements: Sequence[Element]) -> bool:
    """Whether the replies are most of the text around them. A widget in each record of nested lists is not."""
    holders = {_holder_after(elements[parent], elements[reply]) for parent, reply in pairs}
    outermost = (holder for holder in holders if holders.isdisjoint(holder.ancestors))
    # Hidden text counts on both sides, because replies may be folded away.
    replied = sum(len(collapse(elements[reply].text)) for _, reply in pairs)
    return replied > MAJORITY * sum(len(collapse(holder.text)) for holder in outermost)


def _texts(record: Element, replies: set[Element]) -> Texts:
    found: Texts = {}
    counts: Counter[tuple[str, str, int]] = Counter()
    pending = [(record, 0)]
    for _ in range(COMMENT_ELEMENTS_READ):
        if not pending:
            break
        element, depth = pending.pop()
        if _own_text(element) and element.tag not in ("script", "style"):
            kind = element.tag, _first_class(element) if depth else "", depth
            found[kind, counts[kind]] = element
            counts[kind] += 1
        pending += reversed(
            [(child, depth + 1) for child in element if type(child) is Element and child not in replies]
        )
    return found


def _own_text(element: Element) -> str:
    return "".join(child.data for child in element if type(child) is Text).strip()


def _is_called_comment(record: Element) -> bool:
    return any(map(_COMMENT_NAME.fullmatch, (*classes_of(record), record.tag)))


def _comment_parts(pairs: Sequence[tuple[Texts, Texts]], is_called_comment: bool) -> set[Part]:
    """The varying parts that records share with their replies, if the records are comments.

    Unless their markup says so, they need a body and a byline.
    """
    whole = [pair for pair in pairs if all(pair)]
    if len(whole) <= HALF * len(pairs) or mean(_are_alike(*pair) for pair in whole) < HALF:
        return set()
    # A record with several replies counts once.
    parents, replies = ([*{(*texts.values(),): texts for texts in side}.values()] for side in zip(*whole, strict=True))
    varying, bodies, bylines = set(), set(), set()
    for part in {part for texts in parents for part in texts}:
        if any(mean(part in texts for texts in side) < MOST for side in (parents, replies)):
            continue
        holders = list(dict.fromkeys(texts[part] for texts in (*parents, *replies) if part in texts))
        values = [*map(_own_text, holders)]
        if len(set(values)) == 1:
            continue
        varying.add(part)
        # What a record has many of belongs to a list inside it.
        is_single = mean((part[0], MOST_ALIKE_PARTS) in texts for texts in replies) < HALF
        if is_single and max(map(len, values)) < SENTENCE_LENGTH:
            bylines.add(part)
        is_free_text = len(set(values)) >= MOST * len(values) and not holders[0].closest("a, label, button")
        if is_free_text and mean(kind_of(value) == "words" for value in values) >= HALF:
            bodies.add(part)
    is_evident = len(parents) > 1 and any(bylines - {body} for body in bodies)
    return varying if is_evident or is_called_comment else set()


def _are_alike(parent: Texts, reply: Texts) -> bool:
    """The sections of a text are not, because the rank of their headings follows their depth."""
    ranks = {next((tag for (tag, _, _), _ in texts if tag in HEADING_TAGS), "") for texts in (parent, reply)} - {""}
    one, other = ({kind for kind, _ in texts} for texts in (parent, reply))
    return len(ranks) < 2 and len(one & other) >= HALF * len(one | other)


def _holder_of(comments: list[Node], scope: Scope) -> tuple[Scope, list[Node]]:
    """The scope whose records each have a thread of their own, as posts do, and the comments by those records."""
    elements = {node.element for node in comments}
    for inner in scope.lists:
        numbers: dict[object, int] = {record: number for number, record in enumerate(inner.records)}
        has_own_values = any(
            not slot.attribute and not is_within(location.element, elements) and len(set(slot.values.values())) > 1
            for slot in inner.slots
            for location in islice(slot.locations.values(), 1)
        )
        if has_own_values and elements.isdisjoint(inner.anchors):
            owners = [next((numbers[up] for up in node.element.ancestors if up in numbers), -1) for node in comments]
            if -1 not in owners:
                moved = [Node(node.element, owner) for node, owner in zip(comments, owners, strict=True)]
                return _holder_of(moved, inner)
    return scope, comments


def _forget(scope: Scope, comments: set[Element], thread: Scope) -> int:
    """Take from `scope` what stands in `comments`. Returns the place of the first list that `thread` replaces."""
    for slot in scope.slots:
        for owner, location in list(slot.locations.items()):
            if is_within(location.element, comments):
                del slot.locations[owner], slot.values[owner]
    around = {ancestor for comment in comments for ancestor in comment.ancestors}
    lengths: Counter[int] = Counter()
    for owner, record in zip(thread.owners, thread.records, strict=True):
        lengths[owner] += len(seen_text(record))

    def is_whole_thread(slot: Slot) -> bool:
        places = [(owner, location) for owner, location in slot.locations.items() if location.element in around]
        shares = (lengths[owner] >= NEARLY_ALL * len(slot.values[owner]) for owner, _ in places)
        is_text = places and not slot.attribute and not places[0][1].is_loose and not slot.stop
        return bool(is_text) and mean(shares) >= HALF

    scope.slots = [slot for slot in scope.slots if slot.values and not is_whole_thread(slot)]
    replaced = [
        inner
        for inner in scope.lists
        if mean(anchor in around or is_within(anchor, comments) for anchor in inner.anchors) >= HALF
    ]
    if not replaced:
        return len(scope.lists)
    first = replaced[0]
    thread.label, thread.section = first.label, first.section
    place = scope.lists.index(first)
    scope.lists = [inner for inner in scope.lists if inner not in replaced]
    return place


def _indented_thread(scope: Scope) -> Thread | None:
    if len(scope.records) < LEAST_COMMENTS:
        return None
    ways = dict.fromkeys(way for record in spread(scope.records, COMMENTS_READ) for way in _ways_to_indent(record))
    lists = list(grouped(range(len(scope.records)), scope.owners.__getitem__).values())
    fitting: dict[Thread, int] = {}
    for thread, is_named in sorted(ways, key=lambda way: not way[1]):
        if len({indent_of(record, thread) for record in spread(scope.records, 2 * COMMENTS_READ)}) == 1:
            continue
        indents = [[indent_of(scope.records[index], thread) for index in indexes] for indexes in lists]
        if not _is_indentation(indents, is_named):
            continue
        pairs = [
            (scope.records[indexes[parent]], scope.records[index])
            for indexes, own in zip(lists, indents, strict=True)
            for index, parent in zip(indexes, parents_by_indent(own), strict=True)
            if parent is not None
        ]
        if _comment_parts(
            [(_texts(a, set()), _texts(b, set())) for a, b in spread(pairs, COMMENTS_READ)],
            _is_called_comment(pairs[0][1]),
        ):
            fitting[thread] = len({indent for own in indents for indent in own})
    # A class may only say that a record is a reply, where a margin also says how deep.
    return max(fitting, key=fitting.__getitem__, default=None)


def _ways_to_indent(record: Element) -> Iterator[tuple[Thread, bool]]:
    """Numbers and spacers before the first text of `record`, each with whether its name says that it indents."""
    for element in (record, *islice(record.iter_elements(), COMMENT_ELEMENTS_READ)):
        tag, is_empty = escape_identifier(element.tag), not element.text.strip() and element.find() is None
        marks: list[tuple[str, str, bool]] = []
        for name in element.attrs:
            value = element.attr(name) or ""
            if name == "style":
                words = [word for word in _INDENT_STYLE.findall(value) if is_empty or word != "width"]
                marks += ((name, word, word == "width" or bool(_INDENT_NAME.search(word))) for word in words)
            elif name == "class":
                for word in value.split():
                    if numbered := _NUMBERED.fullmatch(word):
                        marks.append((name, numbered[1], bool(_INDENT_NAME.search(numbered[1]))))
                    elif element == record and _REPLY_NAME.search(word):
                        marks.append((name, word, True))
            elif value.removesuffix("px").isdecimal():
                marks.append((name, "", bool(_INDENT_NAME.search(name)) or (name == "width" and is_empty)))
        for name, prefix, is_named in marks:
            test = f"[{escape_identifier(name)}*={css_string(prefix)}]" if prefix else f"[{escape_identifier(name)}]"
            yield Thread("indented", SELF if element == record else tag + test, name, prefix), is_named
        if is_empty and element != record:
            for word in classes_of(element):
                yield Thread("indented", f"{tag}.{escape_identifier(word)}"), bool(_INDENT_NAME.search(word))
        if _own_text(element):
            return


def _is_indentation(lists: Sequence[Sequence[float]], is_named: bool) -> bool:
    """Whether the numbers of each list start lowest and rise by single steps, but irregularly, unlike a grid's."""
    ranks = {indent: rank for rank, indent in enumerate(sorted({indent for each in lists for indent in each}))}
    steps = [ranks[after] - ranks[before] for each in lists for before, after in pairwise(each)]
    rises = [step for step in steps if step > 0]
    if mean(step == 1 for step in rises) < NEARLY_ALL or mean(ranks[each[0]] == 0 for each in lists) < MOST:
        return False
    tops = [[index for index, indent in enumerate(each) if not ranks[indent]] for each in lists]
    is_irregular = len({after - before for each in tops for before, after in pairwise(each)}) > 1
    if is_named:
        return is_irregular or len(ranks) > 2
    return is_irregular and len(ranks) > 2 and len(rises) >= UNNAMED_INDENTS and set(rises) == {1}
