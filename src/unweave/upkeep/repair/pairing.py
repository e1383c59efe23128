"""Which templates of redesigned pages may be which of the old wrapper's."""

from collections.abc import Hashable, Iterator, Sequence

from unweave.core.method import Template
from unweave.core.schema import walk
from unweave.upkeep.repair.shortlists import shortlists
from unweave.upkeep.repair.similarity import label_words, name_words, telling_words

# Matching the fields of two templates runs all their rules, so each new one is tried with only a few.
_MOST_TRIED = 4


def likely_pairs(new: Sequence[Template], old: Sequence[Template]) -> list[Sequence[Template]]:
    """For each of `new`, the `old` templates that are worth a close look."""
    return shortlists(new, old, _clues, _MOST_TRIED)


def _clues(template: Template) -> Iterator[Hashable]:
    yield from (*template.fingerprint, *template.frame)
    for path, field in walk(template.fields):
        yield from (*name_words(field), *label_words(field), *filter(str.isalpha, telling_words(field)))
        yield len(path), field.type, field.value_kind, field.length.bit_length()
    for region in filter(None, [template.region, *(field.region for _, field in walk(template.fields))]):
        yield from (*region.slots, *region.words)
