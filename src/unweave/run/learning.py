"""Learning a wrapper from any number of pages."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from unweave.core.errors import InputError
from unweave.core.examples import Example
from unweave.core.method import Choice
from unweave.core.schema import paths_called, walk
from unweave.core.wording import counted
from unweave.run.common_types import unify_types
from unweave.run.examples import Examples, as_examples
from unweave.run.inputs import Progress, repeatable, unwatched
from unweave.run.naming import name_for
from unweave.run.repairing import repair_templates, unheard_templates
from unweave.run.samples import SampleSet
from unweave.run.selectors import apply_selectors
from unweave.run.training import Trained, finish_all, train
from unweave.upkeep import NEWS, inherit, mark_taught, merged_examples, previous_template
from unweave.wrapper import DEFAULT_METHOD, Wrapper, method_named, method_of, reads_tree


def learn(
    pages: object,
    *,
    fields: str | Sequence[str] | None = None,
    examples: Examples | None = None,
    method: str | None = None,
    all_fields: bool = False,
    keep: str | Sequence[str] | None = None,
    explain: bool = False,
    is_list: bool | None = None,
    selectors: Mapping[str, str] | None = None,
    previous: Wrapper | None = None,
    jobs: int | None = 1,
    progress: Progress = unwatched,
) -> Wrapper:
    """Learn a wrapper with a template for each kind of page in `pages`. Raises LearnError or InputError.

    With `fields` or `examples` it has only those. `keep` names columns beyond the default ones, and with `explain` the
    wrapper's notes say why each was kept or not. `is_list` says whether each page is a list or about one thing.
    `selectors` overrule or add fields by CSS or XPath. A `previous` wrapper hands on its names, examples and method.
    `jobs` processes, or with None all cores, survey a large input.
    """
    method = method or (method_of(previous.templates[0]) if previous else DEFAULT_METHOD)
    method_named(method)
    given = as_examples(examples)
    choice = Choice(all_fields, _names(fields), _names(keep), explain, is_list)
    _check_choice(choice, method, is_taught=bool(given), is_relearned=previous is not None)
    sample_set = SampleSet(repeatable(pages), jobs, progress)
    sample_set.take(merged_examples(previous, given) if previous else given, reads_tree(method))
    notes = _drop_lost_examples(sample_set, given)
    if previous and not sample_set.placed:
        if method != DEFAULT_METHOD:
            raise InputError(f"Without examples, the method {method} cannot keep names. Use the default method.")
        trained, changes = repair_templates(previous, sample_set)
        notes += [str(change) for change in changes if change.kind in NEWS]
    else:
        trained, left_out = train(sample_set, method, choice)
        notes += left_out
        _check_kept(choice.keep, trained)
        for each in trained if sample_set.placed and not choice.fields else ():
            mark_taught(each.template)
        if previous:
            _inherit(trained, previous)
    if selectors:
        apply_selectors(trained, selectors)
    if previous or selectors or len(trained) > 1:
        finish_all(trained)
    templates = [each.template for each in trained]
    if choice.fields or given:
        notes += unify_types(templates)
    if previous:
        templates += unheard_templates(previous, trained)
    kept_examples = [each.example for each in sample_set.placed if not choice.fields] or (
        previous.examples if previous else ()
    )
    summary = [line for each in trained for line in (_summary(each), *each.notes)]
    return Wrapper(templates, kept_examples, [*summary, *sample_set.notes(), *notes])


def _names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """From a list of names, or from one text with commas."""
    names = given.split(",") if isinstance(given, str) else given or ()
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


def _check_choice(choice: Choice, method: str, is_taught: bool, is_relearned: bool) -> None:
    if choice.fields and (choice.all_fields or choice.keep):
        raise InputError("--fields names all the columns, so it goes with neither --all nor --keep.")
    if not (choice.fields or choice.keep or choice.explain):
        return
    if method != DEFAULT_METHOD:
        raise InputError(f"--fields, --keep and --explain need the default method, not {method}.")
    if is_relearned:
        raise InputError(
            "An earlier wrapper has its columns already. Leave it out to use --fields, --keep or --explain."
        )
    if is_taught and not choice.fields:
        raise InputError("Examples name all the columns, so there is nothing for --keep or --explain to work on.")


def _check_kept(names: Sequence[str], trained: Sequence[Trained]) -> None:
    columns = [candidate.path for each in trained for candidate in each.candidates]
    paths = {".".join(path[:end]) for path in columns for end in range(1, len(path) + 1)}
    for name in names:
        if not paths_called(name, paths):
            near = "".join(f" Did you mean {each}?" for each in get_close_matches(name, sorted(paths), n=1))
            raise InputError(f"No candidate is called {name!r}; --explain lists them.{near}")


def _inherit(trained: Sequence[Trained], previous: Wrapper) -> None:
    inherited: set[str] = set()
    for each in trained:
        old = previous_template(previous, each.material.documents)
        if old and old.name not in inherited:
            each.template = inherit(each.template, old)
            inherited.add(old.name)
        else:
            taken = {template.name for template in (*previous.templates, *(other.template for other in trained))}
            each.template.name = name_for(each.template, each.material.documents, taken)


def _drop_lost_examples(sample_set: SampleSet, given: Sequence[Example]) -> list[str]:
    """A new example must have its page. A kept one may have outlived it."""
    lost = [each for each in sample_set.placed if each.example.source and not each.samples]
    sources = {example.source for example in given}
    for each in lost:
        if each.example.source in sources:
            raise InputError(f"An example names {each.example.source}, which is neither among the pages nor a file.")
    sample_set.placed = [each for each in sample_set.placed if each not in lost]
    return [f"The page of the example for {each.example.source} is gone, so it was not used." for each in lost]


def _summary(trained: Trained) -> str:
    template = trained.template
    fields = counted(sum(not field.fields for _, field in walk(template.fields)), "field")
    return f"Learned the template {template.name!r}, with {fields}, from {counted(template.pages, 'page')}."
