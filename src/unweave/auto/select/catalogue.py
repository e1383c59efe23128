"""All the candidates at once, for a person to choose among."""

from unweave.auto.parameters import ASKED_ABOVE
from unweave.auto.select import summary
from unweave.auto.select.choosing import chosen
from unweave.auto.select.fields import fields_of, path_of
from unweave.auto.select.model import shipped_model
from unweave.auto.select.naming import named
from unweave.auto.select.scoring import asked_likelihoods, main_of, score
from unweave.auto.select.tables import describe
from unweave.auto.slots import Scope
from unweave.core.schema import FieldPath


class Catalogue:
    """`fields` has every column in its own list of records, and `ranked` their paths, the best first."""

    def __init__(self, candidates: Scope) -> None:
        self._pages, origins = describe(candidates)
        score(self._pages, shipped_model(), None)
        kept = set(chosen(self._pages))
        self._names = named(self._pages, self._pages.all_columns(), first=kept)
        self.fields = fields_of(self._pages, origins, self._names, main_of(self._pages), tidy=False)
        self.ranked = [candidate.path for candidate in summary.listed(self._pages, kept, self._names)]

    def find(self, name: str) -> list[FieldPath]:
        """The columns that `--fields` could take for `name`, the likeliest first."""
        likelihoods = asked_likelihoods(self._pages, name, shipped_model())
        likely = (column for column, likelihood in likelihoods.items() if likelihood >= ASKED_ABOVE)
        return [path_of(column, self._names) for column in sorted(likely, key=lambda column: -likelihoods[column])]
