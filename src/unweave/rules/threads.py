"""Threads: records that answer each other, read as one flat list at any depth."""

import re
from collections.abc import Sequence
from copy import copy
from functools import cache

from unweave.core.html import Element, Node
from unweave.core.schema import Record
from unweave.rules.types import SELF, Thread

type Parents = list[int | None]
"""For each record of a thread, the index of the one that it answers."""


def without_replies(anchors: Sequence[Element]) -> list[Element]:
    """`anchors`, each without those inside it. The page's tree is shared, so such a record is a copy."""
    members, records = set(anchors), dict[Element, Element]()
    for anchor in anchors:
        if anchor in records or members.isdisjoint(anchor.iter_elements()):
            continue
        twin = records[anchor] = copy(anchor)
        for original, copied in [*zip(anchor.iter_elements(), twin.iter_elements(), strict=True)]:
            if original in members:
                records[original] = copied.extract()
    return [records.get(anchor, anchor) for anchor in anchors]


def parents_in(thread: Thread, anchors: Sequence[Element], records: Sequence[Element]) -> Parents:
    """Which of `records`, that stand at `anchors` in page order, answers which."""
    if thread.replies == "indented":
        return parents_by_indent([indent_of(record, thread) if record.text.strip() else None for record in records])
    parents: Parents = []
    latest: dict[Node, int] = {}
    for index, anchor in enumerate(anchors):
        holder = anchor if thread.replies == "inside" or anchor.parent is None else anchor.parent
        parents.append(next((latest[node] for node in holder.ancestors if node in latest), None))
        latest[holder] = index
    return parents


def parents_by_indent(indents: Sequence[float | None]) -> Parents:
    """Each record answers the last before it that is indented less. None is a spacer, which takes no part."""
    parents: Parents = []
    above: list[tuple[int, float]] = []
    for index, indent in enumerate(indents):
        if indent is None:
            parents.append(None)
            continue
        while above and above[-1][1] >= indent:
            above.pop()
        parents.append(above[-1][0] if above else None)
        above.append((index, indent))
    return parents


def indent_of(record: Element, thread: Thread) -> float:
    """How far `record` is indented, in the page's own unit."""
    marks = [record] if thread.css == SELF else record.select(thread.css)
    if not thread.attribute:
        return len(marks)
    for mark in marks:
        if found := _indent_pattern(thread.prefix).search(mark.attr(thread.attribute) or ""):
            return float(found[1] or 1)
    return 0


@cache
def _indent_pattern(prefix: str) -> re.Pattern[str]:
    """The number after `prefix`. A class that has none, such as "reply", is one step."""
    alone = r"|(?![\w:-])" if prefix else ""
    return re.compile(rf"(?<![\w-]){re.escape(prefix)}(?:(?:\s*:[^\d;]*?)?([0-9]*\.?[0-9]+){alone})")


def numbered(records: Sequence[Record], parents: Parents, numbers: dict[str, str]) -> list[Record]:
    """The records with their numbers. `numbers` says which key is the "position", the "depth" or the "parent".

    One without any value is left out, unless it has replies, as a deleted comment may.
    """
    is_kept = [any(record.values()) for record in records]
    for index in reversed(range(len(records))):
        if is_kept[index] and (parent := parents[index]) is not None:
            is_kept[parent] = True
    found: dict[int | None, Record] = {None: {"position": None, "depth": -1}}
    kept: list[Record] = []
    for index, record in enumerate(records):
        if is_kept[index]:
            above = found[parents[index]]
            own = found[index] = {"position": len(kept), "depth": above["depth"] + 1, "parent": above["position"]}
            kept.append(record | {name: own[number] for name, number in numbers.items()})
    return kept
