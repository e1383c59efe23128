"""The three steps in a row: discover, locate, select."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import msgspec

from unweave.auto.candidates import candidates
from unweave.auto.select import select
from unweave.core.errors import LearnError
from unweave.core.method import RECORDS, Learned, TrainingSet
from unweave.core.schema import main_list


def learn_unlabelled(training_set: TrainingSet) -> Learned:
    learned = select(candidates(training_set.documents), training_set.choice)
    has_list = any(candidate.is_kept and len(candidate.path) > 1 for candidate in learned.candidates)
    if len(training_set.documents) == 1 and not has_list and not training_set.choice.fields:
        raise LearnError("One page is enough only if it holds a list. Give two or more pages of one kind, or examples.")
    return learned


def learn_by_names_and_examples(training_set: TrainingSet) -> Learned:
    """The fields that were asked for by name, of which examples mend some."""
    from unweave.auto.examples import teach

    asked = learn_unlabelled(training_set)
    examples = training_set.examples
    if main_list(asked.template.fields):
        examples = [
            (page, msgspec.structs.replace(each, data=_in_records(each.data), wrong=_in_records(each.wrong)))
            for page, each in examples
        ]
    taught = teach(replace(training_set, examples=examples, known=asked.template.fields))
    mended = {name for _, each in examples for record in each.data.get(RECORDS, [each.data]) for name in record}
    # The summary starts with one line for each name.
    names = zip_longest(training_set.choice.fields, asked.notes)
    notes = [note for name, note in names if name not in mended]
    return replace(asked, template=taught.template, notes=[*notes, *taught.notes])


def _in_records(data: dict[str, Any]) -> dict[str, Any]:
    """On a page that is a list, a bare name means a field of its records."""
    bare = {name: value for name, value in data.items() if name != RECORDS}
    return {RECORDS: [*data.get(RECORDS, ()), *({name: value} for name, value in bare.items())]} if bare else data
