"""From groups of samples to one template for each kind of page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from unweave.core.errors import LearnError
from unweave.core.method import Candidate, Choice, Method, Template
from unweave.core.schema import main_list, walk
from unweave.core.wording import counted
from unweave.run.example_pages import Placed
from unweave.run.grouping import Group, are_related
from unweave.run.naming import name_for
from unweave.run.samples import SampleSet
from unweave.run.training_sets import TrainingMaterial, taught_sets, with_examples
from unweave.run.variants import lacks_only_records, sort_variants
from unweave.wrapper import DEFAULT_METHOD, finish, method_named

# Each page that is alone of its kind costs a whole learning, and few of them hold a list.
_MOST_LONE_PAGES = 10
# One page shows a template only in a list of at least so many records.
_LEAST_LONE_RECORDS = 3
_NAMED_PAGES = 3


@dataclass
class Trained:
    """A template, with what it was learned from."""

    template: Template
    material: TrainingMaterial
    notes: list[str] = field(default_factory=list)
    main_is_decided: bool = False
    candidates: Sequence[Candidate] = ()

    def finish(self, others: Sequence[Trained] = ()) -> None:
        """Profile the fields and choose the fingerprint, as they stand now."""
        rivals = [other.material.samples[0].shape for other in others if other is not self]
        finish(
            self.template,
            self.material.documents,
            [sample.shape for sample in self.material.samples],
            rivals,
            main_is_decided=self.main_is_decided,
        )


def train(sample_set: SampleSet, method_name: str, choice: Choice) -> tuple[list[Trained], list[str]]:
    """The templates of the sample set's pages, named and finished, and sentences on the pages that got none."""
    trainer = _Trainer(method_named(method_name), choice)
    if method_name != DEFAULT_METHOD:
        # The published methods take all pages as one language, and say themselves where that fails.
        return [trainer.train(TrainingMaterial(sample_set.samples, sample_set.placed))], []
    groups = sample_set.groups()
    if choice.fields:
        trained = trainer.train_by_names(groups, sample_set.placed)
    elif sample_set.placed:
        trained = [trainer.train(material) for material in taught_sets(groups, sample_set.placed)]
    else:
        trained = trainer.train_untaught(groups)
    return trained, _left_out(
        groups, trained, "no example" if sample_set.placed and not choice.fields else "no template"
    )


def finish_all(trained: Sequence[Trained]) -> None:
    """Finish templates that have changed since they were learned, or that must be told from each other."""
    for each in trained:
        each.finish(trained)
        each.material.free_trees()


@dataclass
class _Trainer:
    method: Method
    choice: Choice
    names: set[str] = field(default_factory=set)
    latest: TrainingMaterial | None = None

    def train(self, material: TrainingMaterial) -> Trained:
        if self.latest:
            self.latest.free_trees()
        self.latest = material
        learned = self.method(material.training_set(self.choice))
        if not learned.template.fields:
            raise LearnError("The pages differ in no value, so there is nothing to extract.")
        trained = Trained(learned.template, material, learned.notes, learned.main_is_decided, learned.candidates)
        trained.finish()
        trained.template.name = name_for(trained.template, material.documents, self.names)
        self.names.add(trained.template.name)
        return trained

    def train_untaught(self, groups: Sequence[Group]) -> list[Trained]:
        if len(groups) == 1:
            return [self.train(TrainingMaterial(groups[0].teachers()))]
        trained = self._train_each(groups)
        if not trained:
            return [self._train_together(groups)]
        for group in self._join_variants(groups, trained):
            _adopt_empty_lists(group, trained)
        return list(trained.values())

    def train_by_names(self, groups: Sequence[Group], placed: Sequence[Placed]) -> list[Trained]:
        """A template for each kind of page that states some of the fields. All their columns tell the kinds apart."""
        if len(groups) == 1:
            materials = [TrainingMaterial(groups[0].teachers())]
        else:
            materials = [
                each.material
                for each in _Trainer(self.method, Choice(is_list=self.choice.is_list)).train_untaught(groups)
            ]
        trained = [self.train(with_examples(material, groups, placed)) for material in materials]
        return [
            each for each in trained if any(field.seen for _, field in walk(each.template.fields) if not field.fields)
        ] or trained

    def _train_each(self, groups: Sequence[Group]) -> dict[Group, Trained]:
        materials = {group: TrainingMaterial(group.teachers()) for group in groups}
        lone = [group for group in groups if materials[group].is_one_page()]
        trained = {group: found for group in groups if group not in lone and (found := self._attempt(materials[group]))}
        for group in lone[:_MOST_LONE_PAGES]:
            if found := self._attempt(TrainingMaterial(group.samples[:1])):
                if (records := main_list(found.template.fields)) and records.seen >= _LEAST_LONE_RECORDS:
                    trained[group] = found
                else:
                    self.names.remove(found.template.name)
        return trained

    def _join_variants(self, groups: Sequence[Group], trained: dict[Group, Trained]) -> list[Group]:
        """Learn the groups that are variants of one template again as one, and return those with no template."""
        templates = {group: each.template for group, each in trained.items()}
        guests_of, outliers = sort_variants(groups, templates)
        for host, guests in guests_of.items():
            self.names -= {templates[group].name for group in (host, *guests) if group in templates}
            for guest in guests:
                host.absorb(guest)
                trained.pop(guest, None)
            trained[host] = self.train(TrainingMaterial(host.teachers()))
        return outliers

    def _attempt(self, material: TrainingMaterial) -> Trained | None:
        try:
            return self.train(material)
        except LearnError:
            return None

    def _train_together(self, groups: Sequence[Group]) -> Trained:
        first, *others = groups
        related = [other for other in others if are_related(first, other)]
        if not related:
            raise LearnError(
                "No two of these pages come from one template and differ in their data, and none holds a long list. "
                "Give two or more pages of one kind, or examples."
            )
        for other in related:
            first.absorb(other)
        return self.train(TrainingMaterial(first.teachers()))


def _adopt_empty_lists(group: Group, trained: Mapping[Group, Trained]) -> None:
    """Pages without records teach no rule, but they show that the list may be empty."""
    for own, each in trained.items():
        if lacks_only_records(each.template, own, group):
            each.material = TrainingMaterial(sorted([*each.material.samples, group.samples[0]]))
            each.finish()
            return


def _left_out(groups: Sequence[Group], trained: Sequence[Trained], lack: str) -> list[str]:
    used = {sample.digest for each in trained for sample in each.material.samples}
    unused = [group for group in groups if not any(sample.digest in used for sample in group.samples)]
    pages = [sample.page for group in unused for sample in group.samples]
    if not pages:
        return []
    names = sorted(name for page in pages if (name := page.source or page.url))[:_NAMED_PAGES]
    such_as = f", such as {', '.join(names)}" if names else ""
    return [f"Left out {counted(len(pages), 'sample')} of another kind, for which there is {lack}{such_as}."]
