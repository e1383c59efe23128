"""What the new slots of a page mean: a value in doubt, records that were skipped, or only something to tell of."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from unweave.core.errors import Problem
from unweave.core.html import Document, Element, Node
from unweave.core.schema import FieldPath, Record, Region, page_lists, values_at
from unweave.core.wording import counted, shorten
from unweave.features.counting import glance
from unweave.rules import AutoField, AutoTemplate, Records, Visit, record_finder, record_reader
from unweave.wrapper.competition import Contest, Neighbourhood, Value
from unweave.wrapper.interference import interference, may_interfere
from unweave.wrapper.new_slots import NewSlots, new_slots, new_words
from unweave.wrapper.notices import Notices, ReadText
from unweave.wrapper.page_texts import PageTexts
from unweave.wrapper.regions import list_root, page_roots, texts_in
from unweave.wrapper.skipped_records import RecordTest, record_tests
from unweave.wrapper.swaps import unusual_values

# What is new in this share of a list's records is a change of the template, and no optional part.
_NEARLY_ALL = 0.8


@dataclass
class Inspection:
    """One page's regions, compared with the samples'."""

    document: Document
    notices: Notices = field(default_factory=Notices)
    contests: list[Contest] = field(default_factory=list)
    spoiled: list[Problem] = field(default_factory=list)
    """Fields whose values are wrong in all records."""
    skipped: dict[FieldPath, list[str]] = field(default_factory=dict)
    """For each list, the texts of the records that its rule passed over."""

    @property
    def _texts(self) -> PageTexts:
        return self.notices.page_texts

    def problems(self) -> list[Problem]:
        """The first for each field."""
        found = [*(contest.problem() for contest in self.contests), *self.spoiled]
        for path, texts in self.skipped.items():
            name, more = ".".join(path), counted(len(texts), "more record")
            message = f"Expected all records in {name}, but found {more} in other markup, first {shorten(texts[0])!r}."
            found.append(Problem("skipped_records", name, message))
        return list({problem.field: problem for problem in reversed(found)}.values())[::-1]

    def withhold_contested(self) -> None:
        """Empty the single values in the data that may be the wrong ones."""
        for contest in self.contests:
            if contest.is_in_doubt:
                contest.value.record[contest.value.field.name] = None

    def look_at_list(self, item: AutoField, path: FieldPath, region: Region, records: Sequence[Record]) -> None:
        if (root := list_root(item, self.document)) is None:
            return
        read = ReadText(records, region, self._texts)
        if slots := new_slots(region, [root], len(records)):
            found = record_finder(item)(self.document.tree)
            own_test, *tests = record_tests([item], path[:-1], self.document)
            if own_test.is_run:
                # A run of siblings takes in the record that follows it, if that is not recognised.
                tests.append(own_test)
            changed = []
            for place, record in self._paired(item, found, records):
                if new := slots.inside(place):
                    changed.append(place)
                    around = Neighbourhood(place, item.fields, path, record, slots, self._texts)
                    self._look_at_record(around, new, tests, ReadText([record], region, self._texts))
            if len(changed) >= _NEARLY_ALL * len(records):
                self._look_at_columns(item.fields, path, glance(changed), glance(records), slots)
            if own_test.is_run:
                self._look_after_run(item, path, found.anchors[-1], records[-1], slots)
            self._look_between(own_test, root, found.anchors, read, slots)
        self.notices.add_words(path, new_words(region, [root]), read)

    def look_at_page(self, fields: Sequence[AutoField], region: Region, data: Record) -> None:
        roots = page_roots(region.roots, self.document.tree)
        read = ReadText([data], region, self._texts)
        if slots := new_slots(region, roots, 1):
            own = [item for item in fields if not (item.many and item.fields)]
            lists = {root for _, item in page_lists(fields) if item.region and (root := list_root(item, self.document))}
            for root in roots:
                # Records that stand directly in the root leave room for the page's own values.
                inner = lists - {root}
                new = [each for each in slots.inside(root) if each not in inner and inner.isdisjoint(each.ancestors)]
                self._look_at_record(Neighbourhood(root, own, (), data, slots, self._texts), new, (), read)
            added = [each for root in roots for each in slots.added_to(root)]
            if added and may_interfere(own, data, (self._texts[each] for each in added)):
                self.spoiled += interference(own, (), [self.document.tree], slots.added_to_page, self.document)
        self.notices.add_words((), new_words(region, roots), read)

    def _paired(self, item: AutoField, found: Records, records: Sequence[Record]) -> list[tuple[Element, Record]]:
        places = found.places
        if len(places) != len(records):
            read = record_reader(item.fields)(found, Visit(self.document))
            places = [place for place, record in zip(places, read, strict=True) if any(texts_in(record))]
        if len(places) != len(records):
            return []
        return [(place, record) for place, record in zip(places, records, strict=True) if type(place) is Element]

    def _look_at_record(
        self, around: Neighbourhood, new: Sequence[Element], tests: Sequence[RecordTest], read: ReadText
    ) -> None:
        accounted: set[Element] = set()
        for element in new:
            if not (text := self._texts.shown(element)):
                continue
            contests = list(around.contests(element, text))
            self.contests += contests
            if contests or not accounted.isdisjoint(element.ancestors) or not read.lacks(element):
                continue
            is_record = around.slots.is_unknown(element) and any(self._is_skipped(test, element) for test in tests)
            if is_record or self.notices.add_slot(around.path, element, around.slots):
                accounted.add(element)

    def _look_at_columns(
        self,
        fields: Sequence[AutoField],
        path: FieldPath,
        places: Sequence[Element],
        records: Sequence[Record],
        slots: NewSlots,
    ) -> None:
        """Look at how a slot that all records have gained affects their fields."""
        if slots.unknown:
            self.spoiled += interference(fields, path, places, slots.added_to, self.document)
        # Among more cells of one kind the new one cannot be told, and only the values show whether they have shifted.
        for item in fields if slots.surplus else ():
            if item.rule and item.rule.by_position and (values := unusual_values(item, records)):
                name = ".".join((*path, item.name))
                message = f"Expected the usual values in {name}, but found a new slot, and {shorten(values[0])!r}."
                self.spoiled.append(Problem("fields_moved", name, message))

    def _look_between(
        self, test: RecordTest, root: Element, anchors: Sequence[Element], read: ReadText, slots: NewSlots
    ) -> None:
        """Look at what is new in a list and in none of its records."""
        accounted = set(anchors)
        holders = {root, *(above for anchor in anchors for above in anchor.ancestors)}
        for element in slots.inside(root, len(read.records)):
            if element in accounted or element in holders or not accounted.isdisjoint(element.ancestors):
                continue
            is_unknown = slots.is_unknown(element)
            # A known slot too many belongs to a record around it, whose own markup may be known from elsewhere.
            suspects = [element] if is_unknown else _up_to(element, holders)[::-1]
            if any(read.lacks(each) and self._is_skipped(test, each, anchors[0]) for each in suspects):
                accounted.add(suspects[0])
                continue
            is_unread = is_unknown and not test.is_run and self._texts.shown(element) and read.lacks(element)
            if is_unread and self.notices.add_slot(test.path, element, slots):
                accounted.add(element)

    def _look_after_run(self, item: AutoField, path: FieldPath, anchor: Element, last: Record, slots: NewSlots) -> None:
        """Nothing marks the end of the last run of siblings, so a new one cuts it short."""
        lacking = next((each for each in item.fields if each.filled == 1 and last.get(each.name) in (None, [])), None)
        new = next((each for each in anchor.next_siblings if type(each) is Element and slots.is_unknown(each)), None)
        if lacking and new is not None:
            value = Value((*path, lacking.name), lacking, last, "")
            self.contests.append(Contest(value, f"the new {shorten(self._texts[new])!r} in its way", is_in_doubt=False))

    def _is_skipped(self, test: RecordTest, element: Element, model: Element | None = None) -> bool:
        if is_skipped := test.is_record(element, model):
            self.skipped.setdefault(test.path, []).append(self._texts[element])
        return is_skipped


def inspect(template: AutoTemplate, document: Document, data: Record) -> Inspection:
    """Look for new slots in the regions of `template`, from which `data` was read."""
    inspection = Inspection(document)
    for path, item in page_lists(template.fields):
        if item.region and isinstance(item, AutoField) and (records := values_at([data], path)):
            inspection.look_at_list(item, path, item.region, records)
    if template.region:
        inspection.look_at_page(template.fields, template.region, data)
    return inspection


def _up_to(element: Element, holders: Container[Node]) -> list[Element]:
    """`element` and its ancestors below the nearest of `holders`."""
    found = [element]
    while type(above := found[-1].parent) is Element and above not in holders:
        found.append(above)
    return found
