"""Fit the model's stages in turn. A stage learns from what the earlier ones said about sites that they had not seen."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean
from typing import Any

import lightgbm
import numpy as np
import table as scorer
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression
from training.folds import family_of, fold_of
from training.sites import INVENTED, Site

from unweave.auto.parameters import LEAST_WORTH
from unweave.auto.select import scoring
from unweave.auto.select.features import compare_facts, meaning_of, name_words
from unweave.auto.select.model import Linear, Model, Trees, WordScores
from unweave.auto.select.tables import Column, Features

# No word, and no fact, enters the model unless so many unrelated sites have it.
LEAST_SITES = 4
LEAST_SITES_OF_FACT = 7
INNER_FOLDS = 4
FOR_MAIN = re.compile(
    r"list_(\w*share\w*|beside_others|new_links|presence|kinds|usual_texts|variety|has_(headline|headers|image|money))"
    r"|(wanted|best)_in_list|lead_over_other_lists|share_of_wanted|page_(declares_list|has_next_link)"
)
AGAINST_MAIN = re.compile(
    r"\w*says_\w+|list_(rank|is_set_aside|of_comments)|in_(navigation|aside|footer|control)|\w+_outside_lists"
    r"|wanted_in_other_list|page_(longest_text|labelled_values|declares_thing)"
)
TREES = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 16,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.25,
    "lambda_l2": 10,
    "extra_trees": True,
    "max_bin": 31,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}


@dataclass
class Rows:
    """The examples of one stage. One whose weight is 0 is only predicted."""

    features: list[Features] = field(default_factory=list)
    targets: list[Any] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)

    def add(self, site: Site, features: Features, target: Any, weight: float) -> None:
        self.features.append(features)
        self.targets.append(target)
        self.weights.append(weight)
        self.sites.append(site.name)

    def names(self) -> list[str]:
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for site, features in zip(self.sites, self.features, strict=True):
            if not site.startswith(INVENTED):
                seen[family_of(site)].update(features)
        return sorted(
            name for name, count in Counter(n for own in seen.values() for n in own).items() if count >= LEAST_SITES
        )

    def matrix(self, names: Sequence[str]) -> Any:
        places = {name: place for place, name in enumerate(names)}
        columns, values, ends = [], [], [0]
        for features in self.features:
            for name, value in features.items():
                if value and name in places:
                    columns.append(places[name])
                    values.append(value)
            ends.append(len(columns))
        return sparse.csr_array(
            (np.array(values, float), np.array(columns, np.int32), np.array(ends, np.int32)),
            (len(self.features), len(names)),
        )

    def cross_fit(
        self, fit: Callable[[Any], Any], predict: Callable[[Any, Any], Any], needs_predictions: bool
    ) -> tuple[Any, Any]:
        """The model of all rows, and for each row the prediction of a model that has not seen its site."""
        usable = np.array(self.weights) > 0
        folds = np.array([fold_of(site, INNER_FOLDS, "inner") for site in self.sites])
        predictions = None
        for fold in range(INNER_FOLDS if needs_predictions else 0):
            predicted = predict(fit(np.flatnonzero(usable & (folds != fold))), np.flatnonzero(folds == fold))
            predictions = np.zeros((len(folds), *predicted.shape[1:])) if predictions is None else predictions
            predictions[folds == fold] = predicted
        return fit(np.flatnonzero(usable)), predictions


def fit_trees(
    rows: Rows, rounds: int, needs_predictions: bool = True, explained: bool = False, **options: Any
) -> tuple[Trees, Any]:
    names = rows.names()
    matrix, settings = rows.matrix(names).toarray(), TREES | options
    if trend := settings.pop("trend", None):
        settings["monotone_constraints"] = [*map(trend, names)]
    data = lightgbm.Dataset(matrix, np.array(rows.targets, float), weight=np.array(rows.weights), params=settings)
    booster, predictions = rows.cross_fit(
        lambda part: lightgbm.train(settings, data.subset(part.tolist()), rounds),
        lambda model, part: model.predict(matrix[part], num_threads=1),
        needs_predictions,
    )
    used: dict[str, int] = {}

    def plain(node: dict[str, Any]) -> Any:
        if "leaf_value" in node:
            return round(node["leaf_value"], 3)
        feature = used.setdefault(names[node["split_feature"]], len(used))
        branches = plain(node["left_child"]), plain(node["right_child"])
        return [
            feature,
            float(f"{node['threshold']:.3g}") if abs(node["threshold"]) > 1e-9 else 0,
            *branches,
            *([round(node["internal_value"], 2)] if explained else []),
        ]

    trees = [plain(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return Trees(list(used), trees), predictions


def fit_linear(rows: Rows, strength: float) -> tuple[dict[Any, Linear], Any]:
    """A model for each class, and the log odds of each class for each row."""
    names = rows.names()
    matrix, targets, weights = rows.matrix(names), np.array(rows.targets), np.array(rows.weights)
    scale = 1 / np.maximum(1, abs(matrix).max(axis=0).toarray().ravel() / 2)
    matrix = sparse.csr_array(matrix * scale)
    classes = sorted(set(targets[weights > 0].tolist()))

    def fit(part: Any) -> Any:
        return LogisticRegression(C=strength, max_iter=60, tol=3e-4).fit(matrix[part], targets[part], weights[part])

    def predict(model: Any, part: Any) -> Any:
        odds = model.decision_function(matrix[part])
        full = np.full((len(part), len(classes)), -9.0)
        full[:, [classes.index(each) for each in model.classes_]] = odds
        return full

    model, predictions = rows.cross_fit(fit, predict, True)
    linears = {
        each: Linear(
            round(float(bias), 3),
            {n: round(float(w * s), 3) for n, w, s in zip(names, own, scale, strict=True) if abs(w) >= 0.08},
        )
        for each, bias, own in zip(classes, model.intercept_, model.coef_, strict=True)
    }
    return linears, predictions


def fact_of(site: Site, column: Column, among: Iterable[str] | None = None) -> tuple[str, float]:
    """The fact that a column gives best, and how well."""
    gives = {fact: share for fact, share in site.gives.get(column, {}).items() if among is None or fact in among}
    best = max(gives, key=lambda fact: (round(gives[fact], 1), fact in site.wanted), default="")
    return (best, gives[best]) if best and gives[best] >= scorer.MATCH else ("", 0)


def is_good_name(site: Site, column: Column, name: str) -> bool:
    """In a list of comments, `author` is as good as `comment_author`."""
    for fact in (
        fact
        for fact, share in site.gives.get(column, {}).items()
        if share >= max(scorer.MATCH, fact_of(site, column)[1] - 0.1)
    ):
        accepted = [fact, *site.names.get(fact, ())]
        if len(column.table.lineage()) > site.is_list and len(column.table.columns) > 3:
            accepted += [fact.partition("_")[2] or fact]
        if scorer.is_named((name,), accepted):
            return True
    return False


def _weight(site: Site, column: Column) -> float:
    """A site with hundreds of candidates must not outweigh many small ones."""
    if not site.is_whole:
        return site.weight * bool(fact_of(site, column)[0])
    return site.weight * min(1, sqrt(60 / len(site.gives))) * (1 if column in site.gives else 0.3)


def fit_words(rows: Rows) -> tuple[WordScores, list[Features]]:
    """Each site counts once for a word, or a word that fills one site would be learned as that site."""
    folds = [fold_of(site, INNER_FOLDS, "inner") for site in rows.sites]
    usual = np.average(rows.targets, weights=rows.weights)
    targets: defaultdict[str, defaultdict[tuple[int, str], list[float]]] = defaultdict(lambda: defaultdict(list))
    for words, target, weight, site, fold in zip(
        rows.features, rows.targets, rows.weights, rows.sites, folds, strict=True
    ):
        for word in words if weight else ():
            targets[word][fold, family_of(site)].append(target - usual)

    def without(left_out: int | None) -> WordScores:
        means = {
            word: [fmean(own) for (fold, _), own in sites.items() if fold != left_out]
            for word, sites in targets.items()
        }
        return WordScores(
            {w: round(sum(m) / (len(m) + LEAST_SITES), 3) for w, m in sorted(means.items()) if len(m) >= LEAST_SITES}
        )

    models = [without(fold) for fold in range(INNER_FOLDS)]
    return without(None), [models[fold](words) for words, fold in zip(rows.features, folds, strict=True)]


def fit_worth(sites: Sequence[Site], only_wanted: bool) -> tuple[WordScores, Trees]:
    pairs = [(site, column) for site in sites for column in site.pages.all_columns()]
    words, rows = Rows(), Rows()
    for site, column in pairs:
        fact, share = fact_of(site, column, site.wanted if only_wanted else None)
        if only_wanted and fact:
            # Of two columns that give a fact, the one that gives it whole must come first.
            share *= (share / max(each.get(fact, 0) for each in site.gives.values())) ** 3
        words.add(site, column.words, share, site.is_whole and site.is_real)
    scores, of_words = fit_words(words)
    for (site, column), own, share in zip(pairs, of_words, words.targets, strict=True):
        rows.add(site, column.features | own, share, _weight(site, column))
    trees, shares = fit_trees(rows, 220, num_leaves=28, min_data_in_leaf=15, lambda_l2=3, explained=not only_wanted)
    for (_, column), share in zip(pairs, shares.tolist(), strict=True):
        setattr(column, "wanted" if only_wanted else "worth", share)
    return scores, trees


def true_main(site: Site) -> Any:
    """The list that gives most of the wanted facts of a list page."""

    def share(inner: Any) -> float:
        gives = [site.gives.get(column, {}) for column in inner.all_columns()]
        return sum(max((each.get(fact, 0) for each in gives), default=0) for fact in site.wanted) / (
            len(site.wanted) or 1
        )

    best = max(site.pages.lists, key=share, default=None)
    return best if site.is_list and best and share(best) >= 0.2 else None


def _trend_of_main(feature: str) -> int:
    """A site has only one main list. From so few examples a tree could learn the opposite of what is plain."""
    return bool(FOR_MAIN.fullmatch(feature)) - bool(AGAINST_MAIN.fullmatch(feature))


def fit_main(sites: Sequence[Site]) -> Trees:
    rows, lists = Rows(), []
    for site in sites:
        main = true_main(site)
        for inner in site.pages.lists:
            rows.add(
                site,
                scoring.list_features(inner),
                inner is main,
                (site.weight if site.is_real else 0.5) * (main is not None or not site.is_list),
            )
            lists.append(inner)
    trees, shares = fit_trees(
        rows, 150, trend=_trend_of_main, extra_trees=False, num_leaves=6, min_data_in_leaf=15, lambda_l2=3
    )
    for inner, share in zip(lists, shares.tolist(), strict=True):
        inner.main = share
    return trees


def _plausible(sites: Sequence[Site]) -> list[tuple[Site, Column]]:
    return [(site, column) for site in sites for column in site.pages.all_columns() if column.worth >= LEAST_WORTH]


def _common_fact(site: Site, column: Column) -> str:
    fact = fact_of(site, column)[0]
    meaning = meaning_of(fact)
    if not fact or (meaning.suffix and meaning.facts != (fact,)):
        return ""
    return next((each for each in meaning.facts if is_good_name(site, column, each)), "")


def fit_facts(sites: Sequence[Site]) -> dict[str, Linear]:
    pairs, rows = _plausible(sites), Rows()
    facts = [_common_fact(site, column) for site, column in pairs]
    counts = Counter(
        fact
        for fact, _ in {
            (fact, family_of(site.name)) for (site, _), fact in zip(pairs, facts, strict=True) if site.is_real
        }
    )
    for (site, column), fact in zip(pairs, facts, strict=True):
        weight = _weight(site, column) * bool(fact_of(site, column)[0])
        rows.add(site, scoring.fact_features(column), fact if counts[fact] >= LEAST_SITES_OF_FACT else "", weight)
    linears, odds = fit_linear(rows, 0.3)
    for (_, column), own in zip(pairs, special.softmax(odds, axis=1).tolist(), strict=True):
        column.facts = {fact: share for fact, share in zip(linears, own, strict=True) if fact}
    for site in sites:
        compare_facts(site.pages)
    return linears


def fit_names(sites: Sequence[Site]) -> tuple[WordScores, Trees]:
    words, rows, offers = Rows(), Rows(), []
    for site, column in _plausible(sites):
        weight = _weight(site, column) * site.is_whole * bool(fact_of(site, column)[0])
        column.names = {}
        for name, features in scoring.name_features(column, scoring.main_of(site.pages)).items():
            is_good = weight > 0 and is_good_name(site, column, name)
            words.add(site, name_words(column, name), is_good, weight * site.is_real)
            rows.add(site, features, is_good, weight)
            offers.append((column, name))
    scores, of_words = fit_words(words)
    for features, own in zip(rows.features, of_words, strict=True):
        features |= own
    trees, shares = fit_trees(rows, 200, num_leaves=24, learning_rate=0.09, feature_fraction=0.35)
    for (column, name), share in zip(offers, shares.tolist(), strict=True):
        scoring.set_names(column, column.names | {name: share})
    return scores, trees


def fit_keep(sites: Sequence[Site]) -> Trees:
    rows, columns = Rows(), []
    for site in sites:
        given: set[str] = set()
        for column, features in scoring.keep_features(site.pages):
            fact, share = fact_of(site, column, site.gives.get(column, {}).keys() - given)
            given.add(fact)
            rows.add(site, features, sqrt(share), _weight(site, column))
            columns.append(column)
    trees, shares = fit_trees(rows, 200, feature_fraction=0.25, num_leaves=12, explained=True)
    for column, features, share in zip(columns, rows.features, shares.tolist(), strict=True):
        column.standing, column.score = features, share
    return trees


def fit_asked(sites: Sequence[Site], needs_predictions: bool = False) -> tuple[Trees, Any]:
    rows, offers = Rows(), []
    for site in sites:
        for name in (*site.wanted, *site.fine[:4], *site.absent):
            for column, features in scoring.request_features(site.pages, name).items():
                share = site.gives.get(column, {}).get(name, 0)
                weight = site.weight * (0.4 if name in site.fine else 1) * (column in site.gives)
                rows.add(site, features, share * (share >= 0.3), weight)
                offers.append((site, name, column))
    trees, shares = fit_trees(rows, 180, needs_predictions, num_leaves=24, learning_rate=0.09, feature_fraction=0.35)
    return trees, shares is not None and list(zip(offers, shares.tolist(), strict=True))


def fit(sites: Sequence[Site]) -> Model:
    (words, worth), (wanted_words, wanted) = fit_worth(sites, only_wanted=False), fit_worth(sites, only_wanted=True)
    main, facts = fit_main(sites), fit_facts(sites)
    words_of_names, names = fit_names(sites)
    keep = fit_keep(sites)
    return Model(words, wanted_words, worth, wanted, main, facts, words_of_names, names, keep, fit_asked(sites)[0])
