"""Features that place a column or a list in its page, and beside the others."""

import re
from collections import Counter
from collections.abc import Iterator
from math import copysign, fsum, log1p, sqrt
from operator import attrgetter

from unweave.auto.parameters import HALF, MOST, NEIGHBOUR_LEVELS
from unweave.auto.select.copies import number_in, overlap, plain
from unweave.auto.select.features.values import host_of
from unweave.auto.select.surroundings import Surroundings
from unweave.auto.select.tables import Column, Features, Table
from unweave.auto.select.vocabulary import marked_by
from unweave.features.counting import commonest, glance, grouped, mean
from unweave.features.labels import COLONS
from unweave.features.markup import without_numbers

# The order of a column among others of its kind says nothing more from here on.
_LAST_RANK = 8
# The types of schema.org and OpenGraph.
_TYPE_OF_THING = re.compile("product$|recipe|article|posting|event$|movie|video\\.|series|book$|restaurant|place$")
_TYPE_OF_LIST = re.compile("^itemlist|collectionpage|searchresults|catalog")
_LENGTH = attrgetter("length")
# In a longer text, a number is a count beside the words that matter.
_NUMBER_LENGTH = 12


class Page:
    """What the samples show as a whole: where their title and their longest text stand, and how much each list says."""

    def __init__(self, pages: Table) -> None:
        self.pages = pages
        self.head_title = next((each for each in pages.columns if each.label == "page title"), None)
        self.summaries = [each for each in pages.columns if each.is_unseen and each.label.endswith("description")][:2]
        shown = [each for each in pages.columns if _is_shown(each) and len(each.values) > HALF * len(pages.pages)]
        self.title = max(shown, key=self._title_merit, default=None)
        self.story = max(shown, key=_LENGTH, default=None)
        self.bulks = {table: _bulk(table) for table in pages.nested()}
        self.ranked = sorted(pages.lists, key=lambda inner: -self.bulks[inner])
        self.new_links = {inner: max(map(_new_links, inner.all_columns()), default=0) for inner in pages.lists}
        links = [each for each in pages.all_columns() if each.kind == "link"]
        hosts = (host_of(value) for each in links for value in glance(each.some_values))
        self.host = commonest([*hosts, ""])[0]
        self.features = self._of_page(shown)

    def _title_merit(self, column: Column) -> float:
        is_h1 = any(each.tag == "h1" for each in column.around.path)
        return 2 * self.share_of_title(column) + is_h1 - column.around.position / column.around.page_size / 10

    def share_of_title(self, column: Column) -> float:
        """How much of the title in the page's head its value is."""
        titles = self.head_title.values if self.head_title else {}
        pairs = [
            (plain(column.values[record]), plain(titles.get(column.pages[record], "")))
            for record in glance(list(column.values))
        ]
        return mean(len(value) / len(title) if title and value in title else 0 for value, title in pairs)

    def _of_page(self, shown: list[Column]) -> Features:
        pages = self.pages
        return {
            "page_samples": log1p(len(pages.pages)),
            "page_candidates": log1p(len(pages.all_columns())),
            "page_size": log1p(max((each.around.page_size for each in pages.all_columns()), default=0)),
            "page_shown_values": log1p(len(shown)),
            "page_labelled_values": log1p(sum(bool(each.label) for each in shown)),
            "page_declared_values": log1p(sum(each.is_json for each in pages.columns)),
            "page_longest_text": log1p(self.story.length) if self.story else 0,
            "page_title_agreement": self.share_of_title(self.title) if self.title else 0,
            "page_title_variety": len(set(self.title.values.values())) / len(pages.pages) if self.title else 0,
            "page_declares_thing": any(map(_TYPE_OF_THING.search, pages.declared)),
            "page_declares_list": any(map(_TYPE_OF_LIST.search, pages.declared)),
            "page_has_next_link": "next" in pages.declared,
            "page_has_price": any(each.kind == "money" for each in shown),
            "page_largest_list": self._share(self.ranked[0]) if self.ranked else 0,
        }

    def _share(self, table: Table) -> float:
        return self.bulks[table] / (self.bulks[self.pages] or 1)

    def of_place(self, around: Surroundings) -> Features:
        if not around.path:
            return {}
        features: Features = {}
        for name, anchor in (("title", self.title), ("story", self.story)):
            if anchor:
                distance = around.position - anchor.around.position
                shared = _shared_ancestors(around, anchor.around)
                features[f"from_{name}"] = copysign(log1p(abs(distance)), distance)
                features[f"distance_to_{name}"] = log1p(abs(distance))
                features[f"ancestors_with_{name}"] = shared / len(anchor.around.path)
                features[f"steps_to_{name}"] = len(around.path) - shared
        return features

    def of_agreement(self, column: Column) -> Features:
        """Whether other places of the page say the same, and whether they say it better."""
        copies, length = column.copies, column.length
        shown = [copy for copy in copies if _is_shown(copy)]
        return {
            "is_title": column is self.title,
            "copies_title": self.title in copies,
            "is_longest_text": column is self.story,
            "share_of_page_title": self.share_of_title(column),
            "in_page_summary": max(
                (overlap(column, other).inside for other in self.summaries if other is not column), default=0
            ),
            "holds_page_summary": max(
                (overlap(other, column).inside for other in self.summaries if other is not column), default=0
            ),
            "in_longest_text": overlap(column, self.story).inside if self.story and self.story is not column else 0,
            "copy_count": len(copies),
            "copies_shown": len(shown),
            "copy_in_json": any(copy.is_json for copy in copies),
            "copy_in_head": any(copy.is_unseen and not copy.is_json for copy in copies),
            "copy_has_label": any(copy.label or copy.header for copy in shown),
            "copy_in_other_list": any(copy.table is not column.table for copy in copies),
            "copies_before": sum(copy.around.position < column.around.position for copy in shown),
            "filled_beside_copies": len(column.values) / max(len(each.values) for each in (column, *copies)),
            "length_beside_copies": length / (max(map(_LENGTH, (column, *copies))) or 1),
        }

    def of_list(self, table: Table) -> Features:
        """Features of a list as a whole."""
        if table.outer is None:
            return {}
        top, sizes = table.lineage()[0], Counter(table.owners).values()
        columns, near = table.all_columns(), top.around.path[:NEIGHBOUR_LEVELS]
        usual = [each for each in table.columns if len(each.values) >= MOST * len(each.pages)]
        texts = [each for each in usual if _is_shown(each)]
        rivals = [self.bulks[other] for other in self.ranked if other is not top]
        fullest = max(columns, key=lambda each: len(set(each.values.values())), default=None)
        return {
            "list_depth": len(table.lineage()),
            "list_share": self._share(table),
            "list_top_share": self._share(top),
            "list_rank": min(self.ranked.index(top), _LAST_RANK),
            "list_beside_others": self.bulks[top] / (self.bulks[top] + max(rivals, default=0) or 1),
            "list_size": log1p(mean(sizes)),
            "list_size_regularity": commonest(sizes)[1],
            "list_presence": len(sizes) / len(table.outer.pages),
            "list_record_length": log1p(mean(map(len, table.texts))),
            "list_share_of_text": mean(map(len, table.texts)) * mean(sizes) / (_page_length(table.around) or 1),
            "list_variety": len(set(fullest.values.values())) / len(fullest.pages) if fullest else 0,
            "list_new_links": log1p(self.new_links[top] / len(self.pages.pages)),
            "list_share_of_new_links": self.new_links[top] / (sum(self.new_links.values()) or 1),
            "list_of_comments": any("comments" in marked_by(mark) for each in near for mark in each.marks),
            "list_linked": table.linked,
            "list_controls": table.controls,
            "list_columns": log1p(len(columns)),
            "list_usual_texts": len(texts),
            "list_kinds": len({each.kind for each in usual}),
            "list_inner_lists": len(table.lists),
            "list_has_headers": mean(bool(each.header) for each in table.columns),
            "list_has_label": bool(table.label),
            "list_colon_before": table.around.before.endswith(COLONS),
            "list_has_words_before": bool(table.around.before),
            "list_has_headline": any(
                each.tag[0] == "h" and each.tag[1:].isdigit() for text in texts for each in text.wrappers
            ),
            "list_longest_text": log1p(max(map(_LENGTH, texts), default=0)),
            **{
                f"list_has_{kind}": any(each.kind == kind for each in usual)
                for kind in ("link", "image", "money", "date")
            },
        }


