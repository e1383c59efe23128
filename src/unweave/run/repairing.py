"""Repairing a wrapper from redesigned pages."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from unweave.core.errors import LearnError
from unweave.core.method import Choice, Template
from unweave.core.result import Result
from unweave.run.inputs import Progress, repeatable, unwatched
from unweave.run.samples import SampleSet
from unweave.run.training import Trained, finish_all, train
from unweave.upkeep import LOSSES, Change
from unweave.upkeep.repair import Redesign, likely_pairs, mend, new_fields, related_results
from unweave.wrapper import DEFAULT_METHOD, Wrapper, method_named

# Pages of any kind have a title and a few links, so finding fewer of a template's fields means that it is not here.
_LEAST_FOUND_SHARE = 0.3


def repair(
    wrapper: Wrapper,
    pages: object,
    *,
    earlier: str | PathLike[str] | Iterable[Result] = (),
    jobs: int | None = 1,
    progress: Progress = unwatched,
) -> tuple[Wrapper, list[Change]]:
    """A wrapper for redesigned `pages` with the names and nesting of `wrapper`, and what became of each field.

    `earlier` is the output of a run from before the redesign, or its file. Records that are still there show which
    column is which field.
    """
    if isinstance(earlier, str | PathLike):
        from unweave.upkeep.diff import read_output

        earlier = read_output(Path(earlier))
    sample_set = SampleSet(repeatable(pages), jobs, progress)
    sample_set.take([], as_tree=True)
    trained, changes = repair_templates(wrapper, sample_set, earlier)
    finish_all(trained)
    unheard = unheard_templates(wrapper, trained)
    notes = [f"No page was like the template {template.name!r}, so it stays as it was." for template in unheard]
    return Wrapper(
        [*(each.template for each in trained), *unheard], wrapper.examples, sample_set.notes() + notes
    ), changes


def repair_templates(
    wrapper: Wrapper, sample_set: SampleSet, earlier: Iterable[Result] = ()
) -> tuple[list[Trained], list[Change]]:
    """Each template of `wrapper` that has pages in `sample_set`, mended but not finished."""
    # The old wrapper may have had a field that would be left out by default.
    learned, _ = train(sample_set, DEFAULT_METHOD, Choice(all_fields=True))
    candidates = likely_pairs([new.template for new in learned], wrapper.templates)
    redesigns = []
    for new, olds in zip(learned, candidates, strict=True):
        redesigns.append(Redesign(new.template, new.material.documents, olds))
        _free_trees(new, learned)
    before = related_results(earlier, {value for redesign in redesigns for value in redesign.values()})
    options = []
    for new, olds, redesign in zip(learned, candidates, redesigns, strict=True):
        options += [(old, new, redesign.matches(old, new.material.documents, before)) for old in olds]
        _free_trees(new, learned)
    repaired: dict[str, Trained] = {}
    used: set[str] = set()
    changes: list[Change] = []
    for old, new, matches in sorted(options, key=lambda option: -sum(match.points for match in option[2])):
        if old.name in repaired or new.template.name in used:
            continue
        template, own_changes = mend(old, matches, new.material.documents)
        if _is_found(own_changes):
            fresh = method_named(DEFAULT_METHOD)(new.material.training_set(Choice())).template
            repaired[old.name] = Trained(template, new.material, main_is_decided=True)
            used.add(new.template.name)
            changes += own_changes + new_fields(template, fresh, new.material.documents)
        _free_trees(new, learned)
    if not repaired:
        raise LearnError("These pages hold hardly any of the wrapper's fields. Learn a new wrapper from them instead.")
    return list(repaired.values()), changes


def unheard_templates(wrapper: Wrapper, trained: Sequence[Trained]) -> list[Template]:
    """The templates of `wrapper` that none of `trained` replaces."""
    names = {each.template.name for each in trained}
    return [template for template in wrapper.templates if template.name not in names]


def _free_trees(trained: Trained, among: Sequence[Trained]) -> None:
    """Memory holds the trees of one template's samples at a time."""
    if len(among) > 1:
        trained.material.free_trees()


def _is_found(changes: Sequence[Change]) -> bool:
    found = sum(change.kind in ("same", "moved") for change in changes)
    return found > 0 and found >= _LEAST_FOUND_SHARE * (found + sum(change.kind in LOSSES for change in changes))
