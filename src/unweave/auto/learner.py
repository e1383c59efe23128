"""Learning without labels: discover, locate, present."""

from unweave.auto.candidates import candidates
from unweave.auto.select.boilerplate import drop_boilerplate, drop_rare
from unweave.auto.select.copies import drop_copies
from unweave.auto.select.fields import fields_of
from unweave.auto.select.tidying import drop_empty_lists, unwrap_lists
from unweave.auto.slots import Scope
from unweave.core.errors import LearnError
from unweave.core.method import Learned, TrainingSet
from unweave.core.wording import counted
from unweave.rules import AutoTemplate


def learn_unlabelled(training_set: TrainingSet) -> Learned:
    pages = candidates(training_set.documents)
    left_out = 0
    if not training_set.all_fields:
        before = _field_count(pages)
        drop_boilerplate(pages)
        for scope in pages.nested():
            drop_rare(scope)
            drop_copies(scope)
        drop_empty_lists(pages)
        unwrap_lists(pages)
        left_out += before - _field_count(pages)
    if len(training_set.documents) == 1 and not pages.lists:
        raise LearnError("One page is enough only if it holds a list. Give two or more pages of one kind, or examples.")
    notes = [f"Left out {counted(left_out, 'field')} of page boilerplate and copies; --all keeps them."]
    return Learned(AutoTemplate(fields=fields_of(pages)), notes if left_out else [])


def _field_count(pages: Scope) -> int:
    return sum(len(scope.slots) for scope in pages.nested())
