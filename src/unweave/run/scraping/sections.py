"""The sections into which headings divide a page's records, and which of them only pad the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from unweave.core.html import Element, Node
from unweave.core.text import text_of, text_of_nodes
from unweave.features.markup import HEADINGS, classes_of, without_numbers
from unweave.features.navigation import mark_words, says

# A heading stands no more levels than this above the first record under it.
_HEADING_DEPTH = 3
_LONGEST_HEADING = 120


@dataclass
class Section:
    """Records in one kind of container, with nothing to read between them."""

    records: list[Element]
    container: tuple[str, ...]
    heading: str
    heading_style: str
    """The tag and classes of its heading, if that is marked up as one."""

    @property
    def is_called_related(self) -> bool:
        """Whether its heading or its markup says so."""
        around = [outer for outer in islice(self.records[0].ancestors, _HEADING_DEPTH) if isinstance(outer, Element)]
        marks = mark_words(*(outer for outer in around if outer.tag not in ("body", "html", "main")))
        return says(self.heading, "related") or says(" ".join(marks), "related")


def sections_of(records: Sequence[Element], *, span_siblings: bool = False) -> list[Section]:
    """`records` may `span_siblings`, of which each is the first. Then only headings stand between them."""
    sections: list[Section] = []
    previous = None
    for record in records:
        between: Sequence[Node] = _between(previous, record)
        if span_siblings or previous is None:
            between = [heading for node in between for heading in _headings_in(node)][-1:]
        is_beside = previous is not None and previous.parent == record.parent
        container = sections[-1].container if is_beside else _container_of(record)
        has_moved = not sections or container != sections[-1].container
        # What has a link of its own and stands among the records is an advert.
        between = [node for node in between if has_moved or not (isinstance(node, Element) and _has_link(node))]
        text = text_of_nodes(between)
        if has_moved or text or (previous is not None and _is_marked_related(record) != _is_marked_related(previous)):
            headings = [heading for node in between for heading in _headings_in(node)]
            heading = text_of(headings[-1]) if headings else text
            style = _style_of(headings[-1]) if headings else ""
            sections.append(Section([], container, heading if len(heading) <= _LONGEST_HEADING else "", style))
        sections[-1].records.append(record)
        previous = record
    return sections


def results_among(sections: Sequence[Section], first_page: Sequence[Section], is_last: bool) -> list[Section]:
    """`sections` without those that hold other items than were asked for, as the list's `first_page` shows them."""
    usual = max([each for each in first_page if not each.is_called_related] or first_page, key=_size, default=None)
    if usual is None:
        return list(sections)
    is_undivided = sum(not each.is_called_related for each in first_page) <= 1

    unnamed = [each for each in sections[1:] if not each.is_called_related]
    suspect = unnamed[0] if len(unnamed) == 1 else None

    def is_padding(section: Section) -> bool:
        if (section.container, without_numbers(section.heading)) == (usual.container, without_numbers(usual.heading)):
            return False
        if section.is_called_related and (section.container != usual.container or says(section.heading, "related")):
            return True
        # In any language: the last page's results end early, and one section follows of a kind that the first lacks.
        is_new = section.heading_style and all(section.heading_style != each.heading_style for each in first_page)
        is_apart = section.heading and is_undivided and section.records[0].parent != sections[0].records[-1].parent
        is_marked = _is_marked_related(section.records[0]) and is_undivided
        fills_up = section is suspect and _size(sections[0]) < _size(usual) and _size(section) <= _size(usual)
        return bool(is_last and fills_up and (is_new or is_apart or is_marked))

    return [section for section in sections if not is_padding(section)]


def _size(section: Section) -> int:
    return len(section.records)


def _between(previous: Element | None, record: Element) -> list[Node]:
    """The nodes that stand before `record` and after `previous`, in reading order."""
    found: list[Node] = []
    for level in islice((record, *record.ancestors), _HEADING_DEPTH + 1):
        for node in level.previous_siblings:
            if previous is not None and (node == previous or (type(node) is Element and node in previous.ancestors)):
                return found[::-1]
            found.append(node)
    return found[::-1]


def _headings_in(node: Node) -> list[Element]:
    if not isinstance(node, Element) or node.matches("header:has(nav), nav, aside"):
        return []
    return [node] if node.matches(HEADINGS) else node.select(HEADINGS)


def _is_marked_related(record: Element) -> bool:
    return says(record.attr("class") or "", "related")


def _has_link(element: Element) -> bool:
    return element.matches("a[href]") or element.select_one("a[href]") is not None


def _container_of(record: Element) -> tuple[str, ...]:
    around = islice(record.ancestors, _HEADING_DEPTH)
    return tuple(_style_of(outer) for outer in around if isinstance(outer, Element) and outer.tag != "body")


def _style_of(element: Element) -> str:
    return ".".join([element.tag, *map(without_numbers, classes_of(element)[:1])])
