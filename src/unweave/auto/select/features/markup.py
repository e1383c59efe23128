"""Features of a column's markup, and of the page's words for it."""

from collections.abc import Iterable
from math import log1p

from unweave.auto.parameters import HALF, NEIGHBOUR_LEVELS
from unweave.auto.select.surroundings import Surroundings
from unweave.auto.select.tables import Column, Features
from unweave.auto.select.vocabulary import fact_kinds, marked_by, named_by, stems
from unweave.features.labels import COLONS
from unweave.features.markup import HEADING_TAGS, is_meaningful

_REGIONS = {
    "in_h1": {"h1"},
    "in_heading": HEADING_TAGS,
    "in_link": {"a"},
    "in_control": {"button", "label", "select", "option", "tab"},
    "in_form": {"form", "search"},
    "in_navigation": {"nav", "navigation", "menu", "menubar", "tablist"},
    "in_aside": {"aside", "complementary", "dialog"},
    "in_header": {"header", "banner"},
    "in_footer": {"footer", "contentinfo"},
    "in_main": {"main"},
    "in_article": {"article"},
    "in_figure": {"figure", "picture"},
}
_NEAR_TAGS = {
    "is_struck_out": {"del", "s", "strike"},
    "in_time": {"time"},
    "in_cell": {"td", "dd"},
    "in_key_cell": {"th", "dt"},
    "in_item": {"li"},
    "in_paragraph": {"p"},
    "is_bold": {"b", "strong"},
}
_ATTRIBUTES = ("href", "alt", "title", "aria-label", "content", "datetime", "class", "id")


def of_region(around: Surroundings) -> Features:
    """The parts of the page, by their tags and roles, that hold a column or a list."""
    parts = {name for ancestor in around.path for name in (ancestor.tag, ancestor.role)}
    return {
        **{name: not parts.isdisjoint(tags) for name, tags in _REGIONS.items()},
        "is_hidden": any(ancestor.is_hidden for ancestor in around.path),
        "in_declared_item": any(ancestor.item_type for ancestor in around.path),
        "position": around.position / around.page_size,
        "has_heading": bool(around.heading),
    }


def of_element(column: Column) -> Features:
    around = column.around
    near = {ancestor.tag for ancestor in around.path[:NEIGHBOUR_LEVELS]}
    marks = [mark for ancestor in column.wrappers for mark in ancestor.marks]
    length = column.length
    return {
        **{name: not near.isdisjoint(tags) for name, tags in _NEAR_TAGS.items()},
        **{f"attribute_{name}": column.attribute == name for name in _ATTRIBUTES},
        "is_text": not column.attribute and not column.is_unseen,
        "attribute_data": column.attribute.startswith("data-") and column.kind != "image",
        "heading_level": next((int(each.tag[1]) for each in around.path if each.tag in HEADING_TAGS), 7),
        "depth_in_record": around.in_record if column.table.outer else 0,
        "share_of_element": min(1, length / (around.path[0].length or 1)) if around.path else 0,
        "is_loose": around.is_loose,
        "is_declared": any(ancestor.declared for ancestor in column.wrappers),
        "has_marks": bool(marks),
        "has_meaningful_mark": any(map(is_meaningful, marks)),
        "picture_width": log1p(around.width),
        "has_fixed_caption": bool(around.caption),
    }


def of_slot(column: Column) -> Features:
    """What discovery says about it."""
    pieces = max(0, len(column.cut_words) - 1)
    return {
        "is_unseen": column.is_unseen,
        "is_json": column.is_json,
        "key_depth": len(column.label.split()) if column.is_json else 0,
        "is_many": column.is_many,
        "is_group_heading": column.is_heading,
        "rule_cost": column.cost,
        "pieces": pieces,
        "is_first_piece": pieces > 1 and column.piece == 0,
        "cut_at_words": any(map(str.isalpha, "".join(column.cut_words[1:-1]))),
        "has_label": bool(column.label) and not column.is_unseen,
        "label_has_colon": column.label.endswith(COLONS),
        "label_length": 0 if column.is_unseen else len(stems(column.label)),
        "has_header": bool(column.header),
        "has_section": bool(column.section),
        "has_words_before": bool(column.around.before),
        "colon_before": column.around.before.endswith(COLONS),
        "has_words_after": bool(column.around.after),
        "has_icon": bool(column.around.icon),
    }


