"""The default method: discover the template's roles, locate each with a rule, and present them as named fields."""

from unweave.auto.memory import lesson_memory
from unweave.auto.template import AutoTemplate
from unweave.core.method import Learned, Lesson

__all__ = ["AutoTemplate", "learn"]


def learn(lesson: Lesson) -> Learned:
    """Learn a template from the lesson's pages, with only the fields of its examples if it has any."""
    with lesson_memory():
        # Imported here, so that extracting with a saved wrapper does not pay for loading the learner.
        if lesson.examples:
            from unweave.auto.teach import teach

            return teach(lesson)
        from unweave.auto.learner import learn_unlabelled

        return learn_unlabelled(lesson)