def of_order(table: Table) -> Iterator[tuple[Column, Features]]:
    """How each column ranks among those of its table, and among those of its kind there."""
    in_order = sorted(table.columns, key=lambda each: (each.is_unseen, each.around.position))
    places = {column: place for place, column in enumerate(in_order)}
    longest = max((each.length for each in in_order if _is_shown(each)), default=1)
    for peers in grouped(in_order, lambda each: (_family(each), _is_shown(each), each.is_unseen)).values():
        fullest = max(len(each.values) for each in peers)
        most_varied = max(len(set(each.values.values())) for each in peers)
        longest_peer = max(map(_LENGTH, peers))
        usual = next(each for each in peers if len(each.values) == fullest)
        before = 0
        for column in peers:
            yield (
                column,
                {
                    "order": log1p(places[column]),
                    "order_share": places[column] / len(places),
                    "usual_peers_before": min(before, _LAST_RANK),
                    "peers": log1p(len(peers)),
                    "filled_beside_peers": len(column.values) / fullest,
                    "variety_beside_peers": len(set(column.values.values())) / most_varied,
                    "length_beside_peers": column.length / (longest_peer or 1),
                    "length_beside_table": min(2, column.length / (longest or 1)),
                    "dearer_than_peers": _dearer(column, [usual, *peers[:3]]) if column.kind == "money" else 0,
                },
            )
            before += len(column.values) >= MOST * fullest


