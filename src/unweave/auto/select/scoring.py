"""Ask the model about all candidates. Each stage sees what the earlier ones said; training follows the same steps."""

from collections.abc import Iterator
from math import exp

from unweave.auto.parameters import HALF, HIDDEN_DISCOUNT, LEAST_WORTH, MOST_ASKED
from unweave.auto.select.features import (
    add_features,
    compare_facts,
    meaning_of,
    name_words,
    of_company,
    of_contents,
    of_name,
    of_request,
    of_rivals,
    of_standing,
)
from unweave.auto.select.model import Model
from unweave.auto.select.offers import offered_names
from unweave.auto.select.tables import Column, Features, Table


def score(pages: Table, model: Model, is_list: bool | None) -> None:
    """Fill in the scores of each column and list."""
    add_features(pages)
    columns = pages.all_columns()
    for column in columns:
        column.worth = model.worth(column.features | model.words(column.words))
        column.wanted = model.wanted(column.features | model.wanted_words(column.words))
    for inner in pages.lists:
        inner.main = model.main(list_features(inner))
    _overrule_main(pages, is_list)
    main = main_of(pages)
    plausible = [column for column in columns if column.worth >= LEAST_WORTH]
    for column in plausible:
        features = fact_features(column)
        column.facts = fact_shares({fact: linear(features) for fact, linear in model.facts.items()})
    compare_facts(pages)
    for column in plausible:
        offers = name_features(column, main).items()
        set_names(column, {name: model.names(own | model.name_words(name_words(column, name))) for name, own in offers})
    for column, features in keep_features(pages):
        column.standing, column.score = features, model.keep(features)


def list_features(inner: Table) -> Features:
    return inner.features | of_contents(inner)


def main_of(pages: Table) -> Table | None:
    """The list that the pages are about, or None if each is about one thing."""
    best = max(pages.lists, key=lambda inner: inner.main, default=None)
    return best if best and (best.main >= HALF or not pages.columns) else None


def _overrule_main(pages: Table, is_list: bool | None) -> None:
    if is_list and pages.lists:
        max(pages.lists, key=lambda inner: inner.main).main = 1
    elif is_list is False:
        for inner in pages.lists:
            inner.main = 0


def fact_features(column: Column) -> Features:
    return column.words | column.features


def fact_shares(log_odds: dict[str, float]) -> dict[str, float]:
    """The fact "" stands for all that are not among the commonest."""
    top = max(log_odds.values())
    odds = {fact: exp(value - top) for fact, value in log_odds.items()}
    total = sum(odds.values())
    return {fact: value / total for fact, value in odds.items() if fact}


def name_features(column: Column, main: Table | None) -> dict[str, Features]:
    standing = of_standing(column, main)
    return {name: of_name(column, name, standing) for name in offered_names(column)}


def set_names(column: Column, shares: dict[str, float]) -> None:
    column.names = dict(sorted(shares.items(), key=lambda pair: -pair[1]))


def best_first(pages: Table) -> list[Column]:
    """Of two copies that are worth about the same, the one that a reader sees comes first, unless it is cut short."""

    def merit(column: Column) -> float:
        features = column.features
        is_hidden = column.is_unseen or features["is_hidden"] or (column.attribute and not column.is_address)
        own = (column.worth + column.wanted) * (HIDDEN_DISCOUNT if is_hidden else 1)
        wholes = [each for each in column.copies if each.length > column.length and not each.features["is_cut_short"]]
        return min(own, HIDDEN_DISCOUNT * max(map(merit, wholes))) if features["is_cut_short"] and wholes else own

    ranked = sorted(pages.all_columns(), key=merit, reverse=True)
    for rank, column in enumerate(ranked):
        column.rank = rank
    return ranked


def keep_features(pages: Table) -> Iterator[tuple[Column, Features]]:
    main = main_of(pages)
    ranked = [column for column in best_first(pages) if column.worth >= LEAST_WORTH]
    for rank, column in enumerate(ranked):
        yield (
            column,
            column.features | of_standing(column, main) | of_company(column) | of_rivals(column, ranked[:rank]),
        )


def _mentions(column: Column, name: str) -> bool:
    meaning, sources = meaning_of(name), (column.evidence[source] for source in ("label", "key", "marks", "list"))
    return any(meaning.stems <= each.stems or not each.facts.keys().isdisjoint(meaning.facts) for each in sources)


def asked_likelihoods(pages: Table, name: str, model: Model) -> dict[Column, float]:
    """How likely each column is to be what a user calls `name`."""
    return {column: model.asked(features) for column, features in request_features(pages, name).items()}


def request_features(pages: Table, name: str) -> dict[Column, Features]:
    """The features of the columns that could be what a user calls `name`."""
    main = main_of(pages)
    columns = sorted(pages.all_columns(), key=lambda column: column.rank)
    offers = {
        column: of_name(column, name, of_standing(column, main))
        for column in columns
        if column.rank < MOST_ASKED or _mentions(column, name)
    }
    of_request(name, offers)
    return offers
