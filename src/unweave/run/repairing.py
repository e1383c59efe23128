"""Repairing a wrapper from redesigned pages."""

from collections.abc import Sequence

from unweave.core.errors import LearnError
from unweave.core.method import Template
from unweave.run.inputs import Progress, repeatable, unwatched
from unweave.run.samples import SampleSet
from unweave.run.training import Trained, finish_all, train
from unweave.upkeep import LOSSES, Change, match_templates, mend, new_fields
from unweave.wrapper import DEFAULT_METHOD, Wrapper, method_named

# Pages of any kind have a title and a few links, so finding fewer of a template's fields means that it is not here.
_LEAST_FOUND_SHARE = 0.3


def repair(
    wrapper: Wrapper, pages: object, *, jobs: int | None = 1, progress: Progress = unwatched
) -> tuple[Wrapper, list[Change]]:
    """A wrapper for redesigned `pages` with the names and nesting of `wrapper`, and what became of each field."""
    sample_set = SampleSet(repeatable(pages), jobs, progress)
    sample_set.take([], as_tree=True)
    trained, changes = repair_templates(wrapper, sample_set)
    finish_all(trained)
    unheard = unheard_templates(wrapper, trained)
    notes = [f"No page was like the template {template.name!r}, so it stays as it was." for template in unheard]
    return Wrapper(
        [*(each.template for each in trained), *unheard], wrapper.examples, sample_set.notes() + notes
    ), changes


def repair_templates(wrapper: Wrapper, sample_set: SampleSet) -> tuple[list[Trained], list[Change]]:
    """Each template of `wrapper` that has pages in `sample_set`, mended but not finished."""
    # The old wrapper may have had a field that would be left out by default.
    learned, _ = train(sample_set, DEFAULT_METHOD, all_fields=True)
    options = []
    for new in learned:
        all_matches = match_templates(wrapper.templates, new.template, new.material.documents)
        for old, matches in zip(wrapper.templates, all_matches, strict=True):
            options.append((sum(match.points for match in matches), old, new, matches))
        new.material.free_trees()
    repaired: list[Trained] = []
    changes: list[Change] = []
    for _, old, new, matches in sorted(options, key=lambda option: -option[0]):
        if any(done.template.name == old.name or done.material is new.material for done in repaired):
            continue
        template, own_changes = mend(old, matches, new.material.documents)
        if _is_found(own_changes):
            fresh = method_named(DEFAULT_METHOD)(new.material.training_set(all_fields=False)).template
            repaired.append(Trained(template, new.material, main_is_decided=True))
            changes += own_changes + new_fields(template, fresh, new.material.documents)
        new.material.free_trees()
    if not repaired:
        raise LearnError("These pages hold hardly any of the wrapper's fields. Learn a new wrapper from them instead.")
    return repaired, changes


def unheard_templates(wrapper: Wrapper, trained: Sequence[Trained]) -> list[Template]:
    """The templates of `wrapper` that none of `trained` replaces."""
    names = {each.template.name for each in trained}
    return [template for template in wrapper.templates if template.name not in names]


def _is_found(changes: Sequence[Change]) -> bool:
    found = sum(change.kind in ("same", "moved") for change in changes)
    return found > 0 and found >= _LEAST_FOUND_SHARE * (found + sum(change.kind in LOSSES for change in changes))
