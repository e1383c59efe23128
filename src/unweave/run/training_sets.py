"""Which groups of samples become templates, and from which pages and examples each is learned."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from unweave.core.html import Document
from unweave.core.method import Choice, TrainingSet
from unweave.core.text import text_of
from unweave.run.example_pages import Placed
from unweave.run.grouping import Group, are_related
from unweave.run.sampling import Sample

# A bot wall changes no more than a few codes, such as a request's id, an address and the time.
_CHANGING_CODES = 8
_HAS_DIGIT = re.compile(r"\d")


@dataclass
class TrainingMaterial:
    """The samples and examples of one template."""

    samples: list[Sample]
    placed: list[Placed] = field(default_factory=list)

    @cached_property
    def documents(self) -> list[Document]:
        return [Document(sample.page) for sample in self.samples]

    def training_set(self, choice: Choice) -> TrainingSet:
        examples = [
            (self.documents[self.samples.index(each.samples[0])] if each.example.source else None, each.example)
            for each in self.placed
        ]
        return TrainingSet(self.documents, examples, choice)

    def free_trees(self) -> None:
        vars(self).pop("documents", None)

    def is_one_page(self) -> bool:
        """Whether the samples are all the same page, but for a few codes."""
        bodies = (Document(sample.page).tree.select_one("body") for sample in self.samples)
        words = (Counter(text_of(body).split() if body else ()) for body in bodies)
        first = next(words)
        changes = (other - first for other in words)
        return all(len(new) <= _CHANGING_CODES and all(map(_HAS_DIGIT.search, new)) for new in changes)


def taught_sets(groups: Sequence[Group], placed: Sequence[Placed]) -> list[TrainingMaterial]:
    """The samples of each group that has examples. Related groups whose examples name the same fields are one."""
    taught: dict[Group, list[Placed]] = {}
    for each in placed:
        home = next((group for group in groups if any(sample in group.samples for sample in each.samples)), groups[0])
        taught.setdefault(home, []).append(each)
    for group in [group for group in reversed(groups) if group in taught]:
        hosts = (other for other in groups if other in taught and other is not group and are_related(group, other))
        if host := next((other for other in hosts if _name_same_fields(taught[group], taught[other])), None):
            host.absorb(group)
            taught[host] += taught.pop(group)
    return [
        TrainingMaterial(
            group.teachers([sample for each in taught[group] for sample in each.samples]),
            sorted(taught[group], key=placed.index),
        )
        for group in groups
        if group in taught
    ]


def with_examples(material: TrainingMaterial, groups: Sequence[Group], placed: Sequence[Placed]) -> TrainingMaterial:
    """`material` with those of the examples that stand on pages of its kind, and with their pages."""
    home = next(group for group in groups if material.samples[0] in group.samples)
    examples = [
        replace(each, samples=pages)
        for each in placed
        if (pages := [sample for sample in each.samples if sample in home.samples])
        or (not each.samples and home is groups[0])
    ]
    samples = {
        sample.digest: sample for sample in (*material.samples, *(page for each in examples for page in each.samples))
    }
    return TrainingMaterial(sorted(samples.values()), examples)


def _name_same_fields(first: Sequence[Placed], second: Sequence[Placed]) -> bool:
    names, others = ({name for each in placed for name in each.example.data} for placed in (first, second))
    shared = names & others
    # An example may name only some of the fields, but one name alone, such as a title, fits any kind of page.
    return 2 * len(shared) > len(names | others) or (len(shared) > 1 and shared in (names, others))
