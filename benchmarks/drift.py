"""How well the checks tell foreign and redesigned pages from a site's own, and how much `repair` restores.

    python benchmarks/drift.py CORPUS [SET_OR_SITE...] [--taught] [--no-repair] [--verbose]

Each site's wrapper is learned from the first half of its pages. Repair sees only redesigned pages of the other half.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

from gold import Site, best_columns, columns, f1, read_site, site_folders
from redesigns import REDESIGNS, redesigned

import unweave
from unweave.core.schema import FieldPath, Record

# A gold attribute counts where the wrapper had it right before the redesign, by the same bar as after.
RIGHT_F1 = 0.9
REDESIGNED_PAGES = 12
EXAMPLE_PAGES = EXAMPLE_RECORDS = 3
# A repaired field below this holds another field's values.
WRONG_F1 = 0.5

type Counts = Counter[tuple[str, str]]


def learn(site: Site, taught: bool) -> unweave.Wrapper:
    examples = [
        {"source": page.source, "data": {name: _first_few(name, value) for name, value in gold.items() if value}}
        for page, gold in zip(site.pages[: min(site.cut, EXAMPLE_PAGES)], site.gold, strict=False)
    ]
    return unweave.learn(site.pages[: site.cut], examples=examples if taught else None)


def _first_few(name: str, value: Any) -> Any:
    return value[:EXAMPLE_RECORDS] if name == "records" else value


def measure(folder: Path, all_folders: Sequence[Path], taught: bool, repair: bool) -> tuple[str, Counts]:
    """Counts for one site, as {(what, "hit" or "of"): number}."""
    site = read_site(folder)
    counts: Counts = Counter()

    def count(what: str, hits: Iterable[object]) -> None:
        for hit in hits:
            counts.update({(what, "hit"): bool(hit), (what, "of"): 1})

    try:
        wrapper = learn(site, taught)
    except unweave.UnweaveError:
        count("sites not learned", [True])
        return site.name, counts
    unseen = unweave.extract(site.pages[site.cut :], wrapper)
    results = list(unseen)
    count("own pages flagged", (result.problems for result in results))
    count("own pages withheld", (result.data is None for result in results))
    count("own runs that fail `check`", [unseen.check().drift])
    foreign = list(
        unweave.extract([min((other / "pages").iterdir()) for other in all_folders if other != folder], wrapper)
    )
    count("foreign pages flagged", (result.problems for result in foreign))
    count("foreign pages withheld", (result.data is None for result in foreign))

    pages, gold = site.pages[site.cut :][:REDESIGNED_PAGES], site.gold[site.cut :][:REDESIGNED_PAGES]
    before = [result.data for result in results[:REDESIGNED_PAGES]]
    paths = {name: path for name, (score, path) in best_columns(gold, before).items() if score >= RIGHT_F1}
    for name, steps in REDESIGNS.items():
        changed = redesigned(pages, steps)
        after = zip(gold, before, unweave.extract(changed, wrapper), strict=True)
        flags = [new.problems for wanted, old, new in after if _is_worse(wanted, old, new.data, paths)]
        restored = _restored(wrapper, changed, gold, paths) if repair else []
        for label in (name, "any"):
            count(f"wrong pages flagged: {label}", flags)
            count(f"fields repaired: {label}", (score >= RIGHT_F1 for score, _ in restored))
        count("fields repaired to other values", (score < WRONG_F1 and is_filled for score, is_filled in restored))
    return site.name, counts


def _is_worse(gold: Record, old: Record | None, new: Record | None, paths: Mapping[FieldPath, FieldPath]) -> bool:
    """Whether any gold attribute of a page is less right than before."""
    wanted, before, after = columns([gold]), columns([old]), columns([new])
    return any(
        f1(wanted[attribute], after[path]) < f1(wanted[attribute], before[path]) for attribute, path in paths.items()
    )


def _restored(
    wrapper: unweave.Wrapper,
    pages: Sequence[unweave.Page],
    gold: Sequence[Record],
    paths: Mapping[FieldPath, FieldPath],
) -> list[tuple[float, bool]]:
    """For each attribute after repair: its F1 under the old name, and whether it has values at all."""
    try:
        repaired, _ = unweave.repair(wrapper, pages)
    except unweave.UnweaveError:
        return [(0.0, False)] * len(paths)
    wanted, got = columns(gold), columns(result.data for result in unweave.extract(pages, repaired))
    return [(f1(wanted[attribute], got[path]), bool(got[path])) for attribute, path in paths.items()]


def _lines(counts: Counts) -> Iterator[str]:
    for what in sorted({what for what, _ in counts}):
        hit, of = counts[what, "hit"], counts[what, "of"]
        yield f"{what:36} {hit:5} of {of:5}  {hit / of:6.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--taught", action="store_true", help="learn from the gold values of three pages")
    parser.add_argument("--no-repair", action="store_true", help="measure only the checks, which is much quicker")
    parser.add_argument("--verbose", action="store_true", help="print each site's counts")
    args = parser.parse_args()
    work = partial(measure, all_folders=site_folders(args.corpus), taught=args.taught, repair=not args.no_repair)
    total: Counts = Counter()
    with Pool() as pool:
        for name, counts in pool.imap(work, site_folders(args.corpus, args.sites)):
            total.update(counts)
            if args.verbose:
                print(*(f"{name} {line}" for line in _lines(counts)), sep="\n", flush=True)
    print(*_lines(total), sep="\n")


if __name__ == "__main__":
    main()
