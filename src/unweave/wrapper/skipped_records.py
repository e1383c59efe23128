"""Records that a list's rule passes over, because their markup is new."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from unweave.core.html import Document, Element
from unweave.core.schema import Field, FieldPath, Record, walk
from unweave.core.text import collapse
from unweave.rules import AutoField, Records, Rule, Visit, record_reader, records_of
from unweave.wrapper.value_kinds import is_of_kind, with_one_digit

# A field that this share of the samples' records had is expected of a record.
_USUAL = 0.8
# A record has this share of the expected fields, and a heading or an advert between the records has less.
_LEAST_FIELDS = 0.6
# Where the classes inside it are new too, it must share this much of its tags with the other records.
_LEAST_TAGS = 0.7


@dataclass
class RecordTest:
    """Whether an element could be a record of the list `item`."""

    item: AutoField
    path: FieldPath
    document: Document

    @property
    def is_run(self) -> bool:
        return bool(self.item.rule and self.item.rule.run)

    def is_record(self, element: Element, model: Element | None) -> bool:
        """`model` is one of the records that the rule did find."""
        if self.item.rule is None or self.item.rule.json or not self._usual:
            return False
        if self.is_run and model is not None and element.tag != model.tag:
            return False
        return self._has_fields(element) or (model is not None and self._resembles(element, model))

    @cached_property
    def _usual(self) -> list[AutoField]:
        return [each for each in self.item.fields if each.filled >= _USUAL and each.rule and not each.rule.heading]

    @cached_property
    def _read(self) -> Callable[[Records, Visit], list[Record]]:
        return record_reader(self._usual, self.path)

    def _has_fields(self, element: Element) -> bool:
        [record] = self._read(Records(records_of([element], self.item.rule or Rule())), Visit(self.document))
        # A rule that reads the record itself finds something in any element.
        telling = [each for each in self._usual if each.rule and each.rule.kind != "self"]
        found = sum(bool(value := record[each.name]) and is_of_kind(value, each.value_kind) for each in telling)
        return found > 0 and found >= _LEAST_FIELDS * len(telling)

    def _resembles(self, element: Element, model: Element) -> bool:
        tags, others = ({each.tag for each in record.select("*")} for record in (element, model))
        if not tags or len(tags & others) < _LEAST_TAGS * len(tags | others):
            return False
        texts = {with_one_digit(collapse(text)) for text in element.stripped_strings}
        numbers = [each for each in self._usual if each.value_kind == "number"]
        if not numbers:
            return len(texts) == len({with_one_digit(collapse(text)) for text in model.stripped_strings}) > 1
        return all(any(with_one_digit(sample) in texts for sample in each.samples) for each in numbers)


def record_tests(fields: Sequence[Field], path: FieldPath, document: Document) -> list[RecordTest]:
    """A test for each list of records among `fields`, outer ones first."""
    return [
        RecordTest(item, inner_path, document)
        for inner_path, item in walk(fields, path)
        if isinstance(item, AutoField) and item.many and item.fields
    ]