def of_caption(column: Column) -> Features:
    """A link is worth what its text is."""
    caption = column.caption or next((copy.caption for copy in column.copies if copy.caption), None)
    if caption is None:
        return {}
    shared = (
        "in_heading",
        "length",
        "distinct",
        "has_label",
        "kind_words",
        "usual_peers_before",
        "length_beside_peers",
    )
    return {"has_caption": 1} | {f"caption_{name}": caption.features[name] for name in shared}


def _family(column: Column) -> str:
    return "text" if column.kind in ("words", "sentence", "prose") else column.kind


def _is_shown(column: Column) -> bool:
    return not column.is_unseen and not column.attribute


def _page_length(around: Surroundings) -> int:
    return around.path[-1].length if around.path else 0


def _bulk(table: Table) -> float:
    """How much a table says, with all that is inside it. Many short values say more than one long text.

    A text that comes back on other pages, as those of a menu do, counts for less.
    """
    is_unseen = table.outer is not None and not table.around.path
    shown = (each for each in table.columns if _is_shown(each) or is_unseen)
    on_pages = {(each.pages[record], value) for each in shown for record, value in each.values.items()}
    pages_with = Counter(without_numbers(value) if len(value) > _NUMBER_LENGTH else value for _, value in on_pages)
    return fsum(sqrt(len(text) / count) for text, count in pages_with.items()) + sum(map(_bulk, table.lists))


def _new_links(column: Column) -> int:
    """How many addresses of a column stand on one page only."""
    if not column.is_address:
        return 0
    on_pages = {(column.pages[record], link) for record, link in column.values.items()}
    return sum(count == 1 for count in Counter(link for _, link in on_pages).values())


def _shared_ancestors(one: Surroundings, other: Surroundings) -> int:
    pairs = zip(reversed(one.path), reversed(other.path), strict=False)
    differing = (at for at, (a, b) in enumerate(pairs) if at and (a.tag, a.marks[:1]) != (b.tag, b.marks[:1]))
    return next(differing, min(len(one.path), len(other.path)))


def _dearer(column: Column, peers: list[Column]) -> float:
    """From -1 where it is always less than the other prices of its record to 1 where it is always more."""
    pairs = [
        (number_in(column.values[record]), number_in(peer.values[record]))
        for peer in peers
        for record in glance(list(column.values))
        if peer is not column and peer.pages is column.pages and record in peer.values
    ]
    return mean((own > other) - (own < other) for own, other in pairs)