def of_whole_and_parts(column: Column) -> Features:
    whole, parts = column.whole, [part for part in column.parts if not part.attribute]
    covered = sum(part.length * len(part.values) for part in parts) / (column.length * len(column.values))
    return {
        "has_parts": column.has_parts,
        "part_count": log1p(len(parts)),
        "parts_cover": min(1, covered),
        "labelled_parts": sum(bool(part.label) for part in parts),
        "kinds_of_parts": len({part.kind for part in parts}),
        "longest_part": max((part.length for part in parts), default=0) / column.length,
        "whole_length": log1p(whole.length) if whole else 0,
        "share_of_whole": column.length / whole.length if whole else 1,
        "filled_beside_whole": len(column.values) / len(whole.values) if whole and whole.pages is column.pages else 1,
    }


def of_vocabulary(column: Column) -> Features:
    """Whether its label, its markup or its values speak of a common fact whose kind it has."""
    return {
        f"{source}_names_fact": max(
            (share for fact, share in column.evidence[source].facts.items() if column.kind in fact_kinds()[fact]),
            default=0,
        )
        for source in ("label", "key", "marks", "parent", "values", "before", "copies")
    }


def of_parts(around: Surroundings, captions: Iterable[str] = ()) -> Features:
    """Whether its classes, the heading above it or its words speak of related items, adverts, controls or menus."""
    near, far = around.path[:NEIGHBOUR_LEVELS], around.path[NEIGHBOUR_LEVELS:-1]
    length = around.path[-1].length if around.path else 0
    sources = {
        "mark": [marked_by(mark) for each in near for mark in each.marks],
        # The class of an element that holds most of the page says how the page is laid out.
        "box": [marked_by(mark) for each in far if each.length < HALF * length for mark in each.marks],
        "heading": [named_by(around.heading), named_by(around.before)],
        "caption": [*map(named_by, captions)],
    }
    said = {
        f"{source}_says_{part}": max((found.get(part, 0) for found in mentions), default=0)
        for source, mentions in sources.items()
        for part, kinds in fact_kinds().items()
        if not kinds
    }
    is_aside = any(each.tag in ("nav", "aside", "footer", "button") for each in around.path)
    return said | {"is_set_aside": is_aside or max(said.values()) >= HALF}


def words_of(column: Column) -> Features:
    """Its words, each after its group and its source. The model knows only those that unrelated sites share."""
    around, evidence = column.around, column.evidence
    groups: dict[str, Iterable[str]] = {
        "markup:own": evidence["marks"].stems,
        "markup:parent": evidence["parent"].stems,
        "markup:fact": evidence["marks"].facts,
        "markup:tag": (each.tag for each in around.path[:1]),
        "around:mark": (
            stem for each in around.path[len(column.wrappers) : -1] for mark in each.marks for stem in stems(mark)
        ),
        "around:heading": evidence["heading"].stems,
        "label:word": evidence["label"].stems | evidence["before"].stems,
        "label:fact": evidence["label"].facts | evidence["before"].facts,
        "label:key": evidence["key"].stems | set(stems(column.attribute)),
        "label:key fact": evidence["key"].facts,
        "label:copy": evidence["copies"].stems,
        "label:heading fact": evidence["heading"].facts,
        "value:caption": evidence["caption"].stems,
        "value:word": evidence["values"].stems,
        "value:fact": evidence["values"].facts,
    }
    return {f"{group}:{word}": 1 for group, words in groups.items() for word in sorted(words) if not word.isdigit()}
