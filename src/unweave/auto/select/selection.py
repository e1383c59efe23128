"""From the candidates to the fields that the user's choice asks for."""

from unweave.auto.select import summary
from unweave.auto.select.asked import asked_fields, match_names
from unweave.auto.select.choosing import called_back, chosen
from unweave.auto.select.fields import fields_of
from unweave.auto.select.model import shipped_model
from unweave.auto.select.naming import named
from unweave.auto.select.scoring import main_of, score
from unweave.auto.select.tables import describe
from unweave.auto.slots import Scope
from unweave.core.method import Choice, Learned
from unweave.rules import AutoTemplate


def select(candidates: Scope, choice: Choice) -> Learned:
    pages, origins = describe(candidates)
    model = shipped_model()
    score(pages, model, choice.is_list)
    columns, main = pages.all_columns(), main_of(pages)
    kept = set(chosen(pages))
    names = named(pages, columns, first=kept)
    if choice.fields:
        matches = match_names(pages, choice.fields, model)
        kept = {match.column for match in matches.values()}
        fields, notes = (
            asked_fields(choice.fields, matches, main, origins),
            summary.of_matches(choice.fields, matches, names),
        )
    else:
        kept = set(columns) if choice.all_fields else kept | called_back(choice.keep, names)
        shown = {part: name for part, name in names.items() if part in kept or part in origins.scopes}
        fields, notes = fields_of(pages, origins, shown, main), summary.of_left_out(pages, kept, names)
    if choice.explain:
        notes += summary.explanation(pages, kept, names, model)
    return Learned(
        AutoTemplate(fields=fields), notes, main_is_decided=True, candidates=summary.listed(pages, kept, names)
    )
