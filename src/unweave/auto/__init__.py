"""The default method: discover the template's slots, locate each with a rule, and select and name the fields."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unweave.core.html import Document
from unweave.core.method import Learned, TrainingSet
from unweave.features.memory import learning_memory
from unweave.rules import AutoTemplate

if TYPE_CHECKING:
    from unweave.auto.select import Catalogue

__all__ = ["AutoTemplate", "catalogue", "learn"]


def learn(training_set: TrainingSet) -> Learned:
    """Learn a template from the training set's pages, with only the fields of its examples if it has any."""
    with learning_memory():
        # Imported here, so that extracting with a saved wrapper does not pay for loading the learner.
        from unweave.auto.thread_numbers import with_thread_numbers, without_thread_numbers

        if training_set.examples and not training_set.choice.fields:
            from unweave.auto.examples import teach

            return with_thread_numbers(teach(without_thread_numbers(training_set)))
        from unweave.auto.learner import learn_by_names_and_examples, learn_unlabelled

        if training_set.choice.fields:
            return (learn_by_names_and_examples if training_set.examples else learn_unlabelled)(training_set)
        from unweave.auto.long_lists import with_short_lists

        documents = [*map(with_short_lists, training_set.documents)]
        return with_thread_numbers(learn_unlabelled(replace(training_set, documents=documents)))


def catalogue(documents: Sequence[Document]) -> Catalogue:
    """All the columns that `documents` could give, as the model ranks and names them."""
    from unweave.auto.candidates import candidates
    from unweave.auto.select import Catalogue
    from unweave.auto.thread_numbers import with_thread_numbers

    with learning_memory():
        found = Catalogue(candidates(documents))
    numbered = with_thread_numbers(Learned(AutoTemplate(fields=found.fields))).template
    assert isinstance(numbered, AutoTemplate)
    found.fields = list(numbered.fields)
    return found
