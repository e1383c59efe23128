"""Fit the points by which `repair` finds a field again, and print them for `upkeep/repair/similarity.py`.

    python benchmarks/repair_points.py CORPUS [SET_OR_SITE...]

It needs `pip install scipy`.

A column of a redesigned page is an old field if it has the values that the field has on the page as it was. The points
are those under which that column most likely wins, and no column does where there is none (a conditional logit). They
are drawn towards the present ones, since a simulation shows some signs seldom.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gold import columns as values_by_path
from gold import f1, read_site, site_folders
from redesigns import REDESIGNS, redesigned
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import unweave
from unweave.core.html import Document
from unweave.upkeep.repair.columns import Column, columns_of, studied_records
from unweave.upkeep.repair.matching import LEAST_POINTS
from unweave.upkeep.repair.similarity import POINTS, signs

KINDS = ("all", "classes", "order")
PAGES = 6
SAME_F1 = 0.8
PULL = 1.0


class Choice(NamedTuple):
    """The signs of each column that an old field could be, and which of them are right."""

    signs: np.ndarray
    is_right: np.ndarray


def choices(folder: Path, kinds: Sequence[str] = KINDS) -> Iterator[Choice]:
    site = read_site(folder)
    pages = site.pages[site.cut :][:PAGES]
    old = unweave.learn(site.pages[: site.cut]).templates[0]
    truth = values_by_path(studied_records(old, [*map(Document, pages)]))
    for kind in kinds:
        documents = [*map(Document, redesigned(pages, REDESIGNS[kind]))]
        new = unweave.learn([document.page for document in documents], all_fields=True).templates[0]
        records = studied_records(new, documents)
        found = values_by_path(records)
        new_scopes = list(_scopes(columns_of(new.fields, records)))
        for path, fields in _scopes(columns_of(old.fields, studied_records(old, documents))):
            wanted = [truth[*path, each.field.name] for each in fields]
            options = [
                (others, _agreeing(wanted, [found[*there, each.field.name] for each in others]))
                for there, others in new_scopes
                if bool(there) == bool(path)
            ]
            others, right = max(options, key=lambda option: sum(map(any, option[1])), default=([], []))
            for field, is_right in zip(fields, right, strict=False):
                if others and truth[*path, field.field.name]:
                    yield Choice(np.array([_row(field, other) for other in others]), np.array(is_right))


def fitted(all_choices: Sequence[Choice]) -> dict[str, float]:
    start = np.array(list(POINTS.values()))

    def loss(points: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PULL * float((points - start) @ (points - start)), 2 * PULL * (points - start)
        for table, is_right in all_choices:
            # The last option is that no column is the field.
            scores, right = np.append(table @ points, LEAST_POINTS), np.append(is_right, not is_right.any())
            total += logsumexp(scores) - logsumexp(scores[right])
            slope += (softmax(scores) - softmax(np.where(right, scores, -np.inf)))[:-1] @ table
        return total, slope

    return dict(zip(POINTS, minimize(loss, start, jac=True, method="L-BFGS-B").x.round(1).tolist(), strict=True))


def _scopes(columns: Sequence[Column], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list[Column]]]:
    yield path, [column for column in columns if not column.inner and column.field.seen]
    for column in columns:
        if column.inner:
            yield from _scopes(column.inner, (*path, column.field.name))


def _agreeing(wanted: Sequence[Counter[Any]], found: Sequence[Counter[Any]]) -> list[list[bool]]:
    return [[f1(values, others) >= SAME_F1 for others in found] for values in wanted]


def _row(old: Column, new: Column) -> list[float]:
    shown = dict(signs(old, new))
    return [shown.get(sign, 0.0) for sign in POINTS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    args = parser.parse_args()
    all_choices: list[Choice] = []
    for folder in site_folders(args.corpus, args.sites):
        try:
            all_choices += choices(folder)
        except unweave.UnweaveError as error:
            print(f"{folder.name}: {error}")
    print(*(f'    "{sign}": {points},' for sign, points in fitted(all_choices).items()), sep="\n")


if __name__ == "__main__":
    main()
