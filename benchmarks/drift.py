"""How well the checks tell foreign and changed pages from a site's own, and how much `repair` restores.

    python benchmarks/drift.py CORPUS [SET_OR_SITE...] [--taught] [--samples N] [--no-repair] [--verbose]

Each site's wrapper is learned from the first half of its pages. Repair sees only redesigned pages of the other half.
A changed page is wrong if a gold attribute is less right than before, or if it has a new field that nobody is told of.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

from gold import Column, Site, best_columns, columns, f1, read_site, site_folders
from redesigns import REDESIGNS, redesigned
from site_changes import NEW_TEXT, SITE_CHANGES, Marked

import unweave
from unweave.core.html import Document, Element
from unweave.core.schema import FieldPath, Record, main_list
from unweave.features.counting import spread
from unweave.rules import AutoField, AutoTemplate, record_finder
from unweave.upkeep import LOSSES

# A gold attribute counts where the wrapper had it right before the change, by the same bar as after.
RIGHT_F1 = 0.9
CHANGED_PAGES = 6
FOREIGN_PAGES = 12
EXAMPLE_PAGES = EXAMPLE_RECORDS = 3
# A repaired field below this holds another field's values.
WRONG_F1 = 0.5

type Counts = Counter[tuple[str, str]]


def learn(site: Site, taught: bool, samples: int | None) -> unweave.Wrapper:
    pages = site.pages[: site.cut][:samples]
    examples = [
        {"source": page.source, "data": {name: _first_few(name, value) for name, value in gold.items() if value}}
        for page, gold in zip(pages[:EXAMPLE_PAGES], site.gold, strict=False)
    ]
    return unweave.learn(pages, examples=examples if taught else None)


def _first_few(name: str, value: Any) -> Any:
    return value[:EXAMPLE_RECORDS] if name == "records" else value


@dataclass
class Trial:
    """A wrapper on a few unseen pages of its site. `counts` is {(what, "hit" or "of"): number}."""

    site: Site
    wrapper: unweave.Wrapper
    counts: Counts = field(default_factory=Counter)

    def __post_init__(self) -> None:
        unseen = slice(self.site.cut, self.site.cut + CHANGED_PAGES)
        self.pages, self.gold = self.site.pages[unseen], self.site.gold[unseen]
        self.before = list(unweave.extract(self.pages, self.wrapper))
        best = best_columns(self.gold, [result.data for result in self.before])
        self.paths = {name: path for name, (score, path) in best.items() if score >= RIGHT_F1}

    def count(self, what: str, hits: Iterable[object]) -> None:
        for hit in hits:
            self.counts.update({(what, "hit"): bool(hit), (what, "of"): 1})

    def own_pages(self) -> None:
        unseen = unweave.extract(self.site.pages[self.site.cut :], self.wrapper)
        results = list(unseen)
        self.count("own pages flagged", (result.problems for result in results))
        self.count("own pages with a notice", (result.notices for result in results))
        self.count("own pages withheld", (result.data is None for result in results))
        self.count("own runs that fail `check`", [unseen.check().drift])
        gold = self.site.gold[self.site.cut :]
        healthy = (each for each, wanted in zip(results, gold, strict=True) if _is_right(wanted, each.data, self.paths))
        self.count("own pages with right data flagged", (result.problems for result in healthy))

    def foreign_pages(self, folders: Sequence[Path]) -> None:
        pages = [min((folder / "pages").iterdir()) for folder in spread(folders, FOREIGN_PAGES)]
        results = list(unweave.extract(pages, self.wrapper))
        self.count("foreign pages flagged", (result.problems for result in results))
        self.count("foreign pages withheld", (result.data is None for result in results))

    def redesign(self, name: str, repair: bool) -> None:
        changed = redesigned(self.pages, REDESIGNS[name])
        after = zip(self.gold, self.before, unweave.extract(changed, self.wrapper), strict=True)
        self._count_flags(name, [new.problems for gold, old, new in after if self._is_worse(gold, old, new)])
        if repair and self.paths:
            self._repair(name, changed)

    def site_change(self, name: str) -> None:
        for turn, (page, gold, old) in enumerate(zip(self.pages, self.gold, self.before, strict=True)):
            marked = None if old.problems else self._marked(page, old)
            if not marked or not (source := SITE_CHANGES[name](marked, turn + len(self.site.name))):
                continue
            new = self.wrapper.result(replace(page, content=source))
            if name == "new field" and not self._is_worse(gold, old, new):
                self._count_flags(name, [new.problems or new.notices or NEW_TEXT in str(new.data)])
                self.count("harmless new fields that are a problem", [new.problems])
            elif self._is_worse(gold, old, new) or (name == "sale" and new.data == old.data):
                self._count_flags(name, [new.problems])

    def _count_flags(self, kind: str, flags: Sequence[object]) -> None:
        for label in (kind, "any"):
            self.count(f"wrong pages flagged: {label}", flags)

    def _marked(self, page: unweave.Page, result: unweave.Result) -> Marked | None:
        [template] = (each for each in self.wrapper.templates if each.name == result.template)
        assert isinstance(template, AutoTemplate)
        document = Document(page)
        found: defaultdict[FieldPath, list[tuple[Element, str]]] = defaultdict(list)
        for path, element, value in template.places(document):
            if path in self.paths.values() and element.closest("body *"):
                found[path].append((element, value))
        listed = main_list(template.fields)
        records = record_finder(listed)(document.tree).anchors if isinstance(listed, AutoField) else ()
        return Marked(document, found, [each for each in records if type(each) is Element]) if found else None

    def _is_worse(self, gold: Record, old: unweave.Result, new: unweave.Result) -> bool:
        """Whether any gold attribute of a page is less right than before. A text whose own parts moved is as right."""
        wanted, before, after = columns([gold]), columns([old.data]), columns([new.data])
        return any(
            f1(wanted[attribute], after[path]) < f1(wanted[attribute], before[path])
            and _unordered(after[path]) != _unordered(before[path])
            for attribute, path in self.paths.items()
        )

    def _repair(self, name: str, pages: Sequence[unweave.Page]) -> None:
        try:
            repaired, changes = unweave.repair(self.wrapper, pages)
            data = [result.data for result in unweave.extract(pages, repaired)]
        except unweave.UnweaveError:
            data, changes = [], []
        wanted, got = columns(self.gold), columns(data)
        named = {change.field for change in changes if change.kind in LOSSES}
        for attribute, path in self.paths.items():
            score = f1(wanted[attribute], got[path])
            for label in (name, "any"):
                self.count(f"fields repaired: {label}", [score >= RIGHT_F1])
            is_silent = bool(data) and ".".join(path) not in named
            self.count("fields wrong without a word", [is_silent and score < WRONG_F1])


def _unordered(column: Column) -> list[list[str]]:
    return sorted(sorted(value) for _, value in column.elements())


def _is_right(gold: Record, data: Record | None, paths: Mapping[FieldPath, FieldPath]) -> bool:
    """Whether the page gives each gold attribute that the wrapper has a field for. One without data counts too."""
    wanted, got = columns([gold]), columns([data])
    return data is None or all(
        f1(wanted[attribute], got[path]) >= RIGHT_F1 for attribute, path in paths.items() if wanted[attribute]
    )


def measure(folder: Path, all_folders: Sequence[Path], args: argparse.Namespace) -> tuple[str, Counts]:
    site = read_site(folder)
    try:
        trial = Trial(site, learn(site, args.taught, args.samples))
    except unweave.UnweaveError:
        return site.name, Counter({("sites not learned", "hit"): 1, ("sites not learned", "of"): 1})
    trial.own_pages()
    trial.foreign_pages([other for other in all_folders if other != folder])
    for name in REDESIGNS:
        trial.redesign(name, repair=not args.no_repair)
    for name in SITE_CHANGES:
        trial.site_change(name)
    return site.name, trial.counts


def lines(counts: Counts) -> Iterator[str]:
    for what in sorted({what for what, _ in counts}):
        hit, of = counts[what, "hit"], counts[what, "of"]
        yield f"{what:40} {hit:5} of {of:5}  {hit / of:6.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--taught", action="store_true", help="learn from the gold values of three pages")
    parser.add_argument("--samples", type=int, help="learn from at most so many pages")
    parser.add_argument("--no-repair", action="store_true", help="measure only the checks, which is much quicker")
    parser.add_argument("--verbose", action="store_true", help="print each site's counts")
    args = parser.parse_args()
    work = partial(measure, all_folders=site_folders(args.corpus), args=args)
    total: Counts = Counter()
    with Pool() as pool:
        for name, counts in pool.imap(work, site_folders(args.corpus, args.sites)):
            total.update(counts)
            if args.verbose:
                print(*(f"{name} {line}" for line in lines(counts)), sep="\n", flush=True)
    print(*lines(total), sep="\n")


if __name__ == "__main__":
    main()
