"""The method `match`: from sample pages to a template."""

from unweave.core.errors import LearnError
from unweave.core.method import Learned, TrainingSet
from unweave.roadrunner.matching import NoCommonGrammar, match
from unweave.roadrunner.template import MatchTemplate
from unweave.roadrunner.tokens import tokenize


def learn_grammar(training_set: TrainingSet) -> Learned:
    if training_set.examples:
        raise LearnError("The method match takes no examples. Use the default method, or the method islands.")
    if any(document.is_json for document in training_set.documents):
        raise LearnError("The method match reads HTML. Use the default method for JSON.")
    if len(training_set.documents) < 2:
        raise LearnError("The method match compares pages, so it needs at least two that differ.")
    try:
        grammar = match(map(tokenize, training_set.documents))
    except NoCommonGrammar as failure:
        raise LearnError(_explain(failure, training_set)) from failure
    template = MatchTemplate.from_grammar(grammar)
    if not template.fields:
        raise LearnError("The pages differ in no value, so match finds no data. Add pages with other values.")
    return Learned(template)


def _explain(failure: NoCommonGrammar, training_set: TrainingSet) -> str:
    names = [
        document.page.source or document.page.url or f"sample {number}"
        for number, document in enumerate(training_set.documents, 1)
    ]
    others = (
        names[0] if failure.index == 1 else f"the grammar of {names[0]} and others" if failure.index else "the grammar"
    )
    return (
        "These pages are not in one prefix mark-up language: no list or optional explains this mismatch.\n"
        f"  {others}:\n    {failure.expected}\n"
        f"  {names[failure.index]}:\n    {failure.found}\n"
        "The default method (--method auto) allows alternatives, and fields in any order."
    )
